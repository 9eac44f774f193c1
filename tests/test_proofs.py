"""Verdicts as outsiders check them: `verify`'s certificates, and the manual's recipe."""

import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from dratify import check_proof, parse_dimacs

import boxsolve
from boxsolve import Box, BoxAnswer, BoxRules, Chamber, InvalidInput, LimitReached, Rules
from boxsolve.core.engine import Settings
from boxsolve.core.exporting import Conversion
from boxsolve.games import game_named
from boxsolve.jobs import certificates
from boxsolve.nucleus.formats.certificate import certificate
from boxsolve.solvers.sat import Sat
from tests import test_engines as contract
from tests.extras import program
from tests.samples import BOX, CHAMBER, SHIELDED

ROOT = Path(__file__).parents[1]

STUCK = Chamber(
    rows=1,
    cols=4,
    emitters=[(1, 1), (1, 4)],
    rings=[(1, 1), (1, 4)],
    particles=[((1, 2), "-"), ((1, 3), "-")],
)
LONG = next(boxsolve.load_all(ROOT / "reports/records/nucleus-small.jsonl"))
KINDS = {
    "unique box": (BOX, "unique", {".answer"}),
    "impossible box": (replace(BOX, atom_count=2, atoms=None), "impossible", set()),
    "short par": (CHAMBER, "fair", {".answer"}),
    "long par": (LONG, "fair", {".answer", ".labels"}),
    "impossible chamber": (STUCK, "impossible", {".labels"}),
    "reflection first": (
        Box.from_atoms(4, 4, [(1, 1), (1, 2), (3, 4)], rules=BoxRules(reflection_first=True)),
        "unique",
        {".answer"},
    ),
    "variant": (replace(CHAMBER, rules=Rules(variant="rings-hold")), "fair", {".answer"}),
}


def accepted(formula, proof):
    return check_proof(parse_dimacs(formula), proof).ok


def texts(result):
    path = Path(result.certificate)
    return path.read_text(), path.with_suffix(".drat").read_text()


@pytest.mark.parametrize("kind", KINDS)
def test_an_outside_checker_accepts_each_kind_of_certificate(kind, tmp_path):
    puzzle, verdict, others = KINDS[kind]
    result = boxsolve.verify(replace(puzzle, name="one"), certificate=tmp_path)
    assert (result.verdict, result.certificate) == (verdict, str(tmp_path / "one.cnf"))
    assert {path.suffix for path in tmp_path.iterdir()} == {".cnf", ".drat", *others}
    assert accepted(*texts(result))
    if result.answered:
        assert boxsolve.check(puzzle, (tmp_path / "one.answer").read_text()).solved


def test_every_verdict_on_random_puzzles_gets_a_certificate_that_is_accepted(tmp_path):
    """Many are so plainly impossible that their formulas hold the empty clause."""
    puzzles = [
        kind(Random(n)) for kind in (contract.damaged_box, contract.tiny_box) for n in range(8)
    ]
    puzzles += [contract.any_chamber(Random(n), Rules()) for n in range(20)]
    for result in boxsolve.verify_all(puzzles, certificate=tmp_path):
        assert result.independent, result.notes
        assert not result.needs_refutation or accepted(*texts(result))


def test_a_box_is_certified_on_the_bare_rules_unless_it_is_large(tmp_path, monkeypatch):
    assert "encoding: textbook" in texts(boxsolve.verify(BOX, certificate=tmp_path))[0]
    monkeypatch.setattr(certificates, "_MOST_CELLS", 0)
    formula, proof = texts(boxsolve.verify(BOX, certificate=tmp_path))
    assert "encoding: lean" in formula and accepted(formula, proof)


@pytest.mark.parametrize("most", [100, 0])
def test_a_certificate_says_when_it_trusts_our_distances(tmp_path, monkeypatch, most):
    monkeypatch.setattr("boxsolve.nucleus.formats.certificate._MOST_UNPRUNED", most)
    walled_off = replace(STUCK, cols=6, walls=[(1, 5)], rings=[(1, 1), (1, 6)])
    result = boxsolve.verify(walled_off, certificate=tmp_path)
    formula, proof = texts(result)
    assert accepted(formula, proof)
    said = any("trusts our table" in note for note in result.notes)
    assert said == ("trusts our table" in formula) == ("\n-1 0\n" in formula) == (not most)


