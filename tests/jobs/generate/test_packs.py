"""Packs of several games, grades or dates, and boards that are not checked."""

from datetime import date, timedelta
from itertools import pairwise

import pytest

import boxsolve
from boxsolve import InvalidInput, LimitReached, Shortfall, generate
from boxsolve.blackbox.generate.maker import draw
from boxsolve.blackbox.shapes import rays_of
from boxsolve.core.generating import Candidate
from boxsolve.core.grading import GRADES
from boxsolve.core.shapes import DrawOptions
from boxsolve.games import all_games
from boxsolve.jobs.generate.schedule import Schedule, evenly_rising

WEEK = "easy,easy,medium,medium,hard,hard,expert"


@pytest.mark.slow
def test_a_ramp_alternates_the_games_and_rises():
    pack = generate(
        "blackbox,nucleus", preset="classic5,medium", ramp="easy-expert", count=16, seed=1
    )
    gradings = [boxsolve.grade(puzzle) for puzzle in pack]
    assert [puzzle.game for puzzle in pack] == ["blackbox", "nucleus"] * 8
    assert [each.grade for each in gradings] == [grade for grade in GRADES for _ in range(4)]
    scores = [each.score for each in gradings]
    assert all(one <= other for one, other in zip(scores, scores[2:], strict=False))
    assert [puzzle.name for puzzle in pack[:3]] == ["Black Box 1", "Nucleus 2", "Black Box 3"]
    assert (pack[1].rows, pack.tried) == (6, 16 + pack.rejected.total())


def looks(puzzle):
    if puzzle.game == "nucleus":
        return puzzle.rows
    return puzzle.rows, puzzle.atom_count, None in puzzle.marks.values()


@pytest.mark.parametrize("order", [{"ramp": "easy-expert"}, {"week": WEEK, "start": "2027-01-04"}])
def test_shapes_vary_and_every_grade_fills_without_search(order):
    pack = generate("blackbox,nucleus", count=28, seed=1, **order)
    assert [boxsolve.grade(puzzle).grade for puzzle in pack] == [f["grade"] for f in pack.facts]
    assert {looks(chamber) for chamber in pack[1::2]} == {5, 6, 7}
    sizes, counts, unfired = map(set, zip(*map(looks, pack[::2]), strict=True))
    assert (len(sizes) > 3, len(counts) > 3, unfired, pack.searched) == (
        True,
        True,
        {False, True},
        0,
    )
    assert pack.tried == 28 + pack.rejected.total()
    scores = [facts["score"] for facts in pack.facts]
    assert all(a <= b for a, b in zip(scores, scores[2:], strict=False)) == ("ramp" in order)


def test_a_shape_that_is_given_is_kept_and_the_other_game_still_varies():
    pack = generate("blackbox,nucleus", ramp="easy-medium", atoms=4, count=8, seed=1)
    assert {looks(box) for box in pack[::2]} == {(8, 4, False)}
    assert {looks(chamber) for chamber in pack[1::2]} == {5, 6}


def test_sizes_still_vary_where_the_rays_are_to_be_minimal():
    pack = generate("blackbox", ramp="hard", minimal=True, count=2, seed=1)
    assert {looks(box) for box in pack} == {(8, 6, True), (7, 5, True)}


def test_a_ramp_takes_even_steps_through_scores_that_are_bunched():
    finds = [
        Candidate(None, n, {"grade": "hard", "score": (n / 100) ** 3 * 50}) for n in range(101)
    ]
    scores = [find.facts["score"] for find in evenly_rising(finds, 5)]
    assert [high - low for low, high in pairwise(scores)] == pytest.approx([10] * 4, abs=1)
    same = [Candidate(None, n, {"grade": "expert", "score": 7}) for n in range(9)]
    assert len({find.likeness for find in evenly_rising(same, 8)}) == 8


