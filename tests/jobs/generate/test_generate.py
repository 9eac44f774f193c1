"""`generate` and `hardest`. Engines that took no part in making a puzzle judge it."""

import json
import pickle
from collections import Counter
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
from scipy.stats import chisquare

import boxsolve
from boxsolve import Disagreement, InvalidInput, LimitReached, generate, hardest, solve
from boxsolve.blackbox.generate import disambiguation as repair
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.jobs.generate.pack import Shortfall
from boxsolve.nucleus.generate.boards import Boards
from tests.samples import ALL_RULES, CHAMBER

CENSUS = Path(__file__).parents[3] / "reports" / "census" / "nucleus.json"


def reference(puzzle):
    return solve(puzzle, engine="reference")


def census_of_small():
    [row] = [row for row in json.loads(CENSUS.read_text()) if row["name"] == "small-2"]
    return row


@pytest.fixture
def impatient(monkeypatch):
    """Give up, and turn to search, after little work, while the clock stays far away."""
    monkeypatch.setattr("boxsolve.jobs.generate.options._EFFORT_A_SECOND", 0.4 / 60)


@pytest.fixture
def searching(monkeypatch):
    """Turn to search as soon as a batch has found nothing."""
    for game in ("blackbox", "nucleus"):
        monkeypatch.setattr(f"boxsolve.{game}.generate.maker._DRAWING_EFFORT", 0.0)


@pytest.mark.parametrize("rules", ALL_RULES)
def test_chambers_are_fair_named_and_hold_their_par(rules):
    pack = generate("nucleus", count=30, seed=1, **vars(rules))
    assert [chamber.name for chamber in pack] == [f"Nucleus {n}" for n in range(1, 31)]
    assert pack.tried == 30 + pack.rejected.total()
    for chamber, facts in zip(pack, pack.facts, strict=True):
        assert chamber.rules == rules
        assert reference(chamber).verdict == "fair"
        assert chamber.par == facts["par"] == len(facts["plan"])


@pytest.mark.parametrize("atoms", [5, "2-6", 0])
def test_boxes_are_unique_and_hold_their_atoms(atoms):
    pack = generate("blackbox", size="4x5", atoms=atoms, count=12 if atoms else 1, seed=1)
    for box in pack:
        result = solve(box, engine="cpsat")
        assert (result.verdict, result.solutions) == ("unique", (box.atoms,))
    assert (len({len(box.atoms) for box in pack}) > 1) == (atoms == "2-6")


def test_a_crowded_box_is_repaired(searching):
    pack = generate("blackbox", size="10x10", atoms=16, count=2, seed=1)
    assert pack.searched
    assert [boxsolve.verify(box).verdict for box in pack] == ["unique", "unique"]


@pytest.mark.slow
@pytest.mark.parametrize(("size", "atoms"), [("12x12", 14), ("20x12", 15), ("16x16", 20)])
def test_large_crowded_boxes(size, atoms):
    [box] = generate("blackbox", size=size, atoms=atoms, seed=1, time_limit=None)
    assert solve(box, engine="cpsat", time_limit=None).verdict == "unique"


def test_plain_chambers_have_the_pars_of_the_census():
    census, pack = census_of_small(), generate("nucleus", preset="small", count=4000, seed=1)
    assert not pack.searched
    found, expected = Counter(min(chamber.par, 17) for chamber in pack), Counter()
    for par, boards in census["par_counts"].items():
        if int(par) >= 3:
            expected[min(int(par), 17)] += boards * len(pack) / census["fair"]
    assert chisquare([found[par] for par in expected], list(expected.values())).pvalue > 0.001
    assert len(pack) / pack.tried == pytest.approx(census["fair"] / census["boards"], rel=0.05)
    assert any(set(chamber.start) & set(chamber.rings) for chamber in pack)


@pytest.mark.parametrize(("par", "allowed"), [(6, {6}), ("5-7", {5, 6, 7}), ((1, 4), {3, 4})])
def test_par_or_a_range_of_it(par, allowed):
    assert {reference(c).par for c in generate("nucleus", par=par, count=40, seed=1)} == allowed


def test_a_rare_par_is_reached_by_search_and_the_pack_says_so(searching):
    pack = generate("nucleus", preset="medium", par=40, count=2, seed=1)
    assert [reference(chamber).par for chamber in pack] == [40, 40]
    assert pack.searched == 2


@pytest.mark.parametrize("rules", [ALL_RULES[0], ALL_RULES[3]])
@pytest.mark.parametrize("par", [None, "18+"])
def test_one_plan_and_nothing_idle(par, rules, request):
    if par:
        request.getfixturevalue("searching")
    options = {"par": par, "unique_plan": True, "no_idle": True, **vars(rules)}
    for chamber in generate("nucleus", count=4, seed=1, **options):
        assert reference(chamber).shortest_plans == 1
        for kind in ("walls", "emitters"):
            for gone in getattr(chamber, kind):
                rest = [cell for cell in getattr(chamber, kind) if cell != gone]
                assert reference(replace(chamber, **{kind: rest})).par != chamber.par


