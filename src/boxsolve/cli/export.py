"""`boxsolve export`."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from boxsolve.cli.batch import Batch
from boxsolve.cli.console import emit, say, warn
from boxsolve.cli.flags import reads_puzzles
from boxsolve.cli.options import Inputs, Jobs, MemoryLimit, TimeLimit
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import is_protected
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import counted, harmless
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.workflows.export_losses import minding_losses
from boxsolve.workflows.export_writing import joined, write
from boxsolve.workflows.exporting import Exported, ExportOptions, convert, format_for


@reads_puzzles
def export(
    inputs: Inputs,
    to: Annotated[
        str | None,
        Option(
            "--to",
            metavar="FORMAT",
            help="json, text, tatham, dimacs, cpsat, minizinc, pddl or site. "
            "Default: as -o ends, or json.",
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
            help="Models: ask for a second layout, or for a plan shorter than par. "
            "Unsatisfiable confirms our answer.",
        ),
    ] = False,
    horizon: Annotated[
        int | None,
        Option(metavar="N", help="Models: the most pulses in a plan. Default: par."),
    ] = None,
    encoding: Annotated[
        str, Option("--encoding", metavar="NAME", help="dimacs, cpsat: the constraint model.")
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
    assumed: Assumed = NOTHING_ASSUMED,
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
    batch = Batch(inputs, assumed)

    def each() -> Iterator[Exported]:
        work = partial(_converted, options)
        for exported in batch.map(work, "exporting", jobs):
            for warning in exported.warnings:
                warn(warning)
            yield exported
        if in_place and batch.status:
            raise InvalidInput("left as it was, since some of its puzzles would be lost", output)

    exports = each()
    if output is None:
        for text in joined(exports, options):
            emit(text.removesuffix("\n"))
        raise Exit(batch.status)
    if in_place or any(map(_is_stream, inputs)):
        exports = minding_losses(exports, options, output, warn, assumed, lambda: batch.status > 0)
    if count := write(exports, options, output):
        say(f"wrote {counted(count, 'puzzle')} to {harmless(output)}")
    raise Exit(batch.status)


def _converted(options: ExportOptions, puzzle: Puzzle) -> Exported:
    return convert(puzzle, options)


def _is_stream(source: str) -> bool:
    """Whether an input is a pipe, which may carry the very file that is to be replaced."""
    with suppress(OSError, ValueError):  # a game ID
        return source == "-" or Path(source).is_fifo()
    return False
