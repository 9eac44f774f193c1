"""A card is one puzzle on a page, with its heading. A grid divides pages among cards."""

import re
from collections.abc import Sequence
from itertools import groupby, islice, product
from math import ceil
from typing import Literal, NamedTuple

from boxsolve.core.grading import GRADES
from boxsolve.drawing.diagrams import Diagram
from boxsolve.drawing.fonts import paragraph, printable, width_of, wrapped
from boxsolve.drawing.pages import Block, Page, flowed
from boxsolve.drawing.paper import GRIDS, LEAST_TYPE
from boxsolve.drawing.shapes import (
    GREY,
    INK,
    RUST,
    SLATE,
    WHITE,
    Disc,
    Drawing,
    Element,
    Lines,
    Placed,
    Text,
    centred,
    in_a_row,
    in_rows,
    rectangle,
    scaled,
    stacked,
)
from boxsolve.jobs.book.entry import Entry, guide_to

_GAP = 5.0
_COLUMN_GAP = 22.0
_MOST_BLANKS = 200
_MOST_GROWTH = 1.35
"""How far a board's labels can be enlarged before they run into each other."""


class Card(NamedTuple):
    """A diagram under its puzzle's heading. `size` is that of the type, in points."""

    entry: Entry
    diagram: Diagram
    number: int = 0
    size: float = 11.0
    least_type: float = LEAST_TYPE
    place: Literal["puzzles", "answers", "picture"] = "picture"
    """Answers omit the grade and the author, and a picture gives a nameless puzzle's id."""

    @property
    def least_cell(self) -> float:
        """The smallest cell at which the board can be read."""
        return self.diagram.least_cell(self.least_type)

    def cell_within(self, width: float, height: float) -> float:
        """The largest cell at which the card fits. It is negative where the words alone do not."""
        words = sum(part.height + _GAP for part in (self.head(width), *self.foot(width)))
        board = self.diagram.board
        return min(width / board.width, (height - words) / board.height)

    def drawn(self, width: float, cell: float) -> Drawing:
        """The card at a width, with its board in the middle."""
        board = centred(scaled(self.diagram.board, cell), width)
        return stacked([self.head(width), board, *self.foot(width)], _GAP)

    def head(self, width: float) -> Drawing:
        """What stands above the board."""
        entry, size = self.entry, self.size
        game, name = guide_to(entry.puzzle).title, printable(entry.puzzle.name or "")
        grade, author = (None, "") if self.place == "answers" else (entry.grade, entry.author)
        # Beside the puzzle's number, a name such as "Nucleus 11" would be a second one.
        serial = self.number and re.fullmatch(rf"(?i)({game}|puzzle|no\.?)?[ #]*\d+", name)
        named = bool(name.strip()) and not serial
        number = str(self.number or "")
        indent = width_of(number, "sans-bold", size * 1.2) + size * 0.7 if number else 0
        title = name if named else game
        rating = _rating(grade, size)
        facts = f"{game} {self.diagram.facts}".strip() if named else self.diagram.facts
        least_room = min(width_of(title, "serif-bold", size * 1.2), 5 * size)
        if grade and width - indent - rating.width < least_room:
            facts, rating = f"{facts}, {grade}", _rating(None, size)
        heading = paragraph(title, "serif-bold", size * 1.2, width - indent - rating.width)
        baseline, rule = size * 1.08, heading.height + 1
        shapes: list[Element] = [
            Placed(heading, (indent, 0)),
            Placed(rating, (width - rating.width, baseline)),
            Lines([[(0, rule), (width, rule)]], INK, 0.6),
        ]
        if number:
            shapes.insert(0, Text((0, baseline), number, size * 1.2, "sans-bold"))
        trace = name.strip() or entry.puzzle.id
        spare = width - width_of(facts + "  ", "serif", size)
        if (
            self.place == "picture"
            and not named
            and width_of(trace, "sans", self.least_type) < spare
        ):
            corner = width, rule + 2 + size * 0.9
            shapes.append(Text(corner, trace, self.least_type, "sans", GREY, "end"))
        parts = [Drawing(width, rule, shapes)]
        parts += [paragraph(facts, "serif", size, width)] if facts else []
        credit = [f"By {printable(author)}"] if author else []
        for note in [*credit, *self.diagram.notes]:
            parts.append(paragraph(note, "serif-italic", size, width))
        if entry.fault:
            parts.append(_stamp(entry.fault, max(size * 0.8, self.least_type), width))
        return stacked(parts, 2.0)

    def foot(self, width: float) -> list[Drawing]:
        """What stands below it: the answer in writing, or rows of boxes to write it in."""
        if self.diagram.moves:
            size = max(self.size * 0.9, self.least_type)
            return [paragraph(self.diagram.moves, "sans", size, width, centred=True)]
        blanks = self.diagram.blanks if self.place == "puzzles" else (0, 0)
        return _blanks(*blanks, side=self.size * 1.7, width=width)


