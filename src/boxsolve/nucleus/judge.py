"""The verdict on a chamber, and on a player's pulses in it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from math import inf

from boxsolve.core.engine import Settings
from boxsolve.core.engines import Attempt
from boxsolve.core.errors import Disagreement, InvalidInput, quoted
from boxsolve.core.judging import disputed, note_whose_word, undecided, undisputed
from boxsolve.core.verdict import Verdict
from boxsolve.nucleus.engines.table import ENGINES
from boxsolve.nucleus.formats.json_form import read_answer
from boxsolve.nucleus.models.table import ENCODINGS
from boxsolve.nucleus.puzzle import LEAST_FAIR_PAR, Chamber
from boxsolve.nucleus.results import ChamberAnswer, ChamberCheck, ChamberResult
from boxsolve.nucleus.rules import is_won, replay

_SECONDS_FOR_A_LOST_GAME = 1.0
_SECONDS_TO_LOAD_THE_SEARCH = 0.4

ChamberAttempts = Sequence[Attempt[ChamberAnswer]]


def solve_batch(
    chambers: Sequence[Chamber], settings: Settings, engine: str, alone: bool = False
) -> list[ChamberResult]:
    """One engine's answer to each chamber, replayed on the simulator."""
    if alone and engine == "auto":
        # The plain search gives the compiled one's answer, and mostly before that could be loaded.
        allowance = settings.allowance()
        seconds = min((settings.time_limit or inf) / 4, _SECONDS_TO_LOAD_THE_SEARCH)
        plain = solve(chambers[0], replace(settings, time_limit=seconds), "reference")
        if plain.engines:
            return [plain]
        settings = settings.within(allowance)
    attempts = ENGINES.attempts(chambers, engine, settings)
    return [conclude(each, [attempt]) for each, attempt in zip(chambers, attempts, strict=True)]


def solve(chamber: Chamber, settings: Settings, engine: str = "auto") -> ChamberResult:
    """`solve_batch` for one chamber."""
    return solve_batch([chamber], settings, engine)[0]


def solve_or_raise(chamber: Chamber, settings: Settings) -> ChamberResult:
    """`auto`'s result, for work that builds on it. An answer that fails its replay raises."""
    return undisputed(solve(chamber, settings))


def note_no_count(result: ChamberResult, settings: Settings) -> None:
    """Say why the shortest plans were not counted, if they were not."""
    if result.answered and result.shortest_plans is None:
        why = f"they were too many for {result.engines[0].name}, or it does not count"
        if ENCODINGS.named(settings.encoding).keeps == "one":
            why = f"the encoding {settings.encoding!r} need keep only one; use --engine search"
        result.notes += (f"the shortest plans were not counted: {why}",)


def wins(chamber: Chamber, plan: object) -> bool:
    """Whether a plan wins at its last pulse and no sooner, by the reference simulator."""
    if not isinstance(plan, str) or not set(plan) <= set(chamber.letters):
        return False
    states = replay(chamber, plan)
    return len(states) == len(plan) + 1 and is_won(chamber, states[-1])


def check(chamber: Chamber, answer: object, settings: Settings) -> ChamberCheck:
    """Replay a player's pulses against the budget, which comes from the true par."""
    if not isinstance(answer, str):
        raise InvalidInput(f"a plan is a string of emitters' letters, not {quoted(answer)}")
    plan = read_answer(chamber, answer)
    states = replay(chamber, plan)
    won, pulses = is_won(chamber, states[-1]), len(states) - 1
    if not won:  # par is then only of interest, and not worth a long wait
        short = min(settings.time_limit or inf, _SECONDS_FOR_A_LOST_GAME)
        settings = replace(settings, time_limit=short)
    result = solve_or_raise(chamber, settings)
    fewest = result.par if result.answered else (result.no_plan_within or 0)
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


