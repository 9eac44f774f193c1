"""The ways in which a game's rules can be stated as constraints, found by name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from boxsolve.core.errors import not_one_of

T = TypeVar("T", covariant=True)

Keeps = Literal["all", "one"]


@dataclass(frozen=True)
class Encoding(Generic[T]):
    """One way to state a game's rules as constraints."""

    name: str
    encode: Callable[..., T]
    implementation: str
    """Whose movement code it runs. Encodings that share any have the same name here."""
    ideas: tuple[str, ...] = ()
    """What `encode` can be told to do `without`."""
    keeps: Keeps = "all"
    """With "one", some solution or shortest plan survives, so it cannot count or prove unique."""
    by_user: bool = False
    """Whether a user's constraints are in it, so that we cannot vouch for what it rules out."""


class Encodings(Generic[T]):
    """One game's encodings: ours, and those that users have registered."""

    def __init__(self, *built_in: Encoding[T]) -> None:
        self.built_in = {encoding.name: encoding for encoding in built_in}
        self.registered: dict[str, Encoding[T]] = {}

    @property
    def names(self) -> list[str]:
        """Ours come first."""
        return [*self.built_in, *self.registered]

    def named(self, name: object) -> Encoding[T]:
        """An encoding. An unknown name is refused."""
        if isinstance(name, str) and (found := self.built_in.get(name, self.registered.get(name))):
            return found
        raise not_one_of("encoding", name, self.names)
