"""One picture that holds one puzzle or several, and is as large as they need."""

from collections.abc import Sequence
from math import ceil, sqrt

from boxsolve.drawing.cards import Card, legend
from boxsolve.drawing.fonts import paragraph, printable
from boxsolve.drawing.picture import Entry, Plate
from boxsolve.drawing.shapes import Drawing, Placed, in_a_row, scaled, stacked
from boxsolve.games import game_named

_MARGIN = 16.0
_GAP = 22.0
_LEAST_WIDTH = 230.0
_CELL = 32.0
_FRAME_TYPE = 9.0
_FRAME_GAP = 12.0


def sheet(entries: Sequence[Entry], title: str | None, solution: bool) -> Drawing:
    """The puzzles, or their answers, in rows. A lone answer is also taken apart in frames."""
    cards = [
        Card(
            entry,
            plate._replace(blanks=(0, 0)),
            number if len(entries) > 1 else None,
            size=11.0,
            traced=True,
        )
        for number, entry in enumerate(entries, 1)
        for plate in entry.plates(solution)
    ]
    parts = [_in_rows(_drawn(cards), _GAP)]
    result = entries[0].result
    if solution and len(entries) == 1 and result is not None and result.answered:
        lead, *frames = game_named(result.puzzle.game).picture.storyboard(result)
        if frames:
            strip, card = (
                _in_rows([*map(_frame, frames)], _FRAME_GAP),
                cards[0]._replace(plate=lead),
            )
            parts = [card.drawn(max(strip.width, parts[0].width), _cell(card.plate)), strip]
    width = max(part.width for part in parts)
    games = dict.fromkeys(entry.puzzle.game for entry in entries)
    if key := [item for game in games for item in game_named(game).picture.key(solution)]:
        parts.append(legend(key, width))
    if title:
        parts.insert(0, paragraph(printable(title), "serif-bold", 20, width))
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
    across = count if count <= 3 else ceil(count / int(sqrt(count)))
    room = max(widths[-1], across * widths[count // 2], sum(widths) if count <= 3 else 0)
    rows: list[list[Drawing]] = [[]]
    for drawing in drawings:
        if sum(each.width + gap for each in [*rows[-1], drawing]) > room + 0.01:
            rows.append([])
        rows[-1].append(drawing)
    return stacked([in_a_row(row, gap) for row in rows], gap)


def bare(plate: Plate) -> Drawing:
    """A board alone, for a page that sets its own words round it."""
    board = scaled(plate.board, _cell(plate))
    return Drawing(board.width + 4, board.height + 4, [Placed(board, (2, 2))])
