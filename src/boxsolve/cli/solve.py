"""`boxsolve solve`."""

from collections import Counter
from functools import partial
from typing import Annotated

from typer import Exit, Option

from boxsolve.cli import engines, options, verdicts
from boxsolve.cli.batch import Batch
from boxsolve.cli.console import emit, say
from boxsolve.cli.flags import reads_puzzles
from boxsolve.core.engine import DEFAULT_ENCODING, DEFAULT_MAX_PULSES, Settings
from boxsolve.core.judging import engine_for, solve_once, solve_with
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.solvers.encodings import encoding_named


@reads_puzzles
def solve(
    inputs: options.Inputs,
    engine: Annotated[
        str, Option("--engine", metavar="NAME", help="auto, cpsat, sat, search or reference.")
    ] = "auto",
    find_all: Annotated[
        bool,
        Option("--all", help="List every solution of a box; count a chamber's shortest plans."),
    ] = False,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop at N solutions of a box. Default: 2.")
    ] = None,
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    memory_limit: options.MemoryLimit = DEFAULT_GIGABYTES,
    jobs: options.Jobs = None,
    assumed: Assumed = NOTHING_ASSUMED,
    as_json: options.Json = False,
    encoding: engines.Encoding = "lean",
    max_pulses: engines.MaxPulses = DEFAULT_MAX_PULSES,
    parameters: engines.Parameters = None,
    log: engines.Log = False,
    stats: engines.Stats = False,
) -> None:
    """Answer puzzles on one engine.

    Every answer is replayed on the simulator. The exit status is 0 if every puzzle has one.
    """
    engines.require_engines([engine])
    if encoding != DEFAULT_ENCODING:  # looking one up loads every game's models
        encoding_named(None, encoding)
    settings = Settings(
        time_limit=time_limit,
        memory_limit=memory_limit,
        limit=limit or (None if find_all else 2),
        count_plans=find_all,
        max_pulses=max_pulses,
        encoding=encoding,
        parameters=engines.parameters_from(parameters),
        log=log,
    )
    engine = engine_for(engine, settings)
    batch = Batch(inputs, assumed, as_json)
    in_full = batch.single or find_all or (limit or 0) > 2
    work = partial(_solved, batch.single, engine, settings)
    write = partial(_written, as_json, in_full, stats)
    reports = batch.map_in_stages(work, write, "solving", jobs, quick=engine in ("auto", "search"))
    for text, endings, engine_log in reports:
        if engine_log:
            say(engine_log)
        emit(text)
        for (verdict, answered), puzzles in endings.items():
            found = answered and verdict is not Verdict.DISAGREEMENT
            batch.count(verdict.value, 0 if found else verdict.exit_status, puzzles)
    batch.summarise()
    raise Exit(batch.status)


def _solved(
    lone: bool,
    engine: str,
    settings: Settings,
    puzzle: Puzzle,
    place: str,
) -> tuple[Result, str]:
    return (solve_once if lone else solve_with)(puzzle, engine, settings), place


def _written(
    as_json: bool, in_full: bool, stats: bool, solved: list[tuple[Result, str]]
) -> tuple[str, Counter[tuple[Verdict, bool]], str]:
    """Some results' text, endings and logs, which cross processes more cheaply than they would."""
    lines = [
        verdicts.written(result, place, as_json=as_json, in_full=in_full, stats=stats)
        for result, place in solved
    ]
    endings = Counter([(result.verdict, result.answered) for result, _ in solved])
    log = "" if as_json else "".join([verdicts.logs(result) for result, _ in solved])
    return "\n".join(lines), endings, log
