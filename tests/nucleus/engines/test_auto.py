"""`auto` follows whichever engine is ahead, by counted work."""

from dataclasses import replace
from random import Random

import pytest

from boxsolve import Chamber, Settings
from boxsolve.core.cells import all_cells
from boxsolve.nucleus.engines import auto
from boxsolve.nucleus.rules import replay


def walked(size, particles, emitters, pulses, seed):
    """A chamber whose rings are where some random pulses end."""
    rng = Random(seed)
    cells = rng.sample(all_cells(size, size), size + emitters + 2 * particles)
    chamber = Chamber(
        rows=size,
        cols=size,
        walls=cells[:size],
        emitters=cells[size : size + emitters],
        rings=cells[-particles:],
        particles=[(at, rng.choice("+-")) for at in cells[-2 * particles : -particles]],
    )
    plan = "".join(rng.choices(chamber.letters, k=pulses))
    return replace(chamber, rings=replay(chamber, plan)[-1])


@pytest.mark.parametrize(
    ("chamber", "par", "turns"),
    [
        (walked(10, 6, 5, 40, seed=1), 6, ["search"]),
        (walked(10, 6, 5, 40, seed=2), 11, ["search", "sat", "search"]),
        (walked(14, 7, 6, 14, seed=1), 14, ["search", "sat"]),
    ],
    ids=["few states", "the search is ahead", "the model is ahead"],
)
def test_the_engine_that_is_ahead_finishes(monkeypatch, chamber, par, turns):
    taken, search, solve_on = [], auto.search.solve, auto.solve_on
    monkeypatch.setattr(auto.search, "solve", lambda *a: taken.append("search") or search(*a))
    monkeypatch.setattr(auto, "solve_on", lambda *a: taken.append("sat") or solve_on(*a))
    answer = auto.solve(chamber, Settings(time_limit=None))
    assert (len(answer.plan), answer.engine, taken) == (par, turns[-1], turns)
