"""The verdict on a box, and on a player's answer to it."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import permutations

from boxsolve.blackbox.engines.rivals import fits as fits
from boxsolve.blackbox.fix.retyping import suspicion
from boxsolve.blackbox.formats.json_form import read_answer
from boxsolve.blackbox.line_up import line_up as line_up
from boxsolve.blackbox.line_up import without_compiling as without_compiling
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer, BoxCheck, BoxResult, WrongRay
from boxsolve.blackbox.rules import fire
from boxsolve.core.cells import Cell, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached
from boxsolve.core.judging import Attempt, undecided
from boxsolve.core.limits import Allowance
from boxsolve.core.terminal import counted
from boxsolve.core.validation import grid_cells, listed
from boxsolve.core.verdict import Verdict

ANSWER, RESULT = BoxAnswer, BoxResult

_HINT_SECONDS = 3.0


def check(box: Box, answer: str | Iterable[Cell], settings: Settings) -> BoxCheck:
    """Fire every ray of the table through a player's atoms."""
    cells = read_answer(box, answer) if isinstance(answer, str) else answer
    atoms = tuple(sorted(grid_cells(cells, "the answer", box.rows, box.cols)))
    placed = set(atoms)
    wrong = []
    for port, expected in box.table.items():
        ray = fire(box.rows, box.cols, placed, port, box.rules)
        if ray.outcome != expected:
            wrong.append(WrongRay(port, expected, ray.outcome, ray.path))
    count_ok = box.least_atoms <= len(atoms) <= box.most_atoms
    solved = count_ok and not wrong
    return BoxCheck(
        puzzle=box, solved=solved, atoms=atoms, count_ok=count_ok, wrong_rays=tuple(wrong)
    )


def decides(answer: BoxAnswer) -> bool:
    """A whole list of solutions settles the verdict, and so do any two."""
    return answer.complete or len(listed(answer.solutions, "an engine's solutions")) > 1


def conclude(box: Box, attempts: Sequence[Attempt], needed: int = 1) -> BoxResult:
    """Replay every solution, compare the engines with each other and the key, and decide."""
    result = undecided(BoxResult, box, attempts)
    key_fits = box.atoms is not None and fits(box, box.atoms)
    try:
        claims = [(run.name, _replayed(box, run.name, answer)) for run, answer in attempts]
        _compare(claims, box.atoms if key_fits else None)
    except Disagreement as bug:
        result.verdict, result.notes = Verdict.DISAGREEMENT, (str(bug),)
        return result
    best = max(
        (claim for _, claim in claims), key=lambda claim: (decides(claim), claim.solutions != ())
    )
    result.solutions = best.solutions
    if len(best.solutions) > 1:
        # Two layouts that the simulator accepts are proof enough, whoever found them.
        result.verdict = Verdict.AMBIGUOUS
        result.complete = any(claim.complete for _, claim in claims) and all(
            len(claim.solutions) <= len(best.solutions) for _, claim in claims
        )
        if best.stopped:
            result.notes = (f"the list is cut short: {best.stopped}",)
    elif len(result.engines) >= needed:
        result.verdict = Verdict.UNIQUE if best.solutions else Verdict.IMPOSSIBLE
        result.complete = True
    elif result.engines:
        found = "one solution and no other" if best.solutions else "that there is no solution"
        result.notes = (f"{result.engines[0].name} found {found}, but no second engine finished",)
    else:
        result.notes = tuple(dict.fromkeys(f"{r.name}: {r.stopped}" for r in result.unfinished))
    if box.atoms is not None and not key_fits:
        result.notes += (suspicion(box, bool(best.solutions)) or _key_fault(box, box.atoms),)
        if result.verdict is Verdict.AMBIGUOUS:
            result.notes += ("with a right key the box would still be ambiguous",)
        if result.verdict in (Verdict.UNIQUE, Verdict.AMBIGUOUS):
            result.verdict = Verdict.MISLABELLED
    return result


def _replayed(box: Box, engine: str, answer: BoxAnswer) -> BoxAnswer:
    """An engine's claim with its layouts in order, once the simulator has accepted each."""
    layouts = []
    for solution in listed(answer.solutions, "an engine's solutions"):
        try:
            layout = tuple(sorted(grid_cells(solution, "its answer", box.rows, box.cols)))
        except InvalidInput as error:
            raise Disagreement(f"{engine} gave no layout of this box: {error.cause}") from None
        if not fits(box, layout):
            raise Disagreement(f"{engine}'s answer fails its replay: {cell_names(layout)}")
        layouts.append(layout)
    if len(set(layouts)) < len(layouts):
        raise Disagreement(f"{engine} gave the same solution twice")
    return BoxAnswer(tuple(sorted(layouts)), answer.complete, stopped=answer.stopped)


def _compare(claims: list[tuple[str, BoxAnswer]], key: Layout | None) -> None:
    """Whoever claims to have listed every solution must have listed everyone else's."""
    witnesses = claims if key is None else [*claims, ("the key", BoxAnswer((key,)))]
    for (engine, claim), (other, witness) in permutations(witnesses, 2):
        if claim.complete and (missed := set(witness.solutions).difference(claim.solutions)):
            layout = cell_names(min(missed)) or "no atoms"
            raise Disagreement(f"{engine} missed a solution that {other} has: {layout}")


def _key_fault(box: Box, key: Layout) -> str:
    judged = check(box, key, Settings())
    faults = []
    if not judged.count_ok:
        faults.append(f"it has {len(key)} atoms")
    if judged.wrong_ports:
        faults.append(f"it disagrees at {', '.join(map(str, judged.wrong_ports))}")
    return f"the file's key is wrong: {', and '.join(faults)}"


def diagnose(result: BoxResult, allowance: Allowance) -> None:
    """Name the ports of an impossible box that contradict each other, and a count that fits."""
    if result.verdict is not Verdict.IMPOSSIBLE:
        return
    from boxsolve.blackbox.engines.conflict import conflicts, fitting_count

    try:
        for conflict in conflicts(result.puzzle, allowance):
            result.conflict = conflict
    except LimitReached as limit:
        result.notes += (f"the contradicting ports were not fully narrowed down: {limit}",)
    except Disagreement as bug:
        result.verdict = Verdict.DISAGREEMENT
        result.notes += (str(bug),)
    else:
        with suppress(LimitReached):  # a mere hint is not worth a long wait
            brief = Allowance(min(allowance.seconds_left, _HINT_SECONDS))
            if (count := fitting_count(result.puzzle, brief)) is not None:
                atoms = counted(count, "atom")
                result.notes += (f"the whole table fits {atoms}, so the count may be the slip",)
