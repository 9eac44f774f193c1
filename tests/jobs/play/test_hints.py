"""The page works out its own hints, so what they claim is checked here by other means."""

import json
import random
import re
from functools import cache
from itertools import combinations

import pytest

from boxsolve import Box, Port, generate, hint, probe, solve
from boxsolve.blackbox.formats.json_form import to_json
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
def tables():
    """Every layout of 5×5 with 3 atoms."""
    return {atoms: dict(table_of(5, 5, atoms)) for atoms in combinations(all_cells(5, 5), 3)}


def fitting(table, ports, atoms=(), dots=()):
    return [
        set(layout)
        for layout, other in tables().items()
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


def test_hints_lead_through_a_chamber_and_only_that_attempt_is_marked(play):
    tab = play(CHAMBER)
    tab.keys("DA")
    while tab.text("headline") != "Solved in 6 pulses!":
        tab.keys(re.search(r"Fire (\w)", tab.hint()[2])[1])
    assert tab.figures("best") == ["–"]
    tab.keys("rDDDCB")
    assert tab.figures("best") == ["5"]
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


def test_what_a_box_hint_cites_proves_what_it_says(play):
    rng = random.Random(5)
    boxes = [
        *generate("blackbox", preset="small", count=40, seed=1),
        *generate("blackbox", preset="small", count=40, seed=2, minimal=True),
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
        for layout in fitting(table, marked(marks, "look", "helper"), atoms, dots):
            assert (cell in layout) == (cell in box.atoms), texts
            assert layout.isdisjoint(marked(marks, "empty")), texts
        if wrong is None:
            for port in marked(marks, "look"):
                assert table_of(5, 5, atoms)[port] != table[port], "it is still to be explained"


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
            expected.append(told)
    assert {told.kind for told in expected} == {"step", "mistake"}
    for told, texts in zip(expected, run(play(CHAMBER), CHAMBER_HINTS, cases), strict=True):
        if told.kind == "step":
            assert tuple(texts) == told.nudges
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
