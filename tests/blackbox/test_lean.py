"""The lean encoding's clearing and labels, which the boxes small enough to enumerate hardly use."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from boxsolve import Box, Settings, solve
from boxsolve.blackbox.engines.constraints import solve_on
from boxsolve.blackbox.models import lean
from boxsolve.blackbox.ports import BoxRules
from boxsolve.core.cells import all_cells
from tests.solvers.test_other_rules import reflecting_boxes
from tests.test_engines import BOXES, compare_boxes, solved_boxes


@pytest.fixture
def labels_on_every_box(monkeypatch):
    monkeypatch.setattr(lean, "FEWEST_OPEN_CELLS_FOR_LABELS", 0)


@pytest.mark.parametrize("kind", BOXES)
def test_labels_keep_the_solutions(kind, labels_on_every_box):
    compare_boxes("sat", "lean", solved_boxes(kind, 40))


def test_labels_with_a_reflection_first(labels_on_every_box):
    for box, truth in reflecting_boxes():
        assert set(solve_on("sat", box, Settings(limit=None)).solutions) == truth, box


def roomy_box(rng):
    """A table that is whole or partial, perhaps with a wrong count or two ports exchanged."""
    rows, cols, count = rng.randint(4, 9), rng.randint(4, 9), rng.randint(2, 6)
    atoms = rng.sample(all_cells(rows, cols), count)
    rules = BoxRules(reflection_first=rng.random() < 0.3)
    box = Box.from_atoms(rows, cols, atoms, rules=rules).without_key()
    if rng.random() < 0.3:
        one, other = rng.sample(range(cols), 2)
        top = list(box.top)
        top[one], top[other] = top[other], top[one]
        box = replace(box, top=top)
    if rng.random() < 0.3:
        box = box.with_ports([port for port in box.table if rng.random() < 0.85])
    return replace(box, atom_count=rng.choice([count, count, (count - 1, count + 1), count - 1]))


@pytest.mark.parametrize("fewest", [0, 100], ids=["labels", "layers"])
def test_clearing_keeps_the_solutions_that_the_search_finds(fewest, monkeypatch):
    monkeypatch.setattr(lean, "FEWEST_OPEN_CELLS_FOR_LABELS", fewest)
    rng, verdicts = random.Random(fewest), Counter()
    for box in (roomy_box(rng) for _ in range(300)):
        truth = solve(box, engine="search", limit=None)
        assert set(solve_on("sat", box, Settings(limit=None)).solutions) == set(truth.solutions), (
            box
        )
        verdicts[truth.verdict] += 1
    assert len(verdicts) == 3 and min(verdicts.values()) > 10


def test_clearing_places_an_atom_at_which_a_detour_must_turn():
    encoded = lean.encode(Box.from_atoms(8, 8, [(4, 5)]).without_key())
    assert (encoded.atom[4, 5],) in encoded.formula.clauses
