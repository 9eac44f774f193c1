"""A card is one puzzle on a page: its heading, its board and the words around it."""

import re
from typing import NamedTuple

from boxsolve.core.grading import GRADES
from boxsolve.drawing.fonts import paragraph, printable, width_of
from boxsolve.drawing.picture import Entry, Legend, Plate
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
    in_a_row,
    rectangle,
    scaled,
    stacked,
)
from boxsolve.games import game_named

_GAP = 5.0


class Card(NamedTuple):
    """A plate with its puzzle's heading. `size` is that of the type, in points."""

    entry: Entry
    plate: Plate
    number: int | None = None
    size: float = 10.0

    @property
    def least_cell(self) -> float:
        """The smallest cell at which the board can be read."""
        return game_named(self.entry.puzzle.game).picture.LEAST_CELL

    def cell_within(self, width: float, height: float) -> float:
        """The largest cell at which the card fits. It is negative where the words alone do not."""
        words = sum(part.height + _GAP for part in (self._head(width), *self._foot(width)))
        board = self.plate.board
        return min(width / board.width, (height - words) / board.height)

    def drawn(self, width: float, cell: float) -> Drawing:
        """The card at a width, with its board in the middle."""
        board = self.plate.board
        placed = Placed(board, ((width - board.width * cell) / 2, 0), cell)
        middle = Drawing(width, board.height * cell, [placed])
        return stacked([self._head(width), middle, *self._foot(width)], _GAP)

    def _head(self, width: float) -> Drawing:
        puzzle, size = self.entry.puzzle, self.size
        game = game_named(puzzle.game).title
        name = printable(puzzle.name or "")
        spare = width - width_of(self.plate.facts + "  ", "serif", size)
        # As a heading, a name such as "Nucleus 11" would be taken for the puzzle's number.
        serial = self.number is not None and re.fullmatch(rf"{game} \d+", name)
        aside = bool(serial) and width_of(name, "serif", size * 0.8) < spare
        named = bool(name.strip()) and not aside
        number = "" if self.number is None else str(self.number)
        indent = width_of(number, "sans-bold", size * 1.2) + size * 0.7 if number else 0
        grade = _grade(self.entry.grade, size)
        room = width - indent - grade.width
        heading = paragraph(name if named else game, "serif-bold", size * 1.2, room)
        baseline, rule = size * 1.08, heading.height + 1
        shapes: list[Element] = [
            Placed(heading, (indent, 0)),
            Placed(grade, (width - grade.width, baseline)),
            Lines([[(0, rule), (width, rule)]], INK, 0.6),
        ]
        if number:
            shapes.insert(0, Text((0, baseline), number, size * 1.2, "sans-bold"))
        facts = f"{game} {self.plate.facts}" if named else self.plate.facts
        corner = width, rule + 2 + size * 0.9
        if aside:
            shapes.append(Text(corner, name, size * 0.8, "serif", SLATE, "end"))
        elif not named and width_of(puzzle.id, "sans", size * 0.55) < spare:
            # With no name, only the id leads from a printed puzzle back to its file.
            shapes.append(Text(corner, puzzle.id, size * 0.55, "sans", GREY, "end"))
        parts = [Drawing(width, rule, shapes), paragraph(facts, "serif", size, width)]
        parts += [paragraph(note, "serif-italic", size, width) for note in self.plate.notes]
        if self.entry.fault:
            parts.append(_stamp(self.entry.fault, size * 0.8, width))
        return stacked(parts, 2.0)

    def _foot(self, width: float) -> list[Drawing]:
        moves = self.plate.moves
        if not moves:
            return []
        return [paragraph(moves, "sans", self.size * 0.95, width, centred=True)]


def _grade(grade: str | None, size: float) -> Drawing:
    """The grade in a word and in dots, about the baseline."""
    if grade is None:
        return Drawing(0, 0, [])
    start = width_of(grade, "serif-italic", size) + size * 1.4
    shapes: list[Element] = [Text((size * 0.6, 0), grade, size, "serif-italic")]
    for place in range(len(GRADES)):
        fill = INK if place <= GRADES.index(grade) else WHITE
        shapes.append(
            Disc((start + place * size * 0.65, -size * 0.28), size * 0.22, fill, INK, 0.5)
        )
    return Drawing(start + size * (0.65 * len(GRADES) - 0.4), 0, shapes)


def _stamp(fault: str, size: float, width: float) -> Drawing:
    words = paragraph(fault, "sans-bold", size, width - 8, WHITE)
    height = words.height + 5
    band = Lines([rectangle(0, 0, width, height)], fill=RUST)
    return Drawing(width, height, [band, Placed(words, (4, 2.5))])


def legend(key: Legend, width: float, size: float = 9.5) -> Drawing:
    """Symbols and their meanings, in as many lines as it takes."""
    cell, gap = size * 1.9, size * 1.3
    lines: list[list[Drawing]] = [[]]
    for symbol, meaning in key:
        text = Text((0, cell / 2 + size * 0.3), meaning, size, "serif", SLATE)
        words = Drawing(width_of(meaning, "serif", size), cell, [text])
        item = in_a_row([scaled(symbol, cell), words], size * 0.4)
        if lines[-1] and in_a_row([*lines[-1], item], gap).width > width:
            lines.append([])
        lines[-1].append(item)
    return stacked([in_a_row(line, gap) for line in lines], 2.0)
