"""The shapes in which the game is usually played."""

from typing import NamedTuple


class Shape(NamedTuple):
    """A chamber's size and its counts. There are as many rings as particles."""

    rows: int
    cols: int
    particles: int
    emitters: int
    walls: int


PRESETS = {
    "small": Shape(5, 5, particles=2, emitters=4, walls=2),
    "medium": Shape(6, 6, particles=3, emitters=4, walls=3),
    "large": Shape(7, 7, particles=3, emitters=5, walls=5),
}
