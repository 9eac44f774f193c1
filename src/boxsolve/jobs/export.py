"""`export`: puzzles in the formats of other programs."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial

from boxsolve.core.arguments import one_or_many
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InputWarning
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.puzzle import Puzzle
from boxsolve.workflows.export_losses import minding_losses
from boxsolve.workflows.export_writing import joined, write
from boxsolve.workflows.exporting import Destination, Exported, ExportOptions, convert, format_for


def export(
    puzzles: Puzzle | Iterable[Puzzle],
    path: Destination | None = None,
    *,
    to: str | None = None,
    solution: bool = False,
    rival: bool = False,
    horizon: int | None = None,
    encoding: str = "lean",
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_GIGABYTES,
) -> str | None:
    """Convert to json, text, tatham, dimacs, cpsat, minizinc, pddl or site.

    With no `path`, return the text.

    >>> from boxsolve import Box
    >>> export(Box.from_atoms(5, 5, [(4, 1), (4, 4), (5, 1)]), to="tatham")[:9]
    'w5h5m3M3:'
    """
    settings = Settings(encoding=encoding, time_limit=time_limit, memory_limit=memory_limit)
    options = ExportOptions(
        to=format_for(to, path),
        path=path,
        solution=solution,
        rival=rival,
        horizon=horizon,
        settings=settings,
    )
    several = one_or_many(puzzles)
    warn = partial(warnings.warn, category=InputWarning, stacklevel=2)

    def each() -> Iterator[Exported]:
        for puzzle in several:
            exported = convert(puzzle, options)
            for warning in exported.warnings:
                warn(warning)
            yield exported

    if path is None:
        return "".join(joined(each(), options))
    # The puzzles may have come from the file that they now replace.
    is_pack = options.format.separator is not None
    write(minding_losses(each(), options, path, warn) if is_pack else each(), options, path)
    return None
