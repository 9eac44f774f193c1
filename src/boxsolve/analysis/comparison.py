"""The section of a report that compares each configuration with a baseline."""

from collections.abc import Iterator
from math import isnan
from typing import Any

import pandas as pd

from boxsolve.analysis import plots
from boxsolve.analysis.blocks import Cell, Chart, Section, Table
from boxsolve.analysis.figures import panels
from boxsolve.analysis.pairing import Pairs, pair
from boxsolve.analysis.statistics import CLOCKS
from boxsolve.analysis.sweep import label, marked, measure_name, parts_of
from boxsolve.core.numbers import MISSING, duration, number
from boxsolve.core.terminal import counted

_MOST_DRAWN = 48


def comparison_section(trials: pd.DataFrame, pairs: Pairs, clock: str) -> Section:
    """The ratios: in all, for building and solving, and by verdict. And a scatter plot of each."""
    ratios, measure, baseline = pairs.ratios(), measure_name(pairs.metric), _baseline(pairs)
    section = Section(f"Compared with {baseline}", ratios.attrs["method"])
    title = f"Ratios of {measure} to that of {baseline}"
    section.blocks.append(_table("comparison", title, pairs, ratios, []))
    drawn = ratios[ratios["pairs"] > 0].head(_MOST_DRAWN)
    if drawn.empty:
        return section
    figure, [axes] = panels(height=0.6 + 0.3 * len(drawn))
    names = [label(_name(row)) for _, row in drawn.iterrows()]
    clear = [_finding(pairs, row) in ("lower", "higher") for _, row in drawn.iterrows()]
    plots.ratio_dots(axes, drawn.assign(configuration=names, clear=clear))
    figure.supxlabel(
        f"{measure}, as a multiple of that of {label(baseline)}", size="medium", wrap=True
    )
    caption = (
        "Each ratio with its interval. A hollow mark is not shown to differ from the baseline."
    )
    if (ratios["pairs"] > 0).sum() > _MOST_DRAWN:
        caption += f" Only the first {_MOST_DRAWN} configurations are drawn."
    section.blocks.append(Chart("comparison", caption, figure))
    for part, column in parts_of(clock).items() if pairs.metric in CLOCKS else ():
        apart = pair(trials, pairs.asked, column).ratios() if column in trials else ratios[:0]
        if (apart["pairs"] > 0).any():
            caption = f"{title} for {part} alone, on the boards that both finished"
            rows = apart[apart["pairs"] > 0]
            section.blocks.append(_table(f"comparison-{part}", caption, pairs, rows, []))
    split = pair(trials, pairs.asked, pairs.metric, "verdict")
    if split.boards["verdict"].nunique() > 1:
        caption = f"{title} by verdict, with intervals that allow for the rows of this table"
        table = _table("comparison-by-verdict", caption, pairs, split.ratios(), ["verdict"])
        section.blocks.append(table)
    section.blocks += [_scatter(split, name) for name in drawn["configuration"]]
    return section


def sentences(pairs: Pairs) -> Iterator[str]:
    """Each row of `compare` in words, and then the method."""
    ratios, baseline = pairs.ratios(), _baseline(pairs)
    for _, row in ratios.iterrows():
        if not row["pairs"]:
            yield f"{_name(row)}: no board can be paired with {baseline}"
            continue
        interval = f" ({_interval(row)})" if _interval(row) else ""
        caveats = [f"{row[key]:,} {words}" for key, words in _CAVEATS.items() if row[key]]
        boards = ", ".join([counted(row["pairs"], "board"), *caveats])
        yield (
            f"{_name(row)}: {number(row['ratio'])}{interval} times the "
            f"{measure_name(pairs.metric)} of {baseline}, on {boards}: {_finding(pairs, row)}"
        )
    yield ratios.attrs["method"]


def _name(row: "pd.Series[Any]") -> str:
    return marked(row["configuration"], row["unsound"])


def _baseline(pairs: Pairs) -> str:
    return marked(pairs.baseline, pairs.baseline in pairs.unsound)


_CAVEATS = {"timeouts": "with a time-out", "left_out": "left out"}


def _finding(pairs: Pairs, row: "pd.Series[Any]") -> str:
    if row["disputed"] or row["unsound"] or pairs.baseline in pairs.unsound:
        return "answers disagree"
    if isnan(row["p"]):
        return "too little to test"
    if not (row["high"] < 1 or row["low"] > 1):
        return "no clear difference"
    # The side that gives up first is quick for that alone.
    side, stopped, who = ("lower", "stopped", "it")
    if row["low"] > 1:
        side, stopped, who = ("higher", "baseline_stopped", "the baseline")
    doubts = {
        f"only {who} stopped with no verdict on {row[stopped]:,}": row[stopped],
        f"the two were timed apart on {row['timed_apart']:,}": row["timed_apart"],
    }
    return ", but ".join([side, *(words for words, count in doubts.items() if count)])


def _interval(row: "pd.Series[Any]") -> str:
    return "" if isnan(row["low"]) else f"{number(row['low'])} to {number(row['high'])}"


def _table(name: str, caption: str, pairs: Pairs, ratios: pd.DataFrame, by: list[str]) -> Table:
    rows = [
        [
            _name(row),
            *("" if pd.isna(row[key]) else row[key] for key in by),
            f"{row['pairs']:,}",
            Cell(number(row["ratio"]), _interval(row), best=_finding(pairs, row) == "lower"),
            MISSING if isnan(row["p"]) else "<0.001" if row["p"] < 0.001 else f"{row['p']:.3f}",
            *(f"{row[key]:,}" for key in _CAVEATS),
            _finding(pairs, row),
        ]
        for _, row in ratios.iterrows()
    ]
    header = ["configuration", *by, "pairs", "ratio", "p", *_CAVEATS.values(), "finding"]
    return Table(name, caption, header, rows, 1 + len(by))


def _scatter(pairs: Pairs, configuration: str) -> Chart:
    figure, [axes] = panels(height=4.1, width=4.2)
    text = duration if pairs.metric in CLOCKS else number
    plots.scatter(
        axes, pairs.values(configuration), "verdict", text, min(pairs.limits, default=None)
    )
    name = marked(configuration, configuration in pairs.unsound)
    measure = measure_name(pairs.metric)
    axes.set_xlabel(f"{measure} of {label(_baseline(pairs))}", wrap=True)
    axes.set_ylabel(f"{measure} of {label(name)}", wrap=True)
    what = measure + (f" plus {number(pairs.shift)}" if pairs.shift else "")
    caption = f"Each board's {what}. Below the diagonal, {name} is lower."
    return Chart(f"scatter-{configuration}", caption, figure)
