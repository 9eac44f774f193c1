"""Cutting files, folders and standard input into one piece for each puzzle, without parsing any."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple, TextIO

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.reading.decoding import (
    MEGABYTE,
    WORKBOOK_SUFFIXES,
    decoded,
    plain,
    sheets,
    unreadable,
)
from boxsolve.reading.json_text import has_json_comment, json_items
from boxsolve.reading.lines import DECORATION

Source = str | os.PathLike[str]

Beside = tuple[tuple[int, str], ...]
"""The comments and prose round JSON or IDs, each with its line number."""

Piece = tuple[str, int | None, str, str, int | None, Beside, Beside]
"""The fields of a `RawPuzzle`."""

GAME_LINE = re.compile(r'(?i)[-\s>*+"]*game[*" ]*(?:[:=]|[,;\t](?! ))\W*(\w[\w -]*?)\W*(?: #.*)?')

_PACK_SUFFIXES = (".jsonl", ".ndjson")
_SUFFIXES = (".json", *_PACK_SUFFIXES, ".txt", ".csv", ".tsv", ".sav", *WORKBOOK_SUFFIXES)
_PUZZLE_LIMIT = MEGABYTE
_LIST_LIMIT = 256 * MEGABYTE
_TOO_LONG = "the puzzle is past the limit of 1 MB of text"
_LOOKAHEAD = 2000
_JSON_START = re.compile(r'\{|\[\s*(?:[{\]"]|$)')
_WHOLE_PUZZLE = re.compile(r'\{(?=.*["“](?:rows|game)["”]).*\}[\s,]*', re.IGNORECASE)
_SHORT_CELLS = re.compile(r"(?m)(?:^|,)(?:[^\s,]{1,2},+){3}")  # a row, perhaps with a remark
_DAMAGED = re.compile(r'[{}]|["\]]\s*[:,]|^[\["]|[0-9a-fA-F]{12}|[wh]\d+[whmM]\d')


class Forms(NamedTuple):
    """What the games tell of a line, so that a file can be cut between its puzzles."""

    is_id: Callable[[str], bool]
    """Whether it is meant as another program's ID for a puzzle."""
    is_body: Callable[[str], bool]
    """Whether it is, or stands for, a row of a grid."""


def pieces(source: Source, forms: Forms) -> Iterator[Piece]:
    """Each puzzle of a file, a folder, an ID or standard input. A fault is a piece too."""
    if not isinstance(source, str | os.PathLike):
        yield _fault(quoted(source), "a source is a path, - or a game ID")
    elif source == "-":
        yield from pieces_of("standard input", None, forms)
    elif os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a long game ID)
        faults: list[OSError] = []
        paths = list(filter(_is_read, _files(Path(source), faults)))
        yield from (_fault(str(fault.filename), unreadable(fault)) for fault in faults)
        for path in paths:
            yield from pieces_of(str(path), path, forms)
        if not paths and not faults:
            yield _fault(str(source), f"the folder holds no puzzle file ({', '.join(_SUFFIXES)})")
    elif isinstance(source, str) and not os.path.lexists(source) and forms.is_id(source):
        yield source if len(source) < 80 else source[:79] + "…", None, source, "id", None, (), ()
    else:
        yield from pieces_of(os.fspath(source), Path(source), forms)


def pieces_of(name: str, source: Path | TextIO | None, forms: Forms) -> Iterator[Piece]:
    """The puzzles of a file, of a text in hand, or with None, of standard input."""
    try:
        if isinstance(source, Path) and source.suffix.lower() in WORKBOOK_SUFFIXES:
            yield from _workbook(name, source, forms)
        elif isinstance(source, Path):
            with source.open("rb") as file, decoded(file) as stream:
                yield from _split(name, stream, forms)
        else:
            piped = None if source else getattr(sys.stdin, "buffer", None)
            text = nullcontext(source or sys.stdin or io.StringIO())
            with decoded(piped) if piped else text as stream:
                yield from _split(name, stream, forms)
    except (OSError, ValueError) as error:
        place = getattr(error, "place", None)
        yield _fault(f"{name}, {place}" if place else name, unreadable(error))


def is_puzzle_file(name: str) -> bool:
    """Whether a file of this name is read along with its folder."""
    return name.lower().endswith(_SUFFIXES) and not name.lower().startswith((".", "~$", "readme"))


