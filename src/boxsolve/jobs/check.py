"""`check`."""

from collections.abc import Iterable
from typing import Unpack, cast, overload

from boxsolve.blackbox.puzzle import Box
from boxsolve.blackbox.results import BoxCheck
from boxsolve.core.cells import Cell
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Check
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.nucleus.puzzle import Chamber
from boxsolve.nucleus.results import ChamberCheck


@overload
def check(puzzle: Box, answer: str | Iterable[Cell], **options: Unpack[Options]) -> BoxCheck: ...
@overload
def check(puzzle: Chamber, answer: str, **options: Unpack[Options]) -> ChamberCheck: ...
@overload
def check(puzzle: Puzzle, answer: str | Iterable[Cell], **options: Unpack[Options]) -> Check: ...
def check(puzzle: Puzzle, answer: str | Iterable[Cell], **options: Unpack[Options]) -> Check:
    """Judge a player's answer: cells such as "r1c1 r2c4" for a box, "DDDCB" for a chamber."""
    settings = settings_from(options)
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.formats.json_form import read_answer
        from boxsolve.blackbox.judge import check as check_atoms

        cells = read_answer(puzzle, answer) if isinstance(answer, str) else answer
        return check_atoms(puzzle, cells)
    from boxsolve.nucleus.judge import check as check_plan

    return check_plan(cast(Chamber, require_puzzle(puzzle)), answer, settings)
