"""The verdict on a box, and on a player's answer to it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations
from math import inf
from time import monotonic

from boxsolve.blackbox.engines.table import ENGINES
from boxsolve.blackbox.fix.retyping import suspicion
from boxsolve.blackbox.ports import BoxRules, Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer, BoxCheck, BoxResult, WrongRay
from boxsolve.blackbox.rules import fire, table_of
from boxsolve.core.cells import Cell, cell_names
from boxsolve.core.engine import Settings
from boxsolve.core.engines import Attempt, recorded
from boxsolve.core.errors import Disagreement, InvalidInput
from boxsolve.core.judging import ONLY_A_WORD, disputed, note_whose_word, undecided, undisputed
from boxsolve.core.limits import Allowance
from boxsolve.core.validation import grid_cells, listed
from boxsolve.core.verdict import Verdict

_LARGEST_SMALL_BOX = 144
# A long list must be found, replayed and printed within the one time limit. Each stage gets this
# share of the time that the last one left.
_SHARE_FOR_LISTING, _SHARE_FOR_REPLAYING = 0.8, 0.7
HINT_SECONDS = 3.0
"""A mere hint at what went wrong is not worth a longer wait."""


def solve_batch(
    boxes: Sequence[Box], settings: Settings, engine: str, alone: bool = False
) -> list[BoxResult]:
    """One engine's answer to each box, replayed on the simulator."""
    seconds = settings.time_limit or inf
    if settings.limit is None or settings.limit > 2:
        settings = replace(settings, time_limit=seconds * _SHARE_FOR_LISTING)
    elif alone and engine == "auto" and boxes[0].rows * boxes[0].cols <= _LARGEST_SMALL_BOX:
        engine = "sat"  # which is done long before the compiled search could be loaded
    return [
        conclude(box, [attempt], seconds=(seconds - attempt.run.seconds) * _SHARE_FOR_REPLAYING)
        for box, attempt in zip(boxes, ENGINES.attempts(boxes, engine, settings), strict=True)
    ]


def solve(box: Box, settings: Settings, engine: str = "auto") -> BoxResult:
    """`solve_batch` for one box."""
    return solve_batch([box], settings, engine)[0]


def solve_or_raise(box: Box, settings: Settings) -> BoxResult:
    """`auto`'s result, for work that builds on it. An answer that fails its replay raises."""
    return undisputed(solve(box, settings))


def count_solutions(result: BoxResult, settings: Settings) -> None:
    """Give a box its `count`, in the time that solving it left, unless we have listed them all."""
    listed_by_us = result.complete and not any(run.word_of for run in result.engines)
    if listed_by_us or not (result.complete or result.solutions):
        return
    from boxsolve.blackbox.engines.search import count

    began = monotonic()
    total, answer = count(result.puzzle.without_key(), settings.after(result.seconds))
    run = recorded("search", answer, monotonic() - began).run
    if answer.stopped:
        least = max(total, len(result.solutions))
        result.unfinished += (run,)
        result.notes += (f"the count was not finished, and is at least {least:,}: {run.stopped}",)
    elif total < len(result.solutions):
        disputed(result, Disagreement(f"search counts {total}, but more solutions replay"))
    elif result.complete and total > len(result.solutions):
        engine, found = result.engines[0].title, len(result.solutions)
        disputed(result, Disagreement(f"search counts {total}, but {engine} finds only {found}"))
        result.complete, result.count = False, None
    else:
        run.proved = f"that the count is {total:,}, with no replay"
        result.notes = tuple(note for note in result.notes if not note.startswith(ONLY_A_WORD))
        result.count, result.engines = total, (*result.engines, run)


def note_the_other_rule(result: BoxResult, allowance: Allowance) -> None:
    """Say so if an impossible box has a solution under the other rule for reflections."""
    first = not result.puzzle.rules.reflection_first
    other = replace(result.puzzle, rules=BoxRules(reflection_first=first), atoms=None)
    searched = any(run.name == "search" for run in result.engines)
    seconds = min(allowance.seconds_left, HINT_SECONDS)
    if seconds > 0:
        settings = Settings(limit=1, time_limit=seconds)
        if solve(other, settings, "search" if searched else "sat").answered:
            rule = (
                "a reflection at a port outranks a hit, as in some programs: --reflection-first"
                if first
                else "a hit outranks a reflection, which is the usual rule"
            )
            result.notes += (f"the whole table fits if {rule}",)


