"""reports/engines.md."""

import re
from math import inf

import numpy as np
import pandas as pd

from boxsolve.plots import legend_above, panels, scaling
from boxsolve.stats import duration, solving_times, timings
from experiments.studies.page import times

ENGINES = ("search", "sat", "cpsat", "cpsat, textbook")
GAMES = {"blackbox": "Black Box", "nucleus": "Nucleus"}
KINDS = ("solver", "encoder", "bounded")
LEAST_SHARE_OF_A_CORE = 0.9


def write(page, crosscheck, damaged, timing):
    """Fill the page, and return its finding."""
    lead, rest = write_timing(page, timing)
    checked, in_brief = write_check(page, crosscheck, damaged)
    page.say("answer", f"**{lead}** {rest}", checked)
    return f"{lead} {in_brief}"


def write_check(page, crosscheck, damaged):
    """The table of the cross-check. Returns its paragraph and its sentence."""
    others = crosscheck[crosscheck["engine"] != "cpsat"]
    if (others["status"] != "ok").any():
        raise SystemExit("an engine left a board undecided, so CP-SAT's answer is unchecked")
    cpsat = crosscheck[crosscheck["engine"] == "cpsat"]
    chambers = np.where(cpsat["fit_only"], "Fair chambers, all rule options", "Random chambers")
    boards = pd.concat(
        [
            cpsat.assign(
                group=np.where(cpsat["game"] == "blackbox", "Random boxes", chambers),
                solves=cpsat["stat_solves"],
            ),
            damaged.assign(group="Boxes, " + damaged["damage"]),
        ],
        ignore_index=True,
    )
    undecided, unasked = boards["status"] != "ok", boards["solves"].fillna(0) == 0
    boards["kind"] = np.select(
        [undecided.to_numpy(bool), unasked.to_numpy(bool)], ["bounded", "encoder"], "solver"
    )

    def counts(some):
        kinds = [(some["kind"] == kind).sum() for kind in KINDS]
        return [f"{count:,}" for count in (len(some), *kinds, some["disputed"].sum())]

    page.table(
        "crosscheck",
        ["Boards", "Tried", "Decided by CP-SAT", "By its encoder", "Only bounded", "Disagreements"],
        [
            *([name, *counts(some)] for name, some in boards.groupby("group", sort=False)),
            ["**All**", *(f"**{count}**" for count in counts(boards))],
        ],
    )
    tried, solver, encoder, bounded, disputed = counts(boards)
    decided = boards[boards["kind"] == "solver"]
    distinct = len(decided.drop_duplicates(["puzzle_id", "damage"]))
    page.say(
        "distinct",
        f"""Boards are drawn with replacement, and {distinct:,} of those that CP-SAT decided are
        distinct. Of the damaged boxes, {(damaged["verdict"] == "impossible").sum():,} have no
        solution and {(damaged["verdict"] == "ambiguous").sum():,} have several.""",
    )
    return (
        f"""**{tried} boards went through `cpsat` and another engine, with {disputed}
        disagreements.** CP-SAT decided {solver} of them. Its encoder settled {encoder} without
        calling it, and for {bounded} it only ruled out the short plans.""",
        f"CP-SAT decided {solver} cross-checked boards, with {disputed} disagreements.",
    )


