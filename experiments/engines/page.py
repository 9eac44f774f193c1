"""reports/engines.md."""

import numpy as np
import pandas as pd

from experiments.engines.timing import write_timing

KINDS = ("solver", "encoder", "bounded")
DAMAGE = {"unfired": "Boxes with rays missing", "altered": "Boxes with a result altered"}
HEADER = [
    "Puzzles",
    "Tried",
    "Decided by CP-SAT",
    "By the encoder",
    "Only bounded",
    "Disagreements",
]


def write(page, crosscheck, damaged, encodings, timing):
    """Fill the page, and return its finding."""
    quicker, where = write_timing(page, timing)
    agreed, how = write_check(page, crosscheck, damaged, encodings)
    page.say("answer", f"**{quicker}** {where}", f"**{agreed}** {how}")
    return f"{quicker} {agreed}"


def write_check(page, crosscheck, damaged, encodings):
    """The table of the cross-check. Returns the finding, and the sentences that follow it."""
    for trials in (crosscheck, encodings):
        require_two_opinions(trials)
    cpsat = crosscheck[crosscheck["engine"] == "cpsat"]
    chambers = np.where(cpsat["fit_only"], "Fair chambers", "Random chambers")
    boards = pd.concat(
        [
            cpsat.assign(
                group=np.where(cpsat["game"] == "blackbox", "Random boxes", chambers),
                solves=cpsat["stat_solves"],
            ),
            damaged.assign(group=damaged["damage"].map(DAMAGE)),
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
    others = encodings[encodings["engine"] == "cpsat"].assign(solves=encodings["stat_solves"])
    decided = boards[boards["kind"] == "solver"]
    chambers = decided[decided["game"] == "nucleus"]
    eased = (chambers["stat_horizons_refuted_beforehand"] == chambers["par"]).sum()
    page.say(
        "distinct",
        f"""The table is for the `lean` encoding, whose encoder does part of the work. On {eased:,}
        of the {len(chambers):,} chambers that CP-SAT decided, the encoder ruled out every shorter
        win, and left CP-SAT to find and count the shortest ones. With the `textbook` and `integer`
        encodings, CP-SAT decided {(kinds_of(others) == "solver").sum():,} of {len(others):,}
        further trials, and disagreed with the search on {others["disputed"].sum() or "none"}.""",
        f"""A puzzle can be drawn twice, and {len(decided.drop_duplicates(["id", "damage"])):,} of
        those that CP-SAT decided are distinct.""",
    )
    disputed = boards["disputed"].sum()
    agreement = f"disagreed on {disputed}" if disputed else "never disagreed"
    return (
        f"In a cross-check of {len(boards):,} puzzles, the engines {agreement}.",
        f"""CP-SAT decided {len(decided) - len(chambers):,} boxes and {len(chambers):,} chambers.
        Any others needed no solver, or were only partly checked.""",
    )


def require_two_opinions(trials):
    """Stop unless another engine decided each board, and `cpsat` had no help from one."""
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
