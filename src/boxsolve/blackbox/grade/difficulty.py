"""How hard a box is: the work in its proof, and the trouble that it gives a simulated player."""

from collections.abc import Sequence
from dataclasses import replace
from math import log2
from statistics import fmean

from boxsolve.blackbox.explain.marked_grid import MarkedGrid, canonical
from boxsolve.blackbox.explain.proof import Deduction, Prover
from boxsolve.blackbox.explain.route_kernel import EMPTY
from boxsolve.blackbox.explain.sat_queries import Oracle
from boxsolve.blackbox.explain.solutions import WRONG_KEY, against_key, solved
from boxsolve.blackbox.grade.player import play
from boxsolve.blackbox.grade.tips import tip_records
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Settings
from boxsolve.core.grading import Grading, grade_of
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

MODEL = 2

BOUNDARIES = (48.0, 52.0, 57.0)
"""The least scores of medium, hard and expert, from experiments/calibration/blackbox.py."""

WEIGHTS = {
    "proof_work": 1.0,
    "hardest_step": 1.0,
    "searching": 0.5,
    "player_backups": 1.0,
    "misleading_ports": 3.0,
}
"""What one of each is worth in entry steps. They are a judgement, fitted to no data."""

_RAY_TIPS = ("opposite", "one_turn", "reflection", "hit_straight")
_HARDEST = {
    "routes": "compares the routes of one ray",
    "pair": "takes two rays together",
    "refute": "assumes a mark and refutes it",
}
_UNFIT = {
    Verdict.AMBIGUOUS: "More than one layout fits the table, so no proof can finish it.",
    Verdict.IMPOSSIBLE: "No layout fits the table.",
}


def grade(box: Box, settings: Settings) -> Grading:
    """Measure a box. Only one with exactly one solution gets a grade."""
    allowance = settings.allowance()
    twin, _ = canonical(box)
    result = solved(twin, settings)
    counts = [item for run in result.engines for item in run.statistics.items()]
    machine = {name: count for name, count in counts if name in ("nodes", "conflicts", "branches")}
    verdict = against_key(box, result.verdict)
    graded = Grading(puzzle=box, verdict=verdict, model=MODEL, machine=machine)
    notes = [WRONG_KEY] if graded.verdict is Verdict.MISLABELLED else []
    if result.verdict in _UNFIT:
        return replace(graded, reasons=(_UNFIT[result.verdict], *notes))

    sheet, atoms = MarkedGrid(twin), result.solutions[0]
    answer = sheet.grid(atoms, EMPTY)
    with Oracle(sheet, allowance) as oracle:
        steps = list(Prover(oracle, answer, sheet.grid(), sheet.distinct).steps())
    games = play(sheet, answer, allowance)
    tips = tip_records(twin.rows, twin.cols, atoms, sheet.ports)
    measures = _proof_measures(steps) | {
        "player_guesses": games.guesses,
        "player_backups": games.backups,
        "misleading_ports": games.misleading_ports,
        "false_tips": sum(tips[tip].misleads for tip in _RAY_TIPS),
    }
    measures = {name: round(value, 3) for name, value in measures.items()}
    score = score_of(measures)
    return replace(
        graded,
        grade=grade_of(score, BOUNDARIES),
        score=score,
        measures=measures,
        reasons=(_proof_reason(steps, measures), _player_reason(measures), *notes),
    )


def score_of(measures: dict[str, float]) -> float:
    """Ten points for each doubling of the effort, whatever the size of the box."""
    return round(10 * log2(sum(weight * measures[name] for name, weight in WEIGHTS.items())), 1)


def _proof_measures(steps: Sequence[Deduction]) -> dict[str, float]:
    # Entry steps are made by rote and the count is plain to see, so neither has to be looked for.
    sought = [step for step in steps if step.technique not in ("entry", "count")]
    return {
        "proof_steps": len(steps),
        "proof_work": sum(step.work for step in steps),
        "hardest_step": max(step.work for step in steps),
        "steps_on_offer": fmean([step.on_offer for step in sought] or [0]),
        "narrow_steps": sum(step.on_offer <= 1 for step in sought),
        # How many rays one expects to try, in random order, up to the first that offers a step.
        "searching": sum((step.open_rays + 1) / (step.on_offer + 1) for step in sought),
    }


def _proof_reason(steps: Sequence[Deduction], measures: dict[str, float]) -> str:
    hardest = max(steps, key=lambda step: (step.technique in _HARDEST, step.work))
    length = f"The proof takes {counted(len(steps), 'step')} (work {measures['proof_work']:,})"
    if hardest.technique in _HARDEST:
        kind = f"at its hardest it {_HARDEST[hardest.technique]}"
    else:
        kind = "it only follows one ray at a time"
    if measures["narrow_steps"]:
        points = counted(int(measures["narrow_steps"]), "point")
        offer = f"at {points} at most one ray offers a cheap step"
    elif measures["steps_on_offer"]:
        offer = f"about {measures['steps_on_offer']:.0f} rays offer a cheap step at each point"
    else:
        return f"{length}; it needs only the entry rules and the atom count."
    return f"{length}; {kind}, and {offer}."


def _player_reason(measures: dict[str, float]) -> str:
    player = "A player who guesses by the tips"
    if not measures["player_backups"]:
        return f"{player} never has to back up."
    return (
        f"{player} averages {measures['misleading_ports']:.1f} misleading ports "
        f"and {measures['player_backups']:.1f} guesses taken back."
    )
