"""reports/par.md."""

import numpy as np
from matplotlib.ticker import PercentFormatter

from boxsolve.plots import COLOURS, interval_lines, legend_above, panels
from boxsolve.stats import percent, shares, summary
from experiments.studies.page import PRESETS, census, mean, share, span

MOST_PAR_DRAWN = 14


def write(page, trials, budgets):
    """Fill the page, and return its finding."""
    trials = trials.assign(
        preset=in_order(trials),
        fair=trials["verdict"] == "fair",
        one_plan=trials["shortest_plans"] == 1,
    )
    budgets = budgets.assign(preset=in_order(budgets))
    own = [boards(trials, name, walls) for name, walls in PRESETS.items()]
    fair = [some[some["fair"]] for some in own]
    means = budgets.groupby("preset")[["forgiven_own", "forgiven_ever"]].mean()

    def each(values, text="{:.0%}".format):
        return "{} on Small, {} on Medium and {} on Large".format(*map(text, values))

    lead = most_forgiving(summary(budgets, "preset", "forgiven_own"))
    repaired = f"""The share of wrong moves after which a player can still win within the budget is
        {each(means["forgiven_own"])}."""
    page.say(
        "answer",
        f"""**{lead}** {repaired} Depending on the preset, {span(1 - means["forgiven_ever"])} of
        wrong moves leave no win at all, so no larger budget would forgive them.""",
        f"""Of chambers that are drawn at random, {span([some["fair"].mean() for some in own])} are
        fair. The median par of the fair ones is
        {each([some["par"].median() for some in fair], "{:g}".format)}.""",
    )
    page.table(
        "walls",
        ["Preset", "Walls", "Fair", "Fair chambers", "Mean par", "Only one shortest plan"],
        [preset_row(*preset, some) for preset, some in zip(PRESETS.items(), own, strict=True)],
    )
    page.say("sample", f"For each preset and number of walls, we drew {len(own[0]):,} chambers.")
    page.table(
        "census",
        ["Walls", "Fair, exact", "Fair, sampled", "Mean par, exact", "Mean par, sampled"],
        [
            census_row(one, boards(trials, "small", one["walls"]))
            for one in census("nucleus")
            if one["name"] == f"small-{one['walls']}"
        ],
    )
    presets = [some for _, some in budgets.groupby("preset")]
    measures = {
        "Wrong moves that the budget forgives": "forgiven_own",
        "Wrong moves that an endless budget would forgive": "forgiven_ever",
        "Wins of the leaning player": "wins_leaning",
        "Wins of the random player": "wins_random",
    }
    page.table(
        "budgets",
        ["", *map(str.title, PRESETS)],
        [
            ["Fair chambers in the sample", *(f"{len(some):,}" for some in presets)],
            ["Slack", *(some["slack"].iloc[0] for some in presets)],
            *([name, *(mean(some[key]) for some in presets)] for name, key in measures.items()),
        ],
    )
    page.figure("par", walls_figure(trials))
    page.figure("par-budgets", budgets_figure(budgets))
    return f"{lead} {repaired}"


def most_forgiving(means):
    """Name a preset only if its interval lies above all the others'."""
    top = means.loc[means["mean"].idxmax()]
    if top["low"] > means["high"].drop(top.name).max():
        return f"{top['preset'].title()} chambers forgive the most mistakes."
    return "No preset clearly forgives more mistakes than the others."


def in_order(trials):
    """The presets, sorting from small to large."""
    return trials["preset"].astype("category").cat.reorder_categories(list(PRESETS))


def boards(trials, preset, walls):
    """The sample of one shape."""
    return trials[(trials["preset"] == preset) & (trials["walls"] == walls)]


def preset_row(preset, walls, some):
    """The random chambers of a preset."""
    fair = some[some["fair"]]
    par = mean(fair["par"], "{:.1f}".format)
    return [preset.title(), walls, share(some["fair"]), len(fair), par, share(fair["one_plan"])]


def census_row(exact, some):
    """A census of Small beside the sample of the same shape."""
    pars = {int(par): count for par, count in exact["par_counts"].items() if int(par) >= 3}
    return [
        exact["walls"],
        percent(exact["fair"] / exact["boards"]),
        share(some["fair"]),
        f"{np.average(list(pars), weights=list(pars.values())):.2f}",
        mean(some["par"][some["fair"]], "{:.2f}".format),
    ]


def walls_figure(trials):
    """Fairness, par and single plans against the number of walls."""
    whole, axes = panels(3, height=2.9, same=False)
    by, fair = ["preset", "walls"], trials[trials["fair"]]
    interval_lines(axes[0], shares(trials, by, "fair"), "walls", "preset")
    interval_lines(axes[1], summary(fair, by, "par"), "walls", "preset", "mean")
    interval_lines(axes[2], shares(fair, by, "one_plan"), "walls", "preset")
    titles = ("Fair", "Mean par, if fair", "One shortest plan, if fair")
    for panel, title in zip(axes, titles, strict=True):
        panel.set(title=title, ylim=(0, None), xticks=sorted(set(trials["walls"])))
    for panel in axes[::2]:
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_above(axes)
    return whole


def budgets_figure(budgets):
    """What each slack would forgive, and the leaning player's chance at each par."""
    whole, (slips, wins) = panels(2, height=3.2, same=False)
    columns = {name: name.split("_")[1] for name in budgets.filter(regex=r"^forgiven_\d")}
    long = budgets[["preset", *columns]].rename(columns=columns).melt("preset", var_name="slack")
    means = summary(long.astype({"slack": int}), ["preset", "slack"], "value")
    interval_lines(slips, means, "slack", "preset", "mean")
    for (_, some), colour in zip(budgets.groupby("preset"), COLOURS, strict=False):
        own = some["slack"].iloc[0], some["forgiven_own"].mean()
        slips.plot(*own, "o", ms=11, mfc="none", color=colour)
    slips.set_title("Wrong moves forgiven (ringed: own slack)")
    short = budgets[budgets["par"] <= MOST_PAR_DRAWN]
    interval_lines(wins, summary(short, ["preset", "par"], "wins_leaning"), "par", "preset", "mean")
    wins.set_title("Wins of the leaning player")
    for panel in (slips, wins):
        panel.set_ylim(0, None)
        panel.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    legend_above([slips])
    return whole
