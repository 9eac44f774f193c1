"""Reading a grid by where its marks stand, for tables that leave cells blank or let them touch."""

import re
from bisect import bisect
from itertools import pairwise

from boxsolve.reading.tokens import Line

Table = list[list[str]]

_RULED_CELL = re.compile(r"(?<=\|)[^|]+(?=\|)")


def by_position(lines: list[Line]) -> Table:
    """The lines' marks in columns, or no rows if they do not line up. A ruled blank becomes "."

    >>> from boxsolve.reading.tokens import tokenise
    >>> by_position(tokenise("  910\\nH - - -"))
    [['', '9', '10', ''], ['H', '-', '-', '-']]
    """
    texts = [line.drawn for line in lines]
    ruled = all(len(cell.split()) < 2 for text in texts for cell in _RULED_CELL.findall(text))
    floor = sorted({mark.end() for text in texts for mark in re.finditer("[-._]", text)})
    spans: list[list[tuple[int, int]]] = []
    for text in texts:
        spans.append([])
        for mark in re.finditer(rf"{_RULED_CELL.pattern}|" * ruled + r"[0-9]+|[^\s|]", text):
            # Numbers that touch are right-aligned, so each ends over a mark of the floor.
            ends = [end for end in floor if mark.start() < end <= mark.end()]
            spans[-1] += pairwise([mark.start(), *ends[:-1], mark.end()])
    starts, reach = [], 0
    for start, end in sorted(span for row in spans for span in row):
        if start >= reach:
            starts.append(start)
        reach = max(reach, end)
    table = [[""] * len(starts) for _ in texts]
    for text, row, cells in zip(texts, spans, table, strict=True):
        for start, end in row:
            if cells[column := bisect(starts, start) - 1]:
                return []
            cells[column] = text[start:end].strip() or "."
    return table


def is_index(cells: list[str]) -> bool:
    """Whether the marks count up from 0, 1 or a, as the labels of rows and columns do."""
    labels = [cell.lower() for cell in cells if cell not in ("", ".")]
    places = range(len(labels))
    return len(labels) > 1 and labels in (
        [str(place) for place in places],
        [str(place + 1) for place in places],
        [chr(ord("a") + place) for place in places],
    )
