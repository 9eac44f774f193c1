import random
import re
from collections import Counter
from dataclasses import replace

import pytest

import boxsolve
from boxsolve import Chamber, InvalidInput, LimitReached, Rules, check, explain, graph, hint
from boxsolve.core.cells import cell_name
from boxsolve.jobs.explain import printed_hints
from boxsolve.nucleus.explain import idea
from boxsolve.nucleus.explain.steps import narrate
from boxsolve.nucleus.puzzle import Particle
from boxsolve.nucleus.rules import aim, replay
from tests.nucleus.chambers import CORRIDOR, HUGE, fair_chambers
from tests.samples import CHAMBER


def test_the_steps_are_a_shortest_plan():
    for chamber in fair_chambers():
        explanation = explain(chamber)
        plan = "".join(step.letter for step in explanation.steps)
        judged = check(chamber, plan)
        assert explanation.complete and judged.solved and judged.pulses == judged.par
        assert [(step.before, step.after) for step in explanation.steps] == list(
            zip(judged.states, judged.states[1:], strict=False)
        )
        assert explanation.summary.startswith(f"{plan} wins in {len(plan)} pulses")


@pytest.mark.parametrize(
    ("particles", "changes", "obstacle", "words"),
    [
        ([((3, 3), "-")], {}, None, "1 is pulled left (a tie, so along its row) to r3c2."),
        ([((3, 2), "+")], {}, None, "1 is pushed down onto the ring at r4c2."),
        ([((4, 2), "-")], {}, None, "1 is pulled up off its ring to r3c2."),
        ([((1, 1), "+")], {}, None, "1 stands on A, so it stays."),
        ([((4, 2), "+")], {}, "edge", "1 is pushed down, but the edge keeps it on its ring."),
        ([((1, 3), "-")], {"walls": [(1, 2)]}, "wall", "the wall at r1c2 keeps it in place"),
        ([((1, 2), "-")], {"rules": Rules(emitters_block=True)}, "emitter", "emitter A at r1c1"),
        ([((1, 2), "+"), ((1, 4), "-")], {}, "particle", "but particle 1 at r1c3"),
        (
            [((1, 3), "-"), ((1, 4), "-")],
            {"rules": Rules(vacated_cells_free=False)},
            "vacated",
            "r1c3, which particle 1 has just left",
        ),
    ],
)
def test_each_fate_of_a_particle_is_told(particles, changes, obstacle, words):
    chamber = Chamber(
        rows=4, cols=4, emitters=[(1, 1)], rings=[(4, 2), (4, 4)], particles=particles, **changes
    )
    step = narrate(chamber, chamber.start, "A")
    assert words in step.text
    assert (step.moves[-1].blocked_by, step.moves[-1].tie) == (obstacle, "a tie" in words)


def test_a_particle_can_be_blocked_by_a_later_one_that_then_moves():
    chamber = replace(CORRIDOR, rings=[(1, 1), (1, 6)], particles=[((1, 2), "-"), ((1, 3), "-")])
    first, second = narrate(chamber, chamber.start, "B").moves
    assert (first.blocked_by, first.blocker, second.after) == ("particle", 2, (1, 4))


def test_hints_agree_with_the_state_graph():
    rng, kinds = random.Random(3), set()
    for chamber in fair_chambers():
        states = graph(chamber)
        to_win, budget = states.nodes(data="distance_to_win"), states.graph["budget"]
        for length in (0, 1, 2, 3, 5, budget + 1):
            played = "".join(rng.choices(chamber.letters, k=length))
            route, given = replay(chamber, played), hint(chamber, played)
            lost = [n for n, state in enumerate(route) if not 0 <= to_win[state] <= budget - n]
            kinds.add(given.kind)
            if lost:
                assert (given.kind, given.findings["lost_at"]) == ("mistake", lost[0])
                assert f"lost at pulse {lost[0]} ({played[lost[0] - 1]})" in given.text
            elif to_win[route[-1]] == 0:
                assert given.kind == "solved"
            else:
                assert given.step.before == route[-1]
                assert to_win[given.step.after] + 1 == to_win[route[-1]]
                assert given.findings["pulses_to_win"] == to_win[route[-1]]
    assert kinds >= {"step", "mistake"}


