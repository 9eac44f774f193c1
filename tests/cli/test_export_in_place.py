"""An export that replaces its own input loses nothing in silence."""

import io
import json
from dataclasses import replace

import pytest

import boxsolve
from tests.samples import BOX, CHAMBER, SHIELDED

MARKED = replace(BOX, name="Monday", extra={"author": "Zoë", "date": "2031-05-06"})


@pytest.fixture(params=["by name", "by standard input"])
def in_place(request, cli, monkeypatch):
    def export(path, *flags):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
        return cli("export", path if request.param == "by name" else "-", "-o", path, *flags)

    return export


def test_each_kind_of_loss_is_named(in_place, pack):
    path = pack(MARKED, SHIELDED)
    path.write_text("# week 19\n" + path.read_text("utf-8"), "utf-8")
    ran = in_place(path)
    assert ran.status == 0 and "answers (2)" in ran.err and "comments" in ran.err
    assert "names" not in ran.err and "extra fields" not in ran.err
    ran = in_place(pack(MARKED), "--to", "tatham")
    assert "names (1)" in ran.err and "extra fields (1)" in ran.err and "answers" not in ran.err


@pytest.mark.parametrize("to", ["json", "text"])
def test_nothing_is_said_when_nothing_is_lost(in_place, pack, to):
    path = pack(MARKED, replace(CHAMBER, par=5), name="pack.txt")
    ran = in_place(path, "--solution", "--to", to)
    assert ran.status == 0 and "drops" not in ran.err
    first, _ = boxsolve.load_all(path)
    assert (first, first.name, first.extra) == (MARKED, MARKED.name, MARKED.extra)


def test_an_unreadable_line_is_never_dropped(in_place, pack):
    path = pack(BOX, CHAMBER)
    path.write_text(before := path.read_text() + '{"rows": \n')
    assert in_place(path).status == 2
    assert path.read_text() == before


def test_a_puzzle_that_cannot_be_converted_is_never_dropped(in_place, pack):
    before = (path := pack(BOX, CHAMBER)).read_text()
    assert in_place(path, "--to", "tatham").status == 2
    assert path.read_text() == before


def test_a_formula_never_replaces_its_puzzle(in_place, pack):
    before = (path := pack(BOX)).read_text()
    assert in_place(path, "--to", "dimacs").status == 2
    assert path.read_text() == before


def test_the_function_warns_too(pack):
    path = pack(BOX)
    with pytest.warns(boxsolve.InputWarning, match="drops its answers"):
        boxsolve.export(boxsolve.load_all(path), path)


@pytest.mark.parametrize("flags", [[], ["--solution"]])
def test_extra_keys_survive(cli, tmp_path, flags):
    extra = {"author": "Zoë", "date": "2031-05-06", "grade": "hard"}
    (path := tmp_path / "box.json").write_text(json.dumps(json.loads(boxsolve.dumps(BOX)) | extra))
    [written] = cli("export", path, *flags).objects
    assert extra.items() <= written.items() and ("atoms" in written) == bool(flags)
