import subprocess
import sys
from dataclasses import replace

import pytest
from pypdf import PdfReader

from boxsolve import draw
from tests.samples import BOX, CHAMBER, SHIELDED

IMPOSSIBLE = replace(BOX, atom_count=1, atoms=None)


def test_the_terminal_shows_the_answer_only_when_asked(cli, pack):
    path = pack(BOX, CHAMBER)
    plain, solved = cli("show", path), cli("show", path, "--solution", "-j1")
    assert (plain.status, solved.status) == (0, 0)
    assert "H R H H 1" in plain.out and "+2" in plain.out
    for answer in (" O ", "DDDCB"):
        assert answer in solved.out and answer not in plain.out


@pytest.mark.parametrize("flags", [[], ["--solution", "-j2"]])
def test_an_unnamed_puzzle_is_called_by_its_file_and_line(cli, pack, flags):
    path = pack(replace(BOX, name="named"), CHAMBER)
    lines = cli("show", path, *flags).out.splitlines()
    assert lines[0].startswith("named (")
    assert f"{path}, line 2 ({CHAMBER.summary})" in lines


def test_a_stamp_is_traced_to_its_line_and_can_be_left_off(cli, pack, tmp_path):
    path, picture = pack(BOX, SHIELDED), tmp_path / "a.svg"
    ran = cli("show", path, "-o", picture, "-j1")
    assert f"{path}, line 2 is ambiguous" in ran.err and "--no-check" in ran.err
    assert "--no-check" not in cli("show", path, "-o", picture, "-j1", "--solution").err
    assert cli("show", path, "-o", picture, "-j1", "--no-check").status == 0
    assert "Not fit" not in picture.read_text(encoding="utf-8")


def test_a_name_cannot_drive_the_terminal(cli, pack):
    assert r"a\x1b[2J" in cli("show", pack(replace(BOX, name="a\x1b[2J"))).out


def test_json_has_an_object_for_each_puzzle(cli, pack, tmp_path):
    path = pack(replace(BOX, name="first"), CHAMBER)
    box, chamber = cli("show", path, "--json").objects
    assert box.keys() == {"game", "name", "id", "text"}
    assert (box["name"], chamber["id"]) == ("first", CHAMBER.id)
    box, chamber = cli("show", path, "--json", "--solution", "-j1").objects
    assert (box["solutions"], chamber["plan"]) == ([[[1, 1], [2, 4], [4, 2]]], "DDDCB")
    printed = cli("show", path, "--json", "-j1", "-o", tmp_path / "a.svg", "--grades").objects
    graded = cli("grade", path, "--json", "-j1").objects
    for key in ("id", "verdict", "grade", "score"):
        assert [each[key] for each in printed] == [each[key] for each in graded]


@pytest.mark.parametrize(
    "puzzle, file, flags, status",
    [
        (SHIELDED, "a.svg", [], 0),
        (SHIELDED, "a.svg", ["--solution"], 0),
        (IMPOSSIBLE, "a.svg", ["--solution"], 1),
        (SHIELDED, "a.pdf", [], 1),
    ],
)
def test_an_unfit_puzzle_is_drawn_with_a_warning(cli, pack, tmp_path, puzzle, file, flags, status):
    ran = cli("show", pack(puzzle), "-o", tmp_path / file, *flags)
    assert (ran.status, ran.out) == (status, "")
    assert "Not fit to publish" in ran.err
    assert (tmp_path / file).stat().st_size > 1000


def test_no_answer_in_the_terminal_is_status_1(cli, pack):
    ran = cli("show", pack(IMPOSSIBLE), "--solution")
    assert ran.status == 1 and "impossible" in ran.out and "H R H H 1" in ran.out


def test_a_bad_line_is_reported_and_the_rest_are_printed(cli, pack, tmp_path):
    path = pack(BOX, CHAMBER)
    path.write_text(path.read_text().replace("\n", '\n{"game": "blackbox"}\n', 1))
    flags = ["--per-page", 1, "--no-solution", "--title", "Mine", "-j1"]
    ran = cli("show", path, "-o", tmp_path / "a.pdf", *flags)
    assert ran.status == 2 and "line 2" in ran.err and "wrote 2 puzzles" in ran.err
    book = PdfReader(tmp_path / "a.pdf")
    assert (len(book.pages), book.metadata.title) == (7, "Mine")


def test_the_command_and_the_function_make_the_same_book(cli, pack, tmp_path):
    front = tmp_path / "front.txt"
    front.write_bytes("Café crème\r\n".encode("utf-16"))
    options = {"paper": "A5", "gutter": "9mm", "ink": "black", "author": "Me"}
    flags = [word for name, value in options.items() for word in (f"--{name}", value)]
    flags += ["--front-matter", front, "--large-print", "--no-hints", "-j1"]
    assert cli("show", pack(BOX), "-o", tmp_path / "a.pdf", *flags).status == 0
    draw(BOX, tmp_path / "b.pdf", front_matter=front, large_print=True, hints=False, **options)
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()
    book = PdfReader(tmp_path / "a.pdf")
    assert (book.metadata.author, book.pages[1].extract_text().strip()) == ("Me", "Café crème")


def test_with_nothing_to_draw_the_old_file_stays(cli, tmp_path):
    (tmp_path / "bad.json").write_text('{"game": "blackbox"}')
    (tmp_path / "a.pdf").write_text("old")
    assert cli("show", tmp_path / "bad.json", "-o", tmp_path / "a.pdf").status == 2
    assert (tmp_path / "a.pdf").read_text() == "old"


@pytest.mark.parametrize("flags", [["--title", "x"], ["--per-page", 4], ["--no-check"]])
def test_flags_for_files_need_a_file(cli, pack, flags):
    ran = cli("show", pack(BOX), *flags)
    assert ran.status == 2 and "needs -o" in ran.err


def test_the_terminal_loads_no_solver_or_plotting_library(pack):
    code = (
        "import sys; from boxsolve.cli.app import run; assert run(['show', sys.argv[1]]) == 0;"
        "assert not {'matplotlib', 'numpy', 'ortools'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, pack(BOX, CHAMBER)], check=True)
