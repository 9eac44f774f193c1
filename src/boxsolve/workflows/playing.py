"""What a game supplies so that its puzzles can be played in a browser."""

from typing import Any, NamedTuple, Protocol

from boxsolve.core.engine import Settings


class Series(NamedTuple):
    """The puzzles of one preset that `boxsolve play GAME` offers."""

    preset: str
    name: str
    """What they are called, before their numbers."""
    recipe: dict[str, object] | None = None
    """What the page needs to make more of them itself, if it can."""


class PlayPage(Protocol):
    """A game's `display/play_page` module. Its rules and board are scripts in `play/assets`."""

    def series(self) -> list[Series]:
        """One for each preset, smallest first."""

    def size(self, puzzle: Any) -> str:
        """The heading under which a player chooses among puzzles like this one."""

    def answer(self, result: Any, classic: bool, settings: Settings) -> dict[str, object] | None:
        """What the page must know of a puzzle's answer, or None if it cannot be played.

        With `classic`, an answer to a puzzle that has such a game holds `"classic": True`.
        """
