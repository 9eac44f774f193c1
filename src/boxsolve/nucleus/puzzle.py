"""A Nucleus puzzle: a chamber with its particles, and the rule options that it is played under."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any, ClassVar, Literal, NamedTuple

from boxsolve.core.cells import MIRRORS, Cell, Symmetry, all_cells, cell_name
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle, digest
from boxsolve.core.validation import extra_fields, grid_cells, listed, puzzle_name, whole_number
from boxsolve.nucleus.variants import Aims, tabulate, variant_named

MAX_SIDE = 32
MAX_PARTICLES = 8
EMITTER_LETTERS = "ABCDEFGHIJKL"
MAX_EMITTERS = len(EMITTER_LETTERS)
LEAST_FAIR_PAR = 3

_PLAN = re.compile("[A-Z]*")

State = tuple[Cell, ...]
"""Where the particles are, in list order."""


class Particle(NamedTuple):
    """A negative particle steps toward the fired emitter, and a positive one away from it."""

    at: Cell
    charge: Literal["-", "+"]


_particle = partial(tuple.__new__, Particle)  # a pack makes so many that `Particle()` is felt


class RuleOption(NamedTuple):
    """How flags and labels speak of a field of `Rules` that is not at its default."""

    label: str
    note: str
    """A sentence for the player."""


def _option(default: bool, label: str, note: str) -> bool:
    return field(default=default, metadata={"words": RuleOption(label, note)})


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The two points that the game's description leaves open, and any variant of the step."""

    emitters_block: bool = _option(False, "emitters block", "Emitters block particles.")
    """Whether an emitter's cell stops a particle as a wall does."""
    vacated_cells_free: bool = _option(
        True, "vacated cells not free", "A cell just left stays closed for that pulse."
    )
    """Whether a particle may enter a cell that an earlier one left in the same pulse."""
    variant: str | None = None
    """The name under which another way to aim is registered."""

    def __post_init__(self) -> None:
        for option in RULE_OPTIONS:
            if not isinstance(value := getattr(self, option), bool):
                raise InvalidInput(f"{option} must be true or false, not {quoted(value)}")
        if self.variant is not None:
            variant_named(self.variant)


RULE_OPTIONS: dict[str, RuleOption] = {
    each.name: each.metadata["words"] for each in fields(Rules) if each.metadata
}
DEFAULT_RULES = Rules()


def unusual(rules: Rules) -> dict[str, RuleOption]:
    """The options that are not at their defaults."""
    given, usual = vars(rules), vars(DEFAULT_RULES)
    return {name: option for name, option in RULE_OPTIONS.items() if given[name] != usual[name]}


@cache
def _in_id(rules: Rules) -> str:
    digits = f"{rules.emitters_block:d}{rules.vacated_cells_free:d}"
    return digits if rules.variant is None else f"{digits} variant {rules.variant}"


_USUAL_IN_ID = _in_id(DEFAULT_RULES)


