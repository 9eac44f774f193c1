"""Flags made from the games' tables of options, for `generate`, `hardest` and `census`."""

from collections.abc import Callable, Mapping
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

import typer

from boxsolve.core.game import Game
from boxsolve.core.shapes import Option
from boxsolve.games import all_games

Command = Callable[..., None]


def with_flags(
    keyword: str, panel: str, options: Mapping[str, Option], off: bool | None = None
) -> Callable[[Command], Command]:
    """Put flags in place of a command's `keyword`, which gets their values as a dict.

    `off` is the value of a switch that is not given.
    """
    flags = [_flag(name, option, panel, off) for name, option in options.items()]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**given: Any) -> None:
            gathered = {name: given.pop(name) for name in options}
            command(**{keyword: gathered}, **given)

        parameters = signature(command).parameters
        place, others = list(parameters).index(keyword), list(parameters.values())
        spliced = [*others[:place], *flags, *others[place + 1 :]]
        gathering.__signature__ = signature(command).replace(parameters=spliced)  # type: ignore[attr-defined]
        return gathering

    return decorate


def own_options(table: Callable[[Game], Mapping[str, Option]]) -> dict[str, Option]:
    """The options in one table of every game, each marked with its game."""
    return {
        name: option._replace(meaning=f"{game.title}: {option.meaning}")
        for game in all_games()
        for name, option in table(game).items()
    }


def _flag(name: str, option: Option, panel: str, off: bool | None) -> Parameter:
    flag = typer.Option(
        ("--no-" if option.default else "--") + name.replace("_", "-"),
        metavar=option.metavar,
        help=option.meaning,
        rich_help_panel=panel,
        callback=(lambda given: False if given else None) if option.default else None,
    )
    return Parameter(
        name,
        Parameter.KEYWORD_ONLY,
        default=off if option.kind is bool else None,
        annotation=Annotated[option.kind | None, flag],
    )
