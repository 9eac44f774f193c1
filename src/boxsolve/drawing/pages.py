"""Filling pages: running text by the line, and cards by the row."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from boxsolve.drawing.cards import GAP, Card
from boxsolve.drawing.fonts import paragraph, wrapped
from boxsolve.drawing.paper import GRIDS
from boxsolve.drawing.shapes import Drawing, Element, Face, Placed, Text, centred, scaled

_COLUMN_GAP = 22.0
_LEAST_SHARED_CELL = 11.0
"""A smaller cell cannot be written in, so its board takes the whole page."""
_MOST_GROWTH = 1.35
"""How far a board's labels can be enlarged before they run into each other."""


class Page(NamedTuple):
    """A page or its body, with the level and text of each bookmark that leads to it."""

    drawing: Drawing
    bookmarks: tuple[tuple[int, str], ...] = ()
    numbers: tuple[int, ...] = ()
    """The puzzles that begin on it."""
    crowded: tuple[int, ...] = ()
    """Those of them whose labels do not fit their cells."""
    head: str = ""
    """Its running head, where that is not its section's title."""


class Block(NamedTuple):
    """What no page break may divide."""

    drawing: Drawing
    above: float = 0.0
    """The space before it, except at the top of a page."""
    keep: bool = False
    """Whether it stays on a page with the next."""


def lines_of(
    text: str, face: Face, size: float, width: float, above: float, tag: str = "", indent: float = 0
) -> list[Block]:
    """A paragraph that leaves no line alone on a page. A `tag` hangs in its indent."""
    lines = wrapped(text, face, size, width - indent)
    blocks = []
    for place, line in enumerate(lines):
        shapes: list[Element] = [Text((indent, size * 0.9), line, size, face)]
        if tag and not place:
            shapes.insert(
                0, Text((indent - size * 0.6, size * 0.9), tag, size, "serif-bold", anchor="end")
            )
        keep = place in (0, len(lines) - 2) and len(lines) > 1
        blocks.append(Block(Drawing(width, size * 1.3, shapes), 0 if place else above, keep))
    return blocks


def flowed(blocks: Iterable[Block], width: float, height: float) -> list[Page]:
    """Blocks one below another, on as many pages as they take."""
    pages: list[list[tuple[Block, float]]] = []
    down = height + 1
    for group in _kept_together(blocks):
        needed = sum(block.above + block.drawing.height for block in group)
        for place, block in enumerate(group):
            room = needed if not place and needed <= height else block.above + block.drawing.height
            if down + room > height + 0.01:
                pages.append([])
                down = -block.above
            pages[-1].append((block, down + block.above))
            down += block.above + block.drawing.height
    return [
        Page(Drawing(width, height, [Placed(block.drawing, (0, y)) for block, y in page]))
        for page in pages
    ]


def _kept_together(blocks: Iterable[Block]) -> Iterator[list[Block]]:
    group = []
    for block in blocks:
        group.append(block)
        if not block.keep:
            yield group
            group = []
    yield group


class _Slot(NamedTuple):
    """A card, and the share of a page's width and height that it is given."""

    card: Card
    drawing: Drawing
    across: Fraction
    down: Fraction


class Grid(NamedTuple):
    """A page's body, divided among cards."""

    width: float
    height: float
    per_page: int
    comfort: float
    """The least cell allowed, as a multiple of the least that can be read."""

    def holds(self, card: Card) -> bool:
        """Whether a card is comfortable in a single share of the page."""
        return card.cell_within(*self._room(*self._shares()[0])) >= card.least_cell * self.comfort

    def pages(self, cards: Sequence[Card]) -> list[Page]:
        """Cards in reading order. One that is too large for its share takes a larger one."""
        pages: list[Page] = []
        slots = [(card, self._slot(card)) for card in cards]
        for fits, run in groupby(slots, lambda pair: pair[1] is not None):
            if fits:
                pages += self._in_rows([slot for _, slot in run if slot])
            else:
                pages += [page for card, _ in run for page in self._alone(card)]
        return pages

    @property
    def _row_gap(self) -> float:
        return 22.0 if self.per_page < 9 else 14.0

    def _shares(self) -> list[tuple[Fraction, Fraction]]:
        cols, rows = GRIDS[self.per_page][:: 1 if self.width <= 1.2 * self.height else -1]
        shares = [
            (Fraction(wide, cols), Fraction(high, rows))
            for wide in range(1, cols + 1)
            for high in range(1, rows + 1)
        ]
        return sorted(shares, key=lambda share: (share[0] * share[1], share[1]))

    def _room(self, across: Fraction, down: Fraction) -> tuple[float, float]:
        return (
            across * (self.width + _COLUMN_GAP) - _COLUMN_GAP,
            down * (self.height + self._row_gap) - self._row_gap,
        )

    def _slot(self, card: Card) -> _Slot | None:
        for across, down in self._shares():
            width, height = self._room(across, down)
            cell = card.cell_within(width, height)
            comfortable = max(card.least_cell * self.comfort, _LEAST_SHARED_CELL)
            if cell >= (card.least_cell if across == down == 1 else comfortable):
                return _Slot(card, card.drawn(width, min(cell, card.size * 4)), across, down)
        return None

    def _in_rows(self, slots: Sequence[_Slot]) -> Iterator[Page]:
        pages: list[list[tuple[_Slot, Placed]]] = []
        down = Fraction(1)
        for row in _rows(slots):
            height = max(slot.down for slot in row)
            if down + height > 1:
                pages.append([])
                down = Fraction(0)
            across = Fraction(0)
            for slot in row:
                corner = across * (self.width + _COLUMN_GAP), down * (self.height + self._row_gap)
                pages[-1].append((slot, Placed(slot.drawing, corner)))
                across += slot.across
            down += height
        for page in pages:
            body = Drawing(self.width, self.height, [placed for _, placed in page])
            yield Page(body, numbers=tuple(slot.card.number or 0 for slot, _ in page))

    def _alone(self, card: Card) -> list[Page]:
        """A card that is cramped even on a whole page. Its words may run on to the next."""
        width, height, board = self.width, self.height, card.plate.board
        head = card.head(width)
        cell = card.cell_within(width, height)
        if cell < card.least_cell / _MOST_GROWTH or card.plate.moves:
            room = height - head.height - GAP if head.height < height / 3 else height
            cell = min(width / board.width, room / board.height, card.least_cell * 1.2)
        if cell < card.least_cell:  # the labels will be enlarged, and stand out from the board
            cell = min(cell, (width - card.least_type) / board.width)
        blocks = [
            Block(head, keep=True),
            Block(centred(scaled(board, cell), width), GAP),
        ]
        if card.plate.moves:
            lines = wrapped(card.plate.moves, "sans", card.size, width)
            foot = [paragraph(line, "sans", card.size, width, centred=True) for line in lines]
        else:
            foot = card.foot(width)
        first, *rest = flowed([*blocks, *[Block(line, GAP) for line in foot]], width, height)
        numbers = (card.number or 0,)
        crowded = numbers if cell < card.least_cell / _MOST_GROWTH else ()
        return [first._replace(numbers=numbers, crowded=crowded), *rest]


def _rows(slots: Sequence[_Slot]) -> Iterator[list[_Slot]]:
    row: list[_Slot] = []
    for slot in slots:
        if sum(each.across for each in row) + slot.across > 1:
            yield row
            row = []
        row.append(slot)
    yield row
