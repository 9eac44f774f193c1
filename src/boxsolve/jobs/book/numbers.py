"""A book's record of which puzzle has which number, so that readers' times can be traced back."""

import re
from collections.abc import Iterable

from boxsolve.core.errors import InvalidInput
from boxsolve.core.files import Destination

_LEAD = "boxsolve puzzles in order:"


def record_of(ids: Iterable[str]) -> str:
    """What a book keeps as its PDF keywords. An id gives no answer away."""
    return " ".join([_LEAD, *ids])


def printed_ids(book: Destination) -> list[str]:
    """The ids of a book's puzzles. The one printed as number n is at place n - 1."""
    from pypdf import PdfReader
    from pypdf.errors import PyPdfError

    try:
        metadata = PdfReader(str(book)).metadata
        keywords = metadata and metadata.get("/Keywords")
    except OSError as error:
        raise InvalidInput(f"cannot read the book: {error.strerror}", str(book)) from None
    except (PyPdfError, ValueError) as error:
        raise InvalidInput(f"this is not a PDF that can be read ({error})", str(book)) from None
    if not (found := re.fullmatch(f"{_LEAD} (.+)", str(keywords))):
        cause = "this PDF does not record its puzzles' numbers; make the book again with `show`"
        raise InvalidInput(cause, str(book))
    return found[1].split()
