"""A chamber's grade must not drift. A change to these figures needs a new `model` number."""

import json
from pathlib import Path

import pytest

import boxsolve
from tests.released.describe import CHAMBER, CORRIDOR, FILES

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_text("utf-8"))


@pytest.mark.parametrize("id_", RECORDED)
def test_a_chamber_keeps_its_grade_score_and_measures(id_):
    known = [CHAMBER, CORRIDOR, *boxsolve.load_all(FILES / "0.1.0/pack.jsonl")]
    found, recorded = boxsolve.grade(next(one for one in known if one.id == id_)), RECORDED[id_]
    assert (found.grade, found.score) == (recorded["grade"], pytest.approx(recorded["score"]))
    measures = {name: found.measures[name] for name in recorded["measures"]}
    assert measures == pytest.approx(recorded["measures"])
