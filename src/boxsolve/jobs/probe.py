"""`probe`."""

import os
from contextlib import nullcontext
from typing import Annotated

from boxsolve.blackbox.probe.results import Probe
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput, not_one_of
from boxsolve.core.files import replacing, suffix_of
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.options import Flag, MemoryLimit, TimeLimit
from boxsolve.core.puzzle import Puzzle, require_puzzle
from boxsolve.core.shapes import Size, Span
from boxsolve.core.validation import whole_number

_MEASURES = ("rays", "points")


def probe(
    box: Puzzle | None = None,
    *,
    size: Annotated[
        Size | None, Flag("With no INPUT: the size of a blank box.", "RxC", kind=str | None)
    ] = None,
    atoms: Span | None = None,
    by: Annotated[str, Flag("Minimise rays or points.", "WHAT")] = "rays",
    auto: Annotated[bool, Flag("Play a whole game against each box's full table.")] = False,
    seed: Annotated[int, Flag("Decides the sample of a large box.", "N")] = 0,
    path: Annotated[
        str | os.PathLike[str] | None,
        Flag("Draw the chances (.svg, .png).", "FILE", ("--output", "-o"), kind=str | None),
    ] = None,
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
) -> Probe:
    """What the rays fired so far show, and which to fire next. It never looks at a key.

    With no box, `size` and `atoms` describe a blank one. The choice minimises `by`, which is "rays"
    or "points". With `auto`, it plays a whole game against a full table, and returns the end of it.
    `path`, an .svg or .png file, gets a picture of each cell's chance of an atom.

    >>> blank = probe(size=4, atoms=2)
    >>> blank.layouts, blank.settled
    (120, False)
    >>> probe(Box.from_atoms(4, 4, [(1, 2), (3, 3)]), auto=True).atoms
    ((1, 2), (3, 3))
    """
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    check_options(by, seed, path)
    blind = _box_meant(box, size, atoms)
    if auto and None in blind.marks.values():
        raise InvalidInput("a whole game needs the full table, and this box has unfired ports")

    from boxsolve.blackbox.probe.play import advise, play

    with nullcontext() if path is None else replacing(path) as scratch:
        found = (play if auto else advise)(blind, by, seed, settings.allowance())
        if scratch:
            from boxsolve.blackbox.probe.picture import write_chances

            write_chances(found, scratch)
    return found


def check_options(by: str, seed: int, path: str | os.PathLike[str] | None) -> None:
    """Refuse what would be wrong for any box."""
    if by not in _MEASURES:
        raise not_one_of("measure", by, _MEASURES)
    whole_number(seed, "the seed", 0, 10**18)
    if path is not None and suffix_of(path) not in (".svg", ".png"):
        raise InvalidInput("the chances are drawn as .svg or .png", str(path))


def _box_meant(box: Puzzle | None, size: Size | None, atoms: Span | None) -> Box:
    if box is None:
        from boxsolve.blackbox.shapes import shape

        if size is None or atoms is None:
            raise InvalidInput("give the rays so far, or a size and an atom count for a blank box")
        blank = shape({"size": size, "atoms": atoms})
        return Box.from_table(blank.rows, blank.cols, blank.atom_count, {})
    if not isinstance(box, Box):
        given = require_puzzle(box).summary
        raise InvalidInput(f"only a box has rays to fire; for {given}, try `explain --next`")
    if size is not None or atoms is not None:
        raise InvalidInput("a size and an atom count describe a blank box, so take no puzzle")
    if box.rules.reflection_first:
        raise InvalidInput("probe plays by the standard rules only, and not reflection_first")
    return box.without_key()
