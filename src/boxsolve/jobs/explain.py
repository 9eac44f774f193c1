"""`explain` and `hint`."""

from typing import Unpack

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.explaining import Explanation, Hint
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.games import game_named
from boxsolve.jobs.solve import Options, settings_from


def explain(puzzle: Puzzle, **options: Unpack[Options]) -> Explanation:
    """Walk through a puzzle: a proof for a box, and a shortest plan for a chamber.

    >>> from boxsolve import Chamber
    >>> corridor = Chamber(
    ...     rows=1, cols=5, emitters=[(1, 5)], rings=[(1, 4)], particles=[((1, 1), "-")]
    ... )
    >>> explain(corridor).steps[0].text
    'Fire A. Particle 1 is pulled right to r1c2.'
    """
    return game_named(require_puzzle(puzzle).game).explainer.explain(puzzle, settings_from(options))


def hint(puzzle: Puzzle, so_far: str = "", **options: Unpack[Options]) -> Hint:
    """One hint, given the player's marks ("r1c1 r2c4") or pulses ("DD") so far, if any.

    Raises `LimitReached` where time or memory runs out first.
    """
    if not isinstance(so_far, str):
        raise InvalidInput(f'the play so far is text, such as "r1c1" or "DD", not {quoted(so_far)}')
    return game_named(require_puzzle(puzzle).game).explainer.hint(
        puzzle, so_far, settings_from(options)
    )
