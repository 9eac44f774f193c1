"""`compare`: configurations against a baseline, board by board."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from scipy import stats

from boxsolve.analysis.results import read_results
from boxsolve.analysis.statistics import CLOCKS, CONFIDENCE, By, clock_of
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict
from boxsolve.lab.configurations import (
    ENGINE_KEYS,
    SEED_PARAMETER,
    VARIATIONS,
    VARIATIONS_OF,
    assignment,
)

_NAME = "configuration"
# Under these names no column of a user's can clash with them.
_BOARD, _OURS, _BASE = "\0board", "\0ours", "\0base"
_UNSOLVED, _MEASURED, _DISPUTED = "\0unsolved", "\0measured", "\0disputed"
_FLAGS = [_UNSOLVED, _MEASURED, _DISPUTED]
_STOPPED, _STARTED = "\0stopped", "\0started"
_UNEQUAL = {name: f"\0{name} only" for name in ("stopped", "baseline_stopped", "timed_apart")}
"""The ways in which the two sides of a pair may not be alike, by their columns in `compare`."""

APART = (
    "Some configurations were timed apart, in different runs or starts of a run, so a change in "
    "the machine or its load would pass for a difference. Repeat them in one run to be sure."
)


def compare(
    results: pd.DataFrame | str | os.PathLike[str],
    baseline: str,
    *,
    metric: str | None = None,
    by: By = (),
) -> pd.DataFrame:
    """Compare each configuration of a run with the baseline, on the boards that both had.

    `results` is a run's folder, or rows of `read_results`. Each row of the answer has the number of
    `pairs`, the `ratio` of the geometric means of `metric`, its 95% interval from `low` to `high`,
    and `p`. `by` gives a row for each value of some columns, such as "verdict" or "size". Intervals
    and `p` allow for the number of rows, and `attrs["method"]` says how time-outs were treated.
    The `metric` is by default `seconds`, or `cpu_seconds` where the trials had a `cpu_limit`.
    """
    trials = results if isinstance(results, pd.DataFrame) else read_results(results)
    return pair(trials, baseline, metric or default_clock(trials), by).ratios()


@dataclass(frozen=True)
class Pairs:
    """Each configuration's value on each board, beside the baseline's."""

    boards: pd.DataFrame
    """Logarithms, which are missing where the board is left out."""
    baseline: str
    asked: str
    """The words by which the baseline was chosen."""
    others: list[str]
    metric: str
    by: list[str]
    shift: float
    """What was added to every value, so that a zero has a logarithm."""
    limits: list[float]
    """What unsolved trials are charged. With none, they leave their boards out."""
    unsound: set[str]
    """The configurations that were proved wrong on some board."""

    def values(self, configuration: str) -> pd.DataFrame:
        """One configuration's pairs: `value`, `baseline` and the columns of `by`."""
        rows = self.boards[self.boards[_NAME] == configuration].dropna(subset=[_OURS, _BASE])
        return rows[self.by].assign(value=np.exp(rows[_OURS]), baseline=np.exp(rows[_BASE]))

    def ratios(self) -> pd.DataFrame:
        """The table that `compare` returns."""
        keys = [_NAME, *self.by]
        groups: list[Any] = list(self.boards.groupby(keys, observed=True, dropna=False))
        met = {key[0] for key, _ in groups}
        groups += [((name,), self.boards[:0]) for name in self.others if name not in met]
        groups.sort(key=lambda group: self.others.index(group[0][0]))
        paired = [rows.dropna(subset=[_OURS, _BASE]) for _, rows in groups]
        tests = max(1, sum(map(_can_be_tested, paired)))
        table = pd.DataFrame(
            {
                **dict(zip(keys, key, strict=False)),
                "pairs": len(each),
                **_tested(each, tests),
                "timeouts": int(rows[_UNSOLVED].sum()),
                "left_out": len(rows) - len(each),
                "disputed": int(rows[_DISPUTED].sum()),
                **{name: int(each[flag].sum()) for name, flag in _UNEQUAL.items()},
                "unsound": key[0] in self.unsound,
                "baseline": self.baseline,
                "metric": self.metric,
            }
            for (key, rows), each in zip(groups, paired, strict=True)
        )
        table.attrs["method"] = self._method(tests)
        return table

    def _method(self, tests: int) -> str:
        sentences = [
            f"A ratio is the geometric mean of {CLOCKS.get(self.metric, self.metric)} over that "
            f"of {self.baseline}, on the same boards. "
            "A board is one pair: its seeds and repeats are averaged first.",
            "The 95% interval and p come from a paired t test on the logarithms.",
        ]
        if tests > 1:
            sentences.append(
                f"Both allow for {counted(tests, 'comparison')}, by Bonferroni's rule."
            )
        if self.limits:
            sentences.append(
                "A time-out or crash counts as the time limit of "
                f"{' or '.join(f'{limit:g}' for limit in self.limits)} s, which hides "
                "how much longer it would have taken. A board with an error is left out, which "
                "favours the side that fails."
            )
        else:
            sentences.append(
                "A board with a time-out, a failure or no finite value on either side is left "
                "out, which favours the side that fails."
            )
        if self.boards[_DISPUTED].any():
            sentences.append("A board is left out where either side's answer is in dispute.")
        if self.boards[_UNEQUAL["timed_apart"]].any():
            sentences.append(APART)
        if self.shift:
            sentences.append(f"Some values are 0, so {self.shift:.3g} is added to all.")
        return " ".join(sentences)


