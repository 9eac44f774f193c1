import json
import math
import random
from dataclasses import replace
from fractions import Fraction
from functools import cache

import pytest

from boxsolve import Chamber, grade
from boxsolve.core.cells import MIRRORS
from boxsolve.core.grading import GRADES
from boxsolve.nucleus.formats.json_form import from_json
from boxsolve.nucleus.grade.difficulty import BOUNDARIES
from boxsolve.nucleus.rules import is_won, pulse, replay
from tests.nucleus.chambers import CORRIDOR, HUGE, fair_chambers
from tests.samples import CHAMBER


def naive_measures(chamber):
    """The definitions of docs/difficulty.md, by recursion on the simulator."""

    def looks(state):
        return sum(min(abs(r - y) + abs(c - x) for y, x in chamber.rings) for r, c in state)

    @cache
    def chance(state, left, leaning):
        if is_won(chamber, state) or not left:
            return Fraction(is_won(chamber, state))
        afters = [pulse(chamber, state, letter) for letter in chamber.letters]
        appeal = [
            Fraction(2) ** (looks(state) - looks(after)) * (after != state) if leaning else 1
            for after in afters
        ]
        wins = sum(a * chance(s, left - 1, leaning) for a, s in zip(appeal, afters, strict=True))
        return wins and wins / sum(appeal)

    def plans_from(state, left):
        if not left:
            yield ""
        for letter in chamber.letters if left else "":
            if chance(after := pulse(chamber, state, letter), left - 1, False):
                yield from (letter + rest for rest in plans_from(after, left - 1))

    par = next(n for n in range(99) if chance(chamber.start, n, False))
    budget = chamber.budget(par)
    routes = [replay(chamber, plan) for plan in plans_from(chamber.start, par)]

    def fewest(is_counted):
        return min(sum(map(is_counted, route, route[1:])) for route in routes)

    def unseats(before, after):
        pairs = zip(before, after, strict=True)
        return any(old in chamber.rings and new not in chamber.rings for old, new in pairs)

    firsts = [pulse(chamber, chamber.start, letter) for letter in chamber.letters]
    return {
        "par": par,
        "budget": budget,
        "shortest_plans": len(routes),
        "losing_first_moves": sum(not chance(state, budget - 1, False) for state in firsts),
        "bottlenecks": len(set.intersection(*(set(route[1:-1]) for route in routes))),
        "away_pulses": fewest(lambda before, after: looks(after) > looks(before)),
        "unseating_pulses": fewest(unseats),
        "random_win_chance": float(chance(chamber.start, budget, False)),
        "leaning_win_chance": float(chance(chamber.start, budget, True)),
    }


def test_the_measures_follow_their_definitions():
    for chamber in [CHAMBER, CORRIDOR, replace(CHAMBER, slack=0), *fair_chambers()]:
        expected, grading = naive_measures(chamber), grade(chamber)
        assert {name: grading.measures[name] for name in expected} == pytest.approx(expected)
        score = expected["par"] / 2 - math.log2(expected["leaning_win_chance"])
        assert grading.score == pytest.approx(score, abs=0.0051)
        assert grading.grade == GRADES[sum(grading.score >= least for least in BOUNDARIES)]


def test_a_corridor_worked_out_on_paper():
    measures = grade(replace(CORRIDOR, slack=0)).measures
    assert (measures["states"], measures["dead_share"], measures["bottlenecks"]) == (5, 0, 2)
    assert measures["random_win_chance"] == 1 / 8
    assert measures["leaning_win_chance"] == pytest.approx(0.8**3)


def test_mirror_images_and_other_letterings_grade_exactly_alike():
    rng = random.Random(1)
    for chamber in fair_chambers():
        grading = grade(chamber)
        for mirror in MIRRORS:
            twin = chamber.turned(mirror)
            twin = replace(twin, emitters=rng.sample(twin.emitters, len(twin.emitters)))
            assert replace(grade(twin), puzzle=chamber) == grading


def test_the_sample_spreads_over_the_grades():
    assert len({grade(chamber).grade for chamber in fair_chambers()} & set(GRADES)) >= 3


@pytest.mark.parametrize(
    ("changes", "verdict", "reason"),
    [
        ({"rings": [(1, 3)]}, "trivial", "Par is 1"),
        ({"rings": [(1, 2)]}, "trivial", "Par is 0"),
        ({"walls": [(1, 4)]}, "impossible", "No plan wins"),
    ],
)
def test_an_unfit_chamber_has_measures_and_no_grade(changes, verdict, reason):
    grading = grade(replace(CORRIDOR, **changes))
    assert (grading.verdict, grading.grade, grading.score) == (verdict, None, None)
    assert reason in grading.reasons[0]
    assert (grading.measures["random_win_chance"] == 0) == (verdict == "impossible")


def test_a_wrong_par_is_pointed_out_and_changes_no_score():
    grading = grade(replace(CHAMBER, par=4))
    assert (grading.verdict, grading.score) == ("mislabelled", grade(CHAMBER).score)
    assert "par is 4, but it is 5" in grading.reasons[-1]


@pytest.mark.parametrize("limit", [{"time_limit": 0.05}, {"memory_limit": 0.005}])
def test_too_many_states_are_unknown(limit):
    grading = grade(HUGE, **limit)
    assert (grading.verdict, grading.grade, grading.measures) == ("unknown", None, {})
    assert "limit" in grading.reasons[0]


def test_a_vast_budget_ends_when_the_chance_stops_growing():
    assert grade(replace(CORRIDOR, slack=10**9)).measures["random_win_chance"] == pytest.approx(1)


def test_counts_of_plans_can_pass_64_bits():
    chamber = Chamber(
        rows=6,
        cols=32,
        walls=[(2, col) for col in range(1, 32)],
        emitters=[(row, 32) for row in range(1, 7)],
        rings=[(1, 27)],
        particles=[((1, 1), "-")],
    )
    assert grade(chamber).measures["shortest_plans"] == 6**26


@pytest.mark.parametrize("file", ["nucleus.jsonl", "nucleus-long.jsonl"])
def test_outside_cases(shared, file):
    for case in map(json.loads, (shared / "cases" / file).read_text().splitlines()):
        grading = grade(from_json(case.pop("puzzle")))
        assert grading.verdict == case.pop("verdict")
        assert (grading.grade is not None) == grading.verdict.fit
        for name, value in case.items():
            expected = None if value is None else pytest.approx(value, rel=1e-9, abs=0)
            assert grading.measures.get(name) == expected
