"""The published records are what they claim to be."""

import json
from pathlib import Path

import pytest

import boxsolve
from boxsolve.nucleus.shapes import PRESETS, Shape

REPORTS = Path(__file__).parents[1] / "reports"


def records(name):
    return list(boxsolve.load_all(REPORTS / "records" / f"{name}.jsonl"))


@pytest.mark.parametrize(("preset", "par"), [("small", 43), ("medium", 133), ("large", 156)])
def test_the_reference_search_confirms_every_par(preset, par):
    chambers = records(f"nucleus-{preset}")
    assert chambers[0].par == par
    for each in chambers:
        counts = len(each.particles), len(each.emitters), len(each.walls)
        assert Shape(each.rows, each.cols, *counts, each.rules) == PRESETS[preset]
        result = boxsolve.solve(each, engine="reference", time_limit=None)
        assert (result.verdict, result.par) == ("fair", each.par)
        assert f"| {each.name} | {each.par} |" in (REPORTS / "records.md").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(REPORTS.glob("records/*.jsonl")), ids=lambda p: p.stem)
def test_two_implementations_and_cpsat_back_every_record(path):
    for result in boxsolve.verify_all(boxsolve.load_all(path)):
        assert result.verdict.fit
        assert result.independent
        assert "cpsat" in [run.name for run in result.engines]


def test_the_record_of_small_is_the_maximum_of_the_census():
    censuses = json.loads((REPORTS / "census" / "nucleus.json").read_text())
    [census] = [each for each in censuses if each["name"] == "small-2"]
    assert records("nucleus-small")[0].par == census["max_par"]


def test_the_boxes_are_unique_and_have_the_published_scores():
    for box in records("blackbox-classic5"):
        assert boxsolve.verify(box).verdict == "unique"
        grading = boxsolve.grade(box)
        row = f"| {box.name} | {grading.grade} | {grading.score} |"
        assert row in (REPORTS / "records.md").read_text("utf-8")
