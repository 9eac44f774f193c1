"""A shortest plan pulse by pulse, and hints for a player who is part of the way through."""

from bisect import bisect_left
from dataclasses import replace
from functools import cache
from math import isinf
from typing import cast

from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.explaining import Explanation, Hint
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.explain.idea import by_degrees, idea, resumed
from boxsolve.nucleus.explain.steps import PulseStep, narrate, nudges
from boxsolve.nucleus.fix.obstacles import why_no_plan
from boxsolve.nucleus.formats.json_form import read_answer
from boxsolve.nucleus.judge import solve_or_raise
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber, State
from boxsolve.nucleus.results import ChamberResult
from boxsolve.nucleus.rules import is_won, replay

_NO_PLAN = "No plan wins: the particles can never all stand on rings at once."


def explain(chamber: Chamber, settings: Settings) -> Explanation:
    """One shortest plan, with what each pulse does to each particle."""
    allowance = settings.allowance()
    result = solve_or_raise(chamber, settings)
    steps = _narrated(chamber, result.plan or "")
    return Explanation(
        puzzle=chamber,
        verdict=result.verdict,
        idea=idea(chamber, steps, result.budget, allowance) if steps and result.budget else "",
        steps=steps,
        complete=result.answered,
        summary=_summary(result, allowance),
        findings={"par": result.par, "plan": result.plan, "budget": result.budget},
    )


def printed_hints(chamber: Chamber, settings: Settings) -> tuple[str, ...]:
    """Three hints toward the idea of a shortest plan, if there is one."""
    allowance = settings.allowance()
    steps = _narrated(chamber, _settled(chamber, settings).plan or "")
    return by_degrees(chamber, steps, allowance) if steps else ()


def hint(chamber: Chamber, so_far: str, settings: Settings) -> Hint:
    """The best next pulse after those played, or the one at which the board was lost."""
    try:
        played = read_answer(chamber, so_far)
    except InvalidInput as error:
        raise InvalidInput(error.cause, "the pulses") from None
    allowance = settings.allowance()
    result = _settled(chamber, settings)
    states = replay(chamber, played)
    used, best, budget = len(states) - 1, result.plan, result.budget
    findings: dict[str, object] = {
        "par": result.par,
        "budget": budget,
        "pulses": used,
        "pulses_to_win": None,
        "lost_at": None,
    }
    if best is None or budget is None:
        return Hint(puzzle=chamber, kind="stuck", text=_NO_PLAN, findings=findings)
    on_the_plan = {state: best[done:] for done, state in enumerate(replay(chamber, best))}

    @cache
    def rest_after(pulses: int) -> str | None:
        """A shortest way on, if there is one within the budget."""
        state, left = states[pulses], budget - pulses
        rest = on_the_plan.get(state)
        if rest is None and left >= 0:
            rest = _way_on(chamber, state, left, settings, allowance)
        return rest if rest is not None and len(rest) <= left else None

    rest = rest_after(used)
    if rest is None:
        # A lost board stays lost, so the pulse that lost it can be found by halving.
        lost_at = bisect_left(range(used), True, key=lambda pulses: rest_after(pulses) is None)
        instead = cast(str, rest_after(lost_at - 1))[0]
        standing = "The board can no longer be won within"
        if is_won(chamber, states[-1]):
            standing = f"The particles are on the rings, but {used} pulses is over"
        pulse = f"pulse {lost_at} ({played[lost_at - 1]})"
        cause = why_no_plan(resumed(chamber, states[lost_at]), allowance)
        left = counted(budget - lost_at, "pulse")
        reason = f"After {pulse}, {cause or f'no win fits in the {left} left'}."
        text = (
            f"{standing} the budget of {budget}. It was lost at {pulse}, "
            f"where {instead} would still have led to a win. {reason}"
        )
        findings["lost_at"] = lost_at
        back = f"Go back to before pulse {lost_at}, and fire {instead}."
        told = f"The board is lost. Look again at pulse {lost_at}.", reason, back
        return Hint(puzzle=chamber, kind="mistake", text=text, nudges=told, findings=findings)
    findings["pulses_to_win"] = len(rest)
    terms = f"par is {len(best)}, and the budget {budget}"
    if not rest:
        text = f"The board is won, in {counted(used, 'pulse')}: {terms}."
        return Hint(puzzle=chamber, kind="solved", text=text, findings=findings)
    step = narrate(chamber, states[-1], rest[0])
    ahead = f"leaves {counted(len(rest) - 1, 'pulse')} to play, for" if rest[1:] else "is"
    text = f"{step.text} That {ahead} a win in {used + len(rest)}: {terms}."
    told = nudges(chamber, step)
    return Hint(puzzle=chamber, kind="step", text=text, nudges=told, step=step, findings=findings)


def _settled(chamber: Chamber, settings: Settings) -> ChamberResult:
    result = solve_or_raise(chamber, settings)
    if result.verdict is Verdict.UNKNOWN:
        raise LimitReached(f"par is not known ({'; '.join(result.notes)})")
    return result


def _narrated(chamber: Chamber, plan: str) -> tuple[PulseStep, ...]:
    pulses = zip(replay(chamber, plan), plan, strict=False)
    return tuple(narrate(chamber, state, letter) for state, letter in pulses)


def _way_on(
    chamber: Chamber, state: State, left: int, settings: Settings, allowance: Allowance
) -> str | None:
    """A shortest plan from a state, or None where there is provably none within `left` pulses."""
    allowance.check()
    # A search of a huge lost board runs until it is stopped, and more searches may follow it.
    share = max(allowance.seconds_left / 3, 1e-3)
    limits = replace(
        settings, time_limit=None if isinf(share) else share, max_pulses=min(left, 10**9)
    )
    result = solve_or_raise(resumed(chamber, state), limits)
    ruled_out = result.no_plan_within is not None and result.no_plan_within >= left
    if result.verdict is Verdict.UNKNOWN and not ruled_out:
        reasons = "; ".join(result.notes)
        raise LimitReached(f"whether the board can still be won is not known ({reasons})")
    return result.plan


def _summary(result: ChamberResult, allowance: Allowance) -> str:
    if result.verdict is Verdict.UNKNOWN:
        return f"No shortest plan was found ({'; '.join(result.notes)})."
    if result.plan is None:
        cause = why_no_plan(result.puzzle, allowance)
        sentences = [f"No plan wins: {cause}." if cause else _NO_PLAN]
    elif not result.plan:
        sentences = ["Every particle starts on a ring, so there is nothing to play."]
    else:
        pulses = counted(len(result.plan), "pulse")
        sentences = [
            f"{result.plan} wins in {pulses}, which is par; the budget is {result.budget}."
        ]
        if len(result.plan) < LEAST_FAIR_PAR:
            sentences.append(f"A fair board needs a par of at least {LEAST_FAIR_PAR}.")
    return " ".join([*sentences, *(f"Note that {note}." for note in result.notes)])
