"""What a puzzle of any game offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from types import MappingProxyType
from typing import Any, ClassVar, Self

from boxsolve.core.cells import Symmetry
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.notebook import Drawn


class Puzzle(Drawn, ABC):
    """An immutable puzzle of any game, checked when made."""

    game: ClassVar[str]
    symmetries: ClassVar[tuple[Symmetry, ...]]
    """The ways to turn a puzzle that keep its answers."""

    rows: int
    cols: int
    name: str | None
    extra: Mapping[str, Any] = MappingProxyType({})
    """The owner's own JSON fields, such as `author`. They are no part of the id or of equality."""

    @property
    @abstractmethod
    def id(self) -> str:
        """A stable digest of the puzzle alone: no name, key or way of writing changes it."""

    @property
    @abstractmethod
    def twin_id(self) -> str:
        """A digest that a puzzle shares with its symmetric twins, and with no other."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """The game and its size, in a few words."""

    @abstractmethod
    def turned(self, symmetry: Symmetry) -> Self:
        """The twin under one of `symmetries`."""

    @abstractmethod
    def without_key(self) -> Self:
        """The puzzle without its claims: a box's atoms, or a chamber's par, plan and budget."""

    @property
    def label(self) -> str:
        """What to call the puzzle: its name, or else its id."""
        return self.name or self.id

    def _gist(self) -> str:
        return f"{quoted(self.name, 60) if self.name else self.id} ({self.summary})"


def digest(prefix: str, description: str) -> str:
    """An id. The prefix stops a spreadsheet from reading one as a number."""
    return f"{prefix}-{sha256(description.encode()).hexdigest()[:16]}"


def identity(puzzle: Puzzle) -> dict[str, object]:
    """The keys that open every JSON result."""
    return {"game": puzzle.game, "name": puzzle.name, "id": puzzle.id}


def require_puzzle(value: object) -> Puzzle:
    """Catch a file name or a dict passed where a puzzle belongs."""
    if not isinstance(value, Puzzle):
        raise InvalidInput(f"expected a puzzle, such as `load` returns, not {quoted(value)}")
    return value


def one_or_many(puzzles: Puzzle | Iterable[Puzzle]) -> Iterator[Puzzle]:
    """Each puzzle given. A file's name or a dict is refused whole, not letter by letter."""
    if isinstance(puzzles, Iterable) and not isinstance(puzzles, str | bytes | Mapping):
        return map(require_puzzle, puzzles)
    return iter([require_puzzle(puzzles)])