def pair(trials: pd.DataFrame, baseline: str, metric: str, by: By = ()) -> Pairs:
    """Match up the trials of `read_results`."""
    asked = [by] if isinstance(by, str) else by
    groups = [name for name in dict.fromkeys(asked) if name != _NAME]
    for name in ("source", "number", _NAME, "status", *groups):
        if name not in trials:
            raise not_one_of("column", name, map(str, trials.columns))
    trials = trials.reset_index(drop=True)
    trials[_BOARD] = _board_names(trials)
    for game, usual in VARIATIONS_OF.items() if "game" in trials else ():
        for key in usual.keys() & set(trials):  # a run that did not vary a rule has no such column
            gaps = trials[key].isna() & (trials["game"] == game)
            if gaps.any():
                trials[key] = trials[key].astype(object).mask(gaps, usual[key])
    names, chosen, options = _configurations(trials, baseline)
    others = [name for name in names.unique() if name != chosen]
    if not others:
        raise InvalidInput(f"there is no other configuration to compare with {chosen}")
    values, unsolved, limits = _values(trials, metric)
    disputed = trials["status"] == "disagreement"
    shift = 0.0
    if (values == 0).any():
        shift = 1.0 if (values.dropna() % 1 == 0).all() else values[values > 0].min()
    keys = list(dict.fromkeys([_BOARD, *options, *groups]))
    table = trials[keys].copy()
    table[_NAME], table[_OURS] = names, np.log(values + shift)
    table[_UNSOLVED], table[_MEASURED], table[_DISPUTED] = unsolved, ~unsolved, disputed
    table[_STOPPED] = stopped_early(trials)
    table[_STARTED] = pd.factorize(trials["started"])[0] if "started" in trials else 0
    if "verdict" in groups:
        table["verdict"] = settled_verdicts(trials, [_BOARD, *options])
    cells = _pooled(table, [*keys, _NAME], [_OURS, _STARTED], [*_FLAGS, _STOPPED])
    is_base = cells[_NAME] == chosen
    base = cells[is_base].drop(columns=_NAME).rename(columns={_OURS: _BASE})
    both = cells[~is_base].merge(base, on=keys, suffixes=("", " too"))
    for flag in _FLAGS:
        both[flag] |= both[f"{flag} too"]
    ours, theirs = both[_STOPPED], both[f"{_STOPPED} too"]
    apart = (both[_STARTED] != both[f"{_STARTED} too"]) & (clock_of(metric) is not None)
    for flag, holds in zip(_UNEQUAL.values(), (ours > theirs, theirs > ours, apart), strict=True):
        both[flag] = holds
    # Trials on one board are not independent, however its rules or a task's options vary.
    boards = _pooled(both, [_NAME, *groups, _BOARD], [_OURS, _BASE], [*_FLAGS, *_UNEQUAL.values()])
    flagged = trials["unsound"].eq(True) if "unsound" in trials else disputed
    return Pairs(
        boards, chosen, baseline, others, metric, groups, shift, limits, set(names[flagged])
    )


