"""`build_model`: the unsolved CP-SAT model of a puzzle, for a researcher to add to."""

from typing import TYPE_CHECKING, cast, overload

from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.games import game_named
from boxsolve.workflows.modelling import encoding_named

if TYPE_CHECKING:
    from boxsolve.blackbox.models.built import BoxModel
    from boxsolve.blackbox.puzzle import Box
    from boxsolve.nucleus.models.built import ChamberModel
    from boxsolve.nucleus.puzzle import Chamber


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
    blind = require_puzzle(puzzle).without_key()
    built = game_named(puzzle.game).models.build(
        blind, horizon, encoding_named(puzzle.game, encoding)
    )
    return cast("BoxModel | ChamberModel", built)
