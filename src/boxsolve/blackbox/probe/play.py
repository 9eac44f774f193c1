"""Advice on a position of the classic game, and whole games played by that advice."""

from functools import lru_cache
from math import comb

import numpy as np

from boxsolve.blackbox.engines import search
from boxsolve.blackbox.ports import Layout, Outcome, Port, port_cells
from boxsolve.blackbox.probe import proofs
from boxsolve.blackbox.probe.blank import blank_outcomes
from boxsolve.blackbox.probe.position import LOOK_AHEAD_LAYOUTS, Position, greedy_choices
from boxsolve.blackbox.probe.results import Probe
from boxsolve.blackbox.probe.sampling import SAMPLE, Sampler
from boxsolve.blackbox.probe.tracer import Tracer, tracer_of
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import Cell, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, LimitReached
from boxsolve.core.limits import Allowance

EXACT_BYTES = 360 * 10**6
"""The most that every layout of a shape may take. 8×8 with up to 5 atoms fits."""

_CHOICES = 5
_QUICK_SOLUTIONS, _QUICK_NODES = 5000, 300_000


def advise(box: Box, by: str, seed: int, allowance: Allowance) -> Probe:
    """Where the rays of a box leave its player."""
    tracer, table = _tracer(box), box.table
    fired = [port for port, end in table.items() if isinstance(end, str) or _before(box, port, end)]
    if _can_list(tracer, allowance):
        if not fired and tracer.population > LOOK_AHEAD_LAYOUTS:
            return _before_any_ray(box, tracer, by, allowance)
        position = Position.of(tracer, box, *tracer.fitting(tracer.wanted(box), allowance))
    elif (quick := search.solve(box, Settings(limit=_QUICK_SOLUTIONS), _QUICK_NODES)).complete:
        position = Position.of(tracer, box, tracer.rows_of(quick.solutions))
    else:
        sampler = Sampler(tracer, seed, allowance)
        position = sampler.opening(box.with_ports([]))
        for port in fired:
            position = sampler.after(position, port, table[port])
    return _probe(box, fired, position, by, allowance)


def play(box: Box, by: str, seed: int, allowance: Allowance) -> Probe:
    """The end of a game against a full table, which is read only at the ports that are fired."""
    tracer, table, fired = _tracer(box), box.table, []
    sampler = Sampler(tracer, seed, allowance)
    listed = _can_list(tracer, allowance)
    position = _opening(tracer) if listed else sampler.opening(_blank(tracer))
    while choices := (position := _widened(position, allowance)).choices(by == "points"):
        allowance.check()
        fired.append(port := choices[0].port)
        position = sampler.after(position, port, table[port])
    # The rays that were not fired may still contradict the one table that is left.
    if not len(position.chosen) or _table(position) != table:
        return advise(box, by, seed, allowance)
    return _probe(box, fired, position, by, allowance, proved=True)


def _before_any_ray(box: Box, tracer: Tracer, by: str, allowance: Allowance) -> Probe:
    """A blank box with too many layouts to look ahead, which therefore need not be listed."""
    outcomes, count = blank_outcomes(tracer, allowance), tracer.population
    choices = greedy_choices(tracer.ports, outcomes, count, by == "points")
    return Probe(
        puzzle=box,
        seen=box,
        by=by,
        fired=(),
        layouts=count,
        exact=True,
        settled=not choices,
        atoms=(),
        empty=(),
        chances=_even_chances(tracer),
        choices=tuple(choices[:_CHOICES]),
    )


def _even_chances(tracer: Tracer) -> dict[Cell, float]:
    """Before any ray all cells are alike, where a sample would show some as likelier."""
    counts = range(max(1, tracer.shape.least_atoms), tracer.shape.most_atoms + 1)
    holding = sum(comb(len(tracer.cells) - 1, atoms - 1) for atoms in counts)
    return dict.fromkeys(tracer.cells, holding / tracer.population)


def _tracer(box: Box) -> Tracer:
    return tracer_of(box.rows, box.cols, box.least_atoms, box.most_atoms)


def _before(box: Box, port: Port, other: Port) -> bool:
    ports = list(port_cells(box.rows, box.cols))
    return ports.index(port) < ports.index(other)


def _can_list(tracer: Tracer, allowance: Allowance) -> bool:
    size = tracer.population * (len(tracer.ports) + 2 * tracer.shape.most_atoms)
    return size <= min(EXACT_BYTES, allowance.bytes)


def _blank(tracer: Tracer) -> Box:
    return Box.from_table(tracer.shape.rows, tracer.shape.cols, tracer.shape.atom_count, {})


@lru_cache(maxsize=1)
def _opening(tracer: Tracer) -> Position:
    """Every layout, which takes a second and is kept for the next game."""
    blank = _blank(tracer)
    return Position.of(tracer, blank, *tracer.fitting(tracer.wanted(blank), Allowance(None, None)))


def _layout(position: Position) -> Layout:
    cells = position.tracer.cells
    return tuple(cells[n] for n in position.layouts[position.chosen[0]] if n < len(cells))


def _table(position: Position) -> dict[Port, Outcome]:
    """The first layout's table, on the simulator. The kernel's must be the same."""
    seen, tracer, layout = position.seen, position.tracer, _layout(position)
    table = dict(table_of(seen.rows, seen.cols, layout))
    traced = [tracer.outcome(*ray) for ray in enumerate(position.tables[position.chosen[0]])]
    if traced != list(table.values()) or not seen.table.items() <= table.items():
        raise Disagreement(f"the simulator and the kernel differ on {cell_names(layout)}")
    return table


def _widened(position: Position, allowance: Allowance) -> Position:
    """A sample that shows one table proves nothing, so a solver adds another if there is one."""
    if position.exact or not position.one_table:
        return position
    other = proofs.other_table(position.seen, _layout(position), allowance)
    if other is None:
        return position
    layouts = np.concatenate([position.layouts[position.chosen], position.tracer.rows_of([other])])
    return Position.of(position.tracer, position.seen, layouts, estimate=position.estimate)


def _probe(
    box: Box,
    fired: list[Port],
    position: Position,
    by: str,
    allowance: Allowance,
    proved: bool = False,
) -> Probe:
    """The position in full. `proved` says that a solver has already been asked for other tables."""
    size, cells = len(position.chosen), position.tracer.cells
    counts = dict(zip(cells, position.atom_counts().tolist(), strict=True))
    suspected = {cell: bool(count) for cell, count in counts.items() if size and count in (0, size)}
    chances = {cell: count / max(size, 1) for cell, count in counts.items()}
    sure, notes = list(suspected), []
    settled: bool | None = bool(size) and position.one_table
    if size:
        _table(position)
    if not position.exact:
        notes.append(f"the count, chances and choices are estimates, from {SAMPLE:,} layouts")
        sure, settled = [], None
        try:
            position = position if proved else _widened(position, allowance)
            settled = position.one_table
            for cell in proofs.certain(position.seen, suspected, allowance) if suspected else ():
                sure.append(cell)
        except LimitReached as limit:
            notes.append(f"{limit}, so more may be certain than was proved")
    return Probe(
        puzzle=box,
        seen=box.with_ports(fired) if len(position.seen.table) < len(box.table) else box,
        by=by,
        fired=tuple(fired),
        layouts=position.count,
        exact=position.exact,
        settled=settled,
        atoms=tuple(sorted(cell for cell in sure if suspected[cell])),
        empty=tuple(sorted(cell for cell in sure if not suspected[cell])),
        chances=chances if fired else _even_chances(position.tracer),
        choices=tuple(position.choices(by == "points")[:_CHOICES]),
        notes=tuple(notes),
    )
