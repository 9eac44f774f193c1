"""Declaring an option once, for a public function and for its command."""

from typing import Annotated, Any, NamedTuple

FOR_RESEARCHERS = "For researchers"


class Flag(NamedTuple):
    """In `Annotated[type, Flag(…)]`, this makes a keyword a flag of the command as well."""

    help: str
    metavar: str = ""
    names: tuple[str, ...] = ()
    """Its spellings, where they are not just the keyword with hyphens."""
    kind: Any = None
    """The type that is typed on a command line, where Python takes a wider one."""
    panel: str | None = None
    """The heading that it stands under in `--help`."""


TimeLimit = Annotated[float | None, Flag("Time for each puzzle; inf for no limit.", "SECONDS")]
MemoryLimit = Annotated[
    float | None, Flag("Memory for each puzzle, over that of the program.", "GB")
]
Jobs = Annotated[int | None, Flag("Processes to use. Default: one a core.", "N", ("--jobs", "-j"))]
