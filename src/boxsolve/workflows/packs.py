"""What `generate` and `hardest` return."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, overload

from boxsolve.core.errors import LimitReached
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.games import all_games

_SHARED_REASONS = {
    "grade": "of another grade",
    "twin": "already in the pack, or twins",
    "excluded": "on the excluded list, or twins",
    "spare": "left over from the ramp",
}


@dataclass(kw_only=True)
class Pack(Sequence[Puzzle]):
    """A sequence of puzzles, with how they were come by."""

    seed: int
    puzzles: list[Puzzle] = field(default_factory=list, repr=False)
    facts: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """For each puzzle, what was learnt in making it, such as its `par`, `score` or `rays`."""
    tried: int = 0
    """The boards judged. For `hardest`, the steps that repeat the search."""
    rejected: Counter[str] = field(default_factory=Counter)
    """How many boards were turned down for each reason."""
    searched: int = 0
    """How many of the puzzles came from search and not from an even draw."""
    stopped: str | None = None
    """Why there are fewer puzzles than were asked for."""
    repeatable: bool = True
    """False where the clock or memory ended `generate`'s drawing, so a rerun may differ."""

    @overload
    def __getitem__(self, place: int) -> Puzzle: ...
    @overload
    def __getitem__(self, place: slice) -> list[Puzzle]: ...
    def __getitem__(self, place: int | slice) -> Puzzle | list[Puzzle]:
        return self.puzzles[place]

    def __len__(self) -> int:
        return len(self.puzzles)


class Shortfall(LimitReached):
    """Fewer puzzles were found than were asked for. `pack` holds the puzzles that were found."""

    def __init__(self, message: str, pack: Pack) -> None:
        super().__init__(message, pack)
        self.pack = pack

    def __str__(self) -> str:
        return str(self.args[0])


def seed_or_new(seed: int | None) -> int:
    """A user's seed, checked, or a new one."""
    if seed is None:
        return secrets.randbelow(10**9)
    return whole_number(seed, "the seed", -(2**64), 2**64)


def named(puzzle: Any, name: str, number: int, **changes: object) -> Puzzle:
    """The puzzle under a pack's name and its own place in the pack."""
    renamed: Puzzle = replace(puzzle, name=f"{name} {number}".lstrip(), **changes)
    return renamed


def rejections(pack: Pack) -> str:
    """Such as "tried 9 boards and rejected 8 that no plan wins"."""
    words = dict(_SHARED_REASONS)
    for game in all_games():
        words |= game.options.REASONS
    counts = [f"{number:,} {words[reason]}" for reason, number in pack.rejected.most_common()]
    return f"tried {counted(pack.tried, 'board')} and rejected {'; '.join(counts) or 'none'}"
