"""Comparing the measures with people's own solving times."""

import math
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist, median
from typing import NamedTuple

import pandas as pd

from boxsolve.analysis.times.table import Times, Timing, read_times
from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.reading.decoding import plain

FEWEST_PUZZLES = 4
"""With fewer, a rank correlation has no interval."""

_NINETY_FIVE = NormalDist().inv_cdf(0.975)
_OUR_ID = re.compile(r"[a-z]{2}-[0-9a-f]{16}")


class SetAside(NamedTuple):
    """A row of a times file that takes no part, and why."""

    file: str
    line: int
    puzzle: str
    reason: str


@dataclass(frozen=True, kw_only=True, eq=False)
class TimesReport:
    """How well each measure orders puzzles as people's times do."""

    correlations: pd.DataFrame
    """A row for each game and measure: `puzzles`, Spearman's `rho`, and `low` to `high` (95%)."""
    puzzles: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Each timed puzzle, easiest first: its `grade` and `score`, and its `testers`' `seconds`."""
    rows_used: int
    unmatched: tuple[SetAside, ...]
    """Rows that name no one puzzle of the table."""
    left_out: tuple[SetAside, ...]
    """Rows that name a puzzle, but are no part of an unaided first solve of a graded one."""

    def to_json(self) -> dict[str, object]:
        """The report as `--json` prints it."""
        return {
            "correlations": _records(self.correlations),
            "puzzles": _records(self.puzzles),
            "rows_used": self.rows_used,
            "unmatched": [row._asdict() for row in self.unmatched],
            "left_out": [row._asdict() for row in self.left_out],
        }


def _records(table: pd.DataFrame) -> object:
    return table.astype(object).where(table.notna(), None).to_dict("records")


def compare_times(table: pd.DataFrame, *files: str | os.PathLike[str]) -> TimesReport:
    """Each measure's rank correlation with the solving times in CSV files.

    `table` is what `grade_table` returns. Any column of numbers added to it is compared too.
    """
    if not isinstance(table, pd.DataFrame) or not {"game", "name", "id", "score"} <= set(table):
        raise InvalidInput(f"expected the table that `grade_table` returns, not {quoted(table)}")
    if not files or not all(isinstance(file, str | os.PathLike) for file in files):
        raise InvalidInput(f"expected the names of times files, not {quoted(files)}")
    read = [read_times(file) for file in files]
    for times in read:
        for warning in times.warnings:
            warnings.warn(f"{times.source}: {warning}", InputWarning, stacklevel=2)
    return compare(table, read)


def compare(table: pd.DataFrame, files: Sequence[Times]) -> TimesReport:
    """Match rows to puzzles, and correlate. A puzzle's time is the median over its solvers."""
    index = _Index(table)
    graded = table[table["score"].notna()].drop_duplicates("id").set_index("id")
    chambers = set(table["id"][table["game"] == "nucleus"])
    solves: dict[str, list[float]] = defaultdict(list)
    unmatched, left_out, rows_used = [], [], 0
    for times in files:
        # One tester's attempts at one puzzle. Where the file names no tester, each row is alone.
        attempts: dict[tuple[str, object], list[Timing]] = defaultdict(list)
        for row in times.rows:
            if len(found := index.find(row)) == 1:
                attempts[found[0], row.tester or row.line].append(row)
            else:
                why = f"it could be any of {len(found)} puzzles" if found else "no such puzzle"
                unmatched.append(_set_aside(times, row, why))
        unused: list[SetAside] = []
        for (puzzle, _), rows in attempts.items():
            used, fault = _first_solve(rows, puzzle in chambers)
            if used and puzzle not in graded.index:
                used, fault = [], "the puzzle has no grade"
            if used:
                solves[puzzle].append(sum(row.seconds or 0 for row in used))
                rows_used += len(used)
            unused += [_set_aside(times, row, fault) for row in rows[len(used) :]]
        left_out += sorted(unused)
    seconds = pd.Series({puzzle: median(each) for puzzle, each in solves.items()}, dtype=float)
    timed = graded.loc[list(solves)]
    correlations = pd.DataFrame(
        _correlations(timed, seconds),
        columns=["game", "measure", "puzzles", "rho", "low", "high"],
    )
    listed = timed.reset_index().reindex(columns=["game", "name", "id", "grade", "score"])
    listed["seconds"] = seconds.round(3).to_numpy()
    listed["testers"] = [len(each) for each in solves.values()]
    return TimesReport(
        correlations=correlations,
        puzzles=listed.sort_values(["game", "score"], ignore_index=True),
        rows_used=rows_used,
        unmatched=tuple(unmatched),
        left_out=tuple(left_out),
    )


