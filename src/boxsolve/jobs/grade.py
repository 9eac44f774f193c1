"""`grade` and `grade_table`."""

from collections.abc import Iterable, Sized
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Unpack

from boxsolve.core.arguments import one_or_many
from boxsolve.core.grading import Grading
from boxsolve.core.limits import Progress, no_progress
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.solve import Options, settings_from
from boxsolve.workflows.grading import grade_with, table_of

if TYPE_CHECKING:
    import pandas as pd


def grade(puzzle: Puzzle, **options: Unpack[Options]) -> Grading:
    """Measure how hard a puzzle is for a model of a player. It is not validated on people.

    Where the puzzle is ambiguous, impossible or trivial, or a limit is reached, `verdict` says so
    and there is no grade or score.

    >>> from boxsolve import Chamber
    >>> corridor = Chamber(
    ...     rows=1, cols=5, emitters=[(1, 5)], rings=[(1, 4)], particles=[((1, 1), "-")]
    ... )
    >>> grade(corridor).grade, grade(corridor).measures["par"]
    ('easy', 3)
    """
    return grade_with(require_puzzle(puzzle), settings_from(options))


def grade_table(
    puzzles: Iterable[Puzzle],
    *,
    jobs: int | None = 1,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> "pd.DataFrame":
    """`grade` each puzzle on `jobs` processes, into a table with a row for each, in order."""
    each = one_or_many(puzzles)
    total = (
        len(puzzles) if isinstance(puzzles, Sized) else 1 if isinstance(puzzles, Puzzle) else None
    )
    work = partial(grade_with, settings=settings_from(options))
    gradings: list[Grading] = []
    with closing(parallel_map(work, each, jobs)) as results:
        for grading in results:
            gradings.append(grading)
            progress(len(gradings), total)
    return table_of(gradings)
