"""One game's part of a run, arranged by what its spec varied."""

from collections.abc import Sequence
from math import inf
from typing import Any

import pandas as pd

from boxsolve.analysis.results import Run
from boxsolve.analysis.statistics import CLOCKS
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.lab.configurations import VARIATIONS

GROUP, SETUP = "\0group", "\0setup"
"""Columns of labels, under names that no task's column is likely to have."""

USUAL_RULES = "usual rules"
FIT = [verdict.value for verdict in Verdict if verdict.fit]

_BUILT_IN_TASKS = ("solve", "verify", "grade")
_SET_BY_A_PRESET = ("size", "particles", "emitters", "walls", "atoms")
_COUNTS = ("solutions", "complete", "shortest_plans")
_LONGEST_LABEL = 48


class Sweep:
    """The trials of one game. Each has a `GROUP` of like boards and the `SETUP` that tried it."""

    def __init__(self, run: Run, trials: pd.DataFrame, clock: str) -> None:
        self.task: str = run.meaning["task"]
        if self.task not in _BUILT_IN_TASKS:  # a user's task may hand on what a built-in one finds
            self.task = {"results": "solve", "gradings": "grade"}.get(run.returned, self.task)
        self.clock = clock
        """The column by which every table and figure is timed."""
        self.time_limit = _limit(run, trials, clock)
        self.own_task = self.task not in _BUILT_IN_TASKS
        self.findings = [name for name in run.findings if trials[name].notna().any()]
        self.trials = trials = with_marked_names(trials)
        self.setups: list[str] = list(trials["configuration"].unique())
        self.board_axes = _varying(trials, [*run.traits, *run.options])
        """The columns by which boards are grouped."""
        if "preset" in self.board_axes and trials["preset"].isna().any():
            self.board_axes.remove("preset")
        elif "preset" in self.board_axes:
            implied = [key for key in _SET_BY_A_PRESET if _follows(trials, key, ["preset"])]
            self.board_axes = [key for key in self.board_axes if key not in implied]
        if "density" in trials and trials["density"].notna().all() and "atoms" in self.board_axes:
            self.board_axes.remove("atoms")
        self.variations = [key for key in self.board_axes if key in VARIATIONS]
        for key in self.board_axes:
            trials[key] = _in_order(trials, key)
        trials[GROUP] = self.labels(trials, self.board_axes)
        trials[SETUP] = pd.Categorical(trials["configuration"], self.setups)
        # Engines agree on what a built-in task finds, but a user's task may measure the engine.
        apart = self.own_task and len(self.setups) > 1
        self.instance = ["source", "number", *self.variations, *run.options]
        """The columns that tell one puzzle of the run from another."""
        keys = [*self.instance, SETUP] if apart else self.instance
        # Settings such as `limit` and `count_plans` let one trial say more than another.
        counts = [key for key in _COUNTS if key in self.findings and not self.own_task]
        ranks = trials[counts].assign(
            sound=~trials["unsound"],
            ok=trials["status"] == "ok",
            settled=trials["verdict"] != Verdict.UNKNOWN,
            place=-trials.index,
        )
        order = ranks.sort_values(["sound", "ok", "settled", *counts, "place"], ascending=False)
        best_first = trials.loc[order.index]
        self.boards = best_first.drop_duplicates(keys).sort_index()
        """One trial for each puzzle, the first that tells the most, so that none counts twice."""
        if not self.own_task and self.boards["unsound"].any():
            # Nothing that only an unsound configuration says is a finding.
            doubted = self.boards["unsound"]
            self.boards[self.findings] = (
                self.boards[self.findings].convert_dtypes().mask(doubted, axis=0)
            )
            self.boards.loc[doubted, ["status", "verdict"]] = "disagreement", Verdict.UNKNOWN.value
        if apart:
            self.boards[GROUP] = self.labels(self.boards, [*self.board_axes, SETUP])

    @property
    def free_axes(self) -> list[str]:
        """The board axes, less those whose value follows from the ones before."""
        free: list[str] = []
        for key in self.board_axes:
            if not (free and _follows(self.trials, key, free)):
                free.append(key)
        return free

    @staticmethod
    def labels(table: pd.DataFrame, axes: Sequence[str]) -> "pd.Categorical[Any]":
        """A name for each row's combination of some axes, with the names in order."""
        if not axes:
            return pd.Categorical(["all boards"] * len(table))
        groups = table.groupby(list(axes), observed=True, dropna=False).ngroup()
        plain = USUAL_RULES if VARIATIONS.keys() & axes else "any boards"
        first = ~groups.duplicated()
        names = {
            group: ", ".join(filter(None, map(_words, axes, values))) or plain
            for group, *values in zip(groups[first], *(table[k][first] for k in axes), strict=True)
        }
        order = dict.fromkeys(names[group] for group in sorted(names))
        return pd.Categorical(groups.map(names), categories=list(order))


