"""Registering a variant, and what it does to a chamber's identity."""

from dataclasses import replace

import pytest

from boxsolve import Chamber, InvalidInput, Rules, register_variant, replay
from boxsolve.core.cells import MIRRORS, all_cells
from boxsolve.nucleus import variants
from boxsolve.nucleus.rules import aim
from tests.samples import CHAMBER


@pytest.fixture(autouse=True)
def forgetting(monkeypatch):
    monkeypatch.setattr(variants, "_registered", dict(variants._registered))


def under(name, chamber=CHAMBER):
    return replace(chamber, rules=Rules(variant=name))


def test_the_shipped_variants_differ_from_the_rules_just_where_they_say():
    held, ties = (under(name).variant_aims for name in ("rings-hold", "ties-by-column"))
    assert len(held) == len(all_cells(5, 5)) * 2 * len(CHAMBER.emitters)
    for question in held:
        at, charge, emitter = question
        assert held[question] == (at if at in CHAMBER.rings else aim(*question))
        transposed = aim(at[::-1], charge, emitter[::-1])[::-1]
        assert ties[question] == transposed


def test_blocking_stays_as_it_is_wherever_a_variant_aims():
    register_variant("nucleus", "leap", lambda _, at, charge, emitter: (at[0], at[1] + 2))
    particles = [((1, 1), "-"), ((1, 3), "+"), ((1, 6), "+")]
    chamber = Chamber(
        rows=1, cols=7, emitters=[(1, 7)], rings=[(1, 2), (1, 4), (1, 7)], particles=particles
    )
    assert replay(under("leap", chamber), "A")[-1] == ((1, 1), (1, 5), (1, 6))


def test_a_variant_is_part_of_the_id():
    assert len({CHAMBER.id, under("rings-hold").id, under("ties-by-column").id}) == 3


def test_mirror_images_are_twins_only_where_the_variant_plays_them_alike():
    register_variant("nucleus", "wind", lambda _, at, charge, emitter: (at[0], at[1] + 1))
    images = [CHAMBER.turned(each) for each in MIRRORS]
    assert len({under("rings-hold", image).twin_id for image in images}) == 1
    assert len({under("wind", image).twin_id for image in images}) == 2
    assert len(under("wind").twins()) == 2
    with pytest.raises(InvalidInput, match="'wind' plays that mirror image otherwise"):
        list(map(under("wind").turned, MIRRORS))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("blackbox", "x", aim), "only Nucleus"),
        (("nucleus", "two words", aim), "one word"),
        (("nucleus", "rings-hold", aim), "a name of its own"),
        (("nucleus", "x", 3), "a function"),
    ],
)
def test_a_bad_registration_is_refused(arguments, cause):
    with pytest.raises(InvalidInput, match=cause):
        register_variant(*arguments)


def test_an_unknown_variant_is_refused_by_name():
    with pytest.raises(InvalidInput, match=r"'rings-held'.*rings-hold"):
        Rules(variant="rings-held")


@pytest.mark.parametrize("answer", [None, (1.5, 2), (1, 2, 3)])
def test_a_variant_that_gives_no_cell_is_named(answer):
    register_variant("nucleus", "broken", lambda *_: answer)
    with pytest.raises(InvalidInput, match="variant 'broken' gave no"):
        replay(under("broken"), "A")
