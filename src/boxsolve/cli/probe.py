"""`boxsolve probe`."""

from functools import partial
from textwrap import indent
from typing import Annotated, Any

from typer import Argument, Exit, Option

from boxsolve.blackbox.probe import terminal
from boxsolve.blackbox.probe.results import Probe
from boxsolve.cli.console import emit, progress_bar, say
from boxsolve.cli.flags import flags_of
from boxsolve.cli.options import Jobs, Json
from boxsolve.cli.stream import Stream
from boxsolve.cli.verdicts import title
from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import harmless
from boxsolve.core.verdict import Verdict
from boxsolve.jobs import probe as job
from boxsolve.reading.assumed import Assumed
from boxsolve.reading.json_text import json_line


@flags_of(job.probe)
def probe(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="INPUT", help="The rays so far, in any form.", show_default=False),
    ] = None,
    atoms: Annotated[
        str | None,
        Option(metavar="K", help="The atom count, such as 5 or 3-6, of a box without one."),
    ] = None,
    jobs: Jobs = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Choose the next ray of a classic Black Box game, or play one to its end.

    It never looks at a key. The points of `--auto --by points` are a box's par.
    """
    size, auto, output = options.pop("size"), options["auto"], options["path"]
    job.check_options(options["by"], options["seed"], output)
    work = partial(job.probe, **options)
    found = None
    if not inputs:
        with progress_bar("probing"):
            found = work(size=size, atoms=atoms)
        _print(found, as_json, auto=auto, in_full=True)
        status = _ending(found)[1]
    else:
        if size is not None:
            raise InvalidInput("--size is for a blank box, so it takes no INPUT")
        stream = Stream(inputs, Assumed(atoms=atoms), as_json)
        if output and not stream.single:
            raise InvalidInput("-o draws one box, and there are more")
        for found in stream.map(work, "probing", jobs):
            _print(found, as_json, auto=auto, in_full=stream.single)
            stream.count(*_ending(found))
        stream.summarise()
        status = stream.status
    if output and found is not None:
        say(f"wrote {harmless(str(output))}")
    raise Exit(status)


def _ending(found: Probe) -> tuple[str, int]:
    if not found.layouts:
        return Verdict.IMPOSSIBLE, Verdict.IMPOSSIBLE.exit_status
    if found.settled is None:
        return Verdict.UNKNOWN, Verdict.UNKNOWN.exit_status
    return "settled" if found.settled else "not settled", 0


def _print(found: Probe, as_json: bool, *, auto: bool, in_full: bool) -> None:
    if as_json:
        emit(json_line(found.to_json()))
    elif in_full:
        body = terminal.moves(found) if auto and found.layouts else terminal.advice(found)
        emit(f"{title(found.puzzle, None)}\n{indent(body, '  ')}")
    else:
        rest = f"; fire {found.next}" if found.next else ""
        summary = f"{terminal.score(found)}; {terminal.standing(found)}{rest}"
        emit(f"{title(found.puzzle, None)}: {summary}")
