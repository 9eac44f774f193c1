"""The section of a report that tells how long the trials took, engine by engine."""

from math import inf
from typing import Any

import pandas as pd

from boxsolve.analysis import plots
from boxsolve.analysis.blocks import Cell, Chart, Section, Table
from boxsolve.analysis.figures import panels
from boxsolve.analysis.statistics import solving_times, timings
from boxsolve.analysis.sweep import GROUP, SETUP, Sweep, label
from boxsolve.core.numbers import MISSING, duration
from boxsolve.core.terminal import counted

_MOST_PANELS = 9


def speed_section(sweep: Sweep) -> Section:
    """PAR2 tables, a cactus plot, and how the times grow with the boards."""
    trials, limit = sweep.trials, sweep.time_limit
    setups = len(trials[SETUP].cat.categories)
    instance = [*sweep.instance, "repeat"]
    tried_by = trials.groupby(instance, observed=True, dropna=False)[SETUP].transform("nunique")
    common = trials[tried_by >= setups]
    text = (
        f"PAR2 is the mean time, where a trial that was not solved within {duration(limit)} "
        "is charged twice that."
        if limit
        else "There was no time limit, so PAR2 is the mean time, and a failure leaves it undefined."
    )
    if common.empty:
        common = trials
        text += " No board was tried on every engine, so compare them group by group."
    elif len(common) < len(trials):
        shared = counted(len(common) // setups, "trial")
        text += f" The first table and plot cover the {shared} that every engine had."
    section = Section("Engines" if setups > 1 else "Time", text + _agreement(sweep))
    section.blocks.append(_overall(common, limit))
    times = solving_times(common, limit)
    if (times < inf).any() and (setups > 1 or sweep.task in ("solve", "verify")):
        figure, grid = panels()
        by_setup = times.groupby(common[SETUP], observed=True)
        plots.cactus(grid[0], {str(name): each for name, each in by_setup}, limit)
        plots.legend_above(grid)
        caption = "Cactus plot: the trials solved within each time. Lower and longer is better."
        section.blocks += [Chart(caption, figure), *_scaling(sweep)]
    if sweep.board_axes:
        section.blocks.append(_by_group(sweep))
    return section


def _agreement(sweep: Sweep) -> str:
    """How many puzzles two engines settled, and on how many they differ."""
    if sweep.task not in ("solve", "verify") or "finished_by" not in sweep.findings:
        return ""
    trials = sweep.trials[sweep.trials["status"] == "ok"]
    engines = trials[["puzzle_id"]].assign(engine=trials["finished_by"].str.split("+"))
    checked = engines.explode("engine").groupby("puzzle_id")["engine"].nunique() > 1
    disputed = sweep.trials["puzzle_id"][sweep.trials["disputed"]].nunique()
    if not checked.any():
        return ""
    return (
        f" Two engines or more settled {counted(int(checked.sum()), 'distinct puzzle')}, "
        f"and there {'was' if disputed == 1 else 'were'} {counted(disputed, 'disagreement')}."
    )


def _overall(trials: pd.DataFrame, limit: float | None) -> Table:
    found = timings(trials, SETUP, limit).sort_values("par2", kind="stable")
    broken = trials["status"].isin(["error", "crashed", "disagreement"])
    errors = broken.groupby(trials[SETUP], observed=True).sum()
    rows = [
        [
            row[SETUP],
            f"{row['trials']:,}",
            f"{row['solved']:,}",
            f"{row['trials'] - row['solved'] - errors[row[SETUP]]:,}",
            f"{errors[row[SETUP]]:,}",
            _median(row, limit),
            Cell(duration(row["par2"]), best=len(found) > 1 and place == 0),
        ]
        for place, (_, row) in enumerate(found.iterrows())
    ]
    header = ["engine", "trials", "solved", "time-outs", "errors", "median", "PAR2"]
    return Table("All boards, best first", header, rows)


def _median(row: "pd.Series[Any]", limit: float | None) -> str:
    return f"> {duration(limit)}" if row["median"] == inf and limit else duration(row["median"])


def _by_group(sweep: Sweep) -> Table:
    setups = list(sweep.trials[SETUP].cat.categories)
    found = timings(sweep.trials, [GROUP, SETUP], sweep.time_limit)
    rows: list[list[Cell | str]] = []
    for group, part in found.groupby(GROUP, observed=True):
        cells = {
            row[SETUP]: Cell(
                duration(row["par2"]),
                f"{row['solved']:,} of {row['trials']:,}",
                best=row["solved"] and len(part) > 1 and row["par2"] == part["par2"].min(),
            )
            for _, row in part.iterrows()
        }
        rows.append([str(group), *(cells.get(setup, Cell(MISSING)) for setup in setups)])
    return Table("PAR2 by group, with the trials solved", ["boards", *setups], rows)


def _scaling(sweep: Sweep) -> list[Chart]:
    """Time against the first axis of the boards' shape, in a panel for each value of the others."""
    axes = [key for key in sweep.free_axes if key not in ("file", "fit_only", *sweep.variations)]
    if not axes:
        return []
    x, trials = axes[0], sweep.trials
    others = [key for key in sweep.free_axes if key != x]
    panel = sweep.labels(trials, others)
    sparse = trials[x].groupby(pd.Series(panel, trials.index), observed=True).nunique().median() < 2
    if sparse or len(panel.categories) > _MOST_PANELS:
        panel, others = sweep.labels(trials, []), []
    steps = trials.assign(**{x: sweep.labels(trials, [x])})
    count = len(panel.categories)
    figure, grid = panels(count, height=3.4 if count <= 2 else 2.7)
    for each, name in zip(grid, panel.categories, strict=True):
        found = timings(steps[panel == name], [x, SETUP], sweep.time_limit)
        plots.scaling(each, found, x, SETUP, sweep.time_limit)
        each.set_title(name if others else "")
    plots.legend_above(grid)
    figure.supxlabel(label(x), size="medium")
    caption = f"Median time by {x}, in a band between the quartiles."
    if (solving_times(trials, sweep.time_limit) == inf).any():
        caption += " A hollow mark on the dashed limit means that most trials were not solved."
    return [Chart(caption, figure)]
