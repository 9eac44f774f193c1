"""Shares, means, times and correlations, each with what it takes to judge it."""

from collections.abc import Sequence
from math import inf, nan
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

CONFIDENCE = 0.95

CLOCKS = {"seconds": "wall time", "cpu_seconds": "CPU time"}
"""The columns that time a whole trial, and what a reader calls them."""

By = str | Sequence[str]


def clock_of(column: str) -> str | None:
    """The one of `CLOCKS` by which a column is timed, if it is a time."""
    return next((clock for clock in reversed(CLOCKS) if column.endswith(clock)), None)


def wilson(hits: int, total: int) -> tuple[float, float]:
    """Wilson's interval for a share, which holds near 0 and 1 too.

    >>> [round(end, 3) for end in wilson(0, 20)]
    [0.0, 0.161]
    """
    if not total:
        return nan, nan
    low, high = stats.binomtest(int(hits), int(total)).proportion_ci(CONFIDENCE, "wilson")
    return float(low), float(high)


def shares(table: pd.DataFrame, by: By, holds: "str | pd.Series[Any]") -> pd.DataFrame:
    """For each group: `hits`, `total`, `share`, and the interval from `low` to `high`.

    `holds` is a column of truths or its name. Rows where it is missing are left out.
    """
    truths = (table[holds] if isinstance(holds, str) else holds).astype(float)
    found: pd.DataFrame = _grouped(truths, table, by).agg(hits="sum", total="count").astype(int)
    ends = [wilson(hits, total) for hits, total in found.to_numpy()]
    found["share"] = found["hits"] / found["total"]
    found["low"], found["high"] = [low for low, _ in ends], [high for _, high in ends]
    return found.reset_index()


def summary(table: pd.DataFrame, by: By, measure: str) -> pd.DataFrame:
    """For each group: `total`, `min`, `median`, `max`, and `mean` within `low` to `high`.

    Values that are `infinite` are counted, and take part. A mean over any has no interval.
    """
    values = table[measure].astype(float)
    endless = values.isin([inf, -inf])
    found: pd.DataFrame = _grouped(values, table, by).agg(["count", "min", "median", "max"])
    found["infinite"] = _grouped(endless, table, by).sum()
    finite = _grouped(values.mask(endless), table, by)
    extreme = found[["min", "max"]].where(found[["min", "max"]].abs() == inf, 0)
    found["mean"] = finite.mean().where(found["infinite"] == 0, extreme["min"] + extreme["max"])
    spread = finite.sem().where(found["infinite"] == 0)
    margin = spread * stats.t.ppf((1 + CONFIDENCE) / 2, found["count"] - 1)
    found["low"], found["high"] = found["mean"] - margin, found["mean"] + margin
    return found.rename(columns={"count": "total"}).reset_index()


def solving_times(
    trials: pd.DataFrame, time_limit: float | None, clock: str = "seconds"
) -> "pd.Series[float]":
    """Each trial's time, which is infinite unless it ended well within the limit."""
    times = trials[clock].astype(float)
    return times.where((trials["status"] == "ok") & (times <= (time_limit or inf)), inf)


def timings(
    trials: pd.DataFrame, by: By, time_limit: float | None, clock: str = "seconds"
) -> pd.DataFrame:
    """For each group: `trials`, `solved`, `par2`, and the quartiles `low`, `median` and `high`.

    No failure is dropped. PAR2 charges each one twice the limit, and a quartile that falls among
    them is infinite.
    """
    times = solving_times(trials, time_limit, clock)
    groups = _grouped(times, trials, by)
    found = pd.DataFrame(
        {
            "trials": groups.size(),
            "solved": _grouped(times < inf, trials, by).sum(),
            "par2": _grouped(times.replace(inf, 2 * (time_limit or inf)), trials, by).mean(),
        }
    )
    for name, part in (("low", 0.25), ("median", 0.5), ("high", 0.75)):
        # Interpolating toward an infinite time would give no number at all.
        found[name] = groups.agg(np.quantile, part, method="inverted_cdf")
    return found.reset_index()


def correlations(table: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """Spearman's rank correlation of each pair of measures, over the rows that have both."""
    # Infinite values have ranks too, and pandas would drop them.
    return table[list(measures)].astype(float).rank().corr("spearman", min_periods=3)


def _grouped(values: "pd.Series[Any]", table: pd.DataFrame, by: By) -> Any:
    keys = [table[name] for name in ([by] if isinstance(by, str) else by)]
    return values.groupby(keys, observed=True, dropna=False)
