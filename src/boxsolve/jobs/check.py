"""`check`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack, overload

from boxsolve.core.cells import Cell
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.results import Check
from boxsolve.games import game_named
from boxsolve.jobs.keywords import Options, settings_from

if TYPE_CHECKING:
    from boxsolve.blackbox.puzzle import Box
    from boxsolve.blackbox.results import BoxCheck
    from boxsolve.nucleus.puzzle import Chamber
    from boxsolve.nucleus.results import ChamberCheck


@overload
def check(
    puzzle: "Box", answer: str | Iterable[Cell], **options: Unpack[Options]
) -> "BoxCheck": ...
@overload
def check(puzzle: "Chamber", answer: str, **options: Unpack[Options]) -> "ChamberCheck": ...
@overload
def check(puzzle: Puzzle, answer: str | Iterable[Cell], **options: Unpack[Options]) -> Check: ...
def check(puzzle: Puzzle, answer: str | Iterable[Cell], **options: Unpack[Options]) -> Check:
    """Judge a player's answer: cells such as "r1c1 r2c4" for a box, "DDDCB" for a chamber."""
    return game_named(require_puzzle(puzzle).game).judge.check(
        puzzle, answer, settings_from(options)
    )
