"""A researcher's encoding works wherever one is chosen by name."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from ortools.sat.python import cp_model

import boxsolve
from boxsolve import InvalidInput, Settings, register_encoding, solve
from boxsolve.blackbox.engines.constraints import solve_on
from boxsolve.blackbox.models import table
from boxsolve.games import all_games
from boxsolve.solvers import cpsat, open_model
from tests.cli.test_export import glucose
from tests.samples import BOX, CHAMBER, random_box
from tests.samples import SHIELDED as KEYED

SHIELDED = KEYED.without_key()
PLAIN = boxsolve.Box.from_atoms(6, 6, [(2, 2), (3, 5), (5, 3), (6, 6)])
ROOMY = random_box(random.Random(1), 12, 12, 14)
DEEP = boxsolve.Chamber(
    rows=4,
    cols=4,
    walls=[(2, 1)],
    emitters=[(3, 4), (3, 3), (4, 2), (4, 1)],
    rings=[(1, 1), (1, 4), (4, 1)],
    particles=[((1, 4), "+"), ((2, 3), "+"), ((1, 1), "-")],
)
"""Par 9, by 456 plans."""

LINE = boxsolve.Chamber(
    rows=1, cols=5, emitters=[(1, 1), (1, 5)], rings=[(1, 4)], particles=[((1, 1), "-")]
)
"""Par 3, by BBB."""

PLUGIN = """
import boxsolve

def low(built, box):
    built.model.add(built.atom[4, 4] + built.atom[4, 5] + built.atom[5, 4] == 0)

boxsolve.register_encoding("blackbox", "low", low)
"""
"""It leaves one of `SHIELDED`'s four solutions."""


@pytest.fixture(autouse=True)
def no_user_encodings(monkeypatch):
    for game in all_games():
        monkeypatch.setattr(game.encodings, "registered", {})


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "low.py").write_text(PLUGIN)
    return tmp_path / "low.py"


def low(built, box):
    built.model.add(built.atom[4, 4] + built.atom[4, 5] == 0)


def start_with_a(built, chamber):
    if built.horizon:
        built.model.add(built.fire[1, "A"] == 1)


@pytest.mark.parametrize(
    ("engine", "base"),
    [("cpsat", "lean"), ("cpsat", "integer"), ("sat", "lean"), ("sat", "textbook")],
)
def test_added_constraints_bind_in_our_solving_loop(engine, base):
    register_encoding("blackbox", "mine", low, base)
    result = solve(SHIELDED, engine=engine, encoding="mine", limit=None)
    assert sorted(layout[2] for layout in result.solutions) == [(5, 4), (5, 5)]
    assert result.engines[0].statistics["solves"] == 3
    register_encoding("nucleus", "mine", start_with_a, base)
    result = solve(LINE, engine=engine, encoding="mine", count_plans=True)
    assert (result.plan, result.shortest_plans) == ("ABBB", 1)


def test_an_encoding_can_be_the_base_of_another():
    register_encoding("blackbox", "low", low)
    register_encoding("blackbox", "one", lambda b, _: b.model.add(b.atom[5, 4] == 0), "low")
    for engine in ("cpsat", "sat"):
        [layout] = solve(SHIELDED, engine=engine, encoding="one").solutions
        assert (5, 5) in layout


def random_layer(seed):
    """Bounds on a few atoms, some through a variable of the layer's own."""

    def extend(built, box):
        rng, model = random.Random(seed), built.model
        for _ in range(rng.randint(0, 3)):
            some = sum(built.atom[cell] for cell in rng.sample(sorted(built.atom), 8))
            bound = model.add_linear_constraint(some, rng.randint(0, 2), rng.randint(2, 3))
            if rng.random() < 0.5:
                bound.only_enforce_if(on := model.new_bool_var(""))
                model.add_bool_or(on, built.atom[1, rng.randint(1, 4)])
        if rng.random() < 0.3:
            built.solver().solve(model)

    return extend


def test_random_stacks_of_layers_mean_the_same_to_both_solvers():
    box, counts = boxsolve.Box.from_table(3, 4, 3, {("top", 2): "H", ("left", 3): "R"}), set()
    for seed in range(12):
        base = "lean"
        for depth in range(1 + seed % 4):
            register_encoding("blackbox", f"n{depth}", random_layer(f"{seed} {depth}"), base)
            base = f"n{depth}"
        by_cpsat, by_sat = (
            set(solve_on(engine, box, Settings(encoding=base, limit=None)).solutions)
            for engine in ("cpsat", "sat")
        )
        assert by_cpsat == by_sat
        counts.add(len(by_sat))
    assert len(counts) > 5


