"""Arguments and flags that several commands share."""

from typing import Annotated

from typer import Argument, Option

from boxsolve.cli.flags import option_for
from boxsolve.core import options as core

_INPUT_HELP = "A file, a folder, - for standard input, or a Tatham game ID."

Inputs = Annotated[list[str], Argument(metavar="INPUT", help=_INPUT_HELP, show_default=False)]
Input = Annotated[str, Argument(metavar="INPUT", help=_INPUT_HELP, show_default=False)]
Game = Annotated[str, Argument(metavar="GAME", help="blackbox or nucleus.", show_default=False)]
Json = Annotated[bool, Option("--json", help="Print JSON, one object a line.")]
Jobs = Annotated[int | None, option_for("jobs", core.Jobs)]
