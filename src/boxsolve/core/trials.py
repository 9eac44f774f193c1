"""What a game supplies so that experiments can be run on it."""

from collections.abc import Mapping
from typing import Any, Protocol

from boxsolve.core.puzzle import Puzzle
from boxsolve.games import all_games, game_named


class Trials(Protocol):
    """A game's `trials` module."""

    def traits(self, puzzle: Any) -> dict[str, Any]:
        """The `ShapeOptions` that describe a puzzle's shape in full."""

    def findings(self, result: Any) -> dict[str, object]:
        """A result's answer, as the columns of a table."""

    def met_its_bound(self, findings: Mapping[str, Any], asked: Mapping[str, Any]) -> bool:
        """Whether `findings` go as far as the `Settings` fields in `asked` told an engine to."""

    def claim(self, result: Any, answer: Any) -> tuple[int, int | None, str, list[str]]:
        """A result in a form that can be compared with another engine's.

        That is the least and the most that the game's deciding number can be, a summary that must
        be the same for all engines that give one, and the answers found. Answers beside a summary
        are all that there are. No text has a comma or a bar. `answer` is the engine's own, or None.
        """


class Variations(Protocol):
    """The changes that an experiment can make to a game's puzzles."""

    @property
    def VARIATIONS(self) -> Mapping[str, tuple[object, ...]]:
        """The ways in which `[vary]` can change a board, and their values, the usual first."""

    def varied(self, puzzle: Any, changes: Mapping[str, Any]) -> Puzzle:
        """The board under some of `VARIATIONS`."""


def variations(game: str | None = None) -> dict[str, tuple[object, ...]]:
    """The variations of one game, or of every game."""
    parts = (each.variations for each in (all_games() if game is None else [game_named(game)]))
    return {key: values for part in parts if part for key, values in part.VARIATIONS.items()}
