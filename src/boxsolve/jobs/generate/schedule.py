"""What each place in a pack is to hold, and which puzzles make an even ramp."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.generating import Candidate, Style, Variety
from boxsolve.core.grading import GRADES, grade_named
from boxsolve.core.validation import listed, whole_number

Names = str | Sequence[str]
"""A list of names, or one text with commas between them."""

Quotas = Counter[str | None]
"""A number of puzzles for each grade, or for None where grades are not asked for."""

_MOST_PLANNED = 100_000
_CHOICES_A_PLACE, _FEWEST_CHOICES = 4, 16


class Kind(NamedTuple):
    """Puzzles that are made together, whatever their grades."""

    game: str
    style: Style = ()


class Place(NamedTuple):
    """What one puzzle of a pack is to be."""

    kind: Kind
    grade: str | None
    day: date | None


class Schedule:
    """The places of a pack, in which the games take turns. It may follow one that ends on a day."""

    def __init__(
        self,
        games: Sequence[str],
        count: int,
        grade: str | None = None,
        ramp: Names | None = None,
        week: Names | None = None,
        start: date | str | None = None,
        after: date | None = None,
        variety: Mapping[str, Variety] | None = None,
    ) -> None:
        self.games, self.count = games, whole_number(count, "the number of puzzles", 1)
        ways = {"grade": grade, "ramp": ramp, "week": week}
        if len(given := [way for way, value in ways.items() if value is not None]) > 1:
            raise InvalidInput(f"{given[0]} and {given[1]} both decide the grades, so choose one")
        self.grade = None if grade is None else grade_named(grade)
        self.ramp = () if ramp is None else _ramp(ramp)
        self.week = () if week is None else _week(week)
        self._variety = variety if variety and (self.ramp or self.week) else {}
        self.start = None if start is None else _day(start)
        if after:
            self.start = self.start or min(after, date.max - timedelta(1)) + timedelta(1)
            if self.start <= after:
                raise InvalidInput(
                    f"the pack runs to {after}, so {self.start} is too early to go on"
                )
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
        turn, game = number // len(self.games), self.games[number % len(self.games)]
        day, grade = self.start and self.start + timedelta(number), self.grade
        if self.week and day:
            grade = self.week[day.weekday()]
            # By the calendar, so that the styles still take turns in a pack that grows day by day.
            turn = (day.toordinal() - 1) // (7 * len(self.games)) + day.weekday()
        elif ramp := self.ramp:
            turns = -(-self.count // len(self.games))
            if turns >= len(ramp):
                grade = ramp[turn * len(ramp) // turns]
            else:  # too short for every grade, but it still reaches the last
                grade = ramp[turn * (len(ramp) - 1) // max(turns - 1, 1)]
        styles = self._variety.get(game, {}).get(grade or "", [()])
        return Place(Kind(game, styles[turn % len(styles)]), grade, day)

    def quotas(self) -> dict[Kind, tuple[Quotas, Quotas]]:
        """For each kind, the puzzles that its places need, and the puzzles to choose those from."""
        needed: dict[Kind, Quotas] = defaultdict(Counter)
        if self.is_plain:
            needed[Kind(self.games[0])][self.grade] = self.count
        else:
            for kind, grade, _ in map(self.place, range(self.count)):
                needed[kind][grade] += 1
        return {
            kind: (own, Counter({grade: self._choices(kind, n) for grade, n in own.items()}))
            for kind, own in needed.items()
        }

    def _choices(self, kind: Kind, places: int) -> int:
        if not self.ramp:
            return places
        if kind.style:  # the shapes set the steps, and more choice would buy little
            return places + places // 2
        return max(places * _CHOICES_A_PLACE, _FEWEST_CHOICES)

    def arranged(
        self, made: Mapping[Kind, list[Candidate]]
    ) -> Iterator[tuple[Place, Candidate | None]]:
        """Each place, with its puzzle if there is one."""

        def queue_of(kind: Kind, grade: str | None) -> deque[Candidate]:
            """In a ramp, the styles share one queue, which is in order of score."""
            return queues[Kind(kind.game) if self.ramp else kind, grade]

        queues: dict[tuple[Kind, str | None], deque[Candidate]] = defaultdict(deque)
        for kind, (needed, _) in self.quotas().items():
            for grade, places in needed.items():
                own = [each for each in made.get(kind, ()) if each.facts.get("grade") == grade]
                queue_of(kind, grade).extend(evenly_rising(own, places) if self.ramp else own)
        if self.ramp:
            queues.update({key: deque(sorted(queue, key=_score)) for key, queue in queues.items()})
        for place in map(self.place, range(self.count)):
            queue = queue_of(place.kind, place.grade)
            yield place, queue.popleft() if queue else None


def evenly_rising(pool: list[Candidate], count: int) -> list[Candidate]:
    """`count` puzzles of one grade whose scores are as near to equal steps as these allow."""
    pool = sorted(pool, key=_score)
    if len(pool) <= count:
        return pool
    # The outer grades have long thin tails, in which steps could not be even.
    grade, tail = pool[0].facts["grade"], min(len(pool) // 4, len(pool) - count)
    if grade == GRADES[-1]:
        pool = pool[: len(pool) - tail]
    elif grade == GRADES[0]:
        pool = pool[tail // 4 :]
    if len(distinct := {_score(each): each for each in pool}) >= count:
        pool = list(distinct.values())  # or the picks beside a gap in the scores would tie
    low, high, first = _score(pool[0]), _score(pool[-1]), 0
    chosen = []
    for step in range(count):
        # Half a step is left at each end, so that the step into the next grade is a whole one.
        aim, last = low + (high - low) * (step + 0.5) / count, len(pool) - count + step
        first = min(max(bisect_left(pool, aim, key=_score) - 1, first), last)
        if first < last and _score(pool[first + 1]) - aim < aim - _score(pool[first]):
            first += 1
        chosen.append(pool[first])
        first += 1
    return chosen


def names_in(names: Names, what: str) -> list[str]:
    """The items of `Names`."""
    if isinstance(names, str):
        return [name.strip() for name in names.split(",")]
    return list(listed(names, what))


def _score(candidate: Candidate) -> float:
    return float(candidate.facts["score"])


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
