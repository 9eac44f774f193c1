"""The options that describe a board's shape, such as a preset or a size, and how they are read."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, NamedTuple, Protocol, TypedDict, TypeVar

from boxsolve.core.cells import parse_size
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.options import Flag
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.validation import whole_number

T = TypeVar("T")

Size = str | int | tuple[int, int]
"""Rows and columns: "12x20" or (12, 20). One number is a square."""

Span = str | int | tuple[int, int | None]
"""A number or a range: 5, "3-6" or (3, 6). Where there need be no top, also "30+" or (30, None)."""

BOXES, CHAMBERS = "Black Box only", "Nucleus only"
"""The headings in `--help` of the options that one game takes."""

_PRESETS = (
    "Black Box: small, classic, classic5 (default) or large. "
    "Nucleus: small (default), medium or large."
)


class CommonOptions(TypedDict, total=False):
    """The shape options of both games. Here and below, None is the same as leaving one out."""

    preset: Annotated[str | None, Flag(_PRESETS, "NAME")]
    size: Annotated[Size | None, Flag("Rows and columns, such as 8x8.", "RxC", kind=str | None)]


class BoxOptions(CommonOptions, total=False):
    """The shape and rules of a box."""

    atoms: Annotated[
        Span | None, Flag("How many atoms, such as 5 or 3-6.", "K", kind=str | None, panel=BOXES)
    ]
    density: Annotated[
        float | None, Flag("The share of cells that hold atoms, such as 0.1.", "D", panel=BOXES)
    ]
    reflection_first: Annotated[
        bool | None, Flag("Rule option: a reflection at a port outranks a hit.", panel=BOXES)
    ]


class ChamberOptions(CommonOptions, total=False):
    """The shape and rules of a chamber."""

    walls: Annotated[int | None, Flag("How many walls.", "N", panel=CHAMBERS)]
    particles: Annotated[int | None, Flag("How many particles, and rings.", "N", panel=CHAMBERS)]
    emitters: Annotated[int | None, Flag("How many emitters.", "N", panel=CHAMBERS)]
    emitters_block: Annotated[
        bool | None, Flag("Rule option: emitters block particles.", panel=CHAMBERS)
    ]
    vacated_cells_free: Annotated[
        bool | None,
        Flag(
            "Rule option: a cell just left stays closed for that pulse.",
            names=("--no-vacated-cells-free",),
            panel=CHAMBERS,
        ),
    ]
    variant: Annotated[
        str | None, Flag("A variant of the rules, such as rings-hold.", "NAME", panel=CHAMBERS)
    ]


class ShapeOptions(BoxOptions, ChamberOptions):
    """The options for work on every board of a shape."""


class DrawOptions(ShapeOptions, total=False):
    """Those, and the two that pick among a shape's boards, which only random draws can honour."""

    rays: Annotated[int | None, Flag("How many rays are shown. A detour is one.", "N", panel=BOXES)]
    par: Annotated[
        Span | None, Flag("The par, such as 12, 8-15 or 30+.", "P", kind=str | None, panel=CHAMBERS)
    ]


NARROWING = ("rays", "par")
"""The options that `DrawOptions` adds."""


class Shape(Protocol):
    """A board's size and counts. It is hashable and it pickles."""

    @property
    def rows(self) -> int: ...

    @property
    def cols(self) -> int: ...

    @property
    def summary(self) -> str:
        """The game, the size and the counts, in a few words."""


class Shapes(NamedTuple):
    """A game's shapes."""

    options: tuple[str, ...]
    """Those of `DrawOptions` that the game takes."""
    shape: Callable[[Any], Shape]
    """The shape that those options describe."""
    random_puzzle: Callable[..., Puzzle]
    """Gives any board of a shape, fit or not, each as likely as the next."""


def not_for_game(option: str, game: str) -> InvalidInput:
    """The error for an option of the other game."""
    return InvalidInput(f"the option {option!r} does not apply to {game}")


def preset_named(name: object, presets: Mapping[str, T]) -> T:
    """A preset, whatever the case of its name."""
    if not isinstance(name, str) or name.lower() not in presets:
        raise not_one_of("preset", name, presets)
    return presets[name.lower()]


def read_size(size: object, longest_side: int) -> tuple[int, int]:
    """The rows and columns of a `Size`."""
    sides = parse_size(size) if isinstance(size, str) else size
    if not isinstance(sides, tuple | list):
        sides = (size, size)
    if len(sides) != 2:
        raise InvalidInput(f"a size is rows x columns, such as 8x8, not {quoted(size)}")
    rows, cols = sides
    return whole_number(rows, "rows", 1, longest_side), whole_number(cols, "cols", 1, longest_side)


def read_span(span: object, what: str) -> tuple[int, int | None]:
    """The least and the most of a `Span`. The most is None where it has no top.

    >>> read_span("3-6", "par"), read_span(5, "par"), read_span("30+", "par")
    ((3, 6), (5, 5), (30, None))
    """
    ends = span if isinstance(span, tuple | list) else (span, span)
    if isinstance(span, str):
        match = re.fullmatch(r"(\d{1,9})(?: *(\+|[-–]|\.\.|to) *(\d{1,9})?)?", span.strip())
        ends = ()
        if match and not (match[2] == "+" and match[3]):
            top = match[3] if match[2] else match[1]
            ends = (int(match[1]), None if top is None else int(top))
    if len(ends) != 2:
        raise InvalidInput(f"{what} is a number or a range, such as 5 or 3-6, not {quoted(span)}")
    least = whole_number(ends[0], what)
    most = None if ends[1] is None else whole_number(ends[1], what)
    if most is not None and least > most:
        raise InvalidInput(f"{what} runs backwards, from {least} to {most}")
    return least, most