@pytest.mark.parametrize("search", [False, True])
@pytest.mark.parametrize("grade", ["easy", "hard"])
@pytest.mark.parametrize("game", ["blackbox", "nucleus"])
def test_a_grade_is_the_one_that_grade_gives(game, grade, search, monkeypatch):
    if search:
        monkeypatch.setattr(f"boxsolve.{game}.generate.maker._DRAWING_EFFORT", -1.0)
        monkeypatch.setattr(f"boxsolve.{game}.generate.maker.draw", lambda *arguments: None)
    pack = generate(game, grade=grade, count=2, seed=1)
    assert [boxsolve.grade(puzzle).grade for puzzle in pack] == [grade, grade]
    assert pack.searched == 2 * search


@pytest.mark.parametrize("option", ["minimal", "fewest"])
def test_every_ray_left_is_needed(option):
    pack = generate("blackbox", preset="small", count=3, seed=1, **{option: True})
    for box, facts in zip(pack, pack.facts, strict=True):
        assert solve(box, engine="cpsat").verdict == "unique"
        for port, end in box.table.items():
            fewer = box.with_ports(set(box.table) - {port, end})
            assert solve(fewer, engine="search").verdict == "ambiguous"
        assert facts.get("proved_fewest") == (option == "fewest" or None)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("blackbox", {"count": 150}),
        ("blackbox", {"count": 3, "size": 9, "atoms": 13, "minimal": True}),
        ("nucleus", {"count": 150}),
        ("nucleus", {"count": 6, "par": "24+"}),
    ],
)
def test_the_seed_alone_decides_the_pack(game, options, searching, monkeypatch):
    monkeypatch.setattr("boxsolve.jobs.generate.loop._EFFORT_ALONE", 0.01)
    pack = generate(game, seed=7, jobs=1, **options)
    assert generate(game, seed=7, jobs=3, **options) == pack
    shorter = options | {"count": 2}
    assert generate(game, seed=7, **shorter).puzzles == pack[:2]
    assert generate(game, seed=8, **shorter).puzzles != pack[:2]


def test_without_a_seed_the_pack_tells_which_was_used():
    pack = generate("nucleus", count=3)
    assert generate("nucleus", count=3, seed=pack.seed) == pack


def test_a_shape_that_runs_out_gives_each_puzzle_once():
    with pytest.raises(Shortfall, match="found 3 of 9: only repeats") as caught:
        generate("blackbox", size=3, atoms=1, count=9, seed=1)
    pack = pickle.loads(pickle.dumps(caught.value)).pack
    assert len({box.twin_id for box in pack}) == len(pack) == 3  # a corner, a side, the middle


@pytest.mark.parametrize(
    ("game", "shape"),
    [
        ("blackbox", {"size": 4, "atoms": 2}),
        ("nucleus", {"size": 3, "particles": 1, "emitters": 2, "walls": 0}),
    ],
)
def test_a_back_catalogue_and_its_twins_are_kept_out(game, shape, pack):
    old = generate(game, count=8, seed=1, **shape)
    disguised = [puzzle.turned(puzzle.symmetries[-1]).without_key() for puzzle in old]
    new = generate(game, count=8, seed=1, exclude=[pack(*disguised[1:]), disguised[0]], **shape)
    assert len({puzzle.twin_id for puzzle in [*old, *new]}) == 16
    assert new.rejected["excluded"] >= 8


def test_the_same_atoms_with_other_ports_fired_are_a_repeat():
    old = generate("blackbox", preset="small", seed=1, minimal=True)
    assert generate("blackbox", preset="small", seed=1)[0].atoms == old[0].atoms
    assert generate("blackbox", preset="small", seed=1, exclude=old)[0].atoms != old[0].atoms


def test_an_impossible_par_ends_the_run_which_says_how_near_it_came(impatient, monkeypatch):
    monkeypatch.setattr("boxsolve.nucleus.generate.maker._EFFORT_A_CLIMB", 0.05)
    with pytest.raises(Shortfall, match=r"longest par reached was \d\d;.* that no plan wins"):
        generate("nucleus", par=census_of_small()["max_par"] + 1, seed=1)


def test_a_uniform_run_never_searches(impatient):
    with pytest.raises(Shortfall) as caught:
        generate("nucleus", par=30, uniform=True, seed=1)
    assert generate("nucleus", par=30, seed=1).searched
    assert not caught.value.pack


def test_the_clock_ends_a_run_too():
    with pytest.raises(Shortfall, match="time limit"):
        generate("blackbox", size=30, atoms=90, time_limit=0.05, seed=1)


