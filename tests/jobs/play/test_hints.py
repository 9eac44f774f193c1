"""The page works out its own hints, so what they claim is checked here by other means."""

import json
import random
import re
from functools import cache
from itertools import combinations

import pytest

from boxsolve import Box, Port, generate, hint, probe, solve
from boxsolve.blackbox.formats.json_form import to_json
from boxsolve.blackbox.ports import STANDARD_RULES, BoxRules
from boxsolve.blackbox.rules import table_of
from boxsolve.core.cells import all_cells
from boxsolve.nucleus.formats.json_form import to_json as chamber_json
from tests.samples import ALL_RULES, BOX, CHAMBER, random_box, random_chamber, vast_chamber

BOX_HINTS = """text => JSON.stringify(JSON.parse(text).map(([puzzle, answer, position]) => {
    const play = new (answer.classic ? ClassicPlay : BoxPlay)({ puzzle, answer });
    play.restore(position);
    const nudges = answer.classic ? classicHint(play) : boxHint(play);
    const marks = [...(nudges[2].marks ?? [])].map(([key, mark]) => {
        const port = play.ports.get(key);
        return [mark, port ? [port.side, port.number] : cellOfKey(key)];
    });
    return [nudges.map(({ text }) => text), marks];
}))"""

CHAMBER_HINTS = """text => JSON.stringify(JSON.parse(text).map(([puzzle, answer, plan]) => {
    const play = new ChamberPlay({ puzzle, answer });
    play.plan = plan;
    return chamberHint(play).map(({ text }) => text);
}))"""


def run(tab, script, cases):
    return json.loads(tab.page.evaluate(script, json.dumps(cases)))


@cache
def tables(rules=STANDARD_RULES):
    """Every layout of 5×5 with 3 atoms."""
    return {atoms: dict(table_of(5, 5, atoms, rules)) for atoms in combinations(all_cells(5, 5), 3)}


def fitting(table, ports, atoms=(), dots=(), rules=STANDARD_RULES):
    return [
        set(layout)
        for layout, other in tables(rules).items()
        if all(other[port] == table[port] for port in ports)
        and set(atoms) <= set(layout)
        and set(dots).isdisjoint(layout)
    ]


def marked(marks, *kinds):
    found = [place for kind, place in marks if kind in kinds]
    return [Port(*place) if isinstance(place[0], str) else tuple(place) for place in found]


def test_hints_lead_through_a_box_and_earn_no_best_score(play):
    tab = play(BOX)
    tab.place([(3, 3)])
    assert "r3c3 is wrong" in tab.hint()[2]
    tab.place([(3, 3)])
    for _ in BOX.atoms:
        *earlier, move = tab.hint()
        [cell] = set(re.findall(r"r(\d)c(\d)", move))
        assert "r{}c{}".format(*cell) not in " ".join(earlier)
        assert tab.cell(*cell).get_attribute("data-hint") == "move"
        tab.keys("t")  # round again, which is free
        tab.place([cell])
    assert (tab.text("headline"), tab.figures("best")) == ("Solved!", ["–"])
    assert tab.times("outcome", "hints") == [("solved", "12")]


def test_hints_lead_through_a_chamber_and_are_counted_in_their_own_attempt(play):
    tab = play(CHAMBER)
    tab.keys("DA")
    while tab.text("headline") != "Solved in 6 pulses!":
        tab.keys(re.search(r"Fire (\w)", tab.hint()[2])[1])
    assert tab.figures("best") == ["–"]
    tab.keys("rDDDCB")
    assert tab.times("hints") == [("12",), ("0",)]


def test_hints_lead_through_a_classic_game_at_par(play):
    tab = play(BOX, classic=True)
    while (move := tab.hint()[2]) != "Press Guess.":
        if port := re.fullmatch(r"Fire the ray from (\w+ [rc]\d)\.", move):
            tab.port(port[1]).click()
        else:
            tab.place([re.search(r"r(\d)c(\d)", move).groups()])
    tab.keys("g")
    assert tab.text("detail").endswith("That is par.")
    assert tab.figures("best") == ["–"]


