"""Chambers for the tests of grading, explaining and graphs."""

import random
from functools import cache
from itertools import islice

from boxsolve import Chamber, solve
from tests.samples import ALL_RULES, random_chamber

CORRIDOR = Chamber(
    rows=1, cols=6, emitters=[(1, 1), (1, 6)], rings=[(1, 5)], particles=[((1, 2), "-")]
)
"""B three times wins, and A steps back."""

HUGE = Chamber(
    rows=32,
    cols=32,
    emitters=[(r, c) for r in (3, 16, 30) for c in (2, 11, 21, 31)],
    rings=[(1, 1), (1, 32), (32, 1), (32, 32), (9, 9), (9, 24), (24, 9), (24, 24)],
    particles=[((4 + 3 * n, 5 + 7 * n % 23), "-+"[n % 2]) for n in range(8)],
)
"""Far too many states to list."""


@cache
def fair_chambers():
    """Five fair Small boards under each set of rules."""

    def fair(rules):
        rng = random.Random(4)
        while True:
            chamber = random_chamber(rng, rules=rules)
            if solve(chamber, engine="reference").verdict.fit:
                yield chamber

    return [chamber for rules in ALL_RULES for chamber in islice(fair(rules), 5)]
