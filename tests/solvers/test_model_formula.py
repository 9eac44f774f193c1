"""What is added to a `CpModel` means the same to a SAT solver."""

import random
from itertools import product

import pytest
from pysat.solvers import Glucose4

from boxsolve import InvalidInput
from boxsolve.solvers.cpsat import literal_of, to_model
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.model_formula import ModelFormula


def add_something(rng, model, terms):
    """Add a random constraint, and return what it says of the terms' values."""
    chosen = [(at, rng.random() < 0.5) for at in rng.sample(range(len(terms)), rng.randint(0, 4))]
    literals = [terms[at] if plain else ~terms[at] for at, plain in chosen]
    count, least, most = len(chosen), rng.randint(-1, 3), rng.randint(0, 5)
    add, least, most = rng.choice(
        [
            (lambda: model.add_bool_or(literals), 1, count),
            (lambda: model.add_bool_and(literals), count, count),
            (lambda: model.add_at_most_one(literals), 0, 1),
            (lambda: model.add_exactly_one(literals), 1, 1),
            (lambda low=least: model.add(sum(literals) >= low), least, count),
            (lambda high=most: model.add(sum(literals) <= high), 0, most),
            (lambda exactly=most: model.add(sum(literals) == exactly), most, most),
        ]
    )
    constraint, when = add(), rng.sample(range(len(terms)), rng.choice([0, 0, 1, 2]))
    constraint.only_enforce_if([terms[at] for at in when])
    return lambda values: (
        not all(values[at] for at in when)
        or least <= sum(values[at] == plain for at, plain in chosen) <= most
    )


def test_clauses_counts_and_conditions_keep_their_meaning():
    rng, outcomes = random.Random(1), set()
    for _ in range(300):
        model = to_model(base := Formula())
        free = [model.new_bool_var("") for _ in range(4)]
        terms = [*free, *map(model.new_constant, (0, 0, 1, 1))]
        meanings = [add_something(rng, model, terms) for _ in range(2)]
        with Glucose4(bootstrap_with=ModelFormula("x", model, base).as_cnf()[1]) as solver:
            for values in product((0, 1), repeat=4):
                assumed = [literal_of(v) * (2 * on - 1) for v, on in zip(free, values, strict=True)]
                truth = all(means((*values, 0, 0, 1, 1)) for means in meanings)
                assert solver.solve(assumed) == truth, model
                outcomes.add(truth)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    ("add", "cause"),
    [
        (lambda model, a, b: model.add(2 * a + b <= 2), "a weighted sum"),
        (lambda model, a, b: model.add(a + b != 1), "not one range"),
        (lambda model, a, b: model.add_all_different(a, b), "all_diff"),
        (lambda model, a, b: model.new_int_var(0, 2, ""), "an integer variable"),
    ],
)
def test_anything_else_is_refused_by_name(add, cause):
    model = to_model(base := Formula())
    add(model, model.new_bool_var(""), model.new_bool_var(""))
    with pytest.raises(InvalidInput, match=cause):
        ModelFormula("x", model, base).as_cnf()