@dataclass(frozen=True, kw_only=True)
class Chamber(Puzzle):
    """A Nucleus puzzle.

    Emitters are called A, B, C… in list order, and particles move in list order. `slack` is what
    the budget allows over par; None takes the usual one for the size. `par`, `plan` and
    `stated_budget` are claims to check, which no engine sees.
    """

    game: ClassVar[str] = "nucleus"
    symmetries: ClassVar[tuple[Symmetry, ...]] = MIRRORS

    rows: int
    cols: int
    walls: tuple[Cell, ...] = ()
    emitters: tuple[Cell, ...]
    rings: tuple[Cell, ...]
    particles: tuple[Particle, ...]
    rules: Rules = DEFAULT_RULES
    slack: int | None = None
    par: int | None = None
    plan: str | None = None
    stated_budget: int | None = None
    name: str | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, compare=False, repr=False)

    def __post_init__(self) -> None:
        fields = vars(self)
        fields["rows"] = rows = whole_number(self.rows, "rows", 1, MAX_SIDE)
        fields["cols"] = cols = whole_number(self.cols, "cols", 1, MAX_SIDE)
        for kind in ("walls", "emitters", "rings"):
            fields[kind] = grid_cells(fields[kind], kind, rows, cols)
        start, charges = _particles(self.particles, rows, cols)
        fields["particles"] = tuple(map(_particle, zip(start, charges, strict=True)))
        for claim in ("slack", "par", "stated_budget"):
            if fields[claim] is not None:
                fields[claim] = whole_number(fields[claim], claim)
        if not (self.plan is None or (isinstance(self.plan, str) and _PLAN.fullmatch(self.plan))):
            raise InvalidInput(f"a plan is emitters' letters, as in ABBA, not {quoted(self.plan)}")
        puzzle_name(self.name)
        fields["extra"] = extra_fields(self.extra)
        if not isinstance(self.rules, Rules):
            raise InvalidInput(f"rules must be a Rules, not {quoted(self.rules)}")
        _arrange(fields, start)

    @property
    def start(self) -> State:
        """Where the particles stand before the first pulse."""
        start: State = vars(self)["_start"]
        return start

    @property
    def packed_cells(self) -> bytes:
        """The rows and columns of the walls, emitters, rings and particles, parted by zeros."""
        packed: bytes = vars(self)["_packed_cells"]
        return packed

    @property
    def letters(self) -> str:
        """The emitters' names, in list order."""
        return EMITTER_LETTERS[: len(self.emitters)]

    @cached_property
    def variant_aims(self) -> Aims | None:
        """Under a variant, the cell tried from each cell, with each charge, for each emitter.

        It may be any cell, the particle's own or one off the grid. Without a variant it is None,
        and each implementation of the rules works the step out for itself.
        """
        if self.rules.variant is None:
            return None
        # What is no part of the id must not change the rules.
        bare = replace(self.without_key(), name=None, extra={})
        return tabulate(self.rules.variant, bare, all_cells(self.rows, self.cols), self.emitters)

    def budget(self, par: int) -> int:
        """The pulses that a player may use, given the chamber's par."""
        if self.slack is not None:
            return par + self.slack
        return par + (3 if self.rows <= 5 and self.cols <= 5 else 4)

    @property
    def id(self) -> str:
        """A stable digest of the board, the rule options and the slack."""
        charges = "".join([charge for _, charge in self.particles])
        rules = _USUAL_IN_ID if self.rules is DEFAULT_RULES else _in_id(self.rules)
        board = f"{self.rows}x{self.cols} {self.packed_cells.hex()} {charges} {rules}"
        return digest("nu", f"{board} {self.budget(0)}")

    @cached_property
    def twin_id(self) -> str:
        """The least id among the four mirror images, whatever the emitters' order or the slack."""
        boards = {symmetry: self._id_as_twin(symmetry) for symmetry in MIRRORS}
        least = min(boards.values())
        if self.rules.variant is None:
            return least
        # A variant need not be symmetric, so twins must also aim alike.
        aims = (sorted(self._mirrored_aims(s).items()) for s in MIRRORS if boards[s] == least)
        return digest("nu", f"{least} {min(aims)}")

    def _id_as_twin(self, symmetry: Symmetry) -> str:
        twin = self._mirrored(symmetry)
        return replace(twin, emitters=tuple(sorted(twin.emitters)), slack=None).id

    def _mirrored_aims(self, symmetry: Symmetry) -> Aims:
        moved = partial(symmetry.cell, rows=self.rows, cols=self.cols)
        return {
            (moved(at), charge, moved(emitter)): moved(tried)
            for (at, charge, emitter), tried in (self.variant_aims or {}).items()
        }

    def twins(self) -> list["Chamber"]:
        """The mirror images that the same plans win: all four, unless a variant favours a side."""
        images = {symmetry: self._mirrored(symmetry) for symmetry in MIRRORS}
        return [
            image
            for symmetry, image in images.items()
            if (image.variant_aims or {}) == self._mirrored_aims(symmetry)
        ]

    @property
    def summary(self) -> str:
        """Such as "Nucleus 5x5, 2 particles", with any variant."""
        count = len(self.particles)
        particles = f"{count} particle{'' if count == 1 else 's'}"
        variant = "" if self.rules.variant is None else f", variant {self.rules.variant}"
        return f"Nucleus {self.rows}x{self.cols}, {particles}{variant}"

    def turned(self, symmetry: Symmetry) -> "Chamber":
        """The mirror image, which the same plans win."""
        if symmetry.transpose:
            raise InvalidInput("a chamber cannot be transposed: the tie rule favours rows")
        image = self._mirrored(symmetry)
        if (image.variant_aims or {}) != self._mirrored_aims(symmetry):
            raise InvalidInput(f"variant {self.rules.variant!r} plays that mirror image otherwise")
        return image

    def _mirrored(self, symmetry: Symmetry) -> "Chamber":
        def moved(cell: Cell) -> Cell:
            return symmetry.cell(cell, self.rows, self.cols)

        return replace(
            self,
            walls=tuple(map(moved, self.walls)),
            emitters=tuple(map(moved, self.emitters)),
            rings=tuple(map(moved, self.rings)),
            particles=tuple(Particle(moved(at), charge) for at, charge in self.particles),
        )

    def without_key(self) -> "Chamber":
        """The chamber without its claims: par, plan and budget."""
        if self.par is None and self.plan is None and self.stated_budget is None:
            return self
        # What has been checked once stays valid, and checking costs as much as a quick solve.
        blind = object.__new__(type(self))
        vars(blind).update(vars(self), par=None, plan=None, stated_budget=None)
        return blind


