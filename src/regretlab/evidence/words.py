"""Measured values as parts of a sentence."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

from regretlab.evidence.verdicts import about

SAID_OF = {
    "misprint": ("is a misprint", "are misprints"),
    "stands": ("stands", "stand"),
}


def percent(share: float) -> str:
    """Two digits, or three from 90% on, and 0% or 100% only for none or all."""
    if 0.9995 <= share < 1:
        return "over 99.9%"
    if 0 < abs(share) < 1e-4:
        return "under 0.01%"
    return f"{100 * share:.3g}%" if 0.9 <= share <= 1 else f"{about(100 * share)}%"


def span(values: Iterable[float], form: Callable[[float], str] = about) -> str:
    """The least and the greatest of the values, or one number if they read the same."""
    known = [value for value in values if not math.isnan(value)]
    return " to ".join(dict.fromkeys(map(form, (min(known), max(known))))) if known else "an unknown number"


def listed(items: Iterable[object]) -> str:
    """As in a sentence: a, b and c."""
    *first, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def tally(verdicts: Iterable[str]) -> str:
    """Of verdicts or standings, such as: 3 are supported and 1 is inconclusive."""
    return listed(
        f"{count} {SAID_OF.get(name, (f'is {name}', f'are {name}'))[count > 1]}"
        for name, count in Counter(verdicts).most_common()
    )
