"""A card is one puzzle on a page: its heading, its board and the words around it."""

import re
from typing import NamedTuple

from boxsolve.core.grading import GRADES
from boxsolve.drawing.fonts import paragraph, printable, width_of
from boxsolve.drawing.paper import LEAST_TYPE
from boxsolve.drawing.plates import Legend, Plate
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
    rectangle,
    scaled,
    stacked,
)

GAP = 5.0
_MOST_BLANKS = 200


class Heading(NamedTuple):
    """What is said of a puzzle above its board."""

    game: str
    name: str
    id: str
    author: str = ""
    grade: str | None = None
    fault: str | None = None


class Card(NamedTuple):
    """A plate with its puzzle's heading. `size` is that of the type, in points."""

    heading: Heading
    plate: Plate
    number: int | None = None
    size: float = 10.0
    least_type: float = LEAST_TYPE
    traced: bool = False
    """Whether small type leads back to the puzzle's file, where the heading does not."""

    @property
    def least_cell(self) -> float:
        """The smallest cell at which the board can be read."""
        return self.plate.least_cell(self.least_type)

    def cell_within(self, width: float, height: float) -> float:
        """The largest cell at which the card fits. It is negative where the words alone do not."""
        words = sum(part.height + GAP for part in (self.head(width), *self.foot(width)))
        board = self.plate.board
        return min(width / board.width, (height - words) / board.height)

    def drawn(self, width: float, cell: float) -> Drawing:
        """The card at a width, with its board in the middle."""
        board = centred(scaled(self.plate.board, cell), width)
        return stacked([self.head(width), board, *self.foot(width)], GAP)

    def head(self, width: float) -> Drawing:
        """What stands above the board."""
        game, size, name = self.heading.game, self.size, printable(self.heading.name)
        # Beside the puzzle's number, a name such as "Nucleus 11" would be a second one.
        serial = self.number and re.fullmatch(rf"(?i)({game}|puzzle|no\.?)?[ #]*\d+", name)
        named = bool(name.strip()) and not serial
        number = str(self.number or "")
        indent = width_of(number, "sans-bold", size * 1.2) + size * 0.7 if number else 0
        title = name if named else game
        grade = _grade(self.heading.grade, size)
        facts = f"{game} {self.plate.facts}".strip() if named else self.plate.facts
        if width - indent - grade.width < min(width_of(title, "serif-bold", size * 1.2), 5 * size):
            facts, grade = (
                f"{facts}, {self.heading.grade}" if grade.width else facts,
                _grade(None, 0),
            )
        heading = paragraph(title, "serif-bold", size * 1.2, width - indent - grade.width)
        baseline, rule = size * 1.08, heading.height + 1
        shapes: list[Element] = [
            Placed(heading, (indent, 0)),
            Placed(grade, (width - grade.width, baseline)),
            Lines([[(0, rule), (width, rule)]], INK, 0.6),
        ]
        if number:
            shapes.insert(0, Text((0, baseline), number, size * 1.2, "sans-bold"))
        trace = name.strip() or self.heading.id
        spare = width - width_of(facts + "  ", "serif", size)
        if self.traced and not named and width_of(trace, "sans", self.least_type) < spare:
            corner = width, rule + 2 + size * 0.9
            shapes.append(Text(corner, trace, self.least_type, "sans", GREY, "end"))
        parts = [Drawing(width, rule, shapes)]
        parts += [paragraph(facts, "serif", size, width)] if facts else []
        credit = [f"By {printable(self.heading.author)}"] if self.heading.author else []
        for note in [*credit, *self.plate.notes]:
            parts.append(paragraph(note, "serif-italic", size, width))
        if self.heading.fault:
            parts.append(_stamp(self.heading.fault, max(size * 0.8, self.least_type), width))
        return stacked(parts, 2.0)

    def foot(self, width: float) -> list[Drawing]:
        """What stands below it: the answer in writing, or rows of boxes to write it in."""
        if self.plate.moves:
            size = max(self.size * 0.9, self.least_type)
            return [paragraph(self.plate.moves, "sans", size, width, centred=True)]
        return _blanks(*self.plate.blanks, side=self.size * 1.7, width=width)


def _blanks(best: int, most: int, side: float, width: float) -> list[Drawing]:
    """A box for each move, in rows of even length. Those past the best are dashed."""
    count = most if most <= _MOST_BLANKS else 0
    pitch = side + 2.5
    rows = -(-count // int(width / pitch))
    firm = Lines([rectangle(0, 0, side, side)], INK, 0.75, WHITE)
    spare = firm._replace(stroke=SLATE, dashes=(side / 12, side / 6))
    boxes = [Drawing(side, side, [firm if n < best else spare]) for n in range(count)]
    across = -(-count // (rows or 1))
    lines = [in_a_row(boxes[n * across : (n + 1) * across], pitch - side) for n in range(rows)]
    return [centred(line._replace(width=lines[0].width), width) for line in lines]


def _grade(grade: str | None, size: float) -> Drawing:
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


def legend(key: Legend, width: float, size: float = 9.5, cell: float | None = None) -> Drawing:
    """Symbols and their meanings, in as many lines as it takes."""
    cell, gap = cell or size * 1.9, size * 1.3
    lines: list[list[Drawing]] = [[]]
    for symbol, meaning in key:
        room = min(width_of(meaning, "serif", size) + 0.01, width - symbol.width * cell - size)
        words = paragraph(meaning, "serif", size, room, SLATE)
        drop = cell / 2 - size * 0.6
        level = Drawing(room, drop + words.height, [Placed(words, (0, drop))])
        item = in_a_row([scaled(symbol, cell), level], size * 0.4)
        if lines[-1] and in_a_row([*lines[-1], item], gap).width > width:
            lines.append([])
        lines[-1].append(item)
    return stacked([in_a_row(line, gap) for line in lines], 2.0)
