"""The part of reports/engines.md that compares CP-SAT's time with the search's."""

from math import inf

import pandas as pd

import boxsolve
from boxsolve.plots import panels
from boxsolve.stats import duration, timings
from experiments.studies.page import MISSING, listed, span, times
from experiments.studies.ratios import align, figures, has_interval, ratio, ratio_dots, side

ENGINES = ("search", "sat", "cpsat")
GROUPS = {"unique": "Unique boxes", "ambiguous": "Ambiguous boxes", "chamber": "12×12 chambers"}
WINNERS = {-1: "`cpsat`", 1: "`search`", 0: "not clear"}


def write_timing(page, trials):
    """The table and the figure. Returns the finding, and the sentences that follow it."""
    limit = trials.attrs["cpu_limit"]
    chambers = trials[trials["game"] == "nucleus"]
    trials = labelled(trials)
    decided = trials[trials["group"].notna()]
    pair = decided[decided["engine"] != "sat"]
    found = boxsolve.compare(pair, "search", metric="cpu_seconds", by=["group", "shape"])
    medians = timings(decided, ["group", "shape", "engine"], limit, "cpu_seconds")
    medians = medians.set_index(["group", "shape", "engine"])
    groups = {group: found[found["group"] == group] for group in GROUPS}
    rows = [row for some in groups.values() for row in some.itertuples()]
    engines = [f"`{name}`" for name in ENGINES]
    page.table(
        "times",
        ["Puzzles", "Number", *engines, "`cpsat` ÷ `search`", "Quicker"],
        [
            [
                f"{GROUPS[row.group]}, {row.shape}",
                row.pairs,
                *(cell(medians.loc[row.group, row.shape, name], limit) for name in ENGINES),
                ratio(row),
                WINNERS[side(row)] if has_interval(row) else MISSING,
            ]
            for row in rows
        ],
    )
    unfinished = (len(trials) - len(decided)) // len(ENGINES)
    page.say(
        "conditions",
        f"""An engine gets {limit:g} seconds of CPU time for each puzzle. The table leaves out the
        puzzles that no engine finished, which were {unfinished} of {len(trials) // len(ENGINES)}.
        The chambers in it take a median of {chambers["par"].dropna().median():g} moves to win.""",
    )
    page.picture("engines", "CP-SAT's CPU time as a multiple of the search's", figure(groups))
    return outcome(rows)


def labelled(trials):
    """The trials with their `shape`, and a `group` if any engine finished the board."""
    is_box = trials["game"] == "blackbox"
    boxes = trials["size"].map(times) + " with " + trials["atoms"].astype(str) + " atoms"
    shapes = boxes.where(is_box, trials["particles"].astype(str) + " particles")
    order = shapes[trials.sort_values(["atoms", "particles"]).index].unique()
    known = trials["verdict"].where(trials["verdict"] != "unknown")
    verdicts = known.groupby([trials["source"], trials["number"]]).transform("first")
    groups = verdicts.where(is_box | verdicts.isna(), "chamber")
    return trials.assign(shape=pd.Categorical(shapes, order), group=groups)


def outcome(rows):
    """Who is quicker how often, and then where. No one is named where the interval covers 1."""
    stated = [row for row in rows if has_interval(row)]
    if not stated:
        return "Too few puzzles were timed to compare the engines.", ""
    search, cpsat, neither = ([row for row in stated if side(row) == it] for it in (1, -1, 0))
    lead = (
        f"The search is clearly quicker than CP-SAT on {len(search) or 'none'} of the "
        f"{len(stated)} kinds of puzzle that were compared, and CP-SAT is clearly quicker on "
        f"{len(cpsat) or 'none'}."
    )
    details = []
    if search:
        multiple = span([row.ratio for row in search], figures)
        details.append(f"Where the search wins, CP-SAT takes {multiple} times as much CPU time.")
    for words, some in (("CP-SAT wins", cpsat), ("Neither clearly wins", neither)):
        for group, name in GROUPS.items():
            if shapes := [row.shape for row in some if row.group == group]:
                details.append(f"{words} on {name.lower()} of {listed(shapes)}.")
    return lead, " ".join(details)


def cell(row, limit):
    """A median, with the number that finished where some did not."""
    text = f"over {limit:g} s" if row["median"] == inf else duration(row["median"])
    return text if row["solved"] == row["trials"] else f"{text} ({row['solved']:.0f})"


def figure(groups):
    """A panel for each group, on one scale."""
    whole, axes = panels(len(groups), height=1.8, across=1, same=False)
    for panel, (group, rows) in zip(axes, groups.items(), strict=True):
        ratio_dots(panel, rows, rows["shape"])
        panel.set_title(GROUPS[group])
    align(axes)
    axes[-1].set_xlabel("CP-SAT's CPU time over the search's: left of the line, CP-SAT is quicker")
    return whole
