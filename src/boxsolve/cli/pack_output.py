"""Writing a pack as it is made, and the flags that say where."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, TextIO, TypeGuard

from typer import Option

from boxsolve.cli.console import emit
from boxsolve.core.errors import BoxsolveError, InvalidInput
from boxsolve.core.files import refuse_input
from boxsolve.core.puzzle import Puzzle, identity
from boxsolve.core.terminal import counted, harmless
from boxsolve.jobs.save import dumps, replacing_pack
from boxsolve.reading.json_text import json_line

Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="PACK", help="The .jsonl file. Default: standard output."),
]
Facts = Annotated[
    bool,
    Option("--json", help="With -o: print each puzzle's id, par, score or rays, as JSON."),
]

_NOT_PACKS = (".txt", ".csv", ".tsv", ".xlsx", ".pdf", ".png", ".svg", ".html")


def is_file(output: Path | None) -> TypeGuard[Path]:
    """Whether `-o` names a file, and not standard output."""
    return output is not None and str(output) != "-"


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
    """Leaves `replacing_pack` without replacing."""


@contextmanager
def pack_writer(
    output: Path | None, print_facts: bool, append: bool = False
) -> Iterator[PackWriter]:
    """However the block ends, the puzzles written take the file's place, unless there are none.

    The file is claimed at once, so that a bad path does not cost a long search. With `append`,
    the new file starts with the old one's bytes.
    """
    if not is_file(output):
        yield PackWriter(None, print_facts)
        return
    if output.suffix.lower() in _NOT_PACKS:
        advice = "name it .jsonl, and give that to `show` or `export`"
        raise InvalidInput(f"this command writes a pack: {advice}", str(output))
    if not append:
        refuse_input(output)
    ending: BaseException | None = None
    with suppress(_NothingWritten), replacing_pack(output) as scratch:
        if append and output.is_file():
            scratch.write_bytes(_whole_lines(output))
        with scratch.open("a", encoding="utf-8", newline="\n") as file:
            try:
                yield (writer := PackWriter(file, print_facts))
            except (KeyboardInterrupt, BoxsolveError, BrokenPipeError, MemoryError) as error:
                ending = error
        if not append:
            refuse_input(output)
        if not writer.written:
            raise _NothingWritten
    if ending:
        raise ending


def _whole_lines(pack: Path) -> bytes:
    """A pack's bytes, ready for another line. Puzzles in any other form would be spoilt by one."""
    old = pack.read_bytes()
    lines = filter(None, map(bytes.strip, old.removeprefix(BOM_UTF8).splitlines()))
    if not all(line.startswith(b"{") and line.endswith(b"}") for line in lines):
        cause = "only a pack in UTF-8, with one JSON object on each line, can be added to"
        raise InvalidInput(f"{cause}; `boxsolve export --solution` makes one", str(pack))
    return old + b"\n" if old and not old.endswith(b"\n") else old


def wrote(count: int, output: Path | None, verb: str = "wrote") -> str:
    """Such as "wrote 5 puzzles to pack.jsonl"."""
    if not count:
        return f"{verb} nothing"
    where = f" to {harmless(str(output))}" if is_file(output) else ""
    return f"{verb} {counted(count, 'puzzle')}{where}"
