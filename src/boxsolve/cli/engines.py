"""The flags that choose and tune an engine, shared by `verify` and `solve`."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from typer import Option

from boxsolve.cli.flags import flags_of
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.options import FOR_RESEARCHERS
from boxsolve.jobs.models import require_encoding
from boxsolve.jobs.register import require_engines

tunes_engines = flags_of(Settings, into="settings")
"""Gives a command the limits and the engines' settings, as its keyword `settings`."""

Parameters = Annotated[
    list[str] | None,
    Option(
        "--param",
        metavar="NAME=VALUE",
        help="A CP-SAT parameter. Repeatable.",
        rich_help_panel=FOR_RESEARCHERS,
    ),
]
Stats = Annotated[
    bool, Option("--stats", help="Print each engine's statistics.", rich_help_panel=FOR_RESEARCHERS)
]


def checked(settings: Settings, engines: Iterable[str], pairs: list[str] | None) -> Settings:
    """The settings with `--param`'s pairs. A wrong name is refused before any puzzle is blamed."""
    require_engines(*engines)
    require_encoding(settings.encoding)
    parameters: dict[str, object] = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise InvalidInput(f"--param takes NAME=VALUE, not {quoted(pair)}")
        parameters[name.strip()] = value.strip()
    if parameters:
        from boxsolve.solvers.cpsat_parameters import configured_solver

        configured_solver(parameters)
    return replace(settings, parameters=parameters)
