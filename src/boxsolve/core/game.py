"""What a game supplies. Each game fills this in, in its own `game.py`.

A part is a module of the game, and its protocol stands beside the code that calls it. Parts are
imported when first asked for, so that a command pays only for the libraries that it uses.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boxsolve.core.encodings import Encodings
    from boxsolve.core.engines import Engines
    from boxsolve.core.explaining import Explainer as Explainer
    from boxsolve.core.grading import Grader as Grader
    from boxsolve.core.shapes import Shapes as Shapes
    from boxsolve.core.trials import Trials as Trials
    from boxsolve.core.trials import Variations as Variations
    from boxsolve.solvers.encodings import SolvingLoop as SolvingLoop


class Game(ABC):
    """A game's parts. Those that are None here are for jobs that not every game has."""

    name: str
    """What files and commands call the game."""
    title: str
    """Its name in print."""
    engines: Engines[Any]
    """The built-in engines, and those that users have registered."""
    encodings: Encodings[Any]
    """The ways to state its rules as constraints."""
    shapes: Shapes
    """The options that describe a shape, and random puzzles of one."""

    @property
    @abstractmethod
    def solving_loop(self) -> SolvingLoop:
        """Answering a puzzle with any encoding and any solver."""

    @property
    @abstractmethod
    def grader(self) -> Grader:
        """Difficulty."""

    @property
    @abstractmethod
    def explainer(self) -> Explainer:
        """Walkthroughs and hints."""

    @property
    @abstractmethod
    def trials(self) -> Trials:
        """Puzzles and results as an experiment records them."""

    @property
    def variations(self) -> Variations | None:
        """The changes that an experiment can make to a puzzle, if there are any."""
        return None
