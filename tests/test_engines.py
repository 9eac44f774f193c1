"""The contract that every engine keeps, checked against the reference on seeded random puzzles.

Engines are called directly, so that it is their claims that are tested and not the replay.
"""

import random
from dataclasses import replace
from functools import cache
from itertools import combinations

import pytest

from boxsolve import (
    Box,
    BoxRules,
    Chamber,
    Particle,
    Rules,
    Settings,
    engine_names,
    register_encoding,
    register_variant,
)
from boxsolve.blackbox.engines import search
from boxsolve.blackbox.ports import HIT, REFLECTION
from boxsolve.core.cells import all_cells
from boxsolve.games import all_games, game_named
from boxsolve.jobs.register import load_engine
from boxsolve.nucleus.judge import wins
from boxsolve.nucleus.puzzle import MAX_EMITTERS
from boxsolve.nucleus.rules import replay
from tests.samples import ALL_RULES, random_box

OTHER_ENCODINGS = sorted(
    {name for game in all_games() for name in game.encodings.built_in} - {"lean"}
)
ENGINES = [
    *(pytest.param(name, "lean", id=name) for name in engine_names() if name != "reference"),
    *(pytest.param("cpsat", name, id=f"cpsat-{name}") for name in OTHER_ENCODINGS),
    pytest.param("sat", "textbook", id="sat-textbook"),
]
MOST_SOLUTIONS = 12
MOST_PULSES = 7


def leap(chamber, cell, charge, emitter):
    """A variant with no symmetry, whose step may be far, off the grid, or no step at all."""
    rng = random.Random(f"{cell} {charge} {emitter}")
    return rng.randint(0, chamber.rows + 1), rng.randint(1, chamber.cols)


register_variant("nucleus", "leap", leap)
RULES = dict(zip(["default", "held", "blocking", "both"], ALL_RULES, strict=True)) | {
    "rings_hold": Rules(variant="rings-hold"),
    "ties": Rules(variant="ties-by-column", vacated_cells_free=False),
    "leap": Rules(variant="leap", emitters_block=True),
}


def tiny_box(rng):
    rows, cols = rng.choice([(1, 1), (1, 2), (1, 6), (5, 1), (2, 2), (2, 5), (3, 3)])
    return random_box(rng, rows, cols, rng.randint(0, rows * cols))


def empty_or_full_box(rng):
    rows, cols = rng.randint(1, 4), rng.randint(1, 4)
    return random_box(rng, rows, cols, rng.choice([0, rows * cols]))


def plain_box(rng):
    return random_box(rng, rng.randint(3, 5), rng.randint(3, 5), rng.randint(1, 4))


def ranged_box(rng):
    box = random_box(rng, rng.randint(2, 4), rng.randint(3, 4), rng.randint(1, 4))
    least = rng.randint(0, 4)
    return replace(box, atom_count=(least, least + rng.randint(1, 2)))


def partial_box(rng):
    box = rng.choice([plain_box, ranged_box, tiny_box])(rng)
    share = rng.random()
    return box.with_ports([port for port in box.table if rng.random() < share])


def damaged_box(rng):
    """A few rays of a real table, one of them given another result."""
    box = rng.choice([plain_box, partial_box, partial_box])(rng)
    one, other = rng.sample(list(box.marks), 2)
    outcome = rng.choice([HIT, REFLECTION, other, other])
    table = {p: o for p, o in box.table.items() if not {p, o} & {one, outcome} - {HIT, REFLECTION}}
    return Box.from_table(box.rows, box.cols, box.atom_count, table | {one: outcome})


def reflecting_first_box(rng):
    """A table made under either rule, with some ports unfired, and played reflection-first."""
    box, rules = rng.choice([plain_box, ranged_box])(rng), BoxRules(reflection_first=True)
    if rng.random() < 0.8:
        box = Box.from_atoms(box.rows, box.cols, box.atoms, atom_count=box.atom_count, rules=rules)
    share = rng.choice([0.3, 0.7, 1])
    return replace(box.with_ports([p for p in box.table if rng.random() < share]), rules=rules)


