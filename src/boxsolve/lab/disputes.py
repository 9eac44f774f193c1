"""Puzzles on which the answers of a run cannot all be right."""

import json
from pathlib import Path

from boxsolve.core.files import replacing
from boxsolve.lab.store import Store

FOLDER = "disagreements"

_TRIALS = """
    SELECT coalesce(trials.puzzle_json, boards.puzzle_json), definition_json,
        verdict, findings_json, message
    FROM trials JOIN boards USING (source, number)
        JOIN configurations ON configurations.id = configuration
    WHERE source = ? AND number = ? AND puzzle_id = ?
"""


def save_disputes(store: Store, out: Path) -> tuple[Path, ...]:
    """Write each such puzzle to a file that `verify` reads, with every answer beside it."""
    saved = {}
    for dispute in store.disputes():
        trials = store.rows(_TRIALS, *dispute).fetchall()
        answers = [
            {**json.loads(configuration), "verdict": verdict, **json.loads(found), "message": note}
            for _, configuration, verdict, found, note in trials
        ]
        path = saved[dispute[2]] = out / FOLDER / f"{dispute[2]}.json"
        path.parent.mkdir(exist_ok=True)
        with replacing(path) as scratch:
            data = json.loads(trials[0][0]) | {"trials": answers}
            scratch.write_text(json.dumps(data) + "\n", "utf-8")
    return tuple(saved.values())
