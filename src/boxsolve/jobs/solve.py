"""`solve` and `solve_all`."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Annotated, Any, Unpack, cast, overload

from boxsolve.blackbox import judge as boxes
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.arguments import one_or_many
from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.engines import WITHOUT_ENCODING, Attempt
from boxsolve.core.judging import undisputed
from boxsolve.core.options import Flag, Jobs
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.nucleus import judge as chambers
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberResult

EngineName = Annotated[str, Flag("auto, cpsat, sat, search or reference.", "NAME")]


@overload
def solve(puzzle: Box, *, engine: str = ..., **options: Unpack[Options]) -> BoxResult: ...
@overload
def solve(puzzle: Chamber, *, engine: str = ..., **options: Unpack[Options]) -> ChamberResult: ...
@overload
def solve(puzzle: Puzzle, *, engine: str = ..., **options: Unpack[Options]) -> Result: ...
def solve(puzzle: Puzzle, *, engine: str = "auto", **options: Unpack[Options]) -> Result:
    """Answer a puzzle on one engine. The keywords are the fields of `Settings`.

    >>> from boxsolve import Box
    >>> solve(Box.from_atoms(3, 3, [(1, 2)]), engine="reference").solutions
    (((1, 2),),)
    """
    settings = settings_from(options, "engine")
    return solve_with(puzzle, engine_for(engine, settings), settings)


def solve_all(
    puzzles: Iterable[Puzzle],
    *,
    engine: EngineName = "auto",
    jobs: Jobs = 1,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """`solve` each puzzle, in order, on `jobs` processes. None is one for each core."""
    settings = settings_from(options, "engine")
    work = partial(solve_with, engine=engine_for(engine, settings), settings=settings)
    return parallel_map(work, one_or_many(puzzles), jobs)


def engine_for(engine: str, settings: Settings) -> str:
    """The engine that a user means. With settings for CP-SAT, `auto` would ignore them."""
    for_cpsat = settings.parameters or settings.log or settings.encoding != DEFAULT_ENCODING
    return "cpsat" if engine == "auto" and for_cpsat else engine


def solve_batch(
    puzzles: Sequence[Puzzle], engine: str, settings: Settings, alone: bool = False
) -> list[Result]:
    """One engine's answers, replayed on the simulator. Every way to `solve` comes through here.

    A puzzle that is `alone` is its process's only one, and seldom repays loading compiled code.
    """
    results: list[Result] = []
    for kind, group in groupby(puzzles, type):
        some: list[Any] = list(group)
        if issubclass(kind, Box):
            results += boxes.solve_batch(some, settings, engine, alone)
        else:
            results += chambers.solve_batch(some, settings, engine, alone)
    if settings.encoding != DEFAULT_ENCODING and engine in WITHOUT_ENCODING:
        for result in results:
            unused = f"{engine} uses no encoding, so {settings.encoding} had no part in this"
            result.notes += (unused,)
    return results


def solve_with(puzzle: Puzzle, engine: str, settings: Settings) -> Result:
    """`solve_batch` for one puzzle."""
    return solve_batch([require_puzzle(puzzle)], engine, settings)[0]


def solve_or_raise(puzzle: Puzzle, settings: Settings) -> Result:
    """`auto`'s result, for work that builds on it. An answer that fails its replay raises."""
    return undisputed(solve_with(puzzle, "auto", settings))


def conclude(puzzle: Puzzle, attempt: Attempt[Any]) -> Result:
    """The verdict on one engine's attempt, for a caller who needs its bare claim as well."""
    if isinstance(puzzle, Box):
        return boxes.conclude(puzzle, [attempt])
    return chambers.conclude(cast(Chamber, puzzle), [attempt])
