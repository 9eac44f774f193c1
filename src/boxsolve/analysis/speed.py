"""The sections of a report that tell what the trials cost, by engine and along an axis."""

from collections.abc import Iterator
from math import inf
from typing import Any

import pandas as pd

from boxsolve.analysis import plots
from boxsolve.analysis.blocks import Cell, Chart, Section, Table, share_cell
from boxsolve.analysis.figures import is_wide, panels
from boxsolve.analysis.pairing import APART, pair, settled_verdicts, stopped_early
from boxsolve.analysis.statistics import CLOCKS, shares, solving_times, timings
from boxsolve.analysis.sweep import FIT, GROUP, SETUP, Sweep, label, measure_name, parts_of
from boxsolve.core.numbers import MISSING, duration, number
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

_MOST_PANELS, _MOST_COLUMNS = 9, 4
_PANEL = "\0panel"


def speed_section(sweep: Sweep) -> Section:
    """PAR2 tables, a cactus plot, and how the times grow with the boards."""
    trials, limit = sweep.trials, sweep.time_limit
    setups = len(sweep.setups)
    instance = [*sweep.instance, "repeat"]
    tried_by = trials.groupby(instance, observed=True, dropna=False)[SETUP].transform("nunique")
    common = trials[tried_by >= setups]
    text = f"Every time is {CLOCKS[sweep.clock]}. " + (
        f"PAR2 is the mean, where a trial that was not solved within {duration(limit)} "
        "is charged twice that."
        if limit
        else "There was no time limit, so PAR2 is the mean, and a failure leaves it undefined."
    )
    if common.empty:
        common = trials
        text += " No board was tried on every engine, so compare them group by group."
    elif len(common) < len(trials):
        shared = counted(len(common.drop_duplicates(sweep.instance)), "puzzle")
        text += f" The first table and plot cover the {shared} that every engine had."
    if "solver_seed" in trials and (seeds := trials["solver_seed"].nunique()) > 1:
        text += f" The trials of {seeds:,} solver seeds are pooled."
    if (trials["status"] == "disagreement").any():
        text += " An answer that is wrong or in dispute counts as an error."
    if late := ((trials["status"] == "ok") & (trials[sweep.clock] > (limit or inf))).sum():
        text += f" The time-outs here include {counted(int(late), 'trial')} that answered too late."
    if stopped_early(trials).any():
        text += " A trial that stopped at its limit or max_pulses with no verdict counts as solved."
    if trials.groupby(SETUP, observed=True)["started"].min().nunique() > 1:
        text += f" {APART}"
    if setups > 1:
        text += " The lowest PAR2 is bold only where paired comparisons put it ahead of all others."
    section = Section("Engines" if setups > 1 else "Time", text + _agreement(sweep))
    section.blocks += [_overall(sweep, common), *_building_and_solving(sweep, common)]
    verdicts = settled_verdicts(trials, sweep.instance)
    if verdicts.nunique() > 1:
        section.blocks.append(_by_group(sweep, "verdict", trials.assign(**{GROUP: verdicts})))
    times = solving_times(common, limit, sweep.clock)
    if (times < inf).any() and (setups > 1 or sweep.task in ("solve", "verify")):
        figure, grid = panels()
        by_setup = times.groupby(common[SETUP], observed=True)
        plots.cactus(grid[0], {str(name): each for name, each in by_setup}, limit)
        grid[0].set_ylabel(CLOCKS[sweep.clock])
        plots.legend_above(grid)
        caption = "Cactus plot: the trials solved within each time. Lower and longer is better."
        section.blocks += [Chart("cactus", caption, figure), *_scaling(sweep)]
    if sweep.board_axes:
        section.blocks.append(_by_group(sweep, "group", trials))
    return section


def _agreement(sweep: Sweep) -> str:
    """How many puzzles two engines settled, and on how many they differ."""
    if sweep.task not in ("solve", "verify") or "finished_by" not in sweep.findings:
        return ""
    trials = sweep.trials[sweep.trials["status"] == "ok"]
    engines = trials[["id"]].assign(engine=trials["finished_by"].str.split("+"))
    checked = engines.explode("engine").groupby("id")["engine"].nunique() > 1
    disputed = sweep.trials["id"][sweep.trials["disputed"]].nunique()
    if not checked.any():
        return ""
    return (
        f" Two engines or more settled {counted(int(checked.sum()), 'distinct puzzle')}, "
        f"and there {'was' if disputed == 1 else 'were'} {counted(disputed, 'disagreement')}."
    )


