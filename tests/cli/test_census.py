"""`boxsolve census` and `boxsolve.census`: output, refusals, progress and Ctrl-C."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

import boxsolve
from boxsolve import InvalidInput

BOXES = ("census", "blackbox", "--size", "5x5", "--atoms", "4")
CHAMBERS = ("census", "nucleus", "--size", "3x3", "--emitters", "2", "--walls", "1")


def test_black_box_json(cli):
    ran = cli("census", "blackbox", "--size", "4x4", "--atoms", "3", "--json")
    assert (ran.status, ran.err) == (0, "")
    assert ran.objects == [
        {
            "game": "blackbox",
            "rows": 4,
            "cols": 4,
            "atom_count": 3,
            "layouts": 560,
            "tables": 556,
            "unique": 552,
            "largest_class": 2,
            "class_counts": {"1": 552, "2": 4},
        }
    ]


def test_nucleus_json_follows_every_flag(cli):
    flags = ("--particles", "3", "--emitters-block", "--no-vacated-cells-free", "--json")
    [found] = cli(*CHAMBERS, *flags).objects
    rules = {"emitters_block": True, "vacated_cells_free": False}
    shape = {"rows": 3, "cols": 3, "particles": 3, "emitters": 2, "walls": 1, "rules": rules}
    assert found.items() >= shape.items()
    assert found["boards"] == 9 * 28 * 20 * 120 * 8
    assert found["solvable"] == sum(found["par_counts"].values())
    assert found["max_par"] == max(map(int, found["par_counts"]))


def test_the_text_has_the_counts_and_the_histogram(cli):
    lines = [line.split() for line in cli(*BOXES).out.splitlines()]
    assert ["unique", "11,985", "94.74%", "of", "layouts"] in lines
    assert lines[-1][:2] == ["29", "1"]
    assert "greatest par" in cli(*CHAMBERS).out
    crowded = cli("census", "blackbox", "--size", "4x4", "--atoms", "0-16").out
    assert "larger sizes, which --json lists" in crowded


@pytest.mark.parametrize("command", [BOXES, CHAMBERS])
def test_the_output_is_the_same_whatever_the_jobs(cli, tmp_path, command):
    packs = {jobs: tmp_path / f"{jobs}.jsonl" for jobs in (1, 3)}
    one, three = (cli(*command, "-j", n, "-o", pack, "--examples", 4) for n, pack in packs.items())
    assert one.out == three.out
    assert packs[1].read_text() == packs[3].read_text()
    assert len(list(boxsolve.load_all(packs[1]))) == 4
    assert "wrote 4 puzzles" in one.err


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("blackbox --size 10x10 --atoms 8 --memory-limit 0.01", "186,087,894,300 layouts"),
        ("blackbox --size 50x50 --atoms 1250", "e+750 layouts, past the limit"),
        ("blackbox --preset large --force", "even with --force"),
        ("nucleus --preset large", "go ahead with --force"),
        ("nucleus --size 32x32 --particles 8 --walls 500", "past the limit"),
    ],
)
def test_a_vast_census_is_refused_with_its_size(cli, tmp_path, arguments, words):
    pack = tmp_path / "pack.jsonl"
    pack.write_text("earlier work")
    ran = cli("census", *arguments.split(), "-o", pack)
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err
    assert "sample random boards" in ran.err
    assert pack.read_text() == "earlier work"


def test_a_refusal_loads_no_kernel():
    command = [sys.executable, "-X", "importtime", "-m", "boxsolve", "census", "nucleus"]
    ran = subprocess.run([*command, "--preset", "large"], capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert ran.returncode == 2
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("chess", "unknown game"),
        ("blackbox --walls 1", "does not apply"),
        ("blackbox --size 2x2 --atoms 5", "do not fit"),
        ("blackbox --memory-limit 0", "above 0"),
        ("blackbox --memory-limit nan", "above 0"),
        ("blackbox -o no/such/folder/pack.jsonl", "cannot write"),
        ("nucleus --size 2x2", "need a cell each"),
    ],
)
def test_bad_usage_names_its_cause(cli, arguments, words):
    ran = cli("census", *arguments.split())
    assert (ran.status, ran.out) == (2, "")
    assert words in ran.err


@pytest.mark.parametrize("options", [{"examples": -1}, {"jobs": 0}, {"atom": 3}])
def test_bad_keywords(options):
    with pytest.raises(InvalidInput):
        boxsolve.census("blackbox", size=3, **options)


class Enough(Exception):
    pass


@pytest.mark.parametrize(
    ("game", "shape"),
    [
        ("blackbox", {"size": 10, "atoms": 8, "memory_limit": 0.01}),
        ("nucleus", {"preset": "large"}),
    ],
)
def test_force_begins_a_census_of_days(game, shape):
    def stop(done, total):
        raise Enough

    with pytest.raises(InvalidInput, match="would take about"):
        boxsolve.census(game, jobs=1, progress=stop, **shape)
    with pytest.raises(Enough):
        boxsolve.census(game, jobs=1, progress=stop, force=True, **shape)


@pytest.mark.parametrize(
    ("game", "shape", "population"),
    [
        ("blackbox", {"size": 5, "atoms": 4}, 12650),
        ("blackbox", {"size": 5, "atoms": 0}, 1),
        ("nucleus", {"size": 3, "emitters": 2, "walls": 1}, 9 * 28 * 15 * 30 * 4),
    ],
)
def test_progress_rises_to_the_total(game, shape, population):
    reports = []
    boxsolve.census(game, progress=lambda *pair: reports.append(pair), memory_limit=None, **shape)
    assert reports == sorted(reports)
    assert reports[-1] == (population, population)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "arguments", ["blackbox --size 9x9 --atoms 8 --force", "nucleus --preset large --force"]
)
def test_ctrl_c_stops_it_and_writes_nothing(cli, tmp_path, arguments):
    cli(*BOXES), cli(*CHAMBERS)  # so that the signal meets the kernels and not the compiler
    command = [sys.executable, "-m", "boxsolve", "census", *arguments.split(), "-j", "2"]
    command += ["-o", tmp_path / "pack.jsonl"]
    with psutil.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        try:
            while sum(one.cpu_times().user for one in [process, *process.children()]) < 2.5:
                assert process.poll() is None
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=60)  # workers hold the pipes too
        finally:
            if process.poll() is None:  # or a failure would wait days for the census
                process.kill()
    assert (process.returncode, out) == (130, b"")
    assert b"Traceback" not in err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("blackbox --size 3x3 --reflection-first", "reflection_first"),
        ("nucleus --variant rings-hold", "rings-hold"),
    ],
)
def test_a_changed_rule_is_refused_by_name(cli, line, named):
    ran = cli("census", *line.split())
    assert (ran.status, ran.out) == (2, "")
    assert named in ran.err
