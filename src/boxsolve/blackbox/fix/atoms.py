"""Mending a box that even its whole table leaves ambiguous, by changing its atoms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count
from random import Random

from boxsolve.blackbox.fix.rays import with_rays_enough
from boxsolve.blackbox.generate.loose_atoms import Inspector, Looseness
from boxsolve.blackbox.judge import solve_or_raise
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.shapes import Shape
from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.edits import Candidate, cells_away, placing, widening
from boxsolve.core.engine import Settings
from boxsolve.core.limits import Allowance

Move = tuple[Cell | None, Cell | None]
"""An atom's cell before and after, of which one is None where it is added or removed."""

_MOST_EDITS = 4
_WALKS = 10
_TRIES_A_STEP_FURTHER = 30


class AtomMender:
    """Moves, removes and adds the atoms of one of `layouts`. The same ports stay fired."""

    def __init__(self, box: Box, layouts: Sequence[Layout], all_layouts: bool) -> None:
        self._box, self._layouts, self._fired = box, layouts, list(box.table)
        self._partial = len(self._fired) < len(box.marks)
        self._inspector = cache(
            lambda *ends: Inspector(Shape(box.rows, box.cols, *ends)._replace(rules=box.rules))
        )
        # Past one edit, a partial table is better served by a move and some rays: see `roughly`.
        self.most = 1 if self._partial else _MOST_EDITS
        self.proves = self.most if all_layouts else 0

    def of_size(self, size: int, allowance: Allowance) -> Iterator[Candidate]:
        """Those with no loose atom, which is a quick test that most of the unfit fail."""
        for layout in self._layouts:
            for moves in widening(self._moves(layout), size):
                allowance.check()
                gone = [at for at, _ in moves if at]
                come = [to for _, to in moves if to]
                if len({*gone, *come}) == len(gone) + len(come):
                    after = tuple(sorted({*layout, *come}.difference(gone)))
                    if not self._looseness(after, enough=1).faults:
                        yield self._candidate(moves, after)

    def roughly(self, allowance: Allowance) -> Iterator[Candidate]:
        """Move one atom after another that a rival does without, each a short way."""
        layout = self._layouts[0]
        for seed in range(_WALKS if layout else 0):
            now = self._walk(layout, Random(seed), allowance)
            moves = [(at, to) for at, to in zip(layout, now, strict=True) if at != to]
            after = tuple(sorted(now))
            edits, box = moved = self._candidate(moves, after)
            if self._partial and isinstance(box, Box):
                for more in with_rays_enough(box, after, allowance):
                    yield Candidate(edits + more.edits, more.puzzle)
            else:
                yield moved

    def _walk(self, layout: Layout, rng: Random, allowance: Allowance) -> Layout:
        """Where each atom stands once no other layout is found to have their whole table."""
        box, everything = self._box, len(layout) + 1
        loose = self._looseness(layout, everything)
        while True:
            suspects = loose.atoms
            if not loose.faults:
                full = Box.from_atoms(
                    box.rows, box.cols, layout, atom_count=box.atom_count, rules=box.rules
                )
                result = solve_or_raise(full, Settings().within(allowance))
                if len(result.solutions) < 2:
                    return layout
                suspects = tuple(
                    sorted(set(layout) - set.intersection(*map(set, result.solutions)))
                )
            for tries in count():
                allowance.check()
                # An atom that others hide can only be freed by a long move, or by one of theirs.
                steps = rng.randint(1, min(1 + tries // _TRIES_A_STEP_FURTHER, box.rows + box.cols))
                at = rng.choice(suspects if suspects and rng.randrange(4) else layout)
                free = [to for to in cells_away(at, steps, box.rows, box.cols) if to not in layout]
                if not free or not (loose.faults or at in suspects or not suspects):
                    continue
                to, enough = rng.choice(free), max(loose.faults, 1)
                after = tuple([to if each == at else each for each in layout])
                if (then := self._looseness(after, enough)).faults < enough:
                    layout, loose = after, then
                    break

    def _moves(self, layout: Layout) -> Iterator[Move]:
        rows, cols, atoms = self._box.rows, self._box.cols, set(layout)
        for steps in range(1, rows + cols - 1):
            for at in layout:
                yield from ((at, to) for to in cells_away(at, steps, rows, cols) if to not in atoms)
        yield from ((at, None) for at in layout)
        yield from ((None, to) for to in all_cells(rows, cols) if to not in atoms)

    def _count(self, layout: Layout) -> tuple[int, int]:
        """The count that the player is told: the draft's, unless the layout is outside it."""
        least, most = self._box.least_atoms, self._box.most_atoms
        return (least, most) if least <= len(layout) <= most else (len(layout), len(layout))

    def _looseness(self, layout: Layout, enough: int) -> Looseness:
        return self._inspector(*self._count(layout)).inspect(layout, enough)

    def _candidate(self, moves: Iterable[Move], layout: Layout) -> Candidate:
        box = self._box
        full = Box.from_atoms(
            box.rows, box.cols, layout, atom_count=self._count(layout), rules=box.rules
        )
        fixed = replace(full, name=box.name, extra=box.extra)
        edits = tuple(placing("atom", at, to) for at, to in moves)
        return Candidate(edits, fixed.with_ports(self._fired) if self._partial else fixed)
