"""What may be asked of `generate` and `hardest`. This loads no solver, so refusals are quick."""

from boxsolve.core.errors import InvalidInput
from boxsolve.core.shapes import Option
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR
from boxsolve.workflows.generating import Requirements

OPTIONS = {
    "unique_plan": Option("one shortest plan."),
    "no_idle": Option("no wall or emitter can go without changing par."),
}
MEASURES = ("par", "score")
REASONS = {
    "impossible": "that no plan wins",
    "undecided": "too hard to decide",
    "trivial": f"with par under {LEAST_FAIR_PAR}",
    "par": "without the par asked for",
    "plans": "with several shortest plans",
    "idle": "with an idle wall or emitter",
}


def check(requirements: Requirements) -> None:
    """Refuse a par that no fair board has."""
    _, most = requirements.shape.par or (0, None)
    if most is not None and most < LEAST_FAIR_PAR and not requirements.unchecked:
        raise InvalidInput(f"a fair board has par {LEAST_FAIR_PAR} or more, not {most}")
