"""`boxsolve hardest`."""

from typing import Annotated

from typer import Option

from boxsolve.api.generate import DEFAULT_RECORDS, hunt_limits, new_hunt, records_of
from boxsolve.cli import options, pack_output
from boxsolve.cli.console import progress_bar, say
from boxsolve.cli.shapes import with_shape_flags
from boxsolve.core.errors import BoxsolveError
from boxsolve.core.validation import puzzle_name
from boxsolve.workflows.packs import Pack
from boxsolve.workflows.record_search import Hunt
from boxsolve.workflows.sampling import ShapeOptions


@with_shape_flags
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
    shape: ShapeOptions,
) -> None:
    """Search for the hardest puzzles of a shape, and write them hardest first.

    Every record is proved fit, but not that there is no harder one. Ctrl-C keeps the best so far.
    """
    name, limits = puzzle_name(name), hunt_limits(steps, time_limit)
    hunt = new_hunt(game, shape, by, count, seed)
    unit = "steps" if limits[0] or not limits[1] else "seconds"
    with pack_output.pack_writer(output, as_json) as writer:
        try:
            with progress_bar(f"searching ({unit})") as bar:
                hunt.run(*limits, jobs, bar)
        except (KeyboardInterrupt, BoxsolveError, MemoryError):
            _keep(hunt, hunt.pack(name), writer)
            say(f"interrupted: {pack_output.wrote(writer.written, output)}")
            raise
        _keep(hunt, records_of(hunt, name), writer)
    say(pack_output.wrote(writer.written, output))


def _keep(hunt: Hunt, found: Pack, writer: pack_output.PackWriter) -> None:
    for puzzle, facts in zip(found, found.facts, strict=True):
        writer.write(puzzle, facts)
    if found:
        values = ", ".join(f"{facts[hunt.measure]:g}" for facts in found.facts[:10])
        say(f"{hunt.shape.summary}: {hunt.measure} {values}")
        say(f"repeat this search with --seed {hunt.seed} --steps {hunt.steps}")
