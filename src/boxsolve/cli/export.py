"""`boxsolve export`."""

from typing import Annotated, Unpack

from typer import Exit, Option

from boxsolve.cli.console import emit, say
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.options import Inputs, Jobs
from boxsolve.cli.stream import Stream
from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.terminal import counted, harmless
from boxsolve.jobs.export.export import Export, ExportOptions
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed


@reads_puzzles
@flags_of(Settings, "time_limit", "memory_limit")
@flags_of(ExportOptions, encoding=DEFAULT_ENCODING)
def export(
    inputs: Inputs,
    output: Annotated[
        str | None,
        Option(
            "--output",
            "-o",
            metavar="PATH",
            help="A file, or a folder for a site or for several formulas or tasks.",
        ),
    ] = None,
    assumed: Assumed = NOTHING_ASSUMED,
    jobs: Jobs = None,
    **options: Unpack[ExportOptions],
) -> None:
    """Convert puzzles, or hand them to a SAT solver, CP-SAT or a planner to check our answers.

    A site, and a pack without --solution, keep only the fields name, author, date and grade.
    A site has no puzzle dated after today.
    """
    job = Export(None if output == "-" else output, options)
    stream = Stream(inputs, assumed)
    exported = stream.map(job.convert, "exporting", jobs)
    closing = []
    if job.path is None:
        for text in job.text(exported):
            emit(text.removesuffix("\n"))
    elif (count := job.write(exported, assumed, lambda: not stream.status)) is not None:
        closing = [f"wrote {counted(count, 'puzzle')} to {output}"]
    if closing := closing + job.notes():
        say(harmless("; ".join(closing)))
    raise Exit(stream.status)
