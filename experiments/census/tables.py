"""The tables of reports/census.md, from the stored results."""

from fractions import Fraction

from boxsolve.stats import percent
from experiments.pages import table

PAR_BANDS = [(par, par) for par in range(11)] + [(11, 15), (16, 20), (21, 30), (31, 40), (41, 50)]
SIZE_BANDS = [(1, 1), (2, 2), (3, 3), (4, 4), (5, 9), (10, 19), (20, 49), (50, 99), (100, 999)]
BOXES_WITH_SIZES = ("8x8-4", "8x8-5", "8x8-6", "8x8-7", "10x10-5", "10x10-6")
MAIN_SIDES = (8, 10)


def tables(boxes, chambers):
    """The text of each marked stretch of the page. Both arguments are results by name."""
    machines = sorted({found["machine"] for found in (*boxes.values(), *chambers.values())})
    default_rules = {
        f"Walls: {found['walls']}": found["par_counts"]
        for found in chambers.values()
        if _rules(found) == "default"
    }
    class_counts = {
        f"{_size(found)}, {found['atom_count']} atoms": found["class_counts"]
        for name, found in boxes.items()
        if name in BOXES_WITH_SIZES
    }
    return {
        "machine": f"Measured on {'; '.join(machines)}.",
        "boxes": _boxes(found for found in boxes.values() if found["rows"] in MAIN_SIDES),
        "other-boxes": _boxes(found for found in boxes.values() if found["rows"] not in MAIN_SIDES),
        "class-sizes": _banded("Class size", SIZE_BANDS, class_counts),
        "chambers": _chambers(chambers.values()),
        "pars": _banded("Par", PAR_BANDS, default_rules),
    }


def _boxes(results):
    header = ("Size", "Atoms", "Layouts", "Tables", "Unique", "Share unique", "Largest class")
    rows = [
        (
            _size(found),
            *(f"{found[key]:,}" for key in ("atom_count", "layouts", "tables", "unique")),
            percent(Fraction(found["unique"], found["layouts"]), 2),
            f"{found['largest_class']:,}",
            found["cpu_seconds"],
            f"{found['peak_megabytes']:,}",
        )
        for found in results
    ]
    return table((*header, "CPU seconds", "Peak MB"), rows)


def _chambers(results):
    header = ("Rules", "Walls", "Boards", "Solvable", "Fair", "Share fair", "Greatest par")
    rows = [
        (
            _rules(found),
            *(f"{found[key]:,}" for key in ("walls", "boards", "solvable", "fair")),
            percent(Fraction(found["fair"], found["boards"]), 2),
            found["max_par"],
            found["par_counts"][str(found["max_par"])],
            found["cpu_seconds"],
        )
        for found in results
    ]
    return table((*header, "Boards with it", "CPU seconds"), rows)


def _banded(label, bands, histograms):
    """Histograms side by side, summed over bands of values."""
    beyond = [key for counts in histograms.values() for key in counts if int(key) > bands[-1][1]]
    if beyond:
        raise SystemExit(f"no band of the table of {label.lower()} holds {beyond[0]}")
    rows = [
        (
            least if least == most else f"{least} to {most}",
            *(
                f"{sum(counts.get(str(value), 0) for value in range(least, most + 1)):,}"
                for counts in histograms.values()
            ),
        )
        for least, most in bands
    ]
    return table((label, *histograms), rows)


def _size(found):
    return f"{found['rows']}×{found['cols']}"


def _rules(found):
    changed = {
        "emitters block": found["rules"]["emitters_block"],
        "vacated cells not free": not found["rules"]["vacated_cells_free"],
    }
    return ", ".join(words for words, holds in changed.items() if holds) or "default"
