"""reports/uniqueness.md."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.ticker import MaxNLocator, PercentFormatter
from scipy import stats

from boxsolve.plots import COLOURS, panels
from boxsolve.stats import percent, shares
from experiments.studies.page import RESAMPLES, between, census, ends

SHOWN = (6, 8, 10, 12, 16, 20)
ATOMS = range(3, 16)
LEVELS = (0.9, 0.5)
LEAST_EXPECTED = 5
"""The chi-squared test needs about this many unique boxes expected, and as many others."""


def write(page, trials):
    """Fill the page, and return its finding."""
    sampled = shares(trials, ["rows", "atoms"], trials["verdict"] == "unique")
    exact = pd.DataFrame(
        {"rows": one["rows"], "atoms": one["atom_count"], "exact": one["unique"] / one["layouts"]}
        for one in census("blackbox")
    )
    cells = sampled.merge(exact, how="outer").astype(float).astype({"rows": int, "atoms": int})
    cells["best"] = cells["exact"].fillna(cells["share"])
    sizes = dict(list(cells.groupby("rows")))
    falls = pd.DataFrame(
        {
            level: {
                side: crossing(rows["atoms"], rows["best"], level) for side, rows in sizes.items()
            }
            for level in LEVELS
        }
    )
    half = falls[0.5].dropna().loc[6:]
    slope, start = np.polyfit(half.index, half, 1)
    miss = (half - slope * half.index - start).abs().max()
    slopes, starts = resampled_lines([sizes[side] for side in half.index])
    line = f"{slope:.2f} × side + {start:.1f}"
    classic = sizes[8].set_index("atoms")["best"]
    lead = f"""On an 8×8 grid, {percent(classic[5])} of the ways to place 5 atoms give a unique box.
        With {np.floor(half[8]) + 1:.0f} atoms, fewer than half do."""

    page.say(
        "answer",
        f"**{lead}**",
        f"""On square grids with a side of {half.index[0]} to {half.index[-1]} cells, half of all
        boxes are unique when the number of atoms is about **{line}**. The slope is
        {between(slope, *ends(slopes), "{:.2f}".format)} and the constant is
        {between(start, *ends(starts), "{:.1f}".format)}, with their 95% intervals in brackets. That
        line is within {np.ceil(10 * miss) / 10} atoms of the estimate for each size, and it is
        untested on other sizes.""",
    )
    page.figure("uniqueness", figure(sizes, falls))
    page.table(
        "shares",
        ["Atoms", *(f"{side}×{side}" for side in SHOWN)],
        [
            *([atoms, *(cell(sizes[side], atoms) for side in SHOWN)] for atoms in ATOMS),
            ["Boxes in each sample", *(f"{sizes[side]['total'].max():,.0f}" for side in SHOWN)],
        ],
    )
    page.say("agreement", agreement(cells.dropna(subset=["exact", "share"])))
    return lead


def crossing(counts, unique, level):
    """The atom count at which the share first falls through a level, by linear interpolation."""
    for (atoms, above), (_, below) in pairwise(zip(counts, unique, strict=True)):
        if above >= level > below:
            return atoms + (above - level) / (above - below)
    return np.nan


def resampled_lines(sizes):
    """The slopes and constants of lines fitted to redrawn samples. Exact shares stay put."""
    rng, halves = np.random.default_rng(0), []
    for rows in sizes:
        total, exact = rows["total"].fillna(1).to_numpy(int), rows["exact"].to_numpy()
        drawn = rng.binomial(total, rows["best"], (RESAMPLES, len(rows))) / total
        redrawn = np.where(np.isnan(exact), drawn, exact)
        halves.append([crossing(rows["atoms"], each, 0.5) for each in redrawn])
    whole = np.array(halves)[:, ~np.isnan(halves).any(axis=0)]
    return np.polyfit([rows["rows"].iloc[0] for rows in sizes], whole, 1)


def cell(rows, atoms):
    """An exact share in bold, or a sampled one with the longer arm of its interval."""
    for row in rows[rows["atoms"] == atoms].itertuples():
        if not np.isnan(row.exact):
            return f"**{percent(row.exact).rstrip('%')}**"
        margin = max(row.high - row.share, row.share - row.low)
        return f"{100 * row.share:.1f}&nbsp;±{100 * margin:.1f}"
    return ""


def agreement(both):
    """How the samples compare with the census, where there are both."""
    inside = both["exact"].between(both["low"], both["high"])
    expected = both["total"] * both["exact"]
    tested = np.minimum(expected, both["total"] - expected) >= LEAST_EXPECTED
    squares = ((both["hits"] - expected) ** 2 / (expected * (1 - both["exact"])))[tested]
    return f"""For {len(both)} combinations of size and number of atoms, there is both a sample and
        an exact count. The exact share lies inside the sample's 95% interval for {inside.sum()} of
        them, where {0.95 * len(both):.0f} would be expected. A χ² test of the differences gives
        p = {stats.chi2.sf(squares.sum(), len(squares)):.2f}, over the {len(squares)} samples that
        should hold at least {LEAST_EXPECTED} unique boxes and as many others."""


def figure(sizes, falls):
    """The shares, and where they fall through each level."""
    whole, (curves, points) = panels(2, same=False)
    whole.axes[0].get_gridspec().set_width_ratios([5, 3])
    for side, shade in zip(SHOWN, np.linspace(0, 0.85, len(SHOWN)), strict=True):
        rows, colour = sizes[side], colormaps["viridis"](shade)
        exact, sampled = rows[rows["exact"].notna()], rows[rows["exact"].isna()]
        curves.plot(rows["atoms"], rows["best"], color=colour, label=f"{side}×{side}")
        curves.vlines(sampled["atoms"], sampled["low"], sampled["high"], color=colour, lw=1)
        curves.plot(exact["atoms"], exact["best"], "o", color=colour, ms=5)
        curves.plot(sampled["atoms"], sampled["best"], "o", color=colour, ms=4.5, mfc="white")
    curves.plot([], [], "o", color="#9aa0a6", ms=5, label="exact")
    curves.plot([], [], "o", color="#9aa0a6", ms=4.5, mfc="white", label="sampled")
    curves.set(title="Random boxes with exactly one solution", xlabel="atoms", ylim=(0, 1.03))
    curves.yaxis.set_major_formatter(PercentFormatter(1))
    curves.legend(loc="lower left")
    for level, colour in zip(LEVELS[::-1], COLOURS, strict=False):
        points.plot(falls[level].dropna(), "o-", ms=4, color=colour, label=f"{level:.0%} unique")
    points.set(title="Atoms at which the share falls to…", xlabel="side of the box", ylim=(0, None))
    points.legend(loc="lower right")
    for axis in (curves.xaxis, points.xaxis, points.yaxis):
        axis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 10]))
    return whole
