"""`hardest`: several walkers climb, and the weakest start again from the strongest.

A walk is cut into *legs* of a fixed number of steps, each a function of the seed, its number and
the board that it starts from. Legs are read in order, and none counts after one that the clock cut
short. So a timed search is the same as one of some number of steps, on any number of processes.
"""

from collections.abc import Hashable
from contextlib import closing
from functools import partial
from math import isfinite
from random import Random
from typing import Annotated, Any, NamedTuple, TypedDict, Unpack

from boxsolve.core.errors import LimitReached, not_one_of
from boxsolve.core.generating import Candidate, Leg, Walk
from boxsolve.core.limits import Allowance, Progress, no_progress, positive_limit
from boxsolve.core.options import Flag, Jobs
from boxsolve.core.shapes import ShapeOptions
from boxsolve.core.validation import puzzle_name, whole_number
from boxsolve.core.workers import parallel_map
from boxsolve.games import game_named, whole_shape_of
from boxsolve.jobs.generate.pack import Name, Pack, Seed, named, seed_or_new

DEFAULT_RECORDS = 10
_DEFAULT_SECONDS = 30.0
_MEASURES = {"blackbox": ("score",), "nucleus": ("par", "score")}

_HEATS = (0.05, 0.08, 0.04, 0.1, 0.06, 0.07, 0.03, 0.06)
"""For each walker, the share of its value that a step may typically lose."""
_REPLACED_A_ROUND = 2
_MOST_ROUNDS_WITHOUT_GAIN = 12


class _SearchOptions(TypedDict, total=False):
    by: Annotated[str | None, Flag("Raise score, or par (the default for Nucleus).", "MEASURE")]
    time_limit: Annotated[
        float | None,
        Flag(
            "Time for the whole search; inf runs until Ctrl-C. Default: 30 without --steps.",
            "SECONDS",
        ),
    ]
    steps: Annotated[int | None, Flag("Boards to try. With --seed, this is repeatable.", "N")]
    count: Annotated[int, Flag("The most records to keep.", "N", ("--count", "-n"))]
    seed: Seed
    name: Name
    jobs: Jobs


class Options(_SearchOptions, ShapeOptions):
    """The keywords of `hardest`."""


def hardest(game: str, *, progress: Progress = no_progress, **options: Unpack[Options]) -> Pack:
    """Search for records `by` "par" or "score", and return at most `count`, hardest first.

    It ends at `steps` or `time_limit`, or with neither after 30 seconds. The pack's `seed` and
    `tried`, given as `seed` and `steps`, repeat the search.

    >>> hardest("nucleus", preset="small", steps=5000, seed=1)[0].par > 20
    True
    """
    search = RecordSearch(game, **options)
    search.run(progress)
    return search.pack()


class _Task(NamedTuple):
    """What one leg is to do. Without a `start`, it takes a new board."""

    seed: str
    start: Any
    heat: float
    steps: int


class RecordSearch:
    """One run of `hardest`, whose `pack` gives the records so far at any moment."""

    def __init__(self, game: str, **options: Unpack[Options]) -> None:
        chosen, own = game_named(game), _SearchOptions.__annotations__
        self._game, self._jobs = chosen.name, options.get("jobs", 1)
        self.shape: Any = whole_shape_of(game, {k: v for k, v in options.items() if k not in own})
        self.seed = seed_or_new(options.get("seed"))
        self._count = whole_number(
            options.get("count", DEFAULT_RECORDS), "the number of puzzles", 1
        )
        name = puzzle_name(options.get("name"))
        self._name = f"{chosen.title} record" if name is None else name
        by, measures = options.get("by"), _MEASURES[chosen.name]
        if by is not None and by not in measures:
            raise not_one_of(f"{chosen.name} measure", by, measures)
        steps, seconds = options.get("steps"), options.get("time_limit")
        if steps is not None:
            steps = whole_number(steps, "the number of steps", 1, 10**18)
        elif seconds is None:
            seconds = _DEFAULT_SECONDS
        self._most_steps, self._seconds = steps, positive_limit(seconds, "the time limit")
        self.timed = steps is None and isfinite(self._seconds)
        """Whether progress is in seconds, and not in steps."""
        self.measure, self.steps = by or measures[0], 0
        self._records: dict[Hashable, Candidate] = {}

    def pack(self) -> Pack:
        """The records, hardest first. Of two equals, the one found earlier comes first."""
        best = sorted(self._records.values(), key=self._value, reverse=True)[: self._count]
        return Pack(
            seed=self.seed,
            puzzles=[named(each.puzzle, self._name, n, {}) for n, each in enumerate(best, 1)],
            facts=[each.facts for each in best],
            tried=self.steps,
            searched=len(best),
        )

    def run(self, progress: Progress) -> None:
        """Search until either limit. Finding nothing is a limit reached."""
        self._search(self._most_steps, progress)
        if not self._records:
            raise LimitReached(f"no fit puzzle was found in {self.steps:,} steps")

    def _search(self, steps: int | None, progress: Progress) -> None:
        if self._game == "blackbox":
            from boxsolve.blackbox.generate.records import box_walk

            walk, stride = box_walk(self.shape)
        else:
            from boxsolve.nucleus.generate.records import chamber_walk

            walk, stride = chamber_walk(self.shape, self.measure)
        allowance = Allowance(self._seconds)
        work = partial(_leg, walk, allowance)
        starts: list[Any] = [None] * len(_HEATS)
        peak, stale = 0.0, 0
        while steps is None or self.steps < steps:
            tasks, legs = self._round(starts, stride, steps), []
            with closing(parallel_map(work, tasks, self._jobs)) as walked:
                for task, leg in zip(tasks, walked, strict=True):
                    if leg.record and leg.steps:
                        self._records.setdefault(leg.record.likeness, leg.record)
                    self.steps += leg.steps
                    if leg.steps < task.steps:
                        return
                    legs.append(leg)
                    if self.timed:
                        spent = self._seconds - max(allowance.seconds_left, 0)
                        progress(int(spent), round(self._seconds))
                    else:
                        progress(self.steps, steps)
            best = max(self._value(leg.record) for leg in legs)
            peak, stale = max(peak, best), 0 if best > peak else stale + 1
            starts = self._next_starts(legs)
            if stale == _MOST_ROUNDS_WITHOUT_GAIN:  # there may be a higher hill elsewhere
                starts, peak, stale = [None] * len(_HEATS), 0.0, 0

    def _round(self, starts: list[Any], stride: int, steps: int | None) -> list[_Task]:
        """A leg for each walker, as far as the steps go."""
        tasks = []
        for place, (start, heat) in enumerate(zip(starts, _HEATS, strict=True)):
            before = self.steps + place * stride
            length = stride if steps is None else min(stride, steps - before)
            if length > 0:
                tasks.append(_Task(f"{self.seed} {before}", start, heat, length))
        return tasks

    def _value(self, record: Candidate | None) -> float:
        return float(record.facts[self.measure]) if record else 0.0

    def _next_starts(self, legs: list[Leg]) -> list[Any]:
        ranked = sorted(range(len(legs)), key=lambda place: -self._value(legs[place].record))
        starts = [leg.last for leg in legs]
        for strong, weak in zip(ranked[:_REPLACED_A_ROUND], ranked[::-1], strict=False):
            starts[weak] = legs[strong].best
        return starts


def _leg(walk: Walk, allowance: Allowance, task: _Task) -> Leg:
    try:
        allowance.check()
        return walk(task.start, task.heat, task.steps, Random(task.seed), allowance)
    except LimitReached:
        if allowance.seconds_left > 0:
            raise
        return Leg()
