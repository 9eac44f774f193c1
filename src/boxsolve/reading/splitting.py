"""Cutting a stream of lines into one piece for each puzzle, without parsing any."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.games import all_games
from boxsolve.reading.decoding import MEGABYTE, plain
from boxsolve.reading.json_text import has_json_comment, json_items
from boxsolve.reading.parsing import id_form_of, is_game_id
from boxsolve.reading.settings import may_state, not_read
from boxsolve.reading.tokens import FENCE, REMARK, tokenise

PUZZLE_LIMIT = MEGABYTE
LIST_LIMIT = 256 * MEGABYTE
TOO_LONG = "the puzzle is past the limit of 1 MB of text"

Piece = tuple[int | None, str, str, int | None]
"""The line on which a puzzle starts, its text, its form, and its place in a JSON list.

The form is "json", "id" or "text", or "fault" where the text says what is wrong, or "note" where
it is a warning about a line that belongs to no puzzle.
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
    size, json_at, sized = 0, None, False
    for line in rest:
        head.append(line)
        size += len(line)
        if "\0" in line and len(head) == 1:
            raise InvalidInput("this is not a text file")
        bare = _bare(line)
        if json_at is None and (ids := id_form_of(bare)) and ids.is_save(bare):
            return _saved(head, rest)
        sized = sized or bool(re.match(r"(?i)size\b", bare))
        if sized and bare.startswith("[") and "{" not in bare and json_at is None:
            pass  # a text may list its atoms or its rays in brackets
        elif json_at is None and _LIST_START.match(bare) and not bare.endswith("]"):
            return _document(chain(head, rest), len(head) - 1)
        elif _WHOLE_PUZZLE.fullmatch(bare) and _is_balanced(bare):
            if json_at is None or is_pack or line.startswith("{"):
                return _one_a_line(chain(head, rest))
        elif json_at is None and _JSON_START.match(bare):
            json_at = len(head) - 1
        elif json_at is None and is_game_id(bare) and not any(map(_is_body, head[:-1])):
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


def _is_body(line: str) -> bool:
    """Whether a line of a text is, or stands for, a row of its grid."""
    bare = plain(_bare(line))[:500].strip(" \t,;")
    if _is_blank(bare) or re.fullmatch(r"//.*|#+ ?\w{3}.*|[-=]{3,}", bare):
        return False
    if not re.search(r"[^\W\d_]{3}|[:=]", bare) or re.search(r"^[^:=]*[._]\s?[._].*[-+]\d", bare):
        return True
    return any(game.text_form.is_clue(each) for game in all_games() for each in tokenise(bare))


def _saved(head: list[str], rest: Iterator[str]) -> Iterator[Piece]:
    """Another program's save file, which is one puzzle."""
    yield from _beside(enumerate(head[:-1], 1))
    text = head[-1]
    for line in rest:
        text += "\n" if FENCE.fullmatch(line[:200]) else line
        if len(text) > PUZZLE_LIMIT:
            raise InvalidInput(TOO_LONG)
    yield None, "\n" * (len(head) - 1) + text, "id", None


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
            if _is_blank(text):
                parted = True
                continue
            if text.startswith(("#", "//")):
                yield number, REMARK, "note", None
                continue
            form = "id" if id_form_of(text) else "json"
            if form == "json" and _is_prose(text) and len(prose) < _LOOKAHEAD:
                parted = parted and begun and (not prose or parted)
                prose.append((number, text))
                continue
            if form == "json" and not _JSON_START.match(text):
                text, form = _stray(text), "fault"
        if prose:
            yield from _beside(prose, stray=begun or not (parted or _is_sentence(prose)))
            prose = []
        begun, parted = True, False
        yield number, text, form, None
    if prose:
        yield from _beside(prose, stray=not (parted or _is_sentence(prose)))


