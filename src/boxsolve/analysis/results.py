"""A run, or a list of results, as a pandas table."""

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Literal

import pandas as pd

from boxsolve.core.cells import parse_size
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InputWarning, InvalidInput, quoted
from boxsolve.core.grading import Grading
from boxsolve.core.results import Result
from boxsolve.core.verdict import Verdict
from boxsolve.jobs.save import dumps
from boxsolve.lab.boards import traits
from boxsolve.lab.configurations import (
    ENGINE_KEYS,
    SEED_PARAMETER,
    VARIATIONS,
    VARIATIONS_OF,
    assignment,
    defaults,
    names,
)
from boxsolve.lab.disputes import find_disputes
from boxsolve.lab.rows import DISAGREEMENT
from boxsolve.lab.store import Store, reading
from boxsolve.lab.tasks import from_grading, from_result, is_grading

_TRIALS = """
    SELECT puzzle_id AS id, puzzle_id, boards.name, source, number, board_id, draws,
        traits_json, configuration, repeat, status, verdict, seconds, cpu_seconds,
        findings_json, statistics_json, message, host, session, started,
        coalesce(trials.puzzle_json, boards.puzzle_json) AS puzzle
    FROM trials LEFT JOIN boards USING (source, number) JOIN sessions ON sessions.id = session
    ORDER BY source, number, configuration, repeat
"""
_MEANING = ("task", "seed", "time_limit", "cpu_limit", "memory_limit")
_MEASURED = ("repeat", "status", "verdict", "seconds", "cpu_seconds")
_LAST = (
    *("disputed", "unsound", "message", "time_limit", "cpu_limit", "task_options"),
    *("host", "session", "started", "puzzle_id", "puzzle"),
)
_ASKED_COLUMNS = {"par": "asked_par"}
"""Shape options whose own names are those of findings."""
_LARGEST_INTEGER = 2**63 - 1


@dataclass(frozen=True, kw_only=True)
class Run:
    """A run's table, with what is needed to make sense of it."""

    trials: pd.DataFrame
    meaning: dict[str, Any]
    """The task, the seed and the limits."""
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

    @property
    def table(self) -> pd.DataFrame:
        """The trials, with the facts of the run as their `attrs`."""
        table, latest = self.trials.copy(deep=False), self.sessions[-1]
        facts = {key: latest[key] for key in ("name", "planned", "versions", "hardware")}
        table.attrs.update(facts | self.meaning | {"finished": self.shortfall is None})
        return table


def read_results(folder: str | os.PathLike[str]) -> pd.DataFrame:
    """The trials of a run, one a row. An unfinished run gives those so far, and a warning.

    The table's `attrs` hold `name`, `task`, `seed`, `time_limit`, `cpu_limit`, `memory_limit`,
    `planned`, `finished`, `versions` and `hardware`.
    """
    run = read_run(folder)
    if run.shortfall:
        warnings.warn(run.shortfall, InputWarning, stacklevel=2)
    return run.table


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
            {"id": puzzle.id, "name": puzzle.name, "game": puzzle.game}
            | {"rows": puzzle.rows, "cols": puzzle.cols, **traits(puzzle)}
            | {"verdict": found.verdict, "seconds": found.seconds, **found.findings}
            | {"stat": dict(found.statistics), "message": found.message}
            | {"puzzle_id": puzzle.id, "puzzle": dumps(puzzle)}
        )
    columns = _spread(rows) or {key: [] for key in ("id", "name", "verdict", "seconds")}
    order = sorted(columns, key=lambda name: name in _LAST)
    return pd.DataFrame({name: _series(columns[name]) for name in order})


