"""`boxsolve graph`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Option

from boxsolve.cli.batch import one_puzzle
from boxsolve.cli.console import emit, progress_bar, say
from boxsolve.cli.options import Input, Json, MemoryLimit, TimeLimit
from boxsolve.cli.verdicts import title
from boxsolve.core.engine import Settings
from boxsolve.core.errors import LimitReached
from boxsolve.core.files import replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import identity
from boxsolve.core.terminal import harmless
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.graph.files import require_chamber, require_graph_path, write_graph
from boxsolve.reading.json_text import json_line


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
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
    as_json: Json = False,
) -> None:
    """Map the states that a Nucleus chamber can reach."""
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    if output:
        require_graph_path(output)
    chamber = require_chamber(one_puzzle(source))

    from boxsolve.nucleus.graph.network import summary
    from boxsolve.nucleus.graph.states import explore

    try:
        with replacing(output) if output else nullcontext() as scratch:
            with progress_bar("states") as progress:
                space = explore(chamber, settings.allowance(), progress)
                facts = summary(space)
            if scratch:
                with progress_bar("writing") as progress:
                    write_graph(space, scratch, progress)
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
