"""Outside solvers, and the programs that plugins start."""

import os
import signal
import sys
from pathlib import Path

import psutil
import pytest

import boxsolve
from tests.experiments import eventually, has_ended, started, written
from tests.extras import program

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scripts need Linux")

BOX = {"game": "blackbox", "size": 4, "atoms": 2, "count": 1}
# Each leaves the id of a process in the file `pid`.
LINGERS = "setsid sh -c 'echo $$ > pid; exec sleep 600' & wait"
BURNS = "import time\nwhile time.process_time() < 0.4: pass"
GROWS = (
    "import os, time; print(os.getpid(), file=open('pid', 'w')); a = b'x' * 2**28; time.sleep(600)"
)


@pytest.fixture
def cadical():
    program("cadical")
    return {"cadical": {"command": ["cadical", "--seed={seed}", "{cnf}"]}}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def spec_for(*command, **top):
    solvers = {"mine": {"command": list(command)}}
    return {"solvers": solvers, "instances": BOX, "vary": {"engine": "mine"}} | top


def rows_of(spec):
    boxsolve.run(spec, "out", jobs=1)
    return boxsolve.read_results("out")


def plugin_for(*command, **top):
    """An engine that runs a program, and takes its silence to mean that there is no solution."""
    code = (
        "import subprocess, boxsolve\n"
        "def engine(box, settings):\n"
        f"    subprocess.run({list(command)!r})\n"
        "    return boxsolve.BoxAnswer(stopped='tired') if settings.seed else "
        "boxsolve.BoxAnswer(complete=True)\n"
        "boxsolve.register_engine('blackbox', 'starter', engine)\n"
    )
    plugins = [str(written(Path.cwd(), code, "starter.py"))]
    return {"plugins": plugins, "instances": BOX, "vary": {"engine": "starter"}} | top


def is_gone(pid):
    return not psutil.pid_exists(pid) or has_ended(psutil.Process(pid))


def noted_pid():
    return int(eventually(lambda: Path("pid").exists() and Path("pid").read_text()))


def test_cadical_agrees_with_our_engines_in_both_games(cadical):
    instances = [
        {"game": "blackbox", "size": 5, "atoms": 3, "rays": [6, 20], "count": 2},
        {"game": "nucleus", "par": 4, "count": 2},
    ]
    vary = {"engine": ["cadical", "reference"], "limit": 3, "count_plans": True}
    table = rows_of({"solvers": cadical, "instances": instances, "vary": vary})
    answers = ["id", "status", "verdict", "solutions", "par", "shortest_plans"]
    outside, ours = (table[table["engine"] == name] for name in vary["engine"])
    assert outside[answers].reset_index(drop=True).equals(ours[answers].reset_index(drop=True))
    assert set(outside["verdict"]) == {"unique", "ambiguous", "fair"}
    assert (outside["stat_solves"] >= 2).all()
    assert len(table.attrs["versions"]["solver cadical"]) == 12


def test_cadical_counts_as_an_implementation_only_beside_one_that_has_no_formula(cadical):
    vary = {"engine": ["cadical+cpsat", "cadical+reference"]}
    table = rows_of({"task": "verify", "solvers": cadical, "instances": BOX, "vary": vary})
    assert list(table["independent"]) == [False, True]


def test_cadicals_own_limit_is_a_time_out_and_its_complaint_an_error(cadical):
    cadical["cadical"]["command"][1:1] = ["-d", "0", "--lucky=0"]
    vary = {"engine": "cadical", "parameters": [{}, {"nonsense": 1}]}
    instances = {"game": "blackbox", "size": 8, "rays": 6, "count": 1}
    table = rows_of({"solvers": cadical, "instances": instances, "vary": vary})
    assert list(table["status"]) == ["timeout", "error"]
    assert "--nonsense=1" in table["message"][1]


def test_a_count_that_cadical_leaves_out_is_zero(cadical):
    instances = {"game": "blackbox", "size": 3, "atoms": 1, "count": 3}
    table = rows_of({"solvers": cadical, "instances": instances, "vary": {"engine": "cadical"}})
    assert table[["stat_conflicts", "stat_branches"]].notna().all(axis=None)
    assert table["stat_conflicts"].min() == 0