def _winners(sweep: Sweep, trials: pd.DataFrame, found: pd.DataFrame) -> set[tuple[Any, str]]:
    """Each group with the setup of lowest PAR2, if its interval against every other excludes 1."""
    trials = trials[~trials["unsound"]]
    if trials[SETUP].nunique() < 2 or (trials["status"] == "disagreement").any():
        return set()
    found = found[found[SETUP].isin(trials[SETUP])]
    leaders = found.sort_values("par2", kind="stable").drop_duplicates(GROUP)
    winners = set()
    for leader, led in leaders.groupby(SETUP, observed=True):
        ratios = pair(trials, str(leader), sweep.clock, GROUP).ratios()
        for group in led[GROUP] if GROUP in ratios else ():
            rows = ratios[ratios[GROUP] == group]
            behind = (rows["low"] > 1) & (rows["baseline_stopped"] + rows["timed_apart"] == 0)
            if 0 < behind.sum() == (found[GROUP] == group).sum() - 1:
                winners.add((group, str(leader)))
    return winners


def _overall(sweep: Sweep, trials: pd.DataFrame) -> Table:
    trials, limit = trials.assign(**{GROUP: ""}), sweep.time_limit
    found = timings(trials, [GROUP, SETUP], limit, sweep.clock).sort_values("par2", kind="stable")
    winners = _winners(sweep, trials, found)
    broken = trials["status"].isin(["error", "crashed", "disagreement"])
    errors = broken.groupby(trials[SETUP], observed=True).sum()
    stopped = stopped_early(trials).groupby(trials[SETUP], observed=True).sum()
    asides = {setup: f"{count:,} with no verdict" for setup, count in stopped.items() if count}
    rows = [
        [
            row[SETUP],
            f"{row['trials']:,}",
            Cell(f"{row['solved']:,}", asides.get(row[SETUP], "")),
            f"{row['trials'] - row['solved'] - errors[row[SETUP]]:,}",
            f"{errors[row[SETUP]]:,}",
            _median(row, limit),
            Cell(duration(row["par2"]), best=("", row[SETUP]) in winners),
        ]
        for _, row in found.iterrows()
    ]
    header = ["engine", "trials", "solved", "time-outs", "errors", "median", "PAR2"]
    return Table("times", f"All boards in {CLOCKS[sweep.clock]}, lowest PAR2 first", header, rows)


def _building_and_solving(sweep: Sweep, trials: pd.DataFrame) -> list[Table]:
    """How the constraint engines' time divides, as a slow model can hide a quick search."""
    parts = parts_of(sweep.clock)
    if not all(column in trials for column in parts.values()):
        return []
    columns = [*parts.values(), sweep.clock]
    groups = trials.dropna(subset=columns).groupby(SETUP, observed=True)[columns]
    rows = [
        [str(setup), f"{len(some):,}", *map(duration, some.astype(float).mean())]
        for setup, some in groups
    ]
    caption = f"Mean {CLOCKS[sweep.clock]} in building models and in solving them, with time-outs"
    header = ["engine", "trials", *parts, "whole trial"]
    return [Table("times-by-part", caption, header, rows)] if rows else []


def _median(row: "pd.Series[Any]", limit: float | None) -> str:
    return f"> {duration(limit)}" if row["median"] == inf and limit else duration(row["median"])


def _by_group(sweep: Sweep, what: str, trials: pd.DataFrame) -> Table:
    found = timings(trials, [GROUP, SETUP], sweep.time_limit, sweep.clock)
    winners = _winners(sweep, trials, found)
    cells = {
        (group, setup): Cell(duration(par2), f"{solved:,} of {total:,}", (group, setup) in winners)
        for group, setup, par2, solved, total in found[
            [GROUP, SETUP, "par2", "solved", "trials"]
        ].to_numpy()
    }
    rows = [
        [str(group), *(cells.get((group, setup), MISSING) for setup in sweep.setups)]
        for group in found[GROUP].unique()
    ]
    caption = f"PAR2 by {what} in {CLOCKS[sweep.clock]}, with the trials solved"
    return Table(f"times-by-{what}", caption, ["boards", *sweep.setups], rows)


