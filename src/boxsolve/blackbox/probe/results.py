"""What `probe` returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from boxsolve.blackbox.ports import Layout, Port
from boxsolve.blackbox.puzzle import Box
from boxsolve.core.cells import Cell
from boxsolve.core.puzzle import identity


class Choice(NamedTuple):
    """A port that could be fired next, and what it is expected to tell."""

    port: Port
    bits: float
    """The entropy of its result."""
    layouts_left: float
    """The layouts that are expected to fit afterwards."""
    points: float
    """What it is expected to cost: 1 for a hit or a reflection, and 2 for a detour."""
    to_settle: float | None = None
    """The rays or points that it then takes in all, playing greedily, where that was worked out."""

    def to_json(self) -> dict[str, object]:
        """The choice as `--json` prints it."""
        return {**self._asdict(), "port": list(self.port)}


@dataclass(frozen=True, kw_only=True)
class Probe:
    """Where a player of the classic game stands. All layouts count as equally likely."""

    puzzle: Box
    """The box that was asked about."""
    seen: Box
    """The box with only the rays of `fired`."""
    by: str
    fired: tuple[Port, ...]
    """One port for each ray so far."""
    layouts: int
    """How many fit those rays."""
    exact: bool
    """False where `layouts`, `chances` and `choices` are estimated from a sample."""
    settled: bool | None
    """Whether all that fit have one whole table. None where a limit stopped the proof."""
    atoms: Layout
    """The cells that are proved to hold an atom."""
    empty: Layout
    """The cells that are proved to hold none."""
    chances: Mapping[Cell, float]
    """Each cell's chance of an atom."""
    choices: tuple[Choice, ...]
    """The port to fire, and then the runners-up."""
    notes: tuple[str, ...] = ()

    @property
    def next(self) -> Port | None:
        """The port to fire, if any has something left to tell."""
        return self.choices[0].port if self.choices else None

    @property
    def rays(self) -> int:
        """The rays so far. A detour is one."""
        return len(self.fired)

    @property
    def points(self) -> int:
        """The score so far: 1 for each hit or reflection, and 2 for each detour."""
        return len(self.seen.table)

    def to_json(self) -> dict[str, object]:
        """The position as `--json` prints it."""
        rows, cols = (range(1, side + 1) for side in (self.seen.rows, self.seen.cols))
        return {
            **identity(self.puzzle),
            "by": self.by,
            "fired": [list(port) for port in self.fired],
            "rays": self.rays,
            "points": self.points,
            "layouts": self.layouts,
            "exact": self.exact,
            "settled": self.settled,
            "atoms": [list(cell) for cell in self.atoms],
            "empty": [list(cell) for cell in self.empty],
            "next": self.next and list(self.next),
            "choices": [choice.to_json() for choice in self.choices],
            "chances": [[round(self.chances[row, col], 6) for col in cols] for row in rows],
            "notes": list(self.notes),
        }
