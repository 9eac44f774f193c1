"""`solve` and `solve_all`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from math import inf
from typing import Annotated, Any, Unpack, cast, overload

from boxsolve.blackbox import judge as boxes
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.engines import WITHOUT_ENCODING, Attempt
from boxsolve.core.judging import undisputed
from boxsolve.core.limits import Allowance
from boxsolve.core.options import Flag, Jobs
from boxsolve.core.puzzle import Puzzle, one_or_many, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.jobs.register import require_engines
from boxsolve.nucleus import judge as chambers
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult

EngineName = Annotated[str, Flag("auto, cpsat, sat, search or reference.", "NAME")]
Count = Annotated[
    bool, Flag("Count a box's solutions, or a chamber's shortest plans, without listing them.")
]


@overload
def solve(
    puzzle: Box, *, engine: str = ..., count: bool = ..., **options: Unpack[Options]
) -> BoxResult: ...
@overload
def solve(
    puzzle: Chamber, *, engine: str = ..., count: bool = ..., **options: Unpack[Options]
) -> ChamberResult: ...
@overload
def solve(
    puzzle: Puzzle, *, engine: str = ..., count: bool = ..., **options: Unpack[Options]
) -> Result: ...
def solve(
    puzzle: Puzzle, *, engine: str = "auto", count: bool = False, **options: Unpack[Options]
) -> Result:
    """Answer a puzzle on one engine. The other keywords are the fields of `Settings`.

    With `count`, a box's result has its `count` of solutions, and a chamber's its `shortest_plans`.

    >>> from boxsolve import Box
    >>> solve(Box.from_atoms(3, 3, [(1, 2)]), engine="reference").solutions
    (((1, 2),),)
    """
    return _solve_one(engine, settings_from(options, "engine", "count"), count, puzzle)


def solve_all(
    puzzles: Iterable[Puzzle],
    *,
    engine: EngineName = "auto",
    count: Count = False,
    jobs: Jobs = 1,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """`solve` each puzzle, in order, on `jobs` processes. None is one for each core."""
    require_engines(engine)
    work = partial(_solve_one, engine, settings_from(options, "engine", "count"), count)
    return parallel_map(work, one_or_many(puzzles), jobs)


def engine_for(engine: str, settings: Settings) -> str:
    """The engine that a user means. With settings for CP-SAT, `auto` would ignore them."""
    for_cpsat = settings.parameters or settings.log or settings.encoding != DEFAULT_ENCODING
    return "cpsat" if engine == "auto" and for_cpsat else engine


def solve_batch(
    puzzles: Sequence[Puzzle],
    engine: str,
    settings: Settings,
    count: bool = False,
    alone: bool = False,
) -> list[Result]:
    """`solve` for each puzzle. The command and both public functions come through here.

    A puzzle that is `alone` is its process's only one, and seldom repays loading compiled code.
    """
    engine = engine_for(engine, settings)
    if count:  # two solutions settle the verdict, and show that there is something to count
        settings = replace(
            settings, count_plans=True, limit=settings.limit and max(settings.limit, 2)
        )
    results: list[Result] = []
    for kind, group in groupby(map(require_puzzle, puzzles), type):
        some: list[Any] = list(group)
        if not issubclass(kind, Box):
            solved = chambers.solve_batch(some, settings, engine, alone)
            for each in solved if count else ():
                chambers.note_no_count(each, settings)
            results += solved
            continue
        for result in boxes.solve_batch(some, settings, engine, alone):
            if count:
                boxes.count_solutions(result, settings)
            if result.verdict is Verdict.IMPOSSIBLE:
                left = Allowance((settings.time_limit or inf) - result.seconds)
                boxes.note_the_other_rule(result, left)
            results.append(result)
    if settings.encoding != DEFAULT_ENCODING and engine in WITHOUT_ENCODING:
        unused = f"{engine} uses no encoding, so {settings.encoding} had no part in this"
        for done in results:
            done.notes += (unused,)
    return results


def _solve_one(engine: str, settings: Settings, count: bool, puzzle: Puzzle) -> Result:
    return solve_batch([puzzle], engine, settings, count)[0]


def solve_with(puzzle: Puzzle, engine: str, settings: Settings) -> Result:
    """One engine's answer, replayed on the simulator, with no other work for a user's benefit."""
    if isinstance(puzzle, Box):
        return boxes.solve(puzzle, settings, engine)
    return chambers.solve(cast(Chamber, puzzle), settings, engine)


def solve_or_raise(puzzle: Puzzle, settings: Settings) -> Result:
    """`auto`'s result, for work that builds on it. An answer that fails its replay raises."""
    return undisputed(solve_with(puzzle, "auto", settings))


def conclude(puzzle: Puzzle, attempt: Attempt[Any]) -> Result:
    """The verdict on one engine's attempt, for a caller who needs its bare claim as well."""
    if isinstance(puzzle, Box):
        return boxes.conclude(puzzle, [attempt])
    return chambers.conclude(cast(Chamber, puzzle), [attempt])
