"""Every command and export format either honours a changed rule, or refuses it by name.

Each puzzle here has another answer under the standard rules, so ignoring its rule cannot pass.
"""

import json
import re
import shlex
import subprocess
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import pytest
from ortools.sat.python import cp_model
from pypdf import PdfReader
from pysat.formula import CNF
from pysat.solvers import Solver

import boxsolve
from boxsolve.cli.app import COMMANDS
from boxsolve.core.cells import all_cells, cell_names
from boxsolve.jobs.export.formats import FORMATS
from boxsolve.nucleus import variants
from tests import planner
from tests.extras import absent, program

PLUGIN = '''
import boxsolve


def wind(chamber, cell, charge, emitter):
    """A plus is blown to the right, and comes back in on the left."""
    if charge == "+":
        return cell[0], cell[1] % chamber.cols + 1
    down, across = emitter[0] - cell[0], emitter[1] - cell[1]
    if abs(down) > abs(across):
        return cell[0] + (down > 0) - (down < 0), cell[1]
    return cell[0], cell[1] + (across > 0) - (across < 0)


boxsolve.register_variant("nucleus", "wind", wind)
'''


class Case(NamedTuple):
    game: str
    rule: str
    flag: str
    text: str
    """A puzzle that does not name the rule."""
    answer: str
    """Its only solution, or its only shortest plan, under the rule."""

    @property
    def is_box(self):
        return self.game == "blackbox"

    def is_played_by(self, puzzle):
        return puzzle.rules.reflection_first if self.is_box else puzzle.rules.variant == self.rule


BOX = Case(
    "blackbox",
    "reflection_first",
    "--reflection-first",
    "atoms: 3\n  R R R 1\nH . . . . H\nR . . . . R\nH . . . . H\n3 . . . . 2\n  3 H 2 1",
    "r1c1 r1c2 r3c2",
)
SHIPPED = Case(
    "nucleus",
    "rings-hold",
    "--variant rings-hold",
    ". . . o A\n. . . . .\n# . . . #\n. o . +2 B\n-1 C . D .",
    "DDCA",
)
OWN = Case(
    "nucleus",
    "wind",
    "--variant wind",
    ". o . . A\n. # . -2 .\nB # . . .\n. . +1o . .\n. C . D .",
    "AABBB",
)


@pytest.fixture(params=[BOX, SHIPPED, OWN], ids=lambda case: case.rule)
def case(request):
    return request.param


