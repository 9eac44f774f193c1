"""From engines' claims to a verdict: running one engine, and playing several against each other."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import inf, isinf
from time import perf_counter
from typing import Any, NamedTuple, Protocol, TypeVar

from boxsolve.core.engine import DEFAULT_ENCODING, Answer, Settings
from boxsolve.core.engines import WITHOUT_ENCODING, implementation_behind, load_engine
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached, quoted
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Check, EngineRun, Result
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named

R = TypeVar("R")
V = TypeVar("V", bound=Result)


class Attempt(NamedTuple):
    """An engine's run and what it claimed."""

    run: EngineRun
    answer: Any


class Claim(NamedTuple):
    """The answer of work that is no engine of its own, such as checking another's answer."""

    answer: Answer
    implementation: str | None = None
    proved: str | None = None


class Turn(NamedTuple):
    """An engine's place in `verify`'s line-up."""

    engine: str
    settings: Settings
    patience: float | None = None
    """The seconds after which the next engine gets its turn. None is no bound but the share."""
    share: float = 0.5
    """The most that it may use of the time left."""
    work: Callable[[Any, Settings], Claim | None] | None = None
    """What runs under the engine's name, if not the engine. None from it leaves no record."""


class Judge(Protocol):
    """A game's `judge` module."""

    @property
    def ANSWER(self) -> type[Answer]:
        """What the game's engines return."""

    @property
    def RESULT(self) -> type[Result]:
        """What `solve` and `verify` return."""

    def decides(self, answer: Any) -> bool:
        """Whether the claim, if true, settles the verdict."""

    def conclude(self, puzzle: Any, attempts: Sequence[Attempt], needed: int = 1) -> Result:
        """Replay and compare the claims. A verdict takes `needed` engines that finished."""

    def line_up(
        self, puzzle: Any, settings: Settings, so_far: Sequence[Attempt], in_pack: bool
    ) -> Iterator[Turn]:
        """The engines that `verify` tries, in order. `so_far` grows as they run."""

    def without_compiling(self, puzzle: Any, settings: Settings) -> Turn | None:
        """An engine that may well finish before the compiled search could even be loaded."""

    def diagnose(self, result: Any, allowance: Allowance) -> None:
        """Add to a result whatever helps to mend an unfit puzzle."""

    def check(self, puzzle: Any, answer: Any, settings: Settings) -> Check:
        """Judge a player's answer, typed as text or given as data."""


def attempt(puzzle: Puzzle, engine: str, settings: Settings) -> Attempt:
    """Run one engine, which never sees the puzzle's key."""
    solve = load_engine(puzzle.game, engine)
    judge = game_named(puzzle.game).judge
    answer, seconds = _timed(solve, puzzle, settings, judge.ANSWER)
    if not isinstance(answer, judge.ANSWER):
        expected = judge.ANSWER.__name__
        raise InvalidInput(f"engine {engine!r} must return a {expected}, not {quoted(answer)}")
    if answer.stopped and getattr(answer, "complete", False):
        raise InvalidInput(f"engine {engine!r} says both that it gave up and that it is complete")
    return _recorded(judge, answer.engine or engine, answer, seconds)


def _timed(
    work: Callable[[Any, Settings], R],
    puzzle: Puzzle,
    settings: Settings,
    gave_up: Callable[..., R],
) -> tuple[R, float]:
    blind = puzzle.without_key()
    began = perf_counter()
    try:
        outcome = work(blind, settings)
    except LimitReached as limit:
        outcome = gave_up(stopped=str(limit))
    except MemoryError:
        outcome = gave_up(stopped="the machine ran out of memory")
    return outcome, perf_counter() - began


def _recorded(judge: Judge, name: str, answer: Answer, seconds: float) -> Attempt:
    stopped = (
        None if judge.decides(answer) else answer.stopped or "its answer is not proved complete"
    )
    return Attempt(EngineRun(name, seconds, answer.statistics, stopped, answer.log), answer)


def undecided(kind: type[V], puzzle: Any, attempts: Sequence[Attempt]) -> V:
    """A result that lists the engines' runs, and has no verdict yet."""
    done: tuple[EngineRun, ...] = ()
    gave_up = done
    for run, _ in attempts:
        if run.stopped is None:
            done += (run,)
        else:
            gave_up += (run,)
    return kind(puzzle=puzzle, verdict=Verdict.UNKNOWN, engines=done, unfinished=gave_up)


def engine_for(engine: str, settings: Settings) -> str:
    """The engine that a user means. With settings for CP-SAT, `auto` would ignore them."""
    for_cpsat = settings.parameters or settings.log or settings.encoding != DEFAULT_ENCODING
    return "cpsat" if engine == "auto" and for_cpsat else engine


def solve_with(puzzle: Puzzle, engine: str, settings: Settings) -> Result:
    """One engine's answer, replayed on the simulator."""
    result = game_named(puzzle.game).judge.conclude(puzzle, [attempt(puzzle, engine, settings)])
    if settings.encoding != DEFAULT_ENCODING and engine in WITHOUT_ENCODING:
        result.notes += (f"{engine} uses no encoding, so {settings.encoding} had no part in this",)
    return result


def solve_once(puzzle: Puzzle, engine: str, settings: Settings) -> Result:
    """`solve_with` for a process's only puzzle, for which compiled code is seldom worth loading."""
    judge = game_named(puzzle.game).judge
    if engine == "auto" and (turn := judge.without_compiling(puzzle, settings)):
        attempts: list[Attempt] = []
        _take(turn, puzzle, attempts)
        if finished(attempts):
            return judge.conclude(puzzle, attempts)
        settings = replace(settings, time_limit=max(_time_left(settings, attempts), 1e-9))
    return solve_with(puzzle, engine, settings)


