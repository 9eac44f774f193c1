"""Fixes of boxes, compared with trying every layout on the simulator."""

import json
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import combinations, permutations
from random import Random

import pytest

import boxsolve
from boxsolve import Box, InvalidInput, Port, fix
from boxsolve.blackbox.fix.retyping import Typed
from boxsolve.blackbox.shapes import rays_of
from boxsolve.core.cells import all_cells

BOX = Box.from_atoms(6, 6, [(1, 2), (3, 5), (5, 3)], name="Draft", extra={"author": "A"})
# The four outer atoms keep every ray from the middle.
HIDING = Box.from_atoms(7, 7, [(2, 2), (2, 5), (3, 3), (5, 2), (5, 5)])


@cache
def every_box():
    return [Box.from_atoms(4, 4, atoms) for atoms in combinations(all_cells(4, 4), 3)]


def solutions(box):
    return [each for each in every_box() if box.table.items() <= each.table.items()]


def typed(box, changes, key=None):
    """The box with other marks, or the error that they raise."""
    try:
        return Typed.of(replace(box, atoms=key)).box(box.marks | changes, key)
    except InvalidInput as error:
        return error


def ports_to_change(marks, box):
    """The least over every way of numbering the box's detours."""
    table = box.table
    detours = [ray for ray in rays_of(box) if not isinstance(table[ray], str)]
    numbers = {mark for mark in marks.values() if isinstance(mark, int)}
    letters = sum(marks[port] != end for port, end in table.items() if isinstance(end, str))

    def least(detours, numbers):
        if not detours:
            return 0
        ends = [marks[detours[0]], marks[table[detours[0]]]]
        return min(
            2 - ends.count(n) + least(detours[1:], numbers - {n}) for n in {-1, *numbers & {*ends}}
        )

    return letters + least(detours, numbers)


def assert_sound(found):
    assert found.fixes
    for each in found.fixes:
        result = boxsolve.solve(each.puzzle, engine="search")
        assert (result.verdict, result.solutions) == ("unique", (each.puzzle.atoms,))
        assert each.grade == boxsolve.grade(each.puzzle).grade
    assert len({each.puzzle.id for each in found.fixes}) == len(found.fixes)


@pytest.mark.parametrize("seed", range(24))
def test_the_fewest_ports_are_found_with_every_table_that_they_give(seed):
    rng = Random(seed)
    box = rng.choice(every_box())
    if seed % 3 == 0:
        box = box.with_ports(rng.sample(rays_of(box), len(rays_of(box)) - 3))
    slips = {port: rng.choice(["H", "R", 1, 2, 3]) for port in rng.sample(list(box.table), 3)}
    draft, marks = typed(box, slips), box.marks | slips
    assert not (isinstance(draft, Box) and solutions(draft))
    fired = [port for port, mark in marks.items() if mark is not None]
    tables = [each.with_ports(fired) for each in every_box()]
    costs = [(ports_to_change(marks, each), each.id, each) for each in tables]
    least = next(
        cost for cost, _, each in sorted(costs, key=lambda c: c[0]) if len(solutions(each)) == 1
    )
    found = fix(draft, count=99)
    assert_sound(found)
    assert found.proved_smallest
    expected = {id_ for cost, id_, each in costs if cost == least and len(solutions(each)) == 1}
    assert {each.puzzle.id for each in found.fixes} == expected
    for each in found.fixes:
        assert len(each.edits) == least
        assert marks | {edit.at: edit.to for edit in each.edits} == each.puzzle.marks


def test_swapped_ends_of_two_detours_are_two_edits():
    for one, other in permutations([port for port, mark in BOX.marks.items() if mark in (1, 2)], 2):
        if BOX.marks[one] != BOX.marks[other]:
            draft = typed(BOX, {one: BOX.marks[other], other: BOX.marks[one]})
            [best] = fix(draft, count=1).fixes
            assert (len(best.edits), best.puzzle.id) == (2, BOX.id)


def test_a_detour_with_one_end_left_blank_gets_it_back():
    [best] = fix(typed(BOX, {_detour(): None})).fixes
    assert [str(edit) for edit in best.edits] == [
        f"change {_detour()} from blank to {BOX.marks[_detour()]}"
    ]
    assert (best.puzzle.name, best.puzzle.extra) == ("Draft", {"author": "A"})


def _detour():
    return next(port for port, mark in BOX.marks.items() if mark == 1)


def test_a_port_is_suspected_before_a_key_that_fits_the_rest():
    draft = typed(BOX, {Port("top", 2): "R"}, BOX.atoms)
    result = boxsolve.verify(draft)
    assert result.verdict == "impossible"
    assert result.notes[0] == (
        "the key fits the other 23 ports, so suspect a slip in the table: change top 2 from R to H"
    )
    assert [each.puzzle for each in fix(draft).fixes] == [BOX]


