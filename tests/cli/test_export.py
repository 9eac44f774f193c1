import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from ortools.sat.python import cp_model
from pysat.formula import CNF
from pysat.solvers import Glucose4

import boxsolve
from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.core.limits import Allowance
from boxsolve.nucleus.judge import wins
from boxsolve.solvers.cpsat_files import as_binary, as_text
from boxsolve.solvers.cpsat_parameters import configured_solver
from boxsolve.solvers.formula import Formula
from tests.samples import (
    ALL_RULES,
    BOX,
    CHAMBER,
    SHIELDED,
    random_box,
    random_chamber,
    vast_chamber,
)

IMPOSSIBLE = replace(BOX, atom_count=1, atoms=None)


def glucose(text):
    """The names that are true in a solution, by a solver that we do not use, or None."""
    formula = CNF(from_string=text)
    variables, clauses = map(int, re.search(r"^p cnf (\d+) (\d+)$", text, re.M).groups())
    assert formula.nv <= variables and len(formula.clauses) == clauses
    with Glucose4(bootstrap_with=formula.clauses) as solver:
        if not solver.solve():
            return None
        true = set(solver.get_model())
    return [name for n, name in re.findall(r"^c var (\d+) (\S+)$", text, re.M) if int(n) in true]


def test_glucose_confirms_verdicts_on_boxes():
    rng, seen = random.Random(1), set()
    for _ in range(30):
        box = random_box(rng, rng.randint(1, 5), 4, rng.randint(0, 4)).without_key()
        box = box.with_ports(rng.sample(list(box.table), rng.choice([3, len(box.table)])))
        verdict = boxsolve.solve(box, engine="reference").verdict
        seen.add(verdict)
        found = glucose(boxsolve.export(box, to="dimacs"))
        assert boxsolve.check(box, " ".join(found).replace("atom_", "")).solved
        rival = glucose(boxsolve.export(box, to="dimacs", rival=True))
        assert (rival is None) == (verdict == "unique")
    assert seen == {"unique", "ambiguous"}
    assert glucose(boxsolve.export(IMPOSSIBLE, to="dimacs")) is None


@pytest.mark.parametrize("rules", ALL_RULES, ids=str)
def test_glucose_confirms_par(rules):
    rng, fair = random.Random(2), 0
    while fair < 3:
        chamber = random_chamber(rng, rules=rules)
        par = boxsolve.solve(chamber, engine="reference").par
        if par is None:
            assert glucose(boxsolve.export(chamber, to="dimacs", horizon=4)) is None
        elif par:
            fair += 1
            found = glucose(boxsolve.export(chamber, to="dimacs"))
            assert wins(chamber, "".join(n[-1] for n in found if n.startswith("fire")))
            assert glucose(boxsolve.export(chamber, to="dimacs", rival=True)) is None
            assert glucose(boxsolve.export(chamber, to="dimacs", horizon=par + 2)) is not None


@pytest.mark.parametrize(
    ("puzzle", "flags", "status"),
    [
        (BOX, [], cp_model.OPTIMAL),
        (BOX, ["--rival"], cp_model.INFEASIBLE),
        (SHIELDED, ["--rival"], cp_model.OPTIMAL),
        (CHAMBER, ["--horizon", 5], cp_model.OPTIMAL),
        (CHAMBER, ["--horizon", 4], cp_model.INFEASIBLE),
    ],
)
def test_or_tools_loads_both_forms_of_the_model(cli, pack, tmp_path, puzzle, flags, status):
    from google.protobuf import text_format
    from ortools.sat.cp_model_pb2 import CpModelProto

    text = cli("export", pack(puzzle), "--to", "cpsat", *flags).out
    model = cp_model.CpModel()
    assert model.proto.merge_text_format(text)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == status
    assert cli("export", pack(puzzle), "-o", tmp_path / "m.pb", *flags).status == 0
    binary = CpModelProto.FromString((tmp_path / "m.pb").read_bytes())
    assert binary == text_format.Parse(text, CpModelProto())


