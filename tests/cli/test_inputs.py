"""No command overwrites a file that it reads."""

import pytest

import boxsolve
from tests.samples import BOX, CHAMBER


@pytest.mark.parametrize(
    ("command", "name", "puzzle"),
    [
        ("grade", "a.csv", BOX),
        ("play", "a.html", BOX),
        ("explain", "a.html", BOX),
        ("show", "a.svg", BOX),
        ("probe", "a.svg", BOX),
        ("graph", "a.svg", CHAMBER),
        ("export", "a.cnf", BOX),
        ("fix", "a.jsonl", BOX),
    ],
)
@pytest.mark.parametrize("linked", [False, True])
def test_an_input_is_kept_under_any_name(cli, pack, tmp_path, command, name, puzzle, linked):
    source = output = pack(puzzle, name=name)
    if linked:
        (output := tmp_path / f"link-{name}").symlink_to(source)
    ran = cli(command, source, "-o", output)
    assert (ran.status, "input" in ran.err) == (2, True)
    assert boxsolve.load(source) == puzzle


def test_a_file_that_is_read_with_its_folder_is_kept(cli, pack, tmp_path):
    source = pack(BOX, name="c.csv")
    assert cli("grade", tmp_path, "-o", source).status == 2
    assert boxsolve.load(source) == BOX


def test_a_file_that_is_standard_input_is_kept(cli, pack, monkeypatch):
    source = pack(BOX, name="c.csv")
    with source.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        assert cli("grade", "-", "-o", source).status == 2
    assert boxsolve.load(source) == BOX


def test_an_earlier_output_beside_the_inputs_is_replaced(cli, pack, tmp_path):
    pack(BOX)
    (tmp_path / "box.svg").write_text("old")
    assert cli("show", tmp_path, "-o", tmp_path / "box.svg").status == 0
    assert "<svg" in (tmp_path / "box.svg").read_text()


@pytest.mark.parametrize("folder", [False, True])
def test_an_excluded_pack_is_kept(cli, pack, tmp_path, folder):
    source = pack(BOX)
    ran = cli("generate", "blackbox", "--exclude", tmp_path if folder else source, "-o", source)
    assert (ran.status, "input" in ran.err) == (2, True)
    assert boxsolve.load(source) == BOX


def test_a_run_keeps_its_files_and_can_be_reported_on_again(cli, pack, tmp_path):
    source, spec = pack(BOX), tmp_path / "spec.toml"
    spec.write_text(f'task = "solve"\n[instances]\nfiles = ["{source.name}"]\n')
    for kept in (source, spec):
        assert cli("run", spec, "-o", kept).status == 2
    assert cli("run", spec, "-o", tmp_path, "-j", 1).status == 0
    (tmp_path / "results.csv").write_text("puzzle_id,name,game,source,size\n")  # as 0.2.0 began it
    assert cli("report", tmp_path).status == 0
    assert BOX.id in (tmp_path / "results.csv").read_text()
    assert boxsolve.load(source) == BOX
