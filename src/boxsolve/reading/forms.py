"""What a game supplies so that its puzzles can be read and written."""

from collections.abc import Mapping
from typing import Any, Protocol

from boxsolve.core.puzzle import Puzzle
from boxsolve.reading.tokens import Line, Warn


def unheeded(warning: str) -> None:
    """The `Warn` of a caller who does not want to know."""


class JsonForm(Protocol):
    """A game's `formats/json_form` module."""

    @property
    def OWN_KEYS(self) -> frozenset[str]:
        """The JSON keys that no other game has, by which an object with no `game` is known."""

    def from_json(
        self, data: Mapping[str, Any], atoms: str | None = None, warn: Warn = unheeded
    ) -> Puzzle:
        """The puzzle that a JSON object describes. `atoms` stands in for a missing count."""

    def to_json(self, puzzle: Any) -> dict[str, object]:
        """The whole puzzle, with its name and key if it has them."""


class TextForm(Protocol):
    """A game's `formats/text` module."""

    @property
    def TERMS(self) -> str:
        """A pattern for the words that a rule of this game would use."""

    def is_clue(self, line: Line) -> bool:
        """Whether a line of words does the job of a grid's row."""

    def resemblance(self, lines: list[Line]) -> int:
        """How many signs of this game a text shows."""

    def from_text(self, lines: list[Line], atoms: str | None, warn: Warn) -> Puzzle:
        """The puzzle that a text draws."""

    def to_text(self, puzzle: Any) -> str:
        """The whole puzzle, in a form that reads back the same."""


class IdForm(Protocol):
    """A game's module for another program's IDs."""

    def is_id(self, text: str) -> bool:
        """Whether one line is meant as another program's ID for a puzzle, damaged or not."""

    def is_save(self, text: str) -> bool:
        """Whether a text opens as that program's save files do. `from_id` reads those too."""

    def from_id(self, text: str, warn: Warn) -> Puzzle:
        """The puzzle of such an ID."""
