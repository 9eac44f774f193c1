"""From the bytes of a file, as any editor saves them, to text."""

import io
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from math import inf
from pathlib import Path
from typing import Any

from boxsolve.core.errors import InvalidInput

MEGABYTE = 2**20
DEFAULT_SIZE_LIMIT = 64 * MEGABYTE

_WIDE = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_NARROW = ["utf_8", "cp1252", "latin_1"]  # the last has the five bytes that Windows-1252 lacks
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive or an Office file; save it as CSV or plain text",
    b"\xd0\xcf\x11\xe0": "an Office file; save it as CSV or plain text",
    b"{\\rtf": "rich text; save it as plain text",
    b"%PDF": "a PDF file, and plain text is needed",
    b"\x1f\x8b": "compressed with gzip; unpack it first",
}
_LOOKALIKES = {
    "-": "‐‑‒–—―−",
    "'": "‘’‚‛′",
    '"': "“”„‟″",
    ".": "·•∙⋅‧・",
    "\n": "\x0b\x0c\x85\u2028\u2029",
    "": "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\ufe0e\ufe0f\x1a",
}
_PLAIN = {ord(sign): simple for simple, signs in _LOOKALIKES.items() for sign in signs}


def read_text(path: str | os.PathLike[str], *, limit: int = DEFAULT_SIZE_LIMIT) -> str:
    """A file's text, with "\\n" for every line end. `limit` is its greatest size in bytes."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InvalidInput(f"the file is past the limit of {limit / MEGABYTE:g} MB")
        text = "".join(text_lines(io.BytesIO(data)))
        if "\0" in text:
            raise InvalidInput("this is not a text file")
        return text
    except InvalidInput as error:
        raise error.within(os.fspath(path)) from None
    except (OSError, ValueError) as error:
        raise InvalidInput(unreadable(error), os.fspath(path)) from None


def unreadable(error: OSError | ValueError) -> str:
    """Why a file could not be opened or read."""
    if isinstance(error, FileNotFoundError):
        return "there is no such file"
    if isinstance(error, IsADirectoryError):
        return "this is a folder, and a file is needed"
    return f"it cannot be read: {getattr(error, 'strerror', None) or error}"


def text_lines(file: Any, longest: int = -1) -> Iterator[str]:
    r"""The lines of an open binary file, decoded as they are read. The file is left open.

    >>> list(text_lines(io.BytesIO(b"Caf\xe9\r\n" + "Café".encode())))
    ['Café\n', 'Café']
    """
    buffered = file if hasattr(file, "peek") else io.BufferedReader(file)
    start = buffered.peek(256)[:256]
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise InvalidInput(f"this is {kind}")
    # Whole characters only, since the sample must decode: no odd bytes, and no surrogates.
    sample = re.sub(b"[\xd8-\xdf]", b"0", start[: len(start) // 2 * 2])
    encoding = re.search(b"\0|^\xff\xfe|^\xfe\xff", sample) and _encoding(sample, _WIDE + _NARROW)
    wide = encoding in _WIDE
    stream = io.TextIOWrapper(buffered, encoding if wide else "latin_1", "replace")
    try:
        for line in iter(partial(stream.readline, longest), ""):
            if not (wide or line.isascii()):
                # A stream cannot start again, and packs from two editors get joined.
                data = line.encode("latin_1")
                line = data.decode(_encoding(data, _NARROW))
            yield line.removeprefix("\ufeff") or "\n"
    finally:
        with suppress(ValueError):  # already closed, on the way out of the program
            stream.detach()
            if buffered is not file:
                buffered.detach()


def _encoding(data: bytes, choices: list[str]) -> str:
    """The choice that gives the most ASCII and no zeros, and then the fewest characters.

    The library's `best()` suits prose: it swaps the bytes of a grid of dots in UTF-16, and takes
    a short row with UTF-8's minus sign for Windows-1252.
    """
    from charset_normalizer import from_bytes

    def rank(encoding: str) -> tuple[int, int, int]:
        text = texts[encoding]
        letters = len(text.encode("ascii", "ignore")) - 6 * text.count("\0")
        return -letters, len(text), choices.index(encoding)

    found = from_bytes(data, threshold=inf, cp_isolation=choices, preemptive_behaviour=False)
    texts = {match.encoding: str(match) for match in found}
    return min(texts, key=rank, default="latin_1")


def plain(text: str) -> str:
    """Text with ASCII for a word processor's spaces, dashes, dots and quotes.

    >>> plain("“\u22121\u00a0·\u00a0＋２…”")
    '"-1 . +2..."'
    """
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)
