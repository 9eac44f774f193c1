"""A run, or a list of results, as a pandas table."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from boxsolve.core.cells import parse_size
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.core.grading import Grading
from boxsolve.core.results import Result
from boxsolve.core.terminal import harmless
from boxsolve.core.trials import variations
from boxsolve.games import GAMES, game_named
from boxsolve.jobs.save import dumps
from boxsolve.lab.disputes import disputed
from boxsolve.lab.findings import grading_model, stopped_as_asked
from boxsolve.lab.rows import OK, TIMEOUT
from boxsolve.lab.store import Store, reading
from boxsolve.lab.tasks import ENGINE_KEYS, from_grading, from_result

_TRIALS = """
    SELECT puzzle_id, boards.name, source, number, board_id, draws, traits_json, configuration,
        repeat, status, verdict, seconds, cpu_seconds, findings_json, statistics_json, message,
        host, session, coalesce(trials.puzzle_json, boards.puzzle_json) AS puzzle
    FROM trials LEFT JOIN boards USING (source, number)
    ORDER BY source, number, configuration, repeat
"""
_LAST = ("disputed", "message", "host", "session", "puzzle")
_ASKED_COLUMNS = {"par": "asked_par"}
"""Shape options whose own names are those of findings."""
_SEED_PARAMETER = "random_seed"
_LARGEST_INTEGER = 2**63 - 1


@dataclass(frozen=True, kw_only=True)
class Run:
    """A run's table, with what is needed to make sense of it."""

    trials: pd.DataFrame
    meaning: dict[str, Any]
    """The task, seed, time_limit and memory_limit."""
    sessions: list[dict[str, Any]]
    done: int
    """How many of the latest spec's trials are stored."""
    traits: list[str]
    """The columns that describe a board."""
    options: list[str]
    """The columns of the task's own options."""
    findings: list[str]
    """The columns that the task returned."""
    returned: Literal["results", "gradings", "dicts"]
    """What the task returned. A task that mixes kinds counts as returning dicts."""

    @property
    def planned(self) -> int:
        """The trials of the latest spec."""
        return int(self.sessions[-1]["planned"])

    @property
    def shortfall(self) -> str | None:
        """A sentence that says so, if the run is unfinished."""
        if self.done >= self.planned:
            return None
        return f"the run is unfinished: {self.done:,} of {self.planned:,} trials are stored"


def read_results(folder: str | os.PathLike[str]) -> pd.DataFrame:
    """The trials of a run, one a row. An unfinished run gives those so far, and a warning.

    The table's `attrs` hold `name`, `task`, `seed`, `time_limit`, `memory_limit`, `planned`,
    `finished`, `versions`, `hardware`, and `options`, the columns that vary the task or the rules.
    """
    run = read_run(folder)
    if run.shortfall:
        warnings.warn(run.shortfall, InputWarning, stacklevel=2)
    return described(run)


def described(run: Run) -> pd.DataFrame:
    """A run's table, with the facts of the run as its `attrs`."""
    table, latest = run.trials.copy(deep=False), run.sessions[-1]
    facts = {key: latest[key] for key in ("name", "planned", "versions", "hardware")}
    options = [*(key for key in variations() if key in run.traits), *run.options]
    table.attrs.update(
        facts | run.meaning | {"finished": run.shortfall is None, "options": options}
    )
    return table


def results_table(results: Iterable[Result | Grading]) -> pd.DataFrame:
    """Results of `solve`, `verify` or `grade`, one a row, with the columns of `read_results`.

    >>> from boxsolve import Box, solve
    >>> table = results_table([solve(Box.from_atoms(3, 3, [(2, 2)]), engine="reference")])
    >>> table[["size", "verdict", "finished_by", "stat_layouts"]].values.tolist()
    [['3x3', 'unique', 'reference', 9]]
    """
    rows = []
    for each in results if isinstance(results, Iterable) else [results]:
        if not isinstance(each, Result | Grading):
            raise InvalidInput(f"these are not results of solve, verify or grade: {quoted(each)}")
        found = from_result(each, Settings()) if isinstance(each, Result) else from_grading(each)
        puzzle = each.puzzle
        rows.append(
            {"puzzle_id": puzzle.id, "name": puzzle.name, "game": puzzle.game}
            | {
                "rows": puzzle.rows,
                "cols": puzzle.cols,
                **game_named(puzzle.game).trials.traits(puzzle),
            }
            | {"verdict": found.verdict, "seconds": found.seconds, **found.findings}
            | {"stat": dict(found.statistics), "message": found.message, "puzzle": dumps(puzzle)}
        )
    columns = _spread(rows) or {key: [] for key in ("puzzle_id", "name", "verdict", "seconds")}
    names = sorted(columns, key=lambda name: name in _LAST)
    return pd.DataFrame({name: _series(columns[name]) for name in names})


