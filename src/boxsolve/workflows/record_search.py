"""The search for records: several walkers climb, and the weakest start again from the strongest.

A walk is cut into *legs* of a fixed number of steps, each a function of the seed, its number and
the board that it starts from. Legs are read in order, and none counts after one that the clock cut
short. So a timed search is the same as one of some number of steps, on any number of processes.
"""

from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from math import isfinite
from random import Random
from typing import Any, NamedTuple, Protocol, TypeVar

from boxsolve.core.errors import LimitReached, not_one_of
from boxsolve.core.limits import Allowance, Progress, positive_limit
from boxsolve.core.shapes import ShapeOptions
from boxsolve.core.validation import puzzle_name, whole_number
from boxsolve.core.workers import parallel_map
from boxsolve.games import game_named, whole_shape_of
from boxsolve.workflows.generating import Find
from boxsolve.workflows.packs import Pack, named, seed_or_new

B = TypeVar("B")

DEFAULT_RECORDS = 10
_DEFAULT_SECONDS = 30.0

_HEATS = (0.05, 0.08, 0.04, 0.1, 0.06, 0.07, 0.03, 0.06)
"""For each walker, the share of its value that a step may typically lose."""
_REPLACED_A_ROUND = 2
_ROUNDS_OF_PATIENCE = 12


class Route(NamedTuple):
    """What one leg is to do."""

    shape: Any
    measure: str
    start: Any
    """A board from an earlier leg, or None for a new one."""
    heat: float
    steps: int


@dataclass
class Leg:
    """What one leg did."""

    steps: int = 0
    last: Any = None
    best: Any = None
    find: Find | None = None
    """The best board as a puzzle that is proved fit, with the measure among its facts."""


class RecordSearcher(Protocol):
    """A game's `generate/records` module."""

    def prepare(self, shape: Any, measure: str) -> None:
        """Load and compile what the search needs, so that no clock counts that."""

    def leg_steps(self, shape: Any, measure: str) -> int:
        """About as many steps as take half a second."""

    def walk(self, route: Route, rng: Random, allowance: Allowance) -> Leg:
        """Take a leg's steps, or as many as there is time for."""


class RecordSearch:
    """One run of `hardest`, with its arguments checked. `pack` gives its records at any moment."""

    def __init__(
        self,
        game: str,
        shape: ShapeOptions,
        *,
        by: str | None,
        count: int,
        seed: int | None,
        steps: int | None,
        time_limit: float | None,
        name: str | None,
    ) -> None:
        chosen = game_named(game)
        self.game, self.shape, self.seed = (
            chosen.name,
            whole_shape_of(game, shape),
            seed_or_new(seed),
        )
        self._wanted = whole_number(count, "the number of puzzles", 1)
        self._name = f"{chosen.title} record" if puzzle_name(name) is None else str(name)
        measures = chosen.options.MEASURES
        if by is not None and by not in measures:
            raise not_one_of(f"{self.game} measure", by, measures)
        if steps is not None:
            steps = whole_number(steps, "the number of steps", 1, 10**18)
        elif time_limit is None:
            time_limit = _DEFAULT_SECONDS
        self._most_steps, self._seconds = steps, positive_limit(time_limit, "the time limit")
        self.timed = steps is None and isfinite(self._seconds)
        """Whether progress is in seconds, and not in steps."""
        self.measure, self.steps = by or measures[0], 0
        self._finds: dict[Hashable, Find] = {}

    def pack(self) -> Pack:
        """The records, hardest first. Of two equals, the one found earlier comes first."""
        finds = sorted(self._finds.values(), key=self._value, reverse=True)[: self._wanted]
        return Pack(
            seed=self.seed,
            puzzles=[named(find.puzzle, self._name, place) for place, find in enumerate(finds, 1)],
            facts=[find.facts for find in finds],
            tried=self.steps,
            searched=len(finds),
        )

    def run(self, jobs: int | None, progress: Progress) -> None:
        """Search until either limit. Finding nothing is a limit reached."""
        self._search(self._most_steps, self._seconds, jobs, progress)
        if not self._finds:
            raise LimitReached(f"no fit puzzle was found in {self.steps:,} steps")

    def _search(
        self, steps: int | None, seconds: float, jobs: int | None, progress: Progress
    ) -> None:
        searcher = game_named(self.game).record_searcher
        searcher.prepare(self.shape, self.measure)
        stride, allowance = searcher.leg_steps(self.shape, self.measure), Allowance(seconds)
        work = partial(_leg, self.game, self.seed, allowance)
        starts: list[Any] = [None] * len(_HEATS)
        peak, stale = 0.0, 0
        while steps is None or self.steps < steps:
            routes = []
            for walker, heat in enumerate(_HEATS):
                taken = self.steps + walker * stride
                length = stride if steps is None else min(stride, steps - taken)
                if length > 0:
                    route = Route(self.shape, self.measure, starts[walker], heat, length)
                    routes.append((taken, route))
            legs = []
            with closing(parallel_map(work, routes, jobs)) as walked:
                for (_, route), leg in zip(routes, walked, strict=True):
                    self._note(leg)
                    if leg.steps < route.steps:
                        return
                    legs.append(leg)
                    if self.timed:
                        progress(int(seconds - max(allowance.seconds_left, 0)), round(seconds))
                    else:
                        progress(self.steps, steps)
            best = max(self._value(leg.find) for leg in legs)
            peak, stale = max(peak, best), 0 if best > peak else stale + 1
            starts = self._next_starts(legs)
            if stale == _ROUNDS_OF_PATIENCE:  # this hill is climbed, and there may be a higher one
                starts, peak, stale = [None] * len(_HEATS), 0.0, 0

    def _note(self, leg: Leg) -> None:
        if leg.find and leg.steps:
            self._finds.setdefault(leg.find.likeness, leg.find)
        self.steps += leg.steps

    def _value(self, find: Find | None) -> float:
        return float(find.facts[self.measure]) if find else 0.0

    def _next_starts(self, legs: list[Leg]) -> list[Any]:
        ranked = sorted(range(len(legs)), key=lambda walker: -self._value(legs[walker].find))
        starts = [leg.last for leg in legs]
        for strong, weak in zip(ranked[:_REPLACED_A_ROUND], ranked[::-1], strict=False):
            starts[weak] = legs[strong].best
        return starts


def _leg(game: str, seed: int, allowance: Allowance, task: tuple[int, Route]) -> Leg:
    steps_before, route = task
    try:
        allowance.check()
        return game_named(game).record_searcher.walk(
            route, Random(f"{seed} {steps_before}"), allowance
        )
    except LimitReached:
        if allowance.seconds_left > 0:
            raise
        return Leg()


def take_steps(
    first: tuple[B, float], walk: Iterator[tuple[B, float]], steps: int, allowance: Allowance
) -> tuple[int, B, B]:
    """Follow a walk while there are steps and time. Returns the steps, last board and best."""
    taken, last, best = 0, first, first
    try:
        while taken < steps:
            allowance.check()
            last = next(walk)
            taken, best = taken + 1, last if last[1] > best[1] else best
    except LimitReached:
        if allowance.seconds_left > 0:
            raise
    return taken, last[0], best[0]
