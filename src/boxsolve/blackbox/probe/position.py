"""A position of the classic game: the layouts that fit the rays so far, or a sample of them."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from boxsolve.blackbox.census.kernel import Array
from boxsolve.blackbox.ports import Outcome, Port
from boxsolve.blackbox.probe import strategy_kernel
from boxsolve.blackbox.probe.results import Choice
from boxsolve.blackbox.probe.tracer import Tracer
from boxsolve.blackbox.puzzle import Box

LOOK_AHEAD_LAYOUTS = 50_000
"""With more layouts than this, playing each one out would keep a player waiting."""


@dataclass(frozen=True, eq=False)
class Position:
    """The `chosen` rows of `layouts` and `tables`, which later positions share."""

    tracer: Tracer
    seen: Box
    layouts: Array
    tables: Array
    chosen: Array
    estimate: int | None = None
    """How many layouts fit, where these are only a sample."""
    _later: dict[tuple[Port, Outcome], "Position"] = field(default_factory=dict, init=False)

    @classmethod
    def of(
        cls,
        tracer: Tracer,
        seen: Box,
        layouts: Array,
        tables: Array | None = None,
        estimate: int | None = None,
    ) -> "Position":
        """The position of these layouts."""
        tables = tracer.fire(layouts) if tables is None else tables
        return cls(tracer, seen, layouts, tables, np.arange(len(tables), dtype=np.int32), estimate)

    @property
    def exact(self) -> bool:
        """Whether every layout that fits is here."""
        return self.estimate is None

    @property
    def count(self) -> int:
        """The layouts that fit."""
        return len(self.chosen) if self.estimate is None else self.estimate

    @cached_property
    def outcomes(self) -> Array:
        """[port, outcome]: how many of the layouts give it."""
        ports = len(self.tracer.ports)
        return self._tallied(self.tables, ports + 1)

    @property
    def one_table(self) -> bool:
        """Whether no ray tells any two of these layouts apart."""
        return bool((self.outcomes.max(axis=1) == len(self.chosen)).all())

    def atom_counts(self) -> Array:
        """[cell]: how many of the layouts have an atom there."""
        counts: Array = self._tallied(self.layouts, len(self.tracer.cells) + 1).sum(axis=0)[:-1]
        return counts

    def after(self, port: Port, outcome: Outcome) -> "Position":
        """Those of these layouts that also give one more ray."""
        if known := self._later.get((port, outcome)):
            return known
        column = self.tables[:, self.tracer.ports.index(port)]
        chosen = self.chosen[column[self.chosen] == self.tracer.number(port, outcome)]
        estimate = self.estimate and self.estimate * len(chosen) // len(self.chosen)
        later = replace(
            self, seen=shown(self.seen, port, outcome), chosen=chosen, estimate=estimate
        )
        if len(chosen) > LOOK_AHEAD_LAYOUTS:  # every game of a pack opens through the same few
            self._later[port, outcome] = later
        return later

    def choices(self, by_points: bool) -> list[Choice]:
        """The ports that have something to tell, best first."""
        if self.one_table:
            return []
        ports = self.tracer.ports
        greedy = greedy_choices(ports, self.outcomes, self.count, by_points)
        # On a sample, looking ahead would find rays that only suit the sample.
        if not self.exact or self.count > LOOK_AHEAD_LAYOUTS:
            return greedy
        costs = np.zeros(len(ports), np.int64)
        game = strategy_kernel.prepared(self.tables[self.chosen], by_points)
        best = ports[strategy_kernel.look_ahead(game, 0, len(game.tables), costs)]
        means = dict(zip(ports, (costs / self.count).tolist(), strict=True))
        tried = [choice._replace(to_settle=means[choice.port] or None) for choice in greedy]
        return sorted(tried, key=lambda choice: (choice.port != best, choice.to_settle or np.inf))

    def _tallied(self, rows: Array, values: int) -> Array:
        counts = np.zeros((rows.shape[1], values), np.int64)
        strategy_kernel.tally(rows, self.chosen, counts)
        return counts


def greedy_choices(ports: list[Port], outcomes: Array, count: int, by_points: bool) -> list[Choice]:
    """The ports that have something to tell of `count` layouts, the most telling first."""
    shares = outcomes / outcomes[0].sum()
    bits = (shares * np.log2(1 / np.where(shares > 0, shares, 1))).sum(axis=1)
    points = 2 - shares[:, -1] - shares.diagonal()
    merits = np.round(bits / points if by_points else bits, 9)
    return [
        Choice(
            ports[port],
            bits=float(bits[port]),
            layouts_left=_times(count, float((shares[port] ** 2).sum())),
            points=float(points[port]),
        )
        for port in np.argsort(-merits, kind="stable")
        if shares[port].max() < 1
    ]


def shown(box: Box, port: Port, outcome: Outcome) -> Box:
    """The box with one more ray fired."""
    return Box.from_table(box.rows, box.cols, box.atom_count, box.table | {port: outcome})


def _times(count: int, share: float) -> float:
    """A crowded box has more layouts than a float can hold."""
    return count * share if count < 10**300 else count * round(share * 10**6) // 10**6
