"""Arguments and flags that several commands share."""

from typing import Annotated

from typer import Argument, Option

_INPUT_HELP = "A file, a folder, - for standard input, or a Tatham game ID."

Inputs = Annotated[list[str], Argument(metavar="INPUT", help=_INPUT_HELP, show_default=False)]
Input = Annotated[str, Argument(metavar="INPUT", help=_INPUT_HELP, show_default=False)]
Game = Annotated[str, Argument(metavar="GAME", help="blackbox or nucleus.", show_default=False)]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Jobs = Annotated[
    int | None,
    Option("--jobs", "-j", min=1, metavar="N", help="Processes to use. Default: one a core."),
]
TimeLimit = Annotated[
    float, Option("--time-limit", metavar="SECONDS", help="Time for each puzzle; inf for no limit.")
]
MemoryLimit = Annotated[
    float,
    Option(
        "--memory-limit", metavar="GB", help="Memory for each puzzle, over that of the program."
    ),
]
