"""Puzzles on which the answers of a run cannot all be right."""

import json
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from boxsolve.core.files import replacing
from boxsolve.lab.rows import BETWEEN_ANSWERS, DISAGREEMENT
from boxsolve.lab.store import Store

FOLDER = "disagreements"

_SUSPECTS = f"""
    SELECT puzzle_id,
        max(status = '{DISAGREEMENT}') OR max(claim_least) > min(claim_most) AS certain,
        group_concat(DISTINCT claim_detail)
    FROM trials WHERE puzzle_id IS NOT NULL GROUP BY puzzle_id
    HAVING certain OR min(claim_detail) < max(claim_detail)
"""
_TRIALS = """
    SELECT puzzle_id, coalesce(trials.puzzle_json, boards.puzzle_json), status,
        definition_json, verdict, findings_json, claim_detail, message
    FROM trials JOIN boards USING (source, number)
        JOIN configurations ON configurations.id = configuration
    WHERE puzzle_id IN (SELECT value FROM json_each(?))
    ORDER BY puzzle_id, source, number, configuration, repeat
"""


def disputed(store: Store) -> set[str]:
    """The ids of these puzzles. A puzzle that several sources hold is one puzzle."""
    suspects = store.rows(_SUSPECTS)
    return {puzzle for puzzle, certain, details in suspects if certain or _conflict(details)}


def _conflict(details: str) -> bool:
    """Whether summaries differ, or a whole list of answers lacks one that was found."""
    claims = [detail.split(BETWEEN_ANSWERS) for detail in details.split(",")]
    if len({summary for summary, *_ in claims if summary}) > 1:
        return True
    found = {answer for _, *answers in claims for answer in answers}
    return any(summary and answers and set(answers) < found for summary, *answers in claims)


def save_disputes(store: Store, out: Path) -> tuple[Path, ...]:
    """Write each such puzzle to a file that `verify` reads, with every answer beside it."""
    if not (ids := disputed(store)):
        return ()
    (out / FOLDER).mkdir(exist_ok=True)
    saved = []
    for puzzle_id, rows in groupby(store.rows(_TRIALS, json.dumps(list(ids))), itemgetter(0)):
        trials = list(rows)
        # Copies of a puzzle may have different keys, and a key may be what an engine missed.
        puzzle = max(trials, key=lambda trial: trial[2] == DISAGREEMENT)[1]
        data = json.loads(puzzle) | {"trials": [_answer(*trial[3:]) for trial in trials]}
        saved.append(out / FOLDER / f"{puzzle_id}.json")
        with replacing(saved[-1]) as scratch:
            scratch.write_text(json.dumps(data) + "\n", "utf-8")
    return tuple(saved)


def _answer(
    configuration: str, verdict: str, findings: str, detail: str | None, message: str | None
) -> dict[str, Any]:
    return {
        **json.loads(configuration),
        "verdict": verdict,
        **json.loads(findings),
        "found": (detail or "").split(BETWEEN_ANSWERS)[1:],
        "message": message,
    }
