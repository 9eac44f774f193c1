"""`boxsolve run`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from boxsolve.cli.console import emit, progress_bar, say, warn
from boxsolve.cli.options import Jobs, Json
from boxsolve.core.errors import InvalidInput
from boxsolve.core.terminal import counted, harmless
from boxsolve.core.verdict import Verdict
from boxsolve.reading.json_text import json_line

if TYPE_CHECKING:
    from boxsolve.lab.runner import RunSummary


def run(
    spec: Annotated[Path, Argument(metavar="SPEC.toml", help="The experiment.")],
    out: Annotated[
        Path | None,
        Option("--out", "-o", metavar="DIR", help="The run's folder. A dry run needs none."),
    ] = None,
    jobs: Jobs = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Send the trials to this Dask scheduler.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Count the trials, and run and write nothing.")
    ] = False,
    count: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Take at most N boards of each shape or file."),
    ] = None,
    time_limit: Annotated[
        float | None, Option(metavar="SECONDS", help="Replace the spec's time limit.")
    ] = None,
    retry: Annotated[
        bool, Option("--retry", help="Run stored time-outs, errors and crashes again.")
    ] = False,
    retry_errors: Annotated[
        bool, Option("--retry-errors", help="Run stored errors and crashes again.")
    ] = False,
    allow_plugin_changes: Annotated[
        bool,
        Option(
            "--allow-plugin-changes", help="Keep stored trials though a plugin or command changed."
        ),
    ] = False,
    strict: Annotated[
        bool, Option("--strict", help="Exit with 3 if any trial is an error or a crash.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Run an experiment, or resume one.

    Every trial is stored as it ends, and the same command runs only those that are missing.
    Time-outs, errors and crashes are rows like any other. Engines that disagree give status 4.
    """
    from boxsolve.lab.runner import conduct

    if out is None and not dry_run:
        raise InvalidInput("say which folder the run goes in, with --out DIR")
    with progress_bar("trials") as progress:
        summary = conduct(
            spec,
            out,
            jobs=jobs,
            scheduler=scheduler,
            retry="all" if retry else "errors" if retry_errors else None,
            count=count,
            time_limit=time_limit,
            dry_run=dry_run,
            allow_plugin_changes=allow_plugin_changes,
            progress=progress,
            warn=warn,
        )
    if as_json:
        emit(json_line(summary.to_json()))
    else:
        emit(_counts(summary) if dry_run else _outcome(summary))
    if dry_run:
        return
    for message, times in summary.messages.items():
        warn(f"{counted(times, 'trial')}: {message}")
    summary.require_agreement()
    failed = summary.statuses["error"] + summary.statuses["crashed"]
    if not as_json:
        again = "; --retry-errors runs the failed trials again" if failed else ""
        say(harmless(f"next: boxsolve report {out}{again}"))
    if summary.invalid or (strict and failed):
        raise typer.Exit((Verdict.INVALID if summary.invalid else Verdict.UNKNOWN).exit_status)


def _counts(summary: "RunSummary") -> str:
    width = max(len(label) for label, _, _ in summary.sources)
    lines = [
        f"{label:<{width}}  {boards:>9,} boards  {trials:>9,} trials"
        for label, boards, trials in summary.sources
    ]
    left = f"{summary.kept:,} stored, {summary.planned - summary.kept:,} to run"
    lines.append(f"{summary.name}: {counted(summary.planned, 'trial')} ({left})")
    return "\n".join(map(harmless, lines))


def _outcome(summary: "RunSummary") -> str:
    ends = ", ".join(f"{n:,} {status}" for status, n in summary.statuses.items() if n)
    earlier = f", and {summary.kept:,} were stored already" if summary.kept else ""
    return harmless(f"{summary.name}: ran {counted(summary.ran, 'trial')}{earlier}; {ends}")
