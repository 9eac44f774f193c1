"""Explaining: a whole walkthrough, one hint for a player, and the hints that a book prints."""

from typing import Unpack

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.core.explaining import Explanation, Hint
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.jobs.keywords import Options, settings_from
from boxsolve.nucleus.puzzle import Chamber


def explain(puzzle: Puzzle, **options: Unpack[Options]) -> Explanation:
    """Walk through a puzzle: a proof for a box, and a shortest plan for a chamber.

    >>> from boxsolve import Chamber
    >>> corridor = Chamber(
    ...     rows=1, cols=5, emitters=[(1, 5)], rings=[(1, 4)], particles=[((1, 1), "-")]
    ... )
    >>> explain(corridor).steps[0].text
    'Fire A. Particle 1 is pulled right to r1c2.'
    """
    settings = settings_from(options)
    if isinstance(puzzle := require_puzzle(puzzle), Box):
        from boxsolve.blackbox.explain.walkthrough import explain as explain_box

        return explain_box(puzzle, settings)
    from boxsolve.nucleus.explain.walkthrough import explain as explain_chamber

    assert isinstance(puzzle, Chamber)
    return explain_chamber(puzzle, settings)


def hint(puzzle: Puzzle, so_far: str = "", **options: Unpack[Options]) -> Hint:
    """One hint, given the player's marks ("r1c1 r2c4") or pulses ("DD") so far, if any.

    Raises `LimitReached` where time or memory runs out first.
    """
    if not isinstance(so_far, str):
        raise InvalidInput(f'the play so far is text, such as "r1c1" or "DD", not {quoted(so_far)}')
    settings = settings_from(options)
    if isinstance(puzzle := require_puzzle(puzzle), Box):
        from boxsolve.blackbox.explain.hints import hint as box_hint

        return box_hint(puzzle, so_far, settings)
    from boxsolve.nucleus.explain.walkthrough import hint as chamber_hint

    assert isinstance(puzzle, Chamber)
    return chamber_hint(puzzle, so_far, settings)


def printed_hints(puzzle: Puzzle, settings: Settings) -> tuple[str, ...]:
    """Three hints of rising strength: toward a box's hardest step, or a chamber's idea.

    A book cannot know how far its reader has come, so they aim at where one is likely to be stuck.
    A puzzle with no answer, or nothing to find, gets none.
    """
    if isinstance(puzzle, Box):
        from boxsolve.blackbox.explain.hints import printed_hints as box_hints

        return box_hints(puzzle, settings)
    from boxsolve.nucleus.explain.walkthrough import printed_hints as chamber_hints

    assert isinstance(puzzle, Chamber)
    return chamber_hints(puzzle, settings)
