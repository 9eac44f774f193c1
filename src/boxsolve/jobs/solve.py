"""`solve` and `solve_all`."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Unpack, overload

from boxsolve.core.arguments import one_or_many
from boxsolve.core.judging import engine_for, solve_with
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.check import check as check
from boxsolve.jobs.keywords import Options as Options
from boxsolve.jobs.keywords import settings_from as settings_from
from boxsolve.jobs.verify import verify as verify
from boxsolve.jobs.verify import verify_all as verify_all

if TYPE_CHECKING:
    from boxsolve.blackbox.puzzle import Box
    from boxsolve.blackbox.results import BoxResult
    from boxsolve.nucleus.puzzle import Chamber
    from boxsolve.nucleus.results import ChamberResult


@overload
def solve(puzzle: "Box", *, engine: str = ..., **options: Unpack[Options]) -> "BoxResult": ...
@overload
def solve(
    puzzle: "Chamber", *, engine: str = ..., **options: Unpack[Options]
) -> "ChamberResult": ...
@overload
def solve(puzzle: Puzzle, *, engine: str = ..., **options: Unpack[Options]) -> Result: ...
def solve(puzzle: Puzzle, *, engine: str = "auto", **options: Unpack[Options]) -> Result:
    """Answer a puzzle on one engine. The keywords are the fields of `Settings`.

    >>> from boxsolve import Box
    >>> solve(Box.from_atoms(3, 3, [(1, 2)]), engine="reference").solutions
    (((1, 2),),)
    """
    settings = settings_from(options, "engine")
    return solve_with(require_puzzle(puzzle), engine_for(engine, settings), settings)


def solve_all(
    puzzles: Iterable[Puzzle],
    *,
    engine: str = "auto",
    jobs: int | None = 1,
    **options: Unpack[Options],
) -> Iterator[Result]:
    """`solve` each puzzle, in order, on `jobs` processes. None is one for each core."""
    settings = settings_from(options, "engine")
    work = partial(solve_with, engine=engine_for(engine, settings), settings=settings)
    return parallel_map(work, one_or_many(puzzles), jobs)
