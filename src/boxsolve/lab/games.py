"""What a game supplies so that experiments can be run on it."""

from collections.abc import Mapping
from typing import Any, Protocol

from boxsolve.core.game import GAMES, Part
from boxsolve.core.puzzle import Puzzle


class Trials(Protocol):
    """A game's `trials` module."""

    @property
    def VARIATIONS(self) -> Mapping[str, tuple[object, ...]]:
        """The ways in which `[vary]` can change a board, and their values, the usual first."""

    def traits(self, puzzle: Any) -> dict[str, Any]:
        """The `ShapeOptions` that describe a puzzle's shape in full."""

    def varied(self, puzzle: Any, changes: Mapping[str, Any]) -> Puzzle:
        """The board under some of `VARIATIONS`."""

    def findings(self, result: Any) -> dict[str, object]:
        """A result's answer, as the columns of a table."""

    def claim(self, result: Any, answer: Any) -> tuple[int, int | None, str, list[str]]:
        """A result in a form that can be held against another engine's.

        That is the least and the most that the game's deciding number can be, a summary that must
        be the same for all engines that give one, and the answers found. Answers beside a summary
        are all that there are. No text has a comma or a bar. `answer` is the engine's own, or None.
        """


TRIALS = Part[Trials]("trials")


def variations() -> dict[str, tuple[object, ...]]:
    """The variations of every game."""
    return {key: values for game in GAMES for key, values in TRIALS.of(game).VARIATIONS.items()}
