"""reports/difficulty.md."""

import numpy as np

from boxsolve.analysis.figures import panels
from boxsolve.analysis.plots import heat_map
from boxsolve.analysis.statistics import correlations
from boxsolve.analysis.times.comparison import interval
from experiments.studies.page import between, span

MEASURES = {
    "blackbox": [
        "score",
        "proof_steps",
        "proof_work",
        "hardest_step",
        "searching",
        "steps_on_offer",
        "narrow_steps",
        "player_guesses",
        "player_backups",
        "misleading_ports",
        "false_tips",
    ],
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
MODELS = ["cpsat_branches", "cpsat_conflicts", "sat_conflicts"]
EFFORT = {"blackbox": ["search_nodes", *MODELS], "nucleus": ["search_states", *MODELS]}


def write(page, trials):
    """Fill the page, and return its finding."""
    games = {game: trials[trials["game"] == game] for game in MEASURES}
    rho = {game: correlations(some, MEASURES[game] + EFFORT[game]) for game, some in games.items()}
    boxes, chambers = games.values()
    ranges = {game: span(rho[game].loc["score", EFFORT[game]], "{:.2f}".format) for game in games}
    at_par = within_par(chambers, MEASURES["nucleus"] + EFFORT["nucleus"])["score"]
    left = span(at_par[EFFORT["nucleus"]], "{:.2f}".format)
    box, chamber = rho.values()
    proof_with_player = box.loc["proof_work", "player_backups"]

    page.say(
        "answer",
        f"""**A solver's effort says little about a box's score, and little beyond par about a
        chamber's.** On classic boxes, the score's rank correlation with four counts of effort is
        {ranges["blackbox"]}. On Medium chambers it is {ranges["nucleus"]}, but par alone gives
        {chamber.loc["score", "par"]:.2f}. Among chambers of equal par, it is {left}.""",
        f"""The two models of a Black Box player see different things: the work in the proof and the
        guesser's back-ups correlate at only {proof_with_player:.2f}. The score mostly follows the
        proof ({box.loc["score", "proof_work"]:.2f}). `player_backups` and `misleading_ports` rank
        boxes almost alike ({box.loc["player_backups", "misleading_ports"]:.2f}).""",
        f"""In Nucleus, the number of shortest plans correlates with the score at
        {chamber.loc["score", "shortest_plans"]:.2f} over all chambers, but at
        {at_par["shortest_plans"]:.2f} at equal par. Of two with
        the same par, the one with fewer plans tends to score higher.""",
    )
    page.say(
        "sample",
        f"""The samples are {len(boxes):,} random unique 8×8 boxes with 5 atoms, and
        {len(chambers):,} random fair Medium chambers.""",
    )
    page.table(
        "blackbox",
        ["Count", "Median", "With the score"],
        [effort_row(boxes, name, ["score"]) for name in EFFORT["blackbox"]],
    )
    page.table(
        "nucleus",
        ["Count", "Median", "With the score", "With par", "With the score, at equal par"],
        [
            [*effort_row(chambers, name, ["score", "par"]), f"{at_par[name]:.2f}"]
            for name in EFFORT["nucleus"]
        ],
    )
    page.table(
        "measures",
        ["Measure", "With par", "With the score, at equal par"],
        [
            [f"`{name}`", ranked(chambers, name, "par"), f"{at_par[name]:.2f}"]
            for name in MEASURES["nucleus"][2:]
        ],
    )
    for game in games:
        page.figure(f"difficulty-{game}", figure(rho[game]))
    return (
        f"The score's rank correlation with solver effort is {ranges['blackbox']} on boxes. On "
        f"chambers it is {ranges['nucleus']}, and {left} at equal par."
    )


def within_par(chambers, measures):
    """Correlations of ranks that are taken among the chambers of one par, and pooled."""
    groups = chambers[measures].astype(float).groupby(chambers["par"])
    sizes = groups["score"].transform("size")
    return (groups.rank() - 0.5).div(sizes, axis=0).corr()


def ranked(puzzles, one, other):
    """Spearman's correlation, with its interval."""
    rho = correlations(puzzles, [one, other]).loc[one, other]
    return between(rho, *interval(rho, len(puzzles)), "{:.2f}".format)


def effort_row(puzzles, name, others):
    """A count's median, and its correlations."""
    median = f"{puzzles[name].median():,.0f}"
    return [f"`{name}`", median, *(ranked(puzzles, name, other) for other in others)]


def figure(rho):
    """Each pair once."""
    lower = rho.where(np.tri(len(rho), k=-1, dtype=bool)).iloc[1:, :-1]
    whole, (axes,) = panels(height=5.4)
    heat_map(axes, lower, lambda value: f"{round(value, 2) + 0:.2f}", colours="RdBu", span=(-1, 1))
    return whole
