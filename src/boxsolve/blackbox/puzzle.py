"""A Black Box puzzle: the table that the player sees, and perhaps its key."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import chain
from numbers import Integral
from typing import Any, ClassVar

from boxsolve.blackbox.ports import (
    HIT,
    REFLECTION,
    SIDES,
    STANDARD_RULES,
    BoxRules,
    Layout,
    Mark,
    Outcome,
    Port,
    port_cells,
    port_named,
    ports_by_cell,
)
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import SYMMETRIES, Cell, Symmetry
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.puzzle import Puzzle, digest
from boxsolve.core.validation import extra_fields, grid_cells, listed, puzzle_name, whole_number

MAX_SIDE = 50

_LETTERS = (HIT, REFLECTION)

AtomCount = int | tuple[int, int]


class UnpairedDetour(InvalidInput):
    """A table that is sound, but for a detour's number that is not at exactly two ports."""

    typed: dict[str, Any]
    """The keywords of `Box` as they were given, from which a repair can start."""

    @classmethod
    def of(cls, typed: dict[str, Any]) -> "UnpairedDetour":
        """The error, naming every such detour: a slip of one digit spoils two."""
        marks = chain.from_iterable(typed[side] for side in SIDES)
        ends = _ends(dict(zip(port_cells(typed["rows"], typed["cols"]), marks, strict=True)))
        letters = typed["detour_letters"]
        uses = [
            f"detour {quoted(letters.get(number, number))} is used "
            f"{'once' if len(ports) == 1 else f'{len(ports)} times'} "
            f"({', '.join(map(str, ports[:6]))})"
            for number, ports in ends.items()
            if len(ports) != 2
        ]
        error = cls(
            f"{'; '.join(uses[:4])}; a detour must stand at exactly two ports, "
            "and `boxsolve fix` looks for the slip"
        )
        error.typed = typed
        return error

    def within(self, outer: str) -> "UnpairedDetour":
        """The same error and table, with a wider place."""
        error = UnpairedDetour(self.cause, super().within(outer).place)
        error.typed = self.typed
        return error


