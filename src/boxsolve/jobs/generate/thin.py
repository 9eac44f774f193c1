"""`thin`: unfiring the rays that a box can do without."""

from math import inf
from random import Random
from typing import Unpack

from boxsolve.blackbox.puzzle import Box
from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.jobs.keywords import Options, settings_from


def thin(box: Box, *, fewest: bool = False, **options: Unpack[Options]) -> Box:
    """A unique box that holds its key, less rays in a random order until all the rest are needed.

    With `fewest`, no smaller set of rays will do. Raises `LimitReached` if that is not proved
    within the limits.

    >>> len(thin(Box.from_atoms(3, 3, [(2, 2)]), fewest=True).table)
    2
    """
    from boxsolve.blackbox.generate.thinning import fewest_rays, minimal_rays

    if not isinstance(box, Box):
        raise InvalidInput(f"only a Box has rays, not {quoted(box)}")
    settings = settings_from(options, "fewest")
    allowance, rng = settings.allowance(), Random(settings.seed or 0)
    return (
        fewest_rays(box, rng, allowance, inf) if fewest else minimal_rays(box, rng, allowance)
    ).box