def passed_over(sources: Iterable[Source]) -> list[Path]:
    """The files in any folders among the sources that are not read. Hidden ones go unsaid."""
    folders = [Path(each) for each in sources if each != "-" and os.path.isdir(each)]  # noqa: PTH112
    files = [path for folder in folders for path in _files(folder, [])]
    return [path for path in files if not _is_read(path) and not path.name.startswith(".")]


def clean_pack_lines(path: Path) -> int:
    """The lines of a file in which every one is an object from end to end, and otherwise 0."""
    total = 0
    try:
        with path.open("rb") as file:
            while block := (file.read(MEGABYTE // 4) + file.readline(MEGABYTE)).rstrip(b"\n"):
                breaks = block.count(b"\n")
                if block[:1] + block[-1:] != b"{}" or block.count(b"}\n{") != breaks:
                    return 0
                total += breaks + 1
    except OSError:
        return 0
    return total if total > 1 else 0


def _files(folder: Path, faults: list[OSError]) -> list[Path]:
    """The files in and below a folder. Links to folders are not followed."""
    paths = []
    for parent, folders, names in os.walk(folder, onerror=faults.append):
        folders[:] = [name for name in folders if not name.startswith((".", "__"))]
        paths += [Path(parent, name) for name in names]
    return sorted(paths)


def _is_read(path: Path) -> bool:
    return is_puzzle_file(path.name) and not path.is_fifo()


def _fault(name: str, cause: str, line: int | None = None) -> Piece:
    return name, line, cause, "fault", None, (), ()


def _workbook(name: str, path: Path, forms: Forms) -> Iterator[Piece]:
    """A puzzle to a sheet. A sheet of nothing but words is passed over."""
    held = {
        title: text
        for title, text in sheets(path).items()
        if _SHORT_CELLS.search(text)
        or any(forms.is_body(line) or forms.is_id(line) for line in map(_bare, text.split("\n")))
    }
    if not held:
        raise InvalidInput("no sheet holds a puzzle")
    for title, text in held.items():
        yield from pieces_of(f"{name}, sheet {quoted(title)}", io.StringIO(text), forms)


def _split(name: str, stream: TextIO, forms: Forms) -> Iterator[Piece]:
    """A file's first lines show its form. A long line comes in parts, so none fills the memory."""
    rest = iter(partial(stream.readline, _PUZZLE_LIMIT + 1), "")
    head: list[str] = []
    size, start = 0, None
    for line in rest:
        head.append(line)
        bare, size = _bare(line), size + len(line)
        if start is None and _JSON_START.match(bare):
            start = len(head) - 1
        if start is not None and _WHOLE_PUZZLE.fullmatch(bare) and _is_balanced(bare):
            inner = head[start] is not line and (line[0] != "{" or _bare(head[start])[0] == "[")
            if not inner:
                return _one_a_line(name, chain(head, rest), forms)
        if len(head) > _LOOKAHEAD or size > 3 * _PUZZLE_LIMIT:
            break
    lines, filled = chain(head, rest), [line for line in head if not _is_blank(line)]
    if start is not None:
        is_pack = name.lower().endswith(_PACK_SUFFIXES) and {line[0] for line in filled} == {"{"}
        return _one_a_line(name, lines, forms) if is_pack else _document(name, lines, start)
    for bare in map(_bare, filled):
        if bare.startswith("SAVEFILE:"):
            return _texts(name, lines, None)
        if forms.is_id(bare):
            if any(GAME_LINE.match(e[:200]) for e in filled) and any(map(forms.is_body, filled)):
                break
            return _one_a_line(name, lines, forms)
        if forms.is_body(bare):
            break
    return _texts(name, lines, forms)


def _bare(line: str) -> str:
    return line.strip().strip("\ufeff\u200b\x1a").lstrip("> ").strip()


def _is_blank(line: str) -> bool:
    return not plain(_bare(line)).strip(" \t,;") or bool(DECORATION.fullmatch(line[:200]))


def _is_balanced(line: str) -> bool:
    """The first line of an object may end with a brace of its own, as after a particle."""
    outside = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", line)
    return outside.count("{") == outside.count("}")


def _is_aside(bare: str) -> bool:
    """Whether a line is a comment, or words with nothing that a damaged puzzle would have."""
    worded = re.search(r"[^\W\d_]{3}|^[-=]{3,}$", bare) and not _DAMAGED.search(bare)
    return bool(worded) or bare.startswith(("#", "//"))


def _stray(name: str, number: int, bare: str) -> Piece:
    cause = f"{quoted(bare)} is neither a JSON object nor a Tatham ID; start a note with #"
    return _fault(name, cause, number)


def _one_a_line(name: str, lines: Iterator[str], forms: Forms) -> Iterator[Piece]:
    """A pack, or a list of IDs. Each piece waits for the next, since a note may follow the last."""
    held: Piece | None = None
    beside: list[tuple[int, str]] = []
    strays: list[tuple[int, str]] = []
    title: Beside = ()
    parted = False
    for number, text in enumerate(lines, 1):
        form = "json"
        if len(text) > _PUZZLE_LIMIT:
            while not text.endswith("\n"):
                text = next(lines, "\n")
            text, form = _TOO_LONG, "fault"
        elif text[0] != "{":
            if _is_blank(text := _bare(text)):
                beside, strays, parted = beside + strays, [], True
                continue
            is_id = (
                not _JSON_START.match(text) and re.search(r"\d[:#%]", text) and forms.is_id(text)
            )
            if not is_id and _is_aside(text) and len(beside) + len(strays) < _LOOKAHEAD:
                # A line in small letters that touches the puzzles is more likely a program's log.
                titled = parted or not text[0].islower() or re.match(r"\w+: ", text)
                (beside if titled else strays).append((number, text))
                continue
            if is_id or not _JSON_START.match(text):
                text, form = (text, "id") if forms.is_id(text) else _stray(name, number, text)[2:4]
        if held:
            yield held
        else:
            title = tuple(beside)
        if strays:
            yield from (_stray(name, *stray) for stray in strays)
        held = name, number, text, form, None, tuple(beside), title
        if beside or strays or parted:
            beside, strays, parted = [], [], False
    if held:
        yield *held[:5], (*held[5], *beside), held[6]
    yield from (_stray(name, *stray) for stray in strays)


def _document(name: str, lines: Iterator[str], start: int) -> Iterator[Piece]:
    """JSON over any number of lines: an object, a list, or several one after another."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        if (size := size + len(line)) > _LIST_LIMIT:
            raise InvalidInput("the file is past the limit of 256 MB; a pack can be of any size")
    end = len(kept)
    while end > start + 1 and (_is_blank(kept[end - 1]) or _is_aside(_bare(kept[end - 1]))):
        end -= 1
    outer = [*enumerate(kept[:start], 1), *enumerate(kept[end:], end + 1)]
    beside = tuple((number, _bare(line)) for number, line in outer if not _is_blank(line))
    yield from (_stray(name, number, bare) for number, bare in beside if not _is_aside(bare))
    text, place = "".join(kept[start:end]), 0
    beside = (
        *(e for e in beside if _is_aside(e[1])),
        *[(start + 1, "//")] * has_json_comment(text),
    )
    for place, (first, item) in enumerate(json_items(text, start + 1), 1):
        item, form = (_TOO_LONG, "fault") if len(item) > _PUZZLE_LIMIT else (item, "json")
        own, title = (beside, ()) if place == 1 else ((), beside)
        yield name, first, item, form, place if _bare(text[:100])[0] == "[" else None, own, title
    if not place:
        raise InvalidInput("there is no puzzle: the list is empty")


def _texts(name: str, lines: Iterator[str], forms: Forms | None) -> Iterator[Piece]:
    """One text, or several if each has a `game:` line. With no `forms` it is a save file."""
    kept: list[str] = []
    first, size, above = 1, 0, None
    for line in lines:
        if forms and GAME_LINE.fullmatch(line[:200].rstrip()):
            start = len(kept)  # of the lines that touch this one from above
            while start and not (_is_blank(kept[start - 1]) or forms.is_body(kept[start - 1])):
                start -= 1
            if above is None:
                above = len(kept) - start
            else:
                # Where they touch a grid too, the first puzzle shows how many stand above `game:`.
                parted = start and _is_blank(kept[start - 1])
                cut = start if parted else max(start, len(kept) - above)
                yield name, first, "".join(kept[:cut]), "texts", None, (), ()
                kept, first, size = kept[cut:], first + cut, 0
        kept.append(line)
        if (size := size + len(line)) > _PUZZLE_LIMIT:
            raise InvalidInput(_TOO_LONG, f"line {first}" if first > 1 else None)
    form = "id" if not forms else "texts" if first > 1 else "text"
    yield name, first if first > 1 else None, "".join(kept), form, None, (), ()
