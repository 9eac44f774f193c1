"""Making the puzzles of one shape: draw while that pays, then search for what is still missing.

Work comes in batches, each a function of the requirements, the seed and its own number. They are
read in order, so the pack is the same however many processes made them. Every decision rests on
effort, which is counted. The clock can only cut a pack short.
"""

from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any, NamedTuple

from boxsolve.core.errors import LimitReached
from boxsolve.core.generating import Batch, Candidate, Fill, Maker, Requirements
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.workers import job_count, parallel_map
from boxsolve.games import game_named
from boxsolve.jobs.generate.pack import Pack
from boxsolve.jobs.generate.schedule import Kind, Quotas

_REPEATS_A_PUZZLE, _FEWEST_REPEATS = 100, 300
_AN_UNCHECKED_BOARD = 1e-3
_EFFORT_ALONE = 0.3


@dataclass
class Shared:
    """What the loops of one pack have in common. The sets hold puzzles' likenesses."""

    pack: Pack
    """Gives the seed, and counts the boards that are tried and rejected."""
    jobs: int | None
    kept: set[Hashable] = field(default_factory=set)
    excluded: set[Hashable] = field(default_factory=set)
    excluded_and_met: set[Hashable] = field(default_factory=set)


class _Phase(NamedTuple):
    """One way of getting boards. It lasts until `quotas` are met, or a wait is `effort_limit`."""

    fill: Fill
    requirements: Requirements
    quotas: Quotas
    effort_limit: float
    searches: bool
    jobs: int | None


@dataclass
class _Wait:
    """What has passed since the last new puzzle."""

    clock: Allowance
    effort: float = 0.0
    repeats: int = 0
    nearest: tuple[float, str] | None = None


class _Exhausted(LimitReached):
    """Counted work has ended a run, and would end it at the same board on any machine."""


