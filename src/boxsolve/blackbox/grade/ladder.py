"""A ladder of four players of rising skill. A box's rung is that of the first who finishes it.

A player has finished when their atoms reproduce the table, which they can check for themselves.
So `climb` is never given the answer, and a player who is misled simply fails.

Each skill has two uses, and a player tries every mixture of those that they have. It can *pencil*
an atom in because a ray points at it, as people do. Or it can *prove* marks, until no ray forces
another. Nothing here depends on the order of rays or cells, so twins are played alike.
"""

from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boxsolve.blackbox.explain.board import Board
from boxsolve.blackbox.explain.route_kernel import (
    ATOM,
    EMPTY,
    UNKNOWN,
    UNPROVED,
    Flags,
    Grid,
    Numbers,
)
from boxsolve.blackbox.ports import HIT, REFLECTION, Layout, clockwise
from boxsolve.core.limits import Allowance

Support = NDArray[np.float64]
"""For each place, the unexplained rays that speak for an atom there."""

_FAINT = 0.5
"""The support of each atom in a row on the edge: one ray, and read after every other pattern."""
_FOLLOWING, _COMPARING = 1, 16
"""The stretches of a ray that the second and the third player trace to rule out a mark."""


class Rung(IntEnum):
    """What a player can do, besides all that the rungs below can."""

    PATTERNS = 1
    """Read single bends, R-H-R and R-H-H-R off the ring, with no atom yet placed."""
    FOLLOW = 2
    """Follow one ray at a time round the atoms found, to see what it needs next."""
    COMBINE = 3
    """Find the cell that suits several rays, compare a ray's routes, and use the atom count."""
    SUPPOSE = 4
    """Try cells, the most promising first, and back up."""


class Round(NamedTuple):
    """The atoms found at one look over the box."""

    rung: Rung
    supports: dict[int, float]
    """For each atom's place, the rays that speak for it."""
    failed: float = 0.0
    """The suppositions that one expects to fail first."""


class Climb(NamedTuple):
    """How a box was finished."""

    rung: Rung
    rounds: list[Round]
    shown: list[int]
    """The places of the atoms that simple patterns show."""
    decoys: list[int]
    """The places at which they show an atom that is not there."""
    proved: int
    """The cells that had to be proved, because pencilling alone went astray or came to a halt."""