def _beside(lines: Iterable[tuple[int, str]], stray: bool = False) -> Iterator[Piece]:
    """Lines round JSON or IDs, which can set nothing, and so are named if they seem to."""
    terms = "|".join(game.text_form.TERMS for game in all_games())
    for number, line in lines:
        text = _bare(line)
        if stray or not _is_aside(text):
            yield number, _stray(text), "fault", None
        elif text:
            telling = not text.startswith(("#", "//")) and may_state(text, terms)
            yield number, not_read(number, text) if telling else REMARK, "note", None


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
    end = len(kept)
    while end > start + 1 and _is_aside(kept[end - 1]):
        end -= 1
    if asides := [*enumerate(kept[:start], 1), *enumerate(kept[end:], end + 1)]:
        yield from _beside(asides)
    text = "".join(kept[start:end])
    if has_json_comment(text):
        yield start + 1, REMARK, "note", None
    is_list = _bare(text[:100]).startswith("[")
    for place, (first, item) in enumerate(json_items(text, start + 1), 1):
        item, form = (TOO_LONG, "fault") if len(item) > PUZZLE_LIMIT else (item, "json")
        yield first, item, form, place if is_list else None


def _is_aside(line: str) -> bool:
    bare = _bare(line)
    return (
        not bare or bool(re.match("#|//", bare) or FENCE.fullmatch(bare[:200])) or _is_prose(bare)
    )


def _texts(lines: Iterator[str]) -> Iterator[Piece]:
    """One text form, or several if each has a `game:` line above its grid."""
    kept: list[str] = []
    general: list[int] = []  # settings that stand apart at the top, as if for every puzzle
    first, size, several, above = 1, 0, None, 0
    for line in lines:
        opens = bool(_GAME_LINE.match(_bare(line)))
        if opens and several:
            cut, doubtful = _boundary(kept, above)
            for at in doubtful:
                where = "below" if at >= cut else "above"
                note = (
                    f"line {first + at} stands between puzzles, and was read with the one {where}"
                )
                yield first, f"{note}; let it touch only its own", "note", None
            yield first, "".join(kept[:cut]), "text", None
            kept, first, size = kept[cut:], first + cut, 0
        elif several is None and (opens or _is_body(line)):
            several, above = opens, len(kept) - _paragraph(kept, len(kept))
            general = [at for at in range(len(kept) - above) if _is_setting(kept[at])]
        if opens and first > 1:
            for at in general:
                yield first, f"line {at + 1} was read with the first puzzle alone", "note", None
            general = []
        kept.append(line)
        size += len(line)
        if size > PUZZLE_LIMIT:
            raise InvalidInput(TOO_LONG, f"line {first}" if first > 1 else None)
    yield first if first > 1 else None, "".join(kept), "text", None


def _boundary(lines: list[str], above: int) -> tuple[int, list[int]]:
    """Where the puzzle that opens after these lines begins, and the settings that are in doubt.

    Lines go with the puzzle that they touch. Where they touch both, the first puzzle shows the
    habit: it has `above` lines over its `game:` line.
    """
    end = len(lines)
    while end and not _is_body(lines[end - 1]) and not _GAME_LINE.match(_bare(lines[end - 1])):
        end -= 1
    cut = _paragraph(lines, len(lines))
    if cut <= end:
        cut, loose = max(end, len(lines) - above), range(end, len(lines))
    else:
        loose = range(next(at for at in range(end, cut) if _is_blank(lines[at])), cut)
    return cut, [at for at in loose if _is_setting(lines[at])]


def _paragraph(lines: list[str], end: int) -> int:
    """Where the run of lines that ends here starts."""
    while end and not _is_blank(lines[end - 1]):
        end -= 1
    return end


def _is_blank(line: str) -> bool:
    return not plain(_bare(line)).strip(" \t,;") or bool(FENCE.fullmatch(line[:200]))


def _is_setting(line: str) -> bool:
    return bool(re.match(r"(?i)\W*(?:name|title)\b", line)) or any(
        text for _, text, _, _ in _beside([(0, line)])
    )
