"""A puzzle book: the title and the rules, the puzzles, and the answers at the back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from boxsolve.core.game import Game
from boxsolve.core.grading import GRADES
from boxsolve.core.terminal import counted
from boxsolve.drawing.cards import Card, legend
from boxsolve.drawing.fonts import paragraph, printable, width_of, wrapped
from boxsolve.drawing.paper import GRIDS, PAPERS
from boxsolve.drawing.picture import Entry
from boxsolve.drawing.shapes import (
    GREY,
    INK,
    SLATE,
    Drawing,
    Element,
    Lines,
    Placed,
    Text,
    in_a_row,
    scaled,
    stacked,
)
from boxsolve.games import game_named

_MARGIN = 48.0
_TOP = 62.0
_BOTTOM = 56.0
_GUTTER = 26.0
_LEADING = 24.0
_USUAL_PER_PAGE = 6
_ANSWERS_PER_PAGE = 12
_EXAMPLE_WIDTH = 190.0
_EXAMPLE_HEIGHT = 160.0


class _Spacing(NamedTuple):
    """How densely one part of the book is set."""

    per_page: int
    comfort: float
    """The least cell allowed, as a multiple of the least that can be read."""
    largest_cell: float


class _Slot(NamedTuple):
    """A card, and the share of a page's width and height that it is given."""

    drawing: Drawing
    across: Fraction
    down: Fraction


def book(
    entries: Sequence[Entry], title: str | None, paper: str, per_page: int | None, answers: bool
) -> list[Drawing]:
    """Every page. A puzzle too large for its share of a page takes a larger one."""
    size = PAPERS[paper]
    body = size[0] - 2 * _MARGIN, size[1] - _TOP - _BOTTOM
    games = [game_named(game) for game in dict.fromkeys(each.puzzle.game for each in entries)]
    heading = book_title(entries, title)
    # A number that was asked for is kept to for as long as the boards can be read at all.
    count = per_page or min(n for n in GRIDS if n >= min(len(entries), _USUAL_PER_PAGE))
    spacing = _Spacing(count, 1.0 if per_page else 1.35, 52.0 if count <= 2 else 36.0)
    type_size = 10.0 if count <= _USUAL_PER_PAGE else 8.5
    numbered = list(enumerate(entries, 1))
    cards = [
        Card(entry, entry.plates(solution=False)[0], number, type_size)
        for number, entry in numbered
    ]
    sections = {"Puzzles": _pages(cards, spacing, body)}
    if answers:
        cards = [
            Card(entry._replace(grade=None), plate, number, 8.5)
            for number, entry in numbered
            for plate in entry.plates(solution=True, brief=True)
        ]
        sections["Answers"] = _pages(cards, _Spacing(_ANSWERS_PER_PAGE, 0.75, 22.0), body)
    contents = ["Puzzles from page 2"]
    if answers:
        contents.append(f"answers from page {2 + len(sections['Puzzles'])}")
    front = _front(heading, _census(entries), ", ".join(contents), games, body)
    pages = [Drawing(*size, [Placed(front, (_MARGIN, _TOP))])]
    for section, bodies in sections.items():
        for page in bodies:
            furniture = _furniture(heading, section, len(pages) + 1, size)
            pages.append(Drawing(*size, [*furniture, Placed(page, (_MARGIN, _TOP))]))
    return pages


def book_title(entries: Sequence[Entry], title: str | None) -> str:
    """The title given, or else the names of the games."""
    games = dict.fromkeys(game_named(entry.puzzle.game).title for entry in entries)
    return printable(title) if title else " and ".join(games)


def _census(entries: Sequence[Entry]) -> str:
    grades = Counter(entry.grade for entry in entries)
    shares = ", ".join(f"{grades[grade]:,} {grade}" for grade in GRADES if grades[grade])
    return counted(len(entries), "puzzle") + (f": {shares}" if shares else "")


