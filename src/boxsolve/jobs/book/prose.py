"""A book's running text: its front matter, the rules and tips, and the hints."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from boxsolve.drawing.diagrams import Diagram, Guide, legend
from boxsolve.drawing.fonts import paragraph, printable, width_of
from boxsolve.drawing.pages import Block, Page, flowed, lines_of
from boxsolve.drawing.paper import Paper
from boxsolve.drawing.shapes import (
    GREY,
    INK,
    Drawing,
    Face,
    Lines,
    Placed,
    Text,
    centred,
    framed,
    grid,
    in_a_row,
    lowered,
    rulers,
    scaled,
    square,
)
from boxsolve.jobs.book.entry import Entry

_LONGEST_LINE = 38
"""In multiples of the type size. A longer line is tiring to read."""
_WRAPPED_LINE = range(50, 121)
"""A line of a text file that is shorter or longer was ended on purpose, and not by a margin."""
_ITEM = re.compile(r"([-–*•]|\d{1,2}[.)]) (?![-*] )(.*)")
_HINTS = {
    "First hints": "where to look",
    "Second hints": "what that shows",
    "Third hints": "what to do",
}
_CHANGES = (
    "Some puzzles here change a rule, and say so under their headings. The examples and tips "
    "follow the usual rules."
)
_CELL_NAMES = (
    "Rows are counted from the top, and columns from the left. So r1c4, shaded here, is the cell "
    "in row 1 and column 4."
)


class Prose(NamedTuple):
    """Text set for a size of paper, on bodies of a given height."""

    paper: Paper
    height: float

    @property
    def size(self) -> float:
        """The size of the type."""
        return self.paper.type(10.5 if self.paper.measure < 420 else 11.5)

    @property
    def width(self) -> float:
        """The length of a line."""
        return min(self.paper.measure, _LONGEST_LINE * self.size)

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

    def how_to_play(self, guide: Guide, with_cell_names: bool, with_changes: bool) -> list[Page]:
        """A game's rules and symbols, a small puzzle worked through, and tips."""
        size, small = self.size, self.paper.type(9.5)
        symbols = legend(guide.answer_key, self.width, small, guide.example.least_cell(small))
        rules = [*guide.rules, *[_CHANGES] * with_changes]
        blocks = [
            *self._heading(f"How to play {guide.title}"),
            *[line for text in rules for line in self._text(text)],
            *self._figure(guide.example),
            Block(symbols, size * 0.7),
            *(self._figure(_cell_names()) if with_cell_names else []),
            *self._heading("A puzzle worked through", 12),
            *[block for step in guide.worked for block in self._figure(step, "serif")],
        ]
        tips = self._heading("Tips", 12)
        for tip in guide.tips:
            tips += lines_of(tip, "serif", size, self.width, size * 0.4, "•", size * 1.1)
        # The tips stay together, unless that would leave most of a page empty.
        last = flowed(blocks, self.width, self.height)[-1].drawing.shapes[-1]
        assert isinstance(last, Placed)
        if last.at[1] > self.height / 2 and len(self._pages(tips)) == 1:
            tips = [block._replace(keep=True) for block in tips]
        return self._pages(blocks + tips)

    def hints(self, entries: Sequence[Entry], apart: bool) -> list[Page]:
        """A list for each strength of hint, so that the eye does not fall on a stronger one."""
        size = self.paper.type(10)
        indent = width_of(str(len(entries)), "serif-bold", size) + size * 0.6
        lists = {}
        for strength, (title, gist) in enumerate(_HINTS.items()):
            lists[title] = self._heading(f"{title}: {gist}")
            for n, entry in enumerate(entries, 1):
                for hint in entry.hints[strength : strength + 1]:
                    lists[title] += lines_of(
                        hint, "serif", size, self.width, size / 2, str(n), indent
                    )
        if not apart:
            return self._pages([block for blocks in lists.values() for block in blocks])
        return [page._replace(head=title) for title in lists for page in self._pages(lists[title])]

    def _pages(self, blocks: Sequence[Block]) -> list[Page]:
        return [
            page._replace(drawing=centred(page.drawing, self.paper.measure))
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
        size = self.paper.type(usual_size)
        words = paragraph(text, "serif-bold", size, self.width)
        rule = Lines([[(0, words.height + 1), (self.width, words.height + 1)]], INK, 0.6)
        drawing = Drawing(self.width, words.height + 3, [*words.shapes, rule])
        return [Block(drawing, size * 1.2, keep=True)]

    def _figure(self, diagram: Diagram, face: Face = "serif-italic") -> list[Block]:
        """A board with its caption: beside it where there is room, and otherwise below."""
        size, board = self.paper.type(9.5), diagram.board
        cell = min(diagram.least_cell(size), self.width / board.width, self.height / board.height)
        picture = scaled(board, cell)
        room = self.width - picture.width - size * 1.5
        if room >= 11 * size:
            words = paragraph(diagram.facts, face, size, room)
            level = lowered(words, max(0, picture.height - words.height) / 2)
            return [Block(in_a_row([picture, level], size * 1.5), size)]
        caption = lines_of(diagram.facts, face, size, self.width, size / 2)
        return [Block(centred(picture, self.width), size, keep=True), *caption]


def _cell_names() -> Diagram:
    shapes = [Lines([square((1, 4))], fill=GREY), *grid(2, 5), *rulers(2, 5, 0.45, 0.55)]
    return Diagram(framed(2, 5, shapes, 0.05, 0.85), 0.55, _CELL_NAMES)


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