def test_options_and_seeds_reach_the_program_and_no_shell_does():
    script = written(Path.cwd(), '#!/bin/sh\necho "$*" >> calls; echo s UNKNOWN', "solver")
    script.chmod(0o755)
    spec = spec_for(
        "./solver", "$(touch hacked);", "{{x}}", "-s{seed}", "-d{depth}", solver_seeds=2
    )
    spec["solvers"]["mine"]["parameters"] = {"depth": [1, 2]}
    spec["vary"]["parameters"] = {"chrono": False}
    table = rows_of(spec)
    assert sorted(Path("calls").read_text().splitlines()) == [
        f"$(touch hacked); {{x}} -s{seed} -d{depth} --chrono=false"
        for seed in (1, 2)
        for depth in (1, 2)
    ]
    assert not Path("hacked").exists()
    assert set(table["configuration"]) == {"mine depth=1", "mine depth=2"}
    assert sorted(table["param_depth"]) == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("script", "status", "cause"),
    [
        ("echo s UNSATISFIABLE; exit 20", "disagreement", "missed a solution"),
        ("echo s SATISFIABLE; echo v 1 0; exit 10", "disagreement", "does not satisfy"),
        ("echo s SATISFIABLE; exit 10", "error", "no `v` lines"),
        ("echo s UNSATISFIABLE; exit 10", "error", "status 10, saying UNSATISFIABLE"),
        ("echo s UNSATISFIABLE; kill -SEGV $$", "crashed", "signal 11"),
        ("sh -c 'kill -KILL $$'; exit $?", "crashed", "signal 9"),
        ("echo s UNSATISFIABLE; echo s SATISFIABLE", "error", "SATISFIABLE and UNSATISFIABLE"),
        ("echo no licence >&2; exit 20", "error", "no `s` line: no licence"),
    ],
)
def test_a_wrong_or_doubtful_answer_is_never_a_verdict(script, status, cause):
    try:
        boxsolve.run(spec_for("sh", "-c", script), "out", jobs=1)
    except boxsolve.Disagreement:
        assert status == "disagreement"
    row = boxsolve.read_results("out").iloc[0]
    assert (row["status"], cause in row["message"]) == (status, True)


@pytest.mark.parametrize("make", [spec_for, plugin_for])
def test_the_time_limit_ends_the_whole_tree(make):
    row = rows_of(make("sh", "-c", LINGERS, time_limit=1)).iloc[0]
    assert (row["status"], row["verdict"]) == ("timeout", "unknown")
    assert "time limit" in row["message"]
    assert is_gone(noted_pid())


@pytest.mark.parametrize("make", [spec_for, plugin_for])
def test_the_memory_limit_covers_a_grandchild(make):
    command = ("sh", "-c", '"$0" -c "$1"; true', sys.executable, GROWS)
    row = rows_of(make(*command, memory_limit=0.1)).iloc[0]
    assert (row["status"], "memory limit" in row["message"]) == ("timeout", True)
    assert is_gone(noted_pid())


@pytest.mark.parametrize("make", [spec_for, plugin_for])
def test_cpu_seconds_cover_a_process_that_nobody_waits_for(make):
    script = '("$0" -c "$1" &) | cat; echo s UNKNOWN {seed}'
    spec = make("sh", "-c", script, sys.executable, BURNS, solver_seeds=2)
    spent = rows_of(spec)["cpu_seconds"]
    assert spent.between(0.38, 0.79).all()  # and the second trial is not charged for the first


def test_a_busy_leftover_ends_with_its_trial_and_an_idle_one_with_the_run():
    seen = []

    def leaves(trial):
        from subprocess import Popen

        alive = [not is_gone(each.pid) for each in seen]
        seen.append(
            Popen(["sh", "-c", "while :; do :; done" if trial.repeat == 1 else "sleep 600"])
        )
        return {"alive": str(alive), "pid": seen[-1].pid}

    boxsolve.register_task("leaves", leaves)
    spec = {"task": "leaves", "repeats": 3, "instances": BOX, "vary": {"engine": "reference"}}
    table = rows_of(spec)
    assert table["alive"][1] == "[False]"
    assert all(map(is_gone, table["pid"].tolist()))