@pytest.mark.parametrize("name", ["out.jsonl", "out.json", "out.txt"])
def test_the_answer_is_left_out_unless_asked_for(cli, pack, tmp_path, name):
    keyed = [replace(BOX, name="one"), replace(CHAMBER, par=5, plan="DDDCB")]
    blind = [puzzle.without_key() for puzzle in keyed]
    out = tmp_path / name
    assert cli("export", pack(*keyed), "-o", out).status == 0
    assert list(boxsolve.load_all(out)) == blind
    assert cli("export", pack(*blind), "--solution", "-o", out).status == 0
    assert list(boxsolve.load_all(out)) == keyed
    assert "DDDCB" in out.read_text()
    if name == "out.json":
        assert len(json.loads(out.read_text())) == 2


@pytest.mark.parametrize(
    ("puzzle", "flags", "warning"),
    [
        (SHIELDED.without_key(), ["--solution"], "ambiguous"),
        (IMPOSSIBLE, ["--solution"], "impossible"),
        (replace(BOX, atoms=[(1, 1)]), ["--solution"], "wrong"),
        (replace(CHAMBER, par=4), ["--solution"], "it is 5"),
        (BOX.with_ports(list(BOX.table)[:3]), ["--to", "tatham"], "unfired"),
    ],
)
def test_a_doubtful_answer_comes_with_a_warning(cli, pack, puzzle, flags, warning):
    ran = cli("export", pack(puzzle), *flags)
    assert ran.status == 0 and ran.out and warning in ran.err


@pytest.mark.parametrize(
    ("puzzles", "flags", "cause"),
    [
        ([BOX], ["--to", "dimac"], "did you mean 'dimacs'"),
        ([BOX], ["--to", "pddl"], "no pddl form"),
        ([CHAMBER], ["--to", "tatham"], "no tatham form"),
        ([BOX], ["--rival"], "--rival goes with"),
        ([BOX], ["--to", "dimacs", "--horizon", 3], "no time axis"),
        ([CHAMBER], ["--to", "dimacs", "--horizon", -1], "at least 0"),
        ([IMPOSSIBLE], ["--to", "dimacs", "--rival"], "impossible"),
        ([BOX, BOX], ["--to", "dimacs"], "folder"),
    ],
)
def test_refusals(cli, pack, puzzles, flags, cause):
    ran = cli("export", pack(*puzzles), *flags)
    assert (ran.status, ran.out) == (2, "") and cause in ran.err


def test_files_and_folders(cli, pack, tmp_path):
    def names(folder):
        return sorted(path.name for path in (tmp_path / folder).iterdir())

    cli("export", pack(CHAMBER), "--to", "pddl", "-o", tmp_path / "task")
    assert names("task") == ["domain.pddl", "problem.pddl"]
    cli("export", pack(CHAMBER), "-o", tmp_path / "task" / "x.pddl")
    assert names("task")[2:] == ["x-domain.pddl", "x.pddl"]
    cli("export", pack(BOX, CHAMBER), "--to", "dimacs", "-o", tmp_path / "cnf")
    assert names("cnf") == [f"0001-{BOX.id}.cnf", f"0002-{CHAMBER.id}.cnf"]


def test_a_name_cannot_add_a_clause():
    assert glucose(boxsolve.export(replace(BOX, name="x\n-1 0\n"), to="dimacs"))


def test_converting_in_place_loses_no_bad_line(cli, pack):
    path = pack(BOX, CHAMBER)
    path.write_text(before := path.read_text() + '{"rows": \n')
    assert cli("export", path, "-o", path).status == 2
    assert path.read_text() == before


def test_an_input_is_not_lost_to_its_export(cli, pack):
    path = pack(BOX)
    before = path.read_text()
    assert cli("export", path, "--to", "dimacs", "-o", path).status == 2
    assert path.read_text() == before
    path.write_text(before := before + '{"rows": \n')
    assert cli("export", path.parent, "-o", path).status == 2
    assert path.read_text() == before