def _first_solve(attempts: list[Timing], has_budget: bool) -> tuple[list[Timing], str]:
    """The attempts that make up a tester's first solve, if it counts, and why the rest do not."""
    for count, row in enumerate(attempts, 1):
        # What a player learnt in one attempt helps in the next, so it spoils the whole time.
        for helped, how in (
            (row.classic, "a classic game"),
            (row.saw_solution, "saw the solution"),
            (row.hinted, "took a hint"),
            # In a box an undo only rubs out a mark. In a chamber it gives back a pulse.
            (row.undid and has_budget, "undid a pulse"),
        ):
            if helped:
                return [], how
        if row.solved:
            seconds = [each.seconds for each in attempts[:count]]
            timed = any(seconds) and None not in seconds
            return (attempts[:count], "a replay") if timed else ([], "no time")
    return [], "not solved"


def _set_aside(times: Times, row: Timing, reason: str) -> SetAside:
    return SetAside(times.source, row.line, " ".join(row.keys), reason)


def interval(rho: float, count: int) -> tuple[float, float]:
    """A 95% interval for Spearman's rho: Fisher's transform, with Bonett and Wright's variance.

    >>> [round(end, 2) for end in interval(0.5, 30)]
    [0.15, 0.74]
    """
    # A perfect order would get an interval of no width, so it counts as half a swap short.
    most = 1 - 6 / (count * (count**2 - 1))
    centre = max(-most, min(rho, most))
    reach = _NINETY_FIVE * math.sqrt((1 + centre**2 / 2) / (count - 3))
    low, high = (math.tanh(math.atanh(centre) + side * reach) for side in (-1, 1))
    return min(low, rho), max(high, rho)


def _correlations(
    puzzles: pd.DataFrame, seconds: "pd.Series[float]"
) -> Iterator[tuple[object, ...]]:
    for game, rows in puzzles.groupby("game"):
        measures = rows.drop(columns="model", errors="ignore").select_dtypes("number")
        for measure, column in measures.items():
            values = column.dropna().astype(float)
            if values.empty:
                continue  # a measure of the other game
            times = seconds[values.index]
            rho = low = high = math.nan
            if len(values) >= FEWEST_PUZZLES and values.nunique() > 1 and times.nunique() > 1:
                rho = values.rank().corr(times.rank())
                low, high = interval(rho, len(values))
            yield game, measure, len(values), rho, low, high


class _Index:
    """A table's puzzles, by id and by name."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._ids = set(table["id"])
        self._exactly: dict[str, set[str]] = defaultdict(set)
        self._loosely: dict[str, set[str]] = defaultdict(set)
        for puzzle, name in zip(table["id"], table["name"], strict=True):
            if not pd.isna(name):
                self._exactly[str(name)].add(puzzle)
                self._loosely[_loose(str(name))].add(puzzle)

    def find(self, row: Timing) -> list[str]:
        """The ids of the puzzles that a row may mean."""
        # An id outranks a name, which may have stayed the same while the puzzle was edited.
        ids = {key for key in map(_loose, row.keys) if _OUR_ID.fullmatch(key)}
        if ids & self._ids or (ids and not all(key in self._exactly for key in ids)):
            return sorted(ids & self._ids)
        found: set[str] = set()
        for key in row.keys:
            found.update(self._exactly.get(key) or self._loosely.get(_loose(key), ()))
        return sorted(found)


def _loose(name: str) -> str:
    return " ".join(plain(name).casefold().split())