@pytest.fixture
def run(cli, case, tmp_path, monkeypatch):
    """Run a line in a folder where plain.txt is the puzzle, and ruled.json also names the rule."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(variants, "_registered", dict(variants._registered))
    Path("wind.py").write_text(PLUGIN)
    Path("plain.txt").write_text(case.text)
    rules = {"reflection_first": True} if case.is_box else {"variant": case.rule}
    fields = json.loads(boxsolve.dumps(boxsolve.loads(case.text)))
    Path("ruled.json").write_text(json.dumps(fields | {"rules": rules}))

    def call(line, status=0):
        plugin = case is OWN and not line.startswith(("run", "report"))
        ran = cli(*shlex.split(line), *["--plugin", "wind.py"] * plugin)
        assert ran.status == status, ran.err
        return ran

    return call


@pytest.fixture(params=["in the file", "by a flag"])
def given(request, case):
    return "ruled.json" if request.param == "in the file" else f"plain.txt {case.flag}"


def brute_force(puzzle):
    """Every solution, or every shortest plan, by the simulator alone."""
    if puzzle.game == "blackbox":
        layouts = combinations(all_cells(puzzle.rows, puzzle.cols), puzzle.atom_count)
        return [cell_names(atoms) for atoms in layouts if boxsolve.check(puzzle, atoms).solved]
    for length in range(8):
        plans = map("".join, product(puzzle.letters, repeat=length))
        if won := [p for p in plans if {*boxsolve.replay(puzzle, p)[-1]} == {*puzzle.rings}]:
            return won
    return []


def answer_in(result):
    return result.get("plan") or cell_names(
        map(tuple, result.get("atoms") or result["solutions"][0])
    )


def is_confirmed(puzzle):
    """Whether the reference finds a puzzle fit, and its key right."""
    return boxsolve.solve(puzzle, engine="reference").verdict.fit


def test_nothing_is_left_out():
    tested = [name.split("_")[1] for name in globals() if name.startswith("test_")]
    assert {name for panel in COMMANDS.values() for name in panel} <= set(tested)
    assert FORMATS.keys() <= set(tested)


def test_the_rule_changes_the_answer(case, run):
    run("solve ruled.json")
    assert brute_force(boxsolve.load("ruled.json")) == [case.answer]
    standard = boxsolve.solve(boxsolve.load("plain.txt"))
    assert standard.verdict == "impossible" if case.is_box else standard.par > len(case.answer) + 1


def test_verify(case, run, given):
    [result] = run(f"verify {given} --json --certificate proofs").objects
    assert (answer_in(result), result["independent"]) == (case.answer, True)
    assert case.is_box or f"from the variant '{case.rule}'" in result["notes"][0]
    assert Path(f"proofs/{result['id']}.answer").read_text().strip() == case.answer
    assert not satisfying(Path(f"proofs/{result['id']}.cnf").read_text())


def test_verify_on_workers(case, run):
    Path("pack.jsonl").write_text((Path("ruled.json").read_text() + "\n") * 3)
    results = run("verify pack.jsonl --json -j 2").objects
    assert list(map(answer_in, results)) == [case.answer] * 3


@pytest.mark.parametrize("engine", ["auto", "cpsat", "sat", "search", "reference"])
def test_solve(case, run, given, engine):
    [result] = run(f"solve {given} --json --all --engine {engine}").objects
    assert answer_in(result) == case.answer
    assert result["count" if case.is_box else "shortest_plans"] == 1


def test_check(case, run, given):
    run(f"check {given} --answer '{case.answer}'")
    run(f"check plain.txt --answer '{case.answer}'", status=1)


def test_show(case, run, given):
    for output in ("p.svg", "p.pdf"):
        run(f"show {given} --solution -o {output}")
    book = " ".join(page.extract_text() for page in PdfReader("p.pdf").pages)
    for text in (run(f"show {given} --solution").out, Path("p.svg").read_text("utf-8"), book):
        assert case.answer in text
        assert case.rule.replace("_", " ") in text.lower()


def test_grade(case, run, given):
    [result] = run(f"grade {given} --json").objects
    assert result["grade"] is not None
    assert case.is_box or result["measures"]["par"] == len(case.answer)


def test_explain(case, run, given):
    [result] = run(f"explain {given} --json").objects
    assert (answer_in(result), result["complete"]) == (case.answer, True)
    so_far, last = case.answer.rsplit(" ", 1) if case.is_box else (case.answer[:-1], None)
    hint = run(f"explain {given} --next '{so_far}'").out
    assert (f"{last} holds an atom" if case.is_box else f"Fire {case.answer[-1]}") in hint


def test_probe(case, run):
    for flags in ("", "--auto"):
        assert case.rule in run(f"probe ruled.json {flags}", status=2).err


@pytest.mark.parametrize("case", [SHIPPED, OWN], ids=lambda case: case.rule)
def test_graph(case, run, given):
    [result] = run(f"graph {given} --json").objects
    assert (result["par"], result["shortest_plans"]) == (len(case.answer), 1)


def test_fix(case, run, given):
    if case.is_box:
        Path("plain.txt").write_text(case.text.replace("R . . . . R", "R . . . . H"))
        draft = boxsolve.load("plain.txt", reflection_first=True)
        Path("ruled.json").write_text(boxsolve.dumps(draft))
    run(f"fix {given} -o fixed.jsonl -n 1" + " --par 7" * (not case.is_box))
    [fixed] = boxsolve.load_all("fixed.jsonl")
    assert case.is_played_by(fixed)
    answers = brute_force(fixed)
    assert answers == [case.answer] if case.is_box else len(answers[0]) == 7


@pytest.mark.parametrize("flags", ["", "--grade medium"])
def test_generate(case, run, flags):
    run(f"generate {case.game} {case.flag} --preset small {flags} -n 20 --seed 1 -o pack.jsonl")
    pack = list(boxsolve.load_all("pack.jsonl"))
    assert all(case.is_played_by(puzzle) and is_confirmed(puzzle) for puzzle in pack)
    assert not all(is_confirmed(replace(puzzle, rules=type(puzzle.rules)())) for puzzle in pack)


def test_hardest(case, run):
    run(f"hardest {case.game} {case.flag} --preset small --steps 200 --seed 1 -j 1 -o pack.jsonl")
    pack = boxsolve.load_all("pack.jsonl")
    assert {case.is_played_by(puzzle) and is_confirmed(puzzle) for puzzle in pack} == {True}


def test_play(case, run, given):
    """The page's own scripts play these rules in tests/jobs/play."""
    run(f"play {given} -o page.html")
    assert boxsolve.load("ruled.json").id in Path("page.html").read_text("utf-8")


