"""reports/engines.md."""

import numpy as np
import pandas as pd

from experiments.engines.timing import write_timing

KINDS = ("solver", "encoder", "bounded")
HEADER = ["Boards", "Tried", "Decided by CP-SAT", "By its encoder", "Only bounded", "Disagreements"]
BOARDS = {"blackbox": "random boxes", "nucleus": "fair Small chambers"}


def write(page, crosscheck, damaged, encodings, timing):
    """Fill the page, and return its finding."""
    unique, ambiguous, chambers = write_timing(page, timing)
    checked, in_brief = write_check(page, crosscheck, damaged, encodings)
    page.say("answer", f"{unique} {ambiguous}", chambers, checked)
    return f"{unique} {in_brief}"


def write_check(page, crosscheck, damaged, encodings):
    """The tables of the cross-check. Returns its paragraph and its sentence."""
    for trials in (crosscheck, encodings):
        require_two_opinions(trials)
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
    boards["kind"] = kinds_of(boards)

    page.table(
        "crosscheck",
        HEADER,
        [
            *([name, *counts(some)] for name, some in boards.groupby("group", sort=False)),
            ["**All**", *(f"**{count}**" for count in counts(boards))],
        ],
    )
    slower = encodings[encodings["engine"] == "cpsat"].assign(solves=encodings["stat_solves"])
    slower["kind"] = kinds_of(slower)
    page.table(
        "encodings",
        HEADER,
        [
            [f"`{encoding}`, {BOARDS[game]}", *counts(some)]
            for (encoding, game), some in slower.groupby(["encoding", "game"])
        ],
    )
    tried, solver, _, _, disputed = counts(boards)
    decided = boards[boards["kind"] == "solver"]
    distinct = len(decided.drop_duplicates(["id", "damage"]))
    page.say(
        "distinct",
        f"""Boards are drawn with replacement, and {distinct:,} of those that CP-SAT decided are
        distinct. Of the damaged boxes, {(damaged["verdict"] == "impossible").sum():,} have no
        solution and {(damaged["verdict"] == "ambiguous").sum():,} have several.""",
    )
    return (
        f"""**{tried} boards went through `cpsat` and another engine, with {disputed}
        disagreements.** CP-SAT itself decided {solver} of them. The `textbook` and `integer`
        encodings had {len(slower):,} more trials, with {slower["disputed"].sum()}
        disagreements.""",
        f"CP-SAT decided {solver} cross-checked boards, with {disputed} disagreements.",
    )


def require_two_opinions(trials):
    """Stop unless another engine decided each board, and CP-SAT had no help from one."""
    is_cpsat = trials["engine"] == "cpsat"
    if (trials.loc[~is_cpsat, "verdict"] == "unknown").any():
        raise SystemExit("an engine left a board undecided, so CP-SAT's answer is unchecked")
    cpsat = trials[is_cpsat]
    if (
        not set(cpsat["finished_by"].dropna()) <= {"cpsat", ""}
        or cpsat["stat_states"].notna().any()
    ):
        raise SystemExit("a search took part in CP-SAT's answer, so the two are not independent")


def kinds_of(boards):
    """What decided each board. A trial that stops at `max_pulses` is `ok`, but decides nothing."""
    undecided, unasked = boards["verdict"] == "unknown", boards["solves"].fillna(0) == 0
    return np.select(
        [undecided.to_numpy(bool), unasked.to_numpy(bool)], ["bounded", "encoder"], "solver"
    )


def counts(boards):
    """The numbers of one row of a table."""
    kinds = [(boards["kind"] == kind).sum() for kind in KINDS]
    return [f"{count:,}" for count in (len(boards), *kinds, boards["disputed"].sum())]
