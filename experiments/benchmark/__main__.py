"""Measure boxsolve's speed, and write the tables of reports/benchmark.md.

Run it on an idle machine. Every comparison is made in one run on the same puzzles, and stops if the
answers differ.
"""

import argparse
from pathlib import Path

from experiments import pages
from experiments.benchmark import commands, engines, rivals
from experiments.benchmark.harness import timed

SECTIONS = {
    "start": commands.start,
    "encodings": engines.encodings,
    "scaling": engines.scaling,
    "packs": commands.packs,
    "tools": commands.tools,
    "planner": rivals.planner,
    "multi-puzzle-solver": rivals.multi_puzzle_solver,
}


def main():
    """Measure the sections asked for."""
    parser = argparse.ArgumentParser(
        prog="python -m experiments.benchmark", description=__doc__, allow_abbrev=False
    )
    parser.add_argument("sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all")
    parser.add_argument(
        "--yardstick",
        type=Path,
        metavar="PROGRAM",
        help="first print ratios to a baseline program (see commands.against_yardstick)",
    )
    parser.add_argument(
        "--quick", action="store_true", help="run on the smallest samples, and write no table"
    )
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if options.yardstick and not options.yardstick.is_file():
        parser.error(f"no such program: {options.yardstick}")
    commands.fill_compile_caches()
    if options.yardstick:
        print(commands.against_yardstick(options.yardstick), flush=True)
    for name in options.sections or SECTIONS:
        print(f"measuring {name}", flush=True)
        seconds, figures = timed(SECTIONS[name])
        text = f"{figures}\n\nMeasured on {pages.machine()}."
        print(f"{text}\n{name} took {seconds:.0f} s", flush=True)
        if not options.quick:
            pages.fill(pages.REPORTS / "benchmark.md", name, text)


main()
