"""Comparing the measures with people's own solving times."""

import math
import os
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from statistics import NormalDist
from typing import NamedTuple

import pandas as pd

from boxsolve.analysis.times.table import Times, Timing, read_times
from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.core.grading import GRADES
from boxsolve.games import all_games
from boxsolve.jobs.book.numbers import printed_ids
from boxsolve.reading.decoding import plain
from boxsolve.reading.sources import Source

FEWEST_PUZZLES = 4
"""With fewer, a rank correlation has no interval."""

TIME_COLUMNS = ["seconds", "at_least", "testers", "solved"]
"""What the times add to a puzzle's grade."""

_NINETY_FIVE = NormalDist().inv_cdf(0.975)
_RANKS = {grade: rank for rank, grade in enumerate(GRADES)}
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
    puzzles: pd.DataFrame
    """Each timed puzzle: first those that nobody solved, and then from the easiest.

    `seconds` is the median time of its `testers`, of whom `solved` finished. Where too many gave
    up to tell the median, `at_least` is true and `seconds` is the least that it can be.
    """
    rows_used: int
    unmatched: tuple[SetAside, ...]
    """Rows that name no one puzzle of the table."""
    left_out: tuple[SetAside, ...]
    """Rows that name a puzzle, but are no part of an unaided first try at a graded one."""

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


def compare_times(table: pd.DataFrame, *files: Source, book: Source | None = None) -> TimesReport:
    """Each measure's rank correlation with the solving times in CSV files.

    `table` is what `grade_table` returns. Any column of numbers added to it is compared too.
    `book` is the PDF whose printed numbers the times use, or "none" if the testers saw no book.
    """
    if not isinstance(table, pd.DataFrame) or not {"game", "name", "id", "score"} <= set(table):
        raise InvalidInput(f"expected the table that `grade_table` returns, not {quoted(table)}")
    if not files or not all(isinstance(file, str | os.PathLike) for file in files):
        raise InvalidInput(f"expected the names of times files, not {quoted(files)}")
    read = [read_times(file) for file in files]
    for times in read:
        for warning in times.warnings:
            warnings.warn(f"{times.source}: {warning}", InputWarning, stacklevel=2)
    return compare(table, read, numbers_in(book))


def numbers_in(book: Source | None) -> list[str] | None:
    """The ids of a book's puzzles, in order. With "none" there are none, and with None, unknown."""
    return None if book is None else [] if os.fspath(book) == "none" else printed_ids(book)


def compare(table: pd.DataFrame, files: Sequence[Times], book: list[str] | None) -> TimesReport:
    """Match rows to puzzles, and correlate. A puzzle's time is the median over its testers."""
    table = table.drop(columns=TIME_COLUMNS, errors="ignore")
    index = _Index(table, book)
    graded = table[table["score"].notna()].drop_duplicates("id").set_index("id")
    chambers = set(table["id"][table["game"] == "nucleus"])
    tries: dict[str, list[tuple[float, bool]]] = defaultdict(list)
    unmatched, left_out, rows_used = [], [], 0
    for times in files:
        # One tester's attempts at one puzzle. Where the file names no tester, each row is alone.
        attempts: dict[tuple[str, object], list[Timing]] = defaultdict(list)
        for row in times.rows:
            found, why = index.find(row)
            if found:
                attempts[found, row.tester or row.line].append(row)
            else:
                unmatched.append(_set_aside(times, row, why))
        unused: list[SetAside] = []
        for (puzzle, _), rows in attempts.items():
            used, fault = _first_try(rows, puzzle in chambers)
            if used and puzzle not in graded.index:
                used, fault = [], "the puzzle has no grade"
            if used:
                tries[puzzle].append((sum(row.seconds or 0 for row in used), used[-1].solved))
                rows_used += len(used)
            unused += [_set_aside(times, row, fault) for row in rows[len(used) :]]
        left_out += sorted(unused)
    found_times = pd.DataFrame(
        [(*median(each), len(each), sum(won for _, won in each)) for each in tries.values()],
        index=pd.Index(list(tries), name="id"),
        columns=TIME_COLUMNS,
    ).astype({"seconds": float, "at_least": bool, "testers": int, "solved": int})
    timed = graded.loc[list(tries)]
    listed = timed.reindex(columns=["game", "name", "grade", "score"]).join(found_times.round(3))
    listed = listed.reset_index()[["game", "name", "id", "grade", "score", *TIME_COLUMNS]]
    return TimesReport(
        correlations=pd.DataFrame(
            _correlations(timed, found_times[found_times["seconds"] > 0]),
            columns=["game", "measure", "puzzles", "rho", "low", "high"],
        ),
        puzzles=listed.sort_values(
            ["solved", "game", "score"],
            key=lambda column: column > 0 if column.name == "solved" else column,
            ignore_index=True,
        ),
        rows_used=rows_used,
        unmatched=tuple(unmatched),
        left_out=tuple(left_out),
    )


def _first_try(attempts: list[Timing], has_budget: bool) -> tuple[list[Timing], str]:
    """A tester's unaided attempts up to their first solve, and why the rest do not count."""
    for count, row in enumerate(attempts):
        # What a player learnt from help serves in every later attempt too.
        for helped, how in (
            (row.classic, "a classic game"),
            (row.saw_solution, "saw the solution"),
            (row.hinted, "took a hint"),
            # In a box an undo only rubs out a mark. In a chamber it gives back a pulse.
            (row.undid and has_budget, "undid a pulse"),
        ):
            if helped:
                return attempts[:count], how
        if row.solved:
            seconds = [each.seconds for each in attempts[: count + 1]]
            timed = any(seconds) and None not in seconds
            return (attempts[: count + 1], "a replay") if timed else ([], "no time")
    return attempts, ""


