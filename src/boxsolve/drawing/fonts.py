"""Measuring and wrapping text, in the fonts that come with matplotlib."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.ft2font import FT2Font

from boxsolve.core.terminal import harmless
from boxsolve.drawing.shapes import INK, Drawing, Face, Text

LONGEST_NAME = 300

_SANS = "DejaVu Sans"
_SERIF = "STIXGeneral"
_LEADING = 1.25
_MISSING_WIDTH = 1.15


def printable(text: str) -> str:
    """A user's text on one line, cut only where it is too long for any heading."""
    cut = text if len(text) <= LONGEST_NAME else text[: LONGEST_NAME - 1] + "…"
    # XML cannot hold these at all.
    return re.sub("[\ud800-\udfff\ufffe\uffff]", lambda m: ascii(m[0])[1:-1], harmless(cut))


def font_for(text: str, face: Face, size: float) -> FontProperties:
    """The face, followed by whichever fonts supply the characters that it lacks."""
    families = [_family(character, face) for character in dict.fromkeys(text)]
    return _properties(tuple(dict.fromkeys(filter(None, [_home(face), *families]))), face, size)


def unprintable(text: str) -> list[str]:
    """The characters that no font on this machine can put in a PNG or a PDF."""
    visible = [c for c in dict.fromkeys(text) if not _is_invisible(c)]
    return [character for character in visible if _family(character, "serif-bold") is None]


def width_of(text: str, face: Face, size: float) -> float:
    """How wide a line is."""
    return size * sum([_advance(character, face) for character in text])


def wrapped(text: str, face: Face, size: float, width: float) -> list[str]:
    """Lines no wider than `width`. A word is broken only where it is wider than a line."""
    lines, line, used = [], "", 0.0
    for word in re.findall(r" *[^ ]+", text):
        if line and used + width_of(word, face, size) > width:
            lines.append(line)
            line, used, word = "", 0.0, word.lstrip(" ")
        for character in word:
            advance = size * _advance(character, face)
            if line and advance and used + advance > width:
                lines.append(line)
                line, used = "", 0.0
            line, used = line + character, used + advance
    return [*lines, line]


def paragraph(
    text: str, face: Face, size: float, width: float, fill: str = INK, centred: bool = False
) -> Drawing:
    """Text wrapped to a width."""
    lines = wrapped(text, face, size, width)
    shapes = [
        Text((0, size * (0.9 + _LEADING * number)), line, size, face, fill)
        for number, line in enumerate(lines)
    ]
    if centred:
        shapes = [line._replace(at=(width / 2, line.at[1]), anchor="middle") for line in shapes]
    return Drawing(width, size * _LEADING * len(lines), shapes)


@contextmanager
def any_weight() -> Iterator[None]:
    """Keep matplotlib from logging that a font which stands in for ours has no bold."""

    def worth_logging(record: logging.LogRecord) -> bool:
        return "font weight" not in record.getMessage()

    log = logging.getLogger("matplotlib.font_manager")
    log.addFilter(worth_logging)
    try:
        yield
    finally:
        log.removeFilter(worth_logging)


def _home(face: Face) -> str:
    return _SANS if face.startswith("sans") else _SERIF


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


@cache
def _properties(families: tuple[str, ...], face: Face, size: float = 10) -> FontProperties:
    return FontProperties(
        family=list(families),
        style="italic" if face.endswith("italic") else "normal",
        weight="bold" if face.endswith("bold") else "normal",
        variant="normal",
        stretch="normal",
        size=size,
    )


def _font(family: str, face: Face) -> FT2Font:
    with any_weight():
        return get_font(findfont(_properties((family,), face)))


@cache
def _family(character: str, face: Face) -> str | None:
    """The first font that has a character: ours, and then the machine's."""
    for family in (_home(face), _SANS):
        if _font(family, face).get_char_index(ord(character)):
            return family
    for family, characters in _installed().items():
        if ord(character) in characters and _font(family, face).get_char_index(ord(character)):
            return family
    return None


@cache
def _installed() -> dict[str, frozenset[int]]:
    """The characters of each TrueType family on the machine. Other kinds embed badly."""
    found = {}
    for entry in sorted(fontManager.ttflist, key=lambda entry: (entry.name, entry.fname)):
        path = Path(entry.fname)
        # Matplotlib's other fonts hold mathematical signs and placeholders under letters' codes.
        if entry.name in found or "mpl-data" in path.parts or path.suffix.lower() != ".ttf":
            continue
        try:
            found[entry.name] = frozenset(FT2Font(entry.fname).get_charmap())
        except (OSError, RuntimeError):
            continue  # removed or damaged since matplotlib listed it
    return found


@cache
def _advance(character: str, face: Face) -> float:
    """A character's width, as a share of the type size."""
    if _is_invisible(character):
        return 0.0
    family = _family(character, face)
    if family is None:
        return _MISSING_WIDTH
    font = _font(family, face)
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
