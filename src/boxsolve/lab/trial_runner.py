"""Running one trial: finding its board, timing its task, and making a row of whatever happens."""

import json
import sys
import traceback
from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

from boxsolve.core.engine import Settings
from boxsolve.core.errors import BoxsolveError, Disagreement, InvalidInput, LimitReached, quoted
from boxsolve.core.limits import DEFAULT_SECONDS, Allowance
from boxsolve.core.plugins import Plugin, run_plugin
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.verdict import Verdict
from boxsolve.games import GAMES
from boxsolve.jobs.load import RawPuzzle
from boxsolve.jobs.register import load_engine, register_solver
from boxsolve.jobs.save import dumps
from boxsolve.lab.boards import first_fit, random_boards, stored_puzzle, traits, varied
from boxsolve.lab.configurations import VARIATIONS, Configuration, settings_of
from boxsolve.lab.machine import HOST
from boxsolve.lab.outside import OutsideSolver
from boxsolve.lab.programs import ProgramWatch
from boxsolve.lab.rows import (
    CRASHED,
    DISAGREEMENT,
    ERROR,
    OK,
    TIMEOUT,
    Assignment,
    Board,
    Crash,
    Done,
    Row,
    storable,
)
from boxsolve.lab.tasks import TaskResult, Trial, task_named

LOADING_SECONDS = 900.0
"""How long importing and compiling may take before a worker is taken to have hung."""

_GRACE_SECONDS = 5.0
_LONGEST_MESSAGE = 2000
_STATUS_OF: dict[str | None, str] = {
    Verdict.UNKNOWN: TIMEOUT,
    Verdict.INVALID: ERROR,
    Verdict.DISAGREEMENT: DISAGREEMENT,
}


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """All that a worker needs to know of a run. It is plain data, so that it can travel."""

    task: str
    seed: int
    time_limit: float | None
    cpu_limit: float | None
    memory_limit: float | None
    plugins: tuple[Plugin, ...]
    sources: Mapping[int, Mapping[str, Any]]
    configurations: Mapping[int, Configuration]
    solvers: tuple[OutsideSolver, ...] = ()


def deadline_for(time_limit: float | None) -> float:
    """The seconds after which a trial that ignores its time limit is taken to have hung.

    That is twice the limit, as `verify` may spend it again on naming a fault, and a little more.
    """
    return inf if time_limit is None else 2 * time_limit + _GRACE_SECONDS


class _Setup(NamedTuple):
    engine: str
    settings: Settings
    options: dict[str, Any]
    changes: dict[str, Any]


class _Board(NamedTuple):
    puzzle: Puzzle
    row: Board | None
    warnings: tuple[str, ...]


