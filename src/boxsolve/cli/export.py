"""`boxsolve export`."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated

from typer import Exit, Option

from boxsolve.cli.batch import Batch
from boxsolve.cli.console import emit, say, warn
from boxsolve.cli.options import Inputs, Jobs, MemoryLimit, MissingAtoms, TimeLimit
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import is_protected
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.terminal import counted, harmless
from boxsolve.workflows.export_writing import joined, write
from boxsolve.workflows.exporting import Exported, ExportOptions, convert, format_for


def export(
    inputs: Inputs,
    to: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="json, text, tatham, dimacs, pddl or cpsat. Default: as -o ends, or json.",
        ),
    ] = None,
    solution: Annotated[
        bool,
        Option("--solution", help="json, text: include the answer, solving for it if need be."),
    ] = False,
    rival: Annotated[
        bool,
        Option(
            "--rival",
            help="dimacs, cpsat: ask for a second layout, or for a plan shorter than par. "
            "Unsatisfiable confirms our answer.",
        ),
    ] = False,
    horizon: Annotated[
        int | None,
        Option(metavar="N", help="dimacs, cpsat: the most pulses in a plan. Default: par."),
    ] = None,
    encoding: Annotated[
        str, Option("--encoding", metavar="NAME", help="dimacs, cpsat: lean or textbook.")
    ] = "lean",
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, or a folder for several formulas or tasks.",
        ),
    ] = None,
    atoms: MissingAtoms = None,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
    jobs: Jobs = None,
) -> None:
    """Convert puzzles, or hand them to a SAT solver, CP-SAT or a planner to check our answers."""
    output = None if output == "-" else output
    settings = Settings(encoding=encoding, time_limit=time_limit, memory_limit=memory_limit)
    options = ExportOptions(
        to=format_for(to, output),
        path=output,
        solution=solution,
        rival=rival,
        horizon=horizon,
        settings=settings,
    )
    in_place = output is not None and is_protected(output)
    if in_place and options.format.separator is None:
        raise InvalidInput(f"this is the input, which a {options.to} file cannot replace", output)
    batch = Batch(inputs, atoms)

    def each() -> Iterator[Exported]:
        for exported in batch.map(partial(convert, options=options), "exporting", jobs):
            for warning in exported.warnings:
                warn(warning)
            yield exported
        if in_place and batch.status:
            raise InvalidInput("left as it was, since some of its puzzles would be lost", output)

    if output is None:
        for text in joined(each(), options):
            emit(text.removesuffix("\n"))
    elif count := write(each(), options, output):
        say(f"wrote {counted(count, 'puzzle')} to {harmless(output)}")
    raise Exit(batch.status)
