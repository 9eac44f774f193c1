"""The stored format, which every later version must go on reading."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import boxsolve
from tests.experiments import BOXES, answers, query, written

VERSION_1 = Path(__file__).with_name("run-version-1.sql")


@pytest.fixture
def old(tmp_path):
    """A run that version 1 of the schema wrote, with its spec."""
    with closing(sqlite3.connect(tmp_path / "run.sqlite")) as database:
        database.executescript(VERSION_1.read_text())
    written(tmp_path, query(tmp_path, "SELECT spec FROM sessions")[0][0])
    return tmp_path


def test_a_version_1_run_is_read(old):
    table = boxsolve.read_results(old)
    assert len(table) == 6
    for row in table.itertuples():
        puzzle = boxsolve.loads(row.puzzle)
        assert puzzle.id == row.puzzle_id
        assert boxsolve.solve(puzzle, engine="reference").verdict == row.verdict
    assert list(table["emitters_block"].dropna()) == [False, True, False, True]


@pytest.mark.filterwarnings("ignore:the stored trials were run by")
def test_a_version_1_run_resumes_and_its_seed_draws_the_same_boards(old):
    before = answers(old)
    query(old, "DELETE FROM trials WHERE number = 2")
    query(old, "DELETE FROM boards WHERE number = 2")
    assert boxsolve.run(old / "spec.toml", old).ran == 3
    assert answers(old) == before


@pytest.mark.filterwarnings("ignore:the stored trials were run by")
def test_new_answers_agree_with_those_of_version_1(old):
    spec = old / "spec.toml"
    written(old, "repeats = 2\n" + spec.read_text())
    assert boxsolve.run(spec, old).ran == 6
    assert not boxsolve.read_results(old)["disputed"].any()


def test_the_tables_are_those_of_version_1(old):
    boxsolve.run(written(old, BOXES), old / "new")
    columns = (
        "SELECT t.name, c.* FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY t.name, cid"
    )
    assert query(old / "new", columns) == query(old, columns)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 2", "schema version 2, and this boxsolve reads up to 1"),
        ("PRAGMA application_id = 0", "not written by boxsolve"),
        (None, "file is not a database"),
    ],
)
def test_a_database_that_cannot_be_read_is_refused_untouched(cli, old, damage, cause):
    if damage:
        query(old, damage)
    else:
        (old / "run.sqlite").write_text("Dear diary, " * 100)
    before = (old / "run.sqlite").read_bytes()
    for ran in (cli("report", old), cli("run", old / "spec.toml", "--out", old)):
        assert (ran.status, cause in ran.err) == (2, True)
    assert (old / "run.sqlite").read_bytes() == before


def test_a_wrong_folder_is_refused(cli, tmp_path):
    spec = written(tmp_path, BOXES)
    assert "there is no run here" in cli("report", tmp_path).err
    assert "a folder is needed" in cli("run", spec, "--out", spec).err
    assert "--out DIR" in cli("run", spec).err


def test_grades_of_another_model_are_pointed_out_and_kept_apart(tmp_path):
    spec = {"task": "grade", "instances": {"game": "blackbox", "size": 4, "count": 4}}
    boxsolve.run(spec, tmp_path, count=2, jobs=1)
    query(tmp_path, "UPDATE trials SET findings_json = json_remove(findings_json, '$.model')")
    with pytest.warns(boxsolve.InputWarning, match="model 1 graded 2 stored blackbox trials"):
        boxsolve.run(spec, tmp_path, jobs=1)
    assert list(boxsolve.read_results(tmp_path)["model"]) == [1, 1, 2, 2]
    page = boxsolve.report(tmp_path).read_text()
    assert "Verdicts (model 1)" in page
    assert "Verdicts (model 2)" in page
    assert "Of 4 puzzles" not in page
