"""What is done to each puzzle of an experiment: `solve`, `verify`, `grade`, or a user's task."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from random import Random
from typing import Any, Literal, NamedTuple

from boxsolve.core.engine import Answer, Settings
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.grading import Grading
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.trials import variations
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named, shape_of
from boxsolve.jobs.engines import load_engine
from boxsolve.jobs.solve import conclude, solve_with
from boxsolve.jobs.verify import verify_with
from boxsolve.lab.findings import stopped_as_asked
from boxsolve.lab.rows import BETWEEN_ANSWERS

ENGINE_KEYS = ("engine", "encoding", "parameters", "limit", "count_plans", "max_pulses")
"""The keys of `[vary]` that say how a puzzle is solved."""


@dataclass(slots=True)
class Trial:
    """One puzzle under one configuration, as a task receives it."""

    puzzle: Puzzle
    engine: str
    settings: Settings
    """The spec's limits, and the engine settings that it varies."""
    options: Mapping[str, Any]
    """The task's own options, with the values that the spec gives them."""
    repeat: int
    """Counted from 1."""
    _origin: object = field(default=None, repr=False)
    _undecided: list[Result] = field(default_factory=list, repr=False, compare=False)

    @property
    def seed(self) -> int:
        """A number fixed by the spec's seed, the board and the repeat, for a task that draws."""
        return int.from_bytes(sha256(f"{self._origin} {self.repeat}".encode()).digest()[:4])

    def solve(self, puzzle: Puzzle | None = None) -> Result:
        """Solve the trial's puzzle, or another, with the trial's engine and settings."""
        chosen = self.puzzle if puzzle is None else require_puzzle(puzzle)
        result = solve_with(chosen, self.engine, self.settings)
        if result.verdict is Verdict.UNKNOWN:
            self._undecided.append(result)
        return result


class TaskResult(NamedTuple):
    """What a task found, in the form in which it is stored."""

    verdict: str | None = None
    findings: Mapping[str, object] = {}
    statistics: Mapping[str, object] = {}
    message: str | None = None
    seconds: float | None = None
    """The time in engines, where the task knows it."""
    claim: tuple[int | None, int | None, str | None] = (None, None, None)
    puzzle: Puzzle | None = None
    """The puzzle that the verdict is about, where the task names one."""
    as_asked: bool = False
    """Whether an unknown verdict is all that the configuration asked for, and so no time-out."""


@dataclass(frozen=True)
class Task:
    """A task, and what a spec may ask of it."""

    perform: Callable[[Trial], TaskResult]
    prepare: Callable[[str, str], object]
    """Imports and compiles what a game and an engine need, before the clock starts."""
    engines: Literal["none", "one", "several"] = "one"
    options: Mapping[str, Any] = field(default_factory=dict)


def register_task(
    name: str,
    task: Callable[[Trial], Mapping[str, object] | Result | Grading],
    *,
    options: Mapping[str, object] | None = None,
    prepare: Callable[[str], object] | None = None,
) -> None:
    """Make `task(trial)` available to a spec as `task = name`.

    It returns a dict, whose keys become columns, or a result of `solve`, `verify` or `grade`.
    `options` maps the task's own `[vary]` keys to their defaults. `prepare(game)` runs untimed in
    each worker, before its first trial of that game. Registering a name again replaces it.
    """
    if not isinstance(name, str) or not name or name in _BUILT_IN:
        raise InvalidInput(f"a task needs a name of its own, not {quoted(name)}")
    if not callable(task) or not (prepare is None or callable(prepare)):
        raise InvalidInput(f"the task {name!r} and its `prepare` must be functions")
    try:
        defaults = json.loads(json.dumps(dict(options or {})))
    except (TypeError, ValueError):
        raise InvalidInput(f"options are names with plain values, not {quoted(options)}") from None
    for taken in defaults.keys() & {*ENGINE_KEYS, "solver_seed", *variations()}:
        raise InvalidInput(f"the option {taken!r} is built in; choose another name")
    _registered[name] = Task(partial(_own, task), partial(_prepare_own, prepare), options=defaults)


def task_named(name: object) -> Task:
    """A built-in or registered task."""
    tasks = _BUILT_IN | _registered
    if not isinstance(name, str) or name not in tasks:
        raise not_one_of("task", name, tasks)
    return tasks[name]


