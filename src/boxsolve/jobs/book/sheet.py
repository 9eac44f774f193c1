"""One picture that holds one puzzle or several, and is as large as they need."""

from collections.abc import Sequence
from itertools import islice
from math import ceil, sqrt

from boxsolve.core.explaining import Explanation
from boxsolve.core.terminal import counted
from boxsolve.drawing.cards import Card, legend
from boxsolve.drawing.fonts import paragraph, printable
from boxsolve.drawing.plates import Plate
from boxsolve.drawing.shapes import Drawing, Placed, in_a_row, scaled, stacked
from boxsolve.jobs.book.entry import Entry, fault_of, guide_to, guides_to, step_plates

_MARGIN = 16.0
_GAP = 22.0
_LEAST_WIDTH = 230.0
_CELL = 32.0
_FRAME_TYPE = 9.0
_FRAME_GAP = 12.0
_WORDS_WIDTH = 300.0
_MOST_STEPS = 30
_MOST_ABREAST = 4


def sheet(
    entries: Sequence[Entry], title: str | None, solution: bool, caption: str = ""
) -> Drawing:
    """The puzzles, or their answers, in rows. A lone answer is also taken apart in frames."""
    cards = [
        Card(
            entry.heading,
            plate._replace(blanks=(0, 0)),
            number if len(entries) > 1 else None,
            size=11.0,
            traced=True,
        )
        for number, entry in enumerate(entries, 1)
        for plate in entry.plates(solution or entry.revealed)
    ]
    parts = [_in_rows(_drawn(cards), _GAP)]
    result, solution = entries[0].result, solution or any(entry.revealed for entry in entries)
    if solution and len(entries) == 1 and result is not None and result.answered:
        lead, *frames = entries[0].storyboard()
        if frames:
            strip, card = (
                _in_rows([*map(_frame, frames)], _FRAME_GAP),
                cards[0]._replace(plate=lead),
            )
            parts = [card.drawn(max(strip.width, parts[0].width), _cell(card.plate)), strip]
    width = max(part.width for part in parts)
    keys = [guide.answer_key if solution else guide.key for guide in guides_to(entries)]
    if key := [item for each in keys for item in each]:
        parts.append(legend(key, width))
    if title:
        parts.insert(0, paragraph(printable(title), "serif-bold", 20, width))
    if caption:
        parts.append(paragraph(caption, "serif", 11, width))
    return _with_margins(parts)


def steps_sheet(explanation: Explanation) -> Drawing:
    """A walkthrough as one picture, with each step's words beside its board."""
    start, *plates = islice(step_plates(explanation), _MOST_STEPS + 1)
    heading = Entry(explanation.puzzle).heading._replace(fault=fault_of(explanation.verdict))
    cell = start.least_cell(_FRAME_TYPE)
    width = start.board.width * cell + _FRAME_GAP + _WORDS_WIDTH
    more = len(explanation.steps) - len(plates)
    ending = f"{counted(more, 'more step')} would follow. " * bool(more) + explanation.summary
    texts = [f"{number}. {step.text}" for number, step in enumerate(explanation.steps, 1)]
    rows = [
        in_a_row(
            [scaled(plate.board, cell), paragraph(text, "serif", 11, _WORDS_WIDTH)], _FRAME_GAP
        )
        for plate, text in zip([start, *plates], [explanation.idea, *texts], strict=False)
    ]
    key = legend(guide_to(explanation.puzzle).step_key, width)
    head = Card(heading, start, size=11.0, traced=True).head(width)
    return _with_margins([head, *rows, paragraph(ending, "serif-bold", 11, width), key])


def _with_margins(parts: Sequence[Drawing]) -> Drawing:
    whole = stacked(parts, _GAP * 0.6)
    placed = Placed(whole, (_MARGIN, _MARGIN))
    return Drawing(whole.width + 2 * _MARGIN, whole.height + 2 * _MARGIN, [placed])


def _cell(plate: Plate) -> float:
    """Large boards get smaller cells, though never so small as on a crowded page."""
    board = plate.board
    return max(plate.least_cell() * 1.35, min(_CELL, 330 / max(board.width, board.height)))


def _drawn(cards: Sequence[Card]) -> list[Drawing]:
    """Cards whose widths are whole numbers of one column, so that they line up."""
    widths = [max(_LEAST_WIDTH, card.plate.board.width * _cell(card.plate)) for card in cards]
    column = max(width for width in widths if width <= 1.6 * min(widths)) + _GAP
    return [
        card.drawn(ceil((width + _GAP) / column - 1e-9) * column - _GAP, _cell(card.plate))
        for card, width in zip(cards, widths, strict=True)
    ]


def _frame(frame: Plate) -> Drawing:
    board = scaled(frame.board, frame.least_cell(_FRAME_TYPE))
    return stacked([paragraph(frame.facts, "serif", 10, max(board.width, 70)), board], 1.0)


def _in_rows(drawings: Sequence[Drawing], gap: float) -> Drawing:
    """Drawings in reading order, in a block that is roughly square."""
    widths = sorted(drawing.width + gap for drawing in drawings)
    count = len(drawings)
    across = count if count <= _MOST_ABREAST else ceil(count / int(sqrt(count)))
    room = max(
        widths[-1], across * widths[count // 2], sum(widths) if count <= _MOST_ABREAST else 0
    )
    rows: list[list[Drawing]] = [[]]
    for drawing in drawings:
        if sum(each.width + gap for each in [*rows[-1], drawing]) > room + 0.01:
            rows.append([])
        rows[-1].append(drawing)
    return stacked([in_a_row(row, gap) for row in rows], gap)


def bare(plate: Plate) -> Drawing:
    """A board with no words but any unusual rule, for a page that sets its own round it."""
    board = scaled(plate.board, _cell(plate))
    notes = [paragraph(note, "serif-italic", 11, board.width) for note in plate.notes]
    board = stacked([board, *notes], 2.0)
    return Drawing(board.width + 4, board.height + 4, [Placed(board, (2, 2))])
