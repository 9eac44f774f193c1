"""From engines' claims to a verdict: running one engine, and playing several against each other."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf, isinf
from time import perf_counter
from typing import Any, NamedTuple, Protocol

from boxsolve.core.engine import Answer, Settings
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached, quoted
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import Check, EngineRun, Result
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named
from boxsolve.workflows.engines import load_engine


class Attempt(NamedTuple):
    """An engine's run and what it claimed."""

    run: EngineRun
    answer: Any


class Turn(NamedTuple):
    """An engine's place in `verify`'s line-up."""

    engine: str
    settings: Settings
    patience: float | None = None
    """The seconds after which the next engine gets its turn. None is no bound but the share."""
    share: float = 0.5
    """The most that it may use of the time left."""


class Judge(Protocol):
    """A game's `judge` module."""

    @property
    def ANSWER(self) -> type[Answer]:
        """What the game's engines return."""

    def decides(self, answer: Any) -> bool:
        """Whether the claim, if true, settles the verdict."""

    def conclude(self, puzzle: Any, attempts: Sequence[Attempt], needed: int = 1) -> Result:
        """Replay and compare the claims. A verdict takes `needed` engines that finished."""

    def line_up(self, puzzle: Any, settings: Settings, so_far: Sequence[Attempt]) -> Iterator[Turn]:
        """The engines that `verify` tries, in order. `so_far` grows as they run."""

    def diagnose(self, result: Any, allowance: Allowance) -> None:
        """Add to a result whatever helps to mend an unfit puzzle."""

    def check(self, puzzle: Any, answer: Any, settings: Settings) -> Check:
        """Judge a player's answer, typed as text or given as data."""


def attempt(puzzle: Puzzle, engine: str, settings: Settings) -> Attempt:
    """Run one engine, which never sees the puzzle's key."""
    solve = load_engine(puzzle.game, engine)
    judge = game_named(puzzle.game).judge
    blind = puzzle.without_key()
    began = perf_counter()
    try:
        answer = solve(blind, settings)
    except LimitReached as limit:
        answer = judge.ANSWER(stopped=str(limit))
    except MemoryError:
        answer = judge.ANSWER(stopped="the machine ran out of memory")
    seconds = perf_counter() - began
    if not isinstance(answer, judge.ANSWER):
        expected = judge.ANSWER.__name__
        raise InvalidInput(f"engine {engine!r} must return a {expected}, not {quoted(answer)}")
    if answer.stopped and getattr(answer, "complete", False):
        raise InvalidInput(f"engine {engine!r} says both that it gave up and that it is complete")
    stopped = (
        None if judge.decides(answer) else answer.stopped or "its answer is not proved complete"
    )
    run = EngineRun(answer.engine or engine, seconds, answer.statistics, stopped, answer.log)
    return Attempt(run, answer)


def engine_for(engine: str, settings: Settings) -> str:
    """The engine that a user means. With settings for CP-SAT, `auto` would ignore them."""
    for_cpsat = settings.parameters or settings.log or settings.encoding != "lean"
    return "cpsat" if engine == "auto" and for_cpsat else engine


def solve_with(puzzle: Puzzle, engine: str, settings: Settings) -> Result:
    """One engine's answer, replayed on the simulator."""
    return game_named(puzzle.game).judge.conclude(puzzle, [attempt(puzzle, engine, settings)])


def solve_or_raise(puzzle: Puzzle, settings: Settings) -> Result:
    """`auto`'s result, for work that builds on it. An answer that fails its replay raises."""
    result = solve_with(puzzle, "auto", settings)
    if result.verdict is Verdict.DISAGREEMENT:
        raise Disagreement("; ".join(result.notes))
    return result


def verify_with(puzzle: Puzzle, engines: Sequence[str], settings: Settings) -> Result:
    """The verdict of the engines named, or with none named, of the first two to finish."""
    judge = game_named(puzzle.game).judge
    settings = replace(settings, limit=2, count_plans=True)
    attempts: list[Attempt] = []
    if engines:
        for name in engines:
            load_engine(puzzle.game, name)  # a misspelt name is refused before any work
        names = list(dict.fromkeys(engines))
        if "auto" in names and {"search", "sat"}.intersection(names):
            raise InvalidInput("auto is search or sat, so it cannot check either of them")
        for place, name in enumerate(names):
            _take(Turn(name, settings, share=1 / (len(names) - place)), puzzle, attempts)
    else:
        for turn in judge.line_up(puzzle, settings, attempts):
            _take(turn, puzzle, attempts)
            if len(finished(attempts)) == 2:
                break
    result = judge.conclude(puzzle, attempts, needed=1 if engines else 2)
    result.notes = (*_substitutions(attempts, chosen=bool(engines)), *result.notes)
    if not engines and result.verdict is Verdict.UNKNOWN and result.engines:
        alone = result.engines[0].name
        result.notes += (f"to accept one engine's word, choose it: --engine {alone}",)
    judge.diagnose(result, Allowance(_time_left(settings, attempts), settings.memory_limit))
    return result


def finished(attempts: Sequence[Attempt]) -> dict[str, Any]:
    """The answers that settle the verdict, by engine."""
    return {run.name: answer for run, answer in attempts if run.stopped is None}


def _time_left(settings: Settings, attempts: Sequence[Attempt]) -> float:
    return (settings.time_limit or inf) - sum(run.seconds for run, _ in attempts)


def _take(turn: Turn, puzzle: Puzzle, attempts: list[Attempt]) -> None:
    """Run a turn in its part of the time that earlier ones left."""
    if turn.engine in finished(attempts):
        return
    seconds = min(_time_left(turn.settings, attempts) * turn.share, turn.patience or inf)
    if seconds <= 0:
        if all(run.name != turn.engine for run, _ in attempts):
            answer = game_named(puzzle.game).judge.ANSWER(stopped="the time limit was reached")
            attempts.append(Attempt(EngineRun(turn.engine, 0.0, {}, answer.stopped), answer))
        return
    settings = replace(turn.settings, time_limit=None if isinf(seconds) else seconds)
    attempts.append(attempt(puzzle, turn.engine, settings))


def _substitutions(attempts: Sequence[Attempt], chosen: bool) -> Iterator[str]:
    """Say which engines gave up, and which took their places."""
    done = list(finished(attempts))
    gave_up = {run.name: run for run, _ in attempts if run.name not in done}
    order = list(dict.fromkeys(run.name for run, _ in attempts))
    for name, run in gave_up.items():
        later = [other for other in done if order.index(other) > order.index(name)]
        stand_in = f"; {later[0]} took its place" if later and not chosen else ""
        if done:
            yield f"{name} did not finish in {run.seconds:.2g} s ({run.stopped}){stand_in}"