@pytest.mark.parametrize("reflection_first", [False, True])
def test_what_a_box_hint_cites_proves_what_it_says(play, reflection_first):
    rng, rules = random.Random(5), BoxRules(reflection_first=reflection_first)
    shape = {"preset": "small", "reflection_first": reflection_first, "count": 40}
    boxes = [
        *generate("blackbox", seed=1, **shape),
        *generate("blackbox", seed=2, minimal=True, **shape),
    ]
    stands = []
    for box in boxes * 3:
        empty = sorted(set(all_cells(5, 5)) - set(box.atoms))
        atoms, dots = rng.sample(box.atoms, rng.randint(0, 2)), rng.sample(empty, rng.randint(0, 6))
        wrong = rng.choice([None, None, rng.choice(empty), rng.choice(box.atoms)])
        if wrong in atoms + dots:
            wrong = None
        stands.append((box, atoms, dots, wrong))
    cases = [
        [
            to_json(box),
            {"atoms": box.atoms},
            {
                "atoms": atoms + [wrong] * (wrong is not None and wrong not in box.atoms),
                "dots": dots + [wrong] * (wrong in box.atoms),
                "ticks": [],
            },
        ]
        for box, atoms, dots, wrong in stands
    ]
    found = run(play(BOX), BOX_HINTS, cases)
    for (box, atoms, dots, wrong), (texts, marks) in zip(stands, found, strict=True):
        [cell], table = marked(marks, "move"), box.table
        assert cell == wrong or (wrong is None and cell in set(box.atoms) - set(atoms))
        for layout in fitting(table, marked(marks, "look", "helper"), atoms, dots, rules):
            assert (cell in layout) == (cell in box.atoms), texts
            assert layout.isdisjoint(marked(marks, "empty")), texts
        if wrong is None:
            assert_names_only_rays_that_the_atom_affects(box, cell, texts)
            so_far = table_of(5, 5, atoms, rules)
            if not any(so_far[port] != table[port] for port in marked(marks, "look")):
                without = table_of(5, 5, set(box.atoms) - {cell}, rules)
                affected = [port for port in table if without[port] != table[port]]
                assert all(so_far[port] == table[port] for port in affected), "one is unexplained"
        assert not re.search("could not|wrong port|from the answer", " ".join(texts))


def assert_names_only_rays_that_the_atom_affects(box, cell, texts):
    without = table_of(box.rows, box.cols, set(box.atoms) - {cell}, box.rules)
    # After "would" comes where the ray goes wrong, which is no ray to look at.
    told = " ".join([texts[0], texts[1].partition(" would ")[0], texts[2]])
    for side, number in re.findall(r"(top|right|bottom|left) [rc](\d+)", told):
        assert without[Port(side, int(number))] != box.table[Port(side, int(number))], texts


def test_hints_on_thinned_large_boxes_name_the_right_rays(play):
    tab = play(BOX)
    for box in generate("blackbox", preset="large", minimal=True, count=2, seed=2):
        atoms = []
        while len(atoms) < len(box.atoms):
            case = [to_json(box), {"atoms": box.atoms}, {"atoms": atoms, "dots": [], "ticks": []}]
            [(texts, marks)] = run(tab, BOX_HINTS, [case])
            [cell] = marked(marks, "move")
            assert cell in set(box.atoms) - set(atoms)
            assert_names_only_rays_that_the_atom_affects(box, cell, texts)
            atoms.append(cell)


def test_a_hint_that_comes_from_the_answer_says_so(play):
    box = BOX.with_ports([("top", 5)])  # one ray proves no second atom, and rules out no far one
    stand = {"dots": [], "ticks": []}
    cases = [
        [to_json(box), {"atoms": BOX.atoms}, {"atoms": it, **stand}] for it in ([(2, 4)], [(5, 1)])
    ]
    for texts, _ in run(play(BOX), BOX_HINTS, cases):
        assert "taken from the answer" in texts[0] and "taken from the answer" in texts[2]


