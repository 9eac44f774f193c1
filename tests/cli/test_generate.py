"""The `generate` and `hardest` commands."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

import boxsolve
from boxsolve.cli import pack_output
from boxsolve.jobs.generate.hardest import RecordSearch
from tests.samples import CHAMBER

OLD = "an earlier pack\n"


@pytest.fixture
def output(tmp_path):
    path = tmp_path / "new.jsonl"
    path.write_text(OLD)
    return path


@pytest.mark.parametrize("game", ["blackbox", "nucleus"])
def test_a_pack_is_the_same_in_a_file_on_standard_output_and_from_python(cli, game, output):
    line = ["generate", game, "--preset", "small", "-n", 4, "--seed", 3, "--name", "Été <b>"]
    ran = cli(*line, "-o", output, "--json")
    assert ran.status == 0
    assert "wrote 4 puzzles" in ran.err
    assert cli(*line).out == output.read_text(encoding="utf-8")
    pack = boxsolve.generate(game, preset="small", count=4, seed=3, name="Été <b>")
    assert list(boxsolve.load_all(output)) == pack.puzzles
    assert [(each["name"], each["id"]) for each in ran.objects] == [(p.name, p.id) for p in pack]
    assert cli("verify", output).status == 0


def test_the_seed_is_printed_and_repeats_the_run(cli):
    ran = cli("generate", "nucleus", "-j", 1)
    seed = ran.err.partition("seed ")[2].partition(")")[0]
    assert cli("generate", "nucleus", "--seed", seed).out == ran.out


def test_every_flag_of_a_chamber_reaches_it(cli):
    flags = "--size 4x6 --walls 1 --particles 1 --emitters 3 --par 4 --unique-plan --no-idle"
    rules = ["--emitters-block", "--no-vacated-cells-free"]
    [chamber] = cli("generate", "nucleus", *flags.split(), *rules, "--seed", 1).objects
    counts = [len(chamber[kind]) for kind in ("walls", "particles", "emitters")]
    assert (chamber["rows"], chamber["cols"], chamber["par"], counts) == (4, 6, 4, [1, 1, 3])
    assert chamber["rules"] == {"emitters_block": True, "vacated_cells_free": False}


@pytest.mark.parametrize("command", ["generate", "hardest", "census"])
def test_a_narrow_help_page_spells_out_the_rule_flags(cli, command, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    page = cli(command, "--help").out
    assert "--no-vacated-cells-free" in page
    assert "<bool>" not in page and "<str>" not in page


def test_fewest_says_whether_it_is_proved(cli, monkeypatch):
    line = ["generate", "blackbox", "--preset", "small", "--fewest", "--seed", 1, "-j", 1]
    assert "rays, proved the fewest" in cli(*line).err
    monkeypatch.setattr("boxsolve.jobs.generate.options._EFFORT_A_SECOND", 0)
    assert "rays, not proved the fewest; the lower bound is 1" in cli(*line).err


def test_a_short_pack_is_kept_and_explained(cli, output):
    ran = cli("generate", "blackbox", "--size", 3, "--atoms", 1, "-n", 9, "-o", output)
    assert ran.status == 3
    assert "found 3 of 9" in ran.err
    assert "already in the pack" in ran.err
    assert len(list(boxsolve.load_all(output))) == 3


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("generate nucleus --par 500 --time-limit 0.1 -j 1", 3),
        ("generate nucleus --par 1", 2),
        ("generate blackbox --exclude missing.jsonl", 2),
        ("hardest blackbox --by par", 2),
        ("hardest nucleus --steps 0", 2),
        ("hardest nucleus --size 1x2 --walls 0 --emitters 1 --particles 1 --steps 9", 3),
    ],
)
def test_a_run_that_finds_nothing_leaves_the_old_file(cli, output, arguments, status):
    ran = cli(*arguments.split(), "-o", output)
    assert (ran.status, "error:" in ran.err) == (status, True)
    assert output.read_text() == OLD
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.parametrize("excluded", ["2026/old.jsonl", "2026", "."])
def test_the_back_catalogue_is_never_overwritten(cli, tmp_path, excluded):
    old = tmp_path / "2026" / "old.jsonl"
    old.parent.mkdir()
    boxsolve.save(CHAMBER, old)
    line = ["generate", "nucleus", "-j", 1, "--exclude", tmp_path / excluded, "-o"]
    ran = cli(*line, old)
    assert (ran.status, "would overwrite" in ran.err) == (2, True)
    assert boxsolve.load(old) == CHAMBER
    assert cli(*line, old.with_name("new.jsonl")).status == 0


def test_a_dash_is_standard_output(cli):
    ran = cli("generate", "nucleus", "-j", 1, "-o", "-")
    assert (len(ran.objects), "wrote 1 puzzle (" in ran.err) == (1, True)


@pytest.mark.parametrize("name", ["book.pdf", "pack.tsv", "pack.XLSX"])
def test_a_pack_is_not_written_under_another_formats_name(cli, tmp_path, name):
    ran = cli("generate", "nucleus", "-o", tmp_path / name)
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])


def test_a_full_disk_leaves_the_old_file(cli, output, monkeypatch):
    def dumps(puzzle):
        if puzzle.name.endswith("3"):
            raise OSError(28, "No space left on device")
        return boxsolve.dumps(puzzle)

    monkeypatch.setattr(pack_output, "dumps", dumps)
    assert cli("generate", "nucleus", "-n", 5, "-o", output).status == 2
    assert output.read_text() == OLD


def test_running_out_of_memory_keeps_the_puzzles_made(cli, output, monkeypatch):
    def dumps(puzzle):
        if puzzle.name.endswith("3"):
            raise MemoryError
        return boxsolve.dumps(puzzle)

    monkeypatch.setattr(pack_output, "dumps", dumps)
    assert cli("generate", "nucleus", "-n", 5, "-j", 1, "-o", output).status == 3
    assert len(list(boxsolve.load_all(output))) == 2


def test_hardest_writes_its_records_and_how_to_repeat_them(cli, output):
    ran = cli("hardest", "nucleus", "--steps", 2000, "--seed", 5, "-o", output, "--json")
    assert ran.status == 0
    assert "--seed 5 --steps 2000" in ran.err
    assert [c.par for c in boxsolve.load_all(output)] == [each["par"] for each in ran.objects]


def test_an_interrupted_search_keeps_its_best(cli, output, monkeypatch):
    def interrupted(search, steps, *others, original=RecordSearch._search):
        original(search, 500, *others)
        raise KeyboardInterrupt

    monkeypatch.setattr(RecordSearch, "_search", interrupted)
    ran = cli("hardest", "nucleus", "-j", 1, "--time-limit", "inf", "-o", output)
    assert (ran.status, "interrupted: wrote 1 puzzle to" in ran.err) == (130, True)
    assert boxsolve.solve(boxsolve.load(output)).verdict == "fair"


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_leaves_a_valid_pack_and_no_worker(output):
    line = ["generate", "nucleus", "-n", "9999999", "--seed", "1", "-j", "2", "-o", output]
    with subprocess.Popen(
        [sys.executable, "-m", "boxsolve", *line],
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            while process.poll() is None and len(psutil.Process(process.pid).children()) < 2:
                time.sleep(0.02)
            assert output.read_text() == OLD
            workers = psutil.Process(process.pid).children()
            process.send_signal(signal.SIGINT)
            message = process.communicate(timeout=120)[1]
        finally:
            process.kill()
    assert (process.returncode, "interrupted: wrote" in message) == (130, True)
    assert workers
    assert not any(worker.is_running() for worker in workers)
    kept = list(boxsolve.load_all(output))
    assert kept == boxsolve.generate("nucleus", count=len(kept), seed=1).puzzles


def test_a_refusal_loads_no_solver(tmp_path):
    refused = [
        ["generate", "nucleus", "--par", "x"],
        ["generate", "blackbox", "--no-idle"],
        ["generate", "blackbox", "-o", str(tmp_path / "no" / "folder.jsonl")],
        ["hardest", "blackbox", "--by", "par"],
    ]
    script = f"""
import sys
from boxsolve.cli.app import run
print([run(line) for line in {refused}], "numpy" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout == "[2, 2, 2, 2] False\n"
