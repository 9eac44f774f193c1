"""A game's engines, built in or a user's: finding one by name, and running it."""

from collections.abc import Callable, Sequence
from functools import partial
from time import perf_counter
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from boxsolve.core.encodings import Encodings
from boxsolve.core.engine import Answer, Engine, Settings
from boxsolve.core.errors import BoxsolveError, InvalidInput, LimitReached, not_one_of, quoted
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.results import EngineRun

A = TypeVar("A", bound=Answer)

BUILT_IN = ("auto", "cpsat", "sat", "search", "reference")
SIMULATOR = "simulator"
WITHOUT_ENCODING = {"reference": SIMULATOR, "search": "kernel"}
"""The built-in engines that use no constraint model, each with its implementation of the rules."""

RulesFrom = Literal["itself", "the encoding", "anywhere"]
"""Whose code for the rules a registered engine runs. An outside solver runs the encoding's."""


class Attempt(NamedTuple, Generic[A]):
    """An engine's run and what it claimed."""

    run: EngineRun
    answer: A


def recorded(name: str, answer: A, seconds: float) -> Attempt[A]:
    """An answer with the record of its run."""
    stopped = None if answer.decides else answer.stopped or "its answer is not proved complete"
    return Attempt(EngineRun(name, seconds, answer.statistics, stopped, answer.log), answer)


def why_stopped(error: LimitReached | MemoryError) -> str:
    """The reason that is recorded for work that ended in one of these."""
    return "the machine ran out of memory" if isinstance(error, MemoryError) else str(error)


class Engines(Generic[A]):
    """One game's engines, which all return an `answer`.

    `importer(name)` imports and compiles a built-in engine, so that no timing includes that.
    """

    def __init__(
        self,
        game: str,
        answer: type[A],
        importer: Callable[[str], Callable[[Any, Settings], A]],
        encodings: Encodings[Any],
    ) -> None:
        self.game, self.answer = game, answer
        self._importer, self._encodings = importer, encodings
        self.registered: dict[str, tuple[Engine, RulesFrom]] = {}
        self.loaded: dict[str, Callable[[Any, Settings], A]] = {}

    @property
    def names(self) -> list[str]:
        """The built-in engines, and then the users'."""
        return [*BUILT_IN, *self.registered]

    def register(self, name: str, engine: Engine, rules_from: RulesFrom) -> None:
        """Enter a user's engine, in place of any of theirs that has the name."""
        if not isinstance(name, str) or not name or name in BUILT_IN:
            raise InvalidInput(f"an engine needs a name of its own, not {quoted(name)}")
        if not callable(engine):
            cause = f"an engine is a function of a puzzle and settings: {quoted(engine)}"
            raise InvalidInput(cause)
        self.registered[name] = engine, rules_from

    def load(self, name: str) -> Callable[[Any, Settings], A]:
        """An engine, ready to be timed."""
        if isinstance(name, str) and name in self.registered:
            return partial(self._run_registered, name)
        if not isinstance(name, str) or name not in BUILT_IN:
            raise not_one_of(f"{self.game} engine", name, self.names)
        if name not in self.loaded:
            self.loaded[name] = self._importer(name)
        return self.loaded[name]

    def attempts(
        self, puzzles: Sequence[Puzzle], name: str, settings: Settings
    ) -> list[Attempt[A]]:
        """Run one engine on each puzzle. It never sees a key."""
        solve, (implementation, word_of) = self.load(name), self._source(name, settings)
        made = []
        for puzzle in puzzles:
            blind, began = puzzle.without_key(), perf_counter()
            try:
                answer = solve(blind, settings)
            except (LimitReached, MemoryError) as limit:
                answer = self.answer(stopped=why_stopped(limit))
            attempt = recorded(answer.engine or name, answer, perf_counter() - began)
            if attempt.run.name in WITHOUT_ENCODING and name in BUILT_IN:
                attempt.run.implementation = WITHOUT_ENCODING[attempt.run.name]
            else:
                attempt.run.implementation, attempt.run.word_of = implementation, word_of
            made.append(attempt)
        return made

    def _source(self, name: str, settings: Settings) -> tuple[str | None, str | None]:
        """Whose code for the rules an engine runs, and the parts of it that we cannot vouch for.

        The first is None if it is unknown: a user's engine may be any of ours under another name.
        """
        if name in WITHOUT_ENCODING:
            return WITHOUT_ENCODING[name], None
        if name in self.registered and (source := self.registered[name][1]) != "the encoding":
            return name if source == "itself" else None, f"the registered engine {name!r}"
        encoding = self._encodings.named(settings.encoding)
        parts = [f"the outside solver {name!r}"] if name in self.registered else []
        if encoding.by_user:
            parts.append(f"the registered encoding {encoding.name!r}")
        return encoding.implementation, " and ".join(parts) or None

    def _run_registered(self, name: str, puzzle: Puzzle, settings: Settings) -> A:
        """A fault in a user's engine spoils one puzzle's result, and is not reported as our bug."""
        try:
            answer = self.registered[name][0](puzzle, settings)
            if not isinstance(answer, self.answer):
                expected = self.answer.__name__
                raise InvalidInput(
                    f"engine {name!r} must return a {expected}, not {quoted(answer)}"
                )
            answer.statistics = {str(key): float(n) for key, n in answer.statistics.items()}
        except (BoxsolveError, MemoryError):
            raise
        except Exception as error:
            cause = f"engine {name!r} failed: {type(error).__name__}: {error}"
            raise InvalidInput(cause) from error
        if answer.stopped and getattr(answer, "complete", False):
            raise InvalidInput(f"engine {name!r} says both that it gave up and that it is complete")
        return answer