def test_a_stack_of_implied_bounds_proves_no_ambiguous_box_unique():
    register_encoding("blackbox", "a", lambda b, _: b.model.add(sum(b.atom.values()) <= 5))
    register_encoding("blackbox", "b", lambda b, _: b.model.add(sum(b.atom.values()) >= 5), "a")
    assert glucose(boxsolve.export(KEYED, to="dimacs", encoding="b", rival=True)) is not None
    assert len(solve(SHIELDED, engine="sat", encoding="b", limit=None).solutions) == 4


@pytest.mark.parametrize("engine", ["cpsat", "sat"])
@pytest.mark.parametrize("puzzle", [PLAIN, DEEP], ids=["box", "chamber"])
def test_an_encoding_that_adds_nothing_does_no_more_work(puzzle, engine, monkeypatch):
    written, texts = [], cpsat.constraint_texts

    def counting(formula, allowance):
        written.append(len(formula.clauses))
        return texts(formula, allowance)

    def work(encoding):
        written.clear()
        counted = {"count_plans": True} if puzzle is DEEP else {}
        [run] = solve(puzzle, engine=engine, encoding=encoding, **counted).engines
        return [*written], {key: n for key, n in run.statistics.items() if "seconds" not in key}

    monkeypatch.setattr(cpsat, "constraint_texts", counting)
    monkeypatch.setattr(open_model.OpenModel, "variable", lambda *_: written.append("a variable"))
    register_encoding(puzzle.game, "same", lambda built, _: built.model)
    register_encoding(puzzle.game, "again", lambda built, _: built.model, "same")
    assert work("lean") == work("same") == work("again")
    assert work("lean")[1]["solves"] >= 2 and bool(written) == (engine == "cpsat")


def test_extend_can_solve_the_whole_model_and_use_the_old_method_names():
    def probe(built, box):
        solver = cp_model.CpSolver()
        solver.solve(built.model)
        built.model.AddBoolAnd([built.atom[cell] for cell in built.layout(solver)])

    register_encoding("blackbox", "probe", probe)
    for engine in ("cpsat", "sat"):
        [layout] = solve(SHIELDED, engine=engine, encoding="probe").solutions
        assert boxsolve.check(SHIELDED, layout).solved


@pytest.mark.parametrize("engine", ["cpsat", "sat"])
def test_a_narrowed_domain_binds(engine):
    def narrow(built, box):
        built.atom[5, 4].with_domain(cp_model.Domain(1, 1))

    register_encoding("blackbox", "narrow", narrow)
    [layout] = solve(SHIELDED, engine=engine, encoding="narrow").solutions
    assert (5, 4) in layout


@pytest.mark.parametrize("first", [(4, 4), (4, 5), (5, 4), (5, 5)])
def test_a_decision_strategy_steers_the_search(first):
    def steer(built, box):
        order = [built.atom[first]], cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE
        built.model.add_decision_strategy(*order)

    register_encoding("blackbox", "steered", steer)
    assert first in solve(SHIELDED, engine="cpsat", encoding="steered", limit=1).solutions[0]
    built = boxsolve.build_model(SHIELDED, encoding="steered")
    (solver := built.solver()).solve(built.model)
    assert first in built.layout(solver)


def test_extend_is_told_whether_pulses_may_be_rests():
    seen = []
    register_encoding("nucleus", "spy", lambda built, _: seen.append((built.horizon, built.rests)))
    solve(LINE, engine="sat", encoding="spy")
    boxsolve.export(LINE, to="dimacs", encoding="spy", horizon=4)
    assert boxsolve.build_model(LINE, horizon=5, encoding="spy").rests
    assert seen == [(3, False), (4, True), (5, True)]


@pytest.mark.parametrize("engine", ["cpsat", "sat"])
def test_an_encoding_that_keeps_one_answer_is_not_asked_for_more(engine):
    def one_of_four(built, box):
        built.model.add(built.atom[5, 5] == 1)

    register_encoding("blackbox", "one", one_of_four, keeps="one")
    register_encoding("blackbox", "above", lambda *_: None, "one")
    for name in ("one", "above"):
        result = solve(SHIELDED, engine=engine, encoding=name)
        assert (result.verdict, len(result.solutions)) == ("unknown", 1)
    register_encoding("nucleus", "one", lambda *_: None, keeps="one")
    result = solve(LINE, engine=engine, encoding="one", count_plans=True)
    assert (result.par, result.shortest_plans) == (3, None)
    with pytest.raises(InvalidInput, match='"all" or "one"'):
        register_encoding("nucleus", "x", low, keeps="some")


