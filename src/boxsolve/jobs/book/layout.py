"""A puzzle book: its title and rules, the puzzles by section, and the hints and answers."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from boxsolve.core.grading import GRADES
from boxsolve.core.terminal import counted
from boxsolve.drawing.fonts import paragraph, printable, width_of, wrapped
from boxsolve.drawing.pages import Page
from boxsolve.drawing.paper import EDGE, GRIDS, Paper
from boxsolve.drawing.shapes import (
    INK,
    SLATE,
    Drawing,
    Element,
    Lines,
    Placed,
    Text,
    centred,
    lowered,
    stacked,
)
from boxsolve.jobs.book.cards import Card, Grid, dots
from boxsolve.jobs.book.entry import Entry, guide_to, guides_to
from boxsolve.jobs.book.options import Edition
from boxsolve.jobs.book.prose import Prose

_USUAL_PER_PAGE = 6
_COMFORT = 1.3
"""How much larger than can just be read most puzzles are set."""
_CELL_TO_WRITE_IN = 15.5
_ANSWERS_PER_PAGE = {1: 2, 2: 6}
"""Where puzzles are set large, so are their answers."""
_LONGEST_LEAFLET = 6
"""A book of so few puzzles has no contents, openers or blank pages."""
_HINTS = "Each puzzle has three hints, in three lists. Read only as far as you need."


class _Section(NamedTuple):
    title: str
    pages: list[Page]
    opener: Drawing | None = None


def pages_of(edition: Edition, entries: Sequence[Entry]) -> list[Page]:
    """Every page, in order."""
    paper = edition.paper
    height = paper.height - 2 * (EDGE + paper.type(9) + 12)
    prose = Prose(paper, height)
    whole = len(entries) > _LONGEST_LEAFLET
    sections: list[_Section] = []
    for guide in guides_to(entries):
        own = [entry for entry in entries if guide_to(entry.puzzle) is guide]
        changed = any(entry.question().notes for entry in own)
        pages = prose.how_to_play(guide, with_cell_names=not sections, with_changes=changed)
        sections.append(_Section(f"How to play {guide.title}", pages))
    sections += _puzzles_and_answers(edition, entries, prose)
    front = [Page(_title_page(edition, entries, height)), *prose.front_matter(edition.front_text)]
    blank = Page(Drawing(paper.measure, height, []))

    def turned(count: int) -> list[Page]:
        """The blank page, if any, that brings a bound book to a right-hand one."""
        return [blank] * (count % 2 if whole and paper.gutter else 0)

    front += turned(len(front))
    listed = len(prose.contents([(each.title, 0) for each in sections])) if whole else 0
    rest: list[Page] = []
    contents = []
    for title, pages, opener in sections:
        headed = [page._replace(head=page.head or title) for page in pages]
        if whole and opener:
            rest += turned(len(front) + listed + len(rest))
            headed.insert(0, Page(opener))
        contents.append((title, len(front) + listed + len(rest) + 1))
        rest += [headed[0]._replace(bookmarks=((0, title), *headed[0].bookmarks)), *headed[1:]]
    pages = front + (prose.contents(contents) if whole else []) + rest
    pages += turned(len(pages))
    title = title_of(entries, edition.title)
    return [_on_paper(paper, title, page, number) for number, page in enumerate(pages, 1)]


def title_of(entries: Sequence[Entry], title: str | None) -> str:
    """The title given, or else the names of the games."""
    games = [guide.title for guide in guides_to(entries)]
    return printable(title) if title else " and ".join(games)


def _puzzles_and_answers(
    edition: Edition, entries: Sequence[Entry], prose: Prose
) -> Iterator[_Section]:
    paper, height = edition.paper, prose.height
    numbered = list(enumerate(entries, 1))

    def questions(count: int) -> list[Card]:
        # On a crowded page, the names of rows and columns would take their room from the cells.
        ruled = count <= _USUAL_PER_PAGE and (
            edition.shows_answers or any(e.hints for e in entries)
        )
        return [
            Card(entry, entry.question(ruled), n, _type(paper, count), paper.least_type, "puzzles")
            for n, entry in numbered
        ]

    if edition.per_page:
        # A number that was asked for is kept to for as long as the boards can be read at all.
        grid, cards = Grid(paper.measure, height, edition.per_page), questions(edition.per_page)
    else:
        most = min(n for n in GRIDS if n >= min(len(entries), _USUAL_PER_PAGE))
        grid, cards = _fullest(
            Grid(paper.measure, height, most, _CELL_TO_WRITE_IN), questions, _COMFORT
        )
    for grade, run in _by_grade(cards):
        title = grade.capitalize() if grade else "Puzzles" if run is cards else "Ungraded"
        first, last = run[0].number, run[-1].number
        pages = [
            page._replace(bookmarks=tuple(_bookmark(n, entries[n - 1]) for n in page.numbers))
            for page in grid.pages(run)
        ]
        note = f"Puzzles {first} to {last}" if run[1:] else f"Puzzle {first}"
        yield _Section(title, pages, _opener(paper, height, title, note, grade))
    if any(entry.hints for entry in entries):
        pages = prose.hints(entries, apart=len(entries) > _LONGEST_LEAFLET)
        yield _Section("Hints", pages, _opener(paper, height, "Hints", _HINTS))
    if edition.shows_answers:
        solved = [
            Card(entry, diagram, n, 0, paper.least_type, "answers")
            for n, entry in numbered
            for diagram in entry.answers(brief=True)
        ]
        grid, cards = _fullest(
            Grid(paper.measure, height, _ANSWERS_PER_PAGE.get(grid.per_page, max(GRIDS))),
            lambda count: [card._replace(size=_type(paper, count)) for card in solved],
        )
        yield _Section("Answers", grid.pages(cards), _opener(paper, height, "Answers"))


def _type(paper: Paper, per_page: int) -> float:
    return paper.type(12 if per_page <= 2 else 10 if per_page <= _USUAL_PER_PAGE else 8.5)


def _fullest(
    grid: Grid, cards_for: Callable[[int], list[Card]], comfort: float = 1.0
) -> tuple[Grid, list[Card]]:
    """The finest grid, up to the one given, in which three cards in four are comfortable."""
    for count in sorted((n for n in GRIDS if n <= grid.per_page), reverse=True):
        grid, cards = grid._replace(per_page=count), cards_for(count)
        if 4 * sum(grid.holds(card, comfort) for card in cards) >= 3 * len(cards):
            break
    return grid, cards


def _by_grade(cards: list[Card]) -> list[tuple[str | None, list[Card]]]:
    """A run for each grade, where the grades of a whole book rise, or else all the cards."""
    runs = [(grade, list(run)) for grade, run in groupby(cards, lambda card: card.entry.grade)]
    places = [(*GRADES, None).index(grade) for grade, _ in runs]
    rising = len(runs) > 1 and places == sorted(places) and len(cards) > _LONGEST_LEAFLET
    return runs if rising else [(None, cards)]


def _bookmark(number: int, entry: Entry) -> tuple[int, str]:
    """The page gives a puzzle one number, and this leads from it back to the pack."""
    return 1, f"{number}: {printable(entry.puzzle.label)}"


def _title_page(edition: Edition, entries: Sequence[Entry], height: float) -> Drawing:
    paper, width = edition.paper, edition.paper.measure
    grades = Counter(entry.grade for entry in entries)
    shares = ", ".join(f"{grades[grade]:,}\xa0{grade}" for grade in GRADES if grades[grade])
    census = counted(len(entries), "puzzle") + (f": {shares}" if shares else "")
    parts = [
        _display(title_of(entries, edition.title), width, (40, 32, 26, 20), paper.type(14)),
        _ornament(width),
        paragraph(census, "serif-italic", paper.type(12), width, centred=True),
    ]
    if author := printable(edition.author or ""):
        size = paper.type(17 if len(author) < 60 else 10)
        parts += [Drawing(0, 0, []), paragraph(author, "serif", size, width, centred=True)]
    return _sunk(stacked(parts, height / 28), height)


def _opener(
    paper: Paper, height: float, title: str, note: str = "", grade: str | None = None
) -> Drawing:
    width = paper.measure
    parts = [_display(title, width, (34,), 24)]
    parts.append(centred(dots(grade, 18), width) if grade else _ornament(width))
    if note:
        size = paper.type(12)
        words = paragraph(note, "serif-italic", size, min(width, 20 * size), centred=True)
        parts.append(centred(words, width))
    return _sunk(stacked(parts, 16), height)


def _display(text: str, width: float, sizes: Sequence[float], least: float) -> Drawing:
    """A title at the largest size that breaks no word and takes three lines at most."""

    def suits(size: float) -> bool:
        whole = all(width_of(word, "serif-bold", size) <= width for word in text.split())
        return whole and len(wrapped(text, "serif-bold", size, width)) <= 3

    return paragraph(text, "serif-bold", next(filter(suits, sizes), least), width, centred=True)


def _ornament(width: float) -> Drawing:
    return Drawing(width, 0, [Lines([[(width / 2 - 30, 0), (width / 2 + 30, 0)]], INK, 1.0)])


def _sunk(drawing: Drawing, height: float) -> Drawing:
    """A drawing above the middle of a page, where the eye takes the middle to be."""
    return lowered(drawing, max(0, height - drawing.height) / 3)


def _on_paper(paper: Paper, book_title: str, page: Page, number: int) -> Page:
    """A body between its margins. In a section, it has a running head and a page number."""
    size, left = paper.type(9), paper.left(number)
    right = left + paper.measure
    shapes: list[Element] = [Placed(page.drawing, (left, EDGE + size + 12))]
    if section := page.head:
        if section == "Answers" and len(set(page.numbers)) > 1:
            section += f" {page.numbers[0]}–{page.numbers[-1]}"
        y = EDGE + size  # with room for accents on capitals
        room = paper.measure - width_of(section, "serif", size) - 3 * size
        first, *cut = wrapped(book_title, "serif-italic", size, max(room, size))
        title = first + "…" * bool(cut) if room > 4 * size else ""
        # A reader who thumbs a bound book sees its outer edges.
        verso = bool(paper.gutter) and number % 2 == 0
        inner = Text((left, y), title, size, "serif-italic", SLATE)
        outer = Text((right, y), section, size, "serif", SLATE, "end")
        if verso:
            inner = inner._replace(at=(right, y), anchor="end")
            outer = outer._replace(at=(left, y), anchor="start")
        folio = outer._replace(at=(outer.at[0], paper.height - EDGE), text=str(number), fill=INK)
        shapes += [inner, outer, folio] if title else [outer, folio]
    return page._replace(drawing=Drawing(paper.width, paper.height, shapes))