def test_following_the_hints_wins_in_par():
    played = ""
    while (given := hint(CHAMBER, played)).kind == "step":
        played += given.step.letter
    assert (given.kind, played) == ("solved", "DDDCB")


def test_a_win_over_budget_is_a_loss():
    given = hint(replace(CORRIDOR, slack=1), "BABBB")
    assert (given.kind, given.findings["lost_at"]) == ("mistake", 2)
    assert "5 pulses is over the budget of 4" in given.text and "where B would" in given.text


def test_unfit_chambers_say_why():
    walled = replace(CORRIDOR, walls=[(1, 4)])
    assert (explain(walled).verdict, explain(walled).complete) == ("impossible", False)
    assert hint(walled, "AB").kind == "stuck"
    assert "nothing to play" in explain(replace(CORRIDOR, rings=[(1, 2)])).summary
    assert "par is 9, but it is 3" in explain(replace(CORRIDOR, par=9)).summary


def test_a_limit_gives_no_claim():
    explanation = explain(HUGE, time_limit=0.05)
    assert (explanation.verdict, explanation.steps) == ("unknown", ())
    with pytest.raises(LimitReached):
        hint(HUGE, time_limit=0.05)


@pytest.mark.parametrize("played", ["DZ", ["D"]])
def test_pulses_that_cannot_be_read(played):
    with pytest.raises(InvalidInput):
        hint(CHAMBER, played)


def test_what_the_idea_says_is_so():
    met = Counter()
    for chamber in fair_chambers():
        told, states = explain(chamber), graph(chamber)
        to_win, par = states.nodes(data="distance_to_win"), len(told.steps)

        def looks(state, rings=chamber.rings):
            return sum(min(abs(r - a) + abs(c - b) for a, b in rings) for r, c in state)

        for number, at, pulse in re.findall(
            r"Park particle (\d) at (\w+) .*? pulses? (\d+)", told.idea
        ):
            move = told.steps[int(pulse) - 1].moves[int(number) - 1]
            assert cell_name(move.before) == cell_name(move.after) == at
            met["parked"] += 1
        for one, other, pulse in re.findall(
            r"(\d) blocks particle (\d).*? pulses? (\d+)", told.idea
        ):
            assert told.steps[int(pulse) - 1].moves[int(other) - 1].blocker == int(one)
            met["blocked"] += 1
        for pulse in re.findall(r"Pulse (\d+) \(.\) looks wrong", told.idea):
            state = told.steps[int(pulse) - 1].before
            on_par = [after for after in states[state] if to_win[after] == to_win[state] - 1]
            assert min(map(looks, on_par)) > looks(state)
            met["wrong-looking"] += 1
        if tempting := re.search(r"([A-Z]) (is tempting|looks best)", told.idea):
            left = to_win[replay(chamber, tempting[1])[-1]]
            assert left != par - 1
            assert (f"takes {left + 1} pulses in all" in told.idea) == (left >= 0)
            met["dead" if left < 0 else "longer"] += 1
    assert met.keys() == {"parked", "blocked", "wrong-looking", "dead", "longer"}


def test_a_chamber_with_too_many_states_gets_no_claim_about_other_pulses(monkeypatch):
    monkeypatch.setattr(idea, "_MOST_STATES", 1)
    told = explain(CHAMBER).idea
    assert "Park" in told and "first pulse" not in told


def test_only_the_last_nudge_names_the_pulse():
    for chamber in fair_chambers():
        given = hint(chamber)
        assert given.nudges[2] == f"Fire {given.step.letter}."
        assert not re.search(r"Fire|par is", given.nudges[0] + given.nudges[1])
        assert len(set(given.nudges)) == 3


