"""reports/rays.md."""

import numpy as np
from matplotlib.ticker import MaxNLocator, PercentFormatter

from boxsolve.plots import COLOURS, interval_lines, panels
from boxsolve.stats import summary
from experiments.studies.page import mean, span, times

WAYS = {"fewest": "Fewest", "minimal": "Minimal", "at_random": "At random", "all_rays": "All rays"}


def write(page, trials):
    """Fill the page, and return its finding."""
    shapes = trials.groupby(["rows", "size", "atoms"])
    classic = shapes.get_group((8, "8x8", 5))
    usual = classic[list(WAYS)].mean()
    each_atom = shapes["fewest"].mean() / shapes["atoms"].first()
    lead = f"""A unique 8×8 box with 5 atoms has {usual["all_rays"]:.0f} rays on average, and
        {usual["fewest"]:.1f} of them are enough to keep it unique if they are chosen with the
        answer known."""

    page.say(
        "answer",
        f"""**{lead}** If the rays are fired in a random order, it takes {usual["at_random"]:.1f}
        rays to leave one solution. Over the {len(shapes)} kinds of box in the table, the smallest
        set averages {span(each_atom, "{:.2f}".format)} rays for each atom.""",
    )
    page.table(
        "rays",
        ["Box", "Boxes", *WAYS.values()],
        [
            [
                f"{times(size)}, {atoms} atoms",
                f"{len(boxes):,}",
                *(mean(boxes[way], "{:.1f}".format) for way in WAYS),
            ]
            for (_, size, atoms), boxes in shapes
        ],
    )
    page.figure("rays", figure(classic, trials[trials["rows"] == 8]))
    return lead


def figure(classic, boxes):
    """The spread on the classic box, and the means against the number of atoms."""
    whole, (spread, growth) = panels(2, height=3.2, same=False)
    for way, colour in zip(list(WAYS)[:3], COLOURS, strict=False):
        parts = classic[way].value_counts(normalize=True)
        parts = parts.reindex(range(parts.index.max() + 1), fill_value=0)
        edges = np.arange(len(parts) + 1) - 0.5
        spread.stairs(parts, edges, color=colour, alpha=0.15, fill=True)
        spread.stairs(parts, edges, color=colour, linewidth=1.7)
    spread.set(title="8×8 with 5 atoms", xlabel="rays", ylabel="share of boxes", xlim=(0, None))
    spread.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    spread.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    long = boxes.rename(columns=WAYS).melt("atoms", list(WAYS.values()), "way", "rays")
    means = summary(long, ["way", "atoms"], "rays").set_index("way").loc[list(WAYS.values())]
    interval_lines(growth, means.reset_index(), "atoms", "way", "mean")
    growth.set(title="8×8, by the number of atoms", ylabel="mean rays", ylim=(0, None))
    whole.legend(loc="outside upper center", ncols=len(WAYS))
    return whole
