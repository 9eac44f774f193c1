"""Which engines `verify` tries on a chamber, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.judging import Attempt, Turn, finished
from boxsolve.nucleus.puzzle import Chamber

_MOST_STATES_FOR_THE_REFERENCE = 5_000_000


def line_up(
    chamber: Chamber, settings: Settings, so_far: Sequence[Attempt], in_pack: bool
) -> Iterator[Turn]:
    """The first engine that finds par, and then CP-SAT to confirm it, or else any other engine."""
    from boxsolve.nucleus.engines.confirmation import confirm
    from boxsolve.nucleus.models.one_pulse import IMPLEMENTATION

    lean = replace(settings, encoding=DEFAULT_ENCODING)
    # Loading the compiled search is repaid by a pack, but seldom by one chamber.
    plain = [] if in_pack else [Turn("reference", settings, patience=1.5, share=1 / 4)]
    for turn in (
        *plain,
        # Short turns come first, as a chamber that is hopeless for one may be easy for the other.
        Turn("search", settings, patience=3.0, share=1 / 10),
        Turn("sat", lean, patience=6.0, share=1 / 8),
        Turn("search", settings, share=2 / 5),
        Turn("sat", lean),
        Turn("cpsat", settings, share=2 / 3),
        Turn("search", settings, share=1.0),
    ):
        yield turn
        if finished(so_far):
            break
    else:
        return
    run, answer = so_far[-1]
    if settings.encoding != DEFAULT_ENCODING and run.name != "cpsat" and answer.plan is not None:
        # Whoever names an encoding wants to see it used. It would count the plans one by one.
        yield Turn("cpsat", replace(settings, count_plans=False), patience=10.0)
    # A par that a model found is within the reach of a refutation. A search's may well not be.
    last_resort = IMPLEMENTATION if run.name in ("sat", "cpsat") else None
    refuter = last_resort if "cpsat" in finished(so_far) else DEFAULT_ENCODING
    yield Turn("cpsat", lean, share=2 / 3, work=partial(confirm, answer.plan, refuter))
    if so_far[-1].run.implementation != IMPLEMENTATION:
        yield Turn("cpsat", lean, share=2 / 3, work=partial(confirm, answer.plan, last_resort))
    if run.name != "search":
        yield Turn("search", settings, share=0.5 if run.name == "cpsat" else 1.0)
    elif run.statistics["states"] <= _MOST_STATES_FOR_THE_REFERENCE:
        yield Turn("reference", settings, share=2 / 3)
    if run.name != "sat":
        yield Turn("sat", replace(lean, count_plans=False), share=1.0)


def without_compiling(chamber: Chamber, settings: Settings) -> Turn | None:
    """The plain search gives the compiled one's answer, and mostly before that could be loaded."""
    return Turn("reference", settings, patience=0.4, share=1 / 4)