BOXES = [
    tiny_box,
    empty_or_full_box,
    plain_box,
    ranged_box,
    partial_box,
    damaged_box,
    reflecting_first_box,
]


@cache
def solved_boxes(kind, count):
    boxes = [kind(random.Random(f"{kind.__name__} {n}")).without_key() for n in range(count)]
    solve = load_engine("blackbox", "reference")
    return [(box, set(solve(box, Settings(limit=None)).solutions)) for box in boxes]


def boxes_for(engine, encoding, kind):
    return solved_boxes(kind, 40)[: 12 if engine == "cpsat" and encoding != "lean" else 40]


def compare_boxes(engine, encoding, boxes):
    solve = load_engine("blackbox", engine)
    for box, truth in boxes:
        answer = solve(box, Settings(limit=MOST_SOLUTIONS, encoding=encoding))
        assert set(answer.solutions) <= truth, box
        assert len(set(answer.solutions)) == min(len(truth), MOST_SOLUTIONS), box
        assert answer.complete == (len(truth) < MOST_SOLUTIONS), box


@pytest.mark.parametrize("kind", BOXES)
@pytest.mark.parametrize(("engine", "encoding"), ENGINES)
def test_boxes_have_the_references_solutions(engine, encoding, kind):
    compare_boxes(engine, encoding, boxes_for(engine, encoding, kind))


@pytest.mark.parametrize("kind", BOXES)
def test_the_search_counts_the_references_solutions(kind):
    for box, truth in solved_boxes(kind, 40):
        assert search.count(box, Settings())[0] == len(truth), box


@pytest.mark.slow
@pytest.mark.parametrize("kind", BOXES)
@pytest.mark.parametrize("engine", ["sat", "search"])
def test_many_more_boxes(engine, kind):
    compare_boxes(engine, "lean", solved_boxes(kind, 400))


@pytest.mark.parametrize("engine", ["cpsat", "sat"])
def test_models_and_search_agree_beyond_the_references_reach(engine):
    rng, settings = random.Random(1), Settings(limit=20)
    for _ in range(15):
        box = random_box(rng, rng.randint(6, 9), rng.randint(6, 9), rng.randint(4, 8))
        box = box.with_ports([port for port in box.table if rng.random() < 0.9])
        ours = load_engine("blackbox", engine)(box.without_key(), settings)
        theirs = load_engine("blackbox", "search")(box.without_key(), settings)
        assert ours.complete == theirs.complete
        if ours.complete:
            assert box.atoms in ours.solutions
            assert set(ours.solutions) == set(theirs.solutions)


