"""`boxsolve verify`."""

from functools import partial
from typing import Annotated, NamedTuple

from typer import Exit, Option

from boxsolve.cli import engines, options, verdicts
from boxsolve.cli.batch import Batch
from boxsolve.cli.console import emit, say, warn
from boxsolve.cli.flags import reads_puzzles
from boxsolve.core.engine import DEFAULT_MAX_PULSES, Settings
from boxsolve.core.judging import verify_with
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line
from boxsolve.reading.sources import passed_over
from boxsolve.solvers.encodings import encoding_named

_MOST_NAMED = 20


class _Seen(NamedTuple):
    """An earlier puzzle of the input."""

    number: int
    name: str | None
    id: str


@reads_puzzles
def verify(
    inputs: options.Inputs,
    chosen: Annotated[
        list[str] | None,
        Option(
            "--engine",
            metavar="NAME",
            help="Use only this engine: cpsat, sat, search or reference. Repeatable.",
        ),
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
    """Prove puzzles fit to publish, by two implementations of the rules that must agree.

    A box is fit when it has one solution, and a chamber when its par is at least 3. Symmetric twins
    within the input are pointed out. The exit status is 0 if all are fit, 1 if one is not, 2 for
    bad input, 3 if a limit was reached and 4 if engines disagree; the highest counts.
    """
    engines.require_engines(chosen or [])
    encoding_named(None, encoding)
    settings = Settings(
        time_limit=time_limit,
        memory_limit=memory_limit,
        max_pulses=max_pulses,
        encoding=encoding,
        parameters=engines.parameters_from(parameters),
        log=log,
    )
    batch = Batch(inputs, assumed, as_json)
    seen: dict[str, _Seen] = {}
    work = partial(_verified, chosen or [], settings, not batch.single)
    for result, twin_id, place in batch.map_with_place(work, "verifying", jobs):
        batch.count(result.verdict.value, result.verdict.exit_status)
        this = _Seen(batch.tally.total(), result.puzzle.name, result.puzzle.id)
        first = seen.setdefault(twin_id, this)
        if as_json:
            emit(
                json_line(
                    result.to_json() | {"twin_of": None if first is this else first._asdict()}
                )
            )
        else:
            if log:
                say(verdicts.logs(result))
            in_full = batch.single or not result.verdict.fit
            emit(verdicts.written(result, place, as_json=False, in_full=in_full, stats=stats))
        if first is not this:
            relation = "the same as" if first.id == this.id else "a symmetric twin of"
            warn(f"{_called(this)} is {relation} {_called(first)}")
    if unread := passed_over(inputs):
        names = ", ".join(map(str, unread[:_MOST_NAMED]))
        more = f" and {len(unread) - _MOST_NAMED:,} more" if len(unread) > _MOST_NAMED else ""
        warn(f"passed over {counted(len(unread), 'file')} not named like puzzles: {names}{more}")
    batch.summarise()
    raise Exit(batch.status)


def _verified(
    chosen: list[str],
    settings: Settings,
    in_pack: bool,
    puzzle: Puzzle,
    place: str,
) -> tuple[Result, str, str]:
    return verify_with(puzzle, chosen, settings, in_pack), puzzle.twin_id, place


def _called(puzzle: _Seen) -> str:
    return f"puzzle {puzzle.number} ({puzzle.name or puzzle.id})"
