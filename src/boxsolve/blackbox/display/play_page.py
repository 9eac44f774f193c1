"""What the play page is told about a box."""

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.blackbox.shapes import PRESETS


def presets() -> list[str]:
    """Every preset."""
    return list(PRESETS)


def size(box: Box) -> str:
    """Such as "8×8, 5 atoms"."""
    return box.summary.removeprefix("Black Box ").replace("x", "×", 1)


def answer(result: BoxResult) -> dict[str, object]:
    """The atoms, which are only ever shown: the page judges a layout by firing rays at it."""
    return {"atoms": result.solutions[0]}
