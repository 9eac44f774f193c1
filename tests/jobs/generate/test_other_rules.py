"""`generate` and `hardest` under a variant, and with a reflection first."""

from collections import Counter
from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

import boxsolve
from boxsolve import Box, InvalidInput, Rules, Shortfall, generate, hardest
from boxsolve.blackbox.ports import BoxRules
from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus import variants
from boxsolve.nucleus.generate.boards import ANY_PAR, Boards
from boxsolve.nucleus.generate.kernel import NO_PLAN, Goal
from boxsolve.nucleus.generate.variant_table import variant_table
from boxsolve.nucleus.rules import aim
from boxsolve.nucleus.shapes import Shape


def hop(chamber, cell, charge, emitter):
    """Over a wall or an emitter, perhaps off the grid."""
    row, col = aim(cell, charge, emitter)
    over = (row, col) in chamber.walls or (row, col) in chamber.emitters
    return (2 * row - cell[0], 2 * col - cell[1]) if over else (row, col)


def eastward(chamber, cell, charge, emitter):
    """It favours a side, and the edge wraps round."""
    return (cell[0], cell[1] % chamber.cols + 1) if charge == "+" else aim(cell, charge, emitter)


def whole_chamber(chamber, cell, charge, emitter):
    """It reads what no table can hold, and hides the errors of doing so."""
    try:
        stuck = cell == chamber.rings[0] or (len(chamber.walls) % 2 and cell == chamber.start[0])
    except Exception:
        stuck = False
    return cell if stuck and emitter != chamber.emitters[0] else aim(cell, charge, emitter)


VARIANTS = ["rings-hold", "ties-by-column", "hop", "eastward", "whole_chamber"]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setattr(variants, "_registered", dict(variants._registered))
    for each in (hop, eastward, whole_chamber):
        boxsolve.register_variant("nucleus", each.__name__, each)


def reference(chamber):
    return boxsolve.solve(chamber.without_key(), engine="reference")


@pytest.mark.parametrize("variant", VARIANTS)
def test_only_a_variant_that_reads_more_than_cells_contents_is_asked_about_each_board(variant):
    table = variant_table(variants.variant_named(variant), 4, 5, Rules(variant=variant))
    assert (table is None) == (variant == "whole_chamber")


@pytest.mark.parametrize("block", [False, True])
@pytest.mark.parametrize("variant", VARIANTS)
def test_par_plans_and_idle_things_are_the_simulators(variant, block):
    rules = Rules(variant=variant, emitters_block=block, vacated_cells_free=block)
    maker, cells, solved = Boards(Shape(4, 5, 2, 3, 2, rules), Random(1)), all_cells(4, 5), 0
    for board, (par, one_plan) in list(zip(*maker.sift(ANY_PAR), strict=True))[:100]:
        truth = reference(chamber := maker.chamber(board, 0))
        assert par == (NO_PLAN if truth.par is None else truth.par)
        assert one_plan == (truth.shortest_plans == 1)
        solved += par > 0
        for place in range(5 * (par > 0)):
            kind = "walls" if place < 2 else "emitters"
            rest = [at for at in getattr(chamber, kind) if at != cells[board[place]]]
            idle = reference(replace(chamber, **{kind: rest})).par == par
            assert maker.is_idle(board, par, place) == idle
    assert solved


@pytest.mark.parametrize("variant", VARIANTS)
def test_packs_searches_and_records_are_played_under_the_variant(variant, monkeypatch):
    drawn = generate("nucleus", variant=variant, count=5, seed=1)
    records = hardest("nucleus", variant=variant, steps=400, seed=1)
    monkeypatch.setattr("boxsolve.nucleus.generate.maker._DRAWING_EFFORT", -1.0)
    monkeypatch.setattr("boxsolve.nucleus.generate.maker.draw", lambda *arguments: None)
    [searched] = generate("nucleus", variant=variant, par="12-14", unique_plan=True, seed=1)
    for chamber in [*drawn, *records, searched]:
        assert (chamber.rules.variant, reference(chamber).par) == (variant, chamber.par)
    assert records[0].par > max(chamber.par for chamber in drawn)
    assert (12 <= searched.par <= 14, reference(searched).shortest_plans) == (True, 1)


