"""reports/difficulty.md."""

from itertools import pairwise

import numpy as np
from scipy.stats import ttest_ind

from boxsolve.plots import COLOURS, panels
from boxsolve.stats import correlations, rank_interval, summary
from experiments.studies.page import MISSING, between, mean, share

GRADES = ["easy", "medium", "hard", "expert"]
STEPS = list(pairwise(GRADES))
PLAYERS = ["router", "counter"]
SHAPES = {(7, 0): "7 atoms", (5, 1): "5 atoms, 14 rays", (5, 0): "5 atoms"}
FEWEST = 10
"""A grade with fewer boxes than this gets no mean, as its interval would say nothing."""
BACKTRACKER_PULSES = 100
TENTHS, HUNDREDTHS = "{:.1f}".format, "{:.2f}".format


def write(page, boxes, chambers):
    """Fill the page, and return its finding."""
    return f"{write_boxes(page, boxes)} {write_chambers(page, chambers)}"


def write_boxes(page, boxes):
    """Each player's trouble at each grade, one shape at a time so that only the grade differs."""
    shapes = {
        name: boxes[(boxes["atoms"] == atoms) & (boxes["unfired"] == unfired)]
        for (atoms, unfired), name in SHAPES.items()
    }
    counts = {name: sample["grade"].value_counts() for name, sample in shapes.items()}
    for name, sample in shapes.items():
        shapes[name] = sample[sample["grade"].map(counts[name]).astype(int) >= FEWEST]
    rises = {
        (name, player, step): rise(sample, player, *step)
        for name, sample in shapes.items()
        for player in PLAYERS
        for step in STEPS
    }
    unshown = {}
    for (name, player, step), (_, low, _) in rises.items():
        if not low > 0:
            unshown.setdefault((name, step), []).append(f"the {player}")
    shown = sum(low > 0 for _, low, _ in rises.values())
    gaps = [
        f"With {name}, the step from {step[0]} to {step[1]} does not show for {' or '.join(who)}"
        + (f", as only {higher} boxes are {step[1]}." if higher < FEWEST else ".")
        for (name, step), who in unshown.items()
        for higher in [counts[name].get(step[1], 0)]
    ]
    steps = f"in {shown} of {len(rises)} comparisons of a grade with the one below"
    if shown == len(rises):
        steps = f"at every step up in grade, on each of {len(shapes)} shapes of box"
    finding = f"Two simulated players who share no code with the grades have more trouble {steps}."
    if falls := sum(high < 0 for _, _, high in rises.values()):
        gaps.append(f"Trouble falls in {falls} of the comparisons.")
    if lows := {key: low for key, (_, low, _) in rises.items() if low > 0}:
        name, player, step = weakest = min(lows, key=lows.get)
        gaps.append(
            f"The least certain of the rises is the {player}'s from {' to '.join(step)} "
            f"with {name}, at {between(*rises[weakest], HUNDREDTHS)} guesses."
        )
    page.say(
        "answer",
        f"""**{finding}** There are {len(rises)} comparisons, which are three steps for each player
        on each shape, and a rise counts only if its 95% interval is above zero.
        {" ".join(gaps)}""",
    )
    rows = []
    for name, sample in shapes.items():
        grades = [sample[sample["grade"] == grade] for grade in GRADES]
        rows.append([name, "Boxes", *(f"{counts[name].get(each, 0):,}" for each in GRADES)])
        rows += [
            ["", f"The {player}", *(mean(each[player], TENTHS) for each in grades)]
            for player in PLAYERS
        ]
    page.table("blackbox", ["8×8 with", "", *GRADES], rows, 2)
    rows = [
        [name, f"The {player}", *(between(*rises[name, player, step], TENTHS) for step in STEPS)]
        for name in shapes
        for player in PLAYERS
    ]
    page.table("blackbox-steps", ["8×8 with", "", *map(" to ".join, STEPS)], rows, 2)
    rows = [
        [f"The {player}", *(ranked_within(boxes, grade, player) for grade in GRADES)]
        for player in PLAYERS
    ]
    page.table("blackbox-scores", ["", *GRADES], rows)
    page.figure("difficulty-blackbox", figure(shapes))
    return finding


