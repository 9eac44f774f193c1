"""Showing a box ambiguous without solving it: two layouts that give its table are proof."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import product

from boxsolve.blackbox.judge import fits
from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.ports import Layout, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.blackbox.rules import fire
from boxsolve.core.cells import Cell, all_cells, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.engines import SIMULATOR
from boxsolve.core.errors import Disagreement
from boxsolve.core.judging import Claim
from boxsolve.core.limits import Allowance
from boxsolve.solvers.run import SolverRun


def key_and_rival(key: Layout, box: Box, settings: Settings) -> Claim[BoxAnswer] | None:
    """The key and a solution one step from it, if there is one."""
    for rival in near_rivals(box, key, settings.allowance()):
        proved = "that the key and a layout one step from it both give the table"
        return Claim(BoxAnswer((key, rival)), SIMULATOR, proved)
    return None


def near_rivals(box: Box, key: Layout, allowance: Allowance) -> Iterator[Layout]:
    """The solutions that differ from the key by one atom moved, added or removed, if it is right.

    A ray can change only where it looks, so few cells are tried and few rays fired for each.
    """
    table, cells = box.table, set(all_cells(box.rows, box.cols))

    def wrong(atoms: set[Cell], ports: Iterable[Port]) -> Iterator[Port]:
        return (
            p for p in ports if fire(box.rows, box.cols, atoms, p, box.rules).outcome != table[p]
        )

    def in_sight(atoms: set[Cell], port: Port) -> set[Cell]:
        path = fire(box.rows, box.cols, atoms, port, box.rules).path
        return {near for r, c in path for near in product((r - 1, r, r + 1), (c - 1, c, c + 1))}

    if not fits(box, key):
        return
    watchers = defaultdict(list)
    for port in table:
        for cell in in_sight(set(key), port):
            watchers[cell].append(port)
    for lifted in [*([atom] for atom in key), []]:
        rest = set(key).difference(lifted)
        disturbed = [port for atom in lifted for port in watchers[atom]]
        spoilt = list(wrong(rest, disturbed))
        if lifted and not spoilt and len(rest) >= box.least_atoms:
            yield tuple(sorted(rest))
        if len(rest) < box.most_atoms:
            places = cells.intersection(*(in_sight(rest, port) for port in spoilt))
            for cell in sorted(places.difference(key)):
                allowance.check()
                if not any(wrong(rest | {cell}, spoilt + disturbed + watchers[cell])):
                    yield tuple(sorted(rest | {cell}))


def accepted(layouts: tuple[Layout, ...], box: Box, settings: Settings) -> Claim[BoxAnswer]:
    """Raise `Disagreement` unless CP-SAT's model, given each layout, finds the table."""
    run, encoding = SolverRun("cpsat", settings), ENCODINGS.named(settings.encoding)
    encoded = encoding.encode(box, run.allowance)
    chosen = {layout: encoded.formula.variable() for layout in layouts}
    for layout, choice in chosen.items():
        for literal in encoded.excluding(layout):
            encoded.formula.add(-choice, -literal)
    for layout, choice in chosen.items():
        run.load(encoded.formula)
        run.solver.add([choice])
        if not run.solver.solve(run.allowance):
            raise Disagreement(f"cpsat rejects a solution that replays: {cell_names(layout)}")
    proved = "that its model accepts both layouts"
    return Claim(run.signed(BoxAnswer(layouts)), encoding.implementation, proved)
