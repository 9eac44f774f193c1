"""A command's flags, made from the options that its job declares."""

from collections.abc import Callable, Collection, Iterator
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, TypedDict, Unpack, get_args, get_origin, is_typeddict

import typer

from boxsolve.core.options import FOR_RESEARCHERS, Flag
from boxsolve.core.plugins import load_plugin
from boxsolve.reading.assumed import Assumed

Command = Callable[..., None]


def flags_of(
    job: Any, *only: str, into: str = "", hidden: Collection[str] = (), **defaults: Any
) -> Callable[[Command], Command]:
    """Give a command the `Flag`s of a function, a dataclass or a TypedDict, in its `**options`.

    `only` picks some of them, and `defaults` replaces the job's own defaults. With `into`, the
    command gets them as one instance of the dataclass, under that keyword. Flags that the job only
    takes in order to refuse them by name are `hidden` from `--help`.
    """
    flags = [
        _parameter(name, annotation, defaults.get(name, default), name in hidden)
        for name, annotation, default in _keywords(job)
        if name in only or not only
    ]

    def decorate(command: Command) -> Command:
        had = signature(command)
        own = [p for p in had.parameters.values() if p.kind is not p.VAR_KEYWORD and p.name != into]

        @wraps(command)
        def flagged(**given: Any) -> None:
            if into:
                given[into] = job(**{flag.name: given.pop(flag.name) for flag in flags})
            command(**given)

        flagged.__signature__ = had.replace(parameters=[*own, *flags])  # type: ignore[attr-defined]
        return flagged

    return decorate


def _keywords(job: Any) -> Iterator[tuple[str, Any, Any]]:
    """The name, annotation and default of each keyword that has a `Flag`."""
    if is_typeddict(job):
        found = [(name, annotation, None) for name, annotation in job.__annotations__.items()]
    else:
        found = [(p.name, p.annotation, p.default) for p in signature(job).parameters.values()]
    for name, annotation, default in found:
        if get_origin(annotation) is Unpack:
            yield from _keywords(*get_args(annotation))
        elif get_origin(annotation) is Annotated and isinstance(get_args(annotation)[1], Flag):
            yield name, annotation, default


def option_for(name: str, annotation: Any, **more: Any) -> Any:
    """Typer's form of the `Flag` in a keyword's annotation."""
    flag = get_args(annotation)[1]
    names = flag.names or ("--" + name.replace("_", "-"),)
    return typer.Option(
        *names, metavar=flag.metavar, help=flag.help, rich_help_panel=flag.panel, **more
    )


def _parameter(name: str, annotation: Any, default: Any, hidden: bool) -> Parameter:
    kind, flag = get_args(annotation)
    # A switch spelt --no-x gives x=False.
    negated = bool(flag.names) and flag.names[0].startswith("--no-") and not name.startswith("no_")
    callback = (lambda given: False if given else default) if negated else None
    option = option_for(name, annotation, callback=callback, hidden=hidden)
    return Parameter(
        name,
        Parameter.KEYWORD_ONLY,
        default=None if negated else default,
        annotation=Annotated[flag.kind or kind, option],
    )


reads_puzzles = flags_of(Assumed, into="assumed")
"""Gives a command the flags that say how to read its input, as its keyword `assumed`."""


class _Plugins(TypedDict):
    plugins: Annotated[
        list[Path] | None,
        Flag(
            "Run a Python file that registers variants, encodings or engines.",
            "FILE.py",
            ("--plugin",),
            panel=FOR_RESEARCHERS,
        ),
    ]


def with_plugins(command: Command) -> Command:
    """Give a command `--plugin`, whose files are run before it is."""
    if "plugins" in signature(command).parameters:  # its job takes them, to record them
        return command

    @flags_of(_Plugins)
    @wraps(command)
    def plugged(plugins: list[Path] | None, **given: Any) -> None:
        for plugin in plugins or ():
            load_plugin(plugin)
        command(**given)

    return plugged
