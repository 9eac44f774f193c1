"""The games, found by name. This is the only list of them."""

from collections.abc import Mapping
from typing import Any

from boxsolve.core.errors import InvalidInput, not_one_of
from boxsolve.core.game import Game
from boxsolve.core.shapes import NARROWING, DrawOptions, Shape, not_for_game

GAMES = ("blackbox", "nucleus")


def game_named(name: object) -> Game:
    """The game that a user means: "Black Box" and "black-box" are both "blackbox"."""
    plain = "".join(filter(str.isalpha, name)).lower() if isinstance(name, str) else None
    # Work on one game does not load the other's models.
    if plain == "blackbox":
        from boxsolve.blackbox.game import GAME
    elif plain == "nucleus":
        from boxsolve.nucleus.game import GAME
    else:
        raise not_one_of("game", name, GAMES)
    return GAME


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
