"""The section of a report that compares each configuration with a baseline."""

from math import isnan
from typing import Any

import pandas as pd

from boxsolve.analysis import plots
from boxsolve.analysis.blocks import Cell, Chart, Section, Table
from boxsolve.analysis.figures import panels
from boxsolve.analysis.pairing import CLOCKS, Pairs, pair
from boxsolve.analysis.sweep import label
from boxsolve.core.numbers import MISSING, duration, number
from boxsolve.core.terminal import counted

_MOST_DRAWN = 48


def comparison_section(trials: pd.DataFrame, pairs: Pairs, ratios: pd.DataFrame) -> Section:
    """The ratios, in all and by verdict, and a scatter plot for each configuration."""
    section = Section(f"Compared with {pairs.baseline}", ratios.attrs["method"])
    title = f"Ratios of {pairs.metric} to that of {pairs.baseline}"
    section.blocks.append(_table("comparison", title, ratios, []))
    drawn = ratios[ratios["pairs"] > 0].head(_MOST_DRAWN)
    if drawn.empty:
        return section
    figure, [axes] = panels(height=0.6 + 0.3 * len(drawn))
    plots.ratio_dots(axes, drawn.assign(configuration=drawn["configuration"].map(label)))
    axes.set_xlabel(f"{label(pairs.metric)}, as a multiple of that of {label(pairs.baseline)}")
    caption = (
        "Each ratio with its interval. A hollow mark is not shown to differ from the baseline."
    )
    if (ratios["pairs"] > 0).sum() > _MOST_DRAWN:
        caption += f" Only the first {_MOST_DRAWN} configurations are drawn."
    section.blocks.append(Chart("comparison", caption, figure))
    split = pair(trials, pairs.baseline, pairs.metric, "verdict")
    if split.boards["verdict"].nunique() > 1:
        caption = f"{title} by verdict, with intervals that allow for the rows of this table"
        section.blocks.append(_table("comparison-by-verdict", caption, split.ratios(), ["verdict"]))
    section.blocks += [_scatter(split, name) for name in drawn["configuration"]]
    return section


def sentence(row: "pd.Series[Any]") -> str:
    """One row of `compare` in words."""
    if not row["pairs"]:
        return f"{row['configuration']}: no board can be paired with {row['baseline']}"
    interval = f" ({_interval(row)})" if _interval(row) else ""
    caveats = [f"{row[key]:,} {words}" for key, words in _CAVEATS.items() if row[key]]
    return (
        f"{row['configuration']}: {number(row['ratio'])}{interval} times the {row['metric']} of "
        f"{row['baseline']}, on {', '.join([counted(row['pairs'], 'board'), *caveats])}: "
        f"{_finding(row)}"
    )


_CAVEATS = {"timeouts": "with a time-out", "left_out": "left out"}


def _finding(row: "pd.Series[Any]") -> str:
    if row["disputed"]:
        return "answers disagree"
    return "lower" if row["high"] < 1 else "higher" if row["low"] > 1 else "no clear difference"


def _interval(row: "pd.Series[Any]") -> str:
    return "" if isnan(row["low"]) else f"{number(row['low'])} to {number(row['high'])}"


def _table(name: str, caption: str, ratios: pd.DataFrame, by: list[str]) -> Table:
    rows = [
        [
            *("" if pd.isna(row[key]) else row[key] for key in ("configuration", *by)),
            f"{row['pairs']:,}",
            Cell(number(row["ratio"]), _interval(row), best=_finding(row) == "lower"),
            MISSING if isnan(row["p"]) else "<0.001" if row["p"] < 0.001 else f"{row['p']:.3f}",
            *(f"{row[key]:,}" for key in _CAVEATS),
            _finding(row),
        ]
        for _, row in ratios.iterrows()
    ]
    header = ["configuration", *by, "pairs", "ratio", "p", *_CAVEATS.values(), "finding"]
    return Table(name, caption, header, rows, 1 + len(by))


def _scatter(pairs: Pairs, configuration: str) -> Chart:
    figure, [axes] = panels(height=3.9, width=4.2)
    text = duration if pairs.metric in CLOCKS else number
    plots.scatter(axes, pairs.values(configuration), "verdict", text, pairs.limit)
    axes.set(xlabel=label(pairs.baseline), ylabel=label(configuration))
    what = pairs.metric + (f" plus {number(pairs.shift)}" if pairs.shift else "")
    caption = f"Each board's {what}. Below the diagonal, {configuration} is lower."
    return Chart(f"scatter-{configuration}", caption, figure)
