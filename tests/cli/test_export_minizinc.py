"""MiniZinc, which shares nothing with us but the model's text, confirms our verdicts."""

import random
import subprocess
from dataclasses import replace
from itertools import count

import pytest

import boxsolve
from boxsolve.core.cells import cell_names
from boxsolve.nucleus.judge import wins
from tests.extras import program
from tests.samples import ALL_RULES, BOX, CHAMBER
from tests.solvers.test_other_rules import reflecting_boxes, varied_chambers
from tests.test_engines import BOXES, any_chamber, solved_boxes


@pytest.fixture
def minizinc(tmp_path):
    """Export a puzzle, and return each answer that MiniZinc prints for it."""
    program("minizinc")

    def answers(puzzle, *flags, **options):
        boxsolve.export(puzzle, tmp_path / "p.mzn", **options)
        command = ["minizinc", "--solver", "gecode", *flags, "p.mzn", "p.dzn"]
        ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
        assert ran.returncode == 0, ran.stderr
        found = [line.split(":")[1].strip() for line in ran.stdout.splitlines() if ":" in line]
        assert found or "=====UNSATISFIABLE=====" in ran.stdout, ran.stdout
        return found

    return answers


@pytest.mark.parametrize("kind", BOXES)
def test_it_confirms_verdicts_on_boxes(minizinc, kind):
    # One box of each verdict that the kind has.
    for box, truth in {min(len(t), 2): (box, t) for box, t in solved_boxes(kind, 40)}.values():
        found = minizinc(box)
        assert bool(found) == bool(truth), box
        if truth:
            assert boxsolve.check(box, [] if found == [""] else found[0]).solved, box
            assert bool(minizinc(box, rival=True)) == (len(truth) > 1), box


def par(chamber):
    return boxsolve.solve(chamber, engine="reference").par


@pytest.mark.parametrize("rules", ALL_RULES, ids=["default", "held", "blocking", "both"])
@pytest.mark.parametrize("option", ["emitters_block", "vacated_cells_free"])
def test_it_confirms_a_par_that_depends_on_a_rule_option(minizinc, rules, option):
    other = replace(rules, **{option: not getattr(rules, option)})
    chamber = next(
        chamber
        for chamber in (any_chamber(random.Random(n), rules) for n in count())
        if par(chamber) in (3, 4, 5) and par(replace(chamber, rules=other)) != par(chamber)
    )
    [plan] = minizinc(chamber)
    assert len(plan) == par(chamber) and wins(chamber, plan)
    assert minizinc(chamber, rival=True) == []


def test_a_horizon_may_be_none_or_longer_than_par(minizinc):
    assert minizinc(CHAMBER, horizon=0) == []
    assert minizinc(replace(CHAMBER, rings=CHAMBER.start), horizon=0) == [""]
    plans = minizinc(CHAMBER, "--all-solutions", horizon=6)
    assert [plan for plan in plans if len(plan) < 6] == ["DDDCB"]


def test_the_data_file_goes_beside_the_model(cli, pack, tmp_path):
    assert cli("export", pack(BOX), "--to", "minizinc", "-o", tmp_path / "box").status == 0
    assert sorted(path.name for path in (tmp_path / "box").iterdir()) == ["model.dzn", "model.mzn"]
    ran = cli("export", pack(BOX), "--to", "minizinc", "-o", tmp_path / "x.dzn")
    assert ran.status == 2 and not (tmp_path / "x.dzn").exists()


def test_it_honours_a_reflection_first(minizinc):
    for box, truth in reflecting_boxes()[:4]:
        found = minizinc(box, "--all-solutions")
        assert set(found) == set(map(cell_names, truth)), box


def test_it_honours_a_variant(minizinc):
    for chamber, plans in [case for case in varied_chambers("leap") if "" not in case[1]][:4]:
        assert set(minizinc(chamber, "--all-solutions", horizon=len(min(plans)))) == plans, chamber
