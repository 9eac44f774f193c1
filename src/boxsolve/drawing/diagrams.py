"""What a game draws for a page: boards with their words, legends, and a guide to its rules."""

from collections.abc import Sequence
from typing import NamedTuple

from boxsolve.drawing.fonts import paragraph, width_of
from boxsolve.drawing.paper import LEAST_TYPE
from boxsolve.drawing.shapes import SLATE, Drawing, in_a_row, in_rows, lowered, scaled, stacked


class Diagram(NamedTuple):
    """A board, in cells, with the words that go with it."""

    board: Drawing
    label_size: float
    """The size of the type that must be read on the board, in cells."""
    facts: str = ""
    """What the player is told, such as the atom count."""
    notes: tuple[str, ...] = ()
    """Such as rules that differ from the usual ones."""
    moves: str = ""
    """An answer that is written rather than drawn."""
    blanks: tuple[int, int] = (0, 0)
    """How many moves the player is to write down: at best, and at most."""

    def least_cell(self, least_type: float = LEAST_TYPE) -> float:
        """The smallest cell, in points, at which the board can be read."""
        return least_type / self.label_size


Legend = Sequence[tuple[Drawing, str]]
"""Symbols, each one cell high, and what they mean."""


def legend(key: Legend, width: float, size: float = 9.5, cell: float | None = None) -> Drawing:
    """Symbols and their meanings, in as many lines as it takes."""
    cell = cell or size * 1.9
    items = []
    for symbol, meaning in key:
        room = min(width_of(meaning, "serif", size) + 0.01, width - symbol.width * cell - size)
        words = lowered(paragraph(meaning, "serif", size, room, SLATE), cell / 2 - size * 0.6)
        items.append(in_a_row([scaled(symbol, cell), words], size * 0.4))
    return stacked(in_rows(items, size * 1.3, width), 2.0)


class Guide(NamedTuple):
    """What a newcomer is told of a game."""

    title: str
    rules: tuple[str, ...]
    example: Diagram
    """The rules at work, with a caption as its facts."""
    worked: Sequence[Diagram]
    """A small puzzle and each step to its answer, with their captions."""
    tips: tuple[str, ...]
    """Each holds for every puzzle under the usual rules."""
    key: Legend
    answer_key: Legend
    step_key: Legend
    """The symbols of a walkthrough."""
    tags: dict[str, str]
    """What the tag on each kind of step means."""