def median(tries: list[tuple[float, bool]]) -> tuple[float, bool]:
    """Kaplan and Meier's median of times, some given up, and whether it is only a lower bound.

    Whoever gave up would have needed at least that long, and is taken to be like those who went on.

    >>> median([(10, True), (30, True)]), median([(10, True), (20, False), (30, True)])
    ((20.0, False), (30.0, False))
    >>> median([(10, True), (50, False), (90, False)])
    (90.0, True)
    """
    ordered = sorted(tries, key=lambda each: (each[0], not each[1]))
    unsolved, middle = Fraction(1), []
    for place, (seconds, solved) in enumerate(ordered):
        left = len(ordered) - place
        if solved or left == 1:
            unsolved *= Fraction(left - 1, left)
            if unsolved <= 0.5:
                middle.append(seconds)
            if unsolved < 0.5:
                break
    return (middle[0] + middle[-1]) / 2, not solved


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


def _correlations(puzzles: pd.DataFrame, times: pd.DataFrame) -> Iterator[tuple[object, ...]]:
    for game, rows in puzzles.groupby("game"):
        measures = rows.drop(columns="model", errors="ignore").select_dtypes("number")
        for measure, column in measures.items():
            values = column[column.index.isin(times.index)].dropna().astype(float)
            if values.empty:
                continue  # a measure of the other game
            order = _order(times.loc[values.index])
            rho = low = high = math.nan
            if len(values) >= FEWEST_PUZZLES and values.nunique() > 1 and order.nunique() > 1:
                rho = values.rank().corr(order.rank())
                low, high = interval(rho, len(values))
            yield game, measure, len(values), rho, low, high


def _order(times: pd.DataFrame) -> "pd.Series[int]":
    """Gehan's scores: the puzzles that surely took less time, less those that surely took more."""
    seconds, exact = times["seconds"].to_numpy(), ~times["at_least"].to_numpy()
    longer = (seconds[:, None] > seconds) | ((seconds[:, None] == seconds) & ~exact[:, None])
    longer &= exact
    return pd.Series(longer.sum(axis=1) - longer.sum(axis=0), times.index)


class _Index:
    """A table's puzzles, by id, by name, and by the number that a book prints."""

    def __init__(self, table: pd.DataFrame, book: list[str] | None) -> None:
        self._games = dict(zip(table["id"], table["game"], strict=True))
        self._exactly: dict[str, set[str]] = defaultdict(set)
        self._loosely: dict[str, set[str]] = defaultdict(set)
        for puzzle, name in zip(table["id"], table["name"], strict=True):
            if not pd.isna(name):
                self._exactly[str(name)].add(puzzle)
                self._loosely[_loose(str(name))].add(puzzle)
        self._titles = {_loose(game.title): game.name for game in all_games()}
        self._serial = re.compile(rf"({'|'.join(self._titles)}|puzzle|no\.?)?[ #]*(\d{{1,9}})\.?")
        # With no book to go by, a number counts only if it is the same in either order of one.
        ranks = table.reindex(columns=["grade"])["grade"].astype(object).map(_RANKS.get)
        by_difficulty = table.assign(grade=ranks).sort_values(["grade", "game", "score"])
        self._has_book = book is not None
        self._orders = [list(table["id"]), list(by_difficulty["id"])] if book is None else [book]

    def find(self, row: Timing) -> tuple[str | None, str]:
        """The id of the one puzzle that a row means, or else why there is none."""
        # An id outranks a name, which may have stayed the same while the puzzle was edited.
        ids = {key for key in map(_loose, row.keys) if _OUR_ID.fullmatch(key)}
        names = [key for key in row.keys if not self._serial.fullmatch(_loose(key))]
        advice = ""
        if ids & self._games.keys() or (ids and not all(key in self._exactly for key in ids)):
            found = ids
        elif names := [
            name for name in names if _loose(name) not in self._titles or self._named(name)
        ]:
            found = set().union(*map(self._named, names))
        else:
            found = set().union(*map(self._numbered, row.keys))
            advice = "; give its id, or the book's number alone"
            if not self._has_book:
                advice = "; say whose numbers these are with --book FILE.pdf, or --book none"
        if len(found) > 1:
            return None, f"it could be any of {len(found)} puzzles{advice}"
        return (min(found), "") if found & self._games.keys() else (None, "no such puzzle")

    def _named(self, name: str) -> set[str]:
        return self._exactly.get(name) or self._loosely.get(_loose(name), set())

    def _numbered(self, key: str) -> set[str]:
        """What "7" or "Nucleus 7" may mean, since a book prints its number over such a name."""
        if not (serial := self._serial.fullmatch(_loose(key))):
            return set()
        place, game = int(serial[2]) - 1, self._titles.get(serial[1])
        found = {order[place] for order in self._orders if 0 <= place < len(order)}
        found = {each for each in found if game in (None, self._games.get(each, game))}
        return found if found and self._has_book and not serial[1] else found | self._named(key)


def _loose(name: str) -> str:
    return " ".join(plain(name).casefold().split())