@dataclass(frozen=True)
class Box(Puzzle):
    """A Black Box puzzle.

    `top` and `bottom` run left to right, and `left` and `right` top to bottom. Each holds "H", "R",
    a detour's number, or None for an unfired port. `atom_count` is a number or (least, most).
    `atoms` is the answer key: a claim to check, which no engine sees.

    >>> Box.from_atoms(5, 5, [(1, 1), (2, 4), (4, 2)]).top
    ('H', 'R', 'H', 'H', 1)
    """

    game: ClassVar[str] = "blackbox"
    symmetries: ClassVar[tuple[Symmetry, ...]] = SYMMETRIES

    rows: int
    cols: int
    atom_count: AtomCount
    top: tuple[Mark, ...]
    right: tuple[Mark, ...]
    bottom: tuple[Mark, ...]
    left: tuple[Mark, ...]
    rules: BoxRules = field(default=STANDARD_RULES, kw_only=True)
    atoms: Layout | None = field(default=None, kw_only=True)
    name: str | None = field(default=None, kw_only=True)
    extra: Mapping[str, Any] = field(default_factory=dict, kw_only=True, compare=False, repr=False)
    detour_letters: Mapping[int, str] = field(
        default_factory=dict, kw_only=True, compare=False, repr=False
    )
    """Where a file had letters for detours, the one that each number stands for. Never saved."""

    def __post_init__(self) -> None:
        rows, cols = _shape(self.rows, self.cols)
        vars(self).update(
            rows=rows,
            cols=cols,
            atom_count=_atom_count(self.atom_count, rows, cols),
            top=_side(self.top, "top", cols, "columns"),
            right=_side(self.right, "right", rows, "rows"),
            bottom=_side(self.bottom, "bottom", cols, "columns"),
            left=_side(self.left, "left", rows, "rows"),
            atoms=None if self.atoms is None else _layout(self.atoms, rows, cols),
            name=puzzle_name(self.name),
            extra=extra_fields(self.extra),
        )
        if not isinstance(self.rules, BoxRules):
            raise InvalidInput(f"rules must be a BoxRules, not {quoted(self.rules)}")
        marks = self.marks
        ends = _ends(marks)
        if any(len(ports) != 2 for ports in ends.values()):
            raise UnpairedDetour.of({each.name: vars(self)[each.name] for each in fields(self)})
        vars(self)["_table"] = {
            port: mark if isinstance(mark, str) else ends[mark][ends[mark][0] is port]
            for port, mark in marks.items()
            if mark is not None
        }

    @classmethod
    def from_atoms(
        cls,
        rows: int,
        cols: int,
        atoms: Iterable[Cell],
        *,
        atom_count: AtomCount | None = None,
        rules: BoxRules = STANDARD_RULES,
        name: str | None = None,
        extra: Mapping[str, Any] | None = None,
    ) -> "Box":
        """The full table of a layout, with the layout as its key."""
        rows, cols = _shape(rows, cols)
        layout = _layout(atoms, rows, cols)
        count = len(layout) if atom_count is None else atom_count
        sides = _sides(rows, cols, table_of(rows, cols, layout, rules))
        return cls(
            rows, cols, count, *sides, rules=rules, atoms=layout, name=name, extra=extra or {}
        )

    @classmethod
    def from_table(
        cls,
        rows: int,
        cols: int,
        atom_count: AtomCount,
        table: Mapping[Port, Outcome],
        *,
        atoms: Layout | None = None,
        rules: BoxRules = STANDARD_RULES,
        name: str | None = None,
        extra: Mapping[str, Any] | None = None,
    ) -> "Box":
        """A box with the ports of `table` fired and no others. One end implies a whole detour."""
        rows, cols = _shape(rows, cols)
        ports = port_cells(rows, cols)
        whole: dict[Port, Outcome] = {}
        for port, outcome in table.items():
            detour = outcome not in (HIT, REFLECTION)
            if port not in ports or (detour and (outcome not in ports or outcome == port)):
                raise InvalidInput(f"{quoted(port)}: {quoted(outcome)} is no ray of this box")
            ends = {port: outcome} if isinstance(outcome, str) else {port: outcome, outcome: port}
            for end, result in ends.items():
                if whole.setdefault(end, result) != result:
                    raise InvalidInput(f"{end} is given two results, {whole[end]} and {result}")
        sides = _sides(rows, cols, whole)
        return cls(
            rows, cols, atom_count, *sides, rules=rules, atoms=atoms, name=name, extra=extra or {}
        )

    @property
    def least_atoms(self) -> int:
        """The fewest atoms that an answer may have."""
        return self.atom_count if isinstance(self.atom_count, int) else self.atom_count[0]

    @property
    def most_atoms(self) -> int:
        """The most atoms that an answer may have."""
        return self.atom_count if isinstance(self.atom_count, int) else self.atom_count[1]

    @property
    def marks(self) -> dict[Port, Mark]:
        """What is printed at every port, in the order top, right, bottom, left."""
        marks = self.top + self.right + self.bottom + self.left
        return dict(zip(port_cells(self.rows, self.cols), marks, strict=True))

    @property
    def table(self) -> dict[Port, Outcome]:
        """The outcome at each fired port: "H", "R", or the port at a detour's other end."""
        return dict(vars(self)["_table"])

    @cached_property
    def id(self) -> str:
        """A stable digest of the size, the atom count, the table and any unusual rule."""
        numbers: dict[Mark, str] = {HIT: "H", REFLECTION: "R", None: "?"}
        marks = [
            numbers.get(mark) or numbers.setdefault(mark, str(len(numbers) - 2))
            for mark in self.top + self.right + self.bottom + self.left
        ]
        shape = f"{self.rows}x{self.cols} {self.least_atoms}-{self.most_atoms}"
        rule = " reflection first" if self.rules.reflection_first else ""
        return digest("bb", f"{shape} {' '.join(marks)}{rule}")

    @cached_property
    def twin_id(self) -> str:
        """The least id among the box's eight turns."""
        return min(self.turned(symmetry).id for symmetry in SYMMETRIES)

    @property
    def summary(self) -> str:
        """Such as "Black Box 8x8, 5 atoms", with any unusual rule."""
        least, most = self.least_atoms, self.most_atoms
        count = str(least) if least == most else f"{least} to {most}"
        atoms = f"{count} atom{'' if count == '1' else 's'}"
        rule = ", reflection first" if self.rules.reflection_first else ""
        return f"Black Box {self.rows}x{self.cols}, {atoms}{rule}"

    def turned(self, symmetry: Symmetry) -> "Box":
        """The twin under one of the eight symmetries of the square, with its key turned too."""
        rows, cols = symmetry.shape(self.rows, self.cols)
        port_at = ports_by_cell(rows, cols)
        moved = {
            port: port_at[symmetry.cell(cell, self.rows, self.cols)]
            for port, cell in port_cells(self.rows, self.cols).items()
        }
        table = {
            moved[port]: outcome if isinstance(outcome, str) else moved[outcome]
            for port, outcome in self.table.items()
        }
        atoms = self.atoms and tuple(symmetry.cell(at, self.rows, self.cols) for at in self.atoms)
        sides = _sides(rows, cols, table)
        return Box(
            rows,
            cols,
            self.atom_count,
            *sides,
            rules=self.rules,
            atoms=atoms,
            name=self.name,
            extra=self.extra,
        )

    def with_ports(self, ports: Iterable[tuple[str, int]]) -> "Box":
        """The box with only these ports fired. Either end of a detour keeps both."""
        table = self.table
        named = [port_named(self.rows, self.cols, port) for port in ports]
        kept = {port: table[port] for port in named if port in table}
        shape = self.rows, self.cols, self.atom_count
        return Box.from_table(
            *shape, kept, rules=self.rules, atoms=self.atoms, name=self.name, extra=self.extra
        )

    def without_key(self) -> "Box":
        """The box without its atoms."""
        if self.atoms is None:
            return self
        # What has been checked once stays valid, and checking costs as much as a quick solve.
        blind = object.__new__(type(self))
        vars(blind).update(vars(self), atoms=None)
        return blind