class Ladder:
    """The players of one box, which must have exactly one solution."""

    def __init__(self, board: Board, allowance: Allowance) -> None:
        self.board, self.allowance = board, allowance
        self._is_detour = np.array([board.partner[ray] != ray for ray in board.distinct], np.bool_)
        self._blank, self._looks = board.grid(rest=EMPTY), dict[bytes, Flags]()
        self._entry = board.after_entry()
        self._marks = {Rung.PATTERNS: self._entry}
        self._ring = self._patterns()

    def climb(self) -> Climb | None:
        """The game of the first of the three lower players who finishes, if any does."""
        if (rounds := self._read_ring()) is not None:
            return self._finished(Rung.PATTERNS, rounds, self._entry)
        for rung in (Rung.FOLLOW, Rung.COMBINE):
            for proving in map(Rung, range(Rung.PATTERNS, rung + 1)):
                if proving not in self._marks:
                    self._marks[proving] = self._prove(self._marks[Rung(proving - 1)], proving)
                marks = self._marks[proving]
                if (rounds := self._pencil(marks, rung)) is not None:
                    return self._finished(rung, [*self._proved_atoms(proving), *rounds], marks)
        further = self._prove_anywhere(marks)
        if (further == marks).all() or (rounds := self._pencil(further, Rung.COMBINE)) is None:
            return None
        self._marks[Rung.COMBINE] = further
        return self._finished(Rung.COMBINE, [*self._proved_atoms(Rung.COMBINE), *rounds], further)

    def suppose(self, solution: Layout) -> Climb:
        """The fourth player's game, once `climb` has failed.

        That player always finishes, so the solution decides no rung. It only says how many wrong
        cells look more promising than a right one, each of which would be tried and taken back.
        """
        is_atom = self.board.grid(solution, EMPTY) == ATOM
        marks, rounds = self._marks[Rung.COMBINE], self._proved_atoms(Rung.COMBINE)
        while (rest := self._pencil(marks, Rung.COMBINE)) is None:
            promise, free = self._look(marks == ATOM).sum(axis=1), marks == UNKNOWN
            best = promise[free & is_atom].max()
            right, wrong = free & is_atom & (promise == best), promise[free & ~is_atom]
            failed = (wrong > best).sum() + (wrong == best).sum() / (right.sum() + 1)
            rounds.append(Round(Rung.SUPPOSE, dict.fromkeys(_places(right), 1.0), float(failed)))
            supposed = np.where(right, np.int8(ATOM), marks)
            marks = self._prove(supposed, Rung.COMBINE)
            rounds += _one_by_one(Rung.COMBINE, (marks == ATOM) & (supposed != ATOM))
        return self._finished(Rung.SUPPOSE, rounds + rest, marks)

    def _finished(self, rung: Rung, rounds: list[Round], marks: Grid) -> Climb:
        found = {place for each in rounds for place in each.supports}
        pointed = set(_places(self._ring > 0))
        proved = int(np.count_nonzero(marks != self._entry))
        return Climb(rung, rounds, sorted(pointed & found), sorted(pointed - found), proved)

    def _read_ring(self) -> list[Round] | None:
        """Take the atoms that patterns show, the best supported first, until they fit."""
        for least in (np.inf, *np.unique(self._ring[self._ring > 0])[::-1]):
            if self._fits(atoms := self._ring >= least):
                return self._from_ring(atoms)
        return None

    def _pencil(self, marks: Grid, rung: Rung) -> list[Round] | None:
        """Add the likeliest atom to those proved, again and again. None if that does not finish."""
        atoms, rounds = marks == ATOM, list[Round]()
        in_view = np.zeros(len(marks))
        while not self._fits(atoms):
            self.allowance.check()
            skill, support, chosen = self._likeliest(atoms, (marks == UNKNOWN) & ~atoms, rung)
            if not 0 < np.count_nonzero(chosen) <= self.board.box.most_atoms - atoms.sum():
                return None
            if not in_view[chosen].all():
                in_view = support
                rounds.append(Round(skill, {}))
            rounds[-1].supports.update({at: float(in_view[at]) for at in _places(chosen)})
            atoms = atoms | chosen
        return rounds

    def _likeliest(self, atoms: Flags, free: Flags, rung: Rung) -> tuple[Rung, Support, Flags]:
        """The lowest skill that points at a place, all that it points at, and the best of those."""
        if rung is Rung.COMBINE and free.sum() == self.board.box.least_atoms - atoms.sum():
            return rung, free.astype(float), free
        after = self._look(atoms)
        for skill, support in self._supports(after, free, int(atoms.sum()), rung):
            if support.any():
                best = support == support.max()
                explained = after.sum(axis=1) * best
                best &= explained == explained.max()
                # Places that would explain the same ray are rivals, and to pick one is to suppose.
                if skill is not Rung.COMBINE or ((after[best] & ~after[0]).sum(axis=0) < 2).all():
                    return skill, support, best
        return rung, np.zeros(len(free)), np.zeros(len(free), np.bool_)

    def _supports(
        self, after: Flags, free: Flags, placed: int, rung: Rung
    ) -> Iterator[tuple[Rung, Support]]:
        box, likely = self.board.box, self._likely(after, free)
        mends = after[:, ~after[0]] & likely[:, None]
        if rung is Rung.COMBINE and placed == box.most_atoms - 1:
            yield Rung.COMBINE, np.where(free & after.all(axis=1), max(mends.shape[1], 1.0), 0.0)
        yield Rung.PATTERNS, self._ring * mends.any(axis=1)
        yield Rung.FOLLOW, _pointed_at(mends).astype(float)
        if rung is Rung.COMBINE:
            yield Rung.COMBINE, np.where((crossing := mends.sum(axis=1)) > 1, crossing, 0.0)

    def _prove(self, marks: Grid, rung: Rung) -> Grid:
        """The marks, with all that any one ray forces just ahead of it, and so on."""
        self.allowance.check()
        board, marks = self.board, marks.copy()
        how = (_FOLLOWING, board.uncounted) if rung is Rung.FOLLOW else (_COMPARING, board.rules)
        board.chain(marks, range(len(board.ports)), *how)
        if rung is Rung.COMBINE and 0 in (spare := board.spare(marks)):
            marks[marks == UNKNOWN] = ATOM if spare[0] else EMPTY
        return marks

    def _prove_anywhere(self, marks: Grid) -> Grid:
        """The third player's last resort: every mark on which all of one ray's routes agree."""
        board = self.board
        while True:
            rays, free = [(ray,) for ray in board.open_rays(marks)], marks == UNKNOWN
            proved = marks.copy()
            for mark in (EMPTY, ATOM):
                costs = board.survey(marks, board.grid(rest=mark), rays, _COMPARING, self.allowance)
                proved[free & (costs < UNPROVED).any(axis=0)] = mark
            if (proved == marks).all():
                return marks
            marks = self._prove(proved, Rung.COMBINE)

    def _proved_atoms(self, upto: Rung) -> list[Round]:
        """The atoms among the proved marks, each put down to the lowest skill that shows it."""
        atoms = self._marks[upto] == ATOM
        rounds, left = self._from_ring(atoms & (self._ring > 0)), atoms & (self._ring == 0)
        for rung, marks in self._marks.items():
            rounds += _one_by_one(rung, left & (marks == ATOM))
            left &= marks != ATOM
        return rounds

    def _from_ring(self, atoms: Flags) -> list[Round]:
        supports = {place: float(self._ring[place]) for place in _places(atoms)}
        return [Round(Rung.PATTERNS, supports)] if supports else []

    def _patterns(self) -> Support:
        """What the ring shows. An atom on the edge must also give the ports that it touches."""
        board, after = self.board, self._look(self._entry == ATOM)
        likely = self._likely(after, self._entry == UNKNOWN)
        port, step, goal, _ = board.rays[board.distinct].T
        ahead, side, rays = port + step, board.width + 1 - abs(step), np.arange(len(port))
        rows = [row for row in _rows_on_the_edge(board) if likely[row].all()]
        for places in (ahead - side, ahead, ahead + side):
            likely[places[~after[places, rays]]] = False
        is_hit = goal < 0
        mends = after[:, ~after[0] & ~is_hit] & likely[:, None]
        support, first = _pointed_at(mends).astype(float), ahead[is_hit]
        # A hit could be anywhere on its line, so it speaks only for a cell that suits other rays.
        np.add.at(support, first[mends[first].any(axis=1) | after[first].all(axis=1)], 1)
        for row in rows:
            support[row] = _FAINT
        return support

    def _likely(self, after: Flags, free: Flags) -> Flags:
        """Players take a detour that comes out right to have clear lanes, which it may not."""
        return np.asarray(free & after[:, after[0] & self._is_detour].all(axis=1))

    def _fits(self, atoms: Flags) -> bool:
        box = self.board.box
        if not box.least_atoms <= np.count_nonzero(atoms) <= box.most_atoms:
            return False
        return self.board.fits(np.where(atoms, np.int8(ATOM), self._blank))

    def _look(self, atoms: Flags) -> Flags:
        """[place, ray]: whether the ray ends rightly with one more atom there. Place 0 is none."""
        if (key := atoms.tobytes()) not in self._looks:
            grid = np.where(atoms, np.int8(ATOM), self._blank)
            self._looks[key] = self.board.explained(grid, self.board.distinct)
        return self._looks[key]


def _places(chosen: Flags) -> list[int]:
    places: list[int] = np.flatnonzero(chosen).tolist()
    return places


def _one_by_one(rung: Rung, atoms: Flags) -> list[Round]:
    return [Round(rung, {place: 1.0}) for place in _places(atoms)]


def _pointed_at(mends: Flags) -> Numbers:
    """For each place, the rays that an atom there, and nowhere else, would explain."""
    return np.asarray(mends[:, mends.sum(axis=0) == 1].sum(axis=1))


def _rows_on_the_edge(board: Board) -> Iterator[list[int]]:
    """The places behind several hits between two reflections."""
    if board.box.rules.reflection_first:
        return  # there, atoms side by side on the edge give only reflections
    ring = clockwise(board.box.rows, board.box.cols)
    runs = [(shown, list(ports)) for shown, ports in groupby(ring * 2, board.table.get)]
    for (before, _), (shown, ports), (behind, _) in zip(runs, runs[1:], runs[2:], strict=False):
        if len(ports) > 1 and (before, shown, behind) == (REFLECTION, HIT, REFLECTION):
            row = {int(board.rays[board.number[port], :2].sum()) for port in ports}
            if 1 < len(row) <= board.box.most_atoms:
                yield list(row)
