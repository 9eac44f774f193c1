"""The rows of `boxsolve.compare`, as words and as figures."""

from math import isnan

import numpy as np
from matplotlib.ticker import FuncFormatter, NullFormatter

from boxsolve.plots import COLOURS
from experiments.studies.page import MISSING

FEWEST_PAIRS = 8
"""With fewer, a t interval leans too hard on the logarithms being normal."""


def figures(value):
    """A number to about three figures, with no exponent.

    >>> figures(0.012345), figures(1234.5)
    ('0.0123', '1,234')
    """
    return f"{value:,.0f}" if value >= 100 else np.format_float_positional(value, 3, False, False)


def has_interval(row):
    """Whether a comparison rests on enough boards to be stated."""
    return row.pairs >= FEWEST_PAIRS and not isnan(row.low)


def ratio(row):
    """A ratio with its interval."""
    if not has_interval(row):
        return MISSING
    return f"{figures(row.ratio)}× ({figures(row.low)}–{figures(row.high)})"


def side(row):
    """-1 if a configuration is quicker than its baseline, 1 if slower, 0 if neither is shown."""
    return int(row.low > 1) - int(row.high < 1) if has_interval(row) else 0


def ratio_dots(axes, rows, labels):
    """A dot on its interval for each row that has one, hollow where the interval covers 1."""
    pairs = zip(rows.itertuples(), labels, strict=True)
    drawn = [(row, label) for row, label in pairs if has_interval(row)]
    for place, (row, _) in enumerate(drawn):
        axes.hlines(place, row.low, row.high, color=COLOURS[0], alpha=0.45, linewidth=3)
        axes.plot(row.ratio, place, "o", color=COLOURS[0], mfc=None if side(row) else "white")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(range(len(drawn)), [label for _, label in drawn])
    axes.set(xscale="log", ylim=(max(len(drawn), 1) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}×"))
    axes.xaxis.set_minor_formatter(NullFormatter())


def align(axes):
    """Put panels of ratios on one scale."""
    ends = [end for panel in axes for end in panel.get_xlim()]
    for panel in axes:
        panel.set_xlim(min(ends), max(ends))
