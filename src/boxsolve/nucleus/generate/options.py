"""What may be asked of `generate` and `hardest`. This loads no solver, so refusals are quick."""

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR
from boxsolve.workflows.generating import Requirements
from boxsolve.workflows.sampling import read_span

OPTIONS = ("par", "unique_plan", "no_idle")
MEASURES = ("par", "score")


def check(order: Requirements) -> None:
    """Refuse a par that no fair board has."""
    pars(order)


def pars(order: Requirements) -> tuple[int, int | None]:
    """The least par that will do, and the most if there is one."""
    least, most = (0, None) if order.par is None else read_span(order.par, "par")
    if most is not None and most < LEAST_FAIR_PAR:
        cause = f"a fair board has par {LEAST_FAIR_PAR} or more, not {quoted(order.par)}"
        raise InvalidInput(cause)
    return max(least, LEAST_FAIR_PAR), most
