"""From the bytes of a file, as any editor saves them, to text."""

import codecs
import io
import os
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from boxsolve.core.errors import InvalidInput

MEGABYTE = 2**20
DEFAULT_SIZE_LIMIT = 64 * MEGABYTE

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_AS_WINDOWS = "boxsolve.windows-1252"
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
        return decode(data)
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


def decode(data: bytes) -> str:
    r"""Text in UTF-8, UTF-16, UTF-32 or Windows-1252, with "\n" for every line end.

    >>> decode(b"Caf\xe9\r\n"), decode("Café".encode("utf-16"))
    ('Café\n', 'Café')
    """
    if wide := wide_encoding(data):
        try:
            text = data.decode(wide)
        except UnicodeDecodeError:
            raise InvalidInput(f"its {wide.upper()} text is damaged or cut off") from None
    else:
        text = data.decode("utf-8", _AS_WINDOWS)
    if "\0" in text:
        raise InvalidInput("this is not a text file")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def text_stream(file: Any) -> Iterator[TextIO]:
    """An open binary file as text, decoded as it is read. The file is left open."""
    buffered = file if hasattr(file, "peek") else io.BufferedReader(file)
    wide = wide_encoding(buffered.peek(256))
    errors = "replace" if wide else _AS_WINDOWS
    stream = io.TextIOWrapper(buffered, encoding=wide or "utf-8-sig", errors=errors)
    try:
        yield stream
    finally:
        with suppress(ValueError):  # already closed, on the way out of the program
            stream.detach()
            if buffered is not file:
                buffered.detach()


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """A stream cannot start again, so each byte that is no UTF-8 is taken as Windows-1252."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_AS_WINDOWS, _as_windows)


def wide_encoding(start: bytes) -> str | None:
    """The UTF-16 or UTF-32 that a file's first bytes show, or None for one byte a letter."""
    for signature, kind in _SIGNATURES.items():
        if start.startswith(signature):
            raise InvalidInput(f"this is {kind}")
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows in the zero half of each ASCII letter.
    even, odd = start[:256:2], start[1:256:2]
    for zeros, letters, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if 2 * zeros.count(0) > len(zeros) > 4 * letters.count(0):
            return encoding
    return None


def plain(text: str) -> str:
    """Text with ASCII for a word processor's spaces, dashes, dots and quotes.

    >>> plain("“\u22121\u00a0·\u00a0＋２…”")
    '"-1 . +2..."'
    """
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)
