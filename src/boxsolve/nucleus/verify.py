"""`verify` for a chamber: find its par, have a second implementation confirm it, and judge."""

from collections.abc import Sequence
from functools import partial

from boxsolve.core.engine import DEFAULT_ENCODING, Settings
from boxsolve.core.errors import Disagreement
from boxsolve.core.judging import Attempts, Turn, disputed, undecided
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.fix.obstacles import why_no_plan
from boxsolve.nucleus.judge import conclude
from boxsolve.nucleus.models.one_pulse import IMPLEMENTATION as ONE_PULSE
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberAnswer, ChamberResult

# Loading the compiled search is repaid by a pack, but seldom by one chamber.
_FIRST_IF_ALONE = Turn("reference", share=1 / 4, seconds=1.5)
# Short turns come first, as a chamber that is hopeless for one engine may be easy for another.
_FINDERS = (
    Turn("search", share=1 / 10, seconds=3.0),
    Turn("sat", share=1 / 8, seconds=6.0, encoding="lean"),
    Turn("search", share=2 / 5),
    Turn("sat", share=1 / 2, encoding="lean"),
    Turn("cpsat", share=2 / 3),
    Turn("search", share=1.0),
)
_CONFIRMATION = Turn("cpsat", share=2 / 3, encoding="lean")
_MOST_STATES_FOR_THE_REFERENCE = 5_000_000


def verify(
    chamber: Chamber, settings: Settings, engines: Sequence[str] = (), in_pack: bool = False
) -> ChamberResult:
    """The verdict of two implementations of the rules, or else of the `engines` named."""
    attempts = Attempts(ENGINES, chamber, settings)
    try:
        if engines:
            attempts.run_named(engines)
        else:
            _find(attempts, in_pack)
            if attempts.finished:
                _confirm(attempts)
    except Disagreement as bug:
        return disputed(undecided(ChamberResult, chamber, attempts.made), bug)
    result = conclude(chamber, attempts.made, needed=1 if engines else 2)
    if result.verdict is Verdict.IMPOSSIBLE and (why := why_no_plan(chamber, attempts.allowance())):
        result.notes += (why,)
    if result.answered and result.shortest_plans is None:
        result.notes += ("the shortest plans were too many for these engines to count",)
    attempts.describe_backing(result, engines)
    return result


def _find(attempts: Attempts[ChamberAnswer], in_pack: bool) -> None:
    """Try engines until one has found par, or that no plan wins."""
    for turn in _FINDERS if in_pack else (_FIRST_IF_ALONE, *_FINDERS):
        attempts.run(turn)
        if attempts.finished:
            return


def _confirm(attempts: Attempts[ChamberAnswer]) -> None:
    """Have CP-SAT confirm the answer just found, or failing that, any other implementation."""
    from boxsolve.nucleus.engines.confirmation import confirm  # which loads CP-SAT

    finder, plan = attempts.made[-1].run, attempts.made[-1].answer.plan
    named_encoding = attempts.settings.encoding != DEFAULT_ENCODING
    if named_encoding and finder.name != "cpsat" and plan is not None:
        # Whoever names an encoding wants to see it used. It would count the plans one by one.
        attempts.run(Turn("cpsat", share=1 / 2, seconds=10.0, counts_plans=False))

    # A par that a model found is within the reach of a refutation. A search's may well not be.
    last_refuter = ONE_PULSE if finder.name in ("sat", "cpsat") else None
    if not attempts.independent:
        refuter = last_refuter if "cpsat" in attempts.finished else DEFAULT_ENCODING
        attempts.prove(_CONFIRMATION, partial(confirm, plan, refuter))
    if not attempts.independent and attempts.made[-1].run.implementation != ONE_PULSE:
        attempts.prove(_CONFIRMATION, partial(confirm, plan, last_refuter))

    if finder.name != "search":
        attempts.run_until_independent(Turn("search", share=0.5 if finder.name == "cpsat" else 1.0))
    elif finder.statistics["states"] <= _MOST_STATES_FOR_THE_REFERENCE:
        attempts.run_until_independent(Turn("reference", share=2 / 3))
    if finder.name != "sat":
        attempts.run_until_independent(Turn("sat", share=1.0, encoding="lean", counts_plans=False))
