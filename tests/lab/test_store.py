"""The stored format, which every later version must go on reading."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import boxsolve
from tests.experiments import BOXES, answers, query, written

STORED = Path(__file__).with_name("stored")
RELEASES = ["0.1.0", "0.2.0"]

pytestmark = pytest.mark.filterwarnings("ignore::boxsolve.InputWarning")


def restored(folder, name):
    """A run as a release stored it, with its spec and its pack."""
    with closing(sqlite3.connect(folder / "run.sqlite")) as database:
        database.executescript((STORED / f"{name}.sql").read_text())
    written(folder, query(folder, "SELECT spec FROM sessions")[0][0])
    shutil.copy(STORED / "pack.jsonl", folder)
    return folder


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return [*database.iterdump(), *database.execute("PRAGMA user_version")]


@pytest.fixture(params=RELEASES)
def old(tmp_path, request):
    return restored(tmp_path, f"{request.param}-solve")


def test_an_old_run_is_read_whole_and_left_as_it_is(old):
    before = (old / "run.sqlite").read_bytes()
    table = boxsolve.read_results(old)
    assert list(table["status"]) == ["ok"] * 14  # 0.1.0 stored five of them as time-outs
    assert (table["verdict"] == "unknown").sum() == 5
    for row in table[table["verdict"] != "unknown"].itertuples():
        puzzle = boxsolve.loads(row.puzzle)
        assert puzzle.id == row.id == row.puzzle_id
        assert boxsolve.solve(puzzle, engine="reference").verdict == row.verdict
    assert list(table["emitters_block"].dropna()) == [False, True, False, True, False, False]
    assert boxsolve.run(old / "spec.toml", old, dry_run=True).kept == 14
    assert (old / "run.sqlite").read_bytes() == before


def test_a_true_time_out_of_an_old_run_stays_one(tmp_path):
    old = restored(tmp_path, "0.1.0-solve")
    query(old, "UPDATE trials SET message = 'sat: the time limit was reached' WHERE source = 1")
    assert (boxsolve.read_results(old)["status"] == "timeout").sum() == 4


def test_an_old_run_resumes_on_the_same_boards_and_a_copy_is_kept(old):
    verdicts = [row[:3] + row[4:6] for row in answers(old)]
    query(old, "DELETE FROM trials WHERE number = 2")
    query(old, "DELETE FROM boards WHERE number = 2")
    before = dump(old / "run.sqlite")
    with pytest.warns(boxsolve.InputWarning) as warned:
        assert boxsolve.run(old / "spec.toml", old, jobs=1).ran == 6
    said = " ".join(str(each.message) for each in warned)
    assert "run.sqlite.~1~ keeps it as it was" in said
    assert ("earlier textbook" in said) == ("0.1.0" in str(before))
    assert [row[:3] + row[4:6] for row in answers(old)] == verdicts
    assert dump(old / "run.sqlite.~1~") == before
    assert boxsolve.run(old, retry="all").ran == 0
    assert len(list(old.glob("run.sqlite.~*"))) == 1


def test_a_migration_that_fails_changes_nothing(old, monkeypatch):
    def fails(database):
        database.execute("DELETE FROM trials")
        raise KeyboardInterrupt

    monkeypatch.setattr("boxsolve.lab.migration.from_version_1", fails)
    before = dump(old / "run.sqlite")
    with pytest.raises(KeyboardInterrupt):
        boxsolve.run(old / "spec.toml", old)
    assert dump(old / "run.sqlite") == before


def test_new_answers_agree_with_old_ones(old):
    spec = old / "spec.toml"
    written(old, "repeats = 2\n" + spec.read_text())
    assert boxsolve.run(spec, old, jobs=1).ran == 14
    assert not boxsolve.read_results(old)["disputed"].any()


def test_a_migrated_run_has_the_form_of_a_new_one(old):
    boxsolve.run(old / "spec.toml", old)
    boxsolve.run(old, old / "new", jobs=1)
    for text in (
        "SELECT t.name, c.* FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY t.name, cid",
        "SELECT key FROM experiment ORDER BY key",
        "SELECT * FROM sources",
        "SELECT * FROM configurations",
        "SELECT * FROM boards",
        "PRAGMA user_version",
    ):
        assert query(old / "new", text) == query(old, text)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("PRAGMA user_version = 3", "schema version 3, and this boxsolve reads up to 2"),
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


@pytest.mark.parametrize(("release", "model"), [("0.1.0", 1), ("0.2.0", 2)])
def test_grades_of_an_old_model_are_pointed_out_and_kept_apart(tmp_path, release, model):
    spec = restored(tmp_path, f"{release}-grade") / "spec.toml"
    written(tmp_path, spec.read_text().replace("count = 2", "count = 4"))
    with pytest.warns(
        boxsolve.InputWarning, match=f"model {model} graded 2 stored blackbox trials"
    ):
        boxsolve.run(spec, tmp_path, jobs=1)
    assert list(boxsolve.read_results(tmp_path)["model"]) == [model, model, 3, 3]
    page = boxsolve.report(tmp_path).read_text()
    assert f"Verdicts (model {model})" in page
    assert "Verdicts (model 3)" in page
    assert "Of 4 puzzles" not in page
