"""What `generate` and `hardest` return."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, overload

from boxsolve.core.errors import LimitReached
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import counted

REASONS = {
    "ambiguous": "with more than one solution",
    "undecided": "too hard to decide",
    "impossible": "that no plan wins",
    "trivial": "with par under 3",
    "par": "without the par asked for",
    "plans": "with several shortest plans",
    "idle": "with an idle wall or emitter",
    "grade": "of another grade",
    "twin": "already in the pack, or twins",
    "excluded": "on the excluded list, or twins",
}


@dataclass(kw_only=True)
class Pack(Sequence[Puzzle]):
    """A sequence of puzzles, each proved fit and holding its key, and how they were come by."""

    seed: int
    puzzles: list[Puzzle] = field(default_factory=list, repr=False)
    facts: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """For each puzzle, what was learnt in making it, such as its `par`, `score` or `rays`."""
    tried: int = 0
    """The boards judged. For `hardest`, the steps that repeat the search."""
    rejected: Counter[str] = field(default_factory=Counter)
    """How many boards were turned down for each reason."""
    searched: int = 0
    """How many of the puzzles, the last in the pack, came from search and not from an even draw."""
    stopped: str | None = None
    """Why there are fewer puzzles than were asked for."""

    @overload
    def __getitem__(self, place: int) -> Puzzle: ...
    @overload
    def __getitem__(self, place: slice) -> list[Puzzle]: ...
    def __getitem__(self, place: int | slice) -> Puzzle | list[Puzzle]:
        return self.puzzles[place]

    def __len__(self) -> int:
        return len(self.puzzles)


class Shortfall(LimitReached):
    """An order could not be filled. `pack` holds the puzzles that were found."""

    def __init__(self, message: str, pack: Pack) -> None:
        super().__init__(message, pack)
        self.pack = pack

    def __str__(self) -> str:
        return str(self.args[0])


def rejections(pack: Pack) -> str:
    """Such as "tried 9 boards and rejected 8 that no plan wins"."""
    counts = [f"{number:,} {REASONS[reason]}" for reason, number in pack.rejected.most_common()]
    return f"tried {counted(pack.tried, 'board')} and rejected {'; '.join(counts) or 'none'}"