def test_a_ramp_crosses_a_gap_at_its_narrowest_and_repeats_no_score():
    drawn = [35.0, 35.1, 35.1, 35.9, 36.4, 49.2, 49.2, 49.2, 49.3, 49.4, 49.8, 49.8]
    finds = [
        Candidate(None, n, {"grade": "medium", "score": score}) for n, score in enumerate(drawn)
    ]
    scores = [find.facts["score"] for find in evenly_rising(finds, 6)]
    assert scores == [35.9, 36.4, 49.2, 49.3, 49.4, 49.8]


@pytest.mark.parametrize("count", range(2, 9))
def test_a_short_ramp_still_has_both_ends(count):
    schedule = Schedule(["nucleus"], count, ramp="easy-expert")
    grades = [GRADES.index(schedule.place(number).grade) for number in range(count)]
    assert (grades[0], grades[-1], grades) == (0, 3, sorted(grades))


@pytest.mark.parametrize(
    "options", [{}, {"ramp": "easy-medium"}, {"ramp": "easy", "size": 3, "atoms": 1}]
)
def test_progress_counts_to_the_number_asked_for(options):
    calls = []
    pack = generate("blackbox", count=2, seed=1, progress=lambda *at: calls.append(at), **options)
    assert (calls[-1], calls) == ((2, 2), sorted(calls))
    assert {total for _, total in calls} == {2}
    assert pack.repeatable


def test_a_ramp_says_when_the_clock_has_cut_its_spares_short(cli, monkeypatch):
    def draw_once(requirements, rng, allowance, batch):
        draw(requirements, rng, allowance, batch)
        raise LimitReached("the time limit was reached")

    line = "generate blackbox --preset small --ramp easy -n 1 --seed 1 -j 1"
    assert "another pack" not in cli(*line.split()).err
    monkeypatch.setattr("boxsolve.blackbox.generate.maker._EFFORT_A_DRAW", 0.003)
    monkeypatch.setattr("boxsolve.blackbox.generate.maker.draw", draw_once)
    ran = cli(*line.split())
    assert (ran.status, len(ran.objects), "may give another pack" in ran.err) == (0, 1, True)
    assert not generate("blackbox", preset="small", ramp="easy", seed=1).repeatable


def test_a_week_is_listed_from_monday_whatever_the_first_day(cli):
    line = f"generate blackbox --from 2028-02-26 --week {WEEK} --seed 1 -n 10 -j 2"
    boxes = cli(*line.split()).objects
    saturday = date(2028, 2, 26)
    assert [box["date"] for box in boxes] == [str(saturday + timedelta(n)) for n in range(10)]
    pack = generate("blackbox", start=saturday, week=WEEK.split(","), seed=1, count=9)
    assert [[list(at) for at in box.atoms] for box in pack] == [box["atoms"] for box in boxes[:9]]
    assert [boxsolve.grade(box).grade for box in pack] == ["hard", "expert", *WEEK.split(",")]


def test_each_lacking_grade_is_searched_for(monkeypatch):
    monkeypatch.setattr("boxsolve.blackbox.generate.maker._DRAWING_EFFORT", -1.0)
    monkeypatch.setattr("boxsolve.blackbox.generate.maker.draw", lambda *arguments: None)
    pack = generate("blackbox", ramp="easy-hard", count=3, seed=1)
    assert [boxsolve.grade(box).grade for box in pack] == ["easy", "medium", "hard"]
    assert pack.searched == 3


def test_a_day_that_cannot_be_filled_is_named_and_the_others_keep_their_dates():
    week = "easy,expert,easy,easy,easy,easy,easy"
    with pytest.raises(Shortfall, match="missing is expert Black Box, for 2027-01-05") as caught:
        generate("blackbox", size=3, atoms=1, start="2027-01-04", week=week, count=3, seed=1)
    assert [box.extra["date"] for box in caught.value.pack] == ["2027-01-04", "2027-01-06"]


