"""What a user may say, beside a file, of the puzzles in it, and what a reader says back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from boxsolve.core.options import Flag

_PANEL = "How the input is read"


@dataclass(frozen=True, kw_only=True)
class Assumed:
    """The keywords of `load`, and the flags of every command that reads puzzles."""

    atoms: Annotated[
        str | None,
        Flag("The atom count, such as 5 or 3-6, of a box without one.", "K", panel=_PANEL),
    ] = None
    reflection_first: Annotated[
        bool,
        Flag("Play boxes by the rule that a reflection at a port outranks a hit.", panel=_PANEL),
    ] = False
    variant: Annotated[
        str | None, Flag("Play chambers under this variant of the rules.", "NAME", panel=_PANEL)
    ] = None


NOTHING_ASSUMED = Assumed()

Warn = Callable[[str], None]
"""Told each assumption under which a puzzle was read."""

REMARK = ""
"""What a `Warn` is told of a comment or prose, which no puzzle keeps. Users are not shown it."""


def unheeded(warning: str) -> None:
    """The `Warn` of a caller who does not want to know."""
