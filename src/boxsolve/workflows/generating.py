"""Requirements for one game's puzzles, and the run that meets them.

Work comes in *lots*, each a function of the requirements, the seed and its own number. Lots are
read in order, so the pack is the same however many processes made them. Decisions rest on *effort*:
work that is counted, in nominal seconds, and never timed. The clock can only cut a pack short.
"""

from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from random import Random
from typing import Any, NamedTuple, Protocol

from boxsolve.core.errors import LimitReached
from boxsolve.core.limits import DEFAULT_SECONDS, Allowance, positive_limit
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.shapes import Option, Shape
from boxsolve.core.workers import job_count, parallel_map
from boxsolve.games import game_named
from boxsolve.workflows.packs import Pack

# A nominal second is about a real one on a desktop core, so a slower machine has room to spare.
_PATIENCE_A_SECOND = 1 / 3
_REPEATS_A_PUZZLE, _FEWEST_REPEATS = 100, 300
_AN_UNCHECKED_BOARD = 1e-3

Quotas = Counter[str | None]
"""A number of puzzles for each grade, or for None where grades are not asked for."""


@dataclass(frozen=True, kw_only=True)
class Requirements:
    """What every puzzle of one game in a pack must be."""

    game: str
    shape: Any
    grades: tuple[str, ...] = ()
    """Those that will do. With none, puzzles are not graded. A search is given at most one."""
    switches: frozenset[str] = frozenset()
    """Those of the game's own `OPTIONS` that are on."""
    uniform: bool = False
    unchecked: bool = False
    time_limit: float | None = DEFAULT_SECONDS

    @property
    def patience(self) -> float:
        """The effort that one puzzle may take."""
        return positive_limit(self.time_limit, "the time limit") * _PATIENCE_A_SECOND


class Find(NamedTuple):
    """A puzzle that meets the requirements, and what was learnt of it on the way."""

    puzzle: Puzzle
    likeness: Hashable
    facts: dict[str, Any]
    searched: bool = False


@dataclass
class Lot:
    """What became of some boards: a `Find`, or the reason for rejecting one."""

    outcomes: list[Find | str] = field(default_factory=list)
    effort: float = 0.0
    nearest: tuple[float, str] | None = None
    """How far short a search fell, and that in words."""
    stopped: str | None = None


class GeneratorOptions(Protocol):
    """A game's `generate/options` module."""

    @property
    def OPTIONS(self) -> Mapping[str, Option]:
        """The switches that only this game's puzzles can be asked for."""

    @property
    def REASONS(self) -> Mapping[str, str]:
        """Why the game's boards are rejected, in words that follow a number of them."""

    @property
    def MEASURES(self) -> tuple[str, ...]:
        """What the game's records can be in. The first is the usual one."""

    def check(self, requirements: Requirements) -> None:
        """Refuse requirements that contradict each other."""


