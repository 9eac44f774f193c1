"""reports/difficulty.md."""

import numpy as np

from boxsolve.plots import heat_map, panels
from boxsolve.stats import correlations, rank_interval
from experiments.studies.page import MISSING, between, share

GRADES = ["easy", "medium", "hard", "expert"]
SCORED = ["rung", "finding_work", "rounds", "narrowest", "decoys", "failed_suppositions"]
MEASURES = {
    "blackbox": ["score", *SCORED, "proof_work", "player_backups", "false_tips"],
    "nucleus": [
        "score",
        "par",
        "leaning_win_chance",
        "random_win_chance",
        "away_pulses",
        "unseating_pulses",
        "bottlenecks",
        "losing_first_moves",
        "shortest_plans",
        "states",
        "dead_share",
    ],
}
TINKERER_MOVES, BACKTRACKER_PULSES = 500, 100


def write(page, trials):
    """Fill the page, and return its finding."""
    boxes, chambers = (trials[trials["game"] == game] for game in MEASURES)
    boxes = boxes.assign(glance_fails=1 - boxes["glance"], strict_fails=1 - boxes["strict_glance"])
    chambers = chambers.assign(look_fails=1 - chambers["looks_ahead"])
    box_wins = {
        "The glance solves it": boxes["glance"] == 1,
        "The strict glance solves it": boxes["strict_glance"] == 1,
        "The guesser never backs up": boxes["player_backups"] == 0,
        f"The tinkerer solves it in {TINKERER_MOVES} moves": (
            boxes["tinkerer_moves"] <= TINKERER_MOVES
        ),
    }
    chamber_wins = {
        "Looking ahead wins": chambers["looks_ahead"] == 1,
        f"The backtracker wins in {BACKTRACKER_PULSES} pulses": (
            chambers["backtracker_pulses"] <= BACKTRACKER_PULSES
        ),
    }
    glance, strict, guesser, tinkerer = (fall(boxes, wins) for wins in box_wins.values())
    ahead, backtracker = (fall(chambers, wins) for wins in chamber_wins.values())
    page.say(
        "answer",
        f"""From easy boxes to expert ones, the share that a glance at the ring solves goes from
        {glance} if a corner counts as an `R` beside an `H`, and from {strict} if it does not. The
        share on which a guesser never backs up goes from {guesser}. For a tinkerer, who does not
        read the rays at all, the share solved goes from {tinkerer}. The glance resembles the
        score's first rung, so the other two are the independent test.""",
        f"""From easy chambers to expert ones, the share won by looking three pulses ahead goes from
        {ahead}, and the share that a backtracker wins quickly from {backtracker}.""",
    )
    page.say(
        "sample",
        f"""The samples are {len(boxes):,} random unique 8×8 boxes with 5 atoms, and
        {len(chambers):,} random fair Medium chambers.""",
    )
    for game, puzzles, wins in (("blackbox", boxes, box_wins), ("nucleus", chambers, chamber_wins)):
        grades = [puzzles["grade"] == grade for grade in GRADES]
        rows = [[name, *(share(won[each]) for each in grades)] for name, won in wins.items()]
        page.table(game, ["", *GRADES], [*rows, ["Puzzles", *(each.sum() for each in grades)]])
        page.figure(f"difficulty-{game}", figure(correlations(puzzles, MEASURES[game])))
    troubles = {
        "The glance fails": "glance_fails",
        "The strict glance fails": "strict_fails",
        "The guesser's back-ups": "player_backups",
        "The tinkerer's moves": "tinkerer_moves",
    }
    page.table(
        "blackbox-ranks",
        ["", "With the score", "With `proof_work`"],
        [
            [name, ranked(boxes, column, "score"), ranked(boxes, column, "proof_work")]
            for name, column in troubles.items()
        ],
    )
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
                f"{at_par[column]:.2f}" if column in at_par else MISSING,
            ]
            for name, column in troubles.items()
        ],
    )
    return (
        f"From easy to expert, the share of boxes solved at a glance goes from {glance} "
        f"({strict} for a stricter glance), and that of chambers won by looking three pulses "
        f"ahead from {ahead}."
    )


def fall(puzzles, wins):
    """The share won of the easy puzzles, and of the expert ones."""
    ends = [wins[puzzles["grade"] == grade] for grade in (GRADES[0], GRADES[-1])]
    return " to ".join(f"{won.mean():.0%}" if len(won) else MISSING for won in ends)


def within_par(chambers, measures):
    """Correlations of ranks that are taken among the chambers of one par, and pooled."""
    groups = chambers[measures].astype(float).groupby(chambers["par"])
    sizes = groups["score"].transform("size")
    return (groups.rank() - 0.5).div(sizes, axis=0).corr()


def ranked(puzzles, one, other):
    """Spearman's correlation, with its interval."""
    rho = correlations(puzzles, [one, other]).loc[one, other]
    return between(rho, *rank_interval(rho, len(puzzles)), "{:.2f}".format)


def figure(rho):
    """Each pair once."""
    lower = rho.where(np.tri(len(rho), k=-1, dtype=bool)).iloc[1:, :-1]
    whole, (axes,) = panels(height=5.4)
    heat_map(axes, lower, lambda value: f"{round(value, 2) + 0:.2f}", colours="RdBu", span=(-1, 1))
    return whole
