"""What `generate` and `hardest` return, and how its puzzles are named."""

import re
import secrets
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Any, NamedTuple, overload

from boxsolve.core.errors import LimitReached
from boxsolve.core.notebook import Drawn
from boxsolve.core.options import Flag
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import counted
from boxsolve.core.validation import whole_number
from boxsolve.games import all_games
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR

Seed = Annotated[int | None, Flag("Repeat a run. Default: a new seed, which is printed.", "N")]
Name = Annotated[str | None, Flag("Name the puzzles TEXT 1, TEXT 2 and so on.", "TEXT")]

_REASONS = {
    "ambiguous": "with more than one solution",
    "rays": "that need more rays than were asked for",
    "impossible": "that no plan wins",
    "trivial": f"with par under {LEAST_FAIR_PAR}",
    "par": "without the par asked for",
    "plan": "without the plan asked for",
    "plans": "with several shortest plans",
    "idle": "with an idle wall or emitter",
    "undecided": "too hard to decide",
    "grade": "of another grade",
    "twin": "already in the pack, or twins",
    "excluded": "on the excluded list, or twins",
    "spare": "left over from the ramp",
}


@dataclass(kw_only=True)
class Pack(Drawn, Sequence[Puzzle]):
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
    no_more: bool = False
    """Whether it is proved that no other puzzle meets the requirements."""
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

    def _gist(self) -> str:
        # The seed is left out, since whoever sees it can make the pack again.
        return counted(len(self), "puzzle")

    def rejections(self) -> str:
        """Such as "tried 9 boards and rejected 8 that no plan wins"."""
        counts = [f"{count:,} {_REASONS[reason]}" for reason, count in self.rejected.most_common()]
        return f"tried {counted(self.tried, 'board')} and rejected {'; '.join(counts) or 'none'}"


class Shortfall(LimitReached):
    """Fewer puzzles were found than were asked for. `pack` holds the puzzles that were found."""

    def __init__(self, message: str, pack: Pack) -> None:
        super().__init__(message, pack)
        self.pack = pack

    def __str__(self) -> str:
        return str(self.args[0])


def seed_or_new(seed: int | None) -> int:
    """A user's seed, checked, or a new one that is too long to guess: it gives every answer."""
    if seed is None:
        return secrets.randbits(63)
    return whole_number(seed, "the seed", -(2**64), 2**64)


def named(puzzle: Any, name: str, number: int, extra: Mapping[str, str]) -> Puzzle:
    """The puzzle under a pack's name and its own place in the pack."""
    renamed: Puzzle = replace(puzzle, name=f"{name} {number}".lstrip(), extra=extra)
    return renamed


class Ending(NamedTuple):
    """Where a pack stops, for another to go on from."""

    name: str | None
    """What stands before its last number, unless that is a game's title."""
    number: int
    day: date | None
    game: str | None
    """That of the puzzle with its last number."""

    @classmethod
    def of(cls, puzzles: Sequence[Puzzle]) -> "Ending":
        """By the highest number and the latest date, since a pack may have been reordered."""
        numbered, days = {}, []
        for puzzle in puzzles:
            if match := re.fullmatch(r"(?:(.*) )?(\d{1,9})", puzzle.name or ""):
                numbered[int(match[2])] = match[1] or "", puzzle.game
            with suppress(ValueError):
                days.append(date.fromisoformat(str(puzzle.extra.get("date"))))
        number = max(numbered, default=len(puzzles))
        name, game = numbered.get(number, (None, None))
        is_title = name in [each.title for each in all_games()]
        return cls(None if is_title else name, number, max(days, default=None), game)

    def turns(self, games: list[str]) -> list[str]:
        """Games that take turns, starting with the one whose turn is next."""
        first = games.index(self.game) + 1 if self.game in games else 0
        return games[first:] + games[:first]