@pytest.mark.parametrize("plan", [None, "ADDDCB"])
def test_the_formula_of_a_false_claim_has_a_solution(plan):
    job = Conversion(Settings())
    with Sat(certificate(CHAMBER, plan, job).formula) as solver:
        assert solver.solve(job.allowance) and not job.warnings


def test_the_checker_rejects_a_damaged_proof(tmp_path):
    formula, proof = texts(boxsolve.verify(LONG, certificate=tmp_path))
    steps = proof.splitlines(keepends=True)
    assert not accepted(formula, "".join(steps[len(steps) // 2 :]))


def test_the_checker_rejects_the_proof_of_a_formula_that_lets_the_answer_in(tmp_path):
    formula, proof = texts(boxsolve.verify(BOX, certificate=tmp_path))
    atoms = re.findall(r"^c var (\d+) atom_(\w+)", formula, re.MULTILINE)
    answer = {f"r{row}c{col}" for row, col in BOX.atoms}
    excluding = " ".join(f"-{n}" if cell in answer else n for n, cell in atoms)
    assert formula.count(f"\n{excluding} 0\n") == 1
    assert not accepted(formula.replace(f"\n{excluding} 0\n", "\n1 0\n"), proof)


def test_with_too_many_labels_a_shorter_plan_is_refuted(tmp_path, monkeypatch):
    monkeypatch.setattr(certificates, "_LONGEST_SHORT_PAR", 0)
    monkeypatch.setattr(certificates, "_MOST_LABELS", 0)
    formula, proof = texts(boxsolve.verify(CHAMBER, certificate=tmp_path))
    assert "within 4 pulses" in formula and accepted(formula, proof)


def test_names_stay_in_the_folder_and_never_cost_another_puzzle_its_files(cli, pack, tmp_path):
    named = [replace(each, name="../a b") for each in (BOX, CHAMBER, SHIELDED)]
    won = replace(CHAMBER, rings=CHAMBER.start)
    for _ in range(2):
        ran = cli("verify", pack(*named, won), "--certificate", tmp_path / "to", "--json", "-j", 1)
        written = [Path(each.get("certificate", "")).name for each in ran.objects]
        assert (ran.status, written) == (1, ["a-b.cnf", f"a-b-{CHAMBER.id}.cnf", "", ""])
    assert len(list((tmp_path / "to").iterdir())) == 6


def test_a_file_that_is_not_ours_is_left_alone(tmp_path):
    (tmp_path / "one.answer").write_text("my notes")
    with pytest.raises(InvalidInput, match="did not write it"):
        boxsolve.verify(replace(BOX, name="one"), certificate=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["my notes"]


def test_a_wrong_verdict_gets_no_certificate(tmp_path, monkeypatch):
    monkeypatch.setattr(game_named("blackbox").engines, "registered", {})
    boxsolve.register_engine("blackbox", "rash", lambda *_: BoxAnswer((SHIELDED.atoms,), True))
    result = boxsolve.verify(SHIELDED, engines="rash", certificate=tmp_path)
    assert (result.verdict, result.certificate) == ("disagreement", None)
    assert not list(tmp_path.iterdir())


def test_a_certificate_that_runs_out_of_time_is_missed_aloud(cli, pack, tmp_path, monkeypatch):
    def out_of_time(*_):
        raise LimitReached("the time limit was reached")

    monkeypatch.setattr(certificates, "dimacs", out_of_time)
    ran = cli("verify", pack(BOX), "--certificate", tmp_path / "to")
    assert ran.status == 3 and "unique" in ran.out and "no certificate was written" in ran.out


@pytest.mark.parametrize("kind", KINDS)
def test_cadical_confirms_each_kind_of_verdict(kind, tmp_path):
    formula = boxsolve.verify(KINDS[kind][0], certificate=tmp_path).certificate
    assert subprocess.run([program("cadical"), "-q", formula], capture_output=True).returncode == 20


@pytest.mark.slow
def test_cadical_confirms_the_manuals_formulas(tmp_path):
    program("cadical")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/proofs.md").read_text("utf-8"), re.DOTALL)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    ran = subprocess.run(
        ["sh", "-c", "".join(blocks)], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert re.findall(r"^s (\w+)", ran.stdout, re.MULTILINE) == ["VERIFIED", "UNSATISFIABLE"], ran
