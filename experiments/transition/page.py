"""reports/transition.md."""

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from boxsolve.plots import interval_lines, panels
from boxsolve.stats import shares, summary
from experiments.studies.page import RESAMPLES, ends, span

SWEEPS = {
    "rays": ("8×8 with 5 atoms", "rays shown"),
    "atoms": ("8×8, every ray shown", "atoms"),
}


def write(page, trials):
    """Fill the page, and return its finding."""
    boards = {
        "rays": by_board(trials[trials["rays"].notna()], "rays"),
        "atoms": by_board(trials[trials["density"].notna()], "atoms"),
    }
    found = {unit: by_step(some) for unit, some in boards.items()}
    rays, atoms = (peak(boards[unit], found[unit], unit) for unit in SWEEPS)
    lead = f"When an 8×8 box with 5 atoms shows only some of its rays, {rays}"
    page.say(
        "answer",
        f"**{lead}**",
        f"When an 8×8 box shows every ray and the number of atoms varies, {atoms}",
    )
    boxes = span([*found["rays"]["total"], *found["atoms"]["total"]], str)
    page.say("sample", f"Each point in the figure stands for {boxes} random boxes.")
    page.picture(
        "transition",
        "The share of unique boxes and the solver's effort, by rays shown and by atoms",
        figure(found),
    )
    return lead


def by_board(trials, axis):
    """Each board's `step`, whether it is `unique`, and its effort as a `log`, with seeds pooled."""
    each = pd.DataFrame(
        {
            "step": trials[axis].astype(int),
            "number": trials["number"],
            "unique": (trials["verdict"] == "unique").astype(float),
            "log": np.log1p(trials["stat_conflicts"].astype(float)),
        }
    )
    return each.groupby(["step", "number"], as_index=False).mean()


def by_step(boards):
    """The share that is unique, and the geometric mean `effort` from `least` to `most`."""
    steps = shares(boards, "step", "unique")
    logs = summary(boards, "step", "log")[["mean", "low", "high"]]
    steps[["effort", "least", "most"]] = np.exp(logs.to_numpy(float))
    return steps


def peak(boards, steps, unit):
    """Where effort is greatest, how surely, and where the share that is unique passes a half."""
    logs = boards.pivot(index="number", columns="step", values="log")
    draws = np.random.default_rng(0).integers(len(logs), size=(RESAMPLES, len(logs)))
    least, most = ends(logs.columns.to_numpy()[logs.to_numpy()[draws].mean(1).argmax(1)])
    top = steps.loc[steps["effort"].idxmax(), "step"]
    edge = ", at the end of the range that was tried" if top in logs.columns[[0, -1]] else ""
    hardest = f"the solver works hardest with {top} {unit}{edge} (95% interval {least} to {most})."
    above = (steps["share"] >= 0.5).to_numpy()
    turns = np.flatnonzero(above[1:] != above[:-1])
    if not len(turns):
        return f"{hardest} The share of unique boxes does not pass one half in that range."
    before, after = steps["step"].iloc[turns[0] : turns[0] + 2]
    apart = most < before or least > after
    return (
        f"{hardest} The share of unique boxes passes one half between {before} and {after} {unit}, "
        f"which {'lies outside' if apart else 'overlaps'} that interval."
    )


def figure(found):
    """A column for each sweep."""
    whole, axes = panels(2 * len(found), height=2.3, across=len(found), same=False)
    for place, (name, steps) in enumerate(found.items()):
        title, axis = SWEEPS[name]
        upper, lower = axes[place], axes[place + len(found)]
        steps = steps.assign(series="")
        interval_lines(upper, steps, "step", "series")
        efforts = steps.assign(low=steps["least"], high=steps["most"])
        interval_lines(lower, efforts, "step", "series", "effort")
        upper.set(title=title, xlabel="", ylabel="unique", ylim=(0, 1.03))
        upper.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        lower.set(xlabel=axis, ylabel="effort (conflicts + 1)", yscale="log")
        lower.set_ylim(
            10 ** np.floor(np.log10(steps["effort"].min())),
            10 ** np.ceil(np.log10(1.2 * steps["effort"].max())),
        )
        lower.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
        lower.yaxis.set_minor_formatter(NullFormatter())
        for panel in (upper, lower):
            panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return whole
