"""The games, found by name. This is the only list of them."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from boxsolve.core.errors import InvalidInput, not_one_of
from boxsolve.core.game import Game
from boxsolve.core.shapes import NARROWING, DrawOptions, Shape, not_for_game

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


def shape_of(game: str, options: Mapping[str, Any]) -> Shape:
    """The checked shape that a game's `DrawOptions` describe.

    >>> shape_of("nucleus", {"preset": "medium", "walls": 0}).summary
    'Nucleus 6x6, 3 particles, 4 emitters, 0 walls'
    """
    chosen = game_named(game)
    given = {option: value for option, value in options.items() if value is not None}
    for option in options:
        if option not in DrawOptions.__annotations__:
            raise not_one_of("option", option, chosen.shapes.options)
        if option in given and option not in chosen.shapes.options:
            raise not_for_game(option, chosen.name)
    return chosen.shapes.shape(given)


def whole_shape_of(game: str, options: Mapping[str, Any]) -> Shape:
    """As `shape_of`, for work on every board of a shape."""
    for option in NARROWING:
        if options.get(option) is not None:
            raise InvalidInput(f"the option {option!r} is only for generate and experiments")
    return shape_of(game, options)
