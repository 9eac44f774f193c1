"""What the play page is told about a box."""

from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.blackbox.shapes import PRESETS
from boxsolve.core.engine import Settings
from boxsolve.core.verdict import Verdict
from boxsolve.workflows.playing import Series

# "Classic5 1" would read as one number.
_NAMES = {"classic5": "Five-atom"}


def series() -> list[Series]:
    """Every preset."""
    return [Series(preset, _NAMES.get(preset, preset.capitalize())) for preset in PRESETS]


def size(box: Box) -> str:
    """Such as "8×8, 5 atoms"."""
    return box.summary.removeprefix("Black Box ").replace("x", "×", 1)


def answer(result: BoxResult, classic: bool, settings: Settings) -> dict[str, object] | None:
    """The atoms, and for the classic game its par and the rays that make it."""
    if not classic:
        return {"atoms": result.solutions[0]} if result.verdict.fit else None
    if (atoms := _hidden(result)) is None:
        return None

    from boxsolve.blackbox.probe.play import play

    box = result.puzzle
    whole = Box.from_atoms(box.rows, box.cols, atoms, atom_count=box.atom_count).without_key()
    game = play(whole, by="points", seed=0, allowance=settings.allowance())
    return {"atoms": atoms, "classic": True, "par": game.points, "fired": game.fired}


def _hidden(result: BoxResult) -> Layout | None:
    """Atoms that decide every ray. The classic game needs no more, as it accepts their twins."""
    box = result.puzzle
    if result.verdict is Verdict.AMBIGUOUS and box.atoms is not None:
        return box.atoms
    whole = result.verdict is Verdict.AMBIGUOUS and None not in box.marks.values()
    return result.solutions[0] if result.verdict.fit or whole else None
