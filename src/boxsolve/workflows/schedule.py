"""Which game, grade and date each place in a pack has, and which puzzles make an even ramp."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.grading import GRADES, grade_named
from boxsolve.core.validation import listed, whole_number
from boxsolve.workflows.generating import Find, Quotas

Names = str | Sequence[str]
"""A list of names, or one text with commas between them."""

_MOST_PLANNED = 100_000
_CHOICES_A_PLACE, _FEWEST_CHOICES = 4, 16


class Place(NamedTuple):
    """What one puzzle of a pack is to be."""

    game: str
    grade: str | None
    day: date | None


class Schedule:
    """The places of a pack, in which the games take turns."""

    def __init__(
        self,
        games: Sequence[str],
        count: int,
        grade: str | None = None,
        ramp: Names | None = None,
        week: Names | None = None,
        start: date | str | None = None,
    ) -> None:
        self.games, self.count = games, whole_number(count, "the number of puzzles", 1)
        ways = {"grade": grade, "ramp": ramp, "week": week}
        if len(given := [way for way, value in ways.items() if value is not None]) > 1:
            raise InvalidInput(f"{given[0]} and {given[1]} both decide the grades, so choose one")
        self.grade = None if grade is None else grade_named(grade)
        self.ramp = () if ramp is None else _ramp(ramp)
        self.week = () if week is None else _week(week)
        self.start = None if start is None else _day(start)
        if self.week and self.start is None:
            raise InvalidInput("a week of grades needs the first date: --from, or start in Python")
        if self.start and (date.max - self.start).days < self.count - 1:
            raise InvalidInput(f"{self.count:,} days from {self.start} run past the year 9999")
        if not self.is_plain:
            whole_number(
                count, "the length of a pack with several games or grades", 1, _MOST_PLANNED
            )

    @property
    def is_plain(self) -> bool:
        """Whether every place takes the same kind of puzzle."""
        return len(self.games) == 1 and not self.ramp and not self.week

    def place(self, number: int) -> Place:
        """The place with this many before it."""
        turn, game = divmod(number, len(self.games))
        day = self.start and self.start + timedelta(number)
        grade = self.week[day.weekday()] if self.week and day else self.grade
        if ramp := self.ramp:
            turns = -(-self.count // len(self.games))
            if turns >= len(ramp):
                grade = ramp[turn * len(ramp) // turns]
            else:  # too short for every grade, but it still reaches the last
                grade = ramp[turn * (len(ramp) - 1) // max(turns - 1, 1)]
        return Place(self.games[game], grade, day)

    def quotas(self, game: str) -> tuple[Quotas, Quotas]:
        """The puzzles that a game's places need, and the puzzles to choose those from."""
        if self.is_plain:
            return Counter({self.grade: self.count}), Counter({self.grade: self.count})
        places = map(self.place, range(self.count))
        needed = Counter(place.grade for place in places if place.game == game)
        if not self.ramp:
            return needed, needed
        room = {grade: max(n * _CHOICES_A_PLACE, _FEWEST_CHOICES) for grade, n in needed.items()}
        return needed, Counter(room)


def evenly_rising(finds: list[Find], count: int) -> list[Find]:
    """`count` puzzles of one grade whose scores are as near to equal steps as these allow."""
    finds = sorted(finds, key=_score)
    if len(finds) <= count:
        return finds
    # The outer grades have long thin tails, in which steps could not be even.
    grade, tail = finds[0].facts["grade"], min(len(finds) // 4, len(finds) - count)
    if grade == GRADES[-1]:
        finds = finds[: len(finds) - tail]
    elif grade == GRADES[0]:
        finds = finds[tail // 4 :]
    if len(distinct := {_score(find): find for find in finds}) >= count:
        finds = list(distinct.values())  # or the picks beside a gap in the scores would tie
    low, high, first = _score(finds[0]), _score(finds[-1]), 0
    chosen = []
    for step in range(count):
        # Half a step is left at each end, so that the step into the next grade is a whole one.
        aim, last = low + (high - low) * (step + 0.5) / count, len(finds) - count + step
        first = min(max(bisect_left(finds, aim, key=_score) - 1, first), last)
        if first < last and _score(finds[first + 1]) - aim < aim - _score(finds[first]):
            first += 1
        chosen.append(finds[first])
        first += 1
    return chosen


def names_in(names: Names, what: str) -> list[str]:
    """The items of `Names`."""
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return list(listed(names, what))


def _score(find: Find) -> float:
    return float(find.facts["score"])


def _ramp(ramp: Names) -> tuple[str, ...]:
    ends = re.split("[-–]", ramp) if isinstance(ramp, str) else listed(ramp, "a ramp")
    if len(ends) not in (1, 2):
        raise InvalidInput(f"a ramp is two grades, such as easy-expert, not {quoted(ramp)}")
    first, last = (GRADES.index(grade_named(end)) for end in (ends[0], ends[-1]))
    if first > last:
        raise InvalidInput(f"a ramp rises, so write {GRADES[last]}-{GRADES[first]}")
    return GRADES[first : last + 1]


def _week(week: Names) -> tuple[str, ...]:
    days = names_in(week, "a week")
    if len(days) != 7:
        raise InvalidInput(f"a week is seven grades, Monday's first, and this has {len(days)}")
    return tuple(map(grade_named, days))


def _day(start: date | str) -> date:
    if isinstance(start, date):
        return start.date() if isinstance(start, datetime) else start
    try:
        return date.fromisoformat(start.strip())
    except (ValueError, AttributeError):
        cause = f"the first date is a year, month and day, such as 2027-01-04, not {quoted(start)}"
        raise InvalidInput(cause) from None