def settled_verdicts(trials: pd.DataFrame, puzzle: Sequence[str]) -> "pd.Series[Any]":
    """For each trial, the verdict that any trial of its puzzle reached, or else unknown."""
    known = trials["verdict"].mask(trials["verdict"].isin([Verdict.UNKNOWN, Verdict.DISAGREEMENT]))
    if "unsound" in trials:
        known = known.mask(trials["unsound"].eq(True))
    groups = known.groupby([trials[key] for key in puzzle], observed=True, dropna=False)
    return groups.transform("first").fillna(Verdict.UNKNOWN.value)


def stopped_early(trials: pd.DataFrame) -> "pd.Series[bool]":
    """Whether each trial stopped at its `limit` or `max_pulses`, as asked, with no verdict."""
    return (trials["status"] == "ok") & (trials.get("verdict") == Verdict.UNKNOWN)


def require_metric(trials: pd.DataFrame, metric: str) -> None:
    """Refuse a column that has no geometric mean."""
    numeric = [
        str(name)
        for name, kind in trials.dtypes.items()
        if is_numeric_dtype(kind) and not is_bool_dtype(kind)
    ]
    if metric in trials and metric not in numeric:
        raise InvalidInput(f"the column {quoted(metric)} holds no numbers, so it is no metric")
    if metric not in numeric:
        raise not_one_of("metric", metric, numeric)
    if (trials[metric] < 0).any():
        raise InvalidInput(f"{metric} has values below 0, so its ratios mean nothing")


def _board_names(trials: pd.DataFrame) -> "pd.Series[str]":
    """Each trial's board, by its id where it has one: in another run its place holds another."""
    places = trials["source"].astype(str) + " " + trials["number"].astype(str)
    return trials["board_id"].astype(object).fillna(places) if "board_id" in trials else places


def default_clock(trials: pd.DataFrame) -> str:
    """CPU time for trials that had a limit on it, and otherwise wall time."""
    return "cpu_seconds" if (_limit(trials, "cpu_limit") < inf).any() else "seconds"


def _limit(trials: pd.DataFrame, name: str) -> "pd.Series[float]":
    given = trials[name] if name in trials else trials.attrs.get(name)
    return pd.Series(given, trials.index, dtype=float).fillna(inf)


def _values(
    trials: pd.DataFrame, metric: str
) -> tuple["pd.Series[float]", "pd.Series[bool]", list[float]]:
    """Each trial's value, whether it is unsolved, and the limits that unsolved ones are charged."""
    require_metric(trials, metric)
    measured, finished = trials[metric].astype(float), trials["status"] == "ok"
    values = measured.where(finished & (measured < inf))
    unsolved = trials["status"].isin(["timeout", "crashed"])
    if metric not in CLOCKS:
        return values, unsolved, []
    # Where joined runs gave a board different limits, the longer would pass for a slower engine.
    wall, cpu = (
        _limit(trials, name).groupby(trials[_BOARD]).transform("min")
        for name in ("time_limit", "cpu_limit")
    )
    for clock, most in (("seconds", wall), ("cpu_seconds", cpu)):
        unsolved |= finished & (trials.get(clock, 0) > most)
    limit = wall.clip(upper=cpu)
    # Several threads can spend more CPU time than a limit on wall time, and a busy machine more
    # wall time than a limit on CPU time.
    own = wall if metric == "seconds" else cpu
    charged = measured.fillna(0).clip(lower=limit).clip(upper=own).where(limit < inf)
    return values.mask(unsolved, charged), unsolved, sorted(limit[limit < inf].unique())


