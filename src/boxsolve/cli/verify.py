"""`boxsolve verify`."""

from functools import partial
from typing import Any, NamedTuple

from typer import Exit

from boxsolve.cli import options, verdicts
from boxsolve.cli.console import emit, say, warn
from boxsolve.cli.engines import Parameters, Stats, checked, tunes_engines
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.stream import Stream
from boxsolve.core.engine import Settings
from boxsolve.core.exporting import File
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Result
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.verify import Verifier, verify_all
from boxsolve.reading.assumed import Assumed
from boxsolve.reading.json_text import json_line
from boxsolve.reading.sources import passed_over

_MOST_NAMED = 20


class _Seen(NamedTuple):
    """An earlier puzzle of the input."""

    number: int
    name: str | None
    id: str


@reads_puzzles
@tunes_engines
@flags_of(verify_all, engines=None, jobs=None)
def verify(
    inputs: options.Inputs,
    as_json: options.Json = False,
    parameters: Parameters = None,
    stats: Stats = False,
    *,
    assumed: Assumed,
    settings: Settings,
    **chosen: Any,
) -> None:
    """Prove puzzles fit to publish, by two implementations of the rules that must agree.

    A box is fit when it has one solution, and a chamber when its par is at least 3. Symmetric twins
    within the input are pointed out. The exit status is 0 if all are fit, 1 if one is not, 2 for
    bad input, 3 if a limit was reached and 4 if engines disagree; the highest counts.
    """
    engines = chosen["engines"] or []
    settings = checked(settings, engines, parameters)
    stream = Stream(inputs, assumed, as_json)
    seen: dict[str, _Seen] = {}
    verifier = Verifier(engines, settings, chosen["certificate"], in_pack=not stream.single)
    work = partial(_verified, verifier)
    for done, twin_id, place in stream.map_with_place(work, "verifying", chosen["jobs"]):
        result = verifier.finish(done)
        uncertified = verifier.certificate and result.needs_refutation and not result.certificate
        status = (Verdict.UNKNOWN if uncertified else result.verdict).exit_status
        stream.count(result.verdict.value, status)
        this = _Seen(stream.tally.total(), result.puzzle.name, result.puzzle.id)
        first = seen.setdefault(twin_id, this)
        if as_json:
            emit(
                json_line(
                    result.to_json() | {"twin_of": None if first is this else first._asdict()}
                )
            )
        else:
            if settings.log:
                say(verdicts.logs(result))
            in_full = stream.single or not result.verdict.fit
            emit(verdicts.written(result, place, as_json=False, in_full=in_full, stats=stats))
        if first is not this:
            relation = "the same as" if first.id == this.id else "a symmetric twin of"
            warn(f"{_called(this)} is {relation} {_called(first)}")
    if unread := passed_over(inputs):
        names = ", ".join(map(str, unread[:_MOST_NAMED]))
        more = f" and {len(unread) - _MOST_NAMED:,} more" if len(unread) > _MOST_NAMED else ""
        warn(f"passed over {counted(len(unread), 'file')} not named like puzzles: {names}{more}")
    stream.summarise()
    raise Exit(stream.status)


def _verified(
    verifier: Verifier, puzzle: Puzzle, place: str
) -> tuple[tuple[Result, list[File]], str, str]:
    return verifier.work(puzzle), puzzle.twin_id, place


def _called(puzzle: _Seen) -> str:
    return f"puzzle {puzzle.number} ({puzzle.name or puzzle.id})"
