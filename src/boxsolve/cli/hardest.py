"""`boxsolve hardest`."""

from typing import Annotated, Unpack

from typer import Option

from boxsolve.cli import options, pack_output
from boxsolve.cli.console import progress_bar, say
from boxsolve.cli.flags import flags_of
from boxsolve.core.errors import BoxsolveError
from boxsolve.core.shapes import ShapeOptions
from boxsolve.workflows.record_search import DEFAULT_RECORDS, RecordSearch


@flags_of(ShapeOptions)
def hardest(
    game: options.Game,
    *,
    by: Annotated[
        str | None,
        Option("--by", metavar="MEASURE", help="par (Nucleus only, and its default) or score."),
    ] = None,
    time_limit: Annotated[
        float | None,
        Option(
            "--time-limit",
            metavar="SECONDS",
            help="Time for the whole search; inf runs until Ctrl-C. Default: 30 without --steps.",
        ),
    ] = None,
    steps: Annotated[
        int | None,
        Option("--steps", metavar="N", help="Boards to try. With --seed, this is repeatable."),
    ] = None,
    count: Annotated[
        int, Option("--count", "-n", metavar="N", help="The most records to keep.")
    ] = DEFAULT_RECORDS,
    output: pack_output.Output = None,
    seed: pack_output.Seed = None,
    name: pack_output.Name = None,
    jobs: options.Jobs = None,
    as_json: pack_output.Facts = False,
    **shape: Unpack[ShapeOptions],
) -> None:
    """Search for the hardest puzzles of a shape, and write them hardest first.

    Every record is proved fit, but not that there is no harder one. Ctrl-C keeps the best so far.
    """
    search = RecordSearch(
        game, shape, by=by, count=count, seed=seed, steps=steps, time_limit=time_limit, name=name
    )
    with pack_output.pack_writer(output, as_json) as writer:
        try:
            with progress_bar(f"searching ({'seconds' if search.timed else 'steps'})") as bar:
                search.run(jobs, bar)
        except (KeyboardInterrupt, BoxsolveError, MemoryError) as error:
            _keep(search, writer)
            if writer.written or isinstance(error, KeyboardInterrupt):
                say(f"interrupted: {pack_output.wrote(writer.written, output)}")
            raise
        _keep(search, writer)
    say(pack_output.wrote(writer.written, output))


def _keep(search: RecordSearch, writer: pack_output.PackWriter) -> None:
    found = search.pack()
    for puzzle, facts in zip(found, found.facts, strict=True):
        writer.write(puzzle, facts)
    if found:
        values = ", ".join(f"{facts[search.measure]:g}" for facts in found.facts[:10])
        say(f"{search.shape.summary}: {search.measure} {values}")
        say(f"repeat this search with --seed {search.seed} --steps {search.steps}")
