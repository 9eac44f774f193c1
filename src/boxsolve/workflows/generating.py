"""An order for puzzles, and the run that fills it.

Work comes in *lots*, each a function of the order, the seed and its own number. Lots are read in
order, so the pack is the same however many processes made them. Decisions rest on *effort*: work
that is counted, in nominal seconds, and never timed. The clock can only cut a pack short.
"""

from collections.abc import Generator, Hashable, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any, NamedTuple, Protocol

from boxsolve.core.errors import InvalidInput, LimitReached, not_one_of, quoted
from boxsolve.core.grading import GRADES
from boxsolve.core.limits import DEFAULT_SECONDS, Allowance, Progress, no_progress, positive_limit
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.workers import job_count, parallel_map
from boxsolve.games import game_named
from boxsolve.workflows.packs import Pack
from boxsolve.workflows.sampling import Shape, Span, not_for_game

_SWITCHES = ("unique_plan", "no_idle", "minimal", "fewest")
# A nominal second is about a real one on a desktop core, so a slower machine has room to spare.
_PATIENCE_A_SECOND = 1 / 3
_REPEATS_A_PUZZLE, _FEWEST_REPEATS = 100, 300


@dataclass(frozen=True, kw_only=True)
class Requirements:
    """What every puzzle of a pack must be."""

    game: str
    shape: Any
    grade: str | None = None
    par: Span | None = None
    unique_plan: bool = False
    no_idle: bool = False
    minimal: bool = False
    fewest: bool = False
    uniform: bool = False
    time_limit: float | None = DEFAULT_SECONDS

    def __post_init__(self) -> None:
        positive_limit(self.time_limit, "the time limit")
        if self.grade is not None and self.grade not in GRADES:
            raise not_one_of("grade", self.grade, GRADES)
        for switch in (*_SWITCHES, "uniform"):
            if not isinstance(value := getattr(self, switch), bool):
                raise InvalidInput(f"{switch} must be true or false, not {quoted(value)}")
        asked = [switch for switch in _SWITCHES if getattr(self, switch)]
        for option in asked if self.par is None else ["par", *asked]:
            if option not in game_named(self.game).options.OPTIONS:
                raise not_for_game(option, self.game)
        game_named(self.game).options.check(self)

    @property
    def patience(self) -> float:
        """The effort that one puzzle may take."""
        return positive_limit(self.time_limit, "the time limit") * _PATIENCE_A_SECOND


class Find(NamedTuple):
    """A puzzle that is proved fit and meets the order, and what was learnt of it on the way."""

    puzzle: Puzzle
    likeness: Hashable
    facts: dict[str, Any]


@dataclass
class Lot:
    """What became of some boards: a `Find`, or one of `packs.REASONS` for a rejection."""

    outcomes: list[Find | str] = field(default_factory=list)
    effort: float = 0.0
    nearest: tuple[float, str] | None = None
    """How far short a search fell, and that in words."""
    stopped: str | None = None


class GeneratorOptions(Protocol):
    """A game's `generate/options` module."""

    @property
    def OPTIONS(self) -> tuple[str, ...]:
        """Those of an order's options that belong to this game alone."""

    @property
    def MEASURES(self) -> tuple[str, ...]:
        """What the game's records can be in. The first is the usual one."""

    def check(self, order: Requirements) -> None:
        """Refuse an order whose options make no sense."""


