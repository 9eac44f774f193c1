"""Reading specs, and counting their trials."""

import subprocess
import sys
from pathlib import Path

import pytest

import boxsolve
from tests.experiments import BOXES, written

EXAMPLES = Path(__file__).parents[2] / "examples" / "experiments"
CHAMBERS = '[instances]\ngame = "nucleus"\ncount = 2\n'


@pytest.fixture
def dry(cli, tmp_path):
    return lambda text, *flags: cli("run", written(tmp_path, text), "--dry-run", "--json", *flags)


@pytest.mark.parametrize(
    ("text", "planned"),
    [
        (BOXES, 10),
        ("repeats = 3" + BOXES, 30),
        ("solver_seeds = 3" + BOXES, 30),
        ("solver_seeds = 3" + BOXES + "solver_seeds = [4, 9]", 20),
        (BOXES.replace("atoms = 2", 'atoms = [1, 2, "1-2"]'), 30),
        (BOXES.replace('"4x4"', "3"), 5),
        (BOXES + 'encoding = ["lean", "textbook"]', 20),
        (BOXES + "parameters = { num_workers = [1, 2], random_seed = [1, 2, 3] }", 60),
        (BOXES + "parameters = [{}, { cp_model_presolve = true }]", 20),
        (CHAMBERS + 'preset = ["small", "large"]\nwalls = [0, 1, 2]', 12),
        (CHAMBERS + '[[vary]]\nengine = "search"\n[[vary]]\nengine = ["sat", "search"]', 4),
        (CHAMBERS + '[vary]\nemitters_block = [false, true]\nparticle_order = "reversed"', 4),
        (
            '[[instances]]\ngame = "nucleus"\ncount = 7\nvary.engine = "sat"\n'
            '[[instances]]\ngame = "nucleus"\npreset = "small"\ncount = 2\n'
            '[vary]\nengine = ["sat", "search"]',
            9,
        ),
    ],
)
def test_a_dry_run_counts_each_trial_once(dry, text, planned):
    assert dry(text).objects[0]["planned"] == planned


def test_a_dry_run_writes_nothing(cli, tmp_path):
    ran = cli("run", written(tmp_path, BOXES), "--dry-run", "--out", tmp_path / "out", "--count", 2)
    assert "4 trials (0 stored, 4 to run)" in ran.out
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time_limt = 1" + BOXES, "did you mean 'time_limit'?"),
        (BOXES.replace("[instances]", "[instance]"), "did you mean 'instances'?"),
        (BOXES.replace("atoms", "atom"), "[instances]: unknown key 'atom'; did you mean 'atoms'?"),
        (BOXES.replace("engine", "engines"), "did you mean 'engine'?"),
        (BOXES.replace("reference", "cp-sat"), "did you mean 'cpsat'?"),
        (BOXES + 'encoding = "leen"', "did you mean 'lean'?"),
        (BOXES + "parameters.num_worker = 2", "did you mean 'num_workers'?"),
        (BOXES + 'parameters = "fast"', "parameters are a table"),
        ("solver_seeds = 0" + BOXES, "solver_seeds must be"),
        (BOXES + "time_limit = 5", "time_limit belongs at the top"),
        ('engine = "sat"' + BOXES, "engine belongs under [vary]"),
        ('task = "slove"' + BOXES, "did you mean 'solve'?"),
        ('task = "grade"' + BOXES, "chooses its own engines"),
        (BOXES + "emitters_block = true", "does not apply to blackbox"),
        (CHAMBERS + '[vary]\nparticle_order = "reverse"', "did you mean 'reversed'?"),
        (BOXES.replace("atoms = 2", "atoms = 10"), "do not fit in a 3x3 box"),
        (BOXES.replace("atoms = 2", "atoms = []"), "empty list"),
        (BOXES.replace("count = 5", ""), "need a game and a count"),
        (BOXES.replace("count = 5", "count = 0"), "at least 1"),
        ("time_limit = -1" + BOXES, "above 0"),
        ('[instances]\nfiles = ["gone.jsonl"]', "no such file"),
        ('[instances]\nfiles = ["spec.toml"]\nsize = 5', "cannot stand beside files"),
        ('plugins = ["gone.py"]' + BOXES, "no such Python file"),
        ("", "needs an [instances] table"),
        (BOXES + "count 50", "line 10"),
        (BOXES + ', "cpsat"]', "line 10"),
        (BOXES.replace('"blackbox"', "blackbox"), "with text in 'quotes'"),
        ("seed: 5" + BOXES, "'seed: 5'; write a setting as key = value"),
        (BOXES + "Time limit: 5 s", "'Time limit: 5 s'"),
        (BOXES + "- repeats 3 times", "'- repeats 3 times'"),
        (f"repeats = 5\n```{BOXES}```", "line 2"),
        (BOXES.replace("count = 5", "count = true"), "count must be a whole number"),
        (BOXES.replace("count = 5", "count = 2.5"), "count must be a whole number, not 2.5"),
        (BOXES + 'count_plans = "perhaps"', "count_plans must be true or false"),
        (CHAMBERS + '[vary]\nvariant = "rings-held"', "did you mean 'rings-hold'?"),
        (CHAMBERS + "[vary]\nreflection_first = true", "does not apply to nucleus"),
        (CHAMBERS + '[[vary]]\nlabel = "a"\n[[vary]]\nlabel = "b"', "name the same engine"),
    ],
)
def test_a_wrong_spec_is_refused_with_its_cause(dry, text, cause):
    ran = dry(text)
    assert ran.status == 2
    assert cause in ran.err
    assert "spec.toml" in ran.err


