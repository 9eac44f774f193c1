"""reports/transition.md."""

import numpy as np
import pandas as pd
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter, PercentFormatter

from boxsolve.plots import interval_lines, panels
from boxsolve.stats import shares, summary
from experiments.studies.page import RESAMPLES, between, ends
from experiments.studies.ratios import figures

SWEEPS = {
    "rays": ("8×8 with 5 atoms", "rays shown", "Unique"),
    "density": ("8×8, every ray shown", "atoms", "Unique"),
    "par": ("Medium chambers", "par", "One shortest plan"),
}


def write(page, trials):
    """Fill the page, and return its finding."""
    chambers = trials[trials["game"] == "nucleus"]
    boards = {
        "rays": by_board(trials[trials["rays"].notna()], "rays"),
        "density": by_board(trials[trials["density"].notna()], "atoms"),
        "par": by_board(chambers, "par"),
    }
    found = {name: by_step(some) for name, some in boards.items()}
    for name, steps in found.items():
        _, axis, unique = SWEEPS[name]
        rows = [
            [
                row.step,
                row.total,
                between(row.share, row.low, row.high),
                between(row.effort, row.least, row.most, "{:,.0f}".format),
            ]
            for row in steps.itertuples()
        ]
        page.table(name, [axis.capitalize(), "Boards", unique, "Conflicts + 1"], rows)
    rays, density = (
        peak(boards[name], found[name], unit)
        for name, unit in (("rays", "rays"), ("density", "atoms"))
    )
    first, last = found["par"].iloc[0], found["par"].iloc[-1]
    lead = f"On 8×8 boxes with 5 atoms, CaDiCaL's effort {rays}."
    page.say(
        "answer",
        f"**{lead}** With every ray shown and the atoms varied, it {density}.",
        f"""On Medium chambers, the solver meets about {figures(first.effort - 1)} conflicts at
        par {first.step:.0f}, and about {figures(last.effort - 1)} at par {last.step:.0f}.""",
    )
    page.picture(
        "transition",
        "The share that is unique, above the solver's effort, over rays shown, atoms and par",
        figure(found),
    )
    return lead


def by_board(trials, axis):
    """Each board's `step`, whether it is `unique`, and its effort as a `log`, with seeds pooled."""
    is_box = trials["game"] == "blackbox"
    one_plan = trials["shortest_plans"].astype(float).map(lambda plans: plans == 1, "ignore")
    conflicts = trials["stat_conflicts"].astype(float).fillna(0).where(trials["engine"] == "sat")
    each = pd.DataFrame(
        {
            "step": trials[axis].astype(int),
            "number": trials["number"],
            "unique": (trials["verdict"] == "unique").where(is_box, one_plan).astype(float),
            "log": np.log1p(conflicts),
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
    top = steps.loc[steps["effort"].idxmax()]
    edge = ", the end of the sweep" if top.step in logs.columns[[0, -1]] else ""
    above = (steps["share"] >= 0.5).to_numpy()
    turns = np.flatnonzero(above[1:] != above[:-1])
    half = "The share that is unique does not pass a half in this sweep"
    if len(turns):
        half = "Half are unique somewhere between {} and {} ".format(
            *steps["step"].iloc[turns[0] :]
        )
        half += unit
    return (
        f"is greatest at {top.step:.0f} {unit} (95% interval {least} to {most}){edge}, where "
        f"{top.share:.0%} of boxes are unique. {half}"
    )


def figure(found):
    """A column for each sweep."""
    whole, axes = panels(2 * len(found), height=2.3, across=len(found), same=False)
    for place, (name, steps) in enumerate(found.items()):
        title, axis, unique = SWEEPS[name]
        upper, lower = axes[place], axes[place + len(found)]
        steps = steps.assign(series="")
        interval_lines(upper, steps, "step", "series")
        efforts = steps.assign(low=steps["least"], high=steps["most"])
        interval_lines(lower, efforts, "step", "series", "effort")
        upper.set(title=title, xlabel="", ylabel=unique.lower(), ylim=(0, 1.03))
        upper.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        lower.set(xlabel=axis, ylabel="conflicts + 1", yscale="log")
        lower.set_ylim(
            10 ** np.floor(np.log10(steps["effort"].min())),
            10 ** np.ceil(np.log10(1.2 * steps["effort"].max())),
        )
        lower.yaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.0f}"))
        lower.yaxis.set_minor_formatter(NullFormatter())
        for panel in (upper, lower):
            panel.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    return whole
