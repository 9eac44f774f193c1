"""Puzzles to order, beside brute force on the simulators."""

import re
from collections import Counter
from itertools import combinations, product
from pathlib import Path
from random import Random

import pytest

import boxsolve
from boxsolve import Box, Disagreement, InvalidInput, Shortfall, generate
from boxsolve.blackbox.generate.requirements import BoxRequirements
from boxsolve.blackbox.models.design import design_model
from boxsolve.blackbox.ports import BoxRules
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.rules import is_won, replay
from boxsolve.solvers.cpsat_parameters import configured_solver

IMAGES = {
    "mirror": lambda row, col: (row, 5 - col),
    "diagonal": lambda row, col: (col, row),
    "half-turn": lambda row, col: (5 - row, 5 - col),
    "quarter-turn": lambda row, col: (col, 5 - row),
}


def all_there_are(**options):
    with pytest.raises(Shortfall, match="proves that there") as caught:
        generate("blackbox", count=1000, seed=1, **options)
    assert caught.value.pack.no_more
    return caught.value.pack


def unique_boxes(counts, rules):
    boxes = [
        Box.from_atoms(4, 4, layout, atom_count=(counts[0], counts[-1]), rules=rules)
        for count in counts
        for layout in combinations(all_cells(4, 4), count)
    ]
    tables = Counter(box.id for box in boxes)
    return [box for box in boxes if tables[box.id] == 1]


def meets(box, with_=(), without=(), symmetry=None, **counts):
    results = list(box.table.values())
    found = {"hits": results.count("H"), "reflections": results.count("R")}
    found["detours"] = (len(results) - sum(found.values())) // 2
    return (
        set(with_) <= set(box.atoms)
        and set(without).isdisjoint(box.atoms)
        and (not symmetry or {IMAGES[symmetry](*at) for at in box.atoms} == set(box.atoms))
        and all(least <= found[what] <= (most or least) for what, (least, most) in counts.items())
    )


@pytest.mark.parametrize("reflection_first", [False, True])
def test_the_atoms_force_the_simulators_result_at_every_port(reflection_first):
    rng, rules = Random(1), BoxRules(reflection_first=reflection_first)
    for _ in range(40):
        rows, cols = rng.randint(1, 7), rng.randint(1, 7)
        layout = rng.sample(all_cells(rows, cols), rng.randint(0, min(rows * cols, 7)))
        built = design_model(rows, cols, rules, Allowance(None))
        built.model.add_bool_and([x if at in layout else ~x for at, x in built.atom.items()])
        solver = configured_solver({})
        assert solver.solve(built.model).name == "OPTIMAL"
        table = table_of(rows, cols, layout, rules)
        built.model.add_bool_or([~built.gives(*ray) for ray in table.items()])
        assert solver.solve(built.model).name == "INFEASIBLE"


@pytest.mark.parametrize("reflection_first", [False, True])
def test_designs_give_just_the_boxes_that_brute_force_finds(reflection_first):
    boxes, sizes = unique_boxes([3, 4], BoxRules(reflection_first=reflection_first)), set()
    for design in [
        *({"symmetry": name} for name in IMAGES),
        {"with_": [(1, 2), (3, 3)], "without": [(1, 1), (4, 2)], "hits": (7, 9)},
        {"reflections": (0, 0)},
        {"detours": (4, 8), "with_": [(1, 1)]},
        {"hits": (1, 2), "reflections": (0, 3)},
    ]:
        pack = all_there_are(size=4, atoms="3-4", reflection_first=reflection_first, **design)
        wanted = [box for box in boxes if meets(box, **design)]
        assert {box.id for box in pack} <= {box.id for box in wanted}
        likenesses = sorted(map(BoxRequirements.likeness, pack))
        assert likenesses == sorted(set(map(BoxRequirements.likeness, wanted)))
        sizes.add(len(pack))
    assert (min(sizes), len(sizes) > 4) == (0, True)


def test_require_can_speak_of_atoms_and_of_where_a_ray_comes_out():
    def require(built):
        built.model.add(built.result["top", 2] == built.code(("left", 1)))
        built.model.add(built.atom[4, 1] + built.atom[4, 4] == 1)

    wanted = [
        box
        for box in unique_boxes([3], BoxRules())
        if box.table["top", 2] == ("left", 1) and len({(4, 1), (4, 4)} & set(box.atoms)) == 1
    ]
    pack = all_there_are(size=4, atoms=3, require=require, jobs=2)
    assert {box.twin_id for box in pack} == {box.twin_id for box in wanted} != set()


def test_designs_combine_with_grades_and_unfired_ports_and_follow_the_seed():
    options = {"symmetry": "half-turn", "atoms": 6, "minimal": True, "grade": "hard", "count": 3}
    pack = generate("blackbox", seed=1, **options)
    for box in pack:
        assert {(9 - row, 9 - col) for row, col in box.atoms} == set(box.atoms)
        assert (boxsolve.grade(box).grade, None in box.marks.values()) == ("hard", True)
    assert generate("blackbox", seed=1, jobs=2, time_limit=None, **options) == pack
    assert generate("blackbox", seed=2, **options).puzzles != pack.puzzles


def test_none_exits_with_1_and_leaves_the_old_file(cli, tmp_path):
    (old := tmp_path / "old.jsonl").write_text("old\n")
    ran = cli("generate", "blackbox", "--symmetry", "quarter-turn", "--atoms", 5, "-o", old)
    assert (ran.status, "proves that there is none" in ran.err) == (1, True)
    assert old.read_text() == "old\n"