def test_it_is_in_built_and_exported_models():
    register_encoding("blackbox", "full", lambda b, _: b.model.add(sum(b.atom.values()) == 9))
    built, exported = boxsolve.build_model(BOX, encoding="full"), cp_model.CpModel()
    assert exported.proto.merge_text_format(boxsolve.export(BOX, to="cpsat", encoding="full"))
    assert {built.solver().solve(m) for m in (built.model, exported)} == {cp_model.INFEASIBLE}
    assert glucose(boxsolve.export(BOX, to="dimacs", encoding="full")) is None
    register_encoding("nucleus", "late", start_with_a)
    found = glucose(boxsolve.export(LINE, to="dimacs", encoding="late", horizon=4))
    assert "".join(name[-1] for name in found if name.startswith("fire")) == "ABBB"


@pytest.mark.parametrize("engine", ["cpsat", "sat"])
def test_bare_variables_carry_no_rules(engine):
    def walk(built, chamber):
        for moment in range(built.horizon + 1):
            rightward = [built.fire[pulse, "B"] for pulse in range(1, moment + 1)]
            built.model.add_exactly_one(built.at[moment, 1, (1, col)] for col in range(1, 6))
            for col in range(1, 6):
                built.model.add(sum(rightward) == col - 1).only_enforce_if(
                    built.at[moment, 1, (1, col)]
                )
        built.model.add(built.at[built.horizon, 1, (1, 4)] == 1)

    register_encoding("nucleus", "walk", walk, base=None)
    assert solve(LINE, engine=engine, encoding="walk").plan == "BBB"
    register_encoding("blackbox", "lawless", low, base=None)
    assert solve(SHIELDED, engine=engine, encoding="lawless").verdict == "disagreement"


def test_verify_catches_an_encoding_that_loses_solutions(cli, pack, plugin):
    ran = cli("verify", pack(SHIELDED), "--plugin", plugin, "--encoding", "low", "--json")
    assert ran.objects[0]["verdict"] == "disagreement"
    register_encoding("nucleus", "late", start_with_a)
    assert boxsolve.verify(LINE, encoding="late").verdict == "disagreement"
    register_encoding("blackbox", "none", lambda built, _: built.model.add_bool_or([]))
    assert boxsolve.verify(BOX.without_key(), encoding="none").verdict == "disagreement"


def test_solve_speaks_of_the_encoding_unless_the_key_contradicts_it():
    register_encoding("blackbox", "none", lambda built, _: built.model.add_bool_or([]))
    result = solve(BOX.without_key(), encoding="none")
    assert (result.verdict, result.conflict) == ("impossible", None)
    assert solve(BOX, encoding="none").verdict == "disagreement"


@pytest.mark.parametrize("puzzle", [BOX, CHAMBER], ids=["box", "chamber"])
def test_verify_uses_the_integer_encoding(puzzle):
    result = boxsolve.verify(puzzle, encoding="integer")
    assert result.verdict.fit and "integer" in {run.implementation for run in result.engines}


def test_an_encoding_never_sees_the_key():
    seen = []
    register_encoding("blackbox", "spy", lambda _, box: seen.append(box.atoms))
    register_encoding("nucleus", "spy", lambda _, chamber: seen.append(chamber.par))
    for puzzle, horizon in ((BOX, None), (replace(LINE, par=3), 3)):
        solve(puzzle, encoding="spy")
        boxsolve.build_model(puzzle, horizon=horizon, encoding="spy")
        boxsolve.export(puzzle, to="dimacs", encoding="spy")
    assert seen == [None] * 6


def test_sat_says_what_it_cannot_take(cli, pack):
    def odd(built, box):
        built.model.add_bool_xor(list(built.atom.values()))

    register_encoding("blackbox", "odd", odd)
    assert solve(BOX, engine="cpsat", encoding="odd").verdict == "unique"
    for puzzle, encoding, cause in [
        (BOX, "odd", "bool_xor"),
        (BOX, "integer", "an integer variable"),
        (CHAMBER, "integer", "an integer variable"),
    ]:
        for command in (["solve", "--engine", "sat"], ["export", "--to", "dimacs"]):
            ran = cli(*command, pack(puzzle), "--encoding", encoding)
            assert ran.status == 2 and cause in " ".join((ran.out + ran.err).split())


