"""Whole commands, from start to exit, with their reading and writing."""

import json
import shutil
import subprocess
from collections import Counter
from functools import cache

import boxsolve
from experiments.benchmark.harness import (
    SCRATCH,
    boxsolve_process,
    duration,
    fit_puzzles,
    random_puzzles,
    require,
    sized,
    timed,
    times,
)
from experiments.pages import ROOT, table

SOLVE = ("solve", "--engine", "search", "--jobs", 2, "--json")
CENSUS = ("census", "blackbox", "--size", "8x8", "--atoms", sized(6, 2), "--jobs", 2, "--json")
BOXES = ("10×10 with 6 atoms", "blackbox", {"size": 10, "atoms": 6})
CHAMBERS = ("Large chambers", "nucleus", {"preset": "large"})
SHORT, LONG = sized(10_000, 10), sized(100_000, 100)


def start():
    """`solve` of one small puzzle beside `--help`, with a warm and an empty compile cache."""
    empty = SCRATCH / "empty-cache"
    shutil.rmtree(empty, ignore_errors=True)
    runs = {"`--help`": boxsolve_process("--help", repeats=5)}
    for name in ("box", "chamber"):
        command = "solve", ROOT / "examples" / f"{name}.txt"
        warm = boxsolve_process(*command, repeats=5)
        cold = boxsolve_process(*command, env={"NUMBA_CACHE_DIR": str(empty / name)})
        answers = {ran.output.rpartition("By ")[0] for ran in (warm, cold)}  # less the times
        require(len(answers) == 1 and all(answers), name)
        runs[f"`solve`, one {name}"] = warm
        runs[f"`solve`, one {name}, nothing compiled yet"] = cold
    return table(["Command", "Time"], [[name, duration(ran.seconds)] for name, ran in runs.items()])


def packs():
    """`solve` on packs of two lengths, and a census."""
    rows = []
    for (name, game, shape), counts in ((BOXES, (SHORT, LONG // 2)), (CHAMBERS, (SHORT, LONG))):
        for count, repeats in zip(counts, (3, 1), strict=True):
            ran = boxsolve_process(*SOLVE, random_pack(game, count, shape), repeats=repeats)
            verdicts = _verdicts(ran)
            require(verdicts.total() == count and "unknown" not in verdicts, verdicts)
            rows.append([f"`solve`, {name}", f"{count:,}", ran, count])
    ran = boxsolve_process(*CENSUS, repeats=3)
    layouts = json.loads(ran.output)["layouts"]
    rows.append(["`census`, 8×8 with 6 atoms", f"{layouts:,}", ran, layouts])
    return table(
        ["Command", "Puzzles", "Time", "Puzzles a second", "Largest process"],
        [
            [
                name,
                shown,
                duration(ran.seconds),
                f"{n / ran.seconds:,.0f}",
                f"{ran.megabytes:.0f} MB",
            ]
            for name, shown, ran, n in rows
        ],
    )


def tools():
    """`grade`, `generate` and `run`, each beside the solving that it contains."""
    rows = []
    for name, puzzles in {
        "unique boxes, 8×8 with 5": fit_puzzles("blackbox", 100, size=8, atoms=5),
        "fair Medium chambers": fit_puzzles("nucleus", 100, preset="medium"),
    }.items():
        seconds = []
        for work in (boxsolve.grade, boxsolve.verify):
            work(puzzles[0])
            seconds.append(sum(timed(work, puzzle)[0] for puzzle in puzzles))
        rows.append([f"`grade`, {len(puzzles)} {name}", "`verify`", *seconds])
    for (name, game, shape), count in ((BOXES, SHORT), (CHAMBERS, SHORT // 5)):
        tried = boxsolve.generate(game, count=count, seed=1, jobs=2, **shape).tried
        flags = [part for option, value in shape.items() for part in (f"--{option}", value)]
        flags += ["-n", count, "--seed", 1, "--jobs", 2, "-o", SCRATCH / "made.jsonl"]
        making = boxsolve_process("generate", game, *flags)
        solving = boxsolve_process(*SOLVE, random_pack(game, tried, shape))
        beside = f"`solve` on the {tried:,} tried"
        rows.append([f"`generate`, {count:,} of {name}", beside, making.seconds, solving.seconds])
    pack, spec, out = (
        random_pack("nucleus", LONG // 4, CHAMBERS[2]),
        SCRATCH / "spec.toml",
        SCRATCH / "run",
    )
    spec.write_text(
        f'name = "bench"\ntask = "solve"\n[instances]\nfiles = ["{pack.name}"]\n'
        '[vary]\nengine = ["search"]\n'
    )
    shutil.rmtree(out, ignore_errors=True)
    running = boxsolve_process("run", spec, "--out", out, "--jobs", 2)
    solving = boxsolve_process(*SOLVE, pack)
    stored = Counter(boxsolve.read_results(out)["verdict"])
    require(stored == _verdicts(solving), stored)
    name = f"`run`, {stored.total():,} Large chambers"
    rows.append([name, "`solve`", running.seconds, solving.seconds])
    return table(
        ["Work", "Beside", "Its time", "The other's", "Ratio"],
        [[work, other, duration(a), duration(b), times(a / b)] for work, other, a, b in rows],
        text_columns=2,
    )


def against_yardstick(program):
    """Ratios to a baseline program, for tuning.

    It is called as `search SIZE ATOMS COUNT PACK`, `bfs COUNT PACK` and `census ROWS COLS ATOMS`.
    It writes the puzzles that it solved to PACK, and prints its `seconds` and its counts as JSON.
    """
    pack, rows = SCRATCH / "yardstick.jsonl", []
    work = ("search", 10, 6, SHORT, pack), ("bfs", LONG, pack), ("census", 8, 8, sized(6, 2))
    for arguments in work:
        theirs = json.loads(subprocess.check_output([program.resolve(), *map(str, arguments)]))
        ours = boxsolve_process(*((*SOLVE, pack) if pack in arguments else CENSUS))
        counts = _verdicts(ours) if pack in arguments else json.loads(ours.output)
        for key in theirs.keys() - {"seconds", "boxes", "boards"}:
            require(counts[key] == theirs[key], key)
        seconds = theirs["seconds"], ours.seconds
        rows.append([arguments[0], *map(duration, seconds), f"{seconds[0] / seconds[1]:.2f}×"])
    return table(["Work", "Yardstick", "Ours", "Gain"], rows)


def random_pack(game, count, shape):
    """A file of random boards, which is made once in a run."""
    return _pack(game, count, **shape)


@cache
def _pack(game, count, **shape):
    path = SCRATCH / f"{game}-{count}.jsonl"
    boxsolve.save(random_puzzles(game, count, **shape), path)
    return path


def fill_compile_caches():
    """Compile what the timed commands use, so that no single run pays for it."""
    boxsolve_process(*SOLVE, ROOT / "examples" / "pack.jsonl")
    boxsolve_process("census", "blackbox", "--size", "8x8", "--atoms", 2)


def _verdicts(process):
    return Counter(json.loads(line)["verdict"] for line in process.output.splitlines())
