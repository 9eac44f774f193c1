"""Finding an encoding by name, and what a game supplies so that others can build on its models."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from boxsolve.core.engine import Answer, Settings
from boxsolve.core.errors import BoxsolveError, InvalidInput, not_one_of, quoted
from boxsolve.games import GAMES, all_games, game_named
from boxsolve.solvers.formula import Solver

T = TypeVar("T", covariant=True)

Extend = Callable[[Any, Any], object]
"""Adds to a built model, given it and its puzzle."""


@dataclass(frozen=True)
class Encoding(Generic[T]):
    """One way to state a game's rules as constraints."""

    encode: Callable[..., T]
    implementation: str
    """Whose movement code it runs. Encodings that share any have the same name here."""
    ideas: tuple[str, ...] = ()
    """What `encode` can be told to do `without`."""


class Models(Protocol):
    """A game's `models/table` module, which loads no solver."""

    @property
    def ENCODINGS(self) -> Mapping[str, Encoding[Any]]:
        """The built-in encodings."""

    def build(self, puzzle: Any, horizon: int | None, encoding: Encoding[Any]) -> Any:
        """The `CpModel` and its variables."""

    def extended(self, name: str, base: Encoding[Any] | None, extend: Extend) -> Callable[..., Any]:
        """The `encode` of an encoding that adds to another, or to the bare decision variables."""


class SolvingLoop(Protocol):
    """A game's `engines/constraints` module."""

    def solve_on(self, solver: Solver, puzzle: Any, settings: Settings) -> Answer:
        """Encode the puzzle as the settings say, and question the solver until it is answered."""


_registered: dict[str, dict[str, Encoding[Any]]] = {game: {} for game in GAMES}


def register(
    game: str, name: str, extend: Extend | None, base: str | None, without: Sequence[str]
) -> None:
    """Check a user's encoding, and enter it under its name."""
    found = game_named(game)
    if not isinstance(name, str) or not name or name in found.models.ENCODINGS:
        raise InvalidInput(f"an encoding needs a name of its own, not {quoted(name)}")
    if not callable(extend) and (extend is not None or not without):
        raise InvalidInput(f"extend is a function of a built model and a puzzle: {quoted(extend)}")
    encoding = None if base is None else encoding_named(game, base)
    if without:
        if encoding is None or not encoding.ideas:
            raise InvalidInput(f"the base {quoted(base)} has no ideas to leave out")
        for idea in without:
            if idea not in encoding.ideas:
                raise not_one_of("idea", idea, encoding.ideas)
        encoding = Encoding(partial(encoding.encode, without=without), encoding.implementation)
    if extend is not None:
        encode = found.models.extended(name, encoding, partial(_run_users_extend, name, extend))
        encoding = Encoding(encode, encoding.implementation if encoding else f"encoding {name}")
    assert encoding is not None
    _registered[found.name][name] = encoding


def _run_users_extend(name: str, extend: Extend, built: Any, puzzle: Any) -> None:
    """A fault in a user's encoding spoils one puzzle's result, and is not reported as our bug."""
    try:
        extend(built, puzzle)
    except (BoxsolveError, MemoryError):
        raise
    except Exception as error:
        raise InvalidInput(f"encoding {name!r} failed: {type(error).__name__}: {error}") from error


def encoding_named(game: str | None, name: object) -> Encoding[Any]:
    """An encoding of one game, or of any. An unknown name is refused."""
    known: dict[str, Encoding[Any]] = {}
    for each in all_games() if game is None else [game_named(game)]:
        known |= {**each.models.ENCODINGS, **_registered[each.name]}
    if not isinstance(name, str) or name not in known:
        raise not_one_of("encoding", name, known)
    return known[name]


def implementation_of(game: str, encoding: str) -> str:
    """The movement code behind an encoding. Only different ones can confirm each other."""
    return encoding_named(game, encoding).implementation
