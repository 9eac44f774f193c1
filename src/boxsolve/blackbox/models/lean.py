"""Black Box as a Boolean formula. It shares nothing about movement with the simulator.

There is no time axis. A *layer* has a variable for "a ray enters this cell with this heading", true
at the ports, carried forward by what lies ahead, and forbidden from ending wrongly. Rays are
reversible, so one from a port never loops, and one that turns round need not be followed back. A
ray that turns has seen its way clear, so a turn and a step are one move.

Nothing false is admitted: the implications force every state on the real path, so the real ending
meets the prohibitions. Nothing is lost: setting just the states on a solution's paths satisfies
every clause. A state that is true without cause only adds prohibitions, so none needs a reason.

Cells are numbered along the rows of a grid with a margin, so that a heading is a number to add.
"""

from collections.abc import Collection

from boxsolve.blackbox.models.encoded import BoxEncoding
from boxsolve.blackbox.ports import HIT, REFLECTION, Outcome, Port, port_cells
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell, all_cells
from boxsolve.core.limits import Allowance
from boxsolve.solvers.formula import FALSE, TRUE, Formula

_MARGIN = 2

IDEAS = ("sharing", "labels", "clearing")
"""What can be left out, to measure its worth."""

FEWEST_OPEN_CELLS_FOR_LABELS = 65
"""A detour's layer has only the states that it can reach, so in less room layers are quicker."""


def encode(
    box: Box, allowance: Allowance | None = None, without: Collection[str] = ()
) -> BoxEncoding:
    """The box as a formula."""
    builder = _Builder(box, switched=False, allowance=allowance)
    if "clearing" not in without:
        builder.clear_certain_cells()
    labels = "labels" not in without and builder.open_cells() >= FEWEST_OPEN_CELLS_FOR_LABELS
    builder.add_rays(sharing="sharing" not in without, labels=labels)
    return builder.finished()


def encode_switched(box: Box, allowance: Allowance | None = None) -> BoxEncoding:
    """The lean encoding, in which each ray binds only while its `switch` is true."""
    builder = _Builder(box, switched=True, allowance=allowance)
    builder.add_rays()
    return builder.finished()


