"""Bringing a stored run up to today's format. No other module knows an older one.

Version 1 was written by boxsolve 0.1.0 and 0.2.0, perhaps both in one run. Its tables are today's.
"""

import json
import sqlite3

from boxsolve.lab.configurations import canonical
from boxsolve.lab.rows import OK, TIMEOUT
from boxsolve.lab.tasks import is_grading, stopped_as_asked

_TEXTBOOK = (
    "the trials that boxsolve 0.1.0 stored had an earlier textbook encoding, with CP-SAT's "
    "default parameters; use a new folder to compare its times"
)
_KEY = "source = ? AND number = ? AND configuration = ? AND repeat = ?"


def from_version_1(database: sqlite3.Connection) -> None:
    """Rewrite the rows, within the caller's transaction."""
    found = database.execute("SELECT id, definition_json FROM configurations")
    configurations = {number: json.loads(text) for number, text in found}
    for number, each in configurations.items():
        whole = canonical(dict.fromkeys(("solver_seed", "variant", "reflection_first")) | each)
        database.execute(
            "UPDATE configurations SET definition_json = ? WHERE id = ?", (whole, number)
        )

    unseeded = [each for each in configurations.values() if "solver_seed" not in each]
    caveats = [_TEXTBOOK] * any(each["encoding"] == "textbook" for each in unseeded)
    facts: dict[str, object] = {
        "cpu_limit": None,
        "folder": ".",
        "count": None,
        "solvers": {},
        "labels": {},
    }
    database.executemany(
        "INSERT OR IGNORE INTO experiment VALUES (?, ?)",
        [(key, json.dumps(value)) for key, value in (facts | {"caveats": caveats}).items()],
    )

    sessions = database.execute("SELECT id, versions_json, hardware_json FROM sessions")
    for number, versions, machines in sessions.fetchall():
        described = [{"versions": json.loads(versions)} | each for each in json.loads(machines)]
        database.execute(
            "UPDATE sessions SET hardware_json = ? WHERE id = ?", (json.dumps(described), number)
        )

    # 0.1.0 called a stop at `limit` or `max_pulses` a time-out, and did not name its grading model.
    stored = dict(database.execute("SELECT * FROM experiment"))
    task = json.loads(stored.get("task", "null"))
    trials = database.execute(
        "SELECT source, number, configuration, repeat, status, message, findings_json,"
        " statistics_json != '{}' FROM trials"
        """ WHERE status = ? OR findings_json LIKE '{"grade":%'""",
        (TIMEOUT,),
    )
    for *key, status, message, text, has_statistics in trials.fetchall():
        findings = json.loads(text)
        if status == TIMEOUT and stopped_as_asked(findings, message, configurations[key[2]]):
            database.execute(f"UPDATE trials SET status = ? WHERE {_KEY}", (OK, *key))
        if is_grading(task, findings, has_statistics) and "model" not in findings:
            graded = json.dumps({"grade": None, "score": None, "model": 1} | findings)
            database.execute(f"UPDATE trials SET findings_json = ? WHERE {_KEY}", (graded, *key))
