"""What may be asked of a generated box. This loads no solver, so refusals are quick."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple, TypedDict

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import Cell, Symmetry, cell_name
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.generating import Requirements, Variety, is_on
from boxsolve.core.options import Flag
from boxsolve.core.shapes import BOXES, Span, read_span
from boxsolve.core.validation import grid_cells
from boxsolve.reading.fields import cells_in

_DESIGN = "Black Box, designed to order"
_SYMMETRIES = {
    "mirror": Symmetry(flip_cols=True),
    "diagonal": Symmetry(transpose=True),
    "half-turn": Symmetry(flip_rows=True, flip_cols=True),
    "quarter-turn": Symmetry(transpose=True, flip_rows=True),
}
_COUNTS = ("hits", "reflections", "detours")
# The side, the atoms and any unfired ports of boxes among which each grade is common.
_STYLES: dict[str, list[tuple[Any, ...]]] = {
    "easy": [(6, 4), (8, 4), (7, 4)],
    "medium": [(8, 5), (7, 5), (10, 6), (8, 5, ("rays", 18))],
    "hard": [(8, 6), (7, 5, ("rays", 12)), (10, 8), (8, 5, ("rays", 14))],
    "expert": [(8, 5, ("minimal", True)), (8, 8), (7, 5, ("minimal", True)), (10, 7, ("rays", 20))],
}

Cells = str | Iterable[Cell] | list[str]
_LISTS = list[str] | None  # a flag that is repeated adds to its cells


class _DesignOptions(TypedDict, total=False):
    with_: Annotated[
        Cells | None,
        Flag("Cells with atoms, such as 'r1c1 r4c5'.", "CELLS", ("--with",), _LISTS, _DESIGN),
    ]
    without: Annotated[Cells | None, Flag("Cells that stay empty.", "CELLS", (), _LISTS, _DESIGN)]
    symmetry: Annotated[
        str | None,
        Flag(
            "The atoms' symmetry: mirror, diagonal, half-turn or quarter-turn.",
            "NAME",
            panel=_DESIGN,
        ),
    ]
    hits: Annotated[
        Span | None, Flag("How many hits, such as 6, 4-8 or 10+.", "N", (), str | None, _DESIGN)
    ]
    reflections: Annotated[Span | None, Flag("How many reflections.", "N", (), str | None, _DESIGN)]
    detours: Annotated[
        Span | None, Flag("How many detours, each with two ports.", "N", (), str | None, _DESIGN)
    ]
    require: Callable[[Any], object] | None


class Options(_DesignOptions, total=False):
    """The keywords of `generate` that only a box takes, beside those of its shape."""

    minimal: Annotated[bool, Flag("Unfire ports until every ray left is needed.", panel=BOXES)]
    fewest: Annotated[bool, Flag("Fire the least number of rays that will do.", panel=BOXES)]


class Design(NamedTuple):
    """What is asked of a layout and its full table."""

    atoms: tuple[Cell, ...]
    empty: tuple[Cell, ...]
    symmetry: Symmetry | None
    counts: dict[str, tuple[int, int | None]]
    """The least and the most of "hits", "reflections" and "detours"."""
    require: Callable[[Any], object] | None


@dataclass(frozen=True, kw_only=True)
class BoxRequirements(Requirements):
    """What every box of one shape in a pack must be."""

    shape: Shape
    minimal: bool = False
    fewest: bool = False
    design: Design | None = None

    @staticmethod
    def likeness(puzzle: Box) -> Hashable:
        """Boxes with the same atoms are alike, however turned and whichever ports are fired."""
        if puzzle.atoms is None:
            return puzzle.twin_id
        rows, cols, turns = puzzle.rows, puzzle.cols, []
        for symmetry in puzzle.symmetries:
            atoms = sorted([symmetry.cell(at, rows, cols) for at in puzzle.atoms])
            turns.append((*symmetry.shape(rows, cols), *atoms))
        return min(turns)


def requirements(common: Requirements, options: Mapping[str, Any]) -> BoxRequirements:
    """The requirements of any puzzle, with those of the `Options` that are given."""
    minimal, fewest = is_on(options, "minimal"), is_on(options, "fewest")
    if (minimal or fewest) and common.shape.rays is not None:
        switch = "fewest" if fewest else "minimal"
        raise InvalidInput(f"rays and {switch} both decide which rays are shown, so choose one")
    designed = [option for option in _DesignOptions.__annotations__ if option in options]
    if designed and common.uniform:
        asked = designed[0].rstrip("_")
        raise InvalidInput(f"designed boxes are no even draw, so choose uniform or {asked!r}")
    design = _design(common.shape, options) if designed else None
    return BoxRequirements(**vars(common), minimal=minimal, fewest=fewest, design=design)


def _design(shape: Shape, options: Mapping[str, Any]) -> Design:
    atoms = _cells(options.get("with_", ()), "with", shape)
    empty = _cells(options.get("without", ()), "without", shape)
    if both := set(atoms) & set(empty):
        raise InvalidInput(f"{cell_name(min(both))} is listed under both 'with' and 'without'")
    symmetry = None
    if (name := options.get("symmetry")) is not None:
        if not (symmetry := _SYMMETRIES.get(str(name).lower())):
            raise not_one_of("symmetry", name, _SYMMETRIES)
        if symmetry.transpose and shape.rows != shape.cols:
            raise InvalidInput(f"{name} symmetry needs a square box, not {shape.rows}x{shape.cols}")
    require = options.get("require")
    if require is not None and not callable(require):
        raise InvalidInput(f"require is a function of the model, not {quoted(require)}")
    counts = {what: read_span(options[what], what) for what in _COUNTS if what in options}
    return Design(atoms, empty, symmetry, counts, require)


def _cells(given: object, option: str, shape: Shape) -> tuple[Cell, ...]:
    if isinstance(given, list) and all(isinstance(each, str) for each in given):
        given = " ".join(given)
    cells = cells_in(given) if isinstance(given, str) else given
    if cells is None:
        raise InvalidInput(f"cannot read {quoted(given)}; list cells as in 'r1c1 r2c4'", option)
    return grid_cells(cells, option, shape.rows, shape.cols)


def variety(options: Mapping[str, Any]) -> Variety:
    """The styles of each grade, unless an option gives the shape or depends on it."""
    shaping = {"preset", "size", "atoms", "density", "rays", *_DesignOptions.__annotations__}
    if options.keys() & shaping:
        return {}
    # Where the user says which ports are unfired, only the size and the atoms vary.
    kept = 2 if options.keys() & {"minimal", "fewest"} else None
    return {
        grade: tuple((("size", size), ("atoms", atoms), *rest)[:kept] for size, atoms, *rest in own)
        for grade, own in _STYLES.items()
    }
