"""Summaries of a table of trials, each with what it takes to judge it. This module is public."""

from boxsolve.analysis.statistics import (
    correlations,
    shares,
    solving_times,
    summary,
    timings,
    wilson,
)
from boxsolve.analysis.times.comparison import interval as rank_interval
from boxsolve.core.numbers import duration, percent

__all__ = [
    "correlations",
    "duration",
    "percent",
    "rank_interval",
    "shares",
    "solving_times",
    "summary",
    "timings",
    "wilson",
]
