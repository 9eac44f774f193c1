"""The section of a report that sets the effort of solving beside the share of fit boards."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from boxsolve.analysis import plots
from boxsolve.analysis.blocks import Cell, Chart, Section, Table, share_cell
from boxsolve.analysis.figures import is_wide, panels
from boxsolve.analysis.statistics import CLOCKS, shares, timings
from boxsolve.analysis.sweep import GROUP, SETUP, Sweep, label, measure_name
from boxsolve.core.numbers import MISSING, duration, number
from boxsolve.core.verdict import Verdict

_MADE_FOR_IT = ("rays", "density", "asked_par")
_FIT = [verdict.value for verdict in Verdict if verdict.fit]
_MOST_COLUMNS = 4


def swept_axis(sweep: Sweep) -> str | None:
    """The axis along which boards may turn from fit to unfit, if the run has one."""
    if sweep.task not in ("solve", "verify"):
        return None
    for key in (key for key in _MADE_FOR_IT if key in sweep.board_axes):
        return key
    if sweep.boards["verdict"].isin(_FIT).nunique() > 1:
        for key in sweep.free_axes:
            if len(steps := sweep.trials[key].cat.categories) > 2 and _are_numbers(steps):
                return key
    return None


def transition_section(sweep: Sweep, metric: str) -> Iterator[Section]:
    """The share and the median effort, on one axis."""
    if not (x := swept_axis(sweep)):
        return
    trials, boards = (each[each[x].notna()] for each in (sweep.trials, sweep.boards))
    others = [key for key in sweep.free_axes if key != x and trials[key].nunique(dropna=False) > 1]
    fit = " or ".join(each for each in _FIT if (boards["verdict"] == each).any()) or "fit"
    limit = sweep.time_limit if metric in CLOCKS else None
    text = duration if metric in CLOCKS else number
    trials, boards = (
        each.assign(**{_PANEL: sweep.labels(each, others)}) for each in (trials, boards)
    )
    share = _shares(boards, [_PANEL, x, GROUP])
    effort = timings(
        trials[trials[metric].notna() | (trials["status"] != "ok")],
        [_PANEL, x, GROUP, SETUP],
        limit,
        metric,
    )

    names = list(trials[_PANEL].cat.categories)
    drawn = names[: _MOST_COLUMNS if is_wide() else 1]
    figure, grid = panels(2 * len(drawn), height=2.5, across=len(drawn), same=False)
    for name, top, bottom in zip(drawn, grid, grid[len(drawn) :], strict=False):
        plots.interval_lines(top, _placed(share[share[_PANEL] == name], x), x, _PANEL)
        for drawing in (*top.lines, *top.collections):  # the legend's colours are the engines'
            drawing.set(color="dimgrey")
        plots.effort_lines(
            bottom, _placed(effort[effort[_PANEL] == name], x), x, SETUP, text, limit
        )
        top.set(title=name if others else "", xlabel="", ylim=(-0.03, 1.03))
        _share_scales(top, bottom, grid[len(drawn)], trials[x].cat.categories)
    grid[0].set_ylabel(fit)
    grid[len(drawn)].set_ylabel(f"median {measure_name(metric)}")
    plots.legend_above(grid[len(drawn) :])
    figure.supxlabel(label(x), size="medium")

    setups = list(trials[SETUP].cat.categories)
    medians = {(row[GROUP], row[SETUP]): row["median"] for _, row in effort.iterrows()}
    rows: list[list[Cell | str]] = [
        [
            row[GROUP],
            f"{row['total']:,}",
            share_cell(row),
            *(
                text(medians[key]) if (key := (row[GROUP], name)) in medians else MISSING
                for name in setups
            ),
        ]
        for _, row in share.iterrows()
    ]
    caption = (
        f"Above, the share that is {fit}, with its 95% interval. Below, the median of "
        f"{measure_name(metric)}, in a band between the quartiles."
    )
    if len(names) > len(drawn):
        caption += f" The table has all {len(names):,} groups."
    yield Section(
        f"Effort and verdicts by {x}",
        "A board that no trial settled widens the share's interval upward. An unsolved trial "
        "counts as dearer than any other, so a median that falls among them is not given.",
        [
            Chart("transition", caption, figure),
            Table(
                "transition",
                f"The share, and the median of {measure_name(metric)}",
                ["boards", "n", fit, *setups],
                rows,
            ),
        ],
    )


_PANEL = "\0panel"


def _shares(boards: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    surely = boards["verdict"].isin(_FIT)
    perhaps = surely | (boards["verdict"] == Verdict.UNKNOWN)
    return shares(boards, by, surely).assign(high=shares(boards, by, perhaps)["high"])


def _are_numbers(steps: pd.Index) -> bool:
    return is_numeric_dtype(steps) and not is_bool_dtype(steps)


def _placed(table: pd.DataFrame, x: str) -> pd.DataFrame:
    """The table with numbers for `x`. Steps that are none, such as "8-15", are evenly spaced."""
    steps = table[x]
    at = steps.astype(float) if _are_numbers(steps.cat.categories) else steps.cat.codes
    return table.assign(**{x: at})


def _share_scales(top: Axes, bottom: Axes, first_bottom: Axes, steps: pd.Index) -> None:
    top.sharex(bottom)
    if bottom is not first_bottom:
        bottom.sharey(first_bottom)
    if not _are_numbers(steps):
        bottom.set_xticks(range(len(steps)), list(map(label, steps)))
    elif all(step % 1 == 0 for step in steps):
        bottom.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    top.autoscale(axis="x")
    bottom.autoscale(axis="y")
