"""Grading: one puzzle in full, a grade and score alone, and the table of many."""

import sys
from collections.abc import Iterable, Sequence, Sized
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Settings
from boxsolve.core.engines import why_stopped
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.grading import GRADES, Grading, Rating
from boxsolve.core.limits import Allowance, Progress, no_progress
from boxsolve.core.options import Jobs
from boxsolve.core.puzzle import Puzzle, one_or_many, require_puzzle
from boxsolve.core.spreadsheet import write_csv
from boxsolve.core.verdict import Verdict
from boxsolve.core.workers import parallel_map
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.nucleus.puzzle import Chamber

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
    return _measure_or_unknown(require_puzzle(puzzle), settings_from(options))


def grade_table(
    puzzles: Iterable[Puzzle],
    *,
    jobs: Jobs = 1,
    progress: Progress = no_progress,
    **options: Unpack[Options],
) -> "pd.DataFrame":
    """`grade` each puzzle on `jobs` processes, into a table with a row for each, in order."""
    each = one_or_many(puzzles)
    total = (
        len(puzzles) if isinstance(puzzles, Sized) else 1 if isinstance(puzzles, Puzzle) else None
    )
    work = partial(_measure_or_unknown, settings=settings_from(options))
    gradings: list[Grading] = []
    with closing(parallel_map(work, each, jobs)) as results:
        for grading in results:
            gradings.append(grading)
            progress(len(gradings), total)
    return table_of(gradings)


def measure(puzzle: Puzzle, settings: Settings) -> Grading:
    """Every measure of a puzzle, fit or not. Raises `LimitReached` if time or memory runs out."""
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.grade.difficulty import grade as grade_box

        return grade_box(puzzle, settings)
    from boxsolve.nucleus.grade.difficulty import grade as grade_chamber

    assert isinstance(puzzle, Chamber)
    return grade_chamber(puzzle, settings)


def rate(puzzle: Puzzle, allowance: Allowance) -> Rating:
    """The grade and score of a puzzle known to be fit, without the dearer measures."""
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.grade.difficulty import rate as rate_box

        return rate_box(puzzle, allowance)
    from boxsolve.nucleus.grade.difficulty import rate as rate_chamber

    assert isinstance(puzzle, Chamber)
    return rate_chamber(puzzle, allowance)


def model_of(game: str) -> int:
    """The version of a game's score, which is raised whenever a score or grade could change."""
    if game == Box.game:
        from boxsolve.blackbox.grade.difficulty import MODEL
    else:
        from boxsolve.nucleus.grade.difficulty import MODEL
    return MODEL


def _measure_or_unknown(puzzle: Puzzle, settings: Settings) -> Grading:
    try:
        return measure(puzzle, settings)
    except (LimitReached, MemoryError) as limit:
        why = why_stopped(limit)
    model, reasons = model_of(puzzle.game), (f"Not measured: {why}.",)
    return Grading(puzzle=puzzle, verdict=Verdict.UNKNOWN, model=model, reasons=reasons)


def table_of(gradings: Sequence[Grading]) -> "pd.DataFrame":
    """Gradings as rows. A measure that a puzzle lacks is a missing value."""
    import pandas as pd

    def text(values: Iterable[str | None]) -> "pd.Series[str]":
        return pd.Series(list(values), dtype="string")

    columns = {
        "game": text(each.puzzle.game for each in gradings),
        "name": text(each.puzzle.name for each in gradings),
        "id": text(each.puzzle.id for each in gradings),
        "verdict": text(each.verdict.value for each in gradings),
        "grade": pd.Categorical([each.grade for each in gradings], GRADES, ordered=True),
        "score": pd.Series([each.score for each in gradings], dtype=float),
        "model": pd.Series([each.model for each in gradings], dtype="Int64"),
        **_number_columns([each.measures for each in gradings], ""),
        **_number_columns([each.machine for each in gradings], "machine_"),
        "reasons": text(" ".join(each.reasons) for each in gradings),
    }
    return pd.DataFrame(columns)


def _number_columns(rows: Sequence[dict[str, float]], prefix: str) -> dict[str, object]:
    import pandas as pd

    columns: dict[str, object] = {}
    # The fullest rows go first, so that an unfit puzzle at the top does not reorder the columns.
    for name in dict.fromkeys(name for row in sorted(rows, key=len, reverse=True) for name in row):
        values = [row.get(name) for row in rows]
        if all(value is None or (isinstance(value, int) and value < 2**63) for value in values):
            columns[prefix + name] = pd.Series(values, dtype="Int64")
        else:
            # A count of plans can pass any integer that a table holds, and even any float.
            floats = [None if v is None else float(min(v, sys.float_info.max)) for v in values]
            columns[prefix + name] = pd.Series(floats, dtype=float)
    return columns


def require_table_path(path: Path) -> None:
    """Refuse a file name that `write_table` has no format for."""
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InvalidInput("a table is written as .csv or .parquet", str(path))


def write_table(table: "pd.DataFrame", path: Path) -> None:
    """Write Parquet, or CSV in which no name can run as a spreadsheet's formula."""
    if path.suffix.lower() == ".parquet":
        table.to_parquet(path, index=False)
    else:
        write_csv(table, path)
