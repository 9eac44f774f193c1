"""Other people's programs on the same puzzles."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

import boxsolve
from experiments.benchmark.harness import (
    SCRATCH,
    duration,
    fit_puzzles,
    require,
    sized,
    solved,
    timed,
    times,
)
from experiments.pages import table

RIVAL = "multi-puzzle-solver==1.1.10"


def multi_puzzle_solver():
    """Another CP-SAT model of Black Box, installed in an environment of its own."""
    python = SCRATCH / "rival" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", RIVAL], check=True)
    boxes, rows = fit_puzzles("blackbox", 1, size=sized(8, 3), atoms=sized(5)), []
    for box, ours in zip(boxes, solved(boxes, engine="cpsat"), strict=True):
        command = [python, Path(__file__).with_name("rival_black_box.py")]
        printed = subprocess.check_output(command, input=boxsolve.dumps(box), text=True)
        theirs = json.loads(printed.splitlines()[-1])
        require(theirs["solutions"] == ours.to_json()["solutions"], box.id)
        seconds = theirs["seconds"], ours.seconds
        rows.append([box.id, *map(duration, seconds), times(seconds[0] / seconds[1])])
        print(*rows[-1], sep=" | ", flush=True)
    return table(["Box", RIVAL.replace("==", " "), "`cpsat`", "Gain"], rows)


def planner():
    """Fast Downward, on our PDDL export."""
    from tests.planner import optimal_cost

    rows = []
    for preset in ("small", "medium", "large"):
        chambers = fit_puzzles("nucleus", 5, preset=preset)
        seconds, pars = zip(*(timed(optimal_cost, chamber) for chamber in chambers), strict=True)
        row = [preset.title(), len(chambers), duration(median(seconds))]
        for engine in ("cpsat", "search"):
            results = solved(chambers, engine=engine)
            require(pars == tuple(result.par for result in results), preset)
            row.append(duration(median(result.seconds for result in results)))
        rows.append(row)
    return table(["Preset", "Chambers", "Fast Downward", "`cpsat`", "`search`"], rows)
