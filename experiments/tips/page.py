"""reports/tips.md."""

import numpy as np
import pandas as pd
from matplotlib.ticker import PercentFormatter
from scipy import stats

from boxsolve.plots import interval_lines, panels
from boxsolve.stats import wilson
from experiments.studies.page import between, times

TIPS = {
    "opposite": "Straight across means no turn",
    "one_turn": "A neighbouring side means one turn",
    "reflection": "R means an atom by the entry",
    "hit_on_line": "H means an atom on the line",
    "hit_straight": "H means no turn first",
    "confirmed": "One more port confirms an atom",
    "knight": "A knight's pair returns a ray",
}
CONFIDENCE = 0.95
ABOUT_RAYS = ("opposite", "one_turn", "reflection", "hit_on_line", "hit_straight")


def write(page, trials):
    """Fill the page, and return its finding."""
    shapes = dict(list(trials.groupby(["rows", "size", "atoms"])))
    classic = shapes[8, "8x8", 5]
    wrong = {tip: rate(classic, tip)[0] for tip in TIPS}
    fooled = sum(classic[f"{tip}_misleads"] for tip in ABOUT_RAYS) > 0
    lead = f"""On {fooled.mean():.0%} of unique 8×8 boxes with 5 atoms, at least one ray breaks a
        tip about what its result means."""

    page.say(
        "answer",
        f"""**{lead}** In boxes of that size, {wrong["reflection"]:.0%} of reflected rays have no
        atom beside the cell where they would enter, and {wrong["hit_on_line"]:.0%} of the rays that
        hit an atom have none in the row or column that they were fired along.""",
    )
    chosen = [shapes[5, "5x5", 3], classic, shapes[12, "12x12", 10]]
    page.table(
        "presets",
        ["Tip", *(f"{times(one['size'].iloc[0])}, {one['atoms'].iloc[0]} atoms" for one in chosen)],
        [
            *([name, *(between(*rate(one, tip)) for one in chosen)] for tip, name in TIPS.items()),
            ["Boxes in the sample", *(f"{len(one):,}" for one in chosen)],
        ],
    )
    page.figure("tips", figure(trials[trials["rows"] == 8]))
    return lead


def rate(boxes, tip):
    """The share of a tip's cases that are wrong, and its interval.

    The cases in one box are not independent, so this is a ratio estimate over boxes. Where no box
    differs from the rest, the bound comes from the number of boxes to which the tip applies.
    """
    wrong, cases = (boxes[f"{tip}_{count}"].to_numpy(float) for count in ("misleads", "applies"))
    if not cases.any():
        return np.nan, np.nan, np.nan
    ratio = wrong.sum() / cases.sum()
    if ratio in (0, 1):
        tried = np.count_nonzero(cases)
        return ratio, *wilson(ratio * tried, tried)
    error = stats.sem(wrong - ratio * cases) / cases.mean()
    margin = error * stats.t.ppf((1 + CONFIDENCE) / 2, len(boxes) - 1)
    return ratio, max(ratio - margin, 0), min(ratio + margin, 1)


def figure(boxes):
    """Each tip against the number of atoms. The knight's is off the scale of the others."""
    rates = pd.DataFrame(
        [
            (name, atoms, *rate(some, tip))
            for tip, name in TIPS.items()
            if tip != "knight"
            for atoms, some in boxes.groupby("atoms")
        ],
        columns=["tip", "atoms", "share", "low", "high"],
    )
    whole, (axes,) = panels(height=3.4)
    interval_lines(axes, rates, "atoms", "tip")
    axes.set(title="How often a tip is wrong on unique 8×8 boxes", ylim=(0, None))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    whole.legend(loc="outside right center")
    return whole
