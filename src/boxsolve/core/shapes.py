"""From a user's words, such as a preset or a size, to a shape, and from that to random boards."""

import re
from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple, Protocol, TypedDict, TypeVar

from boxsolve.core.cells import parse_size
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.validation import whole_number
from boxsolve.games import all_games, game_named

T = TypeVar("T")

Size = str | int | tuple[int, int]
"""Rows and columns: "12x20" or (12, 20). One number is a square."""

Span = str | int | tuple[int, int | None]
"""A number or a range: 5, "3-6" or (3, 6). Where there need be no top, also "30+" or (30, None)."""


class Option(NamedTuple):
    """An entry in a game's table of options, which makes it a keyword and a flag."""

    meaning: str
    metavar: str = ""
    kind: type = bool
    default: bool = False
    """What a switch is without its flag."""
    narrows: bool = False
    """Whether it picks among the boards of a shape, which only random draws can honour."""


COMMON_OPTIONS = ("preset", "size")
"""The shape options that every game takes."""


class ShapeOptionsButPar(TypedDict, total=False):
    """`ShapeOptions` without the one that `generate` names in its signature."""

    preset: str | None
    size: Size | None
    atoms: Span | None
    density: float | None
    rays: int | None
    walls: int | None
    particles: int | None
    emitters: int | None
    emitters_block: bool | None
    vacated_cells_free: bool | None


class ShapeOptions(ShapeOptionsButPar, total=False):
    """The games' shape options, for type checkers. None is the same as leaving one out."""

    par: Span | None


class Shape(Protocol):
    """A board's size and counts. It is hashable and it pickles."""

    @property
    def rows(self) -> int: ...

    @property
    def cols(self) -> int: ...

    @property
    def summary(self) -> str:
        """The game, the size and the counts, in a few words."""


class Shapes(Protocol):
    """A game's `shapes` module."""

    @property
    def PRESETS(self) -> Mapping[str, Shape]:
        """The shapes that have names."""

    @property
    def DEFAULT_PRESET(self) -> str:
        """The one meant where none is named."""

    @property
    def OPTIONS(self) -> Mapping[str, Option]:
        """The shape options that are the game's own."""

    def shape(self, options: ShapeOptions) -> Shape:
        """The shape that the options describe. Those given replace the preset's."""

    def random_puzzle(self, shape: Any, rng: Random, allowance: Allowance | None = None) -> Puzzle:
        """Any board of the shape, fit or not, each as likely as the next.

        Where such boards are too rare to be drawn, this raises `LimitReached`.
        """


def shape_of(game: str, options: Mapping[str, Any]) -> Shape:
    """The checked shape that a game's `ShapeOptions` describe.

    >>> shape_of("nucleus", {"preset": "medium", "walls": 0}).summary
    'Nucleus 6x6, 3 particles, 4 emitters, 0 walls'
    """
    shapes = game_named(game).shapes
    own = [*COMMON_OPTIONS, *shapes.OPTIONS]
    given: Any = {option: value for option, value in options.items() if value is not None}
    for option in options:
        if option not in own and all(option not in each.shapes.OPTIONS for each in all_games()):
            raise not_one_of("option", option, own)
        if option not in own and option in given:
            raise not_for_game(option, game)
    return shapes.shape(given)


def whole_shape_of(game: str, options: Mapping[str, Any]) -> Shape:
    """As `shape_of`, for work on every board of a shape."""
    for name, option in game_named(game).shapes.OPTIONS.items():
        if option.narrows and options.get(name) is not None:
            raise InvalidInput(f"the option {name!r} is only for generate and experiments")
    return shape_of(game, options)


def not_for_game(option: str, game: str) -> InvalidInput:
    """The error for an option of the other game."""
    return InvalidInput(f"the option {option!r} does not apply to {game_named(game).name}")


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
