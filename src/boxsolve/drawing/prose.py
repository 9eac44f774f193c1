"""A book's running text: its front matter, the rules and tips, and the hints."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from boxsolve.core.game import Game
from boxsolve.drawing.cards import legend
from boxsolve.drawing.fonts import paragraph, printable, width_of
from boxsolve.drawing.pages import Block, Page, flowed, lines_of
from boxsolve.drawing.paper import Press
from boxsolve.drawing.picture import Entry, Plate
from boxsolve.drawing.shapes import (
    GREY,
    INK,
    Drawing,
    Lines,
    Placed,
    Text,
    centred,
    framed,
    grid,
    in_a_row,
    rulers,
    scaled,
    square,
)

_LONGEST_LINE = 38
"""In multiples of the type size. A longer line is tiring to read."""
_WRAPPED_LINE = range(50, 121)
"""A line of a text file that is shorter or longer was ended on purpose, and not by a margin."""
_ITEM = re.compile(r"([-–*•]|\d{1,2}[.)]) (?![-*] )(.*)")
_HINTS = {
    "First hints": "where to look",
    "Second hints": "what that shows",
    "Third hints": "the move",
}
_CELL_NAMES = (
    "Rows are counted from the top, and columns from the left. So r1c4, shaded here, is the cell "
    "in row 1 and column 4."
)


class Prose(NamedTuple):
    """Text set for a press, on bodies of a given height."""

    press: Press
    height: float

    @property
    def size(self) -> float:
        """The size of the type."""
        return self.press.type(10.5 if self.press.measure < 420 else 11.5)

    @property
    def width(self) -> float:
        """The length of a line."""
        return min(self.press.measure, _LONGEST_LINE * self.size)

    def front_matter(self, text: str) -> list[Page]:
        """A publisher's own pages. `# ` opens a heading, and a line of `---` a new page."""
        pages = []
        for page in re.split(r"(?m)^[^\S\n]*-{3,}[^\S\n]*$|\f", text):
            blocks: list[Block] = []
            for part in re.split(r"(?m)\n\s*\n|^[^\S\n]*(#+[^\S\n].*)$", page):
                if part and (heading := re.fullmatch(r"#+\s(.*)", part)):
                    blocks += self._heading(printable(" ".join(heading[1].split())))
                elif part:
                    for place, line in enumerate(_unwrapped(part)):
                        blocks += self._line(printable(line, len(line)), spaced=not place)
            pages += self._pages(blocks)
        return pages

    def contents(self, sections: Sequence[tuple[str, int]]) -> list[Page]:
        """Each section with its page."""
        size, width = self.size, self.width
        blocks = self._heading("Contents")
        for title, page in sections:
            name = paragraph(title, "serif", size, width - 3 * size)
            number = Text((width, size * 0.9), str(page), size, anchor="end")
            line = Drawing(width, name.height, [*name.shapes, number])
            blocks.append(Block(line, size * 0.7))
        return self._pages(blocks)

    def how_to_play(self, game: Game, with_cell_names: bool) -> list[Page]:
        """A game's rules, an example, its symbols and tips."""
        picture, size = game.picture, self.size
        small = self.press.type(9.5)
        example = picture.example()
        symbols = legend(picture.key(True), self.width, small, example.least_cell(small))
        blocks = [
            *self._heading(f"How to play {game.title}"),
            *[line for text in picture.RULES for line in self._text(text)],
            *self._figure(example),
            Block(symbols, size * 0.7),
            *(self._figure(_cell_names()) if with_cell_names else []),
        ]
        tips = self._heading("Tips", 12)
        for tip in picture.TIPS:
            tips += lines_of(tip, "serif", size, self.width, size * 0.4, "•", size * 1.1)
        # The tips stay together, unless that would leave most of a page empty.
        last = flowed(blocks, self.width, self.height)[-1].drawing.shapes[-1]
        assert isinstance(last, Placed)
        if last.at[1] > self.height / 2 and len(self._pages(tips)) == 1:
            tips = [block._replace(keep=True) for block in tips]
        return self._pages(blocks + tips)

    def hints(self, entries: Sequence[Entry], apart: bool) -> list[Page]:
        """A list for each strength of hint, so that the eye does not fall on a stronger one."""
        size = self.press.type(10)
        indent = width_of(str(len(entries)), "serif-bold", size) + size * 0.6
        lists = {}
        for strength, (title, gist) in enumerate(_HINTS.items()):
            lists[title] = self._heading(f"{title}: {gist}")
            for n, entry in enumerate(entries, 1):
                for nudge in entry.nudges[strength : strength + 1]:
                    lists[title] += lines_of(
                        nudge, "serif", size, self.width, size / 2, str(n), indent
                    )
        if not apart:
            return self._pages([block for blocks in lists.values() for block in blocks])
        return [page._replace(head=title) for title in lists for page in self._pages(lists[title])]

    def _pages(self, blocks: Sequence[Block]) -> list[Page]:
        return [
            page._replace(drawing=centred(page.drawing, self.press.measure))
            for page in flowed(blocks, self.width, self.height)
        ]

    def _text(self, text: str, spaced: bool = True) -> list[Block]:
        return lines_of(text, "serif", self.size, self.width, self.size * 0.55 * spaced)

    def _line(self, text: str, spaced: bool) -> list[Block]:
        """A line of front matter. An item of a list hangs from its mark."""
        if not (item := _ITEM.fullmatch(text)):
            return self._text(text, spaced or len(text) >= _WRAPPED_LINE.stop)
        size, mark = self.size, "•" if item[1] in "-*" else item[1]
        return lines_of(item[2], "serif", size, self.width, size * 0.4, mark, size * 2)

    def _heading(self, text: str, usual_size: float = 15) -> list[Block]:
        size = self.press.type(usual_size)
        words = paragraph(text, "serif-bold", size, self.width)
        rule = Lines([[(0, words.height + 1), (self.width, words.height + 1)]], INK, 0.6)
        drawing = Drawing(self.width, words.height + 3, [*words.shapes, rule])
        return [Block(drawing, size * 1.2, keep=True)]

    def _figure(self, plate: Plate) -> list[Block]:
        """A board with its caption: beside it where there is room, and otherwise below."""
        size, board = self.press.type(9.5), plate.board
        cell = min(plate.least_cell(size), self.width / board.width, self.height / board.height)
        picture = scaled(board, cell)
        room = self.width - picture.width - size * 1.5
        if room >= 11 * size:
            words = paragraph(plate.facts, "serif-italic", size, room)
            drop = max(0, picture.height - words.height) / 2
            level = Drawing(room, drop + words.height, [Placed(words, (0, drop))])
            return [Block(in_a_row([picture, level], size * 1.5), size)]
        caption = lines_of(plate.facts, "serif-italic", size, self.width, size / 2)
        return [Block(centred(picture, self.width), size, keep=True), *caption]


def _cell_names() -> Plate:
    shapes = [Lines([square((1, 4))], fill=GREY), *grid(2, 5), *rulers(2, 5, 0.45, 0.55)]
    return Plate(framed(2, 5, shapes, 0.05, 0.85), 0.55, _CELL_NAMES)


def _unwrapped(text: str) -> Iterator[str]:
    """A paragraph's lines, with those that an editor wrapped joined again."""
    held = ""
    for line in filter(None, [" ".join(line.split()) for line in text.splitlines()]):
        if held and (_ITEM.match(line) or len(line) >= _WRAPPED_LINE.stop):
            yield held
            held = ""
        held = f"{held} {line}".lstrip()
        if len(line) not in _WRAPPED_LINE:
            yield held
            held = ""
    if held:
        yield held