def read_run(folder: str | os.PathLike[str]) -> Run:
    """All that a folder's store holds."""
    with reading(folder) as store:
        found = store.rows(_TRIALS)
        names = [column[0] for column in found.description]
        rows = found.fetchall()
        stored = {name: [row[place] for row in rows] for place, name in enumerate(names)}
        boards, traits = _board_columns(store, stored)
        configurations = store.definitions("configurations")
        disputes, meaning, sessions = disputed(store), store.meaning(), store.sessions()
    columns = {"puzzle_id": stored["puzzle_id"], "name": stored["name"], **boards}
    stored["disputed"] = [puzzle in disputes for puzzle in stored["puzzle_id"]]
    chosen = [configurations[number] for number in stored["configuration"]]
    keys = list(dict.fromkeys(key for each in configurations.values() for key in each))
    traits += _apply_variations(columns, chosen)
    for key in ENGINE_KEYS:
        columns[key] = [each.get(key) for each in chosen]
    columns |= _configuration_columns(configurations, stored["configuration"])
    own = [key for key in keys if key not in (*ENGINE_KEYS, "solver_seed", *variations())]
    found_in = list(map(json.loads, stored["findings_json"]))
    returned = _reinterpret(meaning["task"], stored, found_in, columns["game"], chosen)
    measured = ("repeat", "status", "verdict", "seconds", "cpu_seconds")
    options = _add(columns, {key: [each.get(key) for each in chosen] for key in own}, measured)
    columns |= {key: stored[key] for key in measured}
    findings = _add(columns, _spread(found_in))
    _add(columns, _spread(list(map(json.loads, stored["statistics_json"])), "stat_"))
    columns |= {key: stored[key] for key in _LAST}
    trials = pd.DataFrame({name: _series(values) for name, values in columns.items()})
    trials = trials.astype({"seconds": float, "cpu_seconds": float, "disputed": bool})
    return Run(
        trials=trials,
        meaning=meaning,
        sessions=sessions,
        done=sessions[-1]["kept"] + stored["session"].count(sessions[-1]["id"]),
        traits=traits,
        options=options,
        findings=findings,
        returned=returned,
    )


def assignment(name: str, value: object) -> str:
    """A setting as it stands in a configuration's name."""
    return f"{name}={_text(value)}"


def _reinterpret(
    task: str,
    stored: Mapping[str, list[Any]],
    findings: list[dict[str, Any]],
    games: Sequence[str | None],
    chosen: Sequence[Mapping[str, Any]],
) -> Literal["results", "gradings", "dicts"]:
    """Give the rows of release 0.1.0 today's statuses and `model`. Returns what the task gave."""
    kinds = set()
    for place, (found, game) in enumerate(zip(findings, games, strict=True)):
        message, is_late = stored["message"][place], stored["status"][place] == TIMEOUT
        if is_late and game and stopped_as_asked(game, found, message, chosen[place]):
            stored["status"][place] = OK
        if model := grading_model(task, found, stored["statistics_json"][place] != "{}"):
            found["model"] = model
        if found:
            kinds.add("gradings" if model else "results" if "finished_by" in found else "dicts")
    return "results" if kinds == {"results"} else "gradings" if kinds == {"gradings"} else "dicts"


def _configuration_columns(
    configurations: Mapping[int, Mapping[str, Any]], used: Sequence[int]
) -> dict[str, list[Any]]:
    """The parameters, together and one by one; the seed; and each configuration's name."""
    tried = {number: configurations[number] for number in dict.fromkeys(used)}
    names = _names(tried)
    rows = {
        number: {
            "parameters": " ".join(assignment(*item) for item in each["parameters"].items()),
            **{f"param_{name}": value for name, value in each["parameters"].items()},
            "solver_seed": each["parameters"].get(_SEED_PARAMETER, each.get("solver_seed")),
            "configuration": names[number],
        }
        for number, each in tried.items()
    }
    swept = sorted({key for row in rows.values() for key in row if key.startswith("param_")})
    seeded = any(row["solver_seed"] is not None for row in rows.values())
    keys = ["parameters", *swept, *["solver_seed"] * seeded, "configuration"]
    return {key: [rows[number].get(key) for number in used] for key in keys}


