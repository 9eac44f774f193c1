"""A variant's aims on every board of one size, so that kernels need not call it for each board.

The variant is given a stand-in for the chamber, which answers only whether a cell is among the
walls, the emitters or the rings. Trying both answers to each such question gives a small decision
tree. A variant that wants anything else of the chamber has no table.
"""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from operator import index
from typing import NamedTuple, NoReturn

import numpy as np

from boxsolve.core.cells import Cell, all_cells
from boxsolve.nucleus.generate.kernel import EMITTER, RING, WALL, Array
from boxsolve.nucleus.puzzle import Rules
from boxsolve.nucleus.variants import Aim

_MOST_CELLS, _MOST_QUESTIONS = 256, 6


class VariantTable(NamedTuple):
    """The arrays of these names in a kernel's `Workspace`."""

    tried: Array
    questions: Array


class _Asked(BaseException):
    """Holds the cell and the kind of thing asked about, or nothing if more than that is wanted.

    A variant's own `except Exception` must not catch it.
    """


class _Opaque:
    def _refuse(self, *_: object) -> NoReturn:
        raise _Asked

    __getattr__ = __iter__ = __len__ = __getitem__ = __eq__ = __hash__ = __repr__ = _refuse


class _Things(_Opaque):
    def __init__(self, kind: int, holds: Callable[[Cell, int], bool]) -> None:
        self._kind, self._holds = kind, holds

    def __contains__(self, cell: Cell) -> bool:
        return self._holds(cell, self._kind)


class _StandIn(_Opaque):
    def __init__(self, rows: int, cols: int, rules: Rules, holds: Callable[[Cell, int], bool]):
        self.rows, self.cols, self.rules = rows, cols, rules
        self.walls, self.emitters, self.rings = (_Things(k, holds) for k in (WALL, EMITTER, RING))


@lru_cache(maxsize=8)
def variant_table(aim: Aim, rows: int, cols: int, rules: Rules) -> VariantTable | None:
    """The table, if the variant has one."""
    number = {cell: place for place, cell in enumerate(all_cells(rows, cols))}
    if len(number) > _MOST_CELLS:
        return None
    answers: dict[tuple[int, int], bool] = {}
    questions: dict[tuple[int, ...], int] = {}

    def holds(cell: Cell, kind: int) -> bool:
        if cell in number and (number[cell], kind) not in answers:
            raise _Asked(number[cell], kind)
        return cell in number and answers[number[cell], kind]

    def tree(emitter: Cell, charge: str, cell: Cell) -> int:
        try:
            row, col = aim(chamber, cell, charge, emitter)
            return number.get((index(row), index(col)), number[cell])
        except _Asked as asked:
            if not asked.args or len(answers) == _MOST_QUESTIONS:
                raise
            question, branches = asked.args, []
        for answer in (False, True):
            answers[question] = answer
            branches.append(tree(emitter, charge, cell))
        del answers[question]
        return ~questions.setdefault((*question, *branches), len(questions))

    chamber = _StandIn(rows, cols, rules, holds)
    try:
        tried = [tree(*each) for each in product(number, "-+", number)]
    except (_Asked, Exception):  # a real chamber will show whether the variant is at fault
        return None
    return VariantTable(
        np.array(tried, np.int32).reshape(len(number), 2, -1),
        np.array(list(questions), np.int32).reshape(-1, 4),
    )
