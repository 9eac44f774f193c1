"""Fixes of chambers, compared with trying every edit on the reference engine."""

from dataclasses import replace
from functools import cache

import pytest

import boxsolve
from boxsolve import Chamber, InvalidInput, fix
from boxsolve.core.cells import all_cells
from tests.samples import CHAMBER

WALLED = Chamber(
    rows=1,
    cols=8,
    walls=[(1, 2), (1, 3)],
    emitters=[(1, 8)],
    rings=[(1, 6)],
    particles=[((1, 1), "-")],
)


@cache
def unfit():
    shape = {"size": "3x4", "walls": 1, "emitters": 2, "particles": 2}
    boards = boxsolve.generate("nucleus", unchecked=True, count=5, seed=1, **shape)
    return [*boards, boxsolve.generate("nucleus", unchecked=True, par=1, seed=1, **shape)[0]]


def neighbours(chamber):
    cells = all_cells(chamber.rows, chamber.cols)
    for kind in ("walls", "emitters", "rings", "particles"):
        things = getattr(chamber, kind)
        charged = kind == "particles"
        lists = [(*things, (to, sign) if charged else to) for to in cells for sign in "-+"]
        for place, thing in enumerate(things):
            news = [[], *([(to, thing[1]) if charged else to] for to in cells)]
            lists += [(*things[:place], *new, *things[place + 1 :]) for new in news]
        for each in lists:
            try:
                yield replace(chamber, **{kind: each}, par=None)
            except InvalidInput:
                continue


@pytest.mark.parametrize("number", range(6))
def test_every_fix_of_one_edit_is_listed(number):
    draft = unfit()[number]
    fair = {
        each.id
        for each in neighbours(draft)
        if boxsolve.solve(each, engine="reference").verdict.fit
    }
    found = fix(draft, count=999 if fair else 2)
    assert found.fixes
    assert found.proved_smallest
    assert {each.puzzle.id for each in found.fixes if len(each.edits) == 1} == fair
    for each in found.fixes:
        assert boxsolve.solve(each.puzzle, engine="reference").par == each.puzzle.par >= 3


@pytest.mark.slow
def test_several_edits_where_fewer_will_not_do():
    found = fix(WALLED, par=7, count=3)
    assert (found.edits_at_least, found.proved_smallest) == (3, True)
    assert {each.puzzle.par for each in found.fixes} == {7}


def test_a_stated_par_is_corrected_or_restored():
    assert str(*fix(replace(CHAMBER, par=9), count=1).fixes[0].edits) == "change par from 9 to 5"
    slipped = next(
        each for each in neighbours(CHAMBER) if boxsolve.solve(each).verdict == "impossible"
    )
    assert fix(replace(slipped, par=5), count=1).fixes[0].puzzle.par == 5


def test_a_fit_chamber_is_edited_only_for_another_grade_or_par():
    assert not fix(CHAMBER, par="4-6").needed
    found = fix(CHAMBER, grade="hard", par="8+", count=2)
    assert [boxsolve.grade(each.puzzle).grade for each in found.fixes] == ["hard", "hard"]
    assert min(each.facts["par"] for each in found.fixes) >= 8


def test_without_time_for_the_search_the_rings_move(monkeypatch):
    monkeypatch.setattr("boxsolve.jobs.fix._SEARCH_SHARE", 0)
    [best] = fix(replace(CHAMBER, rings=CHAMBER.start), count=1).fixes
    assert {edit.thing for edit in best.edits} == {"ring"}
    assert boxsolve.solve(best.puzzle, engine="reference").verdict == "fair"


@pytest.mark.parametrize(
    ("claims", "edit"),
    [
        ({"plan": "AAA"}, "change plan from AAA to DDDCB"),
        ({"stated_budget": 7, "plan": "DDDCB"}, "change budget from 7 to 8"),
        ({"par": 6, "stated_budget": 9}, "change par from 6 to 5 and budget from 9 to 8"),
    ],
)
def test_false_claims_are_corrected_before_the_board_is_touched(claims, edit):
    best = fix(replace(CHAMBER, **claims), count=1).fixes[0]
    assert (list(map(str, best.edits)), best.puzzle.id) == ([edit], CHAMBER.id)
    assert boxsolve.verify(best.puzzle).verdict == "fair"


def test_a_fix_is_fair_under_the_drafts_variant():
    draft = replace(CHAMBER, rules=boxsolve.Rules(variant="rings-hold"), rings=[(1, 1), (1, 5)])
    found = fix(draft, count=3)
    assert found.fixes
    for each in found.fixes:
        assert each.puzzle.rules == draft.rules
        assert boxsolve.solve(each.puzzle, engine="reference").par == each.puzzle.par >= 3
