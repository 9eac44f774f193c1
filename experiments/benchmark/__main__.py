"""Measure boxsolve's speed, and write the tables of reports/benchmark.md.

Run it on an idle machine. Every comparison is made in one run on the same puzzles, and stops if the
answers differ.
"""

import argparse
from pathlib import Path

from experiments import pages
from experiments.benchmark import commands, engines, rivals, targets

SECTIONS = {
    "earlier": targets.earlier,
    "start": targets.start,
    "encodings": engines.encodings,
    "scaling": engines.scaling,
    "packs": commands.packs,
    "tools": commands.tools,
    "planner": rivals.planner,
    "multi-puzzle-solver": rivals.multi_puzzle_solver,
}


def main():
    """Measure the sections asked for."""
    parser = argparse.ArgumentParser(prog="python -m experiments.benchmark", description=__doc__)
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    parser.add_argument(
        "--yardstick",
        type=Path,
        metavar="PROGRAM",
        help="instead, print ratios to a baseline program (see commands.against_yardstick)",
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if options.yardstick:
        print(commands.against_yardstick(options.yardstick))
        return
    for name in options.sections or SECTIONS:
        print(f"measuring {name}", flush=True)
        text = f"{SECTIONS[name]()}\n\nMeasured on {pages.machine()}."
        print(text, flush=True)
        pages.fill(pages.REPORTS / "benchmark.md", name, text)


main()