def read_run(folder: str | os.PathLike[str]) -> Run:
    """All that a folder's store holds."""
    with reading(folder) as store:
        found = store.rows(_TRIALS)
        header, rows = [column[0] for column in found.description], found.fetchall()
        stored = {name: [row[place] for row in rows] for place, name in enumerate(header)}
        boards, board_traits = _board_columns(store, stored)
        configurations, facts, sessions = store.tried(), store.facts(), store.sessions()
        _apply_disputes(store, stored)
    meaning = {key: facts[key] for key in _MEANING}
    columns = {"id": stored["id"], "name": stored["name"], **boards}
    chosen = [configurations[number] for number in stored["configuration"]]
    board_traits += _apply_variations(columns, chosen)
    columns |= {key: [each[key] for each in chosen] for key in ENGINE_KEYS}
    columns |= _configuration_columns(configurations, facts["labels"], stored["configuration"])
    keys = dict.fromkeys(key for each in configurations.values() for key in each)
    own = {key: [each.get(key) for each in chosen] for key in keys if key not in defaults({})}
    options = _add(columns, own, _MEASURED)
    columns |= {key: stored[key] for key in _MEASURED}
    found_in = list(map(json.loads, stored["findings_json"]))
    findings = _add(columns, _spread(found_in))
    _add(columns, _spread(list(map(json.loads, stored["statistics_json"])), "stat_"))
    # A table's `attrs` are lost when it is joined to another, so what `compare` needs is a column.
    stored |= {key: [facts[key] or inf] * len(rows) for key in ("time_limit", "cpu_limit")}
    stored["task_options"] = [json.dumps(options)] * len(rows)
    columns |= {key: stored[key] for key in _LAST}
    trials = pd.DataFrame({name: _series(values) for name, values in columns.items()})
    trials = trials.astype(
        dict.fromkeys(("seconds", "cpu_seconds", "time_limit", "cpu_limit"), float)
        | {"disputed": bool, "unsound": bool}
    )
    return Run(
        trials=trials,
        meaning=meaning,
        sessions=sessions,
        done=sessions[-1]["kept"] + stored["session"].count(sessions[-1]["id"]),
        traits=board_traits,
        options=options,
        findings=findings,
        returned=_returned(meaning["task"], found_in, stored["statistics_json"]),
    )


def _apply_disputes(store: Store, stored: dict[str, list[Any]]) -> None:
    """A trial that another proves wrong loses its findings, as if it had failed its replay."""
    disputes = find_disputes(store)
    stored["disputed"] = [puzzle in disputes.claims for puzzle in stored["id"]]
    stored["unsound"] = [number in disputes.unsound for number in stored["configuration"]]
    keys = zip(*(stored[k] for k in ("source", "number", "configuration", "repeat")), strict=True)
    for place, key in enumerate(keys):
        if fault := disputes.faults.get(key):
            stored["status"][place], stored["message"][place] = DISAGREEMENT, fault
            stored["verdict"][place] = Verdict.DISAGREEMENT.value
            findings = json.loads(stored["findings_json"][place])
            stored["findings_json"][place] = json.dumps(dict.fromkeys(findings))


def _returned(
    task: str, findings: Sequence[Mapping[str, Any]], statistics: Sequence[str]
) -> Literal["results", "gradings", "dicts"]:
    given = [
        (found, text != "{}") for found, text in zip(findings, statistics, strict=True) if found
    ]
    if given and all(is_grading(task, *each) for each in given):
        return "gradings"
    return "results" if given and all("finished_by" in found for found, _ in given) else "dicts"


def _configuration_columns(
    configurations: Mapping[int, Mapping[str, Any]], labels: Mapping[str, str], used: Sequence[int]
) -> dict[str, list[Any]]:
    """The parameters, together and one by one; the seed; and each configuration's name."""
    named = names(configurations, labels)
    rows = {
        number: {
            "parameters": " ".join(assignment(*item) for item in each["parameters"].items()),
            **{f"param_{name}": value for name, value in each["parameters"].items()},
            "solver_seed": each["parameters"].get(SEED_PARAMETER, each["solver_seed"]),
            "configuration": named[number],
        }
        for number, each in configurations.items()
    }
    swept = sorted({key for row in rows.values() for key in row if key.startswith("param_")})
    seeded = any(row["solver_seed"] is not None for row in rows.values())
    keys = ["parameters", *swept, *["solver_seed"] * seeded, "configuration"]
    return {key: [rows[number].get(key) for number in used] for key in keys}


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
    for key in VARIATIONS:
        if key not in columns and any(each[key] is not None for each in chosen):
            new.append(key)
            columns[key] = [None] * len(chosen)
        for place, drawn in enumerate(columns.get(key, ())):
            usual = VARIATIONS_OF.get(columns["game"][place], {}).get(key)
            choices = (chosen[place][key], drawn, usual)
            columns[key][place] = next((each for each in choices if each is not None), None)
    return new


def _add(
    columns: dict[str, list[Any]], more: Mapping[str, list[Any]], taken: Iterable[str] = ()
) -> list[str]:
    """Add a task's columns, and return their names. One of our names gets "task_" before it."""
    added = []
    for name, values in more.items():
        while name in columns or name in (*taken, *_LAST):
            name = f"task_{name}"
        columns[name] = values
        added.append(name)
    return added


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
        values = [
            value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
            for value in values
        ]
    return pd.Series(values, dtype=None if kinds else object)
