"""One picture that holds one puzzle or several, and is as large as they need. Nothing is solved."""

from collections.abc import Sequence
from itertools import islice
from math import ceil, sqrt

from boxsolve.core.explaining import Explanation, Hint
from boxsolve.core.grading import Grading
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted, harmless
from boxsolve.drawing.diagrams import Diagram, legend
from boxsolve.drawing.fonts import paragraph, printable
from boxsolve.drawing.images import as_svg
from boxsolve.drawing.shapes import Drawing, in_a_row, in_rows, padded, scaled, stacked
from boxsolve.jobs.book.cards import Card
from boxsolve.jobs.book.entry import Entry, fault_of, guide_to, guides_to, step_diagrams

Shown = Puzzle | Result | Grading | Explanation | Hint | Sequence[Puzzle]

_MARGIN = 16.0
_GAP = 22.0
_LEAST_WIDTH = 230.0
_CELL = 32.0
_FRAME_TYPE = 9.0
_FRAME_GAP = 12.0
_WORDS_WIDTH = 300.0
_MOST_STEPS = 30
_MOST_ABREAST = 4
_MOST_OF_A_PACK = 6


def picture(entries: Sequence[Entry], title: str | None = None, caption: str = "") -> Drawing:
    """The puzzles, or their answers, in rows. A lone answer is also taken apart in frames."""
    cards = [
        Card(entry, diagram, number * (len(entries) > 1))
        for number, entry in enumerate(entries, 1)
        for diagram in (entry.answers() if entry.revealed else [entry.question()])
    ]
    parts = [_in_a_block(_drawn(cards), _GAP)]
    result, solution = entries[0].result, any(entry.revealed for entry in entries)
    if solution and len(entries) == 1 and result is not None and result.answered:
        lead, *frames = entries[0].storyboard()
        if frames:
            strip = _in_a_block([*map(_frame, frames)], _FRAME_GAP)
            card = Card(entries[0], lead).drawn(max(strip.width, parts[0].width), _cell(lead))
            parts = [card, strip]
    width = max(part.width for part in parts)
    keys = [guide.answer_key if solution else guide.key for guide in guides_to(entries)]
    if key := [item for each in keys for item in each]:
        parts.append(legend(key, width))
    if title:
        parts.insert(0, paragraph(printable(title), "serif-bold", 20, width))
    if caption:
        parts.append(paragraph(caption, "serif", 11, width))
    return _with_margins(parts)


def notebook_svg(shown: Shown) -> str:
    """How an object draws itself. A result shows its answer, and a puzzle never shows its key."""
    return as_svg(_for_a_notebook(shown), printable(repr(shown)))


def _for_a_notebook(shown: Shown) -> Drawing:
    match shown:
        case Explanation():
            return _steps(shown)
        case Puzzle():
            entries, words = [Entry(shown)], []
        case Hint():
            entries, words = [Entry(shown.puzzle)], [shown.text]
        case Result():
            entries = [Entry(shown.puzzle, shown, revealed=True, fault=fault_of(shown.verdict))]
            words = [f"The verdict is {shown.verdict}."]
            words += [f"Note: {harmless(note)}." for note in shown.notes]
        case Grading():
            entries = [Entry(shown.puzzle, grade=shown.grade)]
            lead = f"score is {shown.score:g}" if shown.grade else f"verdict is {shown.verdict}"
            words = [f"The {lead}.", *shown.reasons]
        case _ if not shown:
            return paragraph("The pack is empty.", "serif", 11, 120)
        case _:
            entries, whole = [*map(Entry, shown[:_MOST_OF_A_PACK])], counted(len(shown), "puzzle")
            words = [f"The first {len(entries)} of " * (len(entries) < len(shown)) + f"{whole}."]
    return picture(entries, caption=" ".join(words))


def _steps(explanation: Explanation) -> Drawing:
    """A walkthrough as one picture, with each step's words beside its board."""
    start, *diagrams = islice(step_diagrams(explanation), _MOST_STEPS + 1)
    entry = Entry(explanation.puzzle, fault=fault_of(explanation.verdict))
    cell = start.least_cell(_FRAME_TYPE)
    width = start.board.width * cell + _FRAME_GAP + _WORDS_WIDTH
    more = len(explanation.steps) - len(diagrams)
    ending = f"{counted(more, 'more step')} would follow. " * bool(more) + explanation.summary
    texts = [f"{number}. {step.text}" for number, step in enumerate(explanation.steps, 1)]
    rows = [
        in_a_row(
            [scaled(diagram.board, cell), paragraph(text, "serif", 11, _WORDS_WIDTH)], _FRAME_GAP
        )
        for diagram, text in zip([start, *diagrams], [explanation.idea, *texts], strict=False)
    ]
    key = legend(guide_to(explanation.puzzle).step_key, width)
    head = Card(entry, start).head(width)
    return _with_margins([head, *rows, paragraph(ending, "serif-bold", 11, width), key])


def _with_margins(parts: Sequence[Drawing]) -> Drawing:
    return padded(stacked(parts, _GAP * 0.6), _MARGIN)


def _cell(diagram: Diagram) -> float:
    """Large boards get smaller cells, though never so small as on a crowded page."""
    board = diagram.board
    return max(diagram.least_cell() * 1.35, min(_CELL, 330 / max(board.width, board.height)))


def _drawn(cards: Sequence[Card]) -> list[Drawing]:
    """Cards whose widths are whole numbers of one column, so that they line up."""
    widths = [max(_LEAST_WIDTH, card.diagram.board.width * _cell(card.diagram)) for card in cards]
    column = max(width for width in widths if width <= 1.6 * min(widths)) + _GAP
    return [
        card.drawn(ceil((width + _GAP) / column - 1e-9) * column - _GAP, _cell(card.diagram))
        for card, width in zip(cards, widths, strict=True)
    ]


def _frame(frame: Diagram) -> Drawing:
    board = scaled(frame.board, frame.least_cell(_FRAME_TYPE))
    return stacked([paragraph(frame.facts, "serif", 10, max(board.width, 70)), board], 1.0)


def _in_a_block(drawings: Sequence[Drawing], gap: float) -> Drawing:
    """Drawings in reading order, in a block that is roughly square."""
    widths = sorted(drawing.width + gap for drawing in drawings)
    count = len(drawings)
    across = count if count <= _MOST_ABREAST else ceil(count / int(sqrt(count)))
    room = max(
        widths[-1], across * widths[count // 2], sum(widths) if count <= _MOST_ABREAST else 0
    )
    return stacked(in_rows(drawings, gap, room - gap), gap)


def bare(diagram: Diagram) -> Drawing:
    """A board with no words but any unusual rule, for a page that sets its own round it."""
    board = scaled(diagram.board, _cell(diagram))
    notes = [paragraph(note, "serif-italic", 11, board.width) for note in diagram.notes]
    return padded(stacked([board, *notes], 2.0), 2)
