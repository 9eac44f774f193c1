"""`export --to site`: a pack as the files that a website serves.

What a player is shown, the hints and the answer are separate files, so that a page need not fetch
what it is not to reveal. Paths are made of ids, and of nothing that a user typed.
"""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from boxsolve.core.errors import InvalidInput, LimitReached
from boxsolve.core.files import replacing
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.verdict import Verdict
from boxsolve.games import game_named
from boxsolve.reading.json_text import json_line
from boxsolve.workflows.exporting import Conversion, Exported, ExportOptions, Format
from boxsolve.workflows.printing import Design, in_its_folder, prepare

_PATHS = {
    "puzzle": "puzzles/{}.json",
    "board": "boards/{}.svg",
    "hints": "hints/{}.json",
    "answer": "answers/{}.json",
    "answer_picture": "answers/{}.svg",
}
_TOLD = ("par", "budget")
"""What a player is told of a result, where its game has such things."""
_OF_THE_INDEX = ("number", "repeats", "files")
_ANSWER = ("id", "solutions", "plan", "shortest_plans")


class _Pages(NamedTuple):
    """One puzzle's row of the index, and the text of its files."""

    twin_id: str
    listing: dict[str, object]
    texts: dict[str, str]


def _convert(puzzle: Puzzle, job: Conversion) -> _Pages:
    from boxsolve.drawing.montage import bare
    from boxsolve.drawing.svg import as_svg

    design = Design(path="site.pdf")  # what a book needs: the answer, the grade and the hints
    entry = prepare(puzzle, "it", design=design, settings=job.options.settings)
    assert entry.result is not None
    if not entry.result.verdict.fit:
        # A bare board has no room for the stamp that a book would put on it.
        error = LimitReached if entry.result.verdict is Verdict.UNKNOWN else InvalidInput
        raise error(f"{puzzle.label} is left off the site. {entry.fault}")
    for warning in entry.warnings:
        job.warn(warning.removeprefix(f"{entry.called} "))
    shown, found = puzzle.without_key(), entry.result.to_json()
    measured: dict[str, object] = {"id": puzzle.id, "grade": entry.grade, "score": entry.score}
    measured |= {field: found.get(field) for field in _TOLD}
    extra = {field: value for field, value in shown.extra.items() if field not in measured}
    for field in sorted(shown.extra.keys() & measured.keys()):
        if shown.extra[field] != measured[field]:
            job.warn(f"its own {field} is not the one found, and is kept as given_{field}")
            extra[f"given_{field}"] = shown.extra[field]
    told = {field: value for field, value in measured.items() if value is not None}
    [question], [answer] = entry.plates(solution=False), entry.plates(solution=True)
    board = game_named(puzzle.game).json_form.to_json(shown)
    files = {
        "puzzle": {**board, **extra, "grade": None, **told},
        "hints": {"id": puzzle.id, "nudges": list(entry.nudges)},
        "answer": {
            **{field: found[field] for field in found if field in _ANSWER},
            "text": answer.moves,
        },
    }
    texts = {kind: json_line(fields, legible=True) for kind, fields in files.items()}
    texts["board"] = as_svg(bare(question), puzzle.summary)
    texts["answer_picture"] = as_svg(bare(answer), f"The answer: {answer.moves}")
    listed = {"given_" * (field in _OF_THE_INDEX) + field: extra[field] for field in extra}
    return _Pages(puzzle.twin_id, {**identity(puzzle), **listed, "grade": None, **told}, texts)


def _write(exports: Iterable[Exported], folder: Path, options: ExportOptions) -> int:
    """The index is written last, so it never leads to a file that is not there."""
    rows: list[dict[str, object]] = []
    seen: Counter[str] = Counter()
    first: dict[str, int] = {}
    for exported in exports:
        seen[exported.id] += 1
        # A repeat may have a date or an author of its own.
        stem = exported.id + f"-{seen[exported.id]}" * (seen[exported.id] > 1)
        paths = {kind: pattern.format(stem) for kind, pattern in _PATHS.items()}
        for kind, path in paths.items():
            _save(folder / path, exported.files.texts[kind])
        number = len(rows) + 1
        before = first.setdefault(exported.files.twin_id, number)
        repeats = {"repeats": before} if before < number else {}
        rows.append({"number": number, **exported.files.listing, **repeats, "files": paths})
    if rows:
        _save(folder / "index.json", json.dumps({"puzzles": rows}, indent=1))
    return len(rows)


def _save(path: Path, text: str) -> None:
    with replacing(in_its_folder(path)) as scratch:
        scratch.write_text(text + "\n", encoding="utf-8", newline="\n")


SITE = Format(_convert, write_pack=_write)