class Maker(Protocol):
    """A game's `generate/maker` module."""

    @property
    def DRY_SPELL(self) -> float:
        """The effort without a new puzzle after which drawing gives way to search."""

    def prepare(self, requirements: Requirements, searching: bool) -> None:
        """Load and compile what the requirements need, so that no clock counts that."""

    def draw(self, requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
        """Judge some boards drawn evenly from the shape."""

    def search(
        self, requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot
    ) -> None:
        """Change a board step by step until it meets the requirements, or give it up."""

    def likeness(self, puzzle: Any) -> Hashable:
        """What a puzzle shares with any that a player would take for a repeat of it."""


class _Exhausted(LimitReached):
    """Counted work has ended a run, and would end it at the same board on any machine."""


class Generation:
    """One game's puzzles for a pack, in which it counts the boards tried and rejected.

    Drawing goes on until `room` is full or it stops paying. Search then makes what is `needed`.
    """

    def __init__(
        self,
        requirements: Requirements,
        needed: Quotas,
        room: Quotas,
        pack: Pack,
        exclude: Iterable[Puzzle],
    ) -> None:
        self.requirements, self._needed, self._room, self._pack = requirements, needed, room, pack
        self.made: Quotas = Counter()
        self.stopped: str | None = None
        """Why the puzzles ended early, if they did."""
        self.repeatable = True
        """False once the clock or the memory limit has ended the run."""
        self._kept: set[Hashable] = set()
        self._excluded: set[Hashable] = set()
        self._skipped: set[Hashable] = set()
        self._nearest: tuple[float, str] | None = None
        self._seconds_left = requirements.time_limit  # what drawing leaves for search
        self._lots_searched, self._ended = 0, False
        game = game_named(requirements.game)
        shape: Shape = requirements.shape
        for old in exclude:
            if old.game == game.name and {old.rows, old.cols} == {shape.rows, shape.cols}:
                self._excluded |= {old.twin_id, game.maker.likeness(old)}

    @property
    def places_filled(self) -> int:
        """Progress toward the puzzles needed. While it lasts, a place needs its spares too."""
        needed, made, room = self._needed, self.made, self._room
        if self._ended:
            return (needed & made).total()
        return sum(made[grade] * places // room[grade] for grade, places in needed.items())

    def finds(self, jobs: int | None, working: Callable[[], object]) -> Generator[Find, None, None]:
        """The puzzles, in the order found. `working` is called after each lot, and at the end."""
        requirements = self.requirements
        try:
            if requirements.grades:
                _ = game_named(requirements.game).grader  # loaded now, so that no clock counts it
            yield from self._phase(requirements, False, self._room, jobs, working)
            for grade in self._needed - self.made:
                one = replace(requirements, grades=(grade,) if grade else ())
                yield from self._phase(
                    one, True, Counter({grade: self._needed[grade]}), jobs, working
                )
                self._seconds_left = requirements.time_limit
        except LimitReached as limit:
            self.stopped = f"{limit}; {self._nearest[1]}" if self._nearest else str(limit)
            self.repeatable = isinstance(limit, _Exhausted)
        self._ended = True
        working()

    def _phase(
        self,
        requirements: Requirements,
        searching: bool,
        quotas: Quotas,
        jobs: int | None,
        working: Callable[[], object],
    ) -> Iterator[Find]:
        """Take lots until the quotas are met, or until drawing has stopped paying."""
        pack, maker = self._pack, game_named(requirements.game).maker
        maker.prepare(requirements, searching)
        may_search = not (searching or requirements.uniform or requirements.unchecked)
        # The more grades a draw serves, the longer it goes on for the rarest of them.
        dry_spell = min(maker.DRY_SPELL * len(self._needed), requirements.patience / 2)
        effort, repeats, clock = 0.0, 0, Allowance(self._seconds_left, None)
        # A worker's lot is handed out ahead of the finds that restart the clock, so has its own.
        alone, limit = job_count(jobs) == 1, requirements.time_limit
        # Searches for two grades must not set out from the same boards.
        numbers = count(self._lots_searched)
        tasks = ((number, clock.seconds_left if alone else limit) for number in numbers)
        work = partial(_lot, requirements, pack.seed, searching)
        with closing(parallel_map(work, tasks, jobs, waiting=lambda: clock.check())) as lots:
            for lot in lots:
                effort += lot.effort
                self._lots_searched += searching
                for outcome in lot.outcomes:
                    pack.tried += 1
                    reason = outcome if isinstance(outcome, str) else self._fault(outcome, quotas)
                    if reason:
                        pack.rejected[reason] += 1
                        repeats += reason in ("twin", "excluded")
                    if isinstance(outcome, str) or reason in ("twin", "grade"):
                        continue
                    if not reason:
                        self._kept.add(outcome.likeness)
                        self.made[outcome.facts.get("grade")] += 1
                        yield outcome._replace(searched=searching)
                        if quotas <= self.made:
                            return
                    elif outcome.likeness in self._skipped:
                        continue
                    else:  # an excluded puzzle shows, as well as a new one, that the work pays
                        self._skipped.add(outcome.likeness)
                    effort, repeats, clock, self._nearest = 0.0, 0, Allowance(limit, None), None
                working()
                if lot.nearest and effort:
                    self._nearest = min(lot.nearest, self._nearest or lot.nearest)
                if lot.stopped:
                    raise LimitReached(lot.stopped)
                known = len(self._kept) + len(self._excluded)
                if repeats > _FEWEST_REPEATS + _REPEATS_A_PUZZLE * known:
                    raise _Exhausted("only repeats turn up, so there seem to be no more")
                if not may_search and effort > requirements.patience:
                    raise _Exhausted("the work that the time limit allows found nothing new")
                clock.check()
                if may_search and effort > dry_spell:
                    self._seconds_left = clock.seconds_left
                    return

    def _fault(self, find: Find, quotas: Quotas) -> str | None:
        if find.likeness in self._kept:
            return "twin"
        grade = find.facts.get("grade")
        if self.made[grade] >= quotas[grade]:
            return "grade"
        if self._excluded and {find.likeness, find.puzzle.twin_id} & self._excluded:
            return "excluded"
        return None


def _lot(
    requirements: Requirements, seed: int, searching: bool, task: tuple[int, float | None]
) -> Lot:
    (number, seconds), maker, lot = task, game_named(requirements.game).maker, Lot()
    fill = _unchecked if requirements.unchecked else maker.search if searching else maker.draw
    try:
        fill(requirements, Random(f"{seed} {searching:d} {number}"), Allowance(seconds), lot)
    except LimitReached as limit:
        lot.stopped = str(limit)
    return lot


def _unchecked(requirements: Requirements, rng: Random, allowance: Allowance, lot: Lot) -> None:
    """One board to a lot, so that the same seed gives the same layouts whatever else differs."""
    game = game_named(requirements.game)
    puzzle = game.shapes.random_puzzle(requirements.shape, rng, allowance)
    lot.outcomes.append(Find(puzzle, game.maker.likeness(puzzle), {}))
    lot.effort = _AN_UNCHECKED_BOARD
