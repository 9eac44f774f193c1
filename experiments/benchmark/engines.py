"""Our engines and encodings against each other, inside one process."""

from dataclasses import replace
from math import inf
from random import Random
from statistics import median

from boxsolve.nucleus.rules import replay
from experiments.benchmark.harness import (
    duration,
    fit_puzzles,
    random_puzzles,
    require_agreement,
    sized,
    solved,
    times,
)
from experiments.pages import table

SCALING_SECONDS = sized(3, 0.1)
SCALING_SAMPLE = sized(3)


def encodings():
    """CP-SAT on the lean and the textbook encoding, with the other engines for scale."""
    work = {
        "8×8, 5 atoms, proved unique": fit_puzzles("blackbox", 21, size=8, atoms=5),
        "12×12, 12 atoms, proved unique": fit_puzzles("blackbox", 7, size=12, atoms=12),
        "Fair Large chamber, par found": fit_puzzles("nucleus", 15, preset="large"),
    }
    rows = []
    for name, puzzles in work.items():
        runs = [solved(puzzles, engine="cpsat", encoding="textbook")]
        runs += [solved(puzzles, engine=engine) for engine in ("cpsat", "sat", "search")]
        require_agreement(*runs)
        textbook, lean, *others = (median(result.seconds for result in run) for run in runs)
        cells = duration(textbook), duration(lean), times(textbook / lean), *map(duration, others)
        rows.append([name, len(puzzles), *cells])
    header = ["Work", "Puzzles", "`cpsat`, textbook", "`cpsat`, lean", "Gain", "`sat`", "`search`"]
    return table(header, rows)


def scaling():
    """Each engine as the puzzles grow, until it stops finishing."""
    boxes = {
        f"{side}×{side}, {atoms} atoms": list(
            random_puzzles("blackbox", SCALING_SAMPLE, size=side, atoms=atoms)
        )
        for side, atoms in ((30, 8), (16, 20), (20, 30), (30, 50))
    }
    chambers = {f"10×10, {count} particles": _winnable(count) for count in (4, 5, 8)}
    chambers |= {
        f"Medium, par {par}": fit_puzzles("nucleus", 3, preset="medium", par=par)
        for par in (20, 30)
    }
    engines = ("cpsat", "sat", "search", "auto")
    rows = []
    for name, puzzles in (boxes | chambers).items():
        runs = [solved(puzzles, engine=engine, time_limit=SCALING_SECONDS) for engine in engines]
        require_agreement(*runs)
        rows.append([name, *map(_summary, runs)])
        print(*rows[-1], sep=" | ", flush=True)
    return table(["Puzzles", *(f"`{engine}`" for engine in engines)], rows)


def _summary(results):
    seconds = [inf if result.verdict == "unknown" else result.seconds for result in results]
    middle = f"over {SCALING_SECONDS} s" if median(seconds) == inf else duration(median(seconds))
    finished = sum(each < inf for each in seconds)
    return middle if finished == len(seconds) else f"{middle} ({finished} of {len(seconds)})"


def _winnable(particles):
    """Chambers with their rings where 40 random pulses end. Random rings can seldom be reached."""
    rng = Random(1)
    shape = {"size": 10, "particles": particles, "emitters": 5, "walls": 10}
    return [
        replace(each, rings=replay(each, "".join(rng.choices(each.letters, k=40)))[-1])
        for each in random_puzzles("nucleus", SCALING_SAMPLE, **shape)
    ]
