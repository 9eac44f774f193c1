"""JSON as people save it, with faults told by line and column."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from boxsolve.core.errors import InvalidInput, quoted
from boxsolve.reading.decoding import plain

# What an editor or a hand adds outside strings. Real strings match first, and so are left alone.
_BLEMISH = re.compile(
    r'"(?:[^"\\\n]|\\.)*+"?'
    r'|[“„](?P<curly>[^"“”„\n]*+)[”“]'
    r"|(?P<idle>//.*|,(?=\s*+(?:[\]}]|\Z)))"
    r"|(?P<foreign>[^\x00-\x7f])"
)
_SPACE = re.compile(r"[ \t\r\n]*")
_legible = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
_escaped = json.JSONEncoder(check_circular=False).encode


def json_line(data: object, *, legible: bool = False) -> str:
    """A value on one line of ASCII, which suits any terminal.

    In a `legible` line names stay as they are, unless one could break the line or a terminal.
    """
    return line if legible and (line := _legible(data)).isprintable() else _escaped(data)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise InvalidInput(f"the key {quoted(repeated)} is given twice")
    return data


_STRICT = json.JSONDecoder(object_pairs_hook=_object)
_QUICK = json.JSONDecoder()


def parse_json(text: str, first_line: int = 1) -> Any:
    """The one value of a text whose first line has that number in its file."""
    try:
        try:
            return _STRICT.decode(text)
        except json.JSONDecodeError:
            return _STRICT.decode(mended(text))
    except InvalidInput:
        raise
    except (ValueError, RecursionError) as error:
        raise _fault(error, first_line) from None


def mended(text: str) -> str:
    """JSON without curly quotes, odd spaces, `//` comments or trailing commas. Nothing moves."""

    def mend(match: re.Match[str]) -> str:
        if match["curly"] is not None:
            return f'"{match["curly"]}"'
        if match["idle"]:
            return " " * len(match[0])
        if match["foreign"]:
            return plain(match[0]).strip()[:1] or " "
        return match[0]

    return _BLEMISH.sub(mend, text)


def has_json_comment(text: str) -> bool:
    """Whether a `//` stands outside every string."""
    return "//" in text and mended(text).count("//") < text.count("//")


def json_items(text: str, first_line: int = 1) -> Iterator[tuple[int, str]]:
    """The line and text of each value: those of a list, or several one after another.

    A fault of syntax is raised once the items before it have been yielded.
    """
    text = mended(text)
    at = counted = _skip(text, 0)
    line = first_line + text.count("\n", 0, at)
    in_list = False
    try:
        while at < len(text) or in_list:
            if not in_list and text[at] == "[":
                in_list, at = True, _skip(text, at + 1)
            if not (in_list and text.startswith("]", at)):
                end = _QUICK.raw_decode(text, at)[1]
                line, counted = line + text.count("\n", counted, at), at
                yield line, text[at:end]
                at = _skip(text, end)
            if text.startswith(",", at):
                at = _skip(text, at + 1)
            elif in_list:
                if not text.startswith("]", at):
                    raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
                in_list, at = False, _skip(text, at + 1)
    except (ValueError, RecursionError) as error:
        raise _fault(error, first_line) from None


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _fault(error: ValueError | RecursionError, first_line: int) -> InvalidInput:
    if isinstance(error, RecursionError):
        return InvalidInput("the JSON is nested too deeply to be a puzzle")
    if not isinstance(error, json.JSONDecodeError):
        return InvalidInput("a number is thousands of digits long")
    text, rest = error.doc.rstrip(), error.doc[error.pos :].strip()
    unclosed = error.msg.startswith(("Unterminated", "Invalid control")) and "\n" not in rest
    if not rest or (unclosed and '"' not in rest[1:]):
        last = first_line + text.count("\n")
        return InvalidInput("the JSON is cut off before its end", f"line {last}")
    cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
    return InvalidInput(
        f"this is not valid JSON: {cause} at {quoted(rest[:20])}",
        f"line {first_line + error.lineno - 1}, column {error.colno}",
    )
