"""`build_model`: the unsolved CP-SAT model of a puzzle, for a researcher to add to."""

from typing import TYPE_CHECKING, Any, Protocol, overload

from boxsolve.core.engine import Settings
from boxsolve.core.game import Part
from boxsolve.core.puzzle import Puzzle, require_puzzle

if TYPE_CHECKING:
    from boxsolve.blackbox.cp_model import BoxModel
    from boxsolve.blackbox.puzzle import Box
    from boxsolve.nucleus.cp_model import ChamberModel
    from boxsolve.nucleus.puzzle import Chamber


class _Modelling(Protocol):
    """A game's `cp_model` module."""

    def build(self, puzzle: Any, horizon: int | None, encoding: str) -> "BoxModel | ChamberModel":
        """The model and its variables."""


_MODELLING = Part[_Modelling]("cp_model")


@overload
def build_model(puzzle: "Box", *, encoding: str = ...) -> "BoxModel": ...
@overload
def build_model(puzzle: "Chamber", *, horizon: int, encoding: str = ...) -> "ChamberModel": ...
@overload
def build_model(
    puzzle: Puzzle, *, horizon: int | None = ..., encoding: str = ...
) -> "BoxModel | ChamberModel": ...
def build_model(
    puzzle: Puzzle, *, horizon: int | None = None, encoding: str = "lean"
) -> "BoxModel | ChamberModel":
    """The unsolved `CpModel` with its variables. A chamber needs a `horizon`: the most pulses."""
    settings = Settings(encoding=encoding)
    blind = require_puzzle(puzzle).without_key()
    return _MODELLING.of(puzzle.game).build(blind, horizon, settings.encoding)
