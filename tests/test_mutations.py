"""The contract suite bites: it fails when any one implementation of a rule is broken."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import boxsolve

ROOT = Path(__file__).parents[1]

# (file, right code, wrong code, the engine that is then held against the reference)
MUTATIONS = {
    "tie rule, simulator": (
        "nucleus/rules.py",
        "abs(down) > abs(across)",
        "abs(down) >= abs(across)",
        "search",
    ),
    "tie rule, model": (
        "nucleus/models/lean.py",
        "abs(emitter_col - col) >= abs",
        "abs(emitter_col - col) > abs",
        "cpsat",
    ),
    "tie rule, kernel": (
        "nucleus/engines/search_kernel.py",
        "down * down > right * right",
        "down != 0 and down * down >= right * right",
        "search",
    ),
    "list order, simulator": (
        "nucleus/rules.py",
        "in enumerate(chamber.particles):",
        "in reversed(list(enumerate(chamber.particles))):",
        "search",
    ),
    "list order, model": (
        "nucleus/models/lean.py",
        "self.chamber = chamber",
        "chamber = __import__('dataclasses').replace(chamber, particles=chamber.particles[::-1])\n"
        "        self.chamber = chamber",
        "cpsat",
    ),
    "list order, kernel": (
        "nucleus/engines/search_kernel.py",
        "for particle in range(particles):\n                shift",
        "for particle in range(particles - 1, -1, -1):\n                shift",
        "search",
    ),
    "priority of a hit, simulator": (
        "blackbox/rules.py",
        "if ahead in atoms:",
        "if ahead in atoms and (len(path) > 1 or not {(ahead[0] - across, ahead[1] + down), "
        "(ahead[0] + across, ahead[1] - down)} & set(atoms)):",
        "search",
    ),
    "priority of a hit, model": (
        "blackbox/models/lean.py",
        "add(off, ahead, -one)",
        "add(off, -one)",
        "cpsat",
    ),
    "priority of a hit, kernel": (
        "blackbox/engines/search_kernel.py",
        "(WANTS_HIT if ahead == _ATOM else WANTS_REFLECTION)",
        "(WANTS_REFLECTION if turned_back else WANTS_HIT)",
        "search",
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_broken_rule_fails_the_contract(mutation, tmp_path):
    file, right, wrong, engine = MUTATIONS[mutation]
    package = shutil.copytree(Path(boxsolve.__file__).parent, tmp_path / "boxsolve")
    source = (package / file).read_text()
    assert source.count(right) == 1
    (package / file).write_text(source.replace(right, wrong))
    puzzles = "boxes" if file.startswith("blackbox") else "chambers"
    chosen = f"{puzzles}_have_the_references and {engine} and not textbook"
    ran = subprocess.run(
        [sys.executable, "-m", "pytest", "-x", "-q", "tests/test_engines.py", "-k", chosen],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    # A wrong answer, and not merely code that no longer runs.
    assert "1 failed" in ran.stdout, ran.stdout
    assert re.search(r"^E +AssertionError", ran.stdout, re.MULTILINE), ran.stdout
