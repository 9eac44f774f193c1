"""`compare`: configurations against a baseline, board by board."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, nan
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype
from scipy import stats

from boxsolve.analysis.results import assignment, read_results
from boxsolve.analysis.statistics import CONFIDENCE, By, in_dispute
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

CLOCKS = ("seconds", "cpu_seconds")

_NAME = "configuration"
# Under these names no column of a user's can clash with them.
_BOARD, _OURS, _BASE = "\0board", "\0ours", "\0base"
_UNSOLVED, _MEASURED, _DISPUTED = "\0unsolved", "\0measured", "\0disputed"
_FLAGS = [_UNSOLVED, _MEASURED, _DISPUTED]


def compare(
    results: pd.DataFrame | str | os.PathLike[str],
    baseline: str,
    *,
    metric: str = "seconds",
    by: By = (),
) -> pd.DataFrame:
    """Compare each configuration of a run with the baseline, on the boards that both had.

    `results` is a run's folder, or rows of `read_results`. Each row of the answer has the number of
    `pairs`, the `ratio` of the geometric means of `metric`, its 95% interval from `low` to `high`,
    and `p`. `by` gives a row for each value of some columns, such as "verdict" or "size". Intervals
    and `p` allow for the number of rows, and `attrs["method"]` says how time-outs were treated.
    """
    trials = results if isinstance(results, pd.DataFrame) else read_results(results)
    return pair(trials, baseline, metric, by).ratios()


@dataclass(frozen=True)
class Pairs:
    """Each configuration's value on each board, beside the baseline's."""

    boards: pd.DataFrame
    """Logarithms, which are missing where the board is left out."""
    baseline: str
    others: list[str]
    metric: str
    by: list[str]
    shift: float
    """What was added to every value, so that a zero has a logarithm."""
    limit: float | None
    """What an unsolved trial is charged, or None where it leaves its board out."""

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
                "baseline": self.baseline,
                "metric": self.metric,
            }
            for (key, rows), each in zip(groups, paired, strict=True)
        )
        table.attrs["method"] = self._method(tests)
        return table

    def _method(self, tests: int) -> str:
        sentences = [
            f"A ratio is the geometric mean of {self.metric} over that of {self.baseline}, on the "
            "same boards. A board is one pair: its seeds and repeats are averaged first.",
            "The 95% interval and p come from a paired t test on the logarithms.",
        ]
        if tests > 1:
            sentences.append(
                f"Both allow for {counted(tests, 'comparison')}, by Bonferroni's rule."
            )
        if self.limit:
            sentences.append(
                f"A time-out or crash counts as the time limit of {self.limit:g} s, which hides "
                "how much longer it would have taken. A board with an error is left out, which "
                "favours the side that fails."
            )
        else:
            sentences.append(
                "A board with a time-out, a failure or no finite value on either side is left "
                "out, which favours the side that fails."
            )
        if self.boards[_DISPUTED].any():
            sentences.append("A board whose answers disagree is left out: some engine has a bug.")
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
    names, chosen, options = _configurations(trials, baseline)
    others = [name for name in names.unique() if name != chosen]
    if not others:
        raise InvalidInput(f"there is no other configuration to compare with {chosen}")
    limit = trials.attrs.get("time_limit") if metric in CLOCKS else None
    unsolved = trials["status"].isin(["timeout", "crashed"])
    if limit:
        unsolved |= (trials["status"] == "ok") & (trials["seconds"] > limit)
    disputed = in_dispute(trials)
    values = _values(trials, metric, unsolved, limit).mask(disputed)
    shift = 0.0
    if (values == 0).any():
        shift = 1.0 if (values.dropna() % 1 == 0).all() else values[values > 0].min()
    keys = list(dict.fromkeys([_BOARD, *options, *groups]))
    table = trials[keys].copy()
    table[_NAME], table[_OURS] = names, np.log(values + shift)
    table[_UNSOLVED], table[_MEASURED], table[_DISPUTED] = unsolved, ~unsolved, disputed
    if "verdict" in groups:
        table["verdict"] = settled_verdicts(trials, [_BOARD, *options])
    cells = _pooled(table, [*keys, _NAME], [_OURS])
    is_base = cells[_NAME] == chosen
    base = cells[is_base].drop(columns=_NAME).rename(columns={_OURS: _BASE})
    both = cells[~is_base].merge(base, on=keys, suffixes=("", " too"))
    for flag in _FLAGS:
        both[flag] |= both[f"{flag} too"]
    # Trials on one board are not independent, however its rules or a task's options vary.
    boards = _pooled(both, [_NAME, *groups, _BOARD], [_OURS, _BASE])
    return Pairs(boards, chosen, others, metric, groups, shift, limit)


def settled_verdicts(trials: pd.DataFrame, puzzle: Sequence[str]) -> "pd.Series[Any]":
    """For each trial, the verdict that any trial of its puzzle reached, or else unknown."""
    known = trials["verdict"].where(trials["verdict"] != Verdict.UNKNOWN)
    groups = known.groupby([trials[key] for key in puzzle], observed=True, dropna=False)
    return groups.transform("first").fillna(Verdict.UNKNOWN.value)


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


def _values(
    trials: pd.DataFrame, metric: str, unsolved: "pd.Series[bool]", limit: float | None
) -> "pd.Series[float]":
    require_metric(trials, metric)
    measured = trials[metric].astype(float)
    values = measured.where((trials["status"] == "ok") & (measured < inf))
    if not limit:
        return values
    # Several threads can spend more processor time than the limit.
    charged = measured.clip(lower=limit).fillna(limit) if metric == "cpu_seconds" else limit
    return values.mask(unsolved, charged)


def _configurations(trials: pd.DataFrame, baseline: str) -> tuple["pd.Series[Any]", str, list[str]]:
    """Each trial's configuration, the baseline's, and the options that both sides of a pair share.

    A baseline such as "depth=2" makes that option part of the configuration.
    """
    if not isinstance(baseline, str):
        raise InvalidInput(f"a baseline is the name of a configuration, not {quoted(baseline)}")
    options = [name for name in trials.attrs.get("options", ()) if name in trials]
    names, words = trials[_NAME].astype(str), baseline.split()
    for option in [name for name in options if any(w.startswith(f"{name}=") for w in words)]:
        options.remove(option)
        names = names + [f" {assignment(option, value)}" for value in trials[option].tolist()]
    known = list(names.unique())
    if baseline in known:
        return names, baseline, options
    firsts = trials.assign(**{_NAME: names}).drop_duplicates(_NAME)
    spelt = (
        firsts.reindex(columns=[_NAME, "encoding", "parameters"], fill_value="")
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


def _pooled(table: pd.DataFrame, keys: list[str], logs: list[str]) -> pd.DataFrame:
    """Each group's means. A missing value spoils its mean, as the rest would be the lucky ones."""
    groups = table.groupby(keys, observed=True, dropna=False)
    means = groups[logs].mean().where(groups[logs].count().eq(groups.size(), axis=0))
    return pd.concat([means, groups[_FLAGS].any()], axis=1).reset_index()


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
