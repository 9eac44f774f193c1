"""`boxsolve census`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from boxsolve.cli import pack_output
from boxsolve.cli.console import emit, progress_bar, say
from boxsolve.cli.flags import flags_of
from boxsolve.cli.options import Game, Json
from boxsolve.jobs import census as job
from boxsolve.reading.json_text import json_line


@flags_of(job.census, hidden=("reflection_first", "variant"), jobs=None)
def census(
    game: Game,
    *,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="PACK",
            help="Write the largest classes, or the boards of greatest par, as a pack.",
        ),
    ] = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Count every puzzle of one shape, exactly.

    Black Box: how many layouts there are, and how many share their table with no other. Nucleus:
    how many boards have each par.
    """
    if not output:
        options["examples"] = 0
    with pack_output.pack_writer(output, print_facts=False) as pack:
        with progress_bar("counting") as progress:
            found = job.census(game, progress=progress, **options)
        emit(json_line(found.to_json()) if as_json else found.described())
        for puzzle in found.examples:
            pack.write(puzzle, {})
    if output:
        say(pack_output.wrote(pack.written, output))
