"""Who is blamed when the answers of a run disagree."""

import shlex

import pandas as pd
import pytest

import boxsolve
from boxsolve import BoxAnswer, ChamberAnswer
from tests.experiments import written
from tests.samples import CHAMBER, SHIELDED

pytestmark = pytest.mark.filterwarnings("ignore:The answers disagree")

# A shortest plan may well open with A, so this is no symmetry.
NO_OPENING = """
import boxsolve

def no_opening(built, chamber):
    if built.horizon:
        built.model.add_bool_or(~built.fire[1, "A"])

boxsolve.register_encoding("nucleus", "no-opening", no_opening)
"""
SPEC = """
plugins = ["no_opening.py"]
instances = { game = "nucleus", par = "3-4", count = 8 }

[vary]
engine = "sat"
encoding = ["no-opening", "lean", "textbook"]
count_plans = true
max_pulses = 7
"""


@pytest.mark.workers
def test_an_unsound_encoding_is_named_and_spoils_no_other_row(cli, tmp_path):
    written(tmp_path, NO_OPENING, "no_opening.py")
    out = tmp_path / "a run"
    ran = cli("run", written(tmp_path, SPEC), "--out", out, "--jobs", 1, "--json")
    assert (ran.status, ran.objects[0]["unsound"]) == (4, ["sat no-opening"])
    assert "proves sat no-opening unsound" in ran.err

    table = boxsolve.read_results(out)
    sound, unsound = table[~table["unsound"]], table[table["unsound"]]
    assert set(unsound["configuration"]) == {"sat no-opening"}
    assert list(sound["status"]) == ["ok"] * 16
    wrong = unsound[unsound["status"] == "disagreement"]
    assert len(wrong) == ran.objects[0]["statuses"]["disagreement"]
    assert wrong["message"].str.contains("wins in").any()
    assert wrong["message"].str.contains("counts").any()
    assert set(table["par"].dropna()) <= {3, 4}

    said = cli("report", out, "--baseline", "sat").err
    assert "proves sat no-opening unsound" in said
    rows = pd.read_csv(out / "comparison.csv").set_index("configuration")
    assert rows.loc["sat textbook", ["pairs", "left_out", "unsound"]].tolist() == [8, 0, False]
    assert rows.loc["sat no-opening", ["pairs", "unsound"]].tolist() == [8 - len(wrong), True]
    errors = pd.read_csv(out / "tables/times.csv").set_index("engine")["errors"].to_dict()
    assert errors == {"sat": 0, "sat textbook": 0, "sat no-opening (unsound)": len(wrong)}
    for path in out.glob("tables/*.csv"):
        text = path.read_text()
        assert text.count("no-opening") == text.count("no-opening (unsound)"), path

    advice = shlex.split(ran.err.partition("repeats the fault: ")[2])
    again = cli(*advice[1:], "--jobs", 1)
    assert (again.status, "proves sat no-opening unsound" in again.err) == (4, True)


def test_the_advised_command_repeats_an_outside_solvers_fault(cli, pack, tmp_path):
    written(tmp_path, "echo s UNSATISFIABLE", "no.sh")
    pack(SHIELDED.without_key())
    spec = (
        'solvers.no.command = ["sh", "no.sh", "{seed}"]\nsolver_seeds = [5]\n'
        'instances.files = "pack.jsonl"\nvary.engine = ["no", "sat"]'
    )
    ran = cli("run", written(tmp_path, spec), "--out", tmp_path / "out", "--jobs", 1)
    again = cli(*shlex.split(ran.err.partition("repeats the fault: ")[2])[1:])
    assert (ran.status, again.status, "proves no unsound" in again.err) == (4, 4, True)


def disagreeing(pack, out, puzzle, **answers):
    for name, answer in answers.items():
        boxsolve.register_engine(puzzle.game, name, lambda puzzle, settings, found=answer: found)
    spec = {"instances": {"files": pack(puzzle.without_key())}, "vary": {"engine": list(answers)}}
    with pytest.raises(boxsolve.Disagreement):
        boxsolve.run(spec, out, jobs=1)
    return boxsolve.read_results(out)


def test_an_extra_layout_settles_who_is_wrong(pack, tmp_path):
    both = boxsolve.solve(SHIELDED, engine="sat").solutions
    table = disagreeing(
        pack, tmp_path, SHIELDED, one=BoxAnswer(both[:1], complete=True), two=BoxAnswer(both)
    )
    assert list(table["verdict"]) == ["disagreement", "ambiguous"]
    assert "100% ambiguous" in boxsolve.report(tmp_path).read_text()


def test_counts_that_differ_convict_nobody(pack, tmp_path):
    plan = boxsolve.solve(CHAMBER, engine="reference").plan
    counts = {f"counts-{n}": ChamberAnswer(plan, True, n) for n in (1, 2, None)}
    table = disagreeing(pack, tmp_path, CHAMBER, **counts)
    assert list(table["status"]) == ["disagreement", "disagreement", "ok"]
    assert not table["unsound"].any()


def test_what_only_an_unsound_engine_settled_is_no_finding(pack, tmp_path):
    boxsolve.register_engine("blackbox", "no", lambda box, settings: BoxAnswer(complete=True))
    other = boxsolve.Box.from_atoms(3, 3, [(1, 1)]).without_key()
    instances = [
        {"files": pack(SHIELDED.without_key(), other), "vary": {"engine": "no"}},
        {"files": tmp_path / "pack.jsonl", "count": 1, "vary": {"engine": "sat"}},
    ]
    with pytest.raises(boxsolve.Disagreement):
        boxsolve.run({"instances": instances}, tmp_path, jobs=1)
    assert "50.0% ambiguous, 50.0% unknown" in boxsolve.report(tmp_path).read_text()


def test_an_encoding_that_keeps_one_answer_is_asked_for_no_count(pack, tmp_path):
    for game in ("blackbox", "nucleus"):
        boxsolve.register_encoding(game, "sparing", lambda built, puzzle: None, keeps="one")
    vary = {"engine": "sat", "encoding": ["lean", "sparing"], "count_plans": True}
    with pytest.warns(boxsolve.InputWarning, match="sparing keeps only one answer"):
        boxsolve.run({"instances": {"files": pack(SHIELDED, CHAMBER)}, "vary": vary}, tmp_path)
    table = boxsolve.read_results(tmp_path)
    assert list(table["status"]) == ["ok"] * 4
    assert list(table["verdict"]) == ["ambiguous", "unknown", "fair", "fair"]
    assert list(table["shortest_plans"][2:].isna()) == [False, True]
    assert table["par"].nunique() == 1