def test_a_ray_that_could_fail_in_many_ways_is_told_in_full(play):
    script = """() => {
        const exits = [...attempt.play.ports.values()];
        return [fate(["H", "R", exits[0]]), fate(exits.slice(0, 2)), fate(["H", ...exits])];
    }"""
    assert play(BOX).run(script) == [
        "could only hit an atom, be reflected or come out at top c1",
        "could only come out at top c1 or top c2",
        "could only hit an atom or come out at one of 20 other ports, such as top c1",
    ]


def test_a_box_hint_is_worded_as_pythons(play):
    box = Box.from_atoms(4, 4, [(2, 3)]).with_ports([("left", 1)])
    case = [to_json(box), {"atoms": box.atoms}, {"atoms": [], "dots": [], "ticks": []}]
    [(texts, _)] = run(play(BOX), BOX_HINTS, [case])
    told = hint(box).nudges
    assert (texts[0], texts[1].split(".")[0]) == (told[0], told[1].split(".")[0])
    assert texts[2].lower().endswith(told[2].lower())


def test_a_classic_hint_asks_for_a_ray_exactly_while_the_box_is_unsettled(play):
    rng = random.Random(5)
    stands, cases = [], []
    for _ in range(80):
        box = random_box(rng, 5, 5, 3)
        game = probe(box, auto=True, by="points")
        fired = rng.sample(list(box.table), rng.randint(0, 14))
        answer = {"atoms": box.atoms, "classic": True, "par": game.points, "fired": game.fired}
        stands.append((box.table, fired))
        cases.append([to_json(box), answer, {"atoms": [], "dots": [], "ticks": [], "fired": fired}])
    settled = 0
    for (table, fired), (texts, marks) in zip(
        stands, run(play(BOX), BOX_HINTS, cases), strict=True
    ):
        left = [tables()[tuple(sorted(layout))] for layout in fitting(table, fired)]
        if texts[0].startswith("No more rays"):
            settled += 1
            assert all(other == table for other in left)
        else:
            [port] = marked(marks, "look")
            assert any(other[port] != table[port] for other in left)
    assert 10 < settled < 70


def test_a_hint_on_a_crowded_box_still_leads_to_an_atom(play):
    atoms = random.Random(1).sample(all_cells(50, 50), 130)
    box = Box.from_atoms(50, 50, atoms)
    case = [to_json(box), {"atoms": atoms}, {"atoms": atoms[:100], "dots": [], "ticks": []}]
    [(_, marks)] = run(play(BOX), BOX_HINTS, [case])
    assert marked(marks, "move")[0] in atoms[100:]


def test_chamber_hints_are_pythons(play):
    rng = random.Random(5)
    cases, expected = [], []
    while len(cases) < 200:
        chamber = random_chamber(rng, rules=rng.choice(ALL_RULES))
        if not (result := solve(chamber)).verdict.fit:
            continue
        strays = rng.choices(chamber.letters, k=rng.randint(0, 4))
        plan = (result.plan[: rng.randrange(result.par)] + "".join(strays))[: result.budget]
        if (told := hint(chamber, plan)).kind != "solved":
            answer = {"plan": result.plan, "budget": result.budget}
            cases.append([chamber_json(chamber), answer, plan])
            expected.append((told, len(plan) == result.budget))
    assert {told.kind for told, _ in expected} == {"step", "mistake"}
    for (told, spent), texts in zip(
        expected, run(play(CHAMBER), CHAMBER_HINTS, cases), strict=True
    ):
        if told.kind == "step":
            assert tuple(texts) == told.nudges
        elif spent:  # the page has no undo then, and asks for a restart
            assert (texts[0], texts[2][-7:]) == (told.nudges[0], told.nudges[2][-7:])
        else:  # Python may know a deeper cause than the pulses left
            assert tuple(texts[::2]) == told.nudges[::2]


@pytest.mark.slow
def test_a_chamber_too_large_to_search_is_not_called_lost(play):
    case = [chamber_json(vast_chamber()), {"plan": "ABC", "budget": 99}, "ABD"]
    assert run(play(CHAMBER), CHAMBER_HINTS, [case]) == [
        [
            "There are too many positions to search. Look again at pulse 3.",
            "Before pulse 3 (D), the board could still be won.",
            "Go back to before pulse 3, and fire C.",
        ]
    ]
