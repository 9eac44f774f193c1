"""`boxsolve fix`."""

from contextlib import closing
from functools import partial
from pathlib import Path
from textwrap import indent
from typing import Annotated, Any, NamedTuple

from typer import Exit, Option

from boxsolve.cli import options, pack_output
from boxsolve.cli.console import complain, emit, progress_bar, say, warn
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.core.errors import BoxsolveError, InvalidInput
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.terminal import counted, harmless, paint
from boxsolve.core.verdict import Verdict, verdict_of
from boxsolve.core.workers import parallel_map
from boxsolve.jobs import fix as job
from boxsolve.jobs.fix import Fix, FixOptions, FixResult
from boxsolve.jobs.load import RawPuzzle, count_records, records
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line


class _Outcome(NamedTuple):
    place: str
    warnings: tuple[str, ...]
    draft: Puzzle | None
    found: FixResult | BoxsolveError


@reads_puzzles
@flags_of(job.fix)
def fix(
    inputs: options.Inputs,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PACK", help="Write the fixed puzzles as a pack."),
    ] = None,
    jobs: options.Jobs = None,
    assumed: Assumed = NOTHING_ASSUMED,
    as_json: options.Json = False,
    **wanted: Any,
) -> None:
    """List the smallest edits that make a draft fit, each one verified.

    The exit status is 0 if every draft is fit or has a fix, 1 if one has none, 2 for bad input and
    3 if a limit was reached before any was found; the highest counts.
    """
    FixOptions(**wanted)  # refused once, and not for each draft
    # With `-o -`, standard output is the pack's alone.
    report = say if output and not pack_output.is_file(output) else emit
    status, total = 0, count_records(inputs)
    outcomes = parallel_map(partial(_outcome, wanted, assumed), records(inputs), jobs)
    with (
        pack_output.pack_writer(output, print_facts=False) as pack,
        closing(outcomes),
        progress_bar("fixing") as progress,
    ):
        for done, (place, warnings, draft, found) in enumerate(outcomes, 1):
            for warning in warnings:
                warn(warning)
            if isinstance(found, FixResult):
                report(json_line(found.to_json()) if as_json else _described(found, place))
                for each in found.fixes if output else ():
                    pack.write(each.puzzle, {})
            else:
                message = f"{place}: {found}" if draft else str(found)
                complain(message)
                if as_json:
                    known = identity(draft) if draft else dict.fromkeys(("game", "name", "id"))
                    report(json_line(known | {"verdict": verdict_of(found), "error": message}))
            status = max(status, _status(found))
            progress(done, total)
    if output:
        say(pack_output.wrote(pack.written, output))
    raise Exit(status)


def _outcome(wanted: dict[str, Any], assumed: Assumed, record: RawPuzzle) -> _Outcome:
    puzzle: Puzzle | None = None
    warnings: tuple[str, ...] = ()
    try:
        try:
            puzzle, warnings = record.read(assumed)
        except InvalidInput as unread:
            return _Outcome(record.place, (), None, job.fix(unread, **wanted))
        return _Outcome(record.place, warnings, puzzle, job.fix(puzzle, **wanted))
    except BoxsolveError as error:
        return _Outcome(record.place, warnings, puzzle, error)


def _status(found: FixResult | BoxsolveError) -> int:
    if isinstance(found, BoxsolveError):
        return verdict_of(found).exit_status
    if found.fixes or not found.needed:
        return 0
    return (Verdict.UNKNOWN if found.stopped else Verdict.IMPOSSIBLE).exit_status


def _described(found: FixResult, place: str) -> str:
    verdict = paint(found.verdict, "green" if found.verdict.fit else "red")
    title = f"{paint(harmless(found.name or place), 'bold')}: {verdict}"
    if not found.needed:
        return f"{title}, and needs no fix"
    lines = [f"Note: {harmless(note)}." for note in found.notes]
    if found.verdict.fit:
        lines.append("It is fit, but not of the grade or par asked for.")
    lines.append(_standing(found))
    lines += [f"{number:>2}. {_line(each)}" for number, each in enumerate(found.fixes, 1)]
    if found.fixes and found.proved_smallest and found.stopped:
        lines.append(f"There may be more ({harmless(found.stopped)}).")
    if found.fixes:
        lines += ["After fix 1:", found.fixes[0].marked()]
    return "\n".join([title, *(indent(line, "  ") for line in lines)])


def _standing(found: FixResult) -> str:
    least = found.edits_at_least
    why = f" ({harmless(found.stopped)})" if found.stopped else ""
    if not found.fixes:
        bound = f", and none has fewer than {counted(least, 'edit')}" if least > 1 else ""
        return f"No fix was found{why}{bound}."
    edits = counted(len(found.fixes[0].edits), "edit")
    if found.proved_smallest:
        return f"It takes {edits}, which is proved the fewest:"
    return f"{edits} will do. That is not proved the fewest{why}; it takes at least {least}:"


def _line(fix: Fix) -> str:
    facts = [f"par {fix.facts['par']}"] if "par" in fix.facts else []
    facts.append(fix.grade or "not graded in time")
    return harmless("; ".join(map(str, fix.edits))) + paint(f" ({', '.join(facts)})", "dim")
