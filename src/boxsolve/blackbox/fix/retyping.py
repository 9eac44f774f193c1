"""The fewest ports to retype so that a table is a given layout's. This needs no solver."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from itertools import chain, count
from string import ascii_lowercase
from typing import Any, NamedTuple

from boxsolve.blackbox.ports import SIDES, Layout, Mark, Port, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import cell_names
from boxsolve.core.edits import Edit

_MOST_SLIPS = 2
_PORTS_A_SLIP = 4


class Typed(NamedTuple):
    """A table as it was typed, in which a detour's number may stand at any number of ports."""

    keywords: Mapping[str, Any]
    """The keywords of `Box`."""

    @classmethod
    def of(cls, box: Box) -> "Typed":
        """A sound table."""
        return cls({each.name: getattr(box, each.name) for each in fields(box)})

    @property
    def marks(self) -> dict[Port, Mark]:
        """What stands at every port."""
        ports = port_cells(self.keywords["rows"], self.keywords["cols"])
        return dict(zip(ports, chain(*(self.keywords[side] for side in SIDES)), strict=True))

    @property
    def letters(self) -> dict[int, str]:
        """The letter for each number, where the author used letters. New detours get spare ones."""
        if not (typed := dict(self.keywords["detour_letters"])):
            return typed
        taken = {"h", "r", *map(str.lower, typed.values())}
        in_case = str.upper if all(map(str.isupper, typed.values())) else str.lower
        spare = [in_case(letter) for letter in ascii_lowercase if letter not in taken]
        return dict(zip(self.fresh_numbers(), spare, strict=False)) | typed

    def fresh_numbers(self) -> Iterator[int]:
        """Numbers for new detours."""
        return count(1 + max((n for n in self.marks.values() if isinstance(n, int)), default=0))

    def written(self, mark: Mark) -> str:
        """A mark as the author would type it."""
        return self.letters.get(mark, str(mark)) if isinstance(mark, int) else mark or "blank"

    def box(self, marks: Mapping[Port, Mark], key: Layout | None) -> Box:
        """The box with other marks and another key."""
        sides = {side: [marks[port] for port in marks if port.side == side] for side in SIDES}
        box = Box(**{**self.keywords, **sides, "detour_letters": self.letters})
        return box if key == box.atoms else replace(box.without_key(), atoms=key)

    def retyped(self, layout: Layout) -> tuple[tuple[Edit, ...], dict[Port, Mark]]:
        """The fewest changes that give each fired port the layout's result, and the new marks."""
        rows, cols, rules = (self.keywords[name] for name in ("rows", "cols", "rules"))
        old, table = self.marks, table_of(rows, cols, layout, rules)
        new, detours = dict(old), []
        for port, outcome in table.items():
            if isinstance(outcome, str):
                new[port] = None if old[port] is None else outcome
            elif port < outcome and (old[port], old[outcome]) != (None, None):
                detours.append((port, outcome))
        numbers, fresh = _numbers_kept(detours, old), self.fresh_numbers()
        for ends in detours:
            new[ends[0]] = new[ends[1]] = numbers[ends] if ends in numbers else next(fresh)
        return tuple(self._edit(at, old[at], new[at]) for at in old if old[at] != new[at]), new

    def _edit(self, port: Port, old: Mark, new: Mark) -> Edit:
        text = f"change {port} from {self.written(old)} to {self.written(new)}"
        return Edit("change", "port", port, new, text)


def _numbers_kept(
    detours: list[tuple[Port, Port]], marks: Mapping[Port, Mark]
) -> dict[tuple[Port, Port], int]:
    """Numbers for detours that leave the most ports as they are: a maximum matching."""
    typed = {ends: [n for n in map(marks.get, ends) if isinstance(n, int)] for ends in detours}
    whole = {both[0]: ends for ends, both in typed.items() if both[1:] and both[0] == both[1]}
    owner = dict(whole)

    def seat(ends: tuple[Port, Port], tried: set[int]) -> bool:
        for number in typed[ends]:
            if number not in tried:
                tried.add(number)
                if number not in owner or seat(owner[number], tried):
                    owner[number] = ends
                    return True
        return False

    for ends in detours:
        seat(ends, set(whole))
    return {ends: number for number, ends in owner.items()}


def new_key(layout: Layout) -> Edit:
    """The edit that replaces a wrong key."""
    return Edit("change", "key", None, layout, f"change the key to {cell_names(layout) or 'none'}")


def slips(box: Box) -> tuple[Edit, ...]:
    """The port or two that keep a key from fitting, where it fits so many that they are suspect."""
    if box.atoms is None or not box.least_atoms <= len(box.atoms) <= box.most_atoms:
        return ()
    edits, _ = Typed.of(box).retyped(box.atoms)
    return edits if len(edits) <= min(_MOST_SLIPS, len(box.table) // _PORTS_A_SLIP) else ()


def suspicion(box: Box, solvable: bool) -> str | None:
    """For a key that does not fit: the note that blames its `slips`, if it has any."""
    if not (edits := slips(box)):
        return None
    rest = len(box.table.keys() - {edit.at for edit in edits})
    advice = " and ".join(map(str, edits))
    doubt = "; but the table as typed can be solved too, so check the key as well" * solvable
    return f"the key fits the other {rest} ports, so suspect a slip in the table: {advice}{doubt}"
