"""An explanation as one HTML page, which needs no other file, no script and no network."""

from boxsolve.core.explaining import Explanation
from boxsolve.core.templates import render
from boxsolve.drawing.fonts import printable
from boxsolve.drawing.images import as_svg
from boxsolve.drawing.shapes import Drawing, scaled
from boxsolve.jobs.book.entry import fault_of, guide_to, step_diagrams

_BOARD_POINTS = 270.0
_SYMBOL_POINTS = 21.0
_WIDEST_BESIDE_TEXT = 380.0


def walkthrough(explanation: Explanation) -> str:
    """The page: the puzzle, a picture and a sentence for each step, and where they end."""
    puzzle = explanation.puzzle
    guide = guide_to(puzzle)
    start, *diagrams = step_diagrams(explanation)
    longest = max(start.board.width, start.board.height)
    cell = min(44.0, max(_BOARD_POINTS / longest, start.least_cell() * 1.7))

    def drawn(board: Drawing, title: str, scale: float = cell) -> str:
        return as_svg(scaled(board, scale), title)

    return render(
        "jobs/book",
        "walkthrough.html",
        name=printable(puzzle.name or guide.title),
        subject=guide.title if puzzle.name else puzzle.id,
        rules=guide.rules,
        fault=fault_of(explanation.verdict),
        start=start,
        start_picture=drawn(start.board, "The puzzle"),
        wide=start.board.width * cell > _WIDEST_BESIDE_TEXT,
        key=[(drawn(symbol, text, _SYMBOL_POINTS), text) for symbol, text in guide.step_key],
        tags={diagram.facts: guide.tags[diagram.facts] for diagram in diagrams if diagram.facts},
        idea=explanation.idea,
        steps=[
            (step.text, diagram.facts, drawn(diagram.board, f"After step {number}"))
            for number, (step, diagram) in enumerate(
                zip(explanation.steps, diagrams, strict=True), 1
            )
        ],
        summary=explanation.summary,
    )
