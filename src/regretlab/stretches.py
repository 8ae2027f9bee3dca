"""Compiled code sees no Ctrl-C and reports no progress, so a long loop runs in stretches."""

from collections.abc import Callable, Iterator
from time import perf_counter

SECONDS = 0.1  # that a stretch should last
FIRST, MOST = 256, 2**18  # rounds
GROWTH = 32  # of a stretch over the last, at most

Advance = Callable[[float], None]  # is told the share of a run that has just been played


def unwatched(share: float) -> None:
    pass


class Stretches:
    """Cuts rounds into stretches, at the pace of those so far. No result may depend on where it cuts."""

    def __init__(self) -> None:
        self._rounds = FIRST

    def between(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """The ends of ranges that make up `range(start, end)`."""
        while start < end:
            rounds, began = min(self._rounds, end - start), perf_counter()
            yield start, start + rounds
            start += rounds
            affordable = rounds * SECONDS / max(perf_counter() - began, 1e-9)
            self._rounds = max(1, int(min(affordable, GROWTH * self._rounds, MOST)))
