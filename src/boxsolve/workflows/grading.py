"""Grading a puzzle within limits, and the table of many puzzles' grades."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.grading import GRADES, Grading
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.spreadsheet import write_csv
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named

if TYPE_CHECKING:
    import pandas as pd


def grade_with(puzzle: Puzzle, settings: Settings) -> Grading:
    """The game's own grading, or "unknown" with the limit that stopped it."""
    grader = game_named(puzzle.game).grader
    try:
        return grader.grade(puzzle, settings)
    except LimitReached as limit:
        why = str(limit)
    except MemoryError:
        why = "the machine ran out of memory"
    reasons = (f"Not measured: {why}.",)
    return Grading(puzzle=puzzle, verdict=Verdict.UNKNOWN, model=grader.MODEL, reasons=reasons)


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
