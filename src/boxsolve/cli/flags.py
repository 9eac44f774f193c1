"""A command's flags, made from the options that its job declares."""

from collections.abc import Callable, Iterator
from inspect import Parameter, signature
from typing import Annotated, Any, Unpack, get_args, get_origin, is_typeddict

import typer

from boxsolve.core.options import Flag

Command = Callable[..., None]


def flags_of(job: Any, *only: str, **defaults: Any) -> Callable[[Command], Command]:
    """Give a command the `Flag`s of a function, a dataclass or a TypedDict, in its `**options`.

    `only` picks some of them, and `defaults` replaces the job's own defaults.
    """
    flags = [
        _parameter(name, annotation, defaults.get(name, default))
        for name, annotation, default in _keywords(job)
        if name in only or not only
    ]

    def decorate(command: Command) -> Command:
        had = signature(command)
        own = [each for each in had.parameters.values() if each.kind is not each.VAR_KEYWORD]
        command.__signature__ = had.replace(parameters=[*own, *flags])  # type: ignore[attr-defined]
        return command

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


def _parameter(name: str, annotation: Any, default: Any) -> Parameter:
    kind, flag = get_args(annotation)
    names = flag.names or ("--" + name.replace("_", "-"),)
    # A switch spelt --no-x gives x=False.
    negated = names[0].startswith("--no-") and not name.startswith("no_")
    option = typer.Option(
        *names,
        metavar=flag.metavar,
        help=flag.help,
        rich_help_panel=flag.panel,
        callback=(lambda given: False if given else default) if negated else None,
    )
    return Parameter(
        name,
        Parameter.KEYWORD_ONLY,
        default=None if negated else default,
        annotation=Annotated[flag.kind or kind, option],
    )
