"""The errors that boxsolve raises on purpose."""

from collections.abc import Iterable
from difflib import get_close_matches

_MOST_CHOICES = 30


class BoxsolveError(Exception):
    """The base of every error that boxsolve raises on purpose."""


class InvalidInput(BoxsolveError, ValueError):
    """A puzzle, file or argument is wrong. `cause` says how, and `place` where, if known."""

    def __init__(self, cause: str, place: str | None = None) -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause

    def within(self, outer: str) -> "InvalidInput":
        """The same error, with a wider place such as the file put before its own."""
        return InvalidInput(self.cause, f"{outer}, {self.place}" if self.place else outer)


class LimitReached(BoxsolveError):
    """Time or memory ran out, so the answer is unknown."""


class Disagreement(BoxsolveError):
    """Two implementations of the rules differ. This is a bug, never a fact about a puzzle."""


class InputWarning(UserWarning):
    """A puzzle was read under an assumption that its author should check."""


def quoted(value: object, width: int = 40) -> str:
    """A user's value as it appears in a message: escaped, and cut short if long."""
    try:
        text = repr(value)
    except (ValueError, RecursionError):  # an integer of thousands of digits, or deep nesting
        return f"a huge {type(value).__name__}"
    return text if len(text) <= width else text[: width - 1] + "…"


def not_one_of(what: str, given: object, choices: Iterable[str]) -> InvalidInput:
    """The error for a name that is not known, with the nearest one that is."""
    known = list(choices)
    nearest = get_close_matches(given.lower(), known, n=1) if isinstance(given, str) else []
    listed = ", ".join(known[:_MOST_CHOICES])
    if len(known) > _MOST_CHOICES:
        listed += f" and {len(known) - _MOST_CHOICES:,} more"
    advice = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {listed}"
    return InvalidInput(f"unknown {what} {quoted(given)}; {advice}")
