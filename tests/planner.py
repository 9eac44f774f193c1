"""Fast Downward on our PDDL: a par found by a program that is not ours."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import boxsolve

MISSING = "Fast Downward is not installed: pip install up-fast-downward"
_PROVED_UNSOLVABLE = (10, 11)


def driver():
    """The planner's script, or None. Importing its package would need unified-planning too."""
    spec = find_spec("up_fast_downward")
    return spec and Path(spec.origin).parent / "downward" / "fast-downward.py"


def optimal_plan(chamber, heuristic="blind()"):
    """The cost and pulses of a cheapest plan, or None where the planner proves there is none."""
    with TemporaryDirectory() as folder:
        boxsolve.export(chamber, folder, to="pddl")
        search = ["domain.pddl", "problem.pddl", "--search", f"astar({heuristic})"]
        ran = subprocess.run(
            [sys.executable, driver(), *search], cwd=folder, capture_output=True, text=True
        )
        if ran.returncode in _PROVED_UNSOLVABLE:
            return None
        if ran.returncode:
            raise RuntimeError(f"Fast Downward failed:\n{ran.stdout}\n{ran.stderr}")
        plan = Path(folder, "sas_plan").read_text()
    pulses = "".join(re.findall(r"\(fire (\w)\)", plan)).upper()
    return int(re.search(r"cost = (\d+)", plan)[1]), pulses


def optimal_cost(chamber, heuristic="blind()") -> int | None:
    """The chamber's par by A*, or None where no plan wins."""
    found = optimal_plan(chamber, heuristic)
    return None if found is None else found[0]