def conclude(chamber: Chamber, attempts: ChamberAttempts, needed: int = 1) -> ChamberResult:
    """Replay every plan, compare the engines with each other and the file's claims, and decide."""
    result = undecided(ChamberResult, chamber, attempts)
    try:
        if len(attempts) > 1 or attempts[0].answer.plan is not None or chamber.plan is not None:
            _cross_check(chamber, attempts)
    except Disagreement as bug:
        return disputed(result, bug)
    answers = [each.answer for each in attempts if each.run.stopped is None]
    if len(answers) < needed:
        _leave_unknown(result, attempts)
    elif (plan := answers[0].plan) is None:
        result.verdict, result.shortest_plans = Verdict.IMPOSSIBLE, 0
    else:
        result.verdict = Verdict.FAIR if len(plan) >= LEAST_FAIR_PAR else Verdict.TRIVIAL
        result.plan = plan
        result.shortest_plans = max(answer.shortest_plans or 0 for answer in answers) or None
    if false_claims := _false_claims(chamber, result):
        result.notes += false_claims
        if result.answered:
            result.verdict = Verdict.MISLABELLED
    if attempts[0].run.word_of or len(attempts) > 1:
        note_whose_word(result, attempts)
    if variant := chamber.rules.variant:
        result.notes += (f"all implementations took the step from the variant {variant!r}",)
    return result


def _false_claims(chamber: Chamber, result: ChamberResult) -> tuple[str, ...]:
    """A note on each of the file's plan, par and budget that is shown to be false."""
    notes: tuple[str, ...] = ()
    if chamber.plan is not None:
        said = f"the file's plan {quoted(chamber.plan)}"
        if strangers := set(chamber.plan) - set(chamber.letters):
            notes += (f"{said} fires {min(strangers)}, and there is no such emitter",)
        elif not is_won(chamber, replay(chamber, chamber.plan)[-1]):
            notes += (f"{said} does not win",)
        elif result.par is not None and len(chamber.plan) > result.par:
            notes += (f"{said} wins, but is not a shortest one: par is {result.par}",)
    if result.verdict is not Verdict.UNKNOWN:
        if chamber.par is not None and chamber.par != result.par:
            notes += (f"the file says that par is {chamber.par}, but {_truth(result.par)}",)
        if (budget := chamber.stated_budget) is not None and budget != result.budget:
            notes += (f"the file says that the budget is {budget}, but {_truth(result.budget)}",)
    return notes


def _truth(number: int | None) -> str:
    return "no plan wins" if number is None else f"it is {number}"


def _cross_check(chamber: Chamber, attempts: ChamberAttempts) -> None:
    """Every engine's plan must win, and nobody may have ruled out a plan that does."""
    claims = [(each.run.name, each.answer) for each in attempts]
    for engine, answer in claims:
        if answer.plan is not None and not wins(chamber, answer.plan):
            raise Disagreement(f"{engine}'s plan fails its replay: {quoted(answer.plan, 200)}")
    if wins(chamber, chamber.plan):
        claims.append(("the file", ChamberAnswer(chamber.plan)))
    for (engine, answer), (other, witness) in product(claims, repeat=2):
        if witness.plan is not None and len(witness.plan) <= _too_few(answer):
            raise Disagreement(f"{engine} missed {other}'s plan {witness.plan!r}")
        counts = answer.shortest_plans, witness.shortest_plans
        if answer.complete and witness.complete and None not in counts and counts[0] != counts[1]:
            raise Disagreement(
                f"{engine} counts {counts[0]} shortest plans, and {other} {counts[1]}"
            )


def _too_few(answer: ChamberAnswer) -> float:
    """The most pulses that an engine claims cannot win."""
    if answer.complete:
        return inf if answer.plan is None else len(answer.plan) - 1
    return -1 if answer.no_plan_within is None else answer.no_plan_within


def _leave_unknown(result: ChamberResult, attempts: ChamberAttempts) -> None:
    bounds = [a.no_plan_within for _, a in attempts if a.no_plan_within is not None]
    result.no_plan_within = max(bounds, default=None)
    notes = []
    for name, answer in {run.name: a for run, a in attempts if not run.stopped}.items():
        found = "that no plan wins" if answer.plan is None else f"par {len(answer.plan)}"
        plan = f" by {answer.plan}" if answer.plan else ""
        notes.append(f"{name} found {found}{plan}, but no second engine finished")
    reasons = dict.fromkeys(f"{run.name}: {run.stopped}" for run in result.unfinished)
    result.notes = tuple(notes or reasons)
