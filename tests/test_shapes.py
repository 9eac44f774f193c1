"""Shapes from users' words, and random boards of a shape."""

from collections import Counter
from random import Random

import pytest
from scipy.stats import chisquare

from boxsolve import InvalidInput, Rules
from boxsolve.core.shapes import read_span
from boxsolve.games import game_named, shape_of


@pytest.mark.parametrize(
    ("game", "options", "summary"),
    [
        ("blackbox", {}, "Black Box 8x8, 5 atoms"),
        ("blackbox", {"preset": "Classic", "walls": None}, "Black Box 8x8, 4 atoms"),
        ("blackbox", {"preset": "small", "size": 6}, "Black Box 6x6, 3 atoms"),
        ("blackbox", {"size": "20x12", "atoms": "3-6"}, "Black Box 20x12, 3 to 6 atoms"),
        ("blackbox", {"size": (1, 1)}, "Black Box 1x1, 1 atom"),
        ("nucleus", {"size": "8x8"}, "Nucleus 8x8, 3 particles, 5 emitters, 5 walls"),
        ("nucleus", {"walls": 0}, "Nucleus 5x5, 2 particles, 4 emitters, 0 walls"),
    ],
)
def test_options_replace_the_preset(game, options, summary):
    assert shape_of(game, options).summary == summary


def test_rule_options_reach_the_board():
    shape = shape_of("nucleus", {"emitters_block": True, "vacated_cells_free": False})
    chamber = game_named("nucleus").shapes.random_puzzle(shape, Random(1))
    assert chamber.rules == Rules(emitters_block=True, vacated_cells_free=False)


@pytest.mark.parametrize(
    ("game", "options", "cause"),
    [
        ("blackbox", {"walls": 2}, "does not apply to blackbox"),
        ("nucleus", {"atoms": 2}, "does not apply to nucleus"),
        ("nucleus", {"wall": 2}, "did you mean 'walls'"),
        ("nucleus", {"preset": "medum"}, "did you mean 'medium'"),
        ("blackbox", {"size": "51x5"}, "limit of 50"),
        ("blackbox", {"size": (1, 2, 3)}, "rows x columns"),
        ("blackbox", {"size": 2, "atoms": 5}, "do not fit"),
        ("blackbox", {"atoms": "3+"}, "both ends"),
        ("nucleus", {"size": 2}, "need a cell each"),
        ("nucleus", {"particles": 9}, "limit of 8"),
        ("nucleus", {"emitters_block": "yes"}, "true or false"),
    ],
)
def test_a_bad_shape_is_refused_with_its_cause(game, options, cause):
    with pytest.raises(InvalidInput, match=cause):
        shape_of(game, options)


@pytest.mark.parametrize("span", ["", "x", "-3", "6-3", "3+5", "1-2-3", 2.5, True, (1, 2, 3)])
def test_a_bad_range_is_refused(span):
    with pytest.raises(InvalidInput, match="par"):
        read_span(span, "par")


@pytest.mark.parametrize(
    ("game", "options", "boards"),
    [
        ("blackbox", {"size": "2x3", "atoms": 2}, 15),
        # 4 cells for the wall, 3 for the emitter, 2 each for the ring, the particle and its charge
        ("nucleus", {"size": 2, "walls": 1, "emitters": 1, "particles": 1}, 96),
    ],
)
def test_every_board_is_as_likely_as_the_next(game, options, boards):
    shape, rng = shape_of(game, options), Random(1)
    seen = Counter(game_named(game).shapes.random_puzzle(shape, rng) for _ in range(30 * boards))
    assert len(seen) == boards
    assert chisquare(list(seen.values())).pvalue > 0.001
