"""`export --to site`."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from boxsolve import InputWarning, InvalidInput, export, grade, load, solve
from tests.samples import BOX, CHAMBER, SHIELDED

FOLDERS = {"answers", "boards", "hints", "puzzles"}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def site(puzzles, folder):
    """The rows of the index."""
    export(puzzles, to="site", path=folder)
    return read(folder / "index.json")["puzzles"]


@pytest.mark.parametrize("puzzle", [BOX, CHAMBER], ids=["box", "chamber"])
def test_the_puzzle_the_hints_and_the_answer_are_in_files_of_their_own(puzzle, tmp_path):
    [row] = site([replace(puzzle, extra={"date": "2027-01-04"})], tmp_path)
    files = {kind: tmp_path / path for kind, path in row["files"].items()}
    shown, answer, found = read(files["puzzle"]), read(files["answer"]), solve(puzzle).to_json()
    told = {"id": puzzle.id, "grade": grade(puzzle).grade, "date": "2027-01-04"}
    told |= {field: found[field] for field in ("par", "budget") if field in found}
    assert told.items() <= shown.items()
    assert told.items() <= row.items()
    assert not {"atoms", "plan", "solutions", "nudges"} & {*shown, *row}
    assert load(files["puzzle"]).id == puzzle.id
    field = "solutions" if puzzle is BOX else "plan"
    assert answer[field] == json.loads(json.dumps(found[field]))
    assert len(read(files["hints"])["nudges"]) == 3
    assert answer["text"] in files["answer_picture"].read_text(encoding="utf-8")
    assert answer["text"] not in files["board"].read_text(encoding="utf-8")


def test_a_board_shows_no_atoms(tmp_path):
    [row] = site([BOX], tmp_path)
    board, answer = (
        ElementTree.parse(tmp_path / row["files"][kind]).findall(".//{*}circle")
        for kind in ("board", "answer_picture")
    )
    assert not board
    assert len(answer) >= len(BOX.atoms)


def test_names_decide_no_path_and_a_repeat_has_files_of_its_own(tmp_path):
    names = ["../../up", "CON", '<b>&"日本語']
    rows = site([replace(BOX, name=name) for name in names], tmp_path / "out")
    written = {path for path in tmp_path.rglob("*") if path.is_file()}
    listed = {tmp_path / "out" / path for row in rows for path in row["files"].values()}
    assert written == {*listed, tmp_path / "out" / "index.json"}
    assert {path.parent.name for path in listed} == FOLDERS
    assert {path.stem for path in listed} == {BOX.id, f"{BOX.id}-2", f"{BOX.id}-3"}
    assert [read(tmp_path / "out" / row["files"]["puzzle"])["name"] for row in rows] == names
    assert [row.get("repeats") for row in rows] == [None, 1, 1]


def test_a_publishers_fields_are_kept_beside_ours_of_the_same_name(tmp_path):
    own = {"grade": "fiendish", "number": 412, "repeats": "weekly", "files": "mine"}
    with pytest.warns(InputWarning, match="given_grade"):
        [row] = site([replace(BOX, extra=own)], tmp_path)
    assert {field: row[f"given_{field}"] for field in own} == own
    assert (row["number"], row["grade"], row.get("repeats")) == (1, grade(BOX).grade, None)
    assert read(tmp_path / row["files"]["puzzle"])["number"] == 412


def test_an_unfit_puzzle_is_not_published(tmp_path):
    with pytest.raises(InvalidInput, match="site"):
        site([SHIELDED], tmp_path)
    assert not list(tmp_path.rglob("*.*"))
