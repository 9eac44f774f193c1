"""What the play page is told about a chamber."""

from boxsolve.core.terminal import counted
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult
from boxsolve.nucleus.shapes import PRESETS


def presets() -> list[str]:
    """Every preset."""
    return list(PRESETS)


def size(chamber: Chamber) -> str:
    """Such as "Small, 5×5", whatever the walls, or "9×9, 4 particles" where no preset matches."""
    grid = f"{chamber.rows}×{chamber.cols}"
    counts = chamber.rows, chamber.cols, len(chamber.particles), len(chamber.emitters)
    for name, shape in PRESETS.items():
        if counts == (shape.rows, shape.cols, shape.particles, shape.emitters):
            return f"{name.capitalize()}, {grid}"
    return f"{grid}, {counted(len(chamber.particles), 'particle')}"


def answer(result: ChamberResult) -> dict[str, object]:
    """A shortest plan, and the pulses that a player may use."""
    return {"plan": result.plan, "budget": result.budget}
