"""What the play page is told about a chamber."""

from boxsolve.core.engine import Settings
from boxsolve.core.terminal import counted
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.results import ChamberResult
from boxsolve.nucleus.shapes import PRESETS
from boxsolve.workflows.playing import Series

_COUNTS = ("rows", "cols", "particles", "emitters", "walls")


def series() -> list[Series]:
    """Every preset, of which the page makes as many more boards as a player wants."""
    return [
        Series(
            preset,
            preset.capitalize(),
            {"least_par": LEAST_FAIR_PAR, **{count: getattr(shape, count) for count in _COUNTS}},
        )
        for preset, shape in PRESETS.items()
    ]


def size(chamber: Chamber) -> str:
    """Such as "Small, 5×5", whatever the walls, or "9×9, 4 particles" where no preset matches."""
    grid = f"{chamber.rows}×{chamber.cols}"
    counts = chamber.rows, chamber.cols, len(chamber.particles), len(chamber.emitters)
    for name, shape in PRESETS.items():
        if counts == (shape.rows, shape.cols, shape.particles, shape.emitters):
            return f"{name.capitalize()}, {grid}"
    return f"{grid}, {counted(len(chamber.particles), 'particle')}"


def answer(result: ChamberResult, classic: bool, settings: Settings) -> dict[str, object] | None:
    """A shortest plan, and the pulses that a player may use."""
    return {"plan": result.plan, "budget": result.budget} if result.verdict.fit else None