@pytest.mark.parametrize("name", ["m.pbtxt", "m.pb", "m.cnf"])
@pytest.mark.parametrize("limit", ["--time-limit", "--memory-limit"])
def test_a_model_obeys_both_limits(cli, pack, tmp_path, name, limit):
    ran = cli("export", pack(vast_chamber()), "--horizon", 75, limit, 0.02, "-o", tmp_path / name)
    assert ran.status == 3 and limit[2:].replace("-", " ") in ran.err
    assert not (tmp_path / name).exists()


@pytest.mark.parametrize("form", [as_text, lambda *given: as_binary(as_text(*given))])
def test_the_limits_still_bind_once_the_formula_is_built(form):
    formula = Formula()
    formula.add(formula.variable())
    with pytest.raises(boxsolve.LimitReached):
        list(form(formula, {}, Allowance(1e-9)))


@pytest.mark.parametrize("kept", [0, 0.5, "all but a constraint", "all, with a failure"])
def test_a_cut_off_model_is_not_passed_off_as_whole(cli, pack, tmp_path, monkeypatch, kept):
    from ortools.sat.cp_model_pb2 import CpModelProto

    export_to_file = cp_model.CpModel.export_to_file

    def on_a_full_disk(model, file):
        export_to_file(model, file)
        whole = Path(file).read_bytes()
        if kept == "all but a constraint":
            del (proto := CpModelProto.FromString(whole)).constraints[-1]
            Path(file).write_bytes(proto.SerializeToString())
        elif not isinstance(kept, str):
            Path(file).write_bytes(whole[: int(len(whole) * kept)])
        return kept != "all, with a failure"

    monkeypatch.setattr(cp_model.CpModel, "export_to_file", on_a_full_disk)
    ran = cli("export", pack(BOX), "-o", tmp_path / "m.pb")
    assert ran.status == 2 and "cut off" in ran.err and not (tmp_path / "m.pb").exists()


@pytest.mark.parametrize("puzzle", [BOX, CHAMBER], ids=["box", "chamber"])
def test_the_integer_model_is_exported_whole(tmp_path, puzzle):
    from google.protobuf import text_format
    from ortools.sat.cp_model_pb2 import CpModelProto

    for rival, status in ((False, cp_model.OPTIMAL), (True, cp_model.INFEASIBLE)):
        model, options = cp_model.CpModel(), {"encoding": "integer", "rival": rival}
        assert model.proto.merge_text_format(text := boxsolve.export(puzzle, to="cpsat", **options))
        assert configured_solver({}).solve(model) == status
    boxsolve.export(puzzle, tmp_path / "m.pb", **options)
    binary = CpModelProto.FromString((tmp_path / "m.pb").read_bytes())
    assert binary == text_format.Parse(text, CpModelProto())


def test_a_plan_is_a_line_under_its_own_grid(tmp_path):
    boxsolve.export([CHAMBER, BOX, CHAMBER], path := tmp_path / "p.txt", solution=True)
    assert path.read_text().splitlines().count("plan: DDDCB") == 2
    assert [getattr(each, "plan", None) for each in boxsolve.load_all(path)] == [
        "DDDCB",
        None,
        "DDDCB",
    ]


@pytest.mark.parametrize("puzzle", [BOX, CHAMBER], ids=["box", "chamber"])
def test_a_formula_names_its_origin_and_the_variables_to_count_on(puzzle):
    text = boxsolve.export(puzzle, to="dimacs")
    assert f"c encoding: lean, boxsolve {boxsolve.__version__}\n" in text
    [shown] = re.findall(r"^p cnf .*\nc p show (.*) 0$", text, re.M)
    named = re.findall(r"^c var (\d+) (?:atom|fire)_", text, re.M)
    assert named and shown.split() == named