def test_drawing_and_search_share_one_time_limit(monkeypatch):
    now = [0]

    def slowly(requirements, rng, allowance, batch):
        while batch.effort < 3:
            now[0] += 10
            allowance.check()
            batch.effort += 1

    monkeypatch.setattr("boxsolve.core.limits.monotonic", lambda: now[0])
    for work in ("draw", "search"):
        monkeypatch.setattr(f"boxsolve.nucleus.generate.maker.{work}", slowly)
    with pytest.raises(Shortfall, match="time limit was reached"):
        generate("nucleus", time_limit=70, seed=1)
    assert now == [70]


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("blackbox", {"size": 9, "atoms": 13, "minimal": True}),
        ("nucleus", {"par": "18+", "no_idle": True}),
    ],
)
def test_a_machine_that_stalls_only_cuts_the_pack_short(game, options, searching, monkeypatch):
    def pack_if_stalled_at(stall):
        glances = count()
        monkeypatch.setattr(
            "boxsolve.core.limits.monotonic", lambda: 100 * (next(glances) >= stall)
        )
        try:
            return generate(game, count=3, seed=1, **options).puzzles, next(glances)
        except Shortfall as shortfall:
            return shortfall.pack.puzzles, None

    whole, glances = pack_if_stalled_at(float("inf"))
    cut = [pack_if_stalled_at(glances * sixths // 6)[0] for sixths in range(1, 6)]
    assert all(pack == whole[: len(pack)] for pack in cut)
    assert any(0 < len(pack) < 3 for pack in cut)


def test_a_climb_to_a_vast_par_ends_by_its_work(impatient):
    with pytest.raises(Shortfall, match="nothing new; the longest par reached was"):
        generate("nucleus", par=5000, seed=1)


def test_a_kernel_that_is_wrong_about_par_is_caught(monkeypatch):
    monkeypatch.setattr(Boards, "chamber", lambda self, board, par: replace(CHAMBER, par=6))
    with pytest.raises(Disagreement, match="par is 6"):
        generate("nucleus", seed=1)


@pytest.mark.parametrize("claim", [BoxAnswer((), complete=True), BoxAnswer((((1, 1),),))])
def test_a_search_that_is_wrong_about_a_box_is_caught(claim, monkeypatch):
    claim.statistics["nodes"] = 1
    monkeypatch.setattr(repair.search, "solve", lambda *arguments: claim)
    with pytest.raises(Disagreement):
        generate("blackbox", seed=1)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("chess", {}, "unknown game"),
        ("nucleus", {"par": 2}, "par 3 or more"),
        ("nucleus", {"minimal": True}, "does not apply"),
        ("blackbox", {"par": 5}, "does not apply"),
        ("blackbox", {"grade": "tough"}, "unknown grade"),
        ("blackbox", {"count": 0}, "at least 1"),
        ("blackbox", {"seed": "one"}, "seed"),
        ("blackbox", {"exclude": 5}, "exclude"),
        ("blackbox", {"atom": 5}, "did you mean 'atoms'"),
        ("blackbox", {"time_limit": 0}, "above 0"),
    ],
)
def test_bad_requirements_are_refused(game, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        generate(game, **options)


def test_records_come_hardest_first_whatever_the_jobs():
    pack = hardest("nucleus", preset="medium", size=4, steps=12_000, seed=1)
    pars = [reference(chamber).par for chamber in pack]
    assert pars == [chamber.par for chamber in pack] == sorted(pars, reverse=True)
    assert len({chamber.twin_id for chamber in pack}) == len(pack) > 1
    assert hardest("nucleus", preset="medium", size=4, steps=12_000, seed=1, jobs=2) == pack


def test_a_timed_search_is_repeated_by_its_steps(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("boxsolve.core.limits.monotonic", count().__next__)  # a second a glance
        pack = hardest("nucleus", preset="medium", time_limit=8, seed=2)
    assert hardest("nucleus", preset="medium", steps=pack.tried, seed=2) == pack


@pytest.mark.parametrize("game", ["blackbox", "nucleus"])
def test_records_in_score_beat_a_random_pack(game):
    pack = hardest(game, by="score", preset="small", steps=150, seed=1)
    scores = [boxsolve.grade(puzzle).score for puzzle in pack]
    assert scores == [facts["score"] for facts in pack.facts] == sorted(scores, reverse=True)
    ordinary = generate(game, preset="small", count=20, seed=1)
    assert scores[0] > max(boxsolve.grade(puzzle).score for puzzle in ordinary)


@pytest.mark.slow
def test_small_reaches_the_maximum_of_the_census():
    [best] = hardest("nucleus", preset="small", steps=240_000, seed=2, count=1)
    assert reference(best).par == census_of_small()["max_par"]


def test_a_shape_with_no_fit_puzzle_has_no_record():
    with pytest.raises(LimitReached, match="no fit puzzle"):
        hardest("nucleus", size="1x2", particles=1, emitters=1, walls=0, steps=100)


def test_a_box_has_no_par():
    with pytest.raises(InvalidInput, match="choose from score"):
        hardest("blackbox", by="par")
