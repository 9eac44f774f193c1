"""How code outside a game's folder asks the game for something.

Both games have a module of the same name for each job. A `Part` names one such module and the
protocol that it fills. The module is imported when first asked for, so a command pays only for the
parts that it uses.
"""

from importlib import import_module
from typing import Generic, TypeVar, cast

from boxsolve.core.errors import not_one_of

GAMES = ("blackbox", "nucleus")

T = TypeVar("T")


def game_named(name: object) -> str:
    """The game that a user means: "Black Box" and "black-box" are both "blackbox"."""
    plain = "".join(filter(str.isalpha, name)).lower() if isinstance(name, str) else None
    if plain not in GAMES:
        raise not_one_of("game", name, GAMES)
    return plain


class Part(Generic[T]):
    """A module that every game supplies, typed by the protocol `T`."""

    def __init__(self, module: str) -> None:
        self.module = module
        self._loaded: dict[str, T] = {}

    def of(self, game: str) -> T:
        """This part of one game."""
        if game not in self._loaded:
            module = import_module(f"boxsolve.{game_named(game)}.{self.module}")
            self._loaded[game] = cast(T, module)
        return self._loaded[game]