def rise(boxes, player, lower, higher):
    """How much a player's mean trouble rises from one grade to another, with Welch's interval."""
    before, after = (boxes.loc[boxes["grade"] == g, player].astype(float) for g in (lower, higher))
    if min(before.nunique(), after.nunique()) < 2:
        return np.nan, np.nan, np.nan
    interval = ttest_ind(after, before, equal_var=False).confidence_interval()
    return after.mean() - before.mean(), *interval


def ranked_within(boxes, grade, player):
    """The correlation of score and trouble, of ranks taken within one shape and grade."""
    some = boxes[boxes["grade"] == grade]
    if len(some) < 4:
        return MISSING
    rho = pooled(some, ["score", player], ["atoms", "unfired"]).loc["score", player]
    return between(rho, *rank_interval(rho, len(some)), HUNDREDTHS)


def figure(shapes):
    """A panel for each shape."""
    whole, axes = panels(len(shapes), height=3.0)
    for panel, (name, sample) in zip(axes, shapes.items(), strict=True):
        for shift, player, colour in zip((-0.06, 0.06), PLAYERS, COLOURS, strict=False):
            means = summary(sample, "grade", player).set_index("grade").reindex(GRADES)
            middle, low, high = (means[key].astype(float) for key in ("mean", "low", "high"))
            label = f"the {player}" if panel is axes[0] else None
            places, spread = np.arange(len(GRADES)) + shift, [middle - low, high - middle]
            panel.errorbar(places, middle, spread, color=colour, marker="o", label=label)
        panel.set_xticks(range(len(GRADES)), GRADES)
        panel.set_xlim(-0.4, len(GRADES) - 0.6)
        panel.set_title(f"8×8 with {name}")
    axes[0].set(ylabel="guesses taken back", ylim=(0, None))
    whole.legend(loc="outside upper center", ncols=len(PLAYERS))
    return whole


def write_chambers(page, chambers):
    """Each player's wins at each grade, and what the score adds to par."""
    chambers = chambers.assign(look_fails=1 - chambers["looks_ahead"])
    wins = {
        "Looking ahead wins": chambers["looks_ahead"] == 1,
        f"The backtracker wins in {BACKTRACKER_PULSES} pulses": (
            chambers["backtracker_pulses"] <= BACKTRACKER_PULSES
        ),
    }
    ahead, backtracker = (fall(chambers, won) for won in wins.values())
    finding = (
        f"From easy chambers to expert ones, the share won by a simulated player who looks three "
        f"pulses ahead goes from {ahead}."
    )
    page.say(
        "nucleus-answer",
        f"**{finding}** The share that a backtracker wins quickly goes from {backtracker}.",
    )
    grades = [chambers["grade"] == grade for grade in GRADES]
    rows = [[name, *(share(won[each]) for each in grades)] for name, won in wins.items()]
    page.table("nucleus", ["", *GRADES], [["Chambers", *(each.sum() for each in grades)], *rows])
    troubles = {
        "Looking ahead fails": "look_fails",
        "The backtracker's pulses": "backtracker_pulses",
    }
    at_par = within_par(chambers, ["score", *troubles.values()])["score"].dropna()
    page.table(
        "nucleus-ranks",
        ["", "With the score", "With par", "With the score, at equal par"],
        [
            [
                name,
                *(ranked(chambers, column, other) for other in ("score", "par")),
                HUNDREDTHS(at_par[column]) if column in at_par else MISSING,
            ]
            for name, column in troubles.items()
        ],
    )
    return finding


def fall(puzzles, wins):
    """The share won of the easy puzzles, and of the expert ones."""
    ends = [wins[puzzles["grade"] == grade] for grade in (GRADES[0], GRADES[-1])]
    return " to ".join(f"{won.mean():.0%}" if len(won) else MISSING for won in ends)


def within_par(chambers, measures):
    """Correlations of ranks that are taken among the chambers of one par, and pooled."""
    return pooled(chambers, measures, ["par"])


def pooled(puzzles, measures, alike):
    """Correlations of ranks that are taken among the puzzles alike in some columns."""
    groups = puzzles[measures].astype(float).groupby([puzzles[column] for column in alike])
    sizes = groups["score"].transform("size")
    return (groups.rank() - 0.5).div(sizes, axis=0).corr()


def ranked(puzzles, one, other):
    """Spearman's correlation, with its interval."""
    rho = correlations(puzzles, [one, other]).loc[one, other]
    return between(rho, *rank_interval(rho, len(puzzles)), HUNDREDTHS)