def test_play_refuses_to_draw_boards_or_to_fire_rays(case, run):
    assert case.flag.split()[0] in run(f"play {case.game} {case.flag} -o page.html", status=2).err
    if case.is_box:
        assert case.rule in run("play ruled.json --classic -o page.html", status=2).err


def test_census(case, run):
    assert case.rule in run(f"census {case.game} --size 3 {case.flag}", status=2).err


def experiment(run):
    spec = 'plugins = ["wind.py"]\ninstances = { files = ["ruled.json"] }\n'
    Path("spec.toml").write_text(spec + 'vary = { engine = ["search", "sat"] }')
    run("run spec.toml --out runs -j 1")
    return boxsolve.read_results("runs")


def test_run(case, run):
    results = experiment(run)
    assert list(results["verdict"]) == ["unique" if case.is_box else "fair"] * 2
    assert case.is_box or list(results["par"]) == [len(case.answer)] * 2


@pytest.mark.slow
def test_report(case, run):
    experiment(run)
    variants._registered.pop("wind", None)  # a run is read without its plugins
    run("report runs")
    results = pd.read_csv("runs/results.csv")
    assert set(results["verdict"]) == {"unique" if case.is_box else "fair"}
    assert set(results[case.rule if case.is_box else "variant"]) == {case.is_box or case.rule}


def test_export_refuses_an_unknown_variant(cli, case, run):
    ran = cli("export", "ruled.json")
    assert (ran.status, "'wind'" in ran.err) == ((2, True) if case is OWN else (0, False))


def is_read_back(case, text):
    return answer_in(boxsolve.solve(boxsolve.loads(text)).to_json()) == case.answer


def test_json(case, run, given):
    assert is_read_back(case, run(f"export {given} --to json").out)


def test_text(case, run, given):
    assert is_read_back(case, run(f"export {given} --to text").out)


def test_tatham(case, run, given):
    assert case.rule in run(f"export {given} --to tatham", status=2).err


def test_site(case, run, given):
    run(f"export {given} --to site -o site")
    [puzzle], [answer] = Path("site/puzzles").iterdir(), Path("site/answers").glob("*.json")
    assert is_read_back(case, puzzle.read_text())
    assert json.loads(answer.read_text())["text"] == case.answer


def spelt(names):
    """The answer that some true variables of a formula stand for."""
    return " ".join(re.findall(r"atom_(\w+)", names)) or "".join(re.findall(r"fire_\d_(\w)", names))


def satisfying(dimacs):
    with Solver(name="cadical153", bootstrap_with=CNF(from_string=dimacs)) as solver:
        return solver.solve() and solver.get_model()


def test_dimacs(case, run, given):
    formula = run(f"export {given} --to dimacs --encoding textbook").out
    names = dict(re.findall(r"^c var (\d+) (\w+)", formula, re.MULTILINE))
    assert spelt(" ".join(names.get(str(true), "") for true in satisfying(formula))) == case.answer
    assert satisfying(run(f"export {given} --to dimacs").out)
    assert not satisfying(run(f"export {given} --to dimacs --rival").out)


def test_cpsat(case, run, given):
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    solver.parameters.num_workers = 1
    model.proto.merge_text_format(run(f"export {given} --to cpsat").out)
    assert solver.solve(model) == cp_model.OPTIMAL
    values = zip(model.proto.variables, solver.response_proto.solution, strict=True)
    assert spelt(" ".join(variable.name for variable, value in values if value)) == case.answer


def test_minizinc(case, run):
    run("export ruled.json -o p.mzn")
    command = [program("minizinc"), "--solver", "gecode", "p.mzn", "p.dzn"]
    assert case.answer in subprocess.run(command, capture_output=True, text=True).stdout


@pytest.mark.parametrize("case", [SHIPPED, OWN], ids=lambda case: case.rule)
def test_pddl(case, run):
    if planner.driver() is None:
        absent(planner.MISSING)
    run("export ruled.json --to pddl -o task")
    assert planner.optimal_plan(boxsolve.load("ruled.json")) == (len(case.answer), case.answer)