def test_a_flag_of_cells_may_be_repeated(cli):
    line = "generate blackbox --size 2 --atoms 2 --with r1c1 --with r2c2 -n 9"
    assert [box["atoms"] for box in cli(*line.split()).objects] == [[[1, 1], [2, 2]]]
    assert "under both" in cli(*line.split(), "--without", "r1c1", "--without", "r1c2").err


def test_layouts_that_are_all_ambiguous_are_none(cli):
    shield = "r3c3 r3c6 r6c3 r6c6 r4c4"
    ran = cli("generate", "blackbox", "--with", shield, "--without", "1,1")
    assert (ran.status, "rejected 1 with more than one solution" in ran.err) == (1, True)


def test_nothing_is_called_proved_where_luck_or_a_limit_turned_a_layout_down(cli, monkeypatch):
    ran = cli("generate", "blackbox", "--with", "r1c1 r2c4 r4c2", "--preset", "small", "--rays", 1)
    assert (ran.status, "proves" in ran.err) == (3, False)
    monkeypatch.setattr("boxsolve.jobs.generate.options._EFFORT_A_SECOND", 1e-9)
    monkeypatch.setattr("boxsolve.blackbox.generate.design._UNITS_IN_RANDOM_ORDER", 1e-9)
    ran = cli("generate", "blackbox", "--hits", 2)
    assert (ran.status, "proves" in ran.err) == (3, False)


def test_a_model_that_is_wrong_about_a_ray_is_caught(monkeypatch):
    def other_rules(rows, cols, rules, *others):
        return design_model(rows, cols, BoxRules(reflection_first=True), *others)

    monkeypatch.setattr("boxsolve.blackbox.generate.design.design_model", other_rules)
    with pytest.raises(Disagreement, match="fails its replay"):
        generate("blackbox", with_="r1c1 r1c2")


def winning_plans(chamber, longest):
    plans = (plan for n in range(longest + 1) for plan in product(chamber.letters, repeat=n))
    return ["".join(plan) for plan in plans if is_won(chamber, replay(chamber, plan)[-1])]


@pytest.mark.parametrize(
    ("rules", "search"),
    [({}, False), ({"emitters_block": True}, True), ({"variant": "rings-hold"}, False)],
)
def test_no_other_plan_is_as_short_as_the_one_asked_for(rules, search, monkeypatch):
    if search:
        monkeypatch.setattr("boxsolve.nucleus.generate.maker._DRAWING_EFFORT", -1.0)
        monkeypatch.setattr("boxsolve.nucleus.generate.maker.draw", lambda *arguments: None)
    pack = generate("nucleus", preset="medium", plan="d a,cab", count=3, seed=1, **rules)
    assert [winning_plans(chamber, 5) for chamber in pack] == [["DACAB"]] * 3
    assert pack.searched == 3 * search


def test_eight_pulses_on_medium(cli, tmp_path):
    line = ["generate", "nucleus", "--preset", "medium", "--plan", "ABCDDCBA", "--seed", 1, "-j", 1]
    assert cli(*line, "-o", tmp_path / "pack.jsonl").status == 0
    result = boxsolve.solve(boxsolve.load(tmp_path / "pack.jsonl"), engine="reference")
    assert (result.plan, result.shortest_plans) == ("ABCDDCBA", 1)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("blackbox", {"with_": "r9c1"}, "outside the 8x8 grid"),
        ("blackbox", {"without": "the corners"}, "list cells as in"),
        ("blackbox", {"with_": "r1c1", "without": [(1, 1)]}, "r1c1 is listed under both"),
        ("blackbox", {"symmetry": "miror"}, "did you mean 'mirror'"),
        ("blackbox", {"symmetry": "diagonal", "size": "4x5"}, "needs a square"),
        ("blackbox", {"hits": "many"}, "hits is a number or a range"),
        ("blackbox", {"hits": False}, "hits must be a whole number"),
        ("blackbox", {"hits": 4, "uniform": True}, "no even draw"),
        ("blackbox", {"hits": 4, "unchecked": True}, "hits cannot be asked for"),
        ("blackbox", {"require": "atoms"}, "is a function"),
        ("blackbox", {"require": lambda built: built.code(("top", 9))}, "a port of the box"),
        ("blackbox", {"require": lambda built: built.atom[1, 1] == 1}, "returned a condition"),
        ("blackbox", {"require": lambda built: ~built.gives(("top", 1), "H")}, "a condition"),
        ("blackbox", {"plan": "ABC"}, "does not apply"),
        ("nucleus", {"symmetry": "mirror"}, "does not apply"),
        ("nucleus", {"plan": "ABE"}, "letters ABCD"),
        ("nucleus", {"plan": ""}, "letters ABCD"),
        ("nucleus", {"plan": "AB"}, "par 3 or more"),
        ("nucleus", {"plan": "ABC", "par": "4+"}, "not the par asked for"),
    ],
)
def test_a_bad_order_is_refused(game, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        generate(game, **options)


def test_the_manual_designs_a_symmetric_box_with_no_reflection(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs" / "generate.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names := {})
    box = names["box"]
    assert {(9 - row, 9 - col) for row, col in box.atoms} == set(box.atoms)
    assert ("R" in box.table.values(), box.table["top", 4]) == (False, ("left", 3))
    assert boxsolve.verify(box).verdict == "unique"
