"""The games, found by name. This is the only list of them."""

from importlib import import_module

from boxsolve.core.errors import not_one_of
from boxsolve.core.game import Game

GAMES = ("blackbox", "nucleus")
"""Each is a package with a `game.py`. They build on the layers that call this, so load late."""

_loaded: dict[str, Game] = {}


def game_named(name: object) -> Game:
    """The game that a user means: "Black Box" and "black-box" are both "blackbox"."""
    if isinstance(name, str) and name in _loaded:
        return _loaded[name]
    plain = "".join(filter(str.isalpha, name)).lower() if isinstance(name, str) else None
    if plain not in GAMES:
        raise not_one_of("game", name, GAMES)
    return _loaded.setdefault(plain, import_module(f"boxsolve.{plain}.game").GAME)


def all_games() -> list[Game]:
    """Every game, in the order in which the manual takes them."""
    return [game_named(name) for name in GAMES]
