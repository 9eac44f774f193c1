"""`verify` for a box: find its solutions, have a second implementation confirm them, and judge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import inf

from boxsolve.blackbox.engines.rivals import accepted, key_and_rival
from boxsolve.blackbox.engines.table import ENGINES
from boxsolve.blackbox.judge import conclude, fits, note_the_other_rule
from boxsolve.blackbox.models.table import ENCODINGS
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer, BoxResult
from boxsolve.core.engine import Settings
from boxsolve.core.engines import SIMULATOR
from boxsolve.core.errors import Disagreement
from boxsolve.core.judging import Attempts, Claim, Turn, disputed, undecided
from boxsolve.core.verdict import Verdict

_CPSAT = Turn("cpsat", share=1 / 2)
# The search is either quick or hopeless, so it is not kept waiting for until all else has failed.
_QUICK_SEARCH = Turn("search", share=1 / 3, seconds=1.0)
_LONG_SEARCH = Turn("search", share=1.0)
_LEAN = Turn("sat", share=1.0, encoding="lean")
_TEXTBOOK = Turn("sat", share=2 / 3, encoding="textbook")
_REPLAY = Turn(SIMULATOR, share=1 / 2)
# With more, an engine may take long to find a second solution that lies one step from the key.
_MOST_ATOMS_SOLVED_AT_ONCE = 8


def verify(box: Box, settings: Settings, engines: Sequence[str] = ()) -> BoxResult:
    """The verdict of two implementations of the rules, or else of the `engines` named."""
    attempts = Attempts(ENGINES, box, replace(settings, limit=2))
    try:
        if engines:
            attempts.run_named(engines)
        else:
            _find(box, attempts)
            if not _two_solutions(box, attempts):
                _confirm_no_other(attempts)
            if not attempts.independent and (pair := _two_solutions(box, attempts)):
                _confirm_both(pair, attempts)
    except Disagreement as bug:
        return disputed(undecided(BoxResult, box, attempts.made), bug)
    result = conclude(box, attempts.made, needed=1 if engines else 2)
    if result.verdict is Verdict.IMPOSSIBLE:
        from boxsolve.blackbox.engines.conflict import find_the_slip  # which loads CaDiCaL

        allowance = attempts.allowance()
        note_the_other_rule(result, allowance)
        find_the_slip(result, allowance)
    attempts.describe_backing(result, engines)
    return result


def _find(box: Box, attempts: Attempts[BoxAnswer]) -> None:
    """Try engines until one has finished, or two solutions are in hand."""
    if box.atoms is not None and len(box.atoms) > _MOST_ATOMS_SOLVED_AT_ONCE:
        attempts.prove(_REPLAY, partial(key_and_rival, box.atoms))
    for turn in (_CPSAT, _QUICK_SEARCH, _LEAN, _TEXTBOOK, _LONG_SEARCH):
        if attempts.finished or _two_solutions(box, attempts):
            return
        attempts.run(turn)


def _confirm_no_other(attempts: Attempts[BoxAnswer]) -> None:
    """Have a second implementation solve a box in which the first found one solution or none."""
    if not attempts.finished:
        return
    first = attempts.made[-1].run
    if first.name == "search":
        attempts.run_until_independent(_LEAN, _TEXTBOOK)
    elif first.name == "sat":
        others = [_TEXTBOOK] if first.implementation == "lean" else []
        attempts.run_until_independent(*others, _LONG_SEARCH)
    elif first.implementation != "lean":
        attempts.run_until_independent(_QUICK_SEARCH, _LEAN._replace(share=1 / 2), _LONG_SEARCH)
    elif first.seconds < (attempts.settings.time_limit or inf) / 10:
        attempts.run_until_independent(_QUICK_SEARCH, _TEXTBOOK, _LEAN, _LONG_SEARCH)
    else:  # the textbook encoding is slower, and must not use up the time for any verdict at all
        attempts.run_until_independent(_QUICK_SEARCH, _LEAN, _TEXTBOOK, _LONG_SEARCH)


def _confirm_both(pair: tuple[Layout, ...], attempts: Attempts[BoxAnswer]) -> None:
    """Have the simulator accept two layouts, and CP-SAT too unless an engine found them both."""
    if SIMULATOR not in attempts.finished:
        # `conclude` replays every claim. Here that is the whole proof, so it goes on record.
        replayed = Claim(BoxAnswer(pair), SIMULATOR, "that both layouts give the table")
        attempts.prove(_REPLAY, lambda *_: replayed)
    if not attempts.independent:
        ENGINES.load("cpsat")  # outside its turn's time
        # An encoding that keeps only one solution is right to reject any other.
        keeps_all = ENCODINGS.named(attempts.settings.encoding).keeps == "all"
        turn = Turn("cpsat", share=1.0, seconds=20.0, encoding=None if keeps_all else "lean")
        attempts.prove(turn, partial(accepted, pair))


def _two_solutions(box: Box, attempts: Attempts[BoxAnswer]) -> tuple[Layout, ...]:
    """One engine's two layouts. While none has finished, any two will do, the key among them."""
    if done := attempts.finished:
        return next((a.solutions for a in done.values() if len(a.solutions) > 1), ())
    found = {tuple(sorted(layout)) for each in attempts.made for layout in each.answer.solutions}
    if found and box.atoms is not None:
        found.add(tuple(sorted(box.atoms)))
    right = tuple(layout for layout in sorted(found) if fits(box, layout))
    return right[:2] if len(right) > 1 else ()
