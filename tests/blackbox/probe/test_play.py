"""`probe`, against brute force on the simulator."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations
from math import comb, log2
from random import Random

import pytest

import boxsolve
from boxsolve import Box, InvalidInput, LimitReached, Port
from boxsolve.blackbox.probe import play, proofs, sampling
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import all_cells
from boxsolve.core.limits import Allowance
from tests.samples import BOX, CHAMBER, SHIELDED


@cache
def every_table(rows, cols, least, most):
    cells = all_cells(rows, cols)
    layouts = (each for count in range(least, most + 1) for each in combinations(cells, count))
    return {layout: dict(table_of(rows, cols, layout)) for layout in layouts}


def fitting(box):
    tables = every_table(box.rows, box.cols, box.least_atoms, box.most_atoms)
    shown = box.table.items()
    return {layout: table for layout, table in tables.items() if shown <= table.items()}


def part_played(rng, rows, cols, least, most, rays):
    atoms = rng.sample(all_cells(rows, cols), rng.randint(least, most))
    box = Box.from_atoms(rows, cols, atoms, atom_count=(least, most))
    return box.with_ports(rng.sample(list(box.table), rays))


@pytest.fixture
def sampled(monkeypatch):
    """Treat every box as too large to list."""
    monkeypatch.setattr(play, "EXACT_BYTES", 0)
    monkeypatch.setattr(play, "_QUICK_SOLUTIONS", 1)


@pytest.mark.parametrize(
    "shape", [(4, 4, 3, 3), (3, 5, 0, 3), (1, 6, 2, 2), (3, 3, 7, 9), (9, 8, 2, 2), (2, 2, 0, 0)]
)
def test_everything_is_as_brute_force_finds(shape):
    rng = Random(1)
    for rays in (0, 1, 2, 3, 5, 8):
        box = part_played(rng, *shape, rays)
        found, fits = boxsolve.probe(box), fitting(box)
        counts = Counter(cell for layout in fits for cell in layout)
        cells = all_cells(box.rows, box.cols)
        assert (found.layouts, found.exact) == (len(fits), True)
        assert found.chances == {cell: counts[cell] / len(fits) for cell in cells}
        assert found.atoms == tuple(cell for cell in cells if counts[cell] == len(fits))
        assert found.empty == tuple(cell for cell in cells if not counts[cell])
        assert found.settled == (len({str(table) for table in fits.values()}) == 1)
        assert (found.next is None) == found.settled
        for choice in found.choices:
            parts = Counter(table[choice.port] for table in fits.values())
            shares = [part / len(fits) for part in parts.values()]
            assert len(parts) > 1
            assert choice.bits == pytest.approx(-sum(share * log2(share) for share in shares))
            assert choice.layouts_left == pytest.approx(len(fits) * sum(s * s for s in shares))
            assert choice.points == pytest.approx(2 - (parts["H"] + parts["R"]) / len(fits))


@pytest.mark.parametrize("by", ["rays", "points"])
def test_a_game_follows_the_advice_and_ends_once_it_is_settled(by):
    rng = Random(2)
    for _ in range(8):
        box = Box.from_atoms(5, 4, rng.sample(all_cells(5, 4), 3))
        game = boxsolve.probe(box, auto=True, by=by)
        for turn, port in enumerate(game.fired):
            assert boxsolve.probe(box.with_ports(game.fired[:turn]), by=by).next == port
        assert all(table == box.table for table in fitting(game.seen).values())
        assert game.settled
        assert game.points == sum(1 + isinstance(box.table[port], Port) for port in game.fired)


@pytest.mark.parametrize(
    "shape", [(4, 4, 3, 3), (5, 5, 0, 4), (3, 5, 1, 4), (1, 6, 2, 4), (3, 3, 7, 9), (9, 9, 2, 3)]
)
def test_a_blank_box_is_counted_by_symmetry_as_by_listing(shape, monkeypatch):
    tracer = play.tracer_of(*shape)
    counted = play.blank_outcomes(tracer, Allowance(None, None))
    assert counted.tolist() == play._opening(tracer).outcomes.tolist()
    monkeypatch.setattr("boxsolve.blackbox.probe.position.LOOK_AHEAD_LAYOUTS", 0)
    found = []
    for most_listed in (0, tracer.population):
        monkeypatch.setattr(play, "LOOK_AHEAD_LAYOUTS", most_listed)
        found.append(boxsolve.probe(play._blank(tracer), by="points"))
    assert found[0] == found[1]


def test_a_large_blank_box_favours_no_cell():
    found = boxsolve.probe(size=12, atoms=9)
    assert not found.exact and set(found.chances.values()) == {9 / 144}


def test_layouts_with_one_whole_table_settle_a_box():
    game = boxsolve.probe(SHIELDED, auto=True)
    assert game.settled
    assert game.layouts == len(boxsolve.solve(SHIELDED, limit=None).solutions) > 1


def test_a_key_is_never_looked_at():
    box = BOX.with_ports(list(BOX.table)[:3])
    lying = replace(box, atoms=tuple(all_cells(box.rows, box.cols)[: box.most_atoms]))
    assert boxsolve.probe(lying) == boxsolve.probe(box.without_key())
    assert boxsolve.probe(lying).puzzle.atoms is None


@pytest.mark.parametrize("auto", [False, True])
def test_a_table_that_nothing_gives_has_no_layouts(auto):
    box = Box.from_atoms(5, 5, [(1, 1), (2, 4), (4, 2)])
    fired = boxsolve.probe(box, auto=True).seen.table
    unfired = next(port for port, end in box.table.items() if end == "H" and port not in fired)
    found = boxsolve.probe(Box.from_table(5, 5, 3, box.table | {unfired: "R"}), auto=auto)
    assert (found.layouts, found.settled, found.next, found.atoms) == (0, False, None, ())


@pytest.mark.parametrize("count", [(4, 4), (2, 4)])
def test_a_sample_estimates_well_and_proves_what_it_calls_certain(count, request):
    rng = Random(3)
    boxes = [part_played(rng, 7, 7, *count, rays) for rays in (1, 2, 3)]
    truths = [boxsolve.probe(box) for box in boxes]
    request.getfixturevalue("sampled")
    estimates = [boxsolve.probe(box) for box in boxes]
    assert not estimates[0].exact
    assert "estimates" in estimates[0].notes[0]
    for found, truth in zip(estimates, truths, strict=True):
        assert found.layouts == pytest.approx(truth.layouts, rel=0.3)
        assert found.chances == pytest.approx(truth.chances, abs=0.12)
        assert (found.atoms, found.empty) == (truth.atoms, truth.empty)
        assert found.settled == truth.settled


def test_a_sample_of_one_proves_nothing(sampled, monkeypatch):
    monkeypatch.setattr(sampling, "SAMPLE", 1)
    found = boxsolve.probe(size=6, atoms=3)
    assert (found.settled, found.atoms, found.empty) == (False, (), ())
    assert found.next


def test_a_proof_that_is_cut_short_leaves_settled_unknown(sampled, monkeypatch):
    def tired(*_):
        raise LimitReached("the time limit was reached")

    monkeypatch.setattr(sampling, "SAMPLE", 1)
    monkeypatch.setattr(proofs, "other_table", tired)
    found = boxsolve.probe(size=6, atoms=3)
    assert (found.settled, found.atoms, found.empty) == (None, (), ())


def test_the_solver_finds_another_table_just_when_there_is_one():
    rng = Random(4)
    for rays in (2, 4, 6, 8, 10, 12):
        box = part_played(rng, 4, 4, 4, 4, rays)
        fits = fitting(box)
        other = proofs.other_table(box.without_key(), box.atoms, Allowance())
        rivals = [layout for layout, table in fits.items() if table != fits[box.atoms]]
        assert other in (rivals or [None])


def test_a_large_box_is_played_to_a_proved_end():
    box = Box.from_atoms(12, 12, Random(5).sample(all_cells(12, 12), 10))
    game = boxsolve.probe(box, auto=True)
    rivals = boxsolve.solve(game.seen, engine="sat", limit=None).solutions
    assert (game.settled, game.layouts) == (True, len(rivals))
    assert all(table_of(12, 12, layout) == box.table for layout in rivals)
    assert game.rays < 35


def test_the_most_crowded_box_can_be_counted():
    found = boxsolve.probe(size=50, atoms=1250)
    assert (found.layouts, found.exact, found.settled) == (comb(2500, 1250), False, False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({}, "a size and an atom count"),
        ({"box": CHAMBER}, "only a box"),
        ({"box": BOX, "size": 8}, "blank box"),
        ({"box": BOX, "by": "point"}, "did you mean 'points'"),
        ({"box": BOX, "path": "chances.pdf"}, ".svg or .png"),
        ({"size": 4, "atoms": 2, "auto": True}, "full table"),
    ],
)
def test_refusals(arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        boxsolve.probe(**arguments)
