"""What a game draws for a page: boards with their words, legends, and a guide to its rules."""

from collections.abc import Sequence
from typing import NamedTuple

from boxsolve.drawing.paper import LEAST_TYPE
from boxsolve.drawing.shapes import Drawing


class Plate(NamedTuple):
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


class Guide(NamedTuple):
    """What a newcomer is told of a game."""

    title: str
    rules: tuple[str, ...]
    example: Plate
    """The rules at work, with a caption as its facts."""
    worked: Sequence[Plate]
    """A small puzzle and each step to its answer, with their captions."""
    tips: tuple[str, ...]
    """Each holds for every puzzle under the usual rules."""
    key: Legend
    answer_key: Legend
    step_key: Legend
    """The symbols of a walkthrough."""
    tags: dict[str, str]
    """What the tag on each kind of step means."""
