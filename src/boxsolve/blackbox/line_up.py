"""Which engines `verify` tries on a box, and in what order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from math import inf

from boxsolve.blackbox.engines.rivals import fits, near_rivals, require_accepted
from boxsolve.blackbox.ports import Layout
from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxAnswer
from boxsolve.core.engine import DEFAULT_ENCODING, Engine, Settings
from boxsolve.core.engines import SIMULATOR, load_engine
from boxsolve.core.judging import Attempt, Claim, Turn, finished
from boxsolve.solvers.encodings import implementation_of
from boxsolve.solvers.run import SolverRun

_LARGEST_SMALL_BOX = 144


def line_up(
    box: Box, settings: Settings, so_far: Sequence[Attempt], in_pack: bool
) -> Iterator[Turn]:
    """CP-SAT and the compiled search. Where that is hopeless, CaDiCaL on another encoding."""
    key = box.atoms
    near_key = [] if key is None else [Turn(SIMULATOR, settings, work=partial(_rival_near, key))]
    for turn in chain(near_key, _solvers(box, settings, so_far)):
        yield turn
        if pair := _two_solutions(box, so_far):
            from boxsolve.solvers import cpsat  # noqa: F401  (loading stays out of timings)

            if SIMULATOR not in finished(so_far):
                yield Turn(SIMULATOR, settings, work=partial(_replayed, pair))
            yield Turn("cpsat", settings, patience=20.0, share=1.0, work=partial(_accepted, pair))
            return


def _solvers(box: Box, settings: Settings, so_far: Sequence[Attempt]) -> Iterator[Turn]:
    yield Turn("cpsat", settings)
    first = so_far[-1].run
    # The search is either quick or hopeless, so it is not kept waiting for.
    yield Turn("search", settings, patience=1.0, share=1 / 3)
    lean = Turn("sat", replace(settings, encoding=DEFAULT_ENCODING))
    textbook = Turn("sat", replace(settings, encoding="textbook"), share=2 / 3)
    if first.stopped is None and first.implementation != implementation_of(box.game, "lean"):
        yield lean
    elif first.stopped is None and first.seconds < (settings.time_limit or inf) / 10:
        yield from (textbook, lean._replace(share=1.0))
    else:  # the textbook encoding is slower, and must not use up the time for any verdict at all
        yield lean._replace(share=1.0)
        yield textbook
    if "search" not in finished(so_far):
        yield Turn("search", settings, share=1.0)


def without_compiling(box: Box, settings: Settings) -> Turn | None:
    """CaDiCaL settles a small box in much less time than the compiled search takes to load."""
    if box.rows * box.cols > _LARGEST_SMALL_BOX or settings.limit != 2:
        return None
    return Turn("sat", settings, work=partial(_with_nodes, load_engine(box.game, "sat")))


def _with_nodes(sat: Engine, box: Box, settings: Settings) -> Claim:
    """Programs read the search's guesses as `nodes`. CaDiCaL's guesses are its branches."""
    answer = sat(box, settings)
    answer.statistics["nodes"] = answer.statistics["branches"]
    return Claim(answer, implementation_of(box.game, settings.encoding))


def _two_solutions(box: Box, so_far: Sequence[Attempt]) -> tuple[Layout, ...]:
    """One engine's two layouts. While none has finished, any two will do, the key among them."""
    if done := finished(so_far):
        return next((a.solutions for a in done.values() if len(a.solutions) > 1), ())
    found = {tuple(sorted(layout)) for _, answer in so_far for layout in answer.solutions}
    if found and box.atoms is not None:
        found.add(tuple(sorted(box.atoms)))
    right = tuple(layout for layout in sorted(found) if fits(box, layout))
    return right[:2] if len(right) > 1 else ()


def _rival_near(key: Layout, box: Box, settings: Settings) -> Claim | None:
    for rival in islice(near_rivals(box, key, settings.allowance()), 1):
        proved = "that the key and a layout one step from it both give the table"
        return Claim(BoxAnswer((key, rival)), SIMULATOR, proved)
    return None


def _accepted(pair: tuple[Layout, ...], box: Box, settings: Settings) -> Claim:
    run = SolverRun("cpsat", settings)
    require_accepted(run, box, pair, settings)
    implementation = implementation_of(box.game, settings.encoding)
    return Claim(run.signed(BoxAnswer(pair)), implementation, "that its model accepts both layouts")


def _replayed(pair: tuple[Layout, ...], box: Box, settings: Settings) -> Claim:
    """Put on record the replay that `conclude` gives every claim, as here it is the whole proof."""
    return Claim(BoxAnswer(pair), SIMULATOR, "that both layouts give the table")
