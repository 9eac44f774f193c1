"""What a game supplies so that its puzzles can be played in a browser."""

from typing import Any, Protocol


class PlayPage(Protocol):
    """A game's `display/play_page` module. Its rules and board are scripts in `play/assets`."""

    def presets(self) -> list[str]:
        """The presets of which `boxsolve play GAME` generates puzzles, smallest first."""

    def size(self, puzzle: Any) -> str:
        """The heading under which a player chooses among puzzles like this one."""

    def answer(self, result: Any) -> dict[str, object]:
        """What the page must know of a fit puzzle's answer."""
