"""reports/census.md, from the stored results."""

from fractions import Fraction

from boxsolve.stats import percent
from experiments import pages
from experiments.studies.page import Page

BOXES_SHOWN = ("8x8-3", "8x8-4", "8x8-5", "8x8-6", "8x8-7", "10x10-4", "10x10-5", "10x10-6")
CHAMBERS_SHOWN = {
    "small-0": "Default rules",
    "small-1": "Default rules",
    "small-2": "Default rules",
    "small-2-block": "Emitters block",
    "small-2-held": "Vacated cells not free",
    "small-2-block-held": "Both changes",
}
PAR_BANDS = ((0, 2), (3, 4), (5, 6), (7, 10), (11, 20), (21, 30))
"""A last band runs from these to the greatest par."""


def write(boxes, chambers):
    """Fill the page. Both arguments are results by name."""
    page, small = Page(pages.REPORTS, "census"), chambers["small-2"]
    five, seven = boxes["8x8-5"], boxes["8x8-7"]
    page.say(
        "answer",
        f"""**Of the {five["layouts"]:,} ways to place 5 atoms on an 8×8 grid,
        {_share(five, "unique", "layouts", 1)} give a unique box.** With 7 atoms, the share is
        {_share(seven, "unique", "layouts", 1)}.""",
        f"""**No Small chamber has a par above {small["max_par"]}.** There are {small["boards"]:,}
        such chambers, and {_share(small, "fair", "boards", 1)} of them are fair under the default
        rules.""",
    )
    header = ["Size", "Atoms", "Layouts", "Unique", "Share unique", "Most solutions", "CPU seconds"]
    page.table("boxes", header, [_box_row(boxes[name]) for name in BOXES_SHOWN])
    header = ["Rules", "Walls", "Chambers", "Fair", "Share fair", "Greatest par", "CPU seconds"]
    rows = [[rules, *_chamber_row(chambers[name])] for name, rules in CHAMBERS_SHOWN.items()]
    page.table("chambers", header, rows)
    page.table("pars", ["Par", "Chambers"], _par_rows(small))
    machines = sorted({found["machine"] for found in (*boxes.values(), *chambers.values())})
    page.say("machine", f"The times were measured on {'; '.join(machines)}.")


def _share(found, part, whole, digits=2):
    return percent(Fraction(found[part], found[whole]), digits)


def _box_row(found):
    return [
        f"{found['rows']}×{found['cols']}",
        *(f"{found[key]:,}" for key in ("atom_count", "layouts", "unique")),
        _share(found, "unique", "layouts"),
        found["largest_class"],
        found["cpu_seconds"],
    ]


def _chamber_row(found):
    return [
        *(f"{found[key]:,}" for key in ("walls", "boards", "fair")),
        _share(found, "fair", "boards"),
        found["max_par"],
        found["cpu_seconds"],
    ]


def _par_rows(found):
    for least, most in (*PAR_BANDS, (PAR_BANDS[-1][1] + 1, found["max_par"])):
        count = sum(found["par_counts"].get(str(par), 0) for par in range(least, most + 1))
        yield [f"{least} to {most}", f"{count:,}"]
    yield ["Cannot be won", f"{found['boards'] - found['solvable']:,}"]
