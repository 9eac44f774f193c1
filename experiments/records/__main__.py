"""Run the published record searches, and write their gallery under reports/.

python -m experiments.records                          # those that have no pack yet
python -m experiments.records --again nucleus-medium   # these, or all, once more
"""

import argparse
import subprocess
import sys

import boxsolve
from experiments import pages

DATA = pages.REPORTS / "records"
PAGE = pages.REPORTS / "records.md"

SEARCHES = {
    "nucleus-small": "nucleus --preset small --seed 1 --steps 240000 -n 3 --name Small",
    "nucleus-medium": "nucleus --preset medium --seed 1 --steps 160000 -n 3 --name Medium",
    "nucleus-large": "nucleus --preset large --seed 1 --steps 100000 -n 3 --name Large",
    "blackbox-classic5": "blackbox --preset classic5 --seed 1 --steps 2000 -n 3 --name Classic",
}


def chamber_table(chambers):
    """Par and plans are the reference search's, whatever the pack claims."""
    rows = []
    for chamber in chambers:
        result = boxsolve.solve(chamber, engine="reference")
        if result.verdict != "fair":
            raise SystemExit(f"{chamber.name} is {result.verdict}: {result.notes}")
        states = boxsolve.grade(chamber).measures["states"]
        rows.append([chamber.name, result.par, f"{result.shortest_plans:,}", f"{states:,}"])
    return pages.table(["Record", "Par", "Shortest plans", "Reachable states"], rows)


def box_table(boxes):
    rows = []
    for box in boxes:
        if (verdict := boxsolve.verify(box).verdict) != "unique":
            raise SystemExit(f"{box.name} is {verdict}")
        grading = boxsolve.grade(box)
        measures = [grading.measures[name] for name in ("rounds", "decoys", "failed_suppositions")]
        rows.append([box.name, grading.grade, grading.score, *measures])
    header = ["Record", "Grade", "Score", "Rounds", "Decoys", "Failed suppositions"]
    return pages.table(header, rows, text_columns=2)


def exhibit(name):
    """Draw a pack, and return its part of the page."""
    puzzles = list(boxsolve.load_all(DATA / f"{name}.jsonl"))
    table = chamber_table(puzzles) if name.startswith("nucleus") else box_table(puzzles)
    boxsolve.draw(puzzles, DATA / f"{name}.svg")
    return "\n\n".join(
        [
            f"![{puzzles[0].summary}: the {len(puzzles)} hardest found](records/{name}.svg)",
            table,
            f"```sh\nboxsolve hardest {SEARCHES[name]}\n```",
            f"The pack: [{name}.jsonl](records/{name}.jsonl)",
        ]
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--again", nargs="*", choices=list(SEARCHES), metavar="NAME")
    again = parser.parse_args().again
    for name, search in SEARCHES.items():
        pack = DATA / f"{name}.jsonl"
        if not pack.exists() or again == [] or name in (again or []):
            command = [sys.executable, "-m", "boxsolve", "hardest", *search.split(), "-o", pack]
            subprocess.run(command, check=True)
        pages.fill(PAGE, name, exhibit(name))


if __name__ == "__main__":
    main()
