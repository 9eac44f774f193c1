"""A puzzle's grade, and the work of three engines on it in counts, which no clock affects."""

import boxsolve
from boxsolve.core.errors import Disagreement, LimitReached


def effort(trial):
    """The measures, with columns such as `search_nodes` and `cpsat_conflicts`."""
    limit = trial.settings.time_limit
    grading = boxsolve.grade(trial.puzzle, time_limit=limit)
    found = {"verdict": grading.verdict, "grade": grading.grade, "score": grading.score}
    for engine in ("search", "cpsat", "sat"):
        result = boxsolve.solve(trial.puzzle, engine=engine, time_limit=limit)
        if result.verdict != grading.verdict:
            failure = LimitReached if result.verdict == "unknown" else Disagreement
            raise failure(f"{engine} says {result.verdict}, and grading {grading.verdict}")
        found[engine] = result.engines[0].statistics
    return found | grading.measures


boxsolve.register_task("effort", effort)
