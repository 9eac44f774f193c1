"""Counting every puzzle of one shape: what is asked for, and what comes back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from boxsolve.core.limits import Progress
from boxsolve.core.numbers import percent
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import paint

_BAR_WIDTH = 30


@dataclass(frozen=True, kw_only=True)
class Census(ABC):
    """Exact counts over every puzzle of one shape: a `BoxCensus` or a `ChamberCensus`."""

    rows: int
    cols: int
    examples: tuple[Puzzle, ...]
    """The most extreme puzzles first, each with its key. No two are symmetric twins."""

    @abstractmethod
    def to_json(self) -> dict[str, object]:
        """The counts as `--json` prints them."""

    @abstractmethod
    def described(self) -> str:
        """The counts, laid out for a terminal."""


class CensusOptions(NamedTuple):
    """How a census is to be taken. Only `examples` has a bearing on the result."""

    examples: int
    jobs: int
    memory: float
    """Bytes, for all jobs together."""
    progress: Progress


class Workload(NamedTuple):
    """How much there is to count, which is known without loading a kernel."""

    noun: str
    population: int
    most: int
    """The largest population that the kernels can number."""
    nanoseconds: Callable[[], int]
    """Roughly what one core would need. Past `most` it may not be possible to say."""


def cut(whole: range, size: int) -> Iterator[range]:
    """A range in pieces of `size`, or of 1 if that is less.

    >>> list(cut(range(2, 7), 3))
    [range(2, 5), range(5, 7)]
    """
    size = max(1, size)
    return (range(first, min(first + size, whole.stop)) for first in whole[::size])


def large_number(number: int) -> str:
    """A count in full while that can be read, and else in three figures.

    >>> large_number(621216192), large_number(7**500)
    ('621,216,192', '3.54e+422')
    """
    return f"{number:,}" if number < 10**18 else f"{Decimal(number):.2e}"


def share(part: int, whole: int) -> str:
    """An exact count as a percentage of another."""
    return percent(Fraction(part, whole), 2)


def figures(lines: Sequence[tuple[str, int, str]]) -> str:
    """Named counts, one a line, each followed by a remark."""
    names = max(len(name) for name, _, _ in lines)
    digits = max(len(f"{count:,}") for _, count, _ in lines)
    return "\n".join(
        f"{name:<{names}}  {count:>{digits},}  {remark}".rstrip() for name, count, remark in lines
    )


def histogram(label: str, noun: str, counts: Mapping[int, int]) -> str:
    """Counts in two columns, with bars whose length grows with the logarithm."""
    tallest = max(counts.values()).bit_length()
    labels = max(len(label), len(f"{max(counts):,}"))
    digits = max(len(noun), len(f"{max(counts.values()):,}"))
    lines = [paint(f"{label:>{labels}}  {noun:>{digits}}  log scale", "dim")]
    for value, count in counts.items():
        bar = "#" * max(1, _BAR_WIDTH * count.bit_length() // tallest)
        lines.append(f"{value:>{labels},}  {count:>{digits},}  {paint(bar, 'cyan')}")
    return "\n".join(lines)
