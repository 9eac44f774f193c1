"""The part of reports/engines.md that compares CP-SAT's time with the search's."""

from math import inf

import pandas as pd

import boxsolve
from boxsolve.plots import panels
from boxsolve.stats import duration, timings
from experiments.studies.page import MISSING, listed, times
from experiments.studies.ratios import align, has_interval, ratio, ratio_dots, side

ENGINES = ("search", "sat", "cpsat")
GROUPS = {"unique": "Unique boxes", "ambiguous": "Ambiguous boxes", "chamber": "12×12 chambers"}
WINNERS = {-1: "`cpsat`", 1: "`search`", 0: "neither shown"}


def write_timing(page, trials):
    """The tables and the figure. Returns a paragraph for each group of boards."""
    limit = trials.attrs["cpu_limit"]
    chambers = trials[trials["game"] == "nucleus"]
    trials = labelled(trials)
    decided = trials[trials["group"].notna()]
    pair = decided[decided["engine"] != "sat"]
    found = boxsolve.compare(pair, "search", metric="cpu_seconds", by=["group", "shape"])
    medians = timings(decided, ["group", "shape", "engine"], limit, "cpu_seconds")
    medians = medians.set_index(["group", "shape", "engine"])
    groups = {group: found[found["group"] == group] for group in GROUPS}
    for group, rows in groups.items():
        page.table(
            group,
            [
                "Shape",
                "Boards",
                *(f"`{name}`" for name in ENGINES),
                "`cpsat` ÷ `search`",
                "Quicker",
            ],
            [
                [
                    row.shape,
                    row.pairs,
                    *(cell(medians.loc[group, row.shape, name], limit) for name in ENGINES),
                    ratio(row),
                    WINNERS[side(row)] if has_interval(row) else MISSING,
                ]
                for row in rows.itertuples()
            ],
        )
    pars = chambers["par"].dropna()
    page.say(
        "conditions",
        f"""Each trial has {limit:g} s of CPU time. Of {len(trials) // len(ENGINES)} boards,
        {(len(trials) - len(decided)) // len(ENGINES)} were finished by no engine, and are left out.
        The other chambers have a median par of {pars.median():g}, and at most {pars.max()}.""",
    )
    page.picture("engines", "CP-SAT's CPU time over the search's, on each shape", figure(groups))
    return [outcome(rows, GROUPS[group].lower()) for group, rows in groups.items()]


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


def outcome(rows, boards):
    """Who is shown to be quicker where. No one is named where the interval covers 1."""
    stated = [row for row in rows.itertuples() if has_interval(row)]
    words = {1: "The search is quicker", -1: "CP-SAT is quicker", 0: "Neither is clearly quicker"}
    sentences = []
    for sign, text in words.items():
        if shapes := [row.shape for row in stated if side(row) == sign]:
            sentences.append(f"{text} on {'those' if sentences else boards} of {listed(shapes)}.")
    return " ".join(sentences) or f"There are too few {boards} to compare."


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