def solve_or_raise(puzzle: Puzzle, settings: Settings) -> Result:
    """`auto`'s result, for work that builds on it. An answer that fails its replay raises."""
    result = solve_with(puzzle, "auto", settings)
    if result.verdict is Verdict.DISAGREEMENT:
        raise Disagreement("; ".join(result.notes))
    return result


def verify_with(
    puzzle: Puzzle, engines: Sequence[str], settings: Settings, in_pack: bool = False
) -> Result:
    """The verdict of the engines named, or with none named, of two implementations of the rules."""
    judge = game_named(puzzle.game).judge
    settings = replace(settings, limit=2, count_plans=True)
    attempts: list[Attempt] = []
    encodings = {DEFAULT_ENCODING}
    try:
        for turn in _chosen(puzzle.game, engines, settings) or judge.line_up(
            puzzle, settings, attempts, in_pack
        ):
            before = len(attempts)
            _take(turn, puzzle, attempts)
            if any(_finished_on_a_model(run) for run, _ in attempts[before:]):
                encodings.add(turn.settings.encoding)
            if not engines and len(_implementations(attempts)) > 1:
                break
    except Disagreement as bug:
        result = undecided(judge.RESULT, puzzle, attempts)
        result.verdict, result.notes = Verdict.DISAGREEMENT, (str(bug),)
        return result
    result = judge.conclude(puzzle, attempts, needed=1 if engines else 2)
    judge.diagnose(result, Allowance(_time_left(settings, attempts), settings.memory_limit))
    decided = result.verdict not in (Verdict.UNKNOWN, Verdict.DISAGREEMENT)
    result.independent = decided and len(_implementations(attempts)) > 1
    # Where the line-up got what it was after, an engine's short turn is not news.
    if engines or not result.independent or "cpsat" not in finished(attempts):
        result.notes = (*_gave_up(attempts), *result.notes)
    if decided and settings.encoding not in encodings:
        result.notes += (f"the {settings.encoding} encoding had no part in this verdict",)
    if decided and not result.independent and len(set(engines)) != 1:
        result.notes += (_not_independent(result.engines),)
    if not engines and result.verdict is Verdict.UNKNOWN and result.engines:
        alone = result.engines[0].name
        result.notes += (f"to accept one engine's word, choose it: --engine {alone}",)
    return result


def finished(attempts: Sequence[Attempt]) -> dict[str, Any]:
    """The answers that settle the verdict, by engine."""
    return {run.name: answer for run, answer in attempts if run.stopped is None}


def _chosen(game: str, engines: Sequence[str], settings: Settings) -> list[Turn]:
    for name in engines:
        load_engine(game, name)  # a misspelt name is refused before any work
    names = list(dict.fromkeys(engines))
    if "auto" in names and {"search", "sat"}.intersection(names):
        raise InvalidInput("auto is search or sat, so it cannot check either of them")
    return [Turn(name, settings, share=1 / (len(names) - n)) for n, name in enumerate(names)]


def _implementations(attempts: Sequence[Attempt]) -> set[str]:
    return {run.implementation for run, _ in attempts if run.implementation and not run.stopped}


def _finished_on_a_model(run: EngineRun) -> bool:
    return not run.stopped and run.implementation not in WITHOUT_ENCODING.values()


def _time_left(settings: Settings, attempts: Sequence[Attempt]) -> float:
    return (settings.time_limit or inf) - sum(run.seconds for run, _ in attempts)


def _take(turn: Turn, puzzle: Puzzle, attempts: list[Attempt]) -> None:
    """Run a turn in its part of the time that earlier ones left."""
    judge = game_named(puzzle.game).judge
    seconds = min(_time_left(turn.settings, attempts) * turn.share, turn.patience or inf)
    if seconds <= 0:
        if all(run.name != turn.engine for run, _ in attempts):
            late = judge.ANSWER(stopped="the time limit was reached")
            attempts.append(_recorded(judge, turn.engine, late, 0.0))
        return
    settings = replace(turn.settings, time_limit=None if isinf(seconds) else seconds)
    if turn.work is None:
        attempts.append(made := attempt(puzzle, turn.engine, settings))
        run = made.run
        run.implementation = implementation_behind(puzzle.game, turn.engine, run.name, settings)
        return
    claim, seconds = _timed(turn.work, puzzle, settings, lambda **why: Claim(judge.ANSWER(**why)))
    if claim:
        attempts.append(made := _recorded(judge, turn.engine, claim.answer, seconds))
        made.run.implementation, made.run.proved = claim.implementation, claim.proved


def _gave_up(attempts: Sequence[Attempt]) -> list[str]:
    """Say which engines gave up, unless all did: the verdict's own notes then say so."""
    done = {(run.name, run.implementation) for run, _ in attempts if not run.stopped}
    last = {(run.name, run.implementation): run for run, _ in attempts}
    return [
        f"{run.title} did not finish in {run.seconds:.2g} s ({run.stopped})"
        for work, run in last.items()
        if done and work not in done
    ]


def _not_independent(runs: Sequence[EngineRun]) -> str:
    if unknown := [run.name for run in runs if run.implementation is None]:
        why = f"{unknown[0]} was not registered as independent"
    elif len(runs) > 1:
        names = " and ".join(run.name for run in runs)
        why = f"{names} ran the same code for them ({runs[0].implementation})"
    else:
        why = f"only {runs[0].name} finished"
    return f"no second implementation of the rules backs this verdict: {why}"
