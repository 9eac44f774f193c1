"""What a trial's findings mean. These rules also apply to the rows that release 0.1.0 stored."""

from collections.abc import Mapping
from typing import Any

from boxsolve.games import game_named

_CUT_SHORT = ("was reached", "ran out of memory")


def stopped_as_asked(
    game: str, findings: Mapping[str, Any], message: str | None, asked: Mapping[str, Any]
) -> bool:
    """Whether a solve has no verdict only because it met the `limit` or `max_pulses` asked for."""
    if "finished_by" not in findings or any(words in (message or "") for words in _CUT_SHORT):
        return False
    return not findings["finished_by"] and game_named(game).trials.met_its_bound(findings, asked)


def grading_model(task: str, findings: Mapping[str, Any], has_statistics: bool) -> int | None:
    """The model behind a trial's grade, or None for a trial that returned no `Grading`."""
    # A task's own dict may have these keys too, but it never comes with statistics.
    if not findings.keys() >= {"grade", "score"} or not (task == "grade" or has_statistics):
        return None
    return int(findings.get("model", 1))
