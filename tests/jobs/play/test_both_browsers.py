"""A tester's way through a pack, in Chromium and in Firefox."""

import csv
import random
import re
import time
from dataclasses import replace

import pytest

from boxsolve import Box, Rules, check, solve
from boxsolve.blackbox.ports import BoxRules
from boxsolve.core.cells import MIRRORS
from tests.jobs.play.test_store import VERSION_1, VERSION_2
from tests.samples import BOX, CHAMBER, SHIELDED, random_chamber

MIRRORED = CHAMBER.turned(MIRRORS[1])
PHONE = (360, 640)
WIN, LOSS = "DDDCB", "A" * 8


def text(tab, element):
    return tab.run("id => byId(id).textContent", element)


def in_sight(tab, selector):
    script = """selector => {
        const { top, bottom, height } = document.querySelector(selector).getBoundingClientRect();
        return height > 0 && top > -1 && bottom < innerHeight + 1;
    }"""
    return tab.run(script, selector)


def has_ended(tab):
    return tab.run("() => !byId('ending').hidden")


def cell(row, col):
    return f'[aria-label^="row {row}, column {col}:"]'


def labels(tab, selector):
    script = "selector => [...document.querySelectorAll(selector)].map((one) => one.ariaLabel)"
    return [label.split(":")[0] for label in tab.run(script, selector)]


def times(tab, *columns):
    rows = csv.DictReader(tab.run("() => timesCsv(pack, allAttempts())").splitlines())
    return [tuple(row[column] for column in columns) for row in rows]


def wait_for(tab, element, wanted):
    deadline = time.monotonic() + 60
    while (found := text(tab, element)) != wanted:
        assert time.monotonic() < deadline, found
        time.sleep(0.05)


def test_a_tester_who_solves_nothing_goes_through_the_pack_to_its_end(in_each_browser):
    tab = in_each_browser([CHAMBER, BOX, MIRRORED])
    seen = []
    for _ in range(3):
        assert not has_ended(tab)
        seen.append((text(tab, "game-title"), text(tab, "place")))
        tab.click("#new-game")
    assert seen == [("Nucleus", "1 of 3"), ("Black Box", "2 of 3"), ("Nucleus", "3 of 3")]
    assert (has_ended(tab), text(tab, "ending-tally")) == (True, "You solved 0 of 3 puzzles.")
    tab.click("#new-game")
    assert (has_ended(tab), text(tab, "place")) == (False, "1 of 3")


def test_a_pack_ends_though_its_last_puzzle_is_lost(in_each_browser):
    tab = in_each_browser([CHAMBER, MIRRORED])
    tab.keys(LOSS)
    assert not has_ended(tab)
    tab.keys("n" + LOSS)
    assert has_ended(tab)


def test_a_double_click_on_new_game_skips_no_puzzle(in_each_browser):
    tab = in_each_browser([CHAMBER.turned(mirror) for mirror in MIRRORS])
    tab.click("#new-game", times=2)
    assert text(tab, "place") == "2 of 4 · Small, 5×5"
    tab.click("#new-game")
    assert text(tab, "place") == "3 of 4 · Small, 5×5"


def test_a_restart_does_not_wipe_the_mark_of_a_hint(in_each_browser):
    tab = in_each_browser([CHAMBER, MIRRORED])
    tab.keys("tr")
    assert in_sight(tab, "#help-note")
    tab.keys(WIN)
    assert (text(tab, "headline"), text(tab, "figure-best")) == ("Solved in 5 pulses!", "–")
    tab.keys("nDur" + WIN)
    assert text(tab, "figure-best") == "5", "an undo tells the player nothing"


def test_a_hints_shading_outlasts_dots_and_its_move_is_made_with_either_tool(in_each_browser):
    tab = in_each_browser(Box.from_atoms(5, 5, [(3, 4)]).with_ports([("left", 2)]))
    tab.keys("tttm")
    shaded = labels(tab, '[data-hint="empty"]')
    assert len(shaded) > 1
    for name in shaded:
        tab.click(f'[aria-label^="{name}:"]')
        assert labels(tab, '[data-hint="empty"]') == shaded
    assert labels(tab, '[data-mark="ruled out"]') == shaded
    tab.click('[data-hint="move"]')
    assert (text(tab, "headline"), labels(tab, "[data-hint]")) == ("Solved!", [])


def test_with_dots_and_ticks_a_hinted_ray_is_fired_and_a_wrong_atom_lifted(in_each_browser):
    tab = in_each_browser(BOX, classic=True)
    tab.keys("mttt")
    tab.click('[data-hint="look"]')
    assert text(tab, "figure-points") in ("1", "2")
    tab = in_each_browser(BOX)
    tab.click(cell(3, 3))
    tab.keys("mttt")
    tab.click(cell(3, 3))
    assert text(tab, "figure-atoms") == "0 of 3"


def test_on_a_spent_chamber_the_hint_can_be_followed(in_each_browser):
    tab = in_each_browser(CHAMBER)
    tab.keys("DD" + "A" * 6 + "ttt")
    told = re.fullmatch(r"Restart, fire (.+) as before, and then fire (\w)\.", text(tab, "detail"))
    tab.keys("r" + told[1].replace(" ", "") + told[2] + "t")
    assert text(tab, "detail").startswith("Watch particle"), "the board can be won again"


