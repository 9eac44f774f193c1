"""Several engines on one puzzle: sharing its time limit, and saying what backs the verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf, isinf
from time import perf_counter
from typing import Any, Generic, NamedTuple, TypeVar

from boxsolve.core.engine import DEFAULT_ENCODING, Answer, Settings
from boxsolve.core.engines import WITHOUT_ENCODING, Attempt, Engines, recorded, why_stopped
from boxsolve.core.errors import Disagreement, InvalidInput, LimitReached
from boxsolve.core.limits import Allowance
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import EngineRun, Result
from boxsolve.core.verdict import Verdict

A = TypeVar("A", bound=Answer)
R = TypeVar("R", bound=Result)

ONLY_A_WORD = "this verdict rests only on the word of"


class Claim(NamedTuple, Generic[A]):
    """The answer of work that is no engine of its own, such as checking another's answer."""

    answer: A
    implementation: str | None = None
    proved: str | None = None


class Turn(NamedTuple):
    """An engine, and its part of the time."""

    engine: str
    share: float
    """The most that it may use of the time left."""
    seconds: float = inf
    """The most that it may use in any case."""
    encoding: str | None = None
    """The encoding, if not the one that the user chose."""
    counts_plans: bool = True


class Attempts(Generic[A]):
    """The engines that have run on one puzzle so far, within its one time limit."""

    def __init__(self, engines: Engines[A], puzzle: Puzzle, settings: Settings) -> None:
        self._engines, self._puzzle, self.settings = engines, puzzle.without_key(), settings
        self.made: list[Attempt[A]] = []
        self._chosen_encoding_finished = False

    @property
    def finished(self) -> dict[str, A]:
        """The answers that settle the verdict, by engine."""
        return {run.name: answer for run, answer in self.made if run.stopped is None}

    @property
    def independent(self) -> bool:
        """Whether two implementations of the rules have finished."""
        return len({run.implementation for run, _ in self.made if not run.stopped} - {None}) > 1

    @property
    def seconds_left(self) -> float:
        """Loading an engine takes none of the time."""
        return (self.settings.time_limit or inf) - sum(run.seconds for run, _ in self.made)

    def allowance(self) -> Allowance:
        """A clock for the time that the engines have left."""
        return Allowance(self.seconds_left, self.settings.memory_limit)

    def run(self, turn: Turn) -> None:
        """Have an engine solve the puzzle."""
        if settings := self._settings_for(turn):
            [made] = self._engines.attempts([self._puzzle], turn.engine, settings)
            self._add(made, settings)

    def run_until_independent(self, *turns: Turn) -> None:
        """Take the turns in order, for as long as a second implementation is lacking."""
        for turn in turns:
            if not self.independent:
                self.run(turn)

    def run_named(self, engines: Sequence[str]) -> None:
        """Run every engine that the user chose, in equal shares of the time."""
        for name in engines:
            self._engines.load(name)  # a misspelt name is refused before any work
        names = list(dict.fromkeys(engines))
        if "auto" in names and {"search", "sat"}.intersection(names):
            raise InvalidInput("auto is search or sat, so it cannot check either of them")
        for done, name in enumerate(names):
            self.run(Turn(name, share=1 / (len(names) - done)))

    def prove(self, turn: Turn, work: Callable[[Any, Settings], Claim[A] | None]) -> None:
        """Run `work` on the puzzle under the engine's name. None from it leaves no record."""
        if settings := self._settings_for(turn):
            began = perf_counter()
            try:
                claim = work(self._puzzle, settings)
            except (LimitReached, MemoryError) as limit:
                claim = Claim(self._engines.answer(stopped=why_stopped(limit)))
            if claim:
                made = recorded(turn.engine, claim.answer, perf_counter() - began)
                made.run.implementation, made.run.proved = claim.implementation, claim.proved
                self._add(made, settings)

    def describe_backing(self, result: Result, named: Sequence[str]) -> None:
        """Set `independent`, and note any way in which the verdict has less backing than usual."""
        decided = result.verdict not in (Verdict.UNKNOWN, Verdict.DISAGREEMENT)
        result.independent = decided and self.independent
        # Where `verify` got what it was after, an engine's short turn is not news.
        if named or not result.independent or "cpsat" not in self.finished:
            result.notes = (*self._gave_up(), *result.notes)
        encoding = self.settings.encoding
        if decided and encoding != DEFAULT_ENCODING and not self._chosen_encoding_finished:
            result.notes += (f"the {encoding} encoding had no part in this verdict",)
        if decided and not result.independent and len(set(named)) != 1:
            result.notes += (_not_independent(result.engines),)
        if not named and result.verdict is Verdict.UNKNOWN and result.engines:
            alone = result.engines[0].name
            result.notes += (f"to accept one engine's word, choose it: --engine {alone}",)

    def _settings_for(self, turn: Turn) -> Settings | None:
        """None where the time is up, which is recorded once for each engine that it shuts out."""
        seconds = min(self.seconds_left * turn.share, turn.seconds)
        if seconds <= 0:
            if all(run.name != turn.engine for run, _ in self.made):
                late = self._engines.answer(stopped="the time limit was reached")
                self.made.append(recorded(turn.engine, late, 0.0))
            return None
        return replace(
            self.settings,
            time_limit=None if isinf(seconds) else seconds,
            encoding=turn.encoding or self.settings.encoding,
            count_plans=turn.counts_plans,
        )

    def _add(self, made: Attempt[A], settings: Settings) -> None:
        self.made.append(made)
        if not made.run.stopped and made.run.implementation not in WITHOUT_ENCODING.values():
            self._chosen_encoding_finished |= settings.encoding == self.settings.encoding

    def _gave_up(self) -> list[str]:
        """Say which engines gave up, unless all did: the verdict's own notes then say so."""
        done = {(run.name, run.implementation) for run, _ in self.made if not run.stopped}
        last = {(run.name, run.implementation): run for run, _ in self.made}
        return [
            f"{run.title} gave up after {run.seconds:.2g} s: {run.stopped}"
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


def undecided(kind: type[R], puzzle: Any, attempts: Sequence[Attempt[Any]]) -> R:
    """A result that lists the engines' runs, and has no verdict yet."""
    done: tuple[EngineRun, ...] = ()
    gave_up = done
    for attempt in attempts:
        if attempt.run.stopped is None:
            done += (attempt.run,)
        else:
            gave_up += (attempt.run,)
    return kind(puzzle=puzzle, verdict=Verdict.UNKNOWN, engines=done, unfinished=gave_up)


def note_whose_word(result: Result, attempts: Sequence[Attempt[Any]]) -> None:
    """Say so if nothing of ours has shown that no answer was missed."""
    words = [run.word_of for run, answer in attempts if answer.complete]
    if words and None not in words and result.verdict is not Verdict.UNKNOWN:
        whose = " and of ".join(map(str, dict.fromkeys(words)))
        result.notes += (f"{ONLY_A_WORD} {whose}",)


def disputed(result: R, bug: Disagreement) -> R:
    """The result, with the contradiction as its verdict."""
    result.verdict, result.notes = Verdict.DISAGREEMENT, (str(bug),)
    return result


def undisputed(result: R) -> R:
    """The result, for work that builds on it. One whose answer failed its replay raises."""
    if result.verdict is Verdict.DISAGREEMENT:
        raise Disagreement("; ".join(result.notes))
    return result