class TrialRunner:
    """Runs trials. `set_deadline(seconds)` is called whenever the next step may take longer.

    Outside solvers keep their files in the folder `scratch`.
    """

    def __init__(
        self, experiment: Experiment, set_deadline: Callable[[float], None], scratch: str
    ) -> None:
        for plugin in experiment.plugins:
            if plugin.module_name not in sys.modules:  # as on a cluster
                run_plugin(plugin)
        for solver in experiment.solvers:
            engine = solver.load(scratch)
            for game in GAMES:
                register_solver(game, solver.name, engine)
        self._programs = ProgramWatch(
            experiment.time_limit, experiment.cpu_limit, experiment.memory_limit
        )
        self._experiment, self._set_deadline = experiment, set_deadline
        self._task = task_named(experiment.task)
        limits = {"time_limit": experiment.time_limit, "memory_limit": experiment.memory_limit}
        self._setups = {
            number: _Setup(
                each["engine"],
                settings_of(each, **limits),
                {key: each[key] for key in self._task.options},
                {key: each[key] for key in VARIATIONS if each[key] is not None},
            )
            for number, each in experiment.configurations.items()
        }
        self._prepared: set[tuple[str, str]] = set()
        self._last: tuple[tuple[int, int], _Board] | None = None
        self._read: dict[tuple[int, int], _Board] = {}

    def read_ahead(self, trials: list[Assignment]) -> None:
        """Parse the next trials' boards together, which is quicker than between their solves."""
        self._read = {}
        records = {key[:2]: given for key, given, _ in trials if isinstance(given, RawPuzzle)}
        # Whatever goes wrong here will do so again in its own trial, which then gets the row.
        with suppress(Exception):
            readings = [record.read() for record in records.values()]
            self._read = {
                place: _Board(puzzle, _board_row(place, puzzle, None), warnings)
                for place, (puzzle, warnings) in zip(records, readings, strict=True)
            }

    def run(self, assigned: Assignment) -> Done:
        """Run a trial. Whatever goes wrong is a row too."""
        key, given, crash = assigned
        board, warnings = None, tuple[str, ...]()
        puzzle_id = puzzle_json = seconds = cpu_seconds = None
        findings = statistics = "{}"
        try:
            drawn, board, warnings = self._board(key[:2], given)
            engine, settings, options, changes = self._setups[key[2]]
            puzzle = varied(drawn, changes) if changes else drawn
            puzzle_id, puzzle_json = puzzle.id, None if puzzle is drawn else dumps(puzzle)
            if crash:
                return Done(crash._replace(puzzle_id=puzzle_id, puzzle_json=puzzle_json), board)
            if (puzzle.game, engine) not in self._prepared:
                self._prepare(puzzle.game, engine)
            options = deepcopy(options) if options else {}  # a task may change them
            trial = Trial(
                puzzle, engine, settings, options, key[3], (self._experiment.seed, drawn.id)
            )
            status, outcome, seconds, cpu_seconds = self._timed(trial)
            if (tried := outcome.puzzle) is not None and tried is not puzzle and tried != puzzle:
                puzzle_id, puzzle_json = tried.id, dumps(tried)
            findings, statistics = _encode(outcome.findings), _encode(outcome.statistics)
        except (Exception, SystemExit) as error:
            unread = puzzle_id is None and given is not None and isinstance(error, InvalidInput)
            status, outcome = _failure(error, unread)
        row = Row(
            *key,
            status,
            outcome.verdict,
            outcome.message and storable(outcome.message),
            seconds,
            cpu_seconds,
            puzzle_id,
            puzzle_json,
            findings,
            statistics,
            *outcome.claim,
            HOST,
        )
        return Done(row, board, warnings)

    def _timed(self, trial: Trial) -> tuple[str, TaskResult, float, float]:
        """A trial's status and outcome, and its seconds by the wall and by the processor."""
        self._programs.begin()
        began = perf_counter()
        try:
            outcome = self._task.perform(trial)
            status = OK if outcome.as_asked else _STATUS_OF.get(outcome.verdict, OK)
        except (Exception, SystemExit) as error:
            status, outcome = _failure(error, unread=False)
        seconds = perf_counter() - began
        cpu_seconds, limit = self._programs.end()
        if limit:  # whatever the task made of a killed program's silence is not to be believed
            status, outcome = _failure(LimitReached(limit), unread=False)
        return status, outcome, seconds if outcome.seconds is None else outcome.seconds, cpu_seconds

    def _prepare(self, game: str, engine: str) -> None:
        self._set_deadline(LOADING_SECONDS)
        try:
            self._task.prepare(game, engine)
        finally:
            self._set_deadline(deadline_for(self._experiment.time_limit))
        self._prepared.add((game, engine))

    def _board(self, place: tuple[int, int], given: RawPuzzle | str | None) -> _Board:
        """A trial's board. Its trials come one after another, so the last one is kept."""
        if self._last and self._last[0] == place:
            return self._last[1]._replace(warnings=())
        if place in self._read:
            found = self._read.pop(place)
        elif isinstance(given, str):
            found = _Board(stored_puzzle(given), None, ())
        elif given is None:
            puzzle, draws = self._drawn(*place)
            found = _Board(puzzle, _board_row(place, puzzle, draws), ())
        else:
            puzzle, warnings = given.read()
            found = _Board(puzzle, _board_row(place, puzzle, None), warnings)
        self._last = place, found
        return found

    def _drawn(self, source: int, number: int) -> tuple[Puzzle, int | None]:
        """A random board, and the draws that it took where only a fit one will do."""
        experiment, definition = self._experiment, self._experiment.sources[source]
        if not (definition["fit_only"] or "asked" in definition):
            return next(random_boards(experiment.seed, definition, number)), None
        # A short limit is meant for the engines under test, and should not starve the drawing.
        seconds = experiment.time_limit and max(experiment.time_limit, DEFAULT_SECONDS)
        try:
            self._set_deadline(LOADING_SECONDS + deadline_for(seconds))
            boards = random_boards(experiment.seed, definition, number, Allowance(seconds, None))
            if not definition["fit_only"]:
                return next(boards), None
            load_engine(definition["game"], "auto")
            self._set_deadline(deadline_for(seconds))
            return first_fit(
                boards, Settings(time_limit=seconds, memory_limit=experiment.memory_limit)
            )
        finally:
            self._set_deadline(deadline_for(experiment.time_limit))


def _board_row(place: tuple[int, int], puzzle: Puzzle, draws: int | None) -> Board:
    shape = _traits_json(puzzle.game, tuple(traits(puzzle).items()))
    return *place, puzzle.id, puzzle.name, draws, shape, dumps(puzzle)


@lru_cache(maxsize=1024)
def _traits_json(game: str, shape: tuple[tuple[str, object], ...]) -> str:
    return json.dumps({"game": game, **dict(shape)})


def _plain(value: Any) -> object:
    """A value that JSON lacks, where it has a plain twin, as numpy's do."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise InvalidInput(f"a task's values are numbers, text, lists and dicts, not {quoted(value)}")


_ENCODER = json.JSONEncoder(separators=(",", ":"), default=_plain, ensure_ascii=False)


def _encode(values: Mapping[str, object]) -> str:
    return storable(_ENCODER.encode(values))


def _failure(error: BaseException, unread: bool) -> tuple[str, TaskResult]:
    """The status and the outcome that an error stands for."""
    status, verdict, message = ERROR, Verdict.INVALID if unread else Verdict.UNKNOWN, str(error)
    if isinstance(error, LimitReached | MemoryError):
        status, message = TIMEOUT, message or "the machine ran out of memory"
    elif isinstance(error, Crash):
        status = CRASHED
    elif isinstance(error, Disagreement):
        status, verdict = DISAGREEMENT, Verdict.DISAGREEMENT
    elif not isinstance(error, BoxsolveError):
        frames = traceback.extract_tb(error.__traceback__)[-3:]
        places = ", ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
        message = f"{type(error).__name__}: {message} (at {places})"
    return status, TaskResult(verdict.value, message=message[:_LONGEST_MESSAGE])