def _shape(rows: object, cols: object) -> tuple[int, int]:
    return whole_number(rows, "rows", 1, MAX_SIDE), whole_number(cols, "cols", 1, MAX_SIDE)


def _layout(atoms: object, rows: int, cols: int) -> Layout:
    return tuple(sorted(grid_cells(atoms, "atoms", rows, cols)))


def _atom_count(count: object, rows: int, cols: int) -> AtomCount:
    ends = count if isinstance(count, list | tuple) else (count, count)
    if len(ends) != 2:
        raise InvalidInput(f"the atom count is a number or [least, most], not {quoted(count)}")
    least, most = whole_number(ends[0], "the atom count"), whole_number(ends[1], "the atom count")
    if least > most:
        raise InvalidInput(f"the atom count runs backwards, from {least} to {most}")
    if most > rows * cols:
        raise InvalidInput(f"{most} atoms do not fit in a {rows}x{cols} box")
    return least if least == most else (least, most)


def _side(values: object, side: str, length: int, lines: str) -> tuple[Mark, ...]:
    marks = listed(values, side)
    if len(marks) != length:
        raise InvalidInput(f"it has {len(marks)} results, but the box has {length} {lines}", side)
    for number, mark in enumerate(marks, 1):
        if (type(mark) is int and 0 <= mark <= 10**9) or (type(mark) is str and mark in _LETTERS):
            continue
        if isinstance(mark, Integral) and not isinstance(mark, bool):  # numpy's, or out of range
            detour = whole_number(mark, f"the detour's number at {side} {number}")
            marks = (*marks[: number - 1], detour, *marks[number:])
        elif mark is not None and not (isinstance(mark, str) and mark in _LETTERS):
            cause = f"a result is H, R, a detour's number or null, not {quoted(mark)}"
            raise InvalidInput(cause, f"{side} {number}")
    return marks


def _ends(marks: dict[Port, Mark]) -> dict[int, list[Port]]:
    """The ports at which each detour's number stands."""
    ends: dict[int, list[Port]] = {}
    for port, mark in marks.items():
        if isinstance(mark, int):
            ends.setdefault(mark, []).append(port)
    return ends


def _sides(
    rows: int, cols: int, table: Mapping[Port, Outcome]
) -> tuple[tuple[Mark, ...], tuple[Mark, ...], tuple[Mark, ...], tuple[Mark, ...]]:
    """A table as printed marks, with detours numbered in order of first appearance."""
    numbers: dict[Port, int] = {}
    sides: dict[str, list[Mark]] = {side: [] for side in SIDES}
    for port in port_cells(rows, cols):
        outcome = table.get(port)
        if isinstance(outcome, tuple):
            number = numbers.get(port) or numbers.setdefault(outcome, len(numbers) + 1)
            sides[port.side].append(number)
        else:
            sides[port.side].append(outcome)
    top, right, bottom, left = map(tuple, sides.values())
    return top, right, bottom, left