def line_up(engine: str) -> list[str]:
    """The engines that `verify` is given: "cpsat+search" names two, and "auto" lets it choose."""
    return [] if engine == "auto" else engine.split("+")


def _solve(trial: Trial) -> TaskResult:
    [made] = game_named(trial.puzzle.game).engines.attempts(
        [trial.puzzle], trial.engine, trial.settings
    )
    result = conclude(trial.puzzle, made)
    return from_result(result, trial.settings, made.answer)


def _verify(trial: Trial) -> TaskResult:
    result = verify_with(trial.puzzle, line_up(trial.engine), trial.settings)
    return from_result(result, trial.settings)


def _grade(trial: Trial) -> TaskResult:
    return from_grading(game_named(trial.puzzle.game).grader.grade(trial.puzzle, trial.settings))


def _own(task: Callable[[Trial], object], trial: Trial) -> TaskResult:
    found = task(trial)
    if isinstance(found, Grading):
        return from_grading(found)
    if isinstance(found, Result):
        return from_result(found, trial.settings)
    if not isinstance(found, Mapping) or not all(isinstance(key, str) for key in found):
        raise InvalidInput(f"a task returns a dict with text keys, not {quoted(found)}")
    findings = dict(found)
    verdict = findings.pop("verdict", None)
    if verdict is not None and verdict not in list(Verdict):
        raise not_one_of("verdict", verdict, Verdict)
    undecided = [from_result(each, trial.settings).as_asked for each in trial._undecided]
    as_asked = verdict == Verdict.UNKNOWN and bool(undecided) and all(undecided)
    return TaskResult(None if verdict is None else str(verdict), findings, as_asked=as_asked)


def from_result(result: Result, settings: Settings, answer: Answer | None = None) -> TaskResult:
    """A result of `solve` or `verify` as it is stored."""
    game = game_named(result.puzzle.game).trials
    findings = game.findings(result)
    findings["finished_by"] = "+".join([run.name for run in result.engines]) or None
    if result.independent or len(result.engines) > 1:
        findings["independent"] = result.independent
    runs = result.unfinished + result.engines
    statistics: Mapping[str, object]
    if len(runs) == 1:
        statistics = runs[0].statistics
    else:
        totals: dict[str, Counter[str]] = {}
        for run in runs:  # an engine may have had several turns
            totals.setdefault(run.name, Counter()).update(
                {"seconds": run.seconds, **run.statistics}
            )
        statistics = totals
    message = "; ".join(result.notes) or None
    least, most, summary, answers = game.claim(result, answer)
    claim = least, most, BETWEEN_ANSWERS.join([summary, *answers]) or None
    as_asked = result.verdict is Verdict.UNKNOWN and stopped_as_asked(
        result.puzzle.game, findings, message, vars(settings)
    )
    verdict, seconds = result.verdict.value, result.seconds
    return TaskResult(
        verdict, findings, statistics, message, seconds, claim, result.puzzle, as_asked
    )


def from_grading(grading: Grading) -> TaskResult:
    """A result of `grade` as it is stored."""
    findings = {"grade": grading.grade, "score": grading.score, "model": grading.model}
    findings |= grading.measures
    return TaskResult(grading.verdict.value, findings, grading.machine, puzzle=grading.puzzle)


def _prepare_verify(game: str, engine: str) -> None:
    for name in line_up(engine) or ("cpsat", "search", "sat", "reference"):
        load_engine(game, name)


def _prepare_grade(game: str, engine: str) -> None:
    # Grading loads its parts as it needs them, and only a fit puzzle needs them all.
    shape, rng = shape_of(game, {"size": 5}), Random(0)
    while True:
        puzzle = game_named(game).shapes.random_puzzle(shape, rng)
        if game_named(game).grader.grade(puzzle, Settings(time_limit=None)).grade:
            return


def _prepare_own(prepare: Callable[[str], object] | None, game: str, engine: str) -> None:
    load_engine(game, engine)
    if prepare:
        prepare(game)


_BUILT_IN = {
    "solve": Task(_solve, load_engine),
    "verify": Task(_verify, _prepare_verify, engines="several"),
    "grade": Task(_grade, _prepare_grade, engines="none"),
}
_registered: dict[str, Task] = {}
