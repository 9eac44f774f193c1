"""The page's scripts are another statement of the rules, so they are held against the reference."""

import json
import random
from dataclasses import replace
from functools import partial
from itertools import accumulate

from boxsolve import Box, check, register_variant, solve
from boxsolve.blackbox.explain.names import port_name
from boxsolve.blackbox.formats import json_form as box_formats
from boxsolve.blackbox.ports import BoxRules, port_cells
from boxsolve.blackbox.rules import fire
from boxsolve.core.cells import all_cells
from boxsolve.nucleus.formats import json_form as chamber_formats
from boxsolve.nucleus.rules import is_won, pulse
from boxsolve.nucleus.shapes import PRESETS, Shape
from tests.samples import ALL_RULES, BOX, CHAMBER, random_box, random_chamber

# Crowded and thin chambers are where the order of moves and the edges matter.
SHAPES = [*PRESETS.values(), Shape(4, 4, 8, 3, 1), Shape(1, 9, 3, 2, 0), Shape(9, 3, 5, 12, 2)]

PLAY_CHAMBERS = """text => JSON.stringify(JSON.parse(text).map(([chamber, plan]) =>
    [...plan].map((_, last) => {
        const state = stateAfter(chamber, plan.slice(0, last + 1));
        return [state, isWon(chamber, state)];
    })))"""

FIRE_RAYS = """text => JSON.stringify(JSON.parse(text).map(([box, layout]) => {
    const [ports, atoms] = [portsOf(box), new Set(layout.map(cellKey))];
    const rays = [...ports.values()].map((port) => fireRay(ports, atoms, port));
    const play = new BoxPlay({ puzzle: box, answer: { atoms: [] } });
    play.atoms = atoms;
    return [
        rays.map(({ outcome, path }) => [outcome.name ?? outcome, path]),
        wrongPorts(ports, atoms).map((port) => port.name),
        play.outcome === "solved",
    ];
}))"""


def test_pulses_agree_under_every_rule_option(play):
    rng = random.Random(8)
    cases, expected = [], []
    for rules in ALL_RULES:
        for shape in SHAPES * 50:
            chamber = random_chamber(rng, shape, rules)
            plan = "".join(rng.choices(chamber.letters, k=20))
            state, steps = chamber.start, []
            for letter in plan:
                state = pulse(chamber, state, letter)
                steps.append([state, is_won(chamber, state)])
            cases.append([chamber_formats.to_json(chamber), plan])
            expected.append(steps)
    assert any(won for steps in expected for _, won in steps)
    assert_agrees(play(CHAMBER), PLAY_CHAMBERS, cases, expected)


def test_pulses_and_hints_follow_a_variant_that_leaps_and_favours_a_side(play):
    def leap(chamber, cell, charge, emitter):
        across = 2 if charge == "+" else emitter[1] - cell[1]
        return cell[0] + (emitter[0] + cell[1]) % 3 - 1, cell[1] + across

    register_variant("nucleus", "page-leaps", leap)
    rng, chambers = random.Random(8), []
    while len(chambers) < 12:
        rules = replace(rng.choice(ALL_RULES), variant="page-leaps")
        if solve(chamber := random_chamber(rng, rules=rules), engine="reference").verdict.fit:
            chambers.append(chamber)
    plans = ["".join(rng.choices(chamber.letters, k=20)) for chamber in chambers]
    script = """plans => pack.entries.map((entry, place) => {
        const play = new ChamberPlay(entry);
        const states = [...plans[place]].map((_, last) =>
            stateAfter(play.chamber, plans[place].slice(0, last + 1)));
        const told = [];
        for (; !play.outcome; play.fire(told.at(-1)[5])) {
            told.push(...chamberHint(play).map(({ text }) => text));
        }
        return [states, shortestPlan(play.chamber, stateAfter(play.chamber, ""), 99), told.join()];
    })"""
    found = play(*chambers).run(script, plans)
    for chamber, plan, (states, shortest, told) in zip(chambers, plans, found, strict=True):
        ours = list(accumulate(plan, partial(pulse, chamber), initial=chamber.start))[1:]
        assert states == json.loads(json.dumps(ours))
        assert len(shortest) == solve(chamber, engine="reference").par
        assert "undefined" not in told


def test_rays_and_judgements_agree(play):
    rng = random.Random(8)
    cases, expected, rivals = [], [], 0
    for _ in range(500):
        rows, cols = rng.randint(1, 10), rng.randint(1, 10)
        count = rng.randint(0, min(rows * cols, 12))
        rules = BoxRules(reflection_first=rng.random() < 0.3)
        full = Box.from_atoms(rows, cols, random_box(rng, rows, cols, count).atoms, rules=rules)
        share = rng.choice([1, 1, 0.6, 0.1])
        table = {port: outcome for port, outcome in full.table.items() if rng.random() < share}
        box = Box.from_table(rows, cols, (rng.randint(0, count), count), table, rules=rules)
        atoms = set(full.atoms) ^ set(rng.choices(all_cells(rows, cols), k=rng.randint(0, 2)))
        rays = [fire(rows, cols, atoms, port, rules) for port in port_cells(rows, cols)]
        judged = check(box, atoms)
        rivals += judged.solved and atoms != set(full.atoms)
        cases.append([box_formats.to_json(box), sorted(atoms)])
        wrong = list(map(port_name, judged.wrong_ports))
        ends = [end if isinstance(end := ray.outcome, str) else port_name(end) for ray in rays]
        paths = [[end, ray.path] for end, ray in zip(ends, rays, strict=True)]
        expected.append([paths, wrong, judged.solved])
    assert rivals > 10, "right layouts other than the key must be among the cases"
    assert_agrees(play(BOX), FIRE_RAYS, cases, expected)


def assert_agrees(tab, script, cases, expected):
    # JSON text crosses to the browser far faster than Playwright's own encoding.
    found = json.loads(tab.page.evaluate(script, json.dumps(cases)))
    for case, theirs, ours in zip(cases, found, json.loads(json.dumps(expected)), strict=True):
        assert theirs == ours, case
