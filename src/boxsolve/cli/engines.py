"""The flags that choose and tune an engine, shared by `verify` and `solve`."""

from typing import Annotated

from typer import Option

from boxsolve.core.engines import engine_names
from boxsolve.core.errors import InvalidInput, not_one_of, quoted

_PANEL = "For researchers"

Encoding = Annotated[
    str,
    Option(metavar="NAME", help="lean, textbook, integer or a plugin's.", rich_help_panel=_PANEL),
]
MaxPulses = Annotated[
    int,
    Option(metavar="N", help="The longest plan that cpsat and sat seek.", rich_help_panel=_PANEL),
]
Parameters = Annotated[
    list[str] | None,
    Option("--param", metavar="NAME=VALUE", help="A CP-SAT parameter.", rich_help_panel=_PANEL),
]
Log = Annotated[bool, Option("--log", help="Print CP-SAT's log.", rich_help_panel=_PANEL)]
Stats = Annotated[
    bool, Option("--stats", help="Print each engine's statistics.", rich_help_panel=_PANEL)
]


def require_engines(names: list[str]) -> None:
    """Refuse an engine that no game has before any puzzle is read."""
    for name in names:
        if name not in engine_names():
            raise not_one_of("engine", name, engine_names())


def parameters_from(pairs: list[str] | None) -> dict[str, object]:
    """CP-SAT parameters from NAME=VALUE pairs, checked once and not for each puzzle."""
    parameters: dict[str, object] = {}
    for pair in pairs or ():
        name, equals, value = pair.partition("=")
        if not equals:
            raise InvalidInput(f"--param takes NAME=VALUE, not {quoted(pair)}")
        parameters[name.strip()] = value.strip()
    if parameters:
        from boxsolve.solvers.cpsat_parameters import configured_solver

        configured_solver(parameters)
    return parameters