def typed_chamber(fields: dict[str, Any], start: State) -> Chamber:
    """The chamber of fields that a decoder has already given their stored types and ranges.

    It keeps `fields`, and skips only the checks of types. `start` is the particles' cells.
    """
    rows, cols, grid = fields["rows"], fields["cols"], _grid(fields["rows"], fields["cols"])
    for cells in (fields["walls"], fields["emitters"], fields["rings"], start):
        if len(grid.intersection(cells)) < len(cells):
            grid_cells(cells, "the chamber", rows, cols)  # names the cell at fault
    _arrange(fields, start)
    chamber = object.__new__(Chamber)
    object.__setattr__(chamber, "__dict__", fields)
    return chamber


@cache
def _grid(rows: int, cols: int) -> frozenset[Cell]:
    return frozenset(all_cells(rows, cols))


def _arrange(fields: dict[str, Any], start: State) -> None:
    """Put a chamber's cells in their stored order, and check that they make a board."""
    fields["walls"] = walls = tuple(sorted(fields["walls"]))
    fields["rings"] = rings = tuple(sorted(fields["rings"]))
    fields["_start"], emitters = start, fields["emitters"]
    fields["_packed_cells"] = bytes(chain(*walls, [0], *emitters, [0], *rings, [0], *start))
    if not 0 < len(emitters) <= MAX_EMITTERS:
        whole_number(len(emitters), "the number of emitters", 1, MAX_EMITTERS)
    if len(rings) < len(start):
        raise InvalidInput(f"there are fewer rings than particles ({len(rings)} for {len(start)})")
    if walled := set(walls).intersection(start + emitters + rings):
        wall = min(walled)
        thing = "a particle" if wall in start else "an emitter" if wall in emitters else "a ring"
        raise InvalidInput(f"{thing} is on the wall at {cell_name(wall)}")


def _particles(values: object, rows: int, cols: int) -> tuple[State, list[Literal["-", "+"]]]:
    """The particles' cells, and their charges."""
    pairs = listed(values, "particles")
    whole_number(len(pairs), "the number of particles", 1, MAX_PARTICLES)
    cells, charges = [], []
    for pair in pairs:
        if not isinstance(pair, (tuple, list)) or len(pair) != 2:
            cause = f"expected a cell and a charge: {quoted(pair)}"
        elif pair[1] not in ("-", "+"):
            cause = f'a charge is "-" or "+", not {quoted(pair[1])}'
        else:
            cells.append(pair[0])
            charges.append(pair[1])
            continue
        raise InvalidInput(cause, f"particle {len(cells) + 1}")
    return grid_cells(cells, "particles", rows, cols), charges
