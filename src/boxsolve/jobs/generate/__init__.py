"""`generate`: from its options to a pack of puzzles that are placed, named and dated.

`schedule` says what each place in the pack is to hold, and `loop` makes the puzzles of one shape.
"""

import os
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from typing import Any, Unpack

from boxsolve.core.errors import BoxsolveError, InvalidInput, quoted
from boxsolve.core.generating import Candidate
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.validation import puzzle_name
from boxsolve.games import game_named
from boxsolve.jobs.generate.loop import Loop, Shared
from boxsolve.jobs.generate.options import Options, options_by_game, requirements_of, variety_of
from boxsolve.jobs.generate.pack import Ending, Pack, Shortfall, named, seed_or_new
from boxsolve.jobs.generate.schedule import Kind, Names, Place, Schedule
from boxsolve.jobs.load import load_all


def generate(game: Names, *, progress: Progress = no_progress, **options: Unpack[Options]) -> Pack:
    """Make `count` puzzles that are proved fit, no two of them twins.

    Several games take turns. `ramp`, such as "easy-expert", makes the scores rise. `start` dates
    the puzzles, one a day, and `week` lists seven grades from Monday. `exclude` takes puzzles or
    files of them, and so does `after`, whose numbers and dates the new pack continues.
    `require(built)` adds constraints on a box's `built.atom[cell]` and `built.result[port]`.

    The same seed gives the same pack, whatever `jobs`. Finding too few puzzles raises `Shortfall`,
    whose `pack` holds what was found.

    >>> [chamber.par for chamber in generate("nucleus", preset="small", par=7, count=2)]
    [7, 7]
    """
    generation = Generation(game, **options)
    pack = generation.pack
    for puzzle, facts in generation.run(progress):
        pack.puzzles.append(puzzle)
        pack.facts.append(facts)
    if pack.stopped:
        raise Shortfall(f"{generation.shortfall}; {pack.rejections()}", pack)
    return pack


class Generation:
    """`generate` as a stream, for a pack of any length. `pack` counts, and keeps no puzzles."""

    def __init__(self, game: Names, **options: Unpack[Options]) -> None:
        by_game = options_by_game(game, options)
        self.pack = Pack(seed=seed_or_new(options.get("seed")))
        earlier = list(_puzzles_in(options.get("after"), "after"))
        self._ending = Ending.of(earlier)
        self._name = puzzle_name(options.get("name"))
        self._placed = 0
        self.schedule = Schedule(
            self._ending.turns(list(by_game)),
            options.get("count", 1),
            grade=options.get("grade"),
            ramp=options.get("ramp"),
            week=options.get("week"),
            start=options.get("start"),
            after=self._ending.day,
            variety={game: variety_of(game, own) for game, own in by_game.items()},
        )
        shared = Shared(self.pack, options.get("jobs", 1))
        self._loops: dict[Kind, Loop] = {}
        for kind, (needed, wanted) in self.schedule.quotas().items():
            own, grades = by_game[kind.game] | dict(kind.style), tuple(filter(None, needed))
            requirements = requirements_of(kind.game, own, grades)
            self._loops[kind] = Loop(kind, requirements, needed, wanted, shared)
        for puzzles in (earlier, _puzzles_in(options.get("exclude"), "exclude")):
            for puzzle in puzzles:
                for loop in self._loops.values():
                    loop.exclude(puzzle)

    @property
    def summary(self) -> str:
        """Each game's shape, and the seed."""
        shapes = [
            f"{game_named(kind.game).title} in varied shapes"
            if kind.style
            else loop.requirements.shape.summary
            for kind, loop in self._loops.items()
        ]
        return "; ".join([*dict.fromkeys(shapes), f"seed {self.pack.seed}"])

    @property
    def shortfall(self) -> str:
        """How short the pack is, and why."""
        return f"found {self._placed:,} of {self.schedule.count:,}: {self.pack.stopped}"

    def run(self, progress: Progress) -> Generator[tuple[Puzzle, dict[str, Any]], None, None]:
        """Each puzzle with its facts, in order. If they are too few, `pack.stopped` says why."""
        schedule = self.schedule
        waiting: dict[Kind, list[Candidate]] = defaultdict(list)

        def working() -> None:
            progress(sum(loop.places_filled for loop in self._loops.values()), schedule.count)

        try:
            for kind, loop in self._loops.items():
                with closing(loop.run(working)) as candidates:
                    for candidate in candidates:
                        if schedule.is_plain:
                            yield self._placing(candidate, schedule.place(self._placed))
                        else:
                            waiting[kind].append(candidate)
        except (KeyboardInterrupt, BoxsolveError, MemoryError):
            yield from self._finish(waiting)
            raise
        yield from self._finish(waiting)

    def _finish(
        self, waiting: dict[Kind, list[Candidate]]
    ) -> Iterator[tuple[Puzzle, dict[str, Any]]]:
        """Place the puzzles that had to wait, and note why any place stays empty."""
        pack, loops, gaps = self.pack, self._loops.values(), []
        if not self.schedule.is_plain:
            for place, candidate in self.schedule.arranged(waiting):
                if candidate:
                    yield self._placing(candidate, place)
                else:
                    gaps.append(place)
            if spare := sum(map(len, waiting.values())) - self._placed:
                pack.rejected["spare"] = spare
        pack.repeatable = all(loop.repeatable for loop in loops)
        if self._placed < self.schedule.count:
            short = [loop for loop in loops if loop.is_short]
            reasons = dict.fromkeys(loop.stopped for loop in short if loop.stopped)
            pack.stopped = "; ".join([*reasons, *map(_lacking, gaps[:1])])
            pack.no_more = any(loop.no_more for loop in short)

    def _placing(self, candidate: Candidate, place: Place) -> tuple[Puzzle, dict[str, Any]]:
        self._placed += 1
        self.pack.searched += candidate.searched
        names = self._name, self._ending.name, game_named(place.kind.game).title
        name = next(each for each in names if each is not None)
        dated = {"date": place.day.isoformat()} if place.day else {}
        number = self._ending.number + self._placed
        return named(candidate.puzzle, name, number, dated), candidate.facts | dated


def _lacking(place: Place) -> str:
    kind = " ".join(filter(None, [place.grade, game_named(place.kind.game).title]))
    return f"the first puzzle missing is {kind}" + (f", for {place.day}" if place.day else "")


def _puzzles_in(given: Any, option: str) -> Iterator[Puzzle]:
    entries = [given] if isinstance(given, str | os.PathLike | Puzzle) else given
    if entries is not None and not isinstance(entries, Iterable):
        raise InvalidInput(f"{option} takes puzzles or files of them, not {quoted(given)}")
    for entry in () if entries is None else entries:
        if isinstance(entry, str | os.PathLike):
            yield from load_all(entry)
        else:
            yield require_puzzle(entry)
