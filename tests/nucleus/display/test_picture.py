import random
from dataclasses import replace
from itertools import pairwise
from math import dist

import pytest

from boxsolve import Chamber, ChamberResult, Particle, Rules, Verdict, solve
from boxsolve.drawing.shapes import GREEN, RUST, WHITE, Disc, Lines, Text, flattened, scaled
from boxsolve.nucleus.display import picture
from boxsolve.nucleus.rules import replay
from boxsolve.nucleus.shapes import PRESETS
from tests.samples import ALL_RULES, CHAMBER, random_chamber


def shapes(board, kind):
    return [shape for shape in flattened(board) if isinstance(shape, kind)]


def cell_at(point):
    """The grid begins 0.15 of a cell into its picture."""
    return int(point[1] - 0.15) + 1, int(point[0] - 0.15) + 1


def labels(diagram):
    return {text.text: cell_at(text.at) for text in shapes(diagram.board, Text)}


def test_the_question_shows_order_charge_par_and_budget():
    diagram = picture.question(CHAMBER, solve(CHAMBER))
    emitters = dict(zip("ABCD", CHAMBER.emitters, strict=True))
    assert labels(diagram) == {"1": (4, 2), "2": (3, 4), **emitters}
    assert diagram.blanks == (5, 8)
    assert (diagram.facts, diagram.notes, diagram.moves) == ("5 × 5, par 5, budget 8", (), "")


def test_a_charge_is_a_sign_on_the_particle_and_no_part_of_its_number():
    lines = shapes(picture.question(CHAMBER).board, Lines)
    signs = [each.runs for each in lines if each.stroke in (WHITE, RUST)]
    assert [(cell_at(runs[0][0]), len(runs)) for runs in signs] == [((4, 2), 1), ((3, 4), 2)]


@pytest.mark.parametrize(
    "count, note",
    [(1, ""), (3, "; one of 3 shortest plans"), (None, "; other plans may be as short")],
)
def test_an_answer_says_when_other_plans_are_as_short(count, note):
    [diagram] = picture.answers(replace(solve(CHAMBER), shortest_plans=count), brief=True)
    assert diagram.facts == f"par 5{note}"


@pytest.mark.parametrize("rules", ALL_RULES)
def test_the_tips_about_moving_hold_under_every_rule_option(rules):
    rng, blocked = random.Random(6), 0
    for _ in range(200):
        chamber = random_chamber(rng, PRESETS["medium"], rules)
        for before, after in pairwise(replay(chamber, "ABCDDCBA")):
            for place, (old, new) in enumerate(zip(before, after, strict=True)):
                assert dist(old, new) <= 1 and new not in before[place + 1 :]
                blocked += old == new
    assert blocked > 100


def test_a_claimed_par_is_never_printed():
    wrong = replace(CHAMBER, par=9)
    assert picture.question(wrong, None).facts == "5 × 5"
    assert "par 5," in picture.question(wrong, solve(wrong)).facts


def test_each_unusual_rule_is_stated():
    [blocking] = picture.question(replace(CHAMBER, rules=Rules(emitters_block=True))).notes
    [closed] = picture.question(replace(CHAMBER, rules=Rules(vacated_cells_free=False))).notes
    assert blocking == "Emitters block particles."
    assert closed == "A cell just left stays closed for that pulse."


def test_things_that_share_a_cell_can_all_be_seen():
    cell = (2, 2)
    chamber = Chamber(
        rows=3, cols=3, emitters=[cell], rings=[cell], particles=[Particle(cell, "+")]
    )
    diagram = picture.question(chamber)
    assert labels(diagram) == {"1": cell, "A": cell}
    letter, number = shapes(diagram.board, Text)
    assert letter.at[1] < number.at[1] - 0.75 * number.size
    ring, particle = shapes(scaled(diagram.board, diagram.least_cell()), Disc)
    assert ring.stroke == GREEN
    assert ring.radius - ring.width / 2 > particle.radius + particle.width / 2


def test_the_storyboard_follows_the_simulator():
    _, *frames = picture.storyboard(solve(CHAMBER))
    assert [frame.facts[-1] for frame in frames] == list("DDDCB")
    seen = [(labels(frame)["1"], labels(frame)["2"]) for frame in frames]
    assert seen == replay(CHAMBER, "DDDCB")[1:]


def test_a_very_long_plan_shares_frames_and_skips_no_pulse():
    plan = "A" * 1001
    _, *frames = picture.storyboard(ChamberResult(puzzle=CHAMBER, verdict=Verdict.FAIR, plan=plan))
    assert len(frames) <= 200
    assert sum(frame.facts.count("A") for frame in frames) == len(plan)


def test_the_example_shows_what_its_caption_says():
    before, after = (
        {text.text: cell_at(text.at) for text in shapes(half.drawing, Text)}
        for half in picture.guide().example.board.shapes
    )
    assert (before["A"], before["1"], after["1"]) == ((1, 1), (3, 3), (3, 2))
    assert (before["2"], after["2"]) == ((3, 1), (4, 1))
    assert after["3"] == before["1"]


def test_the_worked_puzzle_goes_as_its_words_say():
    result = solve(picture._WORKED)
    assert (result.plan, result.shortest_plans) == ("AAB", 1)
    assert list(replay(picture._WORKED, "AAB")) == [
        ((1, 1), (3, 3)), ((1, 2), (3, 2)), ((1, 2), (3, 1)), ((2, 2), (2, 1))
    ]  # fmt: skip
