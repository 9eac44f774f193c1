"""CP-SAT's parameters, and the ways in which it misbehaves."""

import random
import subprocess
import sys

import pytest
from ortools.sat.python import cp_model

import boxsolve
from boxsolve.solvers import cpsat
from tests.samples import BOX, CHAMBER, SHIELDED, random_box


@pytest.fixture
def parameters_used(monkeypatch):
    used = []

    class Watching(cpsat.SolveWrapper):
        def set_parameters(self, parameters):
            used.append(parameters)
            super().set_parameters(parameters)

    monkeypatch.setattr(cpsat, "SolveWrapper", Watching)
    monkeypatch.setattr(cp_model.cmh, "SolveWrapper", Watching)
    return used


def test_every_encoding_and_a_built_model_have_the_same_parameters(parameters_used):
    for encoding in ("lean", "textbook", "integer"):
        boxsolve.solve(BOX, engine="cpsat", encoding=encoding, limit=1)
    for built in (boxsolve.build_model(BOX), boxsolve.build_model(CHAMBER, horizon=1)):
        built.solver(catch_sigint_signal=False, log_to_stdout=False).solve(built.model)
    settings = {
        frozenset(str(used).splitlines()) - {"enumerate_all_solutions: false"}
        for used in parameters_used
    }
    assert len(parameters_used) == 5 and len(settings) == 1
    assert "cp_model_presolve: false" in settings.pop()


def test_the_default_set_is_cp_sats_own():
    built = boxsolve.build_model(BOX)
    assert str(built.solver(parameter_set="default").parameters).split() == ["num_workers:", "1"]
    with pytest.raises(boxsolve.InvalidInput, match="did you mean 'tuned'"):
        built.solver(parameter_set="tunde")


def test_the_old_name_for_the_workers_is_taken(cli, pack, parameters_used):
    ran = cli("solve", pack(BOX), "--engine", "cpsat", "--param", "num_search_workers=8", "--json")
    assert (ran.status, ran.objects[0]["verdict"]) == (0, "unique")
    assert {used.num_search_workers for used in parameters_used} == {8}


def test_both_names_are_refused_before_any_puzzle_is_blamed(cli, pack):
    ran = cli("solve", pack(BOX), "--param", "num_search_workers=8", "--param", "num_workers=2")
    assert ran.status == 2 and "old name" in ran.err and "pack.jsonl" not in ran.err


def test_asking_cp_sat_to_enumerate_costs_nothing():
    options = {"parameters": {"enumerate_all_solutions": True}, "limit": None, "time_limit": 20}
    result = boxsolve.solve(SHIELDED, engine="cpsat", **options)
    assert result.complete and len(result.solutions) == 4


def test_a_seed_varies_the_search_and_repeats_it():
    box = random_box(random.Random(1), 10, 10, 8)
    runs = [boxsolve.solve(box, engine="cpsat", seed=seed).engines[0] for seed in (1, 1, 2, 3, 4)]
    branches = [run.statistics["branches"] for run in runs]
    assert branches[0] == branches[1] and len(set(branches)) > 1


def test_the_engine_does_not_wait_for_pandas():
    script = (
        "import sys, boxsolve; boxsolve.solve(boxsolve.Box.from_atoms(3, 3, []), engine='cpsat');"
        "sys.exit('pandas' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


HUNG = """
import threading, boxsolve
from boxsolve.solvers import cpsat

cpsat.SolveWrapper.solve = lambda *_: (print("hung"), threading.Event().wait())
box = boxsolve.Box.from_atoms(3, 3, [(1, 1)])
boxsolve.build_model(box)
print(boxsolve.solve(box, engine="cpsat", time_limit=2).verdict)
"""


@pytest.mark.slow
def test_a_solve_that_ignores_its_stop_is_unknown_and_the_process_ends():
    ran = subprocess.run([sys.executable, "-c", HUNG], capture_output=True, text=True, timeout=90)
    assert (ran.returncode, ran.stdout.split()) == (0, ["hung", "unknown"])