class Loop:
    """Makes one kind of puzzle for a pack.

    `needed` is what the pack's places take, and `wanted` includes spares to choose those from.
    """

    def __init__(
        self, kind: Kind, requirements: Requirements, needed: Quotas, wanted: Quotas, shared: Shared
    ) -> None:
        self.requirements, self._kind, self._shared = requirements, kind, shared
        self._needed, self._wanted = needed, wanted
        self._made: Quotas = Counter()
        self._batches_taken: Counter[bool] = Counter()
        self._wait: _Wait
        self.stopped: str | None = None
        """Why the puzzles ended early, if they did."""
        self.repeatable = True
        """False once the clock or the memory limit has ended the run."""
        self.no_more = False
        """Whether it is proved that no other puzzle meets the requirements."""

    def run(self, working: Callable[[], object]) -> Generator[Candidate, None, None]:
        """The puzzles, in the order found. `working` is called after each batch, and at the end."""
        maker = _maker(self._kind.game, self.requirements)
        self._restart_wait()
        try:
            yield from self._take(self._drawing(maker), working)
            for grade in self._needed - self._made:
                if self._may_search(maker):
                    yield from self._take(self._search(maker, grade), working)
                if self._made[grade] < self._needed[grade]:
                    raise _Exhausted("the work that the time limit allows found nothing new")
        except LimitReached as reached:
            nearest = self._wait.nearest
            self.stopped = f"{reached}; {nearest[1]}" if nearest else str(reached)
            self.repeatable = isinstance(reached, _Exhausted)
        self._wanted = self._needed  # no more spares will come
        working()

    def _may_search(self, maker: Maker) -> bool:
        return not (self.requirements.uniform or self.requirements.unchecked or maker.designs)

    def _drawing(self, maker: Maker) -> _Phase:
        limit = self.requirements.effort_limit
        if self._may_search(maker):
            # The more grades a draw serves, the longer it goes on for the rarest of them.
            limit = min(maker.drawing_effort * len(self._needed), limit / 2)
        jobs = 1 if maker.designs else self._shared.jobs
        return _Phase(maker.draw, self.requirements, self._wanted, limit, maker.designs, jobs)

    def _search(self, maker: Maker, grade: str | None) -> _Phase:
        seconds_left = self._wait.clock.seconds_left
        maker.load_search()  # the clock stands still while kernels compile
        self._wait = _Wait(Allowance(seconds_left, None))
        one = replace(self.requirements, grades=(grade,) if grade else ())
        quota = Counter({grade: self._needed[grade]})
        return _Phase(maker.search, one, quota, one.effort_limit, True, self._shared.jobs)

    def _take(self, phase: _Phase, working: Callable[[], object]) -> Iterator[Candidate]:
        with closing(self._batches(phase)) as batches:
            for batch in batches:
                self._batches_taken[phase.searches] += 1
                self._wait.effort += batch.effort
                for outcome in batch.outcomes:
                    if candidate := self._accepted(outcome, phase.quotas):
                        yield candidate._replace(searched=phase.searches)
                        if phase.quotas <= self._made:
                            return
                working()
                self._stop_if_hopeless(batch)
                if self._wait.effort > phase.effort_limit:
                    return
                self._wait.clock.check()

    def _batches(self, phase: _Phase) -> Generator[Batch, None, None]:
        """Endless batches. Workers are started only once there is enough to do."""
        stream = f"{self._shared.pack.seed}{self._kind.style or ''} {phase.searches:d}"
        # Searches for two grades must not set out from the same boards.
        seeds = (f"{stream} {number}" for number in count(self._batches_taken[phase.searches]))
        effort, alone = 0.0, job_count(phase.jobs) == 1
        while alone or effort < _EFFORT_ALONE:
            yield (batch := _batch(phase, self._wait.clock.seconds_left, next(seeds)))
            effort += batch.effort
        # A worker's batch is handed out ahead of the finds that restart the clock, so has its own.
        work = partial(_batch, phase, self.requirements.time_limit)
        yield from parallel_map(work, seeds, phase.jobs, waiting=lambda: self._wait.clock.check())

    def _accepted(self, outcome: Candidate | str, quotas: Quotas) -> Candidate | None:
        """Count one board, and return it if the pack takes it."""
        shared = self._shared
        shared.pack.tried += 1
        if isinstance(outcome, str):
            reason = outcome
        elif outcome.likeness in shared.kept:
            reason = "twin"
        elif self._made[grade := outcome.facts.get("grade")] >= quotas[grade]:
            reason = "grade"
        elif shared.excluded and {outcome.likeness, outcome.puzzle.twin_id} & shared.excluded:
            reason = "excluded"
            if outcome.likeness not in shared.excluded_and_met:  # this too shows that work pays
                shared.excluded_and_met.add(outcome.likeness)
                self._restart_wait()
        else:
            shared.kept.add(outcome.likeness)
            self._made[grade] += 1
            self._restart_wait()
            return outcome
        shared.pack.rejected[reason] += 1
        self._wait.repeats += reason in ("twin", "excluded")
        return None

    def _restart_wait(self) -> None:
        self._wait = _Wait(Allowance(self.requirements.time_limit, None))

    def _stop_if_hopeless(self, batch: Batch) -> None:
        wait, shared = self._wait, self._shared
        if batch.nearest and wait.effort:
            wait.nearest = min(batch.nearest, wait.nearest or batch.nearest)
        if batch.no_more:
            self.no_more, some = True, self._made or shared.excluded_and_met
            raise _Exhausted(f"CP-SAT proves that there {'are no more' if some else 'is none'}")
        if batch.stopped:
            raise LimitReached(batch.stopped)
        known = len(shared.kept) + len(shared.excluded)
        if wait.repeats > _FEWEST_REPEATS + _REPEATS_A_PUZZLE * known:
            raise _Exhausted("only repeats turn up, so there seem to be no more")

    def exclude(self, puzzle: Puzzle) -> None:
        """Keep out a puzzle and its repeats. That is slow, so other sizes are passed over."""
        shape = self.requirements.shape
        if (puzzle.game, {puzzle.rows, puzzle.cols}) == (self._kind.game, {shape.rows, shape.cols}):
            self._shared.excluded |= {puzzle.twin_id, self.requirements.likeness(puzzle)}

    @property
    def is_short(self) -> bool:
        """Whether some place still lacks its puzzle."""
        return not self._needed <= self._made

    @property
    def places_filled(self) -> int:
        """Progress toward the puzzles needed. A place counts once it has its spares too."""
        made, wanted = self._made & self._wanted, self._wanted
        return sum(made[grade] * places // wanted[grade] for grade, places in self._needed.items())


def _maker(game: str, requirements: Any) -> Maker:
    """A game's maker is imported only now, since that loads its kernels."""
    if game == "blackbox":
        from boxsolve.blackbox.generate.maker import box_maker

        maker = box_maker(requirements)
    else:
        from boxsolve.nucleus.generate.maker import chamber_maker

        maker = chamber_maker(requirements)
    return maker._replace(draw=partial(_unchecked, game)) if requirements.unchecked else maker


def _batch(phase: _Phase, seconds: float | None, seed: str) -> Batch:
    batch = Batch()
    try:
        phase.fill(phase.requirements, Random(seed), Allowance(seconds), batch)
    except LimitReached as limit:
        batch.stopped = str(limit)
    return batch


def _unchecked(
    game: str, requirements: Requirements, rng: Random, allowance: Allowance, batch: Batch
) -> None:
    """One board to a batch, so that the same seed gives the same layouts whatever else differs."""
    puzzle = game_named(game).shapes.random_puzzle(requirements.shape, rng, allowance)
    batch.outcomes.append(Candidate(puzzle, requirements.likeness(puzzle), {}))
    batch.effort = _AN_UNCHECKED_BOARD