def test_ctrl_c_keeps_the_puzzles_that_were_waiting_for_their_places(cli, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("boxsolve.nucleus.generate.maker.draw", interrupt)
    ran = cli("generate", "blackbox,nucleus", "-n", 6, "-j", 1)
    assert (ran.status, len(ran.objects)) == (130, 3)


def test_last_years_seed_draws_on_past_last_years_pack(monkeypatch):
    monkeypatch.setattr("boxsolve.blackbox.generate.maker._DRAWING_EFFORT", 0.06)
    both = generate("blackbox", grade="medium", count=60, seed=1)
    new = generate("blackbox", grade="medium", count=10, seed=1, exclude=both[:50])
    assert (both.searched, new.searched) == (0, 0)
    assert [box.id for box in new] == [box.id for box in both[50:]]


def test_unchecked_boxes_show_more_rays_of_the_same_layouts():
    few, more = (
        generate("blackbox", unchecked=True, rays=rays, density=0.1, count=20, seed=1)
        for rays in (4, 9)
    )
    for one, other in zip(few, more, strict=True):
        assert (len(rays_of(one)), len(rays_of(other)), len(one.atoms)) == (4, 9, 6)
        assert one.table.items() < other.table.items()
    assert "ambiguous" in {boxsolve.solve(box).verdict for box in few}


@pytest.mark.parametrize(("par", "allowed"), [("0-2", {0, 1, 2}), (9, {9}), (None, None)])
def test_unchecked_chambers(par, allowed):
    pack = generate("nucleus", unchecked=True, par=par, count=40, seed=1)
    pars = {boxsolve.solve(chamber, engine="reference").par for chamber in pack}
    assert pars == allowed if allowed else None in pars


def test_a_par_that_no_draw_has_ends_the_run(monkeypatch):
    monkeypatch.setattr("boxsolve.nucleus.generate.sampling._EFFORT_A_PAR", 0.01)
    with pytest.raises(Shortfall, match="random boards had the par"):
        generate("nucleus", unchecked=True, par=99)


@pytest.mark.parametrize("search", [False, True])
def test_checked_boxes_with_a_number_of_rays_are_unique(search, monkeypatch):
    if search:
        monkeypatch.setattr("boxsolve.blackbox.generate.maker._DRAWING_EFFORT", -1.0)
        monkeypatch.setattr("boxsolve.blackbox.generate.maker.draw", lambda *arguments: None)
    for box in generate("blackbox", preset="small", rays=6, count=4, seed=1):
        assert (len(rays_of(box)), boxsolve.solve(box, engine="cpsat").verdict) == (6, "unique")


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("blackbox,Black Box", {}, "once each"),
        ("blackbox,nucleus", {"preset": "small,small,large"}, "one for each game"),
        ("blackbox,nucleus", {"preset": "classic"}, "Nucleus: unknown preset"),
        ("blackbox", {"ramp": "expert-easy"}, "write easy-expert"),
        ("blackbox", {"ramp": "easy-hard-expert"}, "two grades"),
        ("blackbox", {"ramp": "easy-hard", "grade": "easy"}, "choose one"),
        ("blackbox", {"week": WEEK}, "first date"),
        ("blackbox", {"week": "easy,hard", "start": "2027-01-04"}, "seven grades"),
        ("blackbox", {"start": "4/1/2027"}, "such as 2027-01-04"),
        ("blackbox", {"start": "9999-12-31", "count": 2}, "past the year"),
        ("blackbox", {"unchecked": True, "grade": "easy"}, "may not be fit"),
        ("blackbox", {"rays": 5, "minimal": True}, "choose one"),
        ("blackbox", {"rays": 33}, "limit of 32"),
        ("blackbox", {"density": 10}, "from 0 to 1"),
        ("blackbox", {"density": 0.1, "atoms": 3}, "choose one"),
        ("nucleus", {"rays": 5}, "does not apply"),
    ],
)
def test_contradictions_are_refused(game, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        generate(game, **options)


@pytest.mark.parametrize("function", [boxsolve.hardest, boxsolve.census])
def test_work_on_every_board_of_a_shape_takes_no_par(function):
    with pytest.raises(InvalidInput, match="only for generate"):
        function("nucleus", par=5)


def test_type_checkers_are_told_of_every_shape_option():
    own = {name for game in all_games() for name in game.shapes.options}
    assert DrawOptions.__annotations__.keys() == own