def test_a_fault_in_an_encoding_is_named_as_its_own():
    register_encoding("blackbox", "faulty", lambda built, _: built.atom[0, 0])
    with pytest.raises(InvalidInput, match="encoding 'faulty' failed: KeyError"):
        solve(BOX, encoding="faulty")
    with pytest.raises(InvalidInput, match="'faulty'"):
        solve(CHAMBER, engine="cpsat", encoding="faulty")


@pytest.mark.parametrize(
    ("arguments", "without", "cause"),
    [
        (("blackbox", "lean", low), (), "name of its own"),
        (("blackbox", "x"), (), "extend is a function"),
        (("blackbox", "x", low, "leen"), (), "did you mean 'lean'"),
        (("blackbox", "x"), "pruning", "sharing"),
        (("blackbox", "x", None, "integer"), "labels", "no ideas"),
        (("chess", "x", low), (), "chess"),
    ],
)
def test_refusals(arguments, without, cause):
    with pytest.raises(InvalidInput, match=cause):
        register_encoding(*arguments, without=without)


@pytest.mark.parametrize(
    ("puzzle", "idea", "grows"),
    [
        (PLAIN, "sharing", None),
        (ROOMY, "labels", None),
        (SHIELDED, "clearing", True),
        (CHAMBER, "pruning", True),
        (DEEP, "pairs", None),
        (DEEP, "implied", False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_leaving_out_an_idea_changes_the_formula(puzzle, idea, grows):
    register_encoding(puzzle.game, "less", without=idea)
    lean, less = (
        solve(puzzle, engine="sat", encoding=name).engines[0].statistics["clauses"]
        for name in ("lean", "less")
    )
    assert less != lean and grows in (None, less > lean)


def test_a_built_in_encoding_is_one_entry(cli, pack, monkeypatch):
    entry = replace(table.ENCODINGS.named("textbook"), name="fourth", implementation="fourth")
    monkeypatch.setitem(table.ENCODINGS.built_in, "fourth", entry)
    result = boxsolve.verify(BOX, encoding="fourth")
    assert result.verdict.fit and "fourth" in {run.implementation for run in result.engines}
    assert cli("export", pack(BOX), "--to", "dimacs", "--encoding", "fourth").status == 0
    assert cli("solve", pack(CHAMBER), "--encoding", "fourth").status == 2


@pytest.mark.slow
def test_a_plugin_reaches_workers_that_start_afresh(pack, plugin, tmp_path):
    script = tmp_path / "spawning.py"
    script.write_text(
        "import multiprocessing, sys\n"
        "from boxsolve.core import workers\n"
        "workers.CONTEXT = multiprocessing.get_context('spawn')\n"
        "from boxsolve.cli.app import run\n"
        "if __name__ == '__main__':\n"
        "    sys.exit(run(sys.argv[1:]))\n"
    )
    flags = [pack(*[SHIELDED] * 4), "--plugin", plugin, "--encoding", "low", "--jobs", "2"]
    ran = subprocess.run(
        [sys.executable, script, "solve", "--json", *flags], capture_output=True, text=True
    )
    assert [json.loads(line)["verdict"] for line in ran.stdout.splitlines()] == ["unique"] * 4
    out = tmp_path / "cnf"
    subprocess.run([sys.executable, script, "export", "--to", "dimacs", "-o", out, *flags])
    assert ["atom_r5c5" in glucose(file.read_text()) for file in out.iterdir()] == [True] * 4


@pytest.mark.slow
def test_a_spec_can_name_it(pack, plugin, tmp_path):
    (tmp_path / "spec.toml").write_text(
        f'plugins = ["{plugin.name}"]\n'
        f'[instances]\nfiles = ["{pack(SHIELDED).name}"]\n'
        '[vary]\nengine = "sat"\nencoding = ["lean", "low"]\n'
    )
    with pytest.raises(boxsolve.Disagreement):  # its lost solutions are noticed
        boxsolve.run(tmp_path / "spec.toml", tmp_path / "run")
    rows = boxsolve.read_results(tmp_path / "run")
    # The second layout that lean finds is replayed, and proves the other encoding wrong.
    assert rows[["encoding", "verdict", "unsound"]].to_numpy().tolist() == [
        ["lean", "ambiguous", False],
        ["low", "disagreement", True],
    ]
