"""`boxsolve hardest`."""

from typing import Any

from boxsolve.cli import pack_output
from boxsolve.cli.console import progress_bar, say
from boxsolve.cli.flags import flags_of
from boxsolve.cli.options import Game
from boxsolve.core.errors import BoxsolveError
from boxsolve.jobs.generate import hardest as job


@flags_of(job.hardest, count=job.DEFAULT_RECORDS)
def hardest(
    game: Game,
    *,
    output: pack_output.Output = None,
    as_json: pack_output.Facts = False,
    **options: Any,
) -> None:
    """Search for the hardest puzzles of a shape, and write them hardest first.

    Every record is proved fit, but not that there is no harder one. Ctrl-C keeps the best so far.
    """
    search = job.RecordSearch(game, **options)
    with pack_output.pack_writer(output, as_json) as writer:
        try:
            with progress_bar(f"searching ({'seconds' if search.timed else 'steps'})") as bar:
                search.run(bar)
        except (KeyboardInterrupt, BoxsolveError, MemoryError) as error:
            _keep(search, writer)
            if writer.written or isinstance(error, KeyboardInterrupt):
                say(f"interrupted: {pack_output.wrote(writer.written, output)}")
            raise
        _keep(search, writer)
    say(pack_output.wrote(writer.written, output))


def _keep(search: job.RecordSearch, writer: pack_output.PackWriter) -> None:
    found = search.pack()
    for puzzle, facts in zip(found, found.facts, strict=True):
        writer.write(puzzle, facts)
    if found:
        values = ", ".join(f"{facts[search.measure]:g}" for facts in found.facts[:10])
        say(f"{search.shape.summary}: {search.measure} {values}")
        say(f"repeat this search with --seed {search.seed} --steps {search.steps}")
