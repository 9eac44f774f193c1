"""`boxsolve solve`."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, cast

from typer import Exit, Option

from boxsolve.blackbox.results import BoxResult
from boxsolve.cli import options, verdicts
from boxsolve.cli.console import emit, say
from boxsolve.cli.engines import Parameters, Stats, checked, tunes_engines
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.stream import Stream
from boxsolve.core.engine import Settings
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.solve import engine_for, solve_all, solve_batch
from boxsolve.nucleus.results import ChamberResult
from boxsolve.reading.assumed import Assumed


@reads_puzzles
@tunes_engines
@flags_of(solve_all, jobs=None)
def solve(
    inputs: options.Inputs,
    find_all: Annotated[
        bool,
        Option("--all", help="List every solution of a box; count a chamber's shortest plans."),
    ] = False,
    limit: Annotated[
        int | None, Option(min=1, metavar="N", help="Stop at N solutions of a box. Default: 2.")
    ] = None,
    as_json: options.Json = False,
    parameters: Parameters = None,
    stats: Stats = False,
    *,
    assumed: Assumed,
    settings: Settings,
    **chosen: Any,
) -> None:
    """Answer puzzles on one engine.

    Every answer is replayed on the simulator. The exit status is 0 if every puzzle has one.
    """
    settings = checked(settings, [chosen["engine"]], parameters)
    settings = replace(settings, limit=limit or (None if find_all else 2), count_plans=find_all)
    engine, count = engine_for(chosen["engine"], settings), chosen["count"]
    stream = Stream(inputs, assumed, as_json)
    in_full = stream.single or find_all or (limit or 0) > 2
    work = partial(_solved, engine, settings, count, stream.single, as_json, in_full, stats)
    quick = engine in ("auto", "search") and not (in_full or count)
    for text, endings, log in stream.map_groups(work, "solving", chosen["jobs"], quick=quick):
        if log:
            say(log)
        emit(text)
        for (verdict, status), puzzles in endings.items():
            stream.count(verdict.value, status, puzzles)
    stream.summarise()
    raise Exit(stream.status)


def _solved(
    engine: str,
    settings: Settings,
    count: bool,
    alone: bool,
    as_json: bool,
    in_full: bool,
    stats: bool,
    puzzles: list[Puzzle],
    places: list[str],
) -> tuple[str, Counter[tuple[Verdict, int]], str]:
    """The results' text, endings and logs, which cross processes more cheaply than they would."""
    results = solve_batch(puzzles, engine, settings, count, alone)
    lines = [
        verdicts.written(result, place, as_json=as_json, in_full=in_full, stats=stats)
        for result, place in zip(results, places, strict=True)
    ]
    endings = Counter([(result.verdict, _status(result, count)) for result in results])
    log = "" if as_json else "".join(map(verdicts.logs, results))
    return "\n".join(lines), endings, log


def _status(result: Result, count: bool) -> int:
    """0 for an answer, fit or not, unless its count was asked for and a limit came first."""
    if not result.answered or result.verdict is Verdict.DISAGREEMENT:
        return result.verdict.exit_status
    number = (
        result.count
        if isinstance(result, BoxResult)
        else cast(ChamberResult, result).shortest_plans
    )
    return Verdict.UNKNOWN.exit_status if count and number is None else 0
