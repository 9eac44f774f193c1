"""Whole commands beside an earlier commit, a baseline program, and the command's own start."""

import json
import shutil
import subprocess

import boxsolve
from experiments.benchmark.commands import BOXES, CHAMBERS, LONG, SHORT, SOLVE, random_pack
from experiments.benchmark.harness import SCRATCH, boxsolve_process, duration, fit_puzzles, require
from experiments.pages import ROOT, table

EARLIER = "03bb575"
_HEADER = ["Work", "Beside", "Its time", "The other's", "Ratio"]


def earlier():
    """This tree beside `EARLIER`, which is taken from the repository's history."""
    tree = SCRATCH / EARLIER
    if not tree.exists():
        archive = subprocess.check_output(["git", "archive", EARLIER, "src"], cwd=ROOT)
        tree.mkdir()
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
    then = {"PYTHONPATH": str(tree / "src")}
    experts = SCRATCH / "experts.jsonl"
    boxsolve.save(fit_puzzles("nucleus", 20, preset="large", grade="expert"), experts)
    boxsolve_process(*SOLVE, ROOT / "examples" / "pack.jsonl", env=then)  # to compile its kernels
    verify = "verify", "--jobs", 1, "--json", experts
    work = {"`verify --jobs 1`, 20 expert Large chambers": (verify, 1), "`--help`": (["--help"], 5)}
    for (name, game, shape), count in ((BOXES, SHORT), (CHAMBERS, LONG)):
        work[f"`solve`, {count:,} of {name}"] = (*SOLVE, random_pack(game, count, shape)), 1
    rows = []
    for name, (command, repeats) in work.items():
        now, was = (boxsolve_process(*command, repeats=repeats, env=env) for env in ({}, then))
        if "--json" in command:
            require(_answers(now) == _answers(was), name)
        rows.append(_row(name, f"commit {EARLIER}", now, was))
    return table(_HEADER, rows, text_columns=2)


def start():
    """`solve` of one small puzzle beside `--help`, with a warm and an empty compile cache."""
    cache, rows = SCRATCH / "empty-cache", []
    shutil.rmtree(cache, ignore_errors=True)
    helping = boxsolve_process("--help", repeats=5)
    for name in ("box", "chamber"):
        command = "solve", ROOT / "examples" / f"{name}.txt"
        warm = boxsolve_process(*command, repeats=5)
        cold = boxsolve_process(*command, env={"NUMBA_CACHE_DIR": str(cache / name)})
        answers = {ran.output.rpartition("By ")[0] for ran in (warm, cold)}  # less the times
        require(len(answers) == 1 and all(answers), name)
        as_json = boxsolve_process(*command, "--json", env={"NUMBA_CACHE_DIR": str(cache / "json")})
        for work, ran in {
            f"`solve`, one {name}, warm cache": warm,
            f"`solve`, one {name}, empty cache": cold,
            f"`solve --json`, one {name}, empty cache": as_json,
        }.items():
            rows.append(_row(work, "`--help`", ran, helping))
    return table(_HEADER, rows, text_columns=2)


def _row(work, beside, one, other):
    ratio = f"{one.seconds / other.seconds:.2f}×"
    return [work, beside, duration(one.seconds), duration(other.seconds), ratio]


def _answers(process):
    results = map(json.loads, process.output.splitlines())
    return [
        (each["id"], each["verdict"], each.get("par"), each["solutions"] if unique else None)
        for each in results
        for unique in [each["verdict"] == "unique"]
    ]
