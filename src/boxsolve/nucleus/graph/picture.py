"""A picture of a chamber's shortest plans, and of what every other pulse along them costs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from pathlib import Path
from statistics import mean

import numpy as np

from boxsolve.core.terminal import counted
from boxsolve.drawing.diagrams import legend
from boxsolve.drawing.fonts import paragraph, printable
from boxsolve.drawing.images import write_image
from boxsolve.drawing.shapes import (
    CREAM,
    GREEN,
    GREY,
    INK,
    MIST,
    SLATE,
    WHITE,
    Drawing,
    Element,
    Lines,
    Placed,
    Point,
    Text,
    arrowhead,
    label,
    padded,
    rectangle,
    scaled,
    stacked,
)
from boxsolve.nucleus.display import picture
from boxsolve.nucleus.graph.states import DEAD, StateSpace
from boxsolve.nucleus.puzzle import Particle

_STATES_A_DEPTH = 4
_PULSES_A_BAND = 6
_MOST_PULSES = 150

_CELL = 18.0
_LEAST_BOARD = 90.0
_GAP = 62.0
_MARGIN = 20.0
_HEADING = 20.0
_TAG_WIDTH, _TAG_HEIGHT, _TAGS_A_ROW = 44.0, 13.0, 2

# A tag's fill, the colour of its words, and what it means.
_TAGS = {
    "+2": (WHITE, INK, "still wins, this many pulses over par"),
    "late": (MIST, INK, "cannot win within the budget"),
    "dead": (SLATE, WHITE, "can never win"),
    "idle": (WHITE, SLATE, "moves nothing"),
    "par": (CREAM, INK, "a shortest plan that is not drawn"),
}


def write_picture(space: StateSpace, path: Path) -> None:
    """Write `graph_picture` as a PNG if the name says so, and otherwise as an SVG."""
    drawing, title = graph_picture(space), f"Shortest plans of {printable(space.chamber.label)}"
    write_image(drawing, title, path)


def graph_picture(space: StateSpace) -> Drawing:
    """Boards from left to right by depth, in bands. Each band starts where the last one ended."""
    layers = _chosen_layers(space)
    firsts = range(0, max(len(layers) - 1, 1), _PULSES_A_BAND)
    bands = [_band(space, layers[first : first + _PULSES_A_BAND + 1]) for first in firsts]
    width = max(480.0, *(band.width for band in bands))
    title = paragraph(printable(space.chamber.label), "serif-bold", 16, width)
    head = stacked([title, paragraph(_caption(space), "serif", 11, width)], 2)
    page = stacked([head, *bands, _key(width)], 18)
    return padded(page, _MARGIN)


def _caption(space: StateSpace) -> str:
    result = space.result
    dead = np.count_nonzero(space.to_win == DEAD)
    size = f"{printable(space.chamber.summary)}. {counted(len(space), 'state')}, {dead:,} dead."
    if result.par is None:
        return f"{size} No plan wins."
    plans = counted(result.shortest_plans or 0, "shortest plan")
    cut = f" The first {_MOST_PULSES} pulses are drawn." if result.par > _MOST_PULSES else ""
    return (
        f"{size} Par {result.par}, budget {result.budget}, {plans}. Arrows are pulses on a "
        f"shortest plan, and the tags under a board say where its other pulses lead.{cut}"
    )


def _chosen_layers(space: StateSpace) -> list[list[int]]:
    """A few states at each depth of the shortest plans, each joined to the start and to a win."""
    layers = [[0]]
    for _ in range(min(space.par or 0, _MOST_PULSES)):
        onward = [[after for _, after in space.best_pulses(state)] for state in layers[-1]]
        # Every state gets one successor before any gets a second.
        wanted = [each[0] for each in onward] + [after for each in onward for after in each]
        kept = list(dict.fromkeys(wanted))[:_STATES_A_DEPTH]
        # Level with its parents, a state's arrows cross least.
        level = {s: mean(row for row, each in enumerate(onward) if s in each) for s in kept}
        layers.append(sorted(kept, key=level.__getitem__))
    return layers


def _band(space: StateSpace, layers: Sequence[list[int]]) -> Drawing:
    boards = {state: _board(space, state) for layer in layers for state in layer}
    wide, high, _ = boards[layers[0][0]]
    tag_rows = ceil(len(space.chamber.emitters) / _TAGS_A_ROW)
    pitch = high + tag_rows * (_TAG_HEIGHT + 2) + 16
    tallest = max(map(len, layers))
    corners = {
        state: (column * (wide + _GAP), _HEADING + (row + (tallest - len(layer)) / 2) * pitch)
        for column, layer in enumerate(layers)
        for row, state in enumerate(layer)
    }
    width = len(layers) * (wide + _GAP) - _GAP
    shapes: list[Element] = [Lines([[(0, 13), (width, 13)]], GREY, 0.4)]
    for layer in layers:
        at = corners[layer[0]][0] + wide / 2, 9.0
        shapes.append(Text(at, _heading(space, layer), 10, "serif", SLATE, "middle"))
    letters: list[Element] = []
    for state, (x, y) in corners.items():
        if space.to_win[state] == 0:
            shapes.append(Lines([rectangle(x - 4, y - 4, wide + 8, high + 8)], GREEN, 3, WHITE))
            shapes.append(label((x + wide / 2, y + high + 14), "won", 10, "sans-bold"))
        shapes.append(Placed(boards[state], (x, y)))
        if layers[1:] and state in layers[-1]:
            continue  # its pulses are in the next band
        routes = _routes(space, state, list(corners))
        for place, (after, names) in enumerate(routes.items(), 1):
            parents = [each for each in corners if after in _routes(space, each, [after])]
            tail = x + wide + 2, y + high * place / (len(routes) + 1)
            share = (parents.index(state) + 1) / (len(parents) + 1)
            tip = corners[after][0] - 6, corners[after][1] + high * share
            shapes += _arrow(tail, tip)
            letters.append(_letters(names, tail, tip))
        others = list(_other_pulses(space, state, "".join(routes.values())))
        left = x + (wide - min(len(others), _TAGS_A_ROW) * (_TAG_WIDTH + 2) + 2) / 2
        for place, (letter, cost) in enumerate(others):
            row, column = divmod(place, _TAGS_A_ROW)
            at = left + column * (_TAG_WIDTH + 2), y + high + 3 + row * (_TAG_HEIGHT + 2)
            shapes.append(Placed(_tag(letter, cost), at))
    return Drawing(width, _HEADING + tallest * pitch - 12, shapes + letters)


def _board(space: StateSpace, state: int) -> Drawing:
    chamber = space.chamber
    charges = [particle.charge for particle in chamber.particles]
    moved = replace(chamber, particles=tuple(map(Particle, space.state(state), charges)))
    board = scaled(picture.question(moved).board, _CELL)
    # A narrow board is padded, so that its tags and arrows have room.
    width, height = max(board.width, _LEAST_BOARD), max(board.height, _LEAST_BOARD / 2)
    corner = (width - board.width) / 2, (height - board.height) / 2
    return Drawing(width, height, [Placed(board, corner)])


def _heading(space: StateSpace, layer: list[int]) -> str:
    depth = int(space.depth[layer[0]])
    first, last = np.searchsorted(space.depth, (depth, depth + 1))
    states = np.count_nonzero(space.on_shortest_plan[first:last])
    words = f"after {counted(depth, 'pulse')}" if depth else "start"
    return f"{words} ({len(layer)} of {states:,})" if states > len(layer) else words


def _routes(space: StateSpace, state: int, drawn: list[int]) -> dict[int, str]:
    """The drawn states that shortest plans go on to, from the top, with the emitters that do it."""
    best = space.best_pulses(state)
    routes = {each: "".join(letter for letter, after in best if after == each) for each in drawn}
    return {after: letters for after, letters in routes.items() if letters}


def _other_pulses(space: StateSpace, state: int, drawn: str) -> Iterator[tuple[str, str]]:
    """Each emitter that has no arrow, and what firing it costs."""
    if space.to_win[state] == 0:
        return
    for letter, after in zip(space.chamber.letters, space.after[state].tolist(), strict=True):
        over = int(space.to_win[after] + 1 - space.to_win[state])
        if letter in drawn:
            continue
        if space.to_win[after] == DEAD:
            yield letter, "dead"
        elif over > space.chamber.budget(0):
            yield letter, "late"
        elif after == state:
            yield letter, "idle"
        else:
            yield letter, f"+{over}" if over else "par"


def _arrow(tail: Point, tip: Point) -> list[Element]:
    """An S-shaped line that leaves and arrives level."""
    start, end = tail[0] + 14, tip[0] - 7
    shares = [step / 16 for step in range(17)]
    curve = [
        (start + (end - start) * t, tail[1] + (tip[1] - tail[1]) * t * t * (3 - 2 * t))
        for t in shares
    ]
    return [Lines([[tail, *curve]], INK, 1.0), arrowhead(curve[-1], tip, 7, INK)]


def _letters(names: str, tail: Point, tip: Point) -> Text:
    """An arrow's emitters, with commas so that they do not read as a plan."""
    size = min(10, 50 / len(names))
    in_the_way = len(names) > 1 and tip[1] < tail[1]
    at = tail[0] + 2, tail[1] + (size if in_the_way else -3)
    return Text(at, ",".join(names), size, "sans-bold")


def _tag(letter: str, cost: str) -> Drawing:
    fill, ink, _ = _TAGS.get(cost, _TAGS["+2"])
    middle = _TAG_HEIGHT / 2
    shapes: list[Element] = [
        Lines([rectangle(0, 0, _TAG_WIDTH, _TAG_HEIGHT)], GREY, 0.5, fill),
        label((8, middle), letter, 9, "sans-bold", ink),
        label((28, middle), cost, 9, "sans", ink),
    ]
    return Drawing(_TAG_WIDTH, _TAG_HEIGHT, shapes)


def _key(width: float) -> Drawing:
    size = 9.5
    cell = size * 1.9  # `legend` takes its symbols in cells of this size
    lowered = (0, (cell - _TAG_HEIGHT) / 2)
    tags = [
        (scaled(Drawing(_TAG_WIDTH, cell, [Placed(_tag("A", cost), lowered)]), 1 / cell), meaning)
        for cost, (_, _, meaning) in _TAGS.items()
    ]
    return stacked([legend(tags, width, size), legend(picture.guide().key, width, size)], 2)