def _front(
    title: str, census: str, contents: str, games: Sequence[Game], body: tuple[float, float]
) -> Drawing:
    width, height = body
    size = next((s for s in (36, 28, 22) if len(wrapped(title, "serif-bold", s, width)) < 3), 16)
    masthead = [
        paragraph(title, "serif-bold", size, width, centred=True),
        paragraph(census, "serif-italic", 13, width, centred=True),
        paragraph(contents, "serif", 10, width, SLATE, centred=True),
    ]
    rules = [_how_to_play(game, width) for game in games]
    page = stacked([stacked(masthead, 6), *rules], 26 if len(rules) > 1 else 60)
    scale = min(1.0, height / page.height)
    corner = width * (1 - scale) / 2, (height - page.height * scale) / 3
    return Drawing(width, height, [Placed(page, corner, scale)])


def _how_to_play(game: Game, width: float) -> Drawing:
    picture = game.picture
    heading: list[Element] = [
        Text((0, 13), f"How to play {game.title}", 14, "serif-bold"),
        Lines([[(0, 19), (width, 19)]], INK, 0.6),
    ]
    column = width - _EXAMPLE_WIDTH - _GUTTER
    words = stacked([paragraph(text, "serif", 10.5, column) for text in picture.RULES], 5)
    example = picture.example()
    board = example.board
    figure = [
        scaled(board, min(_EXAMPLE_WIDTH / board.width, _EXAMPLE_HEIGHT / board.height)),
        paragraph(example.facts, "serif-italic", 9, _EXAMPLE_WIDTH, SLATE),
    ]
    middle = in_a_row([words, stacked(figure, 4)], _GUTTER)
    return stacked([Drawing(width, 20, heading), middle, legend(picture.key(True), width)], 8)


def _furniture(title: str, section: str, number: int, size: tuple[float, float]) -> list[Element]:
    """The running head and the page number."""
    left, right = _MARGIN, size[0] - _MARGIN
    room = right - left - width_of(section, "serif-bold", 10) - _GUTTER
    first, *rest = wrapped(title, "serif-italic", 10, room)
    return [
        Text((left, 40), first + ("…" if rest else ""), 10, "serif-italic", SLATE),
        Text((right, 40), section, 10, "serif-bold", SLATE, "end"),
        Lines([[(left, 45), (right, 45)]], GREY, 0.3),
        Text((size[0] / 2, size[1] - 32), str(number), 10, "serif", INK, "middle"),
    ]


def _pages(cards: Sequence[Card], spacing: _Spacing, body: tuple[float, float]) -> list[Drawing]:
    """Cards in reading order, row by row."""
    pages: list[list[Element]] = []
    down = Fraction(1)
    for row in _rows([_slot(card, spacing, body) for card in cards]):
        height = max(slot.down for slot in row)
        if down + height > 1:
            pages.append([])
            down = Fraction(0)
        across = Fraction(0)
        for slot in row:
            corner = across * (body[0] + _GUTTER), down * (body[1] + _LEADING)
            pages[-1].append(Placed(slot.drawing, corner))
            across += slot.across
        down += height
    return [Drawing(*body, shapes) for shapes in pages]


def _rows(slots: Sequence[_Slot]) -> Iterator[list[_Slot]]:
    row: list[_Slot] = []
    for slot in slots:
        if sum(each.across for each in row) + slot.across > 1:
            yield row
            row = []
        row.append(slot)
    yield row


def _slot(card: Card, spacing: _Spacing, body: tuple[float, float]) -> _Slot:
    """The smallest share of a page in which a card is comfortable, or else the whole page."""
    cols, rows = GRIDS[spacing.per_page]
    shares = [
        (Fraction(wide, cols), Fraction(high, rows))
        for wide in range(1, cols + 1)
        for high in range(1, rows + 1)
    ]
    for across, down in sorted(shares, key=lambda share: (share[0] * share[1], share[1])):
        width = across * (body[0] + _GUTTER) - _GUTTER
        height = down * (body[1] + _LEADING) - _LEADING
        cell = card.cell_within(width, height)
        if cell >= card.least_cell * spacing.comfort:
            return _Slot(card.drawn(width, min(cell, spacing.largest_cell)), across, down)
    # A plan of thousands of pulses crowds out its board, so then the whole card is reduced.
    zoom = 1.0
    while (cell := card.cell_within(width * zoom, height * zoom)) < card.least_cell / 2:
        zoom *= 1.1
    return _Slot(scaled(card.drawn(width * zoom, cell), 1 / zoom), across, down)
