"""A file of puzzles that is replaced loses nothing."""

import io
from dataclasses import replace

import pytest

import boxsolve
from tests.samples import BOX, CHAMBER, SHIELDED

MARKED = replace(BOX, name="Monday", extra={"author": "Zoë", "date": "2031-05-06"})


def pipe(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))


@pytest.fixture(params=["by name", "by standard input"])
def in_place(request, cli, monkeypatch):
    def export(path, *flags):
        pipe(monkeypatch, path.read_bytes())
        return cli("export", path if request.param == "by name" else "-", "-o", path, *flags)

    return export


@pytest.mark.parametrize(
    ("puzzles", "added", "flags", "loss"),
    [
        ([MARKED], "", [], "'atoms'"),
        ([replace(CHAMBER, extra={"fee": 40})], "", [], "'fee'"),
        ([MARKED], "", ["--to", "tatham"], "'name'"),
        ([BOX, CHAMBER], "", ["--to", "tatham"], "1 puzzle"),
        ([BOX, BOX], "# week 19\n", ["--solution"], "comments"),
        ([BOX, BOX], '{"rows": \n', ["--solution"], "1 unreadable part"),
        ([BOX], "", ["--to", "dimacs"], "would"),
    ],
)
def test_an_input_is_not_replaced_by_less(in_place, pack, puzzles, added, flags, loss):
    path = pack(*puzzles)
    path.write_bytes(before := path.read_bytes() + added.encode())
    ran = in_place(path, *flags)
    assert ran.status == 2 and "this is an input" in ran.err and loss in ran.err
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


@pytest.mark.parametrize("to", ["json", "text"])
def test_an_input_may_be_replaced_by_more(in_place, pack, to):
    path = pack(MARKED, CHAMBER, name="pack.txt")
    ran = in_place(path, "--solution", "--to", to)
    assert ran.status == 0 and list(path.parent.iterdir()) == [path]
    first, second = boxsolve.load_all(path)
    assert (first, first.extra, second.par) == (MARKED, MARKED.extra, 5)


@pytest.mark.parametrize("command", [["fix"], ["export", "--solution"]])
def test_a_part_of_a_file_in_a_pipe_does_not_replace_the_whole(cli, pack, monkeypatch, command):
    before = (path := pack(SHIELDED, BOX, CHAMBER)).read_bytes()
    pipe(monkeypatch, before.splitlines(keepends=True)[0])
    assert cli(*command, "-", "-o", path).status == 2
    assert path.read_bytes() == before


def test_a_piped_file_is_not_replaced_by_a_picture_of_it(cli, pack, monkeypatch):
    pipe(monkeypatch, (path := pack(BOX, name="a.svg")).read_bytes())
    assert cli("show", "-", "-o", path, "--no-check").status == 2
    assert boxsolve.load(path) == BOX


@pytest.mark.parametrize("piped", [False, True])
def test_any_other_pack_is_kept_as_a_numbered_backup(cli, pack, monkeypatch, piped):
    year = pack(MARKED, name="year.jsonl")
    for number, puzzle in enumerate([CHAMBER, SHIELDED], 1):
        before, source = year.read_bytes(), pack(puzzle)
        pipe(monkeypatch, source.read_bytes())
        ran = cli("export", "-" if piped else source, "-o", year)
        backup = year.with_name(f"year.jsonl.~{number}~")
        assert ran.status == 0 and str(backup) in ran.err and backup.read_bytes() == before
    assert boxsolve.load(year.with_name("year.jsonl.~1~")) == MARKED


@pytest.mark.filterwarnings("error")
def test_a_pack_that_keeps_everything_needs_no_backup(tmp_path):
    for puzzles in [[BOX], [BOX], [BOX, CHAMBER], [CHAMBER, SHIELDED, MARKED]]:
        boxsolve.save(puzzles, tmp_path / "a.jsonl")
    assert [file.name for file in tmp_path.iterdir()] == ["a.jsonl"]


@pytest.mark.parametrize("write", [boxsolve.save, boxsolve.export])
def test_the_functions_keep_a_backup_too(pack, write):
    before = (path := pack(BOX, BOX)).read_bytes()
    with pytest.warns(boxsolve.InputWarning, match="held 1 puzzle"):
        write(BOX, path)
    assert path.with_name("pack.jsonl.~1~").read_bytes() == before


def test_fix_does_not_take_a_piped_pack_for_its_output(cli, pack, monkeypatch):
    pipe(monkeypatch, before := (path := pack(BOX, CHAMBER)).read_bytes())
    ran = cli("fix", "-", "-o", path, "-j1")
    assert ran.status == 2 and "this is an input" in ran.err and path.read_bytes() == before
