"""`export --to site`."""

import json
import shutil
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path
from xml.etree import ElementTree

import pytest

from boxsolve import Box, InputWarning, InvalidInput, export, grade, load, solve
from tests.samples import BOX, CHAMBER, SHIELDED

FOLDERS = {"answers", "boards", "hints", "puzzles"}


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def site(puzzles, folder, **options):
    """The rows of the index."""
    export(puzzles, to="site", path=folder, **options)
    return read(folder / "index.json")["puzzles"]


@pytest.mark.parametrize("puzzle", [BOX, CHAMBER], ids=["box", "chamber"])
def test_the_puzzle_the_hints_and_the_answer_are_in_files_of_their_own(puzzle, tmp_path):
    [row] = site([replace(puzzle, extra={"date": "2021-01-04"})], tmp_path)
    files = {kind: tmp_path / path for kind, path in row["files"].items()}
    shown, answer, found = read(files["puzzle"]), read(files["answer"]), solve(puzzle).to_json()
    told = {"id": puzzle.id, "grade": grade(puzzle).grade, "date": "2021-01-04"}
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
        [row] = site([replace(BOX, extra=own)], tmp_path, fields=list(own))
    assert {field: row[f"given_{field}"] for field in own} == own
    assert (row["number"], row["grade"], row.get("repeats")) == (1, grade(BOX).grade, None)
    assert read(tmp_path / row["files"]["puzzle"])["number"] == 412


def test_an_unfit_puzzle_is_not_published(tmp_path):
    with pytest.raises(InvalidInput, match="site"):
        site([SHIELDED], tmp_path)
    assert not list(tmp_path.rglob("*.*"))


TODAY = date.today()
DAILIES = [Box.from_atoms(4, size, [(2, 2)]) for size in range(3, 8)]


def dated(number, days, **extra):
    day = (TODAY + timedelta(days)).isoformat()
    return replace(DAILIES[number], name=f"Daily {number}", extra={"date": day, **extra})


