"""What a game supplies to the code that treats both games alike."""

from dataclasses import dataclass
from typing import Any

from boxsolve.core.encodings import Encodings
from boxsolve.core.engines import Engines
from boxsolve.core.shapes import Shapes


@dataclass(frozen=True, kw_only=True)
class Game:
    """A game's tables. For anything else, a job calls the game's own code by name."""

    name: str
    """What files and commands call the game."""
    title: str
    """Its name in print."""
    shapes: Shapes
    """The options that describe a shape, and random puzzles of one."""
    engines: Engines[Any]
    """The built-in engines, and those that users have registered."""
    encodings: Encodings[Any]
    """The ways to state its rules as constraints."""
