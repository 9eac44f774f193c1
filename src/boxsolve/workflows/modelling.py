"""What a game supplies so that researchers can build on its constraint models."""

from typing import Any, Protocol


class Models(Protocol):
    """A game's `models/built` module."""

    def build(self, puzzle: Any, horizon: int | None, encoding: str) -> Any:
        """The `CpModel` and its variables."""