def any_chamber(rng, rules):
    """Cramped, so that particles meet. They may start on rings or emitters."""
    rows, cols = rng.choice(
        [(1, 2), (1, 6), (5, 1), (2, 3), (3, 3), (3, 4), (4, 4), (4, 4), (5, 5)]
    )
    cells = all_cells(rows, cols)
    walls = rng.sample(cells, rng.randint(0, len(cells) // 6))
    floor = [cell for cell in cells if cell not in walls]
    count = rng.randint(1, min(len(floor), 8 if len(cells) < 10 else 3))
    emitters = rng.randint(1, min(len(floor), MAX_EMITTERS if rng.random() < 0.1 else 4))
    chamber = Chamber(
        rows=rows,
        cols=cols,
        walls=walls,
        emitters=rng.sample(floor, emitters),
        rings=rng.sample(floor, rng.randint(count, min(len(floor), count + 1))),
        particles=[Particle(at, rng.choice("-+")) for at in rng.sample(floor, count)],
        rules=rules,
    )
    if rng.random() < 0.25:
        return chamber
    # Random rings can seldom be reached, so most boards have theirs where a walk ends.
    return replace(chamber, rings=replay(chamber, "".join(rng.choices(chamber.letters, k=6)))[-1])


@cache
def solved_chambers(rules, count):
    chambers = [any_chamber(random.Random(f"{rules} {n}"), rules) for n in range(count)]
    solve = load_engine("nucleus", "reference")
    return [(chamber, solve(chamber, Settings())) for chamber in chambers]


def chambers_for(engine, encoding, rules):
    count = 12 if engine == "cpsat" and encoding != "lean" else 40 if rules.variant else 100
    return solved_chambers(rules, 100)[:count]


def compare_chambers(engine, encoding, chambers):
    solve = load_engine("nucleus", engine)
    for chamber, truth in chambers:
        counting = truth.shortest_plans < 200
        settings = Settings(count_plans=counting, max_pulses=MOST_PULSES, encoding=encoding)
        answer = solve(chamber, settings)
        if not answer.complete:
            assert engine in ("cpsat", "sat"), chamber
            assert (answer.plan, answer.no_plan_within) == (None, MOST_PULSES), chamber
            assert truth.plan is None or len(truth.plan) > MOST_PULSES, chamber
        elif truth.plan is None:
            assert answer.plan is None, chamber
        else:
            assert answer.plan is not None, chamber
            assert len(answer.plan) == len(truth.plan), chamber
            assert wins(chamber, answer.plan), chamber
            assert not counting or answer.shortest_plans == truth.shortest_plans, chamber


@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
@pytest.mark.parametrize(("engine", "encoding"), ENGINES)
def test_chambers_have_the_references_par_and_plan_count(engine, encoding, rules):
    compare_chambers(engine, encoding, chambers_for(engine, encoding, rules))


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
@pytest.mark.parametrize("engine", ["sat", "search"])
def test_many_more_chambers(engine, rules):
    compare_chambers(engine, "lean", solved_chambers(rules, 1500))


@pytest.mark.slow
@pytest.mark.parametrize("kind", BOXES)
def test_more_boxes_in_integers(kind):
    compare_boxes("cpsat", "integer", solved_boxes(kind, 40)[12:])


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULES.values(), ids=RULES)
def test_more_chambers_in_integers(rules):
    compare_chambers("cpsat", "integer", solved_chambers(rules, 100)[12:50])


def ablations(game):
    ideas = game_named(game).encodings.named("lean").ideas
    return [some for size in range(len(ideas)) for some in combinations(ideas, size + 1)]


@pytest.mark.parametrize("without", ablations("blackbox"), ids="+".join)
def test_boxes_keep_their_solutions_without_any_of_leans_ideas(without, monkeypatch):
    monkeypatch.setattr(game_named("blackbox").encodings, "registered", {})
    register_encoding("blackbox", "less", without=without)
    for kind in BOXES:
        compare_boxes("sat", "less", solved_boxes(kind, 40)[:15])


@pytest.mark.parametrize("without", ablations("nucleus"), ids="+".join)
def test_chambers_keep_their_plans_without_any_of_leans_ideas(without, monkeypatch):
    monkeypatch.setattr(game_named("nucleus").encodings, "registered", {})
    register_encoding("nucleus", "less", without=without)
    for rules in RULES.values():
        compare_chambers("sat", "less", solved_chambers(rules, 100)[:15])


def test_the_random_puzzles_cover_every_kind_of_outcome():
    counts = {min(len(truth), 2) for kind in BOXES for _, truth in solved_boxes(kind, 40)}
    assert counts == {0, 1, 2}
    chambers = solved_chambers(ALL_RULES[0], 100)
    assert {None, 0, 1, 2, 3, 4} <= {t.plan if t.plan is None else len(t.plan) for _, t in chambers}
    assert any(len(chamber.particles) > 4 and truth.plan for chamber, truth in chambers)


@pytest.mark.parametrize("rules", [*ALL_RULES, RULES["rings_hold"]])
def test_search_agrees_where_states_are_too_many_to_number(rules):
    rng = random.Random(2)
    cells = all_cells(9, 9)
    for particles in (5, 8):
        chamber = Chamber(
            rows=9,
            cols=9,
            emitters=[(1, 1), (1, 9), (9, 5), (5, 4)],
            rings=cells[:particles],
            particles=[Particle(at, rng.choice("-+")) for at in rng.sample(cells, particles)],
            rules=rules,
        )
        chamber = replace(chamber, rings=replay(chamber, "ACDBCAD")[-1])
        truth = load_engine("nucleus", "reference")(chamber, Settings())
        answer = load_engine("nucleus", "search")(chamber, Settings())
        assert (answer.plan, answer.shortest_plans) == (truth.plan, truth.shortest_plans)
