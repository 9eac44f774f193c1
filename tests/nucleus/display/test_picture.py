from dataclasses import replace

from boxsolve import Chamber, ChamberResult, Particle, Rules, Verdict, solve
from boxsolve.drawing.shapes import GREEN, Disc, Text, flattened, scaled
from boxsolve.nucleus.display import picture
from boxsolve.nucleus.rules import replay
from tests.samples import CHAMBER


def shapes(board, kind):
    return [shape for shape in flattened(board) if isinstance(shape, kind)]


def cell_at(point):
    return int(point[1]) + 1, int(point[0]) + 1


def labels(plate):
    return {text.text: cell_at(text.at) for text in shapes(plate.board, Text)}


def test_the_question_shows_order_charge_par_and_budget():
    plate = picture.question(CHAMBER, solve(CHAMBER))
    emitters = dict(zip("ABCD", CHAMBER.emitters, strict=True))
    assert labels(plate) == {"−1": (4, 2), "+2": (3, 4), **emitters}
    assert (plate.facts, plate.notes, plate.moves) == ("5 × 5, par 5, budget 8", (), "")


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
    plate = picture.question(chamber)
    assert labels(plate) == {"+1": cell, "A": cell}
    number, letter = shapes(plate.board, Text)
    assert letter.at[1] < number.at[1] - 0.75 * number.size
    ring, particle = shapes(scaled(plate.board, picture.LEAST_CELL), Disc)
    assert ring.stroke == GREEN
    assert ring.radius - ring.width / 2 > particle.radius + particle.width / 2


def test_the_storyboard_follows_the_simulator():
    frames = picture.storyboard(solve(CHAMBER))
    assert [frame.facts[-1] for frame in frames] == list("DDDCB")
    seen = [(labels(frame)["−1"], labels(frame)["+2"]) for frame in frames]
    assert seen == replay(CHAMBER, "DDDCB")[1:]


def test_a_very_long_plan_shares_frames_and_skips_no_pulse():
    plan = "A" * 1001
    frames = picture.storyboard(ChamberResult(puzzle=CHAMBER, verdict=Verdict.FAIR, plan=plan))
    assert len(frames) <= 200
    assert sum(frame.facts.count("A") for frame in frames) == len(plan)


def test_the_example_shows_what_its_caption_says():
    before, after = (
        {text.text: cell_at(text.at) for text in shapes(half.drawing, Text)}
        for half in picture.example().board.shapes
    )
    assert (before["A"], before["−1"], after["−1"]) == ((1, 1), (3, 3), (3, 2))
    assert (before["+2"], after["+2"]) == ((3, 1), (4, 1))
    assert after["−3"] == before["−1"]
