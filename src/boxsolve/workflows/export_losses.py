"""What is lost when an export takes the place of the file that its puzzles came from."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from boxsolve.core.errors import InvalidInput
from boxsolve.core.puzzle import Puzzle
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.sources import has_comments, records
from boxsolve.reading.tokens import Warn
from boxsolve.workflows.exporting import Destination, Exported, ExportOptions


def minding_losses(
    exports: Iterable[Exported],
    options: ExportOptions,
    path: Destination,
    warn: Warn,
    assumed: Assumed = NOTHING_ASSUMED,
    failed: Callable[[], bool] = lambda: False,
) -> Iterator[Exported]:
    """Pass the exports on, and then warn of or refuse whatever replacing `path` would lose.

    A pipe does not say which file it carries. So an export counts as in place when the file to be
    replaced holds any of its puzzles. `failed` says whether any puzzle could not be exported.
    """
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        yield from exports
        return
    ids = set()
    for exported in exports:
        ids.add(exported.id)
        yield exported
    held: Counter[str] = Counter()
    in_place, unreadable = False, None
    for record in records([Path(path)]):
        try:
            puzzle = record.read(assumed).puzzle
        except InvalidInput:
            unreadable = unreadable or record.place
            continue
        in_place |= puzzle.id in ids
        held.update(_parts(puzzle) if puzzle.id in ids else ["other puzzles"])
    if not in_place:
        return
    if options.format.separator is None:
        raise InvalidInput(
            f"this is the input, which a {options.to} file cannot replace", str(path)
        )
    if unreadable:
        raise InvalidInput("left as it was, since what cannot be read would be lost", unreadable)
    if held["other puzzles"] and failed():
        raise InvalidInput("left as it was, since some of its puzzles would be lost", str(path))
    kept = {*options.format.keeps, *["answers"] * options.solution}
    for kind, count in held.items():
        if kind not in kept:
            remedy = "; --solution keeps them" * (kind == "answers")
            warn(f"{path}: replacing it drops its {kind} ({count:,}){remedy}")
    if has_comments(path):
        warn(f"{path}: replacing it drops its comments and notes")


def _parts(puzzle: Puzzle) -> Iterator[str]:
    """What a puzzle carries besides the question that it asks."""
    blind = puzzle.without_key()
    if blind != puzzle or blind.extra != puzzle.extra:
        yield "answers"
    if puzzle.name:
        yield "names"
    if blind.extra:
        yield "extra fields"
