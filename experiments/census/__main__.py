"""Take the published censuses, and write their counts, packs and tables under reports/.

python -m experiments.census                  # those that have no stored result yet
python -m experiments.census --again 8x8-6    # these, or all, once more
"""

import argparse
import json
import os
import subprocess
import sys
from typing import NamedTuple

from experiments import pages
from experiments.census.page import write

DATA = pages.REPORTS / "census"

MOST_ATOMS = {4: 16, 5: 25, 6: 8, 7: 7, 8: 7, 9: 6, 10: 6}
"""For each side of a square box."""

WITH_PACKS = {"8x8-4", "8x8-5", "8x8-6", "8x8-7", "10x10-5", "10x10-6"}
RULE_FLAGS = {
    "": "",
    "-block": " --emitters-block",
    "-held": " --no-vacated-cells-free",
    "-block-held": " --emitters-block --no-vacated-cells-free",
}


class Run(NamedTuple):
    """One published census."""

    game: str
    name: str
    flags: str
    has_pack: bool


RUNS = [
    Run("blackbox", name, f"--size {side}x{side} --atoms {atoms}", name in WITH_PACKS)
    for side, most in MOST_ATOMS.items()
    for atoms in range(1, most + 1)
    for name in [f"{side}x{side}-{atoms}"]
] + [
    Run("nucleus", f"small-{walls}{suffix}", f"--preset small --walls {walls}{flags}", has_pack)
    for suffix, flags in RULE_FLAGS.items()
    for walls in range(3)
    for has_pack in [walls == 2 or not flags]
]


def take(run):
    """Run the command in a process of its own, and add what that cost to what it printed."""
    arguments = f"census {run.game} {run.flags} --json".split()
    if run.has_pack:
        arguments += ["-o", f"{run.game}-{run.name}.jsonl"]
    command = [sys.executable, "-m", "boxsolve", *arguments]
    with subprocess.Popen(command, cwd=DATA, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{run.name} failed")
    return {
        "name": run.name,
        **json.loads(printed),
        "command": " ".join(["boxsolve", *arguments]),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 1),
        "peak_megabytes": usage.ru_maxrss // (2**20 if sys.platform == "darwin" else 2**10),
        "machine": pages.machine(),
    }


def stored(game):
    """The results so far, by name."""
    path = DATA / f"{game}.json"
    return {found["name"]: found for found in json.loads(path.read_text())} if path.exists() else {}


def store(run, found):
    """Put a result among its game's, one a line, in the order of `RUNS`."""
    results = stored(run.game) | {run.name: found}
    lines = [json.dumps(results[one.name]) for one in RUNS if one.name in results]
    (DATA / f"{run.game}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")


def main(arguments=None):
    """Take the censuses asked for, and rewrite the page's tables."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help="such as 8x8-6 or small-2; by default all")
    parser.add_argument("--again", action="store_true", help="repeat those already stored")
    options = parser.parse_args(arguments)
    if unknown := set(options.names) - {run.name for run in RUNS}:
        parser.error(f"no such census: {', '.join(sorted(unknown))}")
    for run in RUNS:
        wanted = run.name in options.names or not options.names
        if wanted and (options.again or run.name not in stored(run.game)):
            found = take(run)
            store(run, found)
            print(f"{run.game} {run.name}: {found['cpu_seconds']} CPU seconds", flush=True)
    write(stored("blackbox"), stored("nucleus"))


if __name__ == "__main__":
    main()
