"""Cutting a stream of lines into one piece for each puzzle, without parsing any."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.formats.decoding import MEGABYTE, plain
from boxsolve.formats.json_text import json_items
from boxsolve.formats.parsing import id_form_of
from boxsolve.formats.tokens import FENCE

PUZZLE_LIMIT = MEGABYTE
LIST_LIMIT = 256 * MEGABYTE
TOO_LONG = "the puzzle is past the limit of 1 MB of text"

Piece = tuple[int | None, str, str, int | None]
"""The line on which a puzzle starts, its text, its form, and its place in a JSON list.

The form is "json", "id" or "text", or "fault" where the text says what is wrong.
"""

_JSON_START = re.compile(r'\{|\[\s*(?:[{\[\]"]|$)')
_WHOLE_PUZZLE = re.compile(r'\{(?=.*["“](?:rows|game)["”]).*\}[\s,]*', re.IGNORECASE)
_LIST_START = re.compile(r"\[\s*(?:\{|$)")
_GAME_LINE = re.compile(r"game\s*(?:[:=]|[,;\t]\w+[,;\s]*$)", re.IGNORECASE)
_LOOKAHEAD = 2000


def pieces(lines: Iterable[str], is_pack: bool = False) -> Iterator[Piece]:
    """Each puzzle of a file, whose content shows its form. `is_pack` settles a doubtful one.

    A line longer than `PUZZLE_LIMIT` comes in parts, so that no input can fill the memory.
    """
    rest = iter(lines)
    head: list[str] = []
    size, json_at = 0, None
    for line in rest:
        head.append(line)
        size += len(line)
        if "\0" in line and len(head) == 1:
            raise InvalidInput("this is not a text file")
        bare = _bare(line)
        if json_at is None and _LIST_START.match(bare) and not bare.endswith("]"):
            return _document(chain(head, rest), len(head) - 1)
        if _WHOLE_PUZZLE.fullmatch(bare) and _is_balanced(bare):
            if json_at is None or is_pack or line.startswith("{"):
                return _one_a_line(chain(head, rest))
        elif json_at is None and _JSON_START.match(bare):
            json_at = len(head) - 1
        elif json_at is None and id_form_of(bare) and not _is_cited(head, bare):
            return _one_a_line(chain(head, rest))
        if len(head) > _LOOKAHEAD or size > 3 * PUZZLE_LIMIT:
            break
    if json_at is None:
        return _texts(chain(head, rest))
    starts = [line for line in head if line.strip()]
    if is_pack and len(starts) > 1 and all(line.startswith("{") for line in starts):
        return _one_a_line(chain(head, rest))
    return _document(chain(head, rest), json_at)


def _bare(line: str) -> str:
    return line.strip().strip("\ufeff\u200b\x1a").lstrip("> ").strip()


def _is_balanced(line: str) -> bool:
    """The first line of an object may end with a brace of its own, as after a particle."""
    outside = re.sub(r'"(?:[^"\\]|\\.)*+"?', "", line)
    return outside.count("{") == outside.count("}")


def _is_cited(head: list[str], line: str) -> bool:
    """Whether a link is only where a text form came from."""
    has_grid = any(len(re.findall(r"(?<!\w)[.;,-]", earlier)) > 2 for earlier in head[:-1])
    return has_grid or ("://" in line and not re.search(r"#[whm]\d|/puzzles/", line))


def _is_prose(line: str) -> bool:
    """Whether a line is words, with nothing that a damaged puzzle would have."""
    damaged = re.search(r'[{}]|["\]]\s*[:,]|^[\["]|[0-9a-fA-F]{12}|[wh]\d+[whmM]\d', line)
    return bool(re.search(r"[^\W\d_]{3}|^[-=]{3,}$", line)) and not damaged


def _one_a_line(lines: Iterator[str]) -> Iterator[Piece]:
    """A pack, or a list of IDs. A title may stand above it, and a note below."""
    prose: list[tuple[int, str]] = []
    begun, parted = False, False
    for number, line in enumerate(lines, 1):
        if len(line) > PUZZLE_LIMIT:
            while not line.endswith("\n"):
                line = next(lines, "\n")
            text, form = TOO_LONG, "fault"
        elif line[0] == "{":
            text, form = line, "json"
        else:
            text = _bare(line)
            if not plain(text).strip(" \t,;") or FENCE.fullmatch(text[:200]):
                parted = True
                continue
            if text.startswith(("#", "//")):
                continue
            form = "id" if id_form_of(text) else "json"
            if form == "json" and _is_prose(text) and len(prose) < _LOOKAHEAD:
                parted = parted and begun and (not prose or parted)
                prose.append((number, text))
                continue
            if form == "json" and not _JSON_START.match(text):
                text, form = _stray(text), "fault"
        if prose:
            if begun or not (parted or _is_sentence(prose)):
                yield from ((at, _stray(words), "fault", None) for at, words in prose)
            prose = []
        begun, parted = True, False
        yield number, text, form, None
    if prose and not (parted or _is_sentence(prose)):
        yield from ((at, _stray(words), "fault", None) for at, words in prose)


def _is_sentence(prose: list[tuple[int, str]]) -> bool:
    """Words that touch the puzzles are a title or a note only if they are written like one."""
    return prose[0][1][:2].istitle() or bool(re.match(r"\w+: ", prose[0][1]))


def _stray(text: str) -> str:
    return f"{quoted(text)} is neither a JSON object nor a Tatham ID; start a note with #"


def _document(lines: Iterator[str], start: int) -> Iterator[Piece]:
    """JSON over any number of lines: an object, a list, or several one after another."""
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line)
        if size > LIST_LIMIT:
            raise InvalidInput("the file is past the limit of 256 MB; a pack can be of any size")
    for number, line in enumerate(kept[:start], 1):
        if not _is_aside(line):
            yield number, _stray(_bare(line)), "fault", None
    end = len(kept)
    while end > start + 1 and _is_aside(kept[end - 1]):
        end -= 1
    text = "".join(kept[start:end])
    is_list = _bare(text[:100]).startswith("[")
    for place, (first, item) in enumerate(json_items(text, start + 1), 1):
        item, form = (TOO_LONG, "fault") if len(item) > PUZZLE_LIMIT else (item, "json")
        yield first, item, form, place if is_list else None


def _is_aside(line: str) -> bool:
    bare = _bare(line)
    return not bare or bare[0] == "#" or bool(FENCE.fullmatch(bare[:200])) or _is_prose(bare)


def is_remark(line: str) -> bool:
    """Whether a line is a comment or prose."""
    return line[0] != "{" and _is_title(_bare(line))


def _is_title(line: str) -> bool:
    return _is_prose(line) and not re.search("[:=]", line) and not _GAME_LINE.match(_bare(line))


def _texts(lines: Iterator[str]) -> Iterator[Piece]:
    """One text form, or several if the first and each further one open with a `game:` line.

    Titles may come first. If one stands right above the first puzzle, each may have its own.
    """
    kept: list[str] = []
    first, size, several, titled = 1, 0, None, False
    for number, line in enumerate(lines, 1):
        bare = _bare(line)
        opens = bool(_GAME_LINE.match(bare))
        if opens and several:
            title = [kept.pop()] if titled and _is_title(kept[-1]) else []
            yield first, "".join(kept), "text", None
            kept, first, size = title, number - len(title), 0
        if several is None and (opens or not _is_aside(bare) or re.search("[:=]", bare)):
            several, titled = opens, bool(kept) and _is_title(kept[-1])
        kept.append(line)
        size += len(line)
        if size > PUZZLE_LIMIT:
            raise InvalidInput(TOO_LONG, f"line {first}" if first > 1 else None)
    yield first if first > 1 else None, "".join(kept), "text", None
