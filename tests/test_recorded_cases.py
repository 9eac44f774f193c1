"""Puzzles whose answers come from other programs. They lie beside the checkout, if at all."""

import json

import pytest

import boxsolve

pytestmark = pytest.mark.slow


def cases(shared, name):
    lines = (shared / "cases" / f"{name}.jsonl").read_text().splitlines()
    found = [json.loads(line) for line in lines]
    assert found
    return [(boxsolve.loads(json.dumps(case["puzzle"])), case) for case in found]


def verified(cli, pack, puzzles, flags):
    ran = cli("verify", pack(*puzzles), "--json", "--jobs", 1, *flags)
    for result in ran.objects:
        assert len(result["engines"]) == (1 if flags else 2)
        assert "cpsat" in [run["name"] for run in result["engines"]]
        assert result["independent"] == (not flags)
    return ran.objects


@pytest.mark.parametrize("flags", [(), ("--engine", "cpsat")], ids=["default", "cpsat"])
@pytest.mark.parametrize("name", ["blackbox-public", "blackbox-tatham", "blackbox-dense"])
def test_boxes(shared, cli, pack, name, flags):
    boxes, recorded = zip(*cases(shared, name), strict=True)
    for result, case in zip(verified(cli, pack, boxes, flags), recorded, strict=True):
        assert result["verdict"] == case["verdict"]
        assert len(result["solutions"]) == ["impossible", "unique", "ambiguous"].index(
            case["verdict"]
        )
        if "solutions" in case:
            assert all(solution in case["solutions"] for solution in result["solutions"])
        elif case["verdict"] == "unique":
            assert result["solutions"] == [sorted(case["hidden"])]


@pytest.mark.parametrize("engine", ["cpsat", "sat", "search"])
def test_every_solution_of_the_published_boxes(shared, engine):
    for box, case in cases(shared, "blackbox-public"):
        result = boxsolve.solve(box, engine=engine, limit=None).to_json()
        assert result["complete"]
        assert sorted(result["solutions"]) == sorted(case["solutions"])


@pytest.mark.parametrize(
    ("name", "flags"), [("nucleus", ()), ("nucleus-long", ()), ("nucleus", ("--engine", "cpsat"))]
)
def test_chambers(shared, cli, pack, name, flags):
    chosen = [each for each in cases(shared, name) if not flags or each[1]["par"] is not None]
    chambers, recorded = zip(*chosen, strict=True)
    for result, case in zip(verified(cli, pack, chambers, flags), recorded, strict=True):
        for key in case.keys() & {"verdict", "par", "shortest_plans", "budget"}:
            assert result[key] == case[key]


@pytest.mark.parametrize(
    ("name", "verdict"),
    [("box-24x24", "unique"), ("box-30x30-keyed", "ambiguous")],
)
def test_crowded_boxes(shared, name, verdict):
    result = boxsolve.verify(boxsolve.load(shared / "inputs" / "crowded" / f"{name}.json"))
    assert (result.verdict, result.independent) == (verdict, True)
    assert "cpsat" in [run.name for run in result.engines]


def test_a_chamber_that_no_search_finishes_has_two_implementations(shared):
    result = boxsolve.verify(boxsolve.load(shared / "inputs" / "crowded" / "chamber-par-19.json"))
    assert (result.verdict, result.par, result.independent) == ("fair", 19, True)
    assert "cpsat" in [run.name for run in result.engines]
