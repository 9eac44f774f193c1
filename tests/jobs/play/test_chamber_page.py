"""Nucleus, played in a browser."""

import random
from dataclasses import replace

import pytest

from boxsolve import Rules, solve
from boxsolve.core.cells import MIRRORS
from boxsolve.nucleus.judge import wins
from boxsolve.nucleus.rules import replay
from tests.samples import CHAMBER, random_chamber

MIRRORED = CHAMBER.turned(MIRRORS[1])


def particles_after(chamber, plan):
    charges = {"-": "negative", "+": "positive"}
    return [
        f"Particle {number}, {charges[particle.charge]}, row {row}, column {col}"
        for number, (particle, (row, col)) in enumerate(
            zip(chamber.particles, replay(chamber, plan)[-1], strict=True), 1
        )
    ]


def test_a_win_is_scored_and_the_best_score_outlives_a_reload(play):
    tab = play(CHAMBER)
    assert tab.figures("shortest", "used", "budget", "best") == ["5", "0", "8", "–"]
    detour = "DADDCB"
    tab.keys(detour)
    assert tab.text("headline") == "Solved in 6 pulses!"
    assert tab.figures("best") == ["6"]

    tab.button("Restart").click()
    for letter in "DDDCB":
        tab.emitter(letter).click()
    assert tab.text("headline") == "Solved in 5 pulses!"
    assert "A new best!" in tab.text("detail")
    tab.keys("r" + detour)
    assert tab.figures("used", "best") == ["6", "5"]

    tab.page.reload()
    assert tab.figures("used", "best") == ["0", "5"]


def test_a_spent_budget_loses_for_good(play):
    tab = play(CHAMBER)
    tab.keys("A" * 7)
    assert tab.text("headline") == "1 pulse left."
    tab.keys("ADu")
    assert tab.text("headline") == "Out of pulses."
    assert tab.figures("used", "best") == ["8", "–"]
    tab.keys("rD")
    assert tab.times("moves", "outcome", "solved") == [
        ("8", "lost", "false"),
        ("1", "unfinished", "false"),
    ]


def test_the_last_pulse_of_the_budget_can_win_and_undo_gives_a_pulse_back(play):
    tab = play(replace(CHAMBER, slack=0))
    tab.keys(["u", "d", "a", "b", "u", "Control+z"])
    assert tab.labels(".floor .particle") == particles_after(CHAMBER, "D")
    tab.keys("ddcb")
    assert tab.figures("used", "budget", "best") == ["5", "5", "–"], "so it earns no best score"
    assert tab.page.locator("#help-note").is_visible()
    assert tab.times("moves", "outcome", "undos") == [("7", "solved", "2")]


def test_rule_options_come_from_the_puzzle(play):
    rng = random.Random(8)
    while True:
        chamber = random_chamber(rng, rules=Rules(emitters_block=True, vacated_cells_free=False))
        result = solve(chamber)
        plan = result.plan
        if result.verdict.fit and not wins(replace(chamber, rules=Rules()), plan):
            break
    tab = play(chamber)
    assert "an emitter blocks" in tab.text("rule-notes")
    tab.keys(plan)
    assert tab.text("headline") == f"Solved in {len(plan)} pulses!"


def test_seeing_the_solution_marks_every_later_attempt(play):
    tab = play(CHAMBER)
    tab.keys("A" * 8 + "rA")
    tab.button("Solution").click()
    tab.button("Cancel").click()
    assert tab.times("saw_solution") == [("false",), ("false",)]

    tab.show_solution()
    assert tab.page.locator("button.slot").all_text_contents() == ["", *"DDDCB"]
    tab.page.clock.run_for(6000)
    assert tab.labels(".floor .particle") == particles_after(CHAMBER, "DDDCB")
    tab.keys(["ArrowLeft", "B"])
    assert tab.labels(".floor .particle") == particles_after(CHAMBER, "DDDC")
    tab.keys("s")
    assert tab.labels(".floor .particle") == particles_after(CHAMBER, "A")

    tab.page.reload()
    tab.keys("rDDDCB")
    assert tab.figures("used", "best") == ["5", "–"]
    assert tab.times("outcome", "saw_solution") == [
        ("lost", "false"),
        ("unfinished", "false"),
        ("restarted", "true"),
        ("solved", "true"),
    ]


def test_new_game_and_the_choice_of_size(play):
    wide = replace(CHAMBER, cols=6, name="wide")
    tab = play(replace(CHAMBER, name="first"), wide, replace(MIRRORED, name="second"))
    tab.keys("DDDCB")
    tab.button("New game").click()
    assert (tab.text("name"), tab.text("place")) == ("wide", "2 of 3")
    tab.keys("nDDnn")
    assert tab.text("name") == "wide", "an unsolved puzzle comes before a solved one"
    tab.page.get_by_label("Size").select_option("Small, 5×5")
    assert (tab.text("name"), tab.figures("used")) == ("second", ["2"])
    tab.page.get_by_label("Size").press("d")
    assert tab.figures("used") == ["3"], "the menu does not swallow an emitter's letter"
    tab.button("Puzzles").click()
    tab.button("first Best: 5 pulses").click()
    tab.page.reload()
    assert tab.text("name") == "first"


def test_particles_keep_to_their_cells_when_the_board_changes_size(play):
    tab = play(CHAMBER, reduced_motion="no-preference")
    sliding = """() => {
        const floor = document.querySelector(".floor");
        floor.getAnimations({ subtree: true });
        floor.style.setProperty("--cell", "20px");
        return [...floor.querySelectorAll(".particle")].flatMap((it) => it.getAnimations()).length;
    }"""
    assert tab.page.evaluate(sliding) == 0
    row, col = CHAMBER.start[0]
    floor, particle = (tab.page.locator(it).first.bounding_box() for it in (".floor", ".particle"))
    offset = particle["y"] - floor["y"], particle["x"] - floor["x"]
    assert offset == pytest.approx((20 * (row - 1), 20 * (col - 1)), abs=0.1)


def test_particles_slide_unless_less_motion_is_asked_for(play):
    tab = play(CHAMBER, reduced_motion="no-preference")
    moving = """() => {
        document.querySelector("button.emitter").click();
        return document.getAnimations().map((each) => each.effect.target.className);
    }"""
    assert "piece particle minus" in tab.page.evaluate(moving)
    tab.page.emulate_media(reduced_motion="reduce")
    tab.page.reload()
    assert tab.page.evaluate(moving) == []
