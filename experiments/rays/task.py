"""Three ways to choose the rays of a box, and how many each takes to leave one solution."""

from bisect import bisect_left
from math import inf
from random import Random

import boxsolve
from boxsolve.blackbox.generate.thinning import fewest_rays, minimal_rays, rays_of
from boxsolve.core.errors import Disagreement, LimitReached


def rays(trial):
    """The counts. The sets that CaDiCaL finds are solved again by the trial's engine."""
    box, rng, allowance = trial.puzzle, Random(trial.seed), trial.settings.allowance()
    every = rays_of(box)

    def enough(ports):
        verdict = trial.solve(box.with_ports(ports)).verdict
        if verdict not in ("unique", "ambiguous"):
            raise (LimitReached if verdict == "unknown" else Disagreement)(f"it is {verdict}")
        return verdict == "unique"

    order = rng.sample(every, len(every))
    at_random = bisect_left(range(len(order)), True, key=lambda count: enough(order[:count]))
    minimal = minimal_rays(box, rng, allowance)
    fewest = fewest_rays(box, rng, allowance, effort=inf)
    if not all(enough(rays_of(found.box)) for found in (minimal, fewest)):
        raise Disagreement("a set of rays that should do leaves a second solution")
    if fewest.least > min(minimal.rays, at_random):
        raise Disagreement("a set of rays is smaller than the proved least")
    return {
        "all_rays": len(every),
        "at_random": at_random,
        "minimal": minimal.rays,
        "fewest": fewest.rays,
        "proved": fewest.least == fewest.rays,
    }


boxsolve.register_task("rays", rays)