def test_printed_hints_give_the_idea_and_then_begin_the_plan():
    for chamber in fair_chambers():
        told = explain(chamber)
        gist, how, opening = printed_hints(chamber, boxsolve.Settings())
        plan, begun = told.findings["plan"], opening.removeprefix("Begin with ").rstrip(".")
        assert plan.startswith(begun) and len(plan) / 2 <= len(begun) < len(plan)
        assert not re.search(r"r\d+c\d+|pulse", gist)
        *parts, ending = how.split(". ")
        assert all(part in told.idea for part in parts)
        assert all(cell_name(cell) in ending for cell in told.steps[-1].after)
        assert ("moves away" in gist) == ("looks wrong" in told.idea)
    assert printed_hints(replace(CORRIDOR, walls=[(1, 4)]), boxsolve.Settings()) == ()


def leaping(chamber, cell, charge, emitter):
    """Two rows and one column toward the emitter, or away from it."""
    down, across = ((to > at) - (to < at) for at, to in zip(cell, emitter, strict=True))
    toward = 1 if charge == "-" else -1
    return cell[0] + 2 * toward * down, cell[1] + toward * across


@pytest.mark.parametrize("variant", ["rings-hold", "ties-by-column", "leaping"])
def test_every_sentence_is_true_under_a_variant(variant):
    boxsolve.register_variant("nucleus", "leaping", leaping)
    rng, unusual = random.Random(1), 0
    for plain in fair_chambers():
        chamber = replace(plain.without_key(), rules=replace(plain.rules, variant=variant))
        told = explain(chamber)
        assert told.findings["par"] == graph(chamber).graph.get("par")
        assert len(hint(chamber, "".join(rng.choices(chamber.letters, k=2))).nudges) == 3
        played = "".join(rng.choices(chamber.letters, k=8))
        walk = zip(replay(chamber, played), played, strict=False)
        for step in [*told.steps, *(narrate(chamber, *each) for each in walk)]:
            emitter = chamber.emitters[chamber.letters.index(step.letter)]
            for move, text in zip(step.moves, step.text.split(". ")[1:], strict=False):
                charge = chamber.particles[move.particle - 1].charge
                usual = move.aim == aim(move.before, charge, emitter)
                assert (f"by the rule {variant}" in text) != usual
                assert "stands on" not in text or move.before == emitter
                assert "tie," not in text
                row, col = move.before
                for cells, way in re.findall(r"(\d )?(up|down|left|right)\b", text.split("but")[0]):
                    row += int(cells or 1) * {"up": -1, "down": 1}.get(way, 0)
                    col += int(cells or 1) * {"left": -1, "right": 1}.get(way, 0)
                assert (row, col) == move.aim, text
                unusual += not usual
    assert unusual > 5


def test_a_variant_that_depends_on_the_start_is_refused_by_name():
    def homing(chamber, cell, charge, emitter):
        return aim(cell, charge, emitter) if cell[1] >= chamber.start[0][1] else cell

    boxsolve.register_variant("nucleus", "homing", homing)
    with pytest.raises(InvalidInput, match="cannot honour variant 'homing'"):
        hint(replace(CORRIDOR, rules=Rules(variant="homing")), "A")


def test_a_losing_pulse_gets_its_reason():
    assert hint(replace(CORRIDOR, slack=1), "BA").nudges == (
        "The board is lost. Look again at pulse 2.",
        "After pulse 2 (A), no win fits in the 2 pulses left.",
        "Go back to before pulse 2, and fire B.",
    )


def test_a_blocker_that_is_gone_by_the_end_of_the_pulse_is_said_to_move_later():
    particles, rings = [Particle((1, 1), "-"), Particle((1, 2), "-")], [(2, 1), (2, 2)]
    for walls, later in (([], ", which moves later in the pulse,"), ([(1, 3)], "")):
        chamber = Chamber(
            rows=2, cols=5, walls=walls, emitters=[(1, 5)], rings=rings, particles=particles
        )
        text = narrate(chamber, chamber.start, "A").text
        assert f"but particle 2 at r1c2{later} keeps it in place" in text