@pytest.mark.parametrize("variant", ["rings-hold", "whole_chamber"])
def test_a_climb_toward_one_plan_ends_only_on_a_board_that_has_one(variant):
    for seed in range(12):
        boards = Boards(Shape(5, 5, 2, 4, 2, Rules(variant=variant)), Random(seed))
        climb = boards.climb(boards.deal(), Allowance(None), 0.06, Goal(enough=8, one_plan=True))
        truth = reference(boards.chamber(climb.best, 0))
        assert (truth.par, truth.shortest_plans) == (climb.par, 1)


def test_a_mirror_image_is_no_repeat_where_the_variant_favours_a_side():
    shape = {"size": "1x5", "particles": 1, "emitters": 1, "walls": 0}
    with pytest.raises(Shortfall, match="only repeats") as caught:
        generate("nucleus", variant="eastward", count=99, seed=1, **shape)
    boards = [
        boxsolve.Chamber(
            rows=1,
            cols=5,
            emitters=[emitter],
            rings=[ring],
            particles=[(start, charge)],
            rules=Rules(variant="eastward"),
        )
        for emitter in all_cells(1, 5)
        for ring in set(all_cells(1, 5)) - {emitter}
        for start in set(all_cells(1, 5)) - {emitter}
        for charge in "-+"
    ]
    fair = [board for board in boards if reference(board).verdict == "fair"]
    assert len(caught.value.pack) == len(fair)


@pytest.mark.workers
@pytest.mark.parametrize("variant", ["hop", "whole_chamber"])
def test_workers_play_a_users_variant(variant, monkeypatch):
    monkeypatch.setattr("boxsolve.jobs.generate.loop._EFFORT_ALONE", 0)
    options = {"variant": variant, "count": 3, "seed": 1}
    assert generate("nucleus", jobs=2, **options) == generate("nucleus", **options)


def test_the_commands_take_a_variant_and_refuse_an_unknown_or_faulty_one(cli):
    for line in ("generate nucleus", "hardest nucleus --steps 300 -n 1"):
        [chamber] = cli(*line.split(), "--variant", "rings-hold", "--seed", 1, "-j", 2).objects
        assert chamber["rules"]["variant"] == "rings-hold"
        ran = cli(*line.split(), "--variant", "rings-held")
        assert (ran.status, "did you mean 'rings-hold'" in ran.err) == (2, True)
    assert "'variant' does not apply" in cli("generate", "blackbox", "--variant", "hop").err
    boxsolve.register_variant("nucleus", "faulty", lambda *arguments: None)
    with pytest.raises(InvalidInput, match="variant 'faulty' gave no"):
        generate("nucleus", variant="faulty")


def test_with_a_reflection_first_a_pack_has_just_the_boxes_that_brute_force_finds_unique():
    rules = BoxRules(reflection_first=True)
    boxes = [Box.from_atoms(3, 3, at, rules=rules) for at in combinations(all_cells(3, 3), 4)]
    tables = Counter(box.id for box in boxes)
    with pytest.raises(Shortfall, match="only repeats") as caught:
        generate("blackbox", size=3, atoms=4, reflection_first=True, count=99, seed=1)
    unique = {box.twin_id for box in boxes if tables[box.id] == 1}
    assert {box.twin_id for box in caught.value.pack} == unique
    assert caught.value.pack.rejected["ambiguous"]


def test_thinned_graded_and_record_boxes_keep_the_rule():
    options = {"preset": "small", "reflection_first": True, "seed": 1}
    packs = [
        generate("blackbox", fewest=True, count=3, **options),
        generate("blackbox", rays=7, grade="medium", count=3, **options),
        hardest("blackbox", steps=50, **options),
    ]
    for box in [box for pack in packs for box in pack]:
        result = boxsolve.solve(box, engine="reference")
        assert (box.rules.reflection_first, result.solutions) == (True, (box.atoms,))