def test_a_key_that_is_far_off_is_blamed_and_replaced():
    typed = json.loads(boxsolve.dumps(BOX.without_key())) | {"solution": "r2c2 r4c4 r6c1"}
    draft = boxsolve.loads(json.dumps(typed))
    assert "key is wrong" in boxsolve.verify(draft).notes[0]
    [best] = fix(draft).fixes
    assert (best.puzzle, str(*best.edits)) == (BOX, "change the key to r1c2 r3c5 r5c3")
    assert best.puzzle.extra == BOX.extra


def test_a_wrong_key_of_an_ambiguous_box_is_one_more_edit():
    found = fix(replace(HIDING, atoms=[(1, n) for n in range(1, 6)]), count=2)
    assert_sound(found)
    assert [edit.thing for edit in found.fixes[0].edits] == ["key", "atom"]


def test_one_port_that_makes_the_key_right_beats_a_new_key_and_a_ray():
    draft = Box.from_table(3, 3, 1, {Port("top", 1): "H"}, atoms=((1, 2),))
    found = fix(draft)
    assert [str(edit) for edit in found.fixes[0].edits] == ["change top 1 from H to R"]
    assert found.proved_smallest


@pytest.mark.parametrize("keyed", [True, False])
@pytest.mark.parametrize("seed", range(5))
def test_the_fewest_further_rays(seed, keyed):
    rng = Random(seed)
    whole = rng.choice([box for box in every_box()[::9] if len(solutions(box)) == 1])
    draft = whole.with_ports(rng.sample(rays_of(whole), 3))
    rivals = solutions(draft)
    assert len(rivals) > 1

    def fewest(box):
        others = [each.table for each in rivals if each != box]
        table = box.table
        for size in range(1, 9):
            for rays in combinations(rays_of(box), size):
                if all(any(other[ray] != table[ray] for ray in rays) for other in others):
                    return size
        return 99

    found = fix(draft if keyed else draft.without_key(), count=3)
    assert_sound(found)
    least = min(map(fewest, [whole] if keyed else rivals))
    assert found.proved_smallest
    for each in found.fixes:
        assert len(each.edits) == least == len(rays_of(each.puzzle)) - 3
        assert draft.table.items() < each.puzzle.table.items()
        assert not keyed or each.puzzle.atoms == whole.atoms


def test_the_shortest_moves_of_an_atom_come_first():
    atoms = set(HIDING.atoms)
    steps = {
        (at, to)
        for at in atoms
        for to in set(all_cells(7, 7)) - atoms
        if abs(at[0] - to[0]) + abs(at[1] - to[1]) == 1
        and boxsolve.solve(Box.from_atoms(7, 7, atoms ^ {at, to})).verdict == "unique"
    }
    found = fix(HIDING, count=len(steps) + 1)
    assert_sound(found)
    assert {(each.edits[0].at, each.edits[0].to) for each in found.fixes[:-1]} == steps != set()
    assert Counter(len(each.edits) for each in found.fixes) == {1: len(steps) + 1}
    assert fix(HIDING.without_key(), count=1).proved_smallest


def test_where_no_ray_can_tell_the_key_apart_an_atom_moves_too():
    found = fix(HIDING.with_ports(rays_of(HIDING)[:2]), count=2)
    assert_sound(found)
    assert {edit.action for edit in found.fixes[0].edits} == {"move", "show"}
    assert (found.proved_smallest, found.edits_at_least) == (False, 2)


@pytest.mark.parametrize("draft", [HIDING, typed(BOX, {Port("top", 2): "R"}), BOX.with_ports([])])
def test_without_time_for_the_search_a_greedy_fix_is_offered(draft, monkeypatch):
    monkeypatch.setattr("boxsolve.jobs.fix._SEARCH_SHARE", 0)
    found = fix(draft, count=2)
    assert_sound(found)
    assert (found.edits_at_least, found.stopped) == (1, "the time limit was reached")
    assert found.proved_smallest == (len(found.fixes[0].edits) == 1)


@pytest.mark.parametrize("seed", range(6))
def test_fixes_keep_to_a_reflection_first(seed):
    rules, rng = boxsolve.BoxRules(reflection_first=True), Random(seed)
    layouts = combinations(all_cells(4, 4), 4)
    boxes = [Box.from_atoms(4, 4, atoms, rules=rules) for atoms in layouts]
    # Two neighbours on an edge are what the rule is about.
    changed = [box for box in boxes if {(1, 1), (1, 2)} <= set(box.atoms)]
    tables = Counter(box.id for box in boxes)
    box = rng.choice([box for box in changed if (tables[box.id] > 1) == (seed % 3 == 0)])
    draft = [box, typed(box, {Port("top", 2): "H"}, box.atoms), box.with_ports([("top", 1)])][
        seed % 3
    ]
    found = fix(draft, count=2)
    assert found.fixes
    assert found.proved_smallest
    for each in found.fixes:
        assert each.puzzle.rules == rules
        assert boxsolve.solve(each.puzzle, engine="reference").solutions == (each.puzzle.atoms,)
    assert seed % 3 == 2 or len(found.fixes[0].edits) == 1