def contents(folder):
    """Every file, by its path within the folder."""
    files = [path for path in folder.rglob("*") if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "site"


@pytest.fixture
def build(cli, pack, folder):
    return lambda puzzles, *flags: cli(
        "export", pack(*puzzles), "--to", "site", "-o", folder, "-j1", *flags
    )


def numbered(folder):
    return [(row["number"], row["name"]) for row in read(folder / "index.json")["puzzles"]]


def test_no_file_tells_of_a_puzzle_before_its_day(build, folder):
    week = [dated(number, number - 1) for number in range(4)]
    ran = build(week)
    assert ran.status == 0 and "wrote 2 puzzles" in ran.err and "held back 2" in ran.err
    before = contents(folder)
    for puzzle in week[2:]:
        assert not any(
            each in str(before) for each in (puzzle.id, puzzle.name, puzzle.extra["date"])
        )
    assert build(week, "--until", TODAY + timedelta(1)).status == 0
    assert numbered(folder) == [(1, "Daily 0"), (2, "Daily 1"), (3, "Daily 2")]
    del before["index.json"]
    assert before.items() <= contents(folder).items()


def test_a_site_whose_first_day_is_to_come_is_empty(build, folder):
    assert build([dated(0, 1)]).status == 0
    assert (list(contents(folder)), numbered(folder)) == (["index.json"], [])


@pytest.mark.parametrize(
    "extra",
    [
        {"date": "next Monday"},
        {"date": "1/2/99"},
        {"Date": "2999-01-01"},
        {"date": {"day": "2999-01-01"}},
    ],
)
def test_a_date_in_any_other_form_does_not_publish_early(build, folder, extra):
    build([dated(0, 0), replace(DAILIES[1], extra=extra)])
    assert numbered(folder) == [(1, "Daily 0")]


def test_only_the_listed_fields_are_published(build, folder):
    puzzle = dated(0, 0, author="Zoe", email="z@example.org", pages=[12, 13])
    ran = build([puzzle], "--field", "pages")
    assert "'email'" in ran.err and "example.org" not in str(contents(folder))
    [row] = read(folder / "index.json")["puzzles"]
    for fields in (row, read(folder / row["files"]["puzzle"])):
        assert (fields["author"], fields["pages"]) == ("Zoe", [12, 13])


@pytest.mark.parametrize("author", [{"name": "Zoe", "email": "z@example.org"}, [{"fee": "z@"}]])
def test_a_record_in_a_public_field_is_published_only_by_name(build, folder, author):
    ran = build([dated(0, 0, author=author)])
    assert "left out the field 'author'" in ran.err and "z@" not in str(contents(folder))
    build([dated(0, 0, author=author)], "--field", "author")
    assert read(folder / "index.json")["puzzles"][0]["author"] == author


@pytest.mark.parametrize("name", ["year.jsonl", "data/year.jsonl"])
def test_a_site_is_not_built_round_its_own_pack(cli, pack, folder, name):
    (folder / "data").mkdir(parents=True)
    path = pack(dated(0, 0), dated(1, 1)).rename(folder / name)
    ran = cli("export", path, "--to", "site", "-o", folder, "-j1")
    assert ran.status == 2 and "every answer" in ran.err and list(contents(folder)) == [name]


def test_a_rebuild_keeps_earlier_puzzles_until_they_are_pruned(build, folder):
    build([dated(0, -2), dated(1, -1)])
    (folder / "puzzles" / "mine.json").write_text("{}")
    twin = replace(DAILIES[0].turned(Box.symmetries[1]), name="Twin", extra={"date": str(TODAY)})
    assert build([twin]).status == 0
    assert numbered(folder) == [(1, "Daily 0"), (2, "Daily 1"), (3, "Twin")]
    assert read(folder / "index.json")["puzzles"][2]["repeats"] == 1
    assert build([dated(1, -1), dated(2, 0)], "--prune").status == 0
    assert numbered(folder) == [(2, "Daily 1"), (4, "Daily 2")]
    rows = read(folder / "index.json")["puzzles"]
    listed = {path for row in rows for path in row["files"].values()}
    assert set(contents(folder)) == {*listed, "index.json", "puzzles/mine.json"}


def test_a_puzzle_with_an_error_is_not_pruned(build, folder):
    build([dated(0, -1), dated(1, 0)])
    before = contents(folder)
    ran = build([dated(0, -1), replace(dated(1, 0), atoms=[(1, 1)])], "--prune")
    assert ran.status == 2 and "left as it was" in ran.err and contents(folder) == before


@pytest.mark.parametrize("later", [[dated(1, 0)], [dated(1, 9), dated(2, 9)]])
def test_two_puzzles_on_one_day_are_refused(build, folder, later):
    build([dated(0, 0)])
    before, ran = contents(folder), build(later)
    assert ran.status == 2 and f"two puzzles are dated {later[0].extra['date']}" in ran.err
    assert "Daily 1" in ran.err and contents(folder) == before


def test_a_gap_is_named_before_it_comes(build):
    assert "no puzzle" not in build([dated(0, -3)]).err
    ran = build([dated(1, -1), dated(2, 0), dated(3, 4)])
    days = [TODAY + timedelta(days) for days in (-2, 1, 3)]
    assert ran.status == 0 and "no puzzle is dated {}, {} to {}\n".format(*days) in ran.err


@pytest.mark.parametrize(
    "index",
    [
        "<html>",
        "[1]",
        '{"title": "mine", "puzzles": []}',
        '{"version": 3, "puzzles": []}',
        '{"puzzles": [{"number": 1, "id": "x", "files": {"puzzle": "../../x.json"}}]}',
    ],
)
def test_an_index_that_is_not_ours_is_left_alone(build, folder, index):
    folder.mkdir()
    (folder / "index.json").write_text(index)
    assert build([dated(0, 0)], "--prune").status == 2
    assert contents(folder) == {"index.json": index}


def test_a_folder_of_version_0_2_is_extended(build, folder):
    shutil.copytree(Path(__file__).parent / "site-0.2.0", folder)
    before, ran = contents(folder), build([dated(0, 0)])
    assert ran.status == 0 and "still has 1 puzzle dated after" in ran.err
    assert numbered(folder) == [(1, "First"), (2, "Far off"), (3, "Daily 0")]
    after = contents(folder)
    assert all(after[path] == before[path] for path in before if path[:5] not in ("index", "puzzl"))
    assert "'email', 'fee', 'number'" in ran.err
    assert "example.org" not in str(after) and "40 EUR" not in str(after)
    first = load(folder / "puzzles" / f"{BOX.id}.json")
    assert (first.id, first.extra["author"], first.extra.get("number")) == (BOX.id, "Zoë", None)
    whole = [first, replace(CHAMBER, extra={"date": "2999-03-02"}), dated(0, 0)]
    assert build(whole, "--prune").status == 0
    assert numbered(folder) == [(1, "First"), (3, "Daily 0")]
    assert CHAMBER.id not in str(contents(folder))
