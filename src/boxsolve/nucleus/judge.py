"""The verdict on a chamber, and on a player's pulses in it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import inf

from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, quoted
from boxsolve.core.judging import Attempt, attempt, finished, undecided
from boxsolve.core.limits import Allowance
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.formats.json_form import read_answer
from boxsolve.nucleus.line_up import line_up as line_up
from boxsolve.nucleus.line_up import without_compiling as without_compiling
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.results import ChamberAnswer, ChamberCheck, ChamberResult
from boxsolve.nucleus.rules import is_won, replay

ANSWER, RESULT = ChamberAnswer, ChamberResult

_SECONDS_FOR_A_LOST_GAME = 1.0


def wins(chamber: Chamber, plan: str) -> bool:
    """Whether a plan wins at its last pulse and no sooner, by the reference simulator."""
    states = replay(chamber, plan)
    return len(states) == len(plan) + 1 and is_won(chamber, states[-1])


def check(chamber: Chamber, answer: str, settings: Settings) -> ChamberCheck:
    """Replay a player's pulses against the budget, which comes from the true par."""
    if not isinstance(answer, str):
        raise InvalidInput(f"a plan is a string of emitters' letters, not {quoted(answer)}")
    plan = read_answer(chamber, answer)
    states = replay(chamber, plan)
    won, pulses = is_won(chamber, states[-1]), len(states) - 1
    if not won:  # par is then only of interest, and not worth a long wait
        brief = min(settings.time_limit or inf, _SECONDS_FOR_A_LOST_GAME)
        settings = replace(settings, time_limit=brief)
    result = conclude(chamber, [attempt(chamber, "auto", settings)])
    fewest = result.par if result.answered else (result.no_plan_within or 0)
    if result.verdict is Verdict.DISAGREEMENT:
        raise Disagreement(result.notes[0])
    if won and (result.verdict is Verdict.IMPOSSIBLE or pulses < (fewest or 0)):
        raise Disagreement(f"the solver missed a plan that wins: {plan[:pulses]}")
    solved: bool | None = won and pulses <= chamber.budget(fewest or 0)
    if won and not solved and not result.answered:
        solved = None
    return ChamberCheck(
        puzzle=chamber,
        solved=solved,
        plan=plan,
        states=tuple(states),
        won=won,
        par=result.par,
        budget=result.budget,
    )


def decides(answer: ChamberAnswer) -> bool:
    """Only a proved shortest plan, or proof that there is none, settles the verdict."""
    return answer.complete


def conclude(chamber: Chamber, attempts: Sequence[Attempt], needed: int = 1) -> ChamberResult:
    """Replay every plan, compare the engines with each other and the claimed par, and decide."""
    result = undecided(ChamberResult, chamber, attempts)
    try:
        if len(attempts) > 1 or attempts[0].answer.plan is not None:
            _cross_check(chamber, attempts)
    except Disagreement as bug:
        result.verdict, result.notes = Verdict.DISAGREEMENT, (str(bug),)
        return result
    answers = [answer for run, answer in attempts if run.stopped is None]
    if len(answers) < needed:
        _leave_unknown(result, attempts)
        return result
    result.plan = plan = answers[0].plan
    if plan is None:
        result.verdict, result.shortest_plans = Verdict.IMPOSSIBLE, 0
    else:
        result.verdict = Verdict.FAIR if len(plan) >= LEAST_FAIR_PAR else Verdict.TRIVIAL
        result.shortest_plans = max(answer.shortest_plans or 0 for answer in answers) or None
    if chamber.par is not None and chamber.par != result.par:
        truth = "no plan wins" if plan is None else f"it is {len(plan)}"
        result.notes = (f"the file says that par is {chamber.par}, but {truth}",)
        if plan is not None:
            result.verdict = Verdict.MISLABELLED
    return result


def _cross_check(chamber: Chamber, attempts: Sequence[Attempt]) -> None:
    for run, answer in attempts:
        plan = answer.plan
        if plan is None:
            continue
        if not (
            isinstance(plan, str) and set(plan) <= set(chamber.letters) and wins(chamber, plan)
        ):
            raise Disagreement(f"{run.name}'s plan fails its replay: {quoted(plan, 200)}")
    for (run, answer), (other_run, other) in product(attempts, repeat=2):
        if other.plan is not None and len(other.plan) <= _too_few(answer):
            raise Disagreement(f"{run.name} missed {other_run.name}'s plan {other.plan!r}")
        counts = answer.shortest_plans, other.shortest_plans
        if answer.complete and other.complete and None not in counts and counts[0] != counts[1]:
            raise Disagreement(
                f"{run.name} counts {counts[0]} shortest plans, and {other_run.name} {counts[1]}"
            )


def _too_few(answer: ChamberAnswer) -> float:
    """The most pulses that an engine claims cannot win."""
    if answer.complete:
        return inf if answer.plan is None else len(answer.plan) - 1
    return -1 if answer.no_plan_within is None else answer.no_plan_within


def _leave_unknown(result: ChamberResult, attempts: Sequence[Attempt]) -> None:
    bounds = [a.no_plan_within for _, a in attempts if a.no_plan_within is not None]
    result.no_plan_within = max(bounds, default=None)
    notes = []
    for name, answer in finished(attempts).items():
        found = "that no plan wins" if answer.plan is None else f"par {len(answer.plan)}"
        plan = f" by {answer.plan}" if answer.plan else ""
        notes.append(f"{name} found {found}{plan}, but no second engine finished")
    reasons = dict.fromkeys(f"{run.name}: {run.stopped}" for run in result.unfinished)
    result.notes = tuple(notes or reasons)


def diagnose(result: ChamberResult, allowance: Allowance) -> None:
    """Say why no plan wins, or that the engines that found par did not get to count the plans."""
    from boxsolve.nucleus.fix.obstacles import why_no_plan  # which `solve` need not load

    if result.verdict is Verdict.IMPOSSIBLE and (cause := why_no_plan(result.puzzle, allowance)):
        result.notes += (cause,)
    if result.answered and result.shortest_plans is None:
        result.notes += ("the shortest plans were too many for these engines to count",)
