"""`boxsolve solve`."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from typer import Exit, Option

from boxsolve.cli import options, verdicts
from boxsolve.cli.batch import Batch
from boxsolve.cli.console import emit, say
from boxsolve.cli.engines import Parameters, Stats, checked, tunes_engines
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.core.engine import Settings
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.solve import engine_for, solve_all, solve_batch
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
    engine = engine_for(chosen["engine"], settings)
    batch = Batch(inputs, assumed, as_json)
    in_full = batch.single or find_all or (limit or 0) > 2
    work = partial(_solved, engine, settings, batch.single, as_json, in_full, stats)
    quick = engine in ("auto", "search") and not in_full
    for text, endings, log in batch.map_groups(work, "solving", chosen["jobs"], quick=quick):
        if log:
            say(log)
        emit(text)
        for (verdict, answered), puzzles in endings.items():
            found = answered and verdict is not Verdict.DISAGREEMENT
            batch.count(verdict.value, 0 if found else verdict.exit_status, puzzles)
    batch.summarise()
    raise Exit(batch.status)


def _solved(
    engine: str,
    settings: Settings,
    alone: bool,
    as_json: bool,
    in_full: bool,
    stats: bool,
    puzzles: list[Puzzle],
    places: list[str],
) -> tuple[str, Counter[tuple[Verdict, bool]], str]:
    """The results' text, endings and logs, which cross processes more cheaply than they would."""
    results = solve_batch(puzzles, engine, settings, alone)
    lines = [
        verdicts.written(result, place, as_json=as_json, in_full=in_full, stats=stats)
        for result, place in zip(results, places, strict=True)
    ]
    endings = Counter([(result.verdict, result.answered) for result in results])
    log = "" if as_json else "".join(map(verdicts.logs, results))
    return "\n".join(lines), endings, log