def write_timing(page, trials):
    """The tables and the figure of the sweep. Returns its finding, and what goes with it."""
    limit = trials.attrs["time_limit"]
    textbook = np.where(trials["encoding"] == "textbook", ", textbook", "")
    trials = trials.assign(series=pd.Categorical(trials["engine"] + textbook, ENGINES))
    boxes, chambers = (trials[trials["game"] == game] for game in GAMES)
    # The runner compares answers to the boards that it drew, and these had their rings moved.
    if (chambers.groupby("board_id")["par"].nunique() > 1).any():
        raise SystemExit("the engines disagree on the par of a planted chamber")
    box_names = boxes["size"].map(times) + " with " + boxes["atoms"].astype(str)
    steps = {
        "blackbox": stepped(boxes, box_names + " atoms", boxes["rows"]),
        "nucleus": stepped(
            chambers, chambers["particles"].astype(str) + " particles", chambers["particles"]
        ),
    }
    found = {game: timings(some, ["step", "series"], limit) for game, some in steps.items()}
    for game, some in steps.items():
        page.table(
            game,
            [
                "Boards",
                *(f"`{name}`".replace(", textbook`", "`, textbook") for name in ENGINES),
                "`cpsat` beats `search`",
            ],
            [
                [step, *(cell(row, limit) for row in rows.itertuples()), wins(some, step, limit)]
                for step, rows in found[game].groupby("step")
            ],
        )
    page.figure("engines", figure(found, limit))

    busy = trials["cpu_seconds"].sum() / trials["seconds"].sum()
    pars = chambers["par"].dropna()
    conditions = f"""Each shape has {trials["number"].max()} boards, and each trial {limit:g} s.
        The chambers that were solved have a median par of {pars.median():g}, and at most
        {pars.max()}."""
    if busy < LEAST_SHARE_OF_A_CORE:
        conditions += f""" **The machine was not idle:** a trial had {busy:.0%} of a core on
            average, so these times are too long."""
    page.say("conditions", conditions)
    medians = {
        game: some.pivot(index="step", columns="series", values="median")
        for game, some in found.items()
    }
    classic, both = medians["blackbox"].iloc[0], pd.concat(medians.values())
    compared = both[(both["sat"] < inf) | (both["cpsat"] < inf)]
    encodings = both[(both[["cpsat", "cpsat, textbook"]] < inf).any(axis=1)]
    lead = (
        f"By median time, CP-SAT {overtakes(medians['blackbox'], 'boxes')}. "
        f"It {overtakes(medians['nucleus'], '12×12 chambers')}."
    )
    rest = f"""On a classic box, search takes {duration(classic["search"])} and CP-SAT
        {duration(classic["cpsat"])}. Counting the shapes where either of a pair has a median within
        the limit, CaDiCaL beats CP-SAT on {(compared["sat"] < compared["cpsat"]).sum()} of
        {len(compared)}, and the lean encoding beats the textbook one on
        {(encodings["cpsat"] < encodings["cpsat, textbook"]).sum()} of {len(encodings)}."""
    return lead, rest


def stepped(trials, names, order):
    """The trials with a column `step` of names, which sort by `order`."""
    ordered = names[order.sort_values().index].unique()
    return trials.assign(step=pd.Categorical(names, ordered))


def overtakes(medians, boards):
    """From which step on CP-SAT stays ahead. Steps at which neither has a median say nothing."""
    known = medians[(medians[["search", "cpsat"]] < inf).any(axis=1)]
    stays_ahead = (known["cpsat"] < known["search"])[::-1].cummin()[::-1]
    if not stays_ahead.any():
        return f"takes no lasting lead over search on {boards}"
    return f"overtakes search on {boards} at {stays_ahead.idxmax()}"


def cell(row, limit):
    """A median, with the number that finished where some did not."""
    text = f"over {limit:g} s" if row.median == inf else duration(row.median)
    return text if row.solved == row.trials else f"{text} ({row.solved})"


def wins(trials, step, limit):
    """On how many boards CP-SAT was the quicker, of those that either finished."""
    some = trials[trials["step"] == step]
    each = some.assign(time=solving_times(some, limit))
    each = each.pivot(index="number", columns="series", values="time")[["search", "cpsat"]]
    return f"{(each['cpsat'] < each['search']).sum()} of {(each < inf).any(axis=1).sum()}"


def figure(found, limit):
    """The medians and quartiles of each game."""
    whole, axes = panels(2, same=False)
    labels = ("side / atoms", "particles in a 12×12 chamber")
    for panel, (game, some), label in zip(axes, found.items(), labels, strict=True):
        short = some["step"].cat.rename_categories(
            lambda step: "/".join(re.findall(r"(?<![×\d])\d+", step))
        )
        scaling(panel, some.assign(step=short), "step", "series", limit)
        panel.set(title=GAMES[game], xlabel=label)
    legend_above(axes)
    return whole