def _scaling(sweep: Sweep) -> list[Chart]:
    """Time against the first axis of the boards' shape, in a panel for each value of the others."""
    axes = [key for key in sweep.free_axes if key not in ("file", "fit_only", *sweep.variations)]
    if not axes or axes[0] == _transition_axis(sweep):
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
        found = timings(steps[panel == name], [x, SETUP], sweep.time_limit, sweep.clock)
        plots.scaling(each, found, x, SETUP, sweep.time_limit)
        each.set_title(name if others else "")
    plots.legend_above(grid)
    figure.supxlabel(label(x), size="medium")
    figure.supylabel(CLOCKS[sweep.clock], size="medium")
    caption = f"Median {CLOCKS[sweep.clock]} by {x}, in a band between the quartiles."
    if (solving_times(trials, sweep.time_limit, sweep.clock) == inf).any():
        caption += " A hollow mark on the dashed limit means that most trials were not solved."
    return [Chart("scaling", caption, figure)]


def _transition_axis(sweep: Sweep) -> str | None:
    """The axis along which boards may turn from fit to unfit, if the run has one."""
    axes: list[str] = [key for key in ("rays", "density", "asked_par") if key in sweep.board_axes]
    if sweep.boards["verdict"].isin(FIT).nunique() > 1:
        steps = {key: sweep.trials[key].cat.categories for key in sweep.free_axes}
        axes += [key for key, each in steps.items() if len(each) > 2 and plots.are_numbers(each)]
    return axes[0] if axes and sweep.task in ("solve", "verify") else None


def transition_section(sweep: Sweep, metric: str) -> Iterator[Section]:
    """The share of fit boards above the median effort, on one axis."""
    if not (x := _transition_axis(sweep)):
        return
    trials, boards = (each[each[x].notna()] for each in (sweep.trials, sweep.boards))
    others = [key for key in sweep.free_axes if key != x and trials[key].nunique(dropna=False) > 1]
    trials, boards = (t.assign(**{_PANEL: sweep.labels(t, others)}) for t in (trials, boards))
    fit = " or ".join(each for each in FIT if (boards["verdict"] == each).any()) or "fit"
    limit, text = (sweep.time_limit, duration) if metric in CLOCKS else (None, number)
    by, measure = [_PANEL, x, GROUP], measure_name(metric)
    share = shares(boards, by, boards["verdict"].isin(FIT))
    share["high"] = shares(boards, by, boards["verdict"].isin([*FIT, Verdict.UNKNOWN]))["high"]
    measured = trials[trials[metric].notna() | (trials["status"] != "ok")]
    effort = timings(measured, [*by, SETUP], limit, metric)

    names = list(trials[_PANEL].cat.categories)
    drawn = names[: _MOST_COLUMNS if is_wide() else 1]
    figure, grid = panels(2 * len(drawn), height=2.5, across=len(drawn), same="row")
    tops, bottoms = grid[: len(drawn)], grid[len(drawn) :]
    for name, top, bottom in zip(drawn, tops, bottoms, strict=True):
        plots.interval_lines(top, share[share[_PANEL] == name], x, _PANEL)
        for drawing in (*top.lines, *top.collections):  # the legend's colours are the engines'
            drawing.set(color="dimgrey")
        top.set(title=name if others else "", xlabel="", ylim=(-0.03, 1.03))
        plots.scaling(bottom, effort[effort[_PANEL] == name], x, SETUP, limit, text)
    tops[0].set_ylabel(fit)
    bottoms[0].set_ylabel(f"median {measure}")
    plots.legend_above(bottoms)
    figure.supxlabel(label(x), size="medium")
    caption = (
        f"Above, the share that is {fit}, with its 95% interval. "
        f"Below, the median of {measure}, in a band between the quartiles."
    )
    if len(names) > len(drawn):
        caption += f" The table has all {len(names):,} groups."

    medians = {(row[GROUP], row[SETUP]): text(row["median"]) for _, row in effort.iterrows()}
    rows = [
        [row[GROUP], f"{row['total']:,}", share_cell(row)]
        + [medians.get((row[GROUP], setup), MISSING) for setup in sweep.setups]
        for _, row in share.iterrows()
    ]
    header = ["boards", "n", fit, *sweep.setups]
    table = Table("transition", f"The share, and the median of {measure}", header, rows)
    note = (
        "A board that no trial settled widens the share's interval upward. An unsolved trial "
        "counts as dearer than any other, so a median that falls among them is not given."
    )
    yield Section(
        f"Effort and verdicts by {x}", note, [Chart("transition", caption, figure), table]
    )
