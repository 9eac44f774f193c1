"""Each command gives what its public function gives."""

import json
import re
import shlex

import networkx as nx
import pandas as pd
import pytest

import boxsolve
from boxsolve.cli.app import COMMANDS
from tests.released.describe import BOX, CHAMBER, CORRIDOR

BOTH = [BOX, CHAMBER]
SHAPE = {"size": "4x4", "atoms": 2}
SPEC = 'instances = { game = "blackbox", size = "4x4", atoms = 2, count = 3 }\n'

PRINTED = {
    "verify both.jsonl -j 1": lambda: boxsolve.verify_all(BOTH),
    "solve both.jsonl --engine sat -j 1": lambda: boxsolve.solve_all(BOTH, engine="sat"),
    "check box.jsonl --answer 'r1c1 r3c3'": lambda: [boxsolve.check(BOX, "r1c1 r3c3")],
    "grade both.jsonl -j 1": lambda: map(boxsolve.grade, BOTH),
    "explain both.jsonl -j 1": lambda: map(boxsolve.explain, BOTH),
    "explain both.jsonl --next -j 1": lambda: map(boxsolve.hint, BOTH),
    "probe box.jsonl --auto -j 1": lambda: [boxsolve.probe(BOX, auto=True)],
    "fix corridor.jsonl --par 4 -j 1": lambda: [boxsolve.fix(CORRIDOR, par=4)],
    "census blackbox --size 4x4 --atoms 2": lambda: [boxsolve.census("blackbox", **SHAPE)],
}
WRITTEN = {
    "show both.jsonl --solution -j 1 -o a.svg": lambda to: boxsolve.draw(BOTH, to, solution=True),
    "export both.jsonl --solution -j 1 -o a.txt": lambda to: boxsolve.export(
        BOTH, to, solution=True
    ),
    "export box.jsonl --rival -j 1 -o a.cnf": lambda to: boxsolve.export(BOX, to, rival=True),
    "play both.jsonl -o a.html": lambda to: boxsolve.play_page(BOTH, to),
    "generate blackbox --size 4x4 --atoms 2 -n 3 --seed 1 -j 1 -o a.jsonl": lambda to: (
        boxsolve.save(boxsolve.generate("blackbox", count=3, seed=1, **SHAPE), to)
    ),
    "hardest nucleus --steps 300 -n 1 --seed 1 -j 1 -o a.jsonl": lambda to: boxsolve.save(
        boxsolve.hardest("nucleus", steps=300, count=1, seed=1), to
    ),
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, puzzles in {"both": BOTH, "box": BOX, "corridor": CORRIDOR}.items():
        boxsolve.save(puzzles, f"{name}.jsonl")


def untimed(found):
    text = re.sub(r'seconds": [-+.e\d]+', 'seconds": 0', json.dumps(found))
    return {key: value for key, value in json.loads(text).items() if key != "twin_of"}


def test_no_command_is_left_out():
    tested = {line.split()[0] for line in [*PRINTED, *WRITTEN]} | {"graph", "run", "report"}
    assert tested == {name for names in COMMANDS.values() for name in names}


@pytest.mark.parametrize("line", PRINTED)
def test_a_command_prints_its_functions_result(cli, line):
    printed = cli(*shlex.split(line), "--json").objects
    assert [*map(untimed, printed)] == [untimed(each.to_json()) for each in PRINTED[line]()]


@pytest.mark.parametrize("line", WRITTEN)
def test_a_command_writes_its_functions_file(cli, tmp_path, line):
    assert cli(*line.split()).status == 0
    by_command = tmp_path / line.split()[-1]
    by_function = by_command.with_stem("b")
    WRITTEN[line](by_function)
    assert by_command.read_bytes() == by_function.read_bytes()


def test_graph(cli):
    assert cli("graph", "corridor.jsonl", "-o", "a.graphml").status == 0
    written, returned = nx.read_graphml("a.graphml"), boxsolve.graph(CORRIDOR)
    assert list(dict(written.nodes).values()) == list(dict(returned.nodes).values())
    assert written.number_of_edges() == returned.number_of_edges()


def test_run_and_report(cli, tmp_path):
    (tmp_path / "spec.toml").write_text(SPEC)
    assert cli("run", "spec.toml", "--out", "a", "-j", 1).status == cli("report", "a").status == 0
    boxsolve.run("spec.toml", "b", jobs=1)
    boxsolve.report("b")
    tables = [pd.read_csv(f"{folder}/results.csv") for folder in "ab"]
    assert list(tables[0]) == list(tables[1])
    assert tables[0][["id", "verdict", "status"]].equals(tables[1][["id", "verdict", "status"]])