def fits(box: Box, atoms: Layout) -> bool:
    """Whether a layout is a right answer, by the reference simulator."""
    if not box.least_atoms <= len(atoms) <= box.most_atoms:
        return False
    return box.table.items() <= table_of(box.rows, box.cols, atoms, box.rules).items()


def check(box: Box, answer: Iterable[Cell]) -> BoxCheck:
    """Fire every ray of the table through a player's atoms."""
    atoms = tuple(sorted(grid_cells(answer, "the answer", box.rows, box.cols)))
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


def conclude(
    box: Box, attempts: Sequence[Attempt[BoxAnswer]], needed: int = 1, seconds: float = inf
) -> BoxResult:
    """Replay every solution, compare the engines with each other and the key, and decide.

    A verdict takes `needed` engines that finished. A list is cut where the `seconds` run out.
    """
    deadline = monotonic() + seconds
    result = undecided(BoxResult, box, attempts)
    key_fits = box.atoms is not None and fits(box, box.atoms)
    try:
        claims = [
            (run.name, _replayed(box, run.name, answer, deadline)) for run, answer in attempts
        ]
        _compare(claims, box.atoms if key_fits else None)
    except Disagreement as bug:
        return disputed(result, bug)
    best = max(
        (claim for _, claim in claims), key=lambda claim: (claim.decides, claim.solutions != ())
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
    if result.complete:
        result.count = len(result.solutions)
    if box.atoms is not None and not key_fits:
        result.notes += (suspicion(box, bool(best.solutions)) or _key_fault(box, box.atoms),)
        if result.verdict is Verdict.AMBIGUOUS:
            result.notes += ("with a right key the box would still be ambiguous",)
        if result.verdict in (Verdict.UNIQUE, Verdict.AMBIGUOUS):
            result.verdict = Verdict.MISLABELLED
    note_whose_word(result, attempts)
    return result


def _replayed(box: Box, engine: str, answer: BoxAnswer, deadline: float) -> BoxAnswer:
    """An engine's claim with its layouts in order, once the simulator has accepted each."""
    layouts: list[Layout] = []
    complete, stopped = answer.complete, answer.stopped
    for solution in listed(answer.solutions, "an engine's solutions"):
        if len(layouts) >= 2 and monotonic() > deadline:
            complete, stopped = False, "the time limit was reached"
            break
        try:
            layout = tuple(sorted(grid_cells(solution, "its answer", box.rows, box.cols)))
        except InvalidInput as error:
            raise Disagreement(f"{engine} gave no layout of this box: {error.cause}") from None
        if not fits(box, layout):
            raise Disagreement(f"{engine}'s answer fails its replay: {cell_names(layout)}")
        layouts.append(layout)
    if len(set(layouts)) < len(layouts):
        raise Disagreement(f"{engine} gave the same solution twice")
    return BoxAnswer(tuple(sorted(layouts)), complete, stopped=stopped)


def _compare(claims: list[tuple[str, BoxAnswer]], key: Layout | None) -> None:
    """Whoever claims to have listed every solution must have listed everyone else's."""
    witnesses = claims if key is None else [*claims, ("the key", BoxAnswer((key,)))]
    for (engine, claim), (other, witness) in permutations(witnesses, 2):
        if claim.complete and (missed := set(witness.solutions).difference(claim.solutions)):
            layout = cell_names(min(missed)) or "no atoms"
            raise Disagreement(f"{engine} missed a solution that {other} has: {layout}")


def _key_fault(box: Box, key: Layout) -> str:
    judged = check(box, key)
    faults = []
    if not judged.count_ok:
        faults.append(f"it has {len(key)} atoms")
    if judged.wrong_ports:
        faults.append(f"it disagrees at {', '.join(map(str, judged.wrong_ports))}")
    return f"the file's key is wrong: {', and '.join(faults)}"
