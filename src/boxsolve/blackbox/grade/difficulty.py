"""How hard a box is to solve, by the ladder of players. Its proof is measured too, not scored."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, log2
from statistics import fmean

from boxsolve.blackbox.explain.marked_grid import MarkedGrid, canonical
from boxsolve.blackbox.explain.proof import Deduction, Prover
from boxsolve.blackbox.explain.route_kernel import EMPTY
from boxsolve.blackbox.explain.sat_queries import Oracle
from boxsolve.blackbox.explain.solutions import WRONG_KEY, against_key, solved
from boxsolve.blackbox.grade.ladder import Round, Rung, climb
from boxsolve.blackbox.grade.player import play
from boxsolve.blackbox.grade.tips import tip_records
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Settings
from boxsolve.core.explaining import joined
from boxsolve.core.grading import Grading, Rating, grade_of
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

MODEL = 2

BOUNDARIES = (35.0, 49.0, 53.0)
"""The least scores of medium, hard and expert, from experiments/calibration."""

ATOM_WORK = {Rung.RING: 1, Rung.FOLLOW: 2, Rung.COMBINE: 4, Rung.SUPPOSE: 6}
"""The work of finding an atom for which many rays speak. It is double where only one does."""
WEIGHTS = {"finding_work": 1, "rounds": 2, "decoys": 2, "failed_suppositions": 4}
"""What one of each is worth in work. All these weights are a judgement, fitted to no data."""
BOTTLENECK = 3
"""The work of finding the way forward where only one ray offers it."""

_RAY_TIPS = ("opposite", "one_turn", "reflection", "hit_straight")
_FOUND_BY = {
    Rung.FOLLOW: "following rays round those already found",
    Rung.COMBINE: "combining rays or using the atom count",
    Rung.SUPPOSE: "supposing one and backing up if it fails",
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
    rounds = list(climb(sheet, answer, allowance))
    with Oracle(sheet, allowance) as oracle:
        steps = list(Prover(oracle, answer, sheet.grid(), sheet.distinct).steps())
    games = play(sheet, answer, allowance)
    tips = tip_records(twin.rows, twin.cols, atoms, sheet.ports)
    measures = {
        **_ladder_measures(rounds),
        **_proof_measures(steps),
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
        reasons=(_how_found(rounds), *_snags(measures), *notes),
    )


def rate(box: Box, allowance: Allowance) -> Rating:
    """The grade and score of a box known to be unique, without the dearer measures."""
    solution = box.atoms or solved(box, Settings().within(allowance)).solutions[0]
    score = score_alone(box, solution, allowance)
    return Rating(grade_of(score, BOUNDARIES), score)


def score_alone(box: Box, solution: Layout, allowance: Allowance) -> float:
    """The score of a box known to have this one solution, without the dearer measures."""
    sheet = MarkedGrid(box)
    return score_of(_ladder_measures(list(climb(sheet, sheet.grid(solution, EMPTY), allowance))))


def score_of(measures: dict[str, float]) -> float:
    """Ten points for each rung above the first, and ten for each doubling of the work."""
    work = sum(weight * measures[name] for name, weight in WEIGHTS.items())
    if measures["narrowest"]:
        work += BOTTLENECK / measures["narrowest"]
    return round(10 * (measures["rung"] - 1 + log2(1 + work)), 1)


def _ladder_measures(rounds: Sequence[Round]) -> dict[str, float]:
    # Sorted and rounded, so that twins, whose atoms come in another order, get the same sums.
    work = sorted(ATOM_WORK[each.rung] * (1 + 1 / n) for each in rounds for n in each.supports)
    return {
        "rung": int(max((each.rung for each in rounds), default=Rung.RING)),
        "rounds": len(rounds),
        "narrowest": min((sum(map(ceil, each.supports)) for each in rounds), default=0),
        "decoys": len({place for each in rounds for place in each.decoys}),
        "failed_suppositions": round(sum((each.failed for each in rounds), 0.0), 3),
        "finding_work": round(sum(work, 0.0), 3),
    }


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


def _how_found(rounds: Sequence[Round]) -> str:
    found = {
        rung: [ceil(n) for each in rounds if each.rung is rung for n in each.supports]
        for rung in Rung
    }
    total, seen = sum(map(len, found.values())), found[Rung.RING]
    if not total:
        return "The box is empty."
    if len(seen) == total:
        faint = f", though {seen.count(1)} by one ray only" if 1 in seen and total > 1 else ""
        every = {1: "the atom", 2: "both atoms"}.get(total, f"all {total} atoms")
        return f"Patterns on the ring show {every}{faint}."
    ways = [f"{len(found[rung])} by {way}" for rung, way in _FOUND_BY.items() if found[rung]]
    shown = f"{len(seen)} of the {total} atoms" if seen else "no atom"
    return f"Patterns on the ring show {shown}; you find {joined(ways)}."


def _snags(measures: dict[str, float]) -> list[str]:
    snags = []
    if measures["rounds"] > 1:
        rays = int(measures["narrowest"])
        offer = "only one ray shows" if rays == 1 else f"{rays} rays show"
        snags.append(f"it takes {measures['rounds']} rounds, and at the narrowest {offer} a way on")
    if decoys := int(measures["decoys"]):
        absent = f"{decoys} atoms that are" if decoys > 1 else "an atom that is"
        snags.append(f"the rays point at {absent} not there")
    if failed := round(measures["failed_suppositions"]):
        snags.append(f"expect to take back {counted(failed, 'atom')}")
    return [f"{'; '.join(snags).capitalize()}."] if snags else []