class Maker(Protocol):
    """A game's `generate/maker` module."""

    @property
    def DRY_SPELL(self) -> float:
        """The effort without a new puzzle after which drawing gives way to search."""

    def prepare(self, order: Requirements, searching: bool) -> None:
        """Load and compile what the order needs, so that no clock counts that."""

    def draw(self, order: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
        """Judge some boards drawn evenly from the shape."""

    def search(self, order: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
        """Change a board step by step until it meets the order, or give it up."""

    def likeness(self, puzzle: Any) -> Hashable:
        """What a puzzle shares with any that a player would take for a repeat of it."""


class Generation:
    """One filling of an order. `pack` tells how it has gone so far."""

    def __init__(
        self,
        order: Requirements,
        wanted: int,
        seed: int,
        name: str | None,
        exclude: Iterable[Puzzle],
    ) -> None:
        self.order, self.wanted = order, wanted
        self.pack = Pack(seed=seed)
        self._name = game_named(order.game).title if name is None else name
        self._made: set[Hashable] = set()
        self._excluded: set[Hashable] = set()
        self._nearest: tuple[float, str] | None = None
        self._seconds_left = order.time_limit  # what drawing leaves for search
        shape: Shape = order.shape
        for old in exclude:
            if old.game == order.game and {old.rows, old.cols} == {shape.rows, shape.cols}:
                self._excluded |= {old.twin_id, game_named(order.game).maker.likeness(old)}

    def finds(
        self, jobs: int | None, progress: Progress = no_progress
    ) -> Generator[Find, None, None]:
        """The puzzles, named and in order. If they are too few, `pack.stopped` says why."""
        try:
            if self.order.grade:
                _ = game_named(self.order.game).grader  # loaded now, so that no clock counts it
            yield from self._phase(False, jobs, progress)
            if len(self._made) < self.wanted:
                yield from self._phase(True, jobs, progress)
        except LimitReached as limit:
            self.pack.stopped = f"{limit}; {self._nearest[1]}" if self._nearest else str(limit)

    def _phase(
        self, searching: bool, jobs: int | None, progress: Progress
    ) -> Generator[Find, None, None]:
        """Take lots until the order is filled, or until drawing has stopped paying."""
        order, pack, maker = self.order, self.pack, game_named(self.order.game).maker
        maker.prepare(order, searching)
        may_search = not (searching or order.uniform)
        effort, repeats, clock = 0.0, 0, Allowance(self._seconds_left, None)
        # A worker's lot is handed out ahead of the finds that restart the clock, so has its own.
        alone = job_count(jobs) == 1
        tasks = ((number, clock.seconds_left if alone else order.time_limit) for number in count())
        work = partial(_lot, order, pack.seed, searching)
        with closing(parallel_map(work, tasks, jobs, waiting=lambda: clock.check())) as lots:
            for lot in lots:
                effort += lot.effort
                for outcome in lot.outcomes:
                    pack.tried += 1
                    if reason := outcome if isinstance(outcome, str) else self._repeat(outcome):
                        pack.rejected[reason] += 1
                        repeats += reason in ("twin", "excluded")
                    elif isinstance(outcome, Find):
                        yield self._accepted(outcome, searching)
                        if len(self._made) == self.wanted:
                            return
                        effort, repeats, clock = 0.0, 0, Allowance(order.time_limit, None)
                progress(len(self._made), self.wanted)
                if lot.nearest and effort:
                    self._nearest = min(lot.nearest, self._nearest or lot.nearest)
                if lot.stopped:
                    raise LimitReached(lot.stopped)
                known = len(self._made) + len(self._excluded)
                if repeats > _FEWEST_REPEATS + _REPEATS_A_PUZZLE * known:
                    raise LimitReached("only repeats turn up, so there seem to be no more")
                if not may_search and effort > order.patience:
                    raise LimitReached("the work that the time limit allows found nothing new")
                clock.check()
                if may_search and effort > min(maker.DRY_SPELL, order.patience / 2):
                    self._seconds_left = clock.seconds_left
                    return

    def _repeat(self, find: Find) -> str | None:
        if find.likeness in self._made:
            return "twin"
        if self._excluded and {find.likeness, find.puzzle.twin_id} & self._excluded:
            return "excluded"
        return None

    def _accepted(self, find: Find, searched: bool) -> Find:
        self._made.add(find.likeness)
        self._nearest = None
        self.pack.searched += searched
        return find._replace(puzzle=named(find.puzzle, self._name, len(self._made)))


def named(puzzle: Any, name: str, number: int) -> Puzzle:
    """The puzzle under a pack's name and its own place in the pack."""
    renamed: Puzzle = replace(puzzle, name=f"{name} {number}".lstrip())
    return renamed


def _lot(order: Requirements, seed: int, searching: bool, task: tuple[int, float | None]) -> Lot:
    (number, seconds), maker, lot = task, game_named(order.game).maker, Lot()
    fill = maker.search if searching else maker.draw
    try:
        fill(order, Random(f"{seed} {searching:d} {number}"), Allowance(seconds), lot)
    except LimitReached as limit:
        lot.stopped = str(limit)
    return lot