def test_nothing_is_promised_of_a_users_encoding(monkeypatch):
    monkeypatch.setattr(ENCODINGS, "registered", {})
    boxsolve.register_encoding("blackbox", "mine", lambda *_: None, base="lean")
    text = boxsolve.export(BOX, to="dimacs", encoding="mine", rival=True)
    assert "encoding: mine" in text and "does not vouch" in text and "exactly when" not in text
    boxsolve.register_encoding("blackbox", "some", lambda *_: None, base="lean", keeps="one")
    with pytest.raises(boxsolve.InvalidInput, match="may rule out solutions"):
        boxsolve.export(BOX, to="dimacs", encoding="some", rival=True)


def test_reflection_first_is_carried_or_refused_by_name(tmp_path):
    atoms = (1, 1), (1, 2), (2, 2)
    box = boxsolve.Box.from_atoms(4, 4, atoms, rules=boxsolve.BoxRules(reflection_first=True))
    usual = replace(box, rules=boxsolve.BoxRules())
    assert glucose(boxsolve.export(box, to="dimacs"))
    assert glucose(boxsolve.export(usual, to="dimacs")) is None
    for to in ("json", "text"):
        assert boxsolve.loads(boxsolve.export(box, to=to)).id == box.id != usual.id
    with pytest.raises(boxsolve.InvalidInput, match="reflection_first"):
        boxsolve.export(box, to="tatham")


@pytest.mark.parametrize("variant", ["rings-hold", "ties-by-column"])
def test_a_variant_is_carried(variant):
    rng, differing = random.Random(3), 0
    while differing < 2:
        usual = random_chamber(rng)
        chamber = replace(usual, rules=boxsolve.Rules(variant=variant))
        par = boxsolve.solve(chamber, engine="reference").par
        if par and par != boxsolve.solve(usual, engine="reference").par:
            differing += 1
            assert glucose(boxsolve.export(chamber, to="dimacs", horizon=par)) is not None
            assert glucose(boxsolve.export(chamber, to="dimacs", horizon=par - 1)) is None
            for to in ("json", "text"):
                back = boxsolve.loads(boxsolve.export(chamber, to=to, solution=True))
                assert (back.id, back.par) == (chamber.id, par)


PRIVATE = {"author": "Zoë", "publisher": "BBC", "email": "z@example.org", "note": "try r2c4"}


@pytest.mark.parametrize("to", ["json", "text"])
@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ([], ["author"]),
        (["--field", "publisher"], ["author", "publisher"]),
        (["--solution"], PRIVATE),
    ],
)
def test_players_get_the_listed_fields_and_the_rest_are_named(cli, pack, to, flags, kept):
    ran = cli("export", pack(replace(BOX, extra=PRIVATE)), "--to", to, *flags)
    assert boxsolve.loads(ran.out).extra == {field: PRIVATE[field] for field in kept}
    assert [field for field in PRIVATE if repr(field) not in ran.err] == list(kept)


def test_the_function_names_the_fields_left_out_and_a_misspelt_one():
    with pytest.warns(boxsolve.InputWarning, match="'email', 'note'.*no puzzle has.*'emial'"):
        boxsolve.export(replace(BOX, extra=PRIVATE), fields=["publisher", "emial"])


@pytest.mark.parametrize(
    ("puzzle", "flags", "output", "unnamed"),
    [
        (BOX, [], "box.mzn", "box.dzn"),
        (BOX, ["--to", "minizinc"], "", "model.mzn"),
        (CHAMBER, [], "level.pddl", "level-domain.pddl"),
        (CHAMBER, ["--to", "pddl"], "", "problem.pddl"),
        (BOX, ["--to", "dimacs"], "year.jsonl", "year.jsonl"),
    ],
)
def test_only_our_own_file_is_replaced_unasked(cli, pack, tmp_path, puzzle, flags, output, unnamed):
    (folder := tmp_path / "out").mkdir()
    (theirs := folder / unnamed).write_text("% mine")
    command = "export", pack(puzzle), "-o", folder / output, *flags
    ran = cli(*command)
    assert ran.status == 2 and unnamed in ran.err
    assert list(folder.iterdir()) == [theirs] and theirs.read_text() == "% mine"
    theirs.unlink()
    assert [cli(*command).status for _ in range(2)] == [0, 0]
