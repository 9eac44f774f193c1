"""Three ways to choose the rays of a box, and how many each takes to leave one solution."""

from bisect import bisect_left
from random import Random

import boxsolve


def rays(trial):
    """The counts. The sets that `thin` finds are solved again by the trial's engine."""
    box, every = trial.puzzle, rays_of(trial.puzzle)

    def enough(ports):
        verdict = trial.solve(box.with_ports(ports)).verdict
        if verdict == "unknown":
            raise boxsolve.LimitReached("a set of rays was not decided")
        if verdict not in ("unique", "ambiguous"):
            raise boxsolve.Disagreement(f"it is {verdict}")
        return verdict == "unique"

    def thinned(fewest):
        limit = trial.settings.time_limit
        return rays_of(boxsolve.thin(box, fewest=fewest, seed=trial.seed // 2, time_limit=limit))

    order = Random(trial.seed).sample(every, len(every))
    at_random = bisect_left(range(len(order)), True, key=lambda count: enough(order[:count]))
    minimal, fewest = thinned(False), thinned(True)
    if not (enough(minimal) and enough(fewest)):
        raise boxsolve.Disagreement("a set of rays that should do leaves a second solution")
    if len(fewest) > min(len(minimal), at_random):
        raise boxsolve.Disagreement("a set of rays is smaller than the proved least")
    return {
        "all_rays": len(every),
        "at_random": at_random,
        "minimal": len(minimal),
        "fewest": len(fewest),
    }


def rays_of(box):
    """One port for each ray that is fired."""
    return [port for port, end in box.table.items() if isinstance(end, str) or port < end]


boxsolve.register_task("rays", rays)
