"""How hard a box is: its grade is its rung on the ladder, and its score orders it within that."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from statistics import fmean

from boxsolve.blackbox.explain.board import Board, canonical
from boxsolve.blackbox.explain.proof import Deduction, Prover
from boxsolve.blackbox.explain.route_kernel import EMPTY
from boxsolve.blackbox.explain.solutions import WRONG_KEY, Oracle, against_key, solved
from boxsolve.blackbox.grade.ladder import Climb, Ladder, Rung
from boxsolve.blackbox.grade.player import play
from boxsolve.blackbox.grade.tips import tip_records
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Settings
from boxsolve.core.explaining import sentence
from boxsolve.core.grading import GRADES, Grading, Rating
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.core.verdict import Verdict

MODEL = 3

ATOM_WORK = {Rung.PATTERNS: 1, Rung.FOLLOW: 2, Rung.COMBINE: 4, Rung.SUPPOSE: 6}
"""The work of finding an atom for which many rays speak. It is double where only one does."""
WEIGHTS = {
    "finding_work": 1,
    "rounds": 2,
    "decoys": 2,
    "cells_proved": 0.5,
    "failed_suppositions": 4,
}
"""What one of each is worth in work. All these weights are a judgement, fitted to no data."""
BOTTLENECK = 3
"""The work of finding the way forward where only one ray offers it."""
HALFWAY = 50
"""The work that puts a box halfway through the hundred points of its grade."""

_RAY_TIPS = ("opposite", "one_turn", "reflection", "hit_straight")
_NEEDS = {
    Rung.FOLLOW: "following rays one at a time",
    Rung.COMBINE: "combining rays or counting atoms",
    Rung.SUPPOSE: "supposing an atom and backing up if it fails",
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

    board, atoms = Board(twin), result.solutions[0]
    answer = board.grid(atoms, EMPTY)
    climb = climbed(board, allowance, atoms)
    with Oracle(board, allowance) as oracle:
        steps = list(Prover(oracle, answer, board.grid()).steps())
    games = play(board, answer, allowance)
    tips = tip_records(twin.rows, twin.cols, atoms, board.ports, twin.rules)
    measures = {
        **_ladder_measures(climb),
        **_proof_measures(steps),
        "player_guesses": games.guesses,
        "player_backups": games.backups,
        "misleading_ports": games.misleading_ports,
        "false_tips": sum(tips[tip].misleads for tip in _RAY_TIPS),
    }
    measures = {name: round(value, 3) for name, value in measures.items()}
    rating = _rating(measures)
    reasons = (_how_found(climb), *_snags(measures), *notes)
    return replace(graded, **rating._asdict(), measures=measures, reasons=reasons)


def rate(box: Box, allowance: Allowance) -> Rating:
    """The grade and score of a box known to be unique, without the dearer measures."""
    return _rating(_ladder_measures(climbed(Board(box), allowance, box.atoms)))


def climbed(board: Board, allowance: Allowance, solution: Layout | None) -> Climb:
    """The game of the first player who finishes a unique box. It is solved only if need be."""
    ladder = Ladder(board, allowance)
    return ladder.climb() or ladder.suppose(
        solution or solved(board.box, Settings().within(allowance)).solutions[0]
    )


def _rating(measures: dict[str, float]) -> Rating:
    """A hundred points for each rung above the first, and up to 99.9 for the work."""
    work = sum(weight * measures[name] for name, weight in WEIGHTS.items())
    if measures["narrowest"]:
        work += BOTTLENECK / measures["narrowest"]
    above, within = int(measures["rung"]) - 1, min(100 * work / (work + HALFWAY), 99.9)
    return Rating(GRADES[above], round(100 * above + within, 1))


def _ladder_measures(climb: Climb) -> dict[str, float]:
    rounds = [(each.rung, each.supports.values()) for each in climb.rounds]
    # Sorted and rounded, so that twins, whose atoms come in another order, get the same sums.
    work = sorted(ATOM_WORK[rung] * (1 + 1 / n) for rung, supports in rounds for n in supports)
    return {
        "rung": int(climb.rung),
        "rounds": len(rounds),
        "narrowest": min((sum(map(ceil, supports)) for _, supports in rounds), default=0),
        "decoys": len(climb.decoys),
        "cells_proved": climb.proved,
        "failed_suppositions": round(sum((each.failed for each in climb.rounds), 0.0), 3),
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


def _how_found(climb: Climb) -> str:
    total, seen = sum(len(each.supports) for each in climb.rounds), len(climb.shown)
    if not total:
        return "The box is empty."
    every = {1: "the atom", 2: "both atoms"}.get(total, f"all {total} atoms")
    shown = every if seen == total else f"{seen} of the {total} atoms" if seen else "no atom"
    if climb.rung is Rung.PATTERNS:
        return f"Simple patterns show {shown}."
    among = " among false ones" if seen == total and climb.decoys else ""
    return f"It takes {_NEEDS[climb.rung]}; simple patterns show {shown}{among}."


def _snags(measures: dict[str, float]) -> list[str]:
    snags = []
    if measures["rounds"] > 1:
        rays = int(measures["narrowest"])
        offer = "only one ray shows" if rays == 1 else f"{rays} rays show"
        snags.append(f"the atoms come in {measures['rounds']} rounds, and in one {offer} a way on")
    if decoys := int(measures["decoys"]):
        absent = f"{decoys} atoms that are" if decoys > 1 else "an atom that is"
        snags.append(f"patterns suggest {absent} not there")
    if proved := int(measures["cells_proved"]):
        snags.append(f"likely guesses fail, and strict reasoning settles {counted(proved, 'cell')}")
    if failed := round(measures["failed_suppositions"]):
        snags.append(f"expect to take back {counted(failed, 'atom')}")
    return [" ".join(map(sentence, snags))] if snags else []
