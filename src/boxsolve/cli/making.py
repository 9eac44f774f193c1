"""What `generate` and `hardest` share: the flags of a shape, and writing a pack as it is made."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TextIO

from typer import Option

from boxsolve.api.writing import dumps
from boxsolve.cli.console import emit, json_line
from boxsolve.core.errors import BoxsolveError, InvalidInput
from boxsolve.core.files import replacing
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.terminal import counted, harmless

SHAPE = "Shape"

Preset = Annotated[
    str | None,
    Option(
        "--preset",
        metavar="NAME",
        help="Black Box: small, classic, classic5 (default) or large. "
        "Nucleus: small (default), medium or large.",
        rich_help_panel=SHAPE,
    ),
]
Size = Annotated[
    str | None,
    Option("--size", metavar="RxC", help="Rows and columns, such as 8x8.", rich_help_panel=SHAPE),
]
Atoms = Annotated[
    str | None,
    Option("--atoms", metavar="K", help="Black Box: such as 5 or 3-6.", rich_help_panel=SHAPE),
]
Walls = Annotated[
    int | None, Option("--walls", metavar="N", help="Nucleus: walls.", rich_help_panel=SHAPE)
]
Particles = Annotated[
    int | None,
    Option("--particles", metavar="N", help="Nucleus: particles and rings.", rich_help_panel=SHAPE),
]
Emitters = Annotated[
    int | None, Option("--emitters", metavar="N", help="Nucleus: emitters.", rich_help_panel=SHAPE)
]
EmittersBlock = Annotated[
    bool | None,
    Option(
        "--emitters-block/--no-emitters-block",
        help="Nucleus: emitters stop particles. Default: no.",
        rich_help_panel=SHAPE,
    ),
]
VacatedCellsFree = Annotated[
    bool | None,
    Option(
        "--vacated-cells-free/--no-vacated-cells-free",
        help="Nucleus: a cell left in a pulse can be entered in it. Default: yes.",
        rich_help_panel=SHAPE,
    ),
]
Seed = Annotated[
    int | None,
    Option("--seed", metavar="N", help="Repeat a run. Default: a new seed, which is printed."),
]
Name = Annotated[
    str | None, Option("--name", metavar="TEXT", help="Name the puzzles TEXT 1, TEXT 2 and so on.")
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="PACK", help="The .jsonl file. Default: standard output."),
]
Facts = Annotated[
    bool,
    Option("--json", help="With -o: print each puzzle's id, par, score or rays, as JSON."),
]

_NOT_PACKS = (".txt", ".csv", ".pdf", ".png", ".svg", ".html")


class PackWriter:
    """Writes puzzles to a file, or to standard output."""

    def __init__(self, file: TextIO | None, print_facts: bool) -> None:
        self._file, self._print_facts = file, print_facts
        self.written = 0

    def write(self, puzzle: Puzzle, facts: dict[str, Any]) -> None:
        """Add one whole line."""
        if self._file is None:
            emit(dumps(puzzle))
        else:
            self._file.write(dumps(puzzle) + "\n")
        self.written += 1
        if self._file and self._print_facts:
            emit(json_line(identity(puzzle) | facts))


class _NothingWritten(Exception):
    """Leaves `replacing` without replacing."""


@contextmanager
def pack_writer(output: Path | None, print_facts: bool) -> Iterator[PackWriter]:
    """However the block ends, the puzzles written take the file's place, unless there are none.

    The file is claimed at once, so that a bad path does not cost a long search.
    """
    if output is None or str(output) == "-":
        yield PackWriter(None, print_facts)
        return
    if output.suffix.lower() in _NOT_PACKS:
        advice = "name it .jsonl, and give that to `show` or `export`"
        raise InvalidInput(f"this command writes a pack: {advice}", str(output))
    ending: BaseException | None = None
    with ExitStack() as stack:
        stack.enter_context(suppress(_NothingWritten))
        scratch = stack.enter_context(replacing(output))
        file = stack.enter_context(scratch.open("w", encoding="utf-8", newline="\n"))
        writer = PackWriter(file, print_facts)
        try:
            yield writer
        except (KeyboardInterrupt, BoxsolveError, BrokenPipeError) as error:
            ending = error
        if not writer.written:
            raise _NothingWritten
    if ending:
        raise ending


def wrote(count: int, output: Path | None) -> str:
    """Such as "wrote 5 puzzles to pack.jsonl"."""
    if not count:
        return "wrote nothing"
    return f"wrote {counted(count, 'puzzle')}" + (f" to {harmless(str(output))}" if output else "")