def _options(trials: pd.DataFrame) -> list[str]:
    """The columns that vary the rules or the task, and so must match within a pair."""
    lists = trials["task_options"].dropna().unique() if "task_options" in trials else ()
    own = [name for text in lists for name in json.loads(text)]
    return [name for name in dict.fromkeys([*VARIATIONS, *own]) if name in trials]


def _distinct_names(trials: pd.DataFrame) -> "pd.Series[str]":
    """Each run names a configuration by what it varied, so joined runs may give two one name."""
    names = trials[_NAME].astype(str)
    parameters = [key for key in map(str, trials) if key.startswith("param_")]
    for key in (*ENGINE_KEYS, *parameters):
        if key in trials and key not in ("parameters", f"param_{SEED_PARAMETER}"):
            mixed = trials[key].groupby(names).transform("nunique", dropna=False) > 1
            if (mixed := mixed & trials[key].notna()).any():
                word = key.removeprefix("param_")
                names[mixed] += [f" {assignment(word, v)}" for v in trials[key][mixed].tolist()]
    return names


def _configurations(trials: pd.DataFrame, baseline: str) -> tuple["pd.Series[Any]", str, list[str]]:
    """Each trial's configuration, the baseline's, and the options that both sides of a pair share.

    A baseline such as "depth=2" makes that option part of the configuration.
    """
    if not isinstance(baseline, str):
        raise InvalidInput(f"a baseline is the name of a configuration, not {quoted(baseline)}")
    options, names, words = _options(trials), _distinct_names(trials), baseline.split()
    for option in [name for name in options if any(w.startswith(f"{name}=") for w in words)]:
        options.remove(option)
        names = names + [f" {assignment(option, value)}" for value in trials[option].tolist()]
    known = list(names.unique())
    if baseline in known:
        return names, baseline, options
    firsts = trials.assign(**{_NAME: names}).drop_duplicates(_NAME)
    spelt = (
        firsts.reindex(columns=[_NAME, "engine", "encoding", "parameters"], fill_value="")
        .fillna("")
        .astype(str)
    )
    matches = [row[0] for row in spelt.to_numpy() if set(words) <= set(" ".join(row).split())]
    if len(matches) > 1:
        choices = ", ".join(map(repr, matches))
        raise InvalidInput(f"the baseline {quoted(baseline)} could be any of {choices}")
    if not matches:
        raise not_one_of("baseline", baseline, known)
    return names, matches[0], options


def _pooled(
    table: pd.DataFrame, keys: list[str], logs: list[str], flags: list[str]
) -> pd.DataFrame:
    """Each group's means. A missing value spoils its mean, as the rest would be the lucky ones."""
    groups = table.groupby(keys, observed=True, dropna=False)
    means = groups[logs].mean().where(groups[logs].count().eq(groups.size(), axis=0))
    return pd.concat([means, groups[flags].any()], axis=1).reset_index()


def _can_be_tested(pairs: pd.DataFrame) -> bool:
    """Where both sides ran out of time on every board, their times are alike for that alone."""
    return len(pairs) > 1 and bool(pairs[_MEASURED].any())


def _tested(pairs: pd.DataFrame, tests: int) -> dict[str, float]:
    """A ratio and its test, as one of `tests`. The interval covers 1 just where p is over 5%."""
    logs = (pairs[_OURS] - pairs[_BASE]).to_numpy()
    ratio = float(np.exp(logs.mean())) if len(logs) else nan
    low = high = p = nan
    if _can_be_tested(pairs) and np.ptp(logs) > 1e-9:
        test = stats.ttest_1samp(logs, 0)
        with np.errstate(over="ignore"):
            low, high = np.exp(test.confidence_interval(1 - (1 - CONFIDENCE) / tests))
        p = test.pvalue
    elif _can_be_tested(pairs):  # with no spread there is no t, and only the signs are evidence
        p = 1.0 if abs(logs[0]) < 1e-9 else stats.binomtest(0, len(logs)).pvalue
        if p == 1 or p * tests < 1 - CONFIDENCE:
            low = high = ratio = 1.0 if p == 1 else ratio
    return {"ratio": ratio, "low": low, "high": high, "p": min(p * tests, 1), "p_unadjusted": p}
