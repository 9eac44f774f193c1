"""What is done to each puzzle of an experiment: `solve`, `verify`, `grade`, or a user's task."""

import json
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from hashlib import sha256
from random import Random
from typing import Any, Literal, NamedTuple

from boxsolve.blackbox.results import BoxResult
from boxsolve.core.cells import cell_names
from boxsolve.core.engine import Answer, Settings
from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.grading import Grading
from boxsolve.core.plugins import carried
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named, shape_of
from boxsolve.jobs.grade import measure
from boxsolve.jobs.register import load_engine
from boxsolve.jobs.solve import conclude, solve_with
from boxsolve.jobs.verify import verify_with
from boxsolve.lab.configurations import defaults
from boxsolve.lab.rows import BETWEEN_ANSWERS, NO_PAR
from boxsolve.nucleus.results import ChamberAnswer, ChamberResult

_MOST_LISTED = 1000
_CUT_SHORT = ("was reached", "ran out of memory")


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


@carried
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
        usual = json.loads(json.dumps(dict(options or {})))
    except (TypeError, ValueError):
        raise InvalidInput(f"options are names with plain values, not {quoted(options)}") from None
    for taken in usual.keys() & {*defaults({}), "solver_seeds", "label"}:
        raise InvalidInput(f"the option {taken!r} is built in; choose another name")
    _registered[name] = Task(partial(_own, task), partial(_prepare_own, prepare), options=usual)


def task_named(name: object) -> Task:
    """A built-in or registered task."""
    tasks = _BUILT_IN | _registered
    if not isinstance(name, str) or name not in tasks:
        raise not_one_of("task", name, tasks)
    return tasks[name]


def engines_in(engine: str) -> list[str]:
    """The engines that `verify` is given: "cpsat+search" names two, and "auto" lets it choose."""
    return [] if engine == "auto" else engine.split("+")


def _solve(trial: Trial) -> TaskResult:
    [made] = game_named(trial.puzzle.game).engines.attempts(
        [trial.puzzle], trial.engine, trial.settings
    )
    result = conclude(trial.puzzle, made)
    return from_result(result, trial.settings, made.answer)


def _verify(trial: Trial) -> TaskResult:
    result = verify_with(trial.puzzle, engines_in(trial.engine), trial.settings)
    return from_result(result, trial.settings)


def _grade(trial: Trial) -> TaskResult:
    return from_grading(measure(trial.puzzle, trial.settings))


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
    findings: dict[str, Any]
    if isinstance(result, BoxResult):
        findings = {"solutions": len(result.solutions), "complete": result.complete}
        least, most, detail = _box_claim(result)
    else:
        assert isinstance(result, ChamberResult)
        keys = ("par", "plan", "budget", "shortest_plans", "no_plan_within")
        findings = {key: getattr(result, key) for key in keys}
        least, most, detail = _chamber_claim(result, answer)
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
    claim = least, most, BETWEEN_ANSWERS.join(detail) or None
    as_asked = result.verdict is Verdict.UNKNOWN and stopped_as_asked(
        findings, message, vars(settings)
    )
    verdict, seconds = result.verdict.value, result.seconds
    return TaskResult(
        verdict, findings, statistics, message, seconds, claim, result.puzzle, as_asked
    )


def _box_claim(result: BoxResult) -> tuple[int, int | None, list[str]]:
    """Bounds on the number of solutions, a digest of them where the list is whole, and the list."""
    found, whole = len(result.solutions), result.complete
    digest = sha256(repr(result.solutions).encode()).hexdigest()[:16] if whole else ""
    # Beside a digest, part of a list would pass for all of it.
    listed = () if whole and found > _MOST_LISTED else result.solutions[:_MOST_LISTED]
    return found, found if whole else None, [digest, *map(cell_names, listed)]


def _chamber_claim(
    result: ChamberResult, answer: Answer | None
) -> tuple[int, int | None, list[str]]:
    """Bounds on par, and the number of shortest plans where they were counted."""
    if result.verdict is Verdict.IMPOSSIBLE:
        return NO_PAR, None, []
    if (par := result.par) is not None:
        return par, par, [str(result.shortest_plans or "")]
    least = 0 if result.no_plan_within is None else result.no_plan_within + 1
    # A result has no plan that is not proved shortest, but one that wins still bounds par.
    plan = answer.plan if isinstance(answer, ChamberAnswer) else None
    if plan is not None and result.verdict is Verdict.UNKNOWN:
        return least, len(plan), ["", plan]
    return least, None, []


def stopped_as_asked(
    findings: Mapping[str, Any], message: str | None, asked: Mapping[str, Any]
) -> bool:
    """Whether a solve has no verdict only because it met the `limit` or `max_pulses` asked for."""
    if findings.get("finished_by", True) or any(words in (message or "") for words in _CUT_SHORT):
        return False
    if "solutions" in findings:
        return asked["limit"] is not None and findings["solutions"] >= asked["limit"]
    ruled_out = findings.get("no_plan_within")
    return ruled_out is not None and ruled_out >= asked["max_pulses"]


def is_grading(task: str, findings: Mapping[str, Any], has_statistics: bool) -> bool:
    """Whether a stored trial returned a `Grading`."""
    # A task's own dict may have these keys too, but it never comes with statistics.
    return findings.keys() >= {"grade", "score"} and (task == "grade" or has_statistics)


def from_grading(grading: Grading) -> TaskResult:
    """A result of `grade` as it is stored."""
    findings = {"grade": grading.grade, "score": grading.score, "model": grading.model}
    findings |= grading.measures
    return TaskResult(grading.verdict.value, findings, grading.machine, puzzle=grading.puzzle)


def _prepare_verify(game: str, engine: str) -> None:
    for name in engines_in(engine) or ("cpsat", "search", "sat", "reference"):
        load_engine(game, name)


def _prepare_grade(game: str, engine: str) -> None:
    # Grading loads its parts as it needs them, and only a fit puzzle needs them all.
    shape, rng = shape_of(game, {"size": 5}), Random(0)
    while True:
        puzzle = game_named(game).shapes.random_puzzle(shape, rng)
        if measure(puzzle, Settings(time_limit=None)).grade:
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
