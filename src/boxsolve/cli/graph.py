"""`boxsolve graph`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from boxsolve.cli.console import emit, progress_bar, say
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.options import Input, Json
from boxsolve.cli.stream import one_puzzle
from boxsolve.cli.verdicts import title
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.core.puzzle import identity
from boxsolve.core.terminal import harmless
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.graph import state_space
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line


@reads_puzzles
@flags_of(Settings, "time_limit", "memory_limit")
def graph(
    source: Input,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Write the whole graph (.graphml), or a picture of the shortest plans and "
            "their surroundings (.svg, .png).",
        ),
    ] = None,
    as_json: Json = False,
    assumed: Assumed = NOTHING_ASSUMED,
    **limits: Any,
) -> None:
    """Map the states that a Nucleus chamber can reach."""
    chamber = one_puzzle(source, assumed)
    try:
        with progress_bar("states") as progress:
            facts = state_space(chamber, output, progress, **limits).summary()
    except LimitReached as limit:
        message = f"the state graph is too large: {limit}"
        if as_json:
            unknown = {"verdict": Verdict.UNKNOWN, "states": None, "edges": None, "error": message}
            emit(json_line({**identity(chamber), **unknown}))
        raise LimitReached(message) from None
    if as_json:
        emit(json_line({**identity(chamber), **facts}))
    else:
        emit(f"{title(chamber, None if source == '-' else source)}: {facts.pop('verdict')}")
        for name, count in facts.items():
            if count is not None:
                emit(f"  {name.replace('_', ' '):14}  {count:,}")
    if output:
        say(f"wrote {harmless(str(output))}")
