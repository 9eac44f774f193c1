"""A chamber's grade must not drift. A change to these figures needs a new `model` number."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import boxsolve
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.grade.difficulty import rate
from boxsolve.nucleus.graph.states import explore
from tests.released.describe import CHAMBER, CORRIDOR, FILES

RECORDED = json.loads(Path(__file__).with_name("recorded.json").read_text("utf-8"))


@pytest.mark.parametrize("id_", RECORDED)
def test_a_chamber_keeps_its_grade_score_and_measures(id_):
    known = [CHAMBER, CORRIDOR, *boxsolve.load_all(FILES / "0.1.0/pack.jsonl")]
    found, recorded = boxsolve.grade(next(one for one in known if one.id == id_)), RECORDED[id_]
    assert (found.grade, found.score) == (recorded["grade"], pytest.approx(recorded["score"]))
    measures = {name: found.measures[name] for name in recorded["measures"]}
    assert measures == pytest.approx(recorded["measures"])


@pytest.mark.parametrize("slack", [None, 0, 1, 9])
def test_the_score_alone_needs_no_state_past_the_budget(slack):
    for chamber in boxsolve.generate("nucleus", preset="medium", count=25, seed=3):
        chamber = replace(chamber, slack=slack)
        whole = boxsolve.grade(chamber)
        assert rate(chamber, Allowance()) == (whole.grade, whole.score)
        part = explore(chamber, Allowance(), whole=False)
        assert part.depth.max() <= whole.measures["budget"]
