"""From the bytes of a file, as an editor or a spreadsheet saves them, to text."""

import csv
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from boxsolve.core.errors import InvalidInput

MEGABYTE = 2**20
DEFAULT_SIZE_LIMIT = 64 * MEGABYTE
WORKBOOK_SUFFIXES = (".xlsx", ".ods")

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["cp1252", "cp1250", "cp1251", "cp932", "gb18030"]
_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf", b"%PDF", b"\x1f\x8b")
_FAR_CELL = re.compile(rb'<c r="(?:[A-Z]{3}\d+|[A-Z]+\d{5,})"[^>/]*>')
_LOOKALIKES = {
    "-": "‐‑‒–—―−",
    "'": "‘’‚‛′",
    '"': "“”„‟″",
    ".": "·•∙⋅‧・",
    "\n": "\x0b\x0c\x85\u2028\u2029",
    "": "\ufeff\u200b\u200c\u200d\u200e\u200f\u2060\xad\ufe0e\ufe0f\x1a",
}
_PLAIN = {ord(sign): simple for simple, signs in _LOOKALIKES.items() for sign in signs}


@contextmanager
def decoded(file: Any) -> Iterator[TextIO]:
    """An open binary file as a stream of text, with "\\n" for every line end. It is left open."""
    import chardet

    buffered = io.BufferedReader(getattr(file, "raw", file), MEGABYTE)
    try:
        start = buffered.peek()
        encoding = chardet.detect(start, include_encodings=_ENCODINGS)["encoding"]
        if encoding is None or start.startswith(_NOT_TEXT):
            raise InvalidInput("this is not a text file; save it as CSV or plain text")
        # A pack is streamed, so only its start was seen, and a later name may not be ASCII.
        stream = io.TextIOWrapper(buffered, "utf-8" if encoding == "ascii" else encoding)
        try:
            yield stream
        finally:
            stream.detach()
    finally:
        buffered.detach()


def read_text(path: str | os.PathLike[str], *, limit: int = DEFAULT_SIZE_LIMIT) -> str:
    """A file's text, with "\\n" for every line end. `limit` is its greatest size in bytes."""
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise InvalidInput(f"the file is past the limit of {limit / MEGABYTE:g} MB")
        with decoded(io.BytesIO(data)) as stream:
            return stream.read()
    except (OSError, ValueError) as error:
        raise InvalidInput(unreadable(error), os.fspath(path)) from None


def sheets(path: str | os.PathLike[str]) -> dict[str, str]:
    """Each visible sheet of an .xlsx or .ods file, by name, as the text of a CSV file."""
    import zipfile

    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        # The library fills in every cell up to the last one, which could take all the memory.
        with zipfile.ZipFile(path) as archive:
            parts = archive.infolist()
            if sum(part.file_size for part in parts) > DEFAULT_SIZE_LIMIT or any(
                _FAR_CELL.search(archive.read(part)) for part in parts
            ):
                raise InvalidInput("a workbook's limits are 64 MB, column ZZ and row 9,999")
        with Path(path).open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
            return {
                each.name: _as_csv(book.get_sheet_by_name(each.name, load_merged_cells=False))
                for each in book.sheets_metadata
                if each.visible == SheetVisibleEnum.Visible
            }
    except (CalamineError, zipfile.BadZipFile) as error:
        raise InvalidInput(f"this workbook cannot be read: {error}") from None


def _as_csv(sheet: Any) -> str:
    text = io.StringIO()
    for row in sheet.to_python(skip_empty_area=False, preserve_errors=True):
        cells = [getattr(cell, "value", cell) for cell in row]  # an error, such as #NAME?
        whole = [int(cell) if type(cell) is float and cell.is_integer() else cell for cell in cells]
        csv.writer(text, lineterminator="\n").writerow(whole)
    return text.getvalue()


def unreadable(error: OSError | ValueError) -> str:
    """Why a file could not be opened or read."""
    if isinstance(error, InvalidInput):
        return error.cause
    if isinstance(error, FileNotFoundError):
        return "there is no such file"
    if isinstance(error, IsADirectoryError):
        return "this is a folder, and a file is needed"
    if isinstance(error, UnicodeError):
        return "its text is not all in one encoding; save it as UTF-8"
    return f"it cannot be read: {getattr(error, 'strerror', None) or error}"


def plain(text: str) -> str:
    """Text with ASCII for a word processor's spaces, dashes, dots and quotes.

    >>> plain("“\u22121\u00a0·\u00a0＋２…”")
    '"-1 . +2..."'
    """
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFKC", text.translate(_PLAIN)).translate(_PLAIN)