def tally(rows: pd.DataFrame) -> str:
    """What some of a sweep's `boards` amount to, where a board may have several rows."""
    boards = len(rows[["source", "number"]].drop_duplicates())
    puzzles = len(rows[["source", "number", "id"]].drop_duplicates())
    words = counted(puzzles, "puzzle")
    if puzzles > boards:
        words += f" made from {counted(boards, 'board')}"
    return words if len(rows) == puzzles else f"{len(rows):,} results for {words}"


def marked(configuration: str, unsound: bool) -> str:
    """A configuration's name, wherever a report gives it."""
    return f"{configuration} (unsound)" if unsound else configuration


def with_marked_names(trials: pd.DataFrame) -> pd.DataFrame:
    """A copy of some trials, in which each `configuration` is `marked`."""
    return trials.assign(configuration=[*map(marked, trials["configuration"], trials["unsound"])])


def measure_name(metric: str) -> str:
    """A column, as an axis names it."""
    return CLOCKS.get(metric) or label(metric)


def parts_of(clock: str) -> dict[str, str]:
    """The columns in which a constraint engine divides its time."""
    return {"building": f"stat_build_{clock}", "solving": f"stat_solve_{clock}"}


def label(text: object) -> str:
    """A user's text, fit to stand in a figure. A long one loses its middle."""
    safe, half = harmless(str(text)).lstrip("_"), _LONGEST_LABEL // 2
    return safe if len(safe) <= _LONGEST_LABEL else f"{safe[:half]}…{safe[-half:]}"


def _limit(run: Run, trials: pd.DataFrame, clock: str) -> float | None:
    """The time on one clock that a trial had. The other clock's limit may be what ended it."""
    limits = {"seconds": run.meaning["time_limit"], "cpu_seconds": run.meaning["cpu_limit"]}
    own = limits.pop(clock) or inf
    [other] = limits.values()
    limit: float = min(own, max([other or inf, *trials[clock][trials["status"] == "ok"]]))
    return limit if limit < inf else None


def _varying(trials: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    return [key for key in keys if trials[key].nunique(dropna=False) > 1]


def _follows(trials: pd.DataFrame, key: str, others: list[str]) -> bool:
    if key not in trials:
        return False
    groups = trials.groupby(others, observed=True, dropna=False)[key]
    return bool(groups.nunique().max() <= 1)


def _in_order(trials: pd.DataFrame, key: str) -> "pd.Categorical[Any]":
    """An axis with its values in order: sizes by area, numbers by size, the rest as they came."""
    column = trials[key]
    if key in ("size", "preset"):
        column = column.loc[(trials["rows"] * trials["cols"]).sort_values(kind="stable").index]
    elif key in VARIATIONS:
        column = column.sort_values(key=lambda values: values != VARIATIONS[key], kind="stable")
    elif pd.api.types.is_numeric_dtype(column):
        column = column.sort_values()
    return pd.Categorical(trials[key], categories=column.dropna().unique())


def _words(key: str, value: Any) -> str:
    """One axis's value in a group's name."""
    if pd.isna(value) or (key in VARIATIONS and value == VARIATIONS[key]):
        return ""
    if key == "fit_only":
        return "fit only" if value else ""
    if key in ("file", "preset", "size", "variant", SETUP):
        return label(value)
    if key in ("atoms", "walls", "particles", "emitters", "rays"):
        return f"{value} {key.removesuffix('s') if str(value) == '1' else key}"
    if key in ("density", "asked_par"):
        return label(f"{key.removeprefix('asked_')} {value}")
    return label(f"{key}={str(value).lower() if pd.api.types.is_bool(value) else value}")
