"""Measuring, wrapping and outlining text, in the fonts that come with matplotlib.

Fonts are opened by their files, so that none of a user's matplotlib settings has a say.
"""

import re
import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path as FilePath

from matplotlib import get_data_path
from matplotlib.font_manager import fontManager, get_font
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from boxsolve.core.terminal import harmless
from boxsolve.drawing.shapes import INK, Drawing, Face, Point, Text

LONGEST_NAME = 300
LEADING = 1.25

_NAMES: dict[Face, str] = {
    "sans": "DejaVuSans",
    "sans-bold": "DejaVuSans-Bold",
    "serif": "STIXGeneral",
    "serif-bold": "STIXGeneralBol",
    "serif-italic": "STIXGeneralItalic",
}
FILES = {
    face: str(FilePath(get_data_path(), f"fonts/ttf/{name}.ttf")) for face, name in _NAMES.items()
}

_MISSING = "□"
_EM = 100
_ANCHORS = {"start": 0.0, "middle": 0.5, "end": 1.0}


def printable(text: str, longest: int = LONGEST_NAME) -> str:
    """A user's text on one line, cut only where it is too long for any heading."""
    cut = text if len(text) <= longest else text[: longest - 1] + "…"
    # XML cannot hold these at all.
    return re.sub("[\ud800-\udfff\ufffe\uffff]", lambda m: ascii(m[0])[1:-1], harmless(cut))


def unprintable(text: str) -> list[str]:
    """The characters that no font on this machine can put in a PNG or a PDF."""
    visible = [c for c in dict.fromkeys(text) if not _is_invisible(c)]
    return [character for character in visible if font_file(character, "serif-bold") is None]


def width_of(text: str, face: Face, size: float) -> float:
    """How wide a line is."""
    return size * sum([_advance(character, face) for character in text])


def start_of(text: Text) -> Point:
    """The left end of a line's baseline."""
    x, y = text.at
    return x - _ANCHORS[text.anchor] * width_of(text.text, text.face, text.size), y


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
        Text((0, size * (0.9 + LEADING * number)), line, size, face, fill)
        for number, line in enumerate(lines)
    ]
    if centred:
        shapes = [line._replace(at=(width / 2, line.at[1]), anchor="middle") for line in shapes]
    return Drawing(width, size * LEADING * len(lines), shapes)


@lru_cache(maxsize=1024)
def outline(text: str, face: Face) -> Path:
    """A line's letters at size 1, joined and ordered as their script requires. y runs up."""
    shown = "".join(c if font_file(c, face) else "" if _is_invisible(c) else _MISSING for c in text)
    files = [FILES[face], *filter(None, [font_file(character, face) for character in shown])]
    font = get_font(list(dict.fromkeys(files)))
    font.set_size(_EM, 72)
    places, glyphs, _ = text_to_path.get_glyphs_with_font(font, shown)
    letters = [(glyphs[glyph], (x, y)) for glyph, x, y, _ in places]
    return Path.make_compound_path(
        *[Path((points + at) / _EM, codes) for (points, codes), at in letters if len(points)]
    )


@cache
def font_file(character: str, face: Face) -> str | None:
    """The first font that has a character: the face's, our widest, and then the machine's."""
    code = ord(character)
    for file in (FILES[face], FILES["sans"]):
        if get_font(file).get_char_index(code):
            return file
    return next((file for file, codes in _installed().items() if code in codes), None)


@cache
def _installed() -> dict[str, frozenset[int]]:
    """The characters of the plainest font of each family that matplotlib has found."""
    fonts = sorted(
        fontManager.ttflist, key=lambda f: (f.style != "normal", f.weight != 400, f.fname)
    )
    found = {}
    for file in sorted({font.name: font.fname for font in reversed(fonts)}.values()):
        # Matplotlib's other fonts hold mathematical signs and placeholders under letters' codes.
        if "mpl-data" not in FilePath(file).parts:
            with suppress(OSError, RuntimeError):  # removed or damaged since it was listed
                if (font := FT2Font(file)).scalable:
                    found[file] = frozenset(font.get_charmap())
    return found


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"


@cache
def _advance(character: str, face: Face) -> float:
    """A character's width, as a share of the type size."""
    if _is_invisible(character):
        return 0.0
    if (file := font_file(character, face)) is None:
        return _advance(_MISSING, face)
    font = get_font(file)
    font.set_size(_EM, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / _EM
