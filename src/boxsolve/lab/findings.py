"""What a trial's findings mean. These rules also apply to the rows that release 0.1.0 stored."""

import json
from collections.abc import Mapping
from typing import Any

from boxsolve.games import game_named
from boxsolve.lab.rows import TIMEOUT
from boxsolve.lab.store import Store

_CUT_SHORT = ("was reached", "ran out of memory")


def stopped_as_asked(
    game: str, findings: Mapping[str, Any], message: str | None, asked: Mapping[str, Any]
) -> bool:
    """Whether a solve has no verdict only because it met the `limit` or `max_pulses` asked for."""
    if "finished_by" not in findings or any(words in (message or "") for words in _CUT_SHORT):
        return False
    return not findings["finished_by"] and game_named(game).trials.met_its_bound(findings, asked)


def false_timeouts(store: Store) -> int:
    """How many trials release 0.1.0 stored as time-outs, although they stopped as asked."""
    asked = store.definitions("configurations")
    rows = store.rows(
        "SELECT json_extract(traits_json, '$.game'), findings_json, message, configuration"
        " FROM trials JOIN boards USING (source, number) WHERE status = ?",
        TIMEOUT,
    )
    return sum(
        stopped_as_asked(game, json.loads(findings), message, asked[number])
        for game, findings, message, number in rows
        if game
    )


def grading_model(task: str, findings: Mapping[str, Any], has_statistics: bool) -> int | None:
    """The model behind a trial's grade, or None for a trial that returned no `Grading`."""
    # A task's own dict may have these keys too, but it never comes with statistics.
    if not findings.keys() >= {"grade", "score"} or not (task == "grade" or has_statistics):
        return None
    return int(findings.get("model", 1))
