"""Finding an encoding by name, and what a game supplies so that others can build on its models."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from boxsolve.core.engine import Answer, Settings
from boxsolve.core.errors import not_one_of
from boxsolve.games import all_games, game_named
from boxsolve.solvers.formula import Solver

T = TypeVar("T", covariant=True)


@dataclass(frozen=True)
class Encoding(Generic[T]):
    """One way to state a game's rules as constraints."""

    encode: Callable[..., T]
    implementation: str
    """Whose movement code it runs. Encodings that share any have the same name here."""


class Models(Protocol):
    """A game's `models/table` module, which loads no solver."""

    @property
    def ENCODINGS(self) -> Mapping[str, Encoding[Any]]:
        """The built-in encodings."""

    def build(self, puzzle: Any, horizon: int | None, encoding: Encoding[Any]) -> Any:
        """The `CpModel` and its variables."""


class SolvingLoop(Protocol):
    """A game's `engines/constraints` module."""

    def solve_on(self, solver: Solver, puzzle: Any, settings: Settings) -> Answer:
        """Encode the puzzle as the settings say, and question the solver until it is answered."""


def encoding_named(game: str | None, name: object) -> Encoding[Any]:
    """An encoding of one game, or of any. An unknown name is refused."""
    known: dict[str, Encoding[Any]] = {}
    for each in all_games() if game is None else [game_named(game)]:
        known |= each.models.ENCODINGS
    if not isinstance(name, str) or name not in known:
        raise not_one_of("encoding", name, known)
    return known[name]


def implementation_of(game: str, encoding: str) -> str:
    """The movement code behind an encoding. Only different ones can confirm each other."""
    return encoding_named(game, encoding).implementation
