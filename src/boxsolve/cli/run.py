"""`boxsolve run`."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from boxsolve.cli.console import emit, progress_bar, say, warn
from boxsolve.cli.flags import flags_of
from boxsolve.cli.options import Json
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.lab import runner
from boxsolve.lab.runner import RunDisagrees, RunSummary
from boxsolve.reading.json_text import json_line


@flags_of(runner.run)
def run(
    spec: Annotated[
        Path, Argument(metavar="SPEC.toml|DIR", help="The experiment, or the folder of a run.")
    ],
    retry: Annotated[
        bool, Option("--retry", help="Run stored time-outs, errors and crashes again.")
    ] = False,
    retry_errors: Annotated[
        bool, Option("--retry-errors", help="Run stored errors and crashes again.")
    ] = False,
    strict: Annotated[
        bool, Option("--strict", help="Exit with 3 if any trial is an error or a crash.")
    ] = False,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Run an experiment, or resume one.

    Every trial is stored as it ends, and the same command runs only those that are missing. Given
    a run's folder, it resumes that run, or with --out repeats it in another folder. Time-outs,
    errors and crashes are rows like any other. Answers that disagree give status 4.
    """
    options["retry"] = "all" if retry else "errors" if retry_errors else None
    try:
        with progress_bar("trials") as progress:
            summary = runner.run(spec, **options, progress=progress)
    except RunDisagrees as error:
        _print(error.summary, as_json)
        raise
    if options["dry_run"]:
        emit(json_line(summary.to_json()) if as_json else _counts(summary))
        return
    _print(summary, as_json)
    failed = summary.statuses["error"] + summary.statuses["crashed"]
    if not as_json:
        again = "; --retry-errors runs the failed trials again" if failed else ""
        say(harmless(f"next: boxsolve report {options['out'] or spec}{again}"))
    if summary.invalid or (strict and failed):
        raise typer.Exit((Verdict.INVALID if summary.invalid else Verdict.UNKNOWN).exit_status)


def _counts(summary: RunSummary) -> str:
    width = max(len(label) for label, _, _ in summary.sources)
    lines = [
        f"{label:<{width}}  {boards:>9,} boards  {trials:>9,} trials"
        for label, boards, trials in summary.sources
    ]
    left = f"{summary.kept:,} stored, {summary.planned - summary.kept:,} to run"
    lines.append(f"{summary.name}: {counted(summary.planned, 'trial')} ({left})")
    return "\n".join(map(harmless, lines))


def _print(summary: RunSummary, as_json: bool) -> None:
    ends = ", ".join(f"{n:,} {status}" for status, n in summary.statuses.items() if n)
    earlier = f", and {summary.kept:,} were stored already" if summary.kept else ""
    line = f"{summary.name}: ran {counted(summary.ran, 'trial')}{earlier}; {ends}"
    emit(json_line(summary.to_json()) if as_json else harmless(line))
    for message, times in summary.messages.items():
        warn(f"{counted(times, 'trial')}: {message}")
