"""`build_model` and `register_encoding`: the CP-SAT models, for a researcher to add to."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, cast, overload

from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.validation import listed
from boxsolve.games import game_named
from boxsolve.solvers.encodings import encoding_named, register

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


def register_encoding(
    game: str,
    name: str,
    extend: Callable[[Any, Any], object] | None = None,
    base: str | None = "lean",
    *,
    without: str | Iterable[str] = (),
) -> None:
    """Make an encoding available wherever one is chosen by name.

    `extend(built, puzzle)` adds to the `BoxModel` or `ChamberModel` of the encoding `base`, or with
    None to the bare decision variables. `without` leaves out ideas of the lean encoding.
    Registering a name again replaces it. The built-in names cannot be taken.
    """
    ideas = (without,) if isinstance(without, str) else listed(without, "without")
    register(game, name, extend, base, ideas)
