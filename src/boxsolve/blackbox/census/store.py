"""The keys of one part of a census: gathered in any order, and read back in ascending order."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from boxsolve.core.threads import thread_map

KeyArray = NDArray[Any]

_KEYS_A_RUN = 2**22


class KeyStore:
    """Distinct keys from 0 to 2^63 - 1, up to a fixed number of them.

    They are sorted in short runs, since one great sort would use one core and be deaf to Ctrl-C.
    """

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._runs: list[KeyArray] = []
        self.size = 0

    def clear(self) -> None:
        """Forget every key, and give back the memory."""
        self._runs, self.size = [], 0

    def add(self, keys: KeyArray) -> bool:
        """Keep the keys, if there is room for them all."""
        if self.size + len(keys) > self._capacity:
            return False
        while len(keys):
            used = self.size % _KEYS_A_RUN
            if not used:
                self._runs.append(np.empty(min(_KEYS_A_RUN, self._capacity - self.size), np.int64))
            fitting, keys = keys[: _KEYS_A_RUN - used], keys[_KEYS_A_RUN - used :]
            self._runs[-1][used : used + len(fitting)] = fitting
            self.size += len(fitting)
        return True

    def sort(self, jobs: int) -> None:
        """Get ready for `between`. No more keys may be added."""
        if used := self.size % _KEYS_A_RUN:
            self._runs[-1] = self._runs[-1][:used]
        list(thread_map(np.ndarray.sort, self._runs, jobs))

    def between(self, first: int, stop: int, most: int) -> Iterator[KeyArray]:
        """The keys from `first` to before `stop`, in order, in blocks of at most `most`."""
        ends = np.array([first - 1, stop - 1], np.int64)  # `stop` itself may be 2^63
        pieces = [run[slice(*run.searchsorted(ends, side="right"))] for run in self._runs]
        size = sum(map(len, pieces))
        if size > most:
            middle = (first + stop) // 2
            yield from self.between(first, middle, most)
            yield from self.between(middle, stop, most)
        elif size:
            block = np.concatenate(pieces)
            block.sort()
            yield block
