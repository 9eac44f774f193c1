"""What can be said of a puzzle."""

from enum import StrEnum

from boxsolve.core.errors import BoxsolveError, Disagreement, LimitReached


class Verdict(StrEnum):
    """A puzzle's standing. Each equals its lower-case name as a string."""

    UNIQUE = "unique"
    FAIR = "fair"
    AMBIGUOUS = "ambiguous"
    TRIVIAL = "trivial"
    IMPOSSIBLE = "impossible"
    MISLABELLED = "mislabelled"
    INVALID = "invalid"
    UNKNOWN = "unknown"
    DISAGREEMENT = "disagreement"

    @property
    def exit_status(self) -> int:
        """The status with which `verify` exits."""
        return _EXIT_STATUS.get(self, 1)

    @property
    def fit(self) -> bool:
        """Whether the puzzle is fit to publish."""
        return self.exit_status == 0


_EXIT_STATUS = {
    Verdict.UNIQUE: 0,
    Verdict.FAIR: 0,
    Verdict.INVALID: 2,
    Verdict.UNKNOWN: 3,
    Verdict.DISAGREEMENT: 4,
}


def verdict_of(error: BoxsolveError) -> Verdict:
    """The verdict, and so the exit status, that an error stands for."""
    if isinstance(error, LimitReached):
        return Verdict.UNKNOWN
    return Verdict.DISAGREEMENT if isinstance(error, Disagreement) else Verdict.INVALID
