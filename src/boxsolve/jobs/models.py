"""`build_model` and `register_encoding`: the CP-SAT models, for a researcher to add to."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, get_args, overload

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.encodings import Encoding, Keeps
from boxsolve.core.errors import BoxsolveError, InvalidInput, not_one_of, quoted
from boxsolve.core.limits import Allowance
from boxsolve.core.plugins import carried
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.validation import listed, whole_number
from boxsolve.games import all_games, game_named
from boxsolve.nucleus.models.encoded import MAX_HORIZON
from boxsolve.nucleus.puzzle import Chamber

if TYPE_CHECKING:
    from boxsolve.blackbox.models.built import BoxModel
    from boxsolve.nucleus.models.built import ChamberModel

Extend = Callable[[Any, Any], object]
"""Adds to a built model, given it and its puzzle."""


@overload
def build_model(puzzle: Box, *, encoding: str = ...) -> "BoxModel": ...
@overload
def build_model(puzzle: Chamber, *, horizon: int, encoding: str = ...) -> "ChamberModel": ...
@overload
def build_model(
    puzzle: Puzzle, *, horizon: int | None = ..., encoding: str = ...
) -> "BoxModel | ChamberModel": ...
def build_model(
    puzzle: Puzzle, *, horizon: int | None = None, encoding: str = "lean"
) -> "BoxModel | ChamberModel":
    """The unsolved `CpModel` with its variables. A chamber needs a `horizon`: the most pulses."""
    blind, unlimited = require_puzzle(puzzle).without_key(), Allowance(None, None)
    encode = game_named(blind.game).encodings.named(encoding).encode
    if isinstance(blind, Chamber):
        from boxsolve.nucleus.models.built import as_model as chamber_model

        if horizon is None:
            raise InvalidInput("a chamber's model needs a horizon: the most pulses in a plan")
        horizon = whole_number(horizon, "the horizon", 0, MAX_HORIZON)
        encoded = encode(blind).encode(horizon, exactly=False, allowance=unlimited)
        return chamber_model(blind, encoded)
    from boxsolve.blackbox.models.built import as_model as box_model

    if horizon is not None:
        raise InvalidInput("a box's model has no time axis, so it takes no horizon")
    return box_model(encode(blind, unlimited))


@carried
def register_encoding(
    game: str,
    name: str,
    extend: Extend | None = None,
    base: str | None = "lean",
    *,
    without: str | Iterable[str] = (),
    keeps: Keeps = "all",
) -> None:
    """Make an encoding available wherever one is chosen by name.

    `extend(built, puzzle)` adds to the `BoxModel` or `ChamberModel` of the encoding `base`, or with
    None to the bare decision variables. `without` leaves out ideas of the lean encoding.
    `keeps="one"` says that some solution or shortest plan survives but not all do, as when symmetry
    is broken. Such an encoding is never asked for a count or for uniqueness.
    Registering a name again replaces it. The built-in names cannot be taken.
    """
    found = game_named(game)
    ideas = (without,) if isinstance(without, str) else tuple(listed(without, "without"))
    if not isinstance(name, str) or not name or name in found.encodings.built_in:
        raise InvalidInput(f"an encoding needs a name of its own, not {quoted(name)}")
    if not callable(extend) and (extend is not None or not ideas):
        raise InvalidInput(f"extend is a function of a built model and a puzzle: {quoted(extend)}")
    if keeps not in get_args(Keeps):
        raise InvalidInput(f'keeps is "all" or "one", not {quoted(keeps)}')
    encoding = None if base is None else found.encodings.named(base)
    if ideas:
        encoding = _without(encoding, ideas)
    if extend is not None:
        encoding = _extended(found.name, name, encoding, extend)
    assert encoding is not None
    keeps = "one" if encoding.keeps == "one" else keeps
    found.encodings.registered[name] = replace(encoding, name=name, keeps=keeps)


def require_encoding(name: object) -> None:
    """Refuse a name that is no game's encoding, before any puzzle is read and blamed."""
    names = [known for game in all_games() for known in game.encodings.names]
    if name not in names:
        raise not_one_of("encoding", name, dict.fromkeys(names))


def _without(base: Encoding[Any] | None, ideas: tuple[str, ...]) -> Encoding[Any]:
    if base is None or not base.ideas:
        raise InvalidInput(f"the base {quoted(base and base.name)} has no ideas to leave out")
    for idea in ideas:
        if idea not in base.ideas:
            raise not_one_of("idea", idea, base.ideas)
    return replace(base, encode=partial(base.encode, without=ideas), ideas=())


def _extended(game: str, name: str, base: Encoding[Any] | None, extend: Extend) -> Encoding[Any]:
    guarded = partial(_run_users_extend, name, extend)
    encode: Callable[..., Any]
    if game == Box.game:
        from boxsolve.blackbox.models.built import encode_extended

        encode = partial(encode_extended, name, base, guarded)
    else:
        from boxsolve.nucleus.models.built import ExtendedEncoder

        encode = partial(ExtendedEncoder, name, base, guarded)
    if base is None:
        return Encoding(name, encode, f"encoding {name}", by_user=True)
    return replace(base, encode=encode, ideas=(), by_user=True)


def _run_users_extend(name: str, extend: Extend, built: object, puzzle: Puzzle) -> None:
    """A fault in a user's encoding spoils one puzzle's result, and is not reported as our bug."""
    try:
        extend(built, puzzle)
    except (BoxsolveError, MemoryError):
        raise
    except Exception as error:
        raise InvalidInput(f"encoding {name!r} failed: {type(error).__name__}: {error}") from error