@pytest.mark.workers
@pytest.mark.parametrize("victims", ["interrupt", "run", "run and worker"])
def test_nothing_outlives_a_run_that_is_stopped(tmp_path, victims):
    script = LINGERS.removeprefix("setsid ") if victims == "run and worker" else LINGERS
    text = (
        f'[solvers.mine]\ncommand = ["sh", "-c", "{script}"]\n[vary]\nengine = "mine"\n'
        '[instances]\ngame = "blackbox"\ncount = 1\n'
    )
    (temporary := tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    with started("boxsolve", "run", written(tmp_path, text), "-o", "out", env=environment) as run:
        noted_pid()
        family = psutil.Process(run.pid).children(recursive=True)
        assert list(temporary.rglob("*.cnf"))
        if victims == "run and worker":
            run.send_signal(signal.SIGSTOP)
            family[0].kill()
        run.send_signal(signal.SIGINT if victims == "interrupt" else signal.SIGKILL)
        run.wait()
    eventually(lambda: all(map(has_ended, family)) and not list(temporary.iterdir()), 30)


def test_a_changed_command_is_refused_and_a_changed_program_pointed_out():
    written(Path.cwd(), "echo s UNKNOWN", "solver.sh")
    rows_of(spec_for("sh", "solver.sh"))
    with pytest.raises(boxsolve.InvalidInput, match="the stored trials ran mine as"):
        rows_of(spec_for("sh", "solver.sh", "--fast"))
    written(Path.cwd(), "echo s UNKNOWN; true", "solver.sh")
    with pytest.warns(boxsolve.InputWarning, match="were run by solver mine"):
        rows_of(spec_for("sh", "solver.sh", repeats=2))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (spec_for("no-such-solver"), "no program 'no-such-solver'"),
        (spec_for("sh -c true"), "an item of its own"),
        (spec_for("sh", "{depth}"), "has {depth}, and no such parameter"),
        ({"solvers": {"mine": {"command": "sh"}}}, "command is a list"),
        ({"solvers": {"command": ["sh"]}}, "a table of its own"),
        ({"solvers": {"sat": {"command": ["sh"]}}}, "a name of its own"),
        (
            {"vary": {"engine": ["mine", "sat"], "parameters": {"chrono": 1}}},
            "put a solver's own under [solvers.mine]",
        ),
        ({"vary": {"engine": "mine", "parameters": {"seed": 1}}}, "solver_seeds sweeps it"),
        (
            {"task": "verify", "vary": {"engine": "mine+cpsat", "parameters": {"a": 1}}},
            "cannot share one table",
        ),
    ],
)
def test_a_wrong_solver_is_refused_before_any_trial(change, cause):
    with pytest.raises(boxsolve.InvalidInput) as refusal:
        boxsolve.run(spec_for("sh") | change, "out", dry_run=True)
    assert cause in str(refusal.value)
    assert len(str(refusal.value)) < 1500


@pytest.mark.parametrize(
    "command",
    [
        ["cadical", "{cnf}"],
        ["minisat", "-rnd-seed={seed}", "{cnf}", "{result}"],
        ["minisat", "{cnf}", "/dev/stdout"],
        ["cryptominisat5", "--random={seed}", "{cnf}"],
    ],
    ids=" ".join,
)
def test_debians_solvers_give_our_verdicts_and_their_own_counts(command):
    program(command[0])
    instances = [
        {"game": "blackbox", "size": 5, "atoms": 3, "rays": [6, 20], "count": 1},
        {"game": "nucleus", "par": 4, "count": 1},
    ]
    spec = spec_for(*command, instances=instances, vary={"engine": ["mine", "sat"]})
    outside, ours = (rows for _, rows in rows_of(spec).groupby("engine"))
    assert list(outside["verdict"]) == list(ours["verdict"]) == ["ambiguous", "unique", "fair"]
    assert outside["stat_branches"].sum() > 0
    assert outside["stat_conflicts"].notna().all()
    assert "mine" in outside["message"].iloc[1]  # that there is no second layout is its word alone


def test_cryptominisats_own_limit_is_a_time_out():
    program("cryptominisat5")
    instances = {"game": "blackbox", "size": 10, "atoms": 12, "count": 1}
    row = rows_of(spec_for("cryptominisat5", "--maxconfl=1", "{cnf}", instances=instances)).iloc[0]
    assert (row["status"], "mine's own" in row["message"]) == ("timeout", True)


@pytest.mark.parametrize("script", ["echo s INDETERMINATE", "echo INDET > {result}"])
def test_indeterminate_is_a_limit(script):
    assert list(rows_of(spec_for("sh", "-c", script))["status"]) == ["timeout"]


def test_an_indented_count_is_not_the_total_and_the_default_seed_is_not_zero():
    lines = "c conflicts: 900 5.0 a second\nc   conflicts: 7\nc decisions: {seed}\ns UNKNOWN"
    row = rows_of(spec_for("printf", lines)).iloc[0]
    assert (row["stat_conflicts"], row["stat_branches"]) == (900, 1)


@pytest.mark.workers
def test_a_limit_on_cpu_time_covers_a_solvers_process():
    row = rows_of(spec_for("sh", "-c", "while :; do :; done", cpu_limit=0.2)).iloc[0]
    assert (row["status"], "limit on CPU time" in row["message"]) == ("timeout", True)
    assert 0.2 <= row["cpu_seconds"] < 0.7
