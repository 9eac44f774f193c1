"""Which kind of edit mends a box. Solvers are loaded only once there is something to mend."""

from collections.abc import Iterator
from dataclasses import replace

from boxsolve.blackbox.display.terminal import grid
from boxsolve.blackbox.fix.retyping import Typed, new_key
from boxsolve.blackbox.judge import solve_or_raise
from boxsolve.blackbox.ports import Layout, Port
from boxsolve.blackbox.puzzle import Box, UnpairedDetour
from boxsolve.blackbox.results import BoxResult
from boxsolve.core.edits import Candidate, Edit, Mender
from boxsolve.core.engine import Settings
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import paint
from boxsolve.core.verdict import Verdict

_MOST_SOLUTIONS = 100


def box_mender(draft: BoxResult | UnpairedDetour, settings: Settings) -> Mender:
    """Ports where the table is wrong, rays where it says too little, and otherwise atoms."""
    from boxsolve.blackbox.fix.ports import PortMender

    if isinstance(draft, UnpairedDetour):
        return PortMender(Typed(draft.typed))
    box, wrong_key = draft.puzzle, draft.verdict is Verdict.MISLABELLED
    if not draft.solutions or (wrong_key and len(draft.solutions) == 1):
        return PortMender(Typed.of(box))
    if box.atoms is not None and not wrong_key:
        return _of_solutions(box, [box.atoms], True, settings)
    listed = solve_or_raise(box.without_key(), replace(settings, limit=_MOST_SOLUTIONS))
    layouts = listed.solutions or draft.solutions
    if box.atoms is None:
        return _of_solutions(box, list(layouts), listed.complete, settings)
    nearest = min(layouts, key=lambda layout: len(set(layout) ^ set(box.atoms or ())))
    rekeyed = replace(box.without_key(), atoms=nearest)
    retyped = list(PortMender(Typed.of(box)).by_key())
    return _WrongKey(retyped, new_key(nearest), _of_solutions(rekeyed, [nearest], True, settings))


def _of_solutions(box: Box, layouts: list[Layout], all_layouts: bool, settings: Settings) -> Mender:
    from boxsolve.blackbox.fix.atoms import AtomMender
    from boxsolve.blackbox.fix.rays import RayMender

    if len(box.table) < len(box.marks):
        allowance = settings.allowance()
        for layout in layouts:
            full = Box.from_atoms(
                box.rows, box.cols, layout, atom_count=box.atom_count, rules=box.rules
            )
            if solve_or_raise(full, settings.within(allowance)).verdict is not Verdict.AMBIGUOUS:
                return RayMender(box, layouts, all_layouts)
    return AtomMender(box, layouts, all_layouts)


class _WrongKey:
    """Mends an ambiguous box whose key is wrong too: by the key's own table, or from a new key.

    Another key might need fewer edits, so only the search for one edit is complete.
    """

    def __init__(self, retyped: list[Candidate], edit: Edit, mender: Mender) -> None:
        self._retyped, self._edit, self._mender = retyped, edit, mender
        self.most, self.proves = mender.most + 1, 1

    def of_size(self, size: int, allowance: Allowance) -> Iterator[Candidate]:
        yield from (each for each in self._retyped if len(each.edits) == size)
        if size > 1:
            yield from self._with_key(self._mender.of_size(size - 1, allowance))

    def roughly(self, allowance: Allowance) -> Iterator[Candidate]:
        return self._with_key(self._mender.roughly(allowance))

    def _with_key(self, candidates: Iterator[Candidate]) -> Iterator[Candidate]:
        return (Candidate((self._edit, *edits), box) for edits, box in candidates)


def marked_box(box: Box, edits: tuple[Edit, ...]) -> str:
    """The box with its atoms. A changed port has a !, a new atom is *, and an old one x."""
    cells = dict.fromkeys(box.atoms or (), paint("O", "bold"))
    ports = [edit.at for edit in edits if isinstance(edit.at, Port)]
    ends = [box.table[edit.at] for edit in edits if edit.action == "show"]
    ports += [end for end in ends if isinstance(end, Port)]
    for edit in edits:
        if edit.thing == "atom" and edit.action != "add":
            cells.setdefault(edit.at, paint("x", "red"))
        if edit.thing == "atom" and edit.action != "remove":
            cells[edit.to or edit.at] = paint("*", "red")
    return grid(box, cells, flagged=ports)
