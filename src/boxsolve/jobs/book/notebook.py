"""The picture that a notebook shows for each of our objects. Nothing is solved in order to draw."""

from boxsolve.core.explaining import Explanation, Hint
from boxsolve.core.grading import Grading
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted, harmless
from boxsolve.drawing.fonts import paragraph, printable
from boxsolve.drawing.images import as_svg
from boxsolve.drawing.shapes import Drawing
from boxsolve.jobs.book.entry import Entry, fault_of
from boxsolve.jobs.book.picture import picture, steps_picture
from boxsolve.jobs.generate.pack import Pack

Shown = Puzzle | Result | Grading | Explanation | Hint | Pack

_MOST_OF_A_PACK = 6


def svg_of(shown: Shown) -> str:
    """A puzzle's key is never drawn, and a result's answer always is."""
    return as_svg(_drawing(shown), printable(repr(shown)))


def _drawing(shown: Shown) -> Drawing:
    if isinstance(shown, Puzzle):
        return picture([Entry(shown)])
    if isinstance(shown, Explanation):
        return steps_picture(shown)
    if isinstance(shown, Result):
        notes = [f"Note: {harmless(note)}." for note in shown.notes]
        caption = " ".join([f"The verdict is {shown.verdict}.", *notes])
        entry = Entry(shown.puzzle, shown, revealed=True, fault=fault_of(shown.verdict))
        return picture([entry], caption=caption)
    if isinstance(shown, Grading):
        lead = (
            f"The score is {shown.score:g}." if shown.grade else f"The verdict is {shown.verdict}."
        )
        caption = " ".join([lead, *shown.reasons])
        return picture([Entry(shown.puzzle, grade=shown.grade)], caption=caption)
    if isinstance(shown, Hint):
        return picture([Entry(shown.puzzle)], caption=shown.text)
    if not shown:
        return paragraph("The pack is empty.", "serif", 11, 120)
    first = [Entry(puzzle) for puzzle in shown[:_MOST_OF_A_PACK]]
    whole = counted(len(shown), "puzzle")
    caption = f"The first {len(first)} of {whole}." if len(first) < len(shown) else f"{whole}."
    return picture(first, caption=caption)