class Grid(NamedTuple):
    """A page's body, divided among cards."""

    width: float
    height: float
    per_page: int
    least_cell: float = 11.0
    """A board whose cells would be smaller takes a larger share of the page."""

    def holds(self, card: Card, comfort: float) -> bool:
        """Whether one share gives a card `comfort` times the least cell that can be read."""
        return card.cell_within(*self._shares()[0]) >= card.least_cell * comfort

    def pages(self, cards: Sequence[Card]) -> list[Page]:
        """Cards in reading order."""
        pages: list[Page] = []
        for fits, run in groupby(
            zip(cards, map(self._fitted, cards), strict=True), lambda pair: bool(pair[1])
        ):
            some, drawings = zip(*run, strict=True)
            if fits:
                numbers = (card.number for card in some)
                rows = [
                    Block(row, self._row_gap, numbers=tuple(islice(numbers, len(row.shapes))))
                    for row in in_rows(drawings, _COLUMN_GAP, self.width)
                ]
                pages += flowed(rows, self.width, self.height)
            else:
                pages += [page for card in some for page in self._alone(card)]
        return pages

    @property
    def _row_gap(self) -> float:
        return 22.0 if self.per_page < 9 else 14.0

    def _shares(self) -> list[tuple[float, float]]:
        """The widths and heights that a card may take, from one share to the whole page."""
        cols, rows = GRIDS[self.per_page][:: 1 if self.width <= 1.2 * self.height else -1]
        across, down = (self.width + _COLUMN_GAP) / cols, (self.height + self._row_gap) / rows
        spans = product(range(1, cols + 1), range(1, rows + 1))
        return [
            (wide * across - _COLUMN_GAP, high * down - self._row_gap)
            for wide, high in sorted(spans, key=lambda span: (span[0] * span[1], span[1]))
        ]

    def _fitted(self, card: Card) -> Drawing | None:
        """A card in the least share that is large enough, if there is one."""
        shares = self._shares()
        for width, height in shares:
            cell = card.cell_within(width, height)
            if cell >= card.least_cell and (
                cell >= self.least_cell or (width, height) == shares[-1]
            ):
                return card.drawn(width, min(cell, card.size * 4))._replace(height=height)
        return None

    def _alone(self, card: Card) -> list[Page]:
        """A card that is cramped even on a whole page. Its words may run on to the next."""
        width, height, board = self.width, self.height, card.diagram.board
        head = card.head(width)
        cell = card.cell_within(width, height)
        if cell < card.least_cell / _MOST_GROWTH or card.diagram.moves:
            room = height - head.height - _GAP if head.height < height / 3 else height
            cell = min(width / board.width, room / board.height, card.least_cell * 1.2)
        if cell < card.least_cell:  # the labels will be enlarged, and stand out from the board
            cell = min(cell, (width - card.least_type) / board.width)
        if card.diagram.moves:
            lines = wrapped(card.diagram.moves, "sans", card.size, width)
            foot = [paragraph(line, "sans", card.size, width, centred=True) for line in lines]
        else:
            foot = card.foot(width)
        below = [Block(part, _GAP) for part in (centred(scaled(board, cell), width), *foot)]
        first, *rest = flowed(
            [Block(head, keep=True, numbers=(card.number,)), *below], width, height
        )
        return [
            first._replace(crowded=first.numbers * (cell < card.least_cell / _MOST_GROWTH)),
            *rest,
        ]


def _blanks(best: int, most: int, side: float, width: float) -> list[Drawing]:
    """A box for each move, in rows of even length. Those past the best are dashed."""
    if not 0 < most <= _MOST_BLANKS:
        return []
    pitch = side + 2.5
    firm = Lines([rectangle(0, 0, side, side)], INK, 0.75, WHITE)
    spare = firm._replace(stroke=SLATE, dashes=(side / 12, side / 6))
    boxes = [Drawing(side, side, [firm if n < best else spare]) for n in range(most)]
    across = ceil(most / ceil(most / int(width / pitch)))
    rows = in_rows(boxes, pitch - side, across * pitch)
    return [centred(row._replace(width=rows[0].width), width) for row in rows]


def _rating(grade: str | None, size: float) -> Drawing:
    """The grade in a word and in dots, about the baseline."""
    if grade is None:
        return Drawing(0, 0, [])
    word = Text((size * 0.6, 0), grade, size, "serif-italic")
    start = width_of(grade, "serif-italic", size) + size * 1.1
    row = dots(grade, size)
    return Drawing(start + row.width, 0, [word, Placed(row, (start, -size * 0.5))])


def dots(grade: str, size: float) -> Drawing:
    """A dot for each grade, filled as far as this one."""
    radius = size * 0.22
    discs = [
        Disc((radius, radius), radius, INK if place <= GRADES.index(grade) else WHITE, INK, 0.5)
        for place in range(len(GRADES))
    ]
    return in_a_row([Drawing(2 * radius, 2 * radius, [disc]) for disc in discs], radius)


def _stamp(fault: str, size: float, width: float) -> Drawing:
    words = paragraph(fault, "sans-bold", size, width - 8, WHITE)
    height = words.height + 5
    band = Lines([rectangle(0, 0, width, height)], fill=RUST)
    return Drawing(width, height, [band, Placed(words, (4, 2.5))])
