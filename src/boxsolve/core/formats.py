"""What a game supplies so that its puzzles can be read and written."""

from collections.abc import Mapping
from typing import Any, Protocol

from boxsolve.core.game import Part
from boxsolve.core.puzzle import Puzzle


class Formats(Protocol):
    """A game's `formats` module."""

    def from_json(self, data: Mapping[str, Any]) -> Puzzle:
        """The puzzle that a JSON object describes."""

    def to_json(self, puzzle: Any) -> dict[str, object]:
        """The whole puzzle, with its name and key if it has them."""


FORMATS = Part[Formats]("formats")