def test_two_tabs_list_a_lost_attempt_once(in_each_browser):
    one = in_each_browser(CHAMBER)
    one.keys(LOSS)
    two = one.another()
    two.keys(WIN)
    wait_for(one, "figure-best", "5")
    time.sleep(0.3)  # so that the first tab has more time to record
    assert times(one, "outcome") == [("lost",), ("solved",)]


@pytest.mark.parametrize(
    ("store", "best", "outcomes"),
    [
        (VERSION_1, "5", ["lost", "solved", "unfinished"]),
        (VERSION_2, "6", ["restarted", "solved", "solved", "unfinished"]),
    ],
    ids=["version 1", "version 2"],
)
def test_scores_that_an_earlier_page_stored_are_kept(in_each_browser, store, best, outcomes):
    earlier = in_each_browser(CHAMBER)
    earlier.run("store => { Object.assign(localStorage, store); }", store)
    tab = earlier.another()
    wait_for(tab, "figure-best", best)
    assert [outcome for (outcome,) in times(tab, "outcome")][: len(outcomes)] == outcomes


def test_attempts_that_were_given_up_are_handed_back_with_their_times(in_each_browser):
    tab = in_each_browser([CHAMBER, MIRRORED])
    for keys in (LOSS + "r", "Dr", "Dn", "Ds"):
        tab.run("() => { attempt.clock.seconds += 100; }")
        tab.keys(keys)
    tab.click("#question-yes")
    rows = times(tab, "outcome", "saw_solution", "seconds")
    assert [(outcome, saw, float(seconds) // 100) for outcome, saw, seconds in rows] == [
        ("lost", "false", 1),
        ("restarted", "false", 1),
        ("unfinished", "false", 1),
        ("unfinished", "false", 1),
        ("unfinished", "true", 0),
    ]


def test_a_classic_guess_is_scored_against_the_nearest_right_layout(in_each_browser):
    twin = next(it for it in solve(SHIELDED, limit=None).solutions if it != SHIELDED.atoms)
    tab = in_each_browser(SHIELDED, classic=True)
    for atom in {*twin, (1, 1)} - {(6, 6)}:
        tab.click(cell(*atom))
    tab.keys("g")
    assert (text(tab, "headline"), text(tab, "figure-points")) == ("1 atom wrong.", "5")
    assert labels(tab, '[data-mark="missed atom"]') == ["row 6, column 6"]


def test_on_a_phone_a_puzzle_opens_at_its_rule_and_the_ending_hides_nothing(in_each_browser):
    changed = replace(CHAMBER, rules=Rules(vacated_cells_free=False))
    tab = in_each_browser([Box.from_atoms(12, 8, [(1, 1)]), changed], screen=PHONE)
    assert not in_sight(tab, "#new-game"), "the player has to scroll down to it"
    tab.click("#new-game")
    assert in_sight(tab, "#rule-notes")
    tab.keys(solve(changed).plan)
    assert all(in_sight(tab, part) for part in ("#status", ".controls", "#ending"))


def test_the_page_says_that_it_is_making_a_board_and_stays_alive(in_each_browser):
    tab = in_each_browser("nucleus", count=1)
    tab.run("() => openPuzzle(pack.entries.at(-1))")
    # Counted in pulses tried, since seconds depend on the machine. The board is a slow one to find.
    script = """async () => {
        let [seed, tried, most] = [3, 0, 0];
        Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
        const plain = pulse;
        pulse = (...given) => (tried++, plain(...given));
        byId("new-game").click();
        const [said, { port1, port2 }] = [byId("headline").textContent, new MessageChannel()];
        for (let before = 0; making; before = tried) {
            await new Promise((resume) => port2.postMessage((port1.onmessage = resume) && 0));
            most = Math.max(most, tried - before);
        }
        return [said, tried, most];
    }"""
    said, tried, most_at_once = tab.run(script)
    assert (said, text(tab, "name")) == ("Making a new board…", "Large 2")
    assert most_at_once < 10_000 < tried / 2


@pytest.mark.parametrize("variant", ["rings-hold", "ties-by-column"])
def test_a_variant_is_named_and_played(in_each_browser, variant):
    rng = random.Random(1)
    while True:
        plain = random_chamber(rng)
        result = solve(chamber := replace(plain, rules=Rules(variant=variant)), engine="reference")
        if result.verdict.fit and not check(plain, result.plan).solved:
            break
    tab = in_each_browser(chamber)
    assert re.match(f"Particles move by the variant {variant}. \\w+", text(tab, "rule-notes"))
    tab.keys(result.plan)
    assert text(tab, "headline") == f"Solved in {result.par} pulses!"


def test_a_reflection_first_is_named_and_played(in_each_browser):
    box = Box.from_atoms(4, 4, [(1, 1), (1, 2), (3, 4)], rules=BoxRules(reflection_first=True))
    tab = in_each_browser(box)
    assert "a reflection comes first" in text(tab, "rule-notes")
    for atom in box.atoms:
        tab.click(cell(*atom))
    assert text(tab, "headline") == "Solved!"