def _names(configurations: Mapping[int, Mapping[str, Any]]) -> dict[int, str]:
    """Each one's engine, and the unusual settings that set it apart. A seed never does."""
    usual, every = vars(Settings()), configurations.values()
    varied = [key for key in ENGINE_KEYS[1:] if len({_text(each[key]) for each in every}) > 1]
    shared: dict[str, dict[str, Any]] = {}  # the parameters that an engine always has
    for each in every:
        before = shared.get(each["engine"], each["parameters"])
        shared[each["engine"]] = {k: v for k, v in before.items() if each["parameters"].get(k) == v}
    names = {}
    for number, each in configurations.items():
        words = [each["engine"]]
        for key in varied:
            if key == "parameters":
                same = (*shared[each["engine"]], _SEED_PARAMETER)
                words += [assignment(*item) for item in each[key].items() if item[0] not in same]
            elif each[key] != usual[key]:
                value = "all" if each[key] is None else each[key]
                words.append(value if key == "encoding" else assignment(key, value))
        names[number] = harmless(" ".join(words)).lstrip("_")
    return names


def _board_columns(
    store: Store, stored: Mapping[str, list[Any]]
) -> tuple[dict[str, list[Any]], list[str]]:
    """Where each trial's board came from and what shape it has; and the names of its traits."""
    definitions = store.definitions("sources")
    named = {row[0]: row[1:] for row in store.rows("SELECT id, label, preset FROM sources")}
    pairs = list(zip(stored["source"], stored["traits_json"], strict=True))
    kinds: dict[tuple[int, str | None], dict[str, Any]] = {}
    for source, text in dict.fromkeys(pairs):
        definition = definitions[source]
        # A board that could not be drawn still has its source's shape.
        known = json.loads(text) if text else definition.get("shape", {})
        rows, cols = parse_size(known["size"]) if known else (None, None)
        kinds[source, text] = {
            "game": definition.get("game"),
            "source": named[source][0],
            "file": definition.get("file"),
            "preset": named[source][1],
            "size": None,
            "rows": rows,
            "cols": cols,
            **known,
            **{_ASKED_COLUMNS.get(k, k): v for k, v in definition.get("asked", {}).items()},
            "fit_only": definition.get("fit_only", False),
        }
    keys = list(dict.fromkeys(["game", "source", *(k for kind in kinds.values() for k in kind)]))
    columns = {key: [kinds[pair].get(key) for pair in pairs] for key in keys}
    columns |= {key: stored[key] for key in ("number", "board_id", "draws")}
    return columns, [key for key in keys if key not in ("game", "source", "rows", "cols")]


def _apply_variations(columns: dict[str, list[Any]], chosen: Sequence[Any]) -> list[str]:
    """Make the columns tell of each puzzle as it was tried, and return those that are new."""
    new = []
    for key, values in variations().items():
        if any(each.get(key) is not None for each in chosen):
            if key not in columns:
                new.append(key)
                games = [game for game in GAMES if key in variations(game)]
                columns[key] = [values[0] if game in games else None for game in columns["game"]]
            given = zip(chosen, columns[key], strict=True)
            columns[key] = [old if each.get(key) is None else each[key] for each, old in given]
    return new


def _add(
    columns: dict[str, list[Any]], more: Mapping[str, list[Any]], taken: Iterable[str] = ()
) -> list[str]:
    """Add a task's columns, and return their names. One of our names gets "task_" before it."""
    names = []
    for name, values in more.items():
        while name in columns or name in (*taken, *_LAST):
            name = f"task_{name}"
        columns[name] = values
        names.append(name)
    return names


def _spread(rows: Sequence[Mapping[str, Any]], prefix: str = "") -> dict[str, list[Any]]:
    """JSON objects as columns."""
    columns: dict[str, list[Any]] = {}
    for place, row in enumerate(rows):
        for key, value in _flat(row, prefix):
            if key not in columns:
                columns[key] = [None] * len(rows)
            columns[key][place] = value
    return columns


def _flat(data: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in data.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _series(values: list[Any]) -> "pd.Series[Any]":
    """A column of one type, as Parquet needs. Whole numbers stay whole beside missing ones."""
    kinds = set(map(type, values))
    gaps = type(None) in kinds
    kinds.discard(type(None))
    if kinds == {bool}:
        return pd.Series(values, dtype="boolean" if gaps else bool)
    if kinds and kinds <= {int, float}:
        largest = max(abs(value) for value in values if value is not None)
        if kinds == {int} and largest <= _LARGEST_INTEGER:
            return pd.Series(values, dtype="Int64" if gaps else "int64")
        if largest < 10**308 or float in kinds:
            return pd.Series(values, dtype=float)
    if kinds - {str}:
        values = [None if value is None else _text(value) for value in values]
    return pd.Series(values, dtype=None if kinds else object)
