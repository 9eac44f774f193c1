"""The contract suite bites: it fails when any one implementation of a rule is broken."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import boxsolve
from tests.test_engines import OTHER_ENCODINGS

ROOT = Path(__file__).parents[1]

# (file, right code, wrong code, the engine and encoding that are then compared with the reference)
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
    "priority of a hit, textbook model": (
        "blackbox/models/textbook.py",
        "formula.add(view.ahead, -view.left)",
        "formula.add(-view.left)",
        "sat-textbook",
    ),
    "priority of a hit, integer model": (
        "blackbox/models/integer.py",
        "(1, left, right, STOP)",
        "(1, left, right, TURN_RIGHT if left else STOP)",
        "cpsat-integer",
    ),
    "tie rule, integer model": (
        "nucleus/models/integer.py",
        "abs(rows_apart) <= abs(cols_apart)",
        "abs(rows_apart) < abs(cols_apart)",
        "cpsat-integer",
    ),
    "list order, integer model": (
        "nucleus/models/integer.py",
        "self.chamber = chamber",
        "chamber = __import__('dataclasses').replace(chamber, particles=chamber.particles[::-1])\n"
        "        self.chamber = chamber",
        "cpsat-integer",
    ),
}

# Each implementation in turn ignores each rule option, wherever its file reads it.
MUTATIONS |= {
    f"{option.name}, {implementation}": (
        file,
        re.compile(rf"(self\.)?chamber\.rules\.{option.name}"),
        str(option.default),
        engine,
    )
    for option in fields(boxsolve.Rules)
    for implementation, file, engine in [
        ("simulator", "nucleus/rules.py", "search"),
        ("kernel", "nucleus/engines/search.py", "search"),
        ("model", "nucleus/models/lean.py", "sat"),
        ("integer model", "nucleus/models/integer.py", "cpsat-integer"),
    ]
}


@pytest.mark.slow
@pytest.mark.parametrize("mutation", MUTATIONS)
def test_a_broken_rule_fails_the_contract(mutation, tmp_path):
    file, right, wrong, engine = MUTATIONS[mutation]
    package = shutil.copytree(Path(boxsolve.__file__).parent, tmp_path / "boxsolve")
    source = (package / file).read_text()
    if isinstance(right, str):
        assert source.count(right) == 1
        mutated = source.replace(right, wrong)
    else:
        mutated = right.sub(wrong, source)
    assert mutated != source
    (package / file).write_text(mutated)
    puzzles = "boxes" if file.startswith("blackbox") else "chambers"
    # An id is the engine, any encoding but lean, and then the kind of puzzle.
    others = "".join(f" and not {name}" for name in OTHER_ENCODINGS if name not in engine)
    chosen = f"{puzzles}_have_the_references and [{engine}-{others}"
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
