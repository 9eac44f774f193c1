"""Being removed: use `ENCODINGS.named` in a game, and `jobs.models.require_encoding` above."""

from typing import Any

from boxsolve.core.encodings import Encoding
from boxsolve.core.errors import not_one_of
from boxsolve.games import all_games, game_named

SolvingLoop = Any


def encoding_named(game: str | None, name: object) -> Encoding[Any]:
    """An encoding of one game, or of any. An unknown name is refused."""
    tables = [each.encodings for each in (all_games() if game is None else [game_named(game)])]
    for table in tables:
        if name in table.names:
            return table.named(name)
    raise not_one_of("encoding", name, dict.fromkeys(n for table in tables for n in table.names))


def implementation_of(game: str, encoding: str) -> str:
    """The movement code behind an encoding. Only different ones can confirm each other."""
    return encoding_named(game, encoding).implementation
