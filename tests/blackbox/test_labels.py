"""The lean encoding's labels, which it uses by itself only on boxes too large to enumerate."""

import pytest

from boxsolve import Settings
from boxsolve.blackbox.engines.constraints import solve_on
from boxsolve.blackbox.models import lean
from tests.solvers.test_other_rules import reflecting_boxes
from tests.test_engines import BOXES, compare_boxes, solved_boxes


@pytest.fixture(autouse=True)
def labels_on_every_box(monkeypatch):
    monkeypatch.setattr(lean, "FEWEST_OPEN_CELLS_FOR_LABELS", 0)


@pytest.mark.parametrize("kind", BOXES)
def test_labels_keep_the_solutions(kind):
    compare_boxes("sat", "lean", solved_boxes(kind, 40))


def test_labels_with_a_reflection_first():
    for box, truth in reflecting_boxes():
        assert set(solve_on("sat", box, Settings(limit=None)).solutions) == truth, box