class _Builder:
    def __init__(self, box: Box, switched: bool, allowance: Allowance | None) -> None:
        self.box, self.table, self.formula = box, box.table, Formula()
        self.allowance = allowance or Allowance(None, None)
        self.width = width = box.cols + 2 * _MARGIN + box.cols % 2  # even, for `_boundary`
        self.across = {1: width, -1: width, width: 1, -width: 1}
        self.variables = {cell: self.formula.variable() for cell in all_cells(box.rows, box.cols)}
        self.inside = {self.number(cell): variable for cell, variable in self.variables.items()}
        self.atom = [self.inside.get(at, FALSE) for at in range(width * (box.rows + 2 * _MARGIN))]
        """Each cell's variable, or a constant once the cell is decided."""
        inward = {"top": width, "right": -1, "bottom": -width, "left": 1}
        self.entry = {
            port: (self.number(cell), inward[port.side])
            for port, cell in port_cells(box.rows, box.cols).items()
        }
        self.lanes: dict[int, Port | None] = {}
        """Boundaries that are certain to be one detour's, by its first port, or no detour's."""
        self.switch: dict[Port, int] = {}
        for port, outcome in self.table.items():
            shared = None if isinstance(outcome, str) else self.switch.get(outcome)
            self.switch[port] = shared or (self.formula.variable() if switched else TRUE)

    def number(self, cell: Cell) -> int:
        return (cell[0] + _MARGIN - 1) * self.width + cell[1] + _MARGIN - 1

    def open_cells(self) -> int:
        return sum(atom > TRUE for atom in self.atom)

    def finished(self) -> BoxEncoding:
        atoms = [self.atom[at] for at in self.inside]
        self.formula.count_between(atoms, self.box.least_atoms, self.box.most_atoms)
        return BoxEncoding(self.formula, self.variables, self.switch)

    def clear_certain_cells(self) -> None:
        """Walk each detour for as long as it has no choice, and decide the cells that it passes.

        A boundary carries one path at most, so a detour cannot run into another's walk or leave by
        another's port. That rules out a turn, or where only one turn is left, forces it.
        A decided cell is a constant to the layers, which drops most of their clauses.
        """
        for port, (at, step) in self.entry.items():
            outcome = self.table.get(port)
            self.lanes[self._boundary(at, step)] = (
                min(port, outcome) if isinstance(outcome, Port) else None
            )
        hits, walkers = [], []
        for port, outcome in self.table.items():
            at, step = self.entry[port]
            side, at = self.across[step], at + step
            if isinstance(outcome, Port):
                self._clear(at, at - side, at + side)
                walkers.append((at, step, min(port, outcome)))
            elif outcome == HIT:
                hits.append((at, side))
                if self.box.rules.reflection_first:
                    self._clear(at - side, at + side)
            elif not self.box.rules.reflection_first:
                self._clear(at)
        progress = None
        while progress != (now := (len(self.formula.clauses), len(self.lanes))):
            progress = now
            for at, side in hits:
                if self.atom[at] == FALSE:
                    self._clear(at - side, at + side)
            walkers = [stop for walker in walkers if (stop := self._walk(*walker))]

    def _walk(self, at: int, step: int, detour: Port) -> tuple[int, int, Port] | None:
        """Take a detour on to the first cell in which it has a choice, or else to a known lane."""
        atom = self.atom
        while True:
            ahead, side = at + step, self.across[step]
            self._clear(ahead)
            turns = []
            for turn in (side, -side):
                if atom[ahead - turn] != FALSE:
                    if atom[ahead + turn] == TRUE or self._strays(at, turn, detour):
                        self._clear(ahead - turn)  # it would be turned round, or led astray
                    else:
                        turns.append(turn)
            if turns:
                if atom[ahead - turns[0]] != TRUE:
                    if len(turns) > 1 or not self._strays(at, step, detour):
                        return at, step, detour
                    self.formula.add(atom[ahead - turns[0]])
                    atom[ahead - turns[0]] = TRUE
                step = turns[0]
            if (boundary := self._boundary(at, step)) in self.lanes:
                return None
            self.lanes[boundary] = detour
            at += step

    def _strays(self, at: int, step: int, detour: Port) -> bool:
        """Whether a detour that left a cell this way would run into a lane that is not its own."""
        while (boundary := self._boundary(at, step)) not in self.lanes:
            at += step
            if not self._clear_ahead(at, step):
                return False
        return self.lanes[boundary] != detour

    def _clear_ahead(self, at: int, step: int) -> bool:
        atom, ahead, side = self.atom, at + step, self.across[step]
        return atom[ahead] == atom[ahead - side] == atom[ahead + side] == FALSE

    def _clear(self, *cells: int) -> None:
        for at in cells:
            if self.atom[at] != FALSE:
                self.formula.add(-self.inside[at])
                self.atom[at] = FALSE

    def add_rays(self, sharing: bool = True, labels: bool = True) -> None:
        """A layer for all hits, one for all reflections and labels for the detours, or one each."""
        for outcome in (HIT, REFLECTION):
            ports = [port for port in self.table if self.table[port] == outcome]
            for group in [ports] if sharing else [[port] for port in ports]:
                self.add_layer(group, outcome)
        detours = [(a, b) for a, b in self.table.items() if not isinstance(b, str) and a < b]
        if not labels:
            for port, partner in detours:
                self.add_layer([port], partner)
        elif detours:
            self.add_detour_labels(detours)

    def add_layer(self, ports: list[Port], outcome: Outcome) -> None:
        """The rays from `ports` all end in `outcome`."""
        self.allowance.check()
        atom, add, across = self.atom, self.formula.add, self.across
        way_out = None if isinstance(outcome, str) else self.entry[outcome][0]
        own_lane = None if isinstance(outcome, str) else min(*ports, outcome)
        layer: dict[tuple[int, int], int] = {}
        waiting: list[tuple[int, int]] = []

        def enters(at: int, step: int, *unless: int) -> None:
            if TRUE in unless:
                return
            # Along a run where nothing can happen to the ray, only the last cell needs a variable.
            while at in self.inside and self._clear_ahead(at, step):
                at += step
            lane = self.lanes.get(self._boundary(at, -step))
            if at not in self.inside or lane not in (None, own_lane):
                # A reflection is not followed back, so it too may leave by no port.
                add(TRUE if at == way_out else FALSE, *unless)
            elif (at, step) in layer:
                add(layer[at, step], *unless)
            else:
                waiting.append((at, step))
                # No two rays share a heading in a cell, so a certain one needs no variable.
                certain = unless.count(FALSE) == len(unless)
                layer[at, step] = TRUE if certain else self.formula.variable()
                add(layer[at, step], *unless)

        for port in ports:
            at, step = self.entry[port]
            off, at, side = -self.switch[port], at + step, across[step]
            ahead, one, other = atom[at], atom[at - side], atom[at + side]
            # At the port one ending outranks the other, and so excuses the atoms that cause it.
            first = self.box.rules.reflection_first
            if outcome != HIT:
                add(off, -ahead, *((one, other) if first else ()))
            if outcome != REFLECTION:
                add(off, FALSE if first else ahead, -one)
                add(off, FALSE if first else ahead, -other)
            enters(at, step, off, ahead, one, other)
        while waiting:
            at, step = waiting.pop()
            absent, side = -layer[at, step], across[step]
            ahead, one, other = atom[at + step], atom[at + step - side], atom[at + step + side]
            if outcome != HIT:
                add(absent, -ahead)
            if outcome != REFLECTION:
                add(absent, ahead, -one, -other)
            enters(at + step, step, absent, ahead, one, other)
            # A ray that turns has already seen its next three cells empty, so it always advances.
            enters(at + side, side, absent, ahead, -one, other)
            enters(at - side, -side, absent, ahead, one, -other)

    def add_detour_labels(self, detours: list[tuple[Port, Port]]) -> None:
        """Each detour carries its number, in binary, across every boundary between two cells.

        A label's first literal says that some detour crosses the boundary, and the rest say which.
        A cell makes equal the two boundaries that a ray through it would join, so a port's label is
        carried along the real path. That can neither hit nor turn round, so it ends at the one
        other port with that label. For a solution, label its detours and leave all else zero.
        """
        atom, add, width = self.atom, self.formula.add, self.width
        bits = (len(detours) - 1).bit_length()
        joins = self._joins()
        same = self._always_joined(joins)
        labels: dict[int, list[int]] = {}

        def label(boundary: int) -> list[int]:
            if (run := same.get(boundary, boundary)) not in labels:
                labels[run] = [self.formula.variable() for _ in range(1 + bits)]
            return labels[run]

        numbers = {port: number for number, ends in enumerate(detours) for port in ends}
        for port, (at, step) in self.entry.items():
            on = self.switch[port] if port in numbers else FALSE
            boundary, number = self._boundary(at, step), numbers.get(port, 0)
            code = [on, *(on if number >> bit & 1 else FALSE for bit in range(bits))]
            known = labels.setdefault(same.get(boundary, boundary), code)
            self.formula.equate(TRUE, known, code)
            for front in (at + step, at + step - self.across[step], at + step + self.across[step]):
                add(-on, -atom[front])
        for at in self.inside:
            for step in (1, -1, width, -width):
                crossed, side = label(self._boundary(at, -step))[0], self.across[step]
                add(-crossed, -atom[at + step])
                add(-crossed, -atom[at + step - side], -atom[at + step + side])
        for when, one, other in joins:
            self.allowance.check()
            if when != TRUE:
                left, right = label(one), label(other)
                # Where no detour crosses on one side, it is enough that none does on the other.
                compared = 1 if FALSE in (left[0], right[0]) else len(left)
                self.formula.equate(when, left[:compared], right[:compared])

    def _boundary(self, at: int, step: int) -> int:
        return 2 * at + step  # the sum of its two cells, which no other neighbours have

    def _joins(self) -> list[tuple[int, int, int]]:
        """Each way through a cell: the literal under which it is taken, and its two boundaries."""
        joins = []
        for at in sorted(self.inside):
            corners = []
            for down in (self.width, -self.width):
                for right in (1, -1):
                    if (corner := self.atom[at + down + right]) != FALSE:
                        corners.append(corner)
                        joins.append(
                            (corner, self._boundary(at, -down), self._boundary(at, -right))
                        )
            straight = -corners[0] if corners else TRUE
            if len(corners) > 1:
                straight = self.formula.variable()
                self.formula.add(straight, *corners)
            for step in (1, self.width):
                joins.append((straight, self._boundary(at, -step), self._boundary(at, step)))
        return joins

    @staticmethod
    def _always_joined(joins: list[tuple[int, int, int]]) -> dict[int, int]:
        """For the boundaries that are certain to be joined, the one whose label they share."""
        leader: dict[int, int] = {}

        def first(boundary: int) -> int:
            while boundary in leader:
                boundary = leader[boundary]
            return boundary

        for when, one, other in joins:
            if when == TRUE and first(one) != first(other):
                leader[first(other)] = first(one)
        return {boundary: first(boundary) for boundary in leader}