@pytest.mark.parametrize(
    "saved",
    [
        BOXES.encode("utf-8-sig"),
        BOXES.replace("\n", "\r\n").encode("utf-16"),
        ("# caf\xe9" + BOXES).replace("\n", "\r").encode("cp1252"),
        BOXES.replace(" ", "\xa0").encode(),
        BOXES.replace('"blackbox"', "“Black Box”").encode(),
        BOXES.replace("count = 5", 'Count = "5"').replace("reference", "Reference").encode(),
        f"Try this:\n```toml{BOXES}```\nThanks!".encode(),
        f"My experiment\n{BOXES}\nAsk me if it fails.".encode(),
        f"Dear Ann,\n\nI ran 50 boards with 5 atoms.\n{BOXES}\nBest,\nBo".encode(),
        (BOXES + '[notes]\nauthor = "me"').encode(),
    ],
)
def test_a_spec_as_people_save_it_is_the_same_spec(cli, dry, tmp_path, saved):
    clean = dry(BOXES).objects
    (tmp_path / "spec.toml").write_bytes(saved)
    assert cli("run", tmp_path / "spec.toml", "--dry-run", "--json").objects == clean


def test_a_skipped_line_is_named(dry):
    assert "line 1 is not TOML and was skipped: 'My experiment'" in dry("My experiment" + BOXES).err


@pytest.mark.parametrize("spec", ["engines.toml", "random_player.toml", "transition.toml"])
def test_the_examples_run(tmp_path, spec):
    summary = boxsolve.run(EXAMPLES / spec, tmp_path, count=1, time_limit=60, jobs=1)
    assert summary.statuses["ok"] == summary.planned > 0


@pytest.mark.parametrize("command", ["run", "report"])
def test_help_loads_no_heavy_library(command):
    code = (
        f"import sys; from boxsolve.cli.app import run; run([{command!r}, '--help'])\n"
        # Typer itself imports pydantic, to parse any command's flags.
        "heavy = {'boxsolve.lab.spec_form', 'boxsolve.jobs.solve', 'numpy', 'ortools', 'pysat'}\n"
        "sys.exit(' '.join(heavy & set(sys.modules)) or None)"
    )
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr, "--plugin" in ran.stdout) == (0, "", True)
