"""Other people's programs on the same puzzles."""

import json
import subprocess
import sys
from math import inf
from pathlib import Path
from statistics import median

import boxsolve
from experiments.benchmark.harness import (
    SCRATCH,
    duration,
    fit_puzzles,
    require,
    require_agreement,
    sized,
    solved,
    timed,
    times,
)
from experiments.pages import table

RIVAL = "multi-puzzle-solver==1.1.10"
SECONDS = 30
HEURISTICS = {"blind": "blind()", "LM-cut": "lmcut()"}
DEEP = sized([("medium", 20), ("large", 22), ("medium", 30), ("medium", 50)], [("medium", 20)])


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
    """Fast Downward on our PDDL export, from shallow chambers to deep ones."""
    from tests.planner import optimal_cost

    work = {
        f"{preset.title()}, any par": fit_puzzles("nucleus", 5, preset=preset)
        for preset in ("small", "medium", "large")
    }
    for preset, par in DEEP:
        work[f"{preset.title()}, par {par}"] = fit_puzzles("nucleus", 3, preset=preset, par=par)
    rows = []
    for name, chambers in work.items():
        runs = [[timed(optimal_cost, each, by) for each in chambers] for by in HEURISTICS.values()]
        ours = [solved(chambers, engine=by, time_limit=SECONDS) for by in ("cpsat", "search")]
        require_agreement(*ours)
        pars = [result.par for result in ours[1]]
        require(all([par for _, par in run] == pars for run in runs), name)
        seconds = [[spent for spent, _ in run] for run in runs]
        seconds += [[inf if each.par is None else each.seconds for each in run] for run in ours]
        planned = [run for each in ours[0] for run in (*each.engines, *each.unfinished)]
        refuted = sum(run.statistics["horizons_refuted_beforehand"] for run in planned)
        rows.append([name, len(chambers), *map(_spread, seconds), f"{refuted} of {sum(pars)}"])
        print(*rows[-1], sep=" | ", flush=True)
    theirs = [f"Fast Downward, {name}" for name in HEURISTICS]
    return table(["Chambers", "Sample", *theirs, "`cpsat`", "`search`", "No solver"], rows)


def _spread(seconds):
    middle, least, most = (
        f"over {SECONDS} s" if each == inf else duration(each)
        for each in (median(seconds), min(seconds), max(seconds))
    )
    return f"{middle} ({least} to {most})"
