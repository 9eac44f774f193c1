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

from boxsolve.blackbox.generate.requirements import BoxRequirements
from boxsolve.core.errors import LimitReached
from boxsolve.core.generating import Batch, Candidate, Fill, Maker, Requirements
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.workers import job_count, parallel_map
from boxsolve.games import game_named
from boxsolve.jobs.generate.pack import Pack
from boxsolve.jobs.generate.schedule import Kind, Quotas
from boxsolve.nucleus.generate.requirements import ChamberRequirements

_REPEATS_A_PUZZLE, _FEWEST_REPEATS = 100, 300
_AN_UNCHECKED_BOARD = 1e-3
_EFFORT_ALONE = 0.3


@dataclass
class Seen:
    """The likenesses of a pack's puzzles, of those excluded, and of the excluded that turned up."""

    kept: set[Hashable] = field(default_factory=set)
    excluded: set[Hashable] = field(default_factory=set)
    met: set[Hashable] = field(default_factory=set)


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
    """One kind of puzzle for a pack, in which it counts the boards tried and rejected.

    `needed` is what the pack's places take, and `wanted` includes spares to choose those from.
    """

    def __init__(
        self,
        kind: Kind,
        requirements: Requirements,
        needed: Quotas,
        wanted: Quotas,
        time_limit: float | None,
        pack: Pack,
        seen: Seen,
    ) -> None:
        self.requirements, self._kind, self._pack, self._seen = requirements, kind, pack, seen
        self._needed, self._wanted, self._time_limit = needed, wanted, time_limit
        self._made: Quotas = Counter()
        self._batches_taken: Counter[bool] = Counter()
        self._ended = False
        self.stopped: str | None = None
        """Why the puzzles ended early, if they did."""
        self.repeatable = True
        """False once the clock or the memory limit has ended the run."""
        self.no_more = False
        """Whether it is proved that no other puzzle meets the requirements."""

    def run(
        self, jobs: int | None, working: Callable[[], object]
    ) -> Generator[Candidate, None, None]:
        """The puzzles, in the order found. `working` is called after each batch, and at the end."""
        requirements, needed, maker = self.requirements, self._needed, _maker(self.requirements)
        take = partial(self._take, jobs=1 if maker.designs else jobs, working=working)
        draw = partial(_unchecked, self._kind.game) if requirements.unchecked else maker.draw
        may_search = not (requirements.uniform or requirements.unchecked or maker.designs)
        limit = requirements.effort_limit
        # The more grades a draw serves, the longer it goes on for the rarest of them.
        drawing = min(maker.drawing_effort * len(needed), limit / 2) if may_search else limit
        self._wait = _Wait(Allowance(self._time_limit, None))
        try:
            yield from take(draw, requirements, self._wanted, drawing, searching=maker.designs)
            for grade in needed - self._made:
                if may_search:
                    seconds_left = self._wait.clock.seconds_left
                    maker.load_search()
                    self._wait = _Wait(Allowance(seconds_left, None))
                    one = replace(requirements, grades=(grade,) if grade else ())
                    quota = Counter({grade: needed[grade]})
                    yield from take(maker.search, one, quota, limit, searching=True)
                if self._made[grade] < needed[grade]:
                    raise _Exhausted("the work that the time limit allows found nothing new")
        except LimitReached as reached:
            nearest = self._wait.nearest
            self.stopped = f"{reached}; {nearest[1]}" if nearest else str(reached)
            self.repeatable = isinstance(reached, _Exhausted)
        self._ended = True
        working()

    def _take(
        self,
        fill: Fill,
        requirements: Requirements,
        quotas: Quotas,
        effort_limit: float,
        searching: bool,
        jobs: int | None,
        working: Callable[[], object],
    ) -> Iterator[Candidate]:
        """Take batches until the quotas are met, or `effort_limit` passes without a new puzzle."""
        with closing(self._batches(fill, requirements, searching, jobs)) as batches:
            for batch in batches:
                self._batches_taken[searching] += 1
                self._wait.effort += batch.effort
                for outcome in batch.outcomes:
                    if candidate := self._accepted(outcome, quotas):
                        yield candidate._replace(searched=searching)
                        if quotas <= self._made:
                            return
                working()
                self._stop_if_hopeless(batch)
                if self._wait.effort > effort_limit:
                    return
                self._wait.clock.check()

    def _batches(
        self, fill: Fill, requirements: Requirements, searching: bool, jobs: int | None
    ) -> Generator[Batch, None, None]:
        """Endless batches. Workers are started only once there is enough to do."""
        stream = f"{self._pack.seed}{self._kind.style or ''} {searching:d}"
        # Searches for two grades must not set out from the same boards.
        seeds = (f"{stream} {number}" for number in count(self._batches_taken[searching]))
        effort, alone = 0.0, job_count(jobs) == 1
        while alone or effort < _EFFORT_ALONE:
            yield (batch := _batch(fill, requirements, self._wait.clock.seconds_left, next(seeds)))
            effort += batch.effort
        # A worker's batch is handed out ahead of the finds that restart the clock, so has its own.
        work = partial(_batch, fill, requirements, self._time_limit)
        yield from parallel_map(work, seeds, jobs, waiting=lambda: self._wait.clock.check())

    def _accepted(self, outcome: Candidate | str, quotas: Quotas) -> Candidate | None:
        """Count one board, and return it if the pack takes it."""
        seen = self._seen
        self._pack.tried += 1
        if isinstance(outcome, str):
            reason = outcome
        elif outcome.likeness in seen.kept:
            reason = "twin"
        elif self._made[grade := outcome.facts.get("grade")] >= quotas[grade]:
            reason = "grade"
        elif seen.excluded and {outcome.likeness, outcome.puzzle.twin_id} & seen.excluded:
            reason = "excluded"
            if outcome.likeness not in seen.met:  # as well as a new puzzle, it shows that work pays
                seen.met.add(outcome.likeness)
                self._wait = _Wait(Allowance(self._time_limit, None))
        else:
            seen.kept.add(outcome.likeness)
            self._made[grade] += 1
            self._wait = _Wait(Allowance(self._time_limit, None))
            return outcome
        self._pack.rejected[reason] += 1
        self._wait.repeats += reason in ("twin", "excluded")
        return None

    def _stop_if_hopeless(self, batch: Batch) -> None:
        wait, seen = self._wait, self._seen
        if batch.nearest and wait.effort:
            wait.nearest = min(batch.nearest, wait.nearest or batch.nearest)
        if batch.no_more:
            self.no_more, some = True, self._made or seen.met
            raise _Exhausted(f"CP-SAT proves that there {'are no more' if some else 'is none'}")
        if batch.stopped:
            raise LimitReached(batch.stopped)
        known = len(seen.kept) + len(seen.excluded)
        if wait.repeats > _FEWEST_REPEATS + _REPEATS_A_PUZZLE * known:
            raise _Exhausted("only repeats turn up, so there seem to be no more")

    def exclude(self, puzzle: Puzzle) -> None:
        """Keep out a puzzle and its repeats. That is slow, so other sizes are passed over."""
        shape = self.requirements.shape
        if (puzzle.game, {puzzle.rows, puzzle.cols}) == (self._kind.game, {shape.rows, shape.cols}):
            self._seen.excluded |= {puzzle.twin_id, self.requirements.likeness(puzzle)}

    @property
    def is_short(self) -> bool:
        """Whether some place still lacks its puzzle."""
        return not self._needed <= self._made

    @property
    def places_filled(self) -> int:
        """Progress toward the puzzles needed. While it lasts, a place needs its spares too."""
        needed, made, wanted = self._needed, self._made, self._wanted
        if self._ended:
            return (needed & made).total()
        return sum(made[grade] * places // wanted[grade] for grade, places in needed.items())


def _maker(requirements: Requirements) -> Maker:
    if isinstance(requirements, BoxRequirements):
        from boxsolve.blackbox.generate.maker import box_maker

        return box_maker(requirements)
    assert isinstance(requirements, ChamberRequirements)
    from boxsolve.nucleus.generate.maker import chamber_maker

    return chamber_maker(requirements)


def _batch(fill: Fill, requirements: Requirements, seconds: float | None, seed: str) -> Batch:
    batch = Batch()
    try:
        fill(requirements, Random(seed), Allowance(seconds), batch)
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
