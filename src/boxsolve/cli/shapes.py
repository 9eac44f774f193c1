"""The flags that say which boards are meant, for `generate`, `hardest` and `census`."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any

from typer import Option


def _flag(kind: type, name: str, metavar: str | None, meaning: str, **more: Any) -> object:
    option = Option(name, metavar=metavar, help=meaning, rich_help_panel="Shape", **more)
    return Annotated[kind | None, option]


_FLAGS = {
    "preset": _flag(
        str,
        "--preset",
        "NAME",
        "Black Box: small, classic, classic5 (default) or large. "
        "Nucleus: small (default), medium or large.",
    ),
    "size": _flag(str, "--size", "RxC", "Rows and columns, such as 8x8."),
    "atoms": _flag(str, "--atoms", "K", "Black Box: such as 5 or 3-6."),
    "walls": _flag(int, "--walls", "N", "Nucleus: walls."),
    "particles": _flag(int, "--particles", "N", "Nucleus: particles and rings."),
    "emitters": _flag(int, "--emitters", "N", "Nucleus: emitters."),
    "emitters_block": _flag(bool, "--emitters-block", None, "Nucleus: emitters stop particles."),
    "vacated_cells_free": _flag(
        bool,
        "--no-vacated-cells-free",
        None,
        "Nucleus: a cell left in a pulse cannot be entered in it.",
        callback=lambda given: False if given else None,
    ),
}


def with_shape_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Put the flags in place of a command's keyword `shape`, which gets them as `ShapeOptions`."""

    @wraps(command)
    def with_flags(**given: Any) -> None:
        shape = {name: given.pop(name) for name in _FLAGS}
        command(shape=shape, **given)

    flags = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in _FLAGS.items()
    ]
    parameters = signature(command).parameters
    place, others = list(parameters).index("shape"), list(parameters.values())
    spliced = [*others[:place], *flags, *others[place + 1 :]]
    with_flags.__signature__ = signature(command).replace(parameters=spliced)  # type: ignore[attr-defined]
    return with_flags
