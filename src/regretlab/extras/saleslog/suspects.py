"""Slips that a fit would swallow: a mistyped price, and a feature worked out from the price."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from regretlab.extras.saleslog.cells import are_labels
from regretlab.extras.saleslog.design import feature_columns
from regretlab.extras.saleslog.options import Options
from regretlab.inputs import InputError
from regretlab.streams import stream

FAR = 2  # a gap, in spans of all the prices on its near side
SAMPLE = 2000  # rows in which a formula is looked for
LEAST_ROWS = 20  # in fewer, columns may agree by chance
LEAST_PAIRS = 6  # of a price and a feature's value; a formula has four coefficients
EXACT = 1e-3  # the share of a sum of squares that rounding may leave


def far_prices(prices: pd.Series) -> pd.Series:
    """Those in up to 1% of the rows, or in two, that a wide gap cuts off from the rest."""
    few, ordered = max(2, len(prices) // 100), np.sort(prices)
    far = np.zeros(len(prices), bool)
    for side, values in ((1, ordered), (-1, -ordered[::-1])) if len(prices) >= LEAST_ROWS else ():
        edge = values[-few - 1 :]
        span = edge[:-1] - values[few]
        if (cut := np.flatnonzero((np.diff(edge) > FAR * span) & (span > 0))).size:
            far |= side * prices.to_numpy() > edge[cut[0]]
    return prices[far]


def far_note(far: pd.Series) -> Iterator[str]:
    if len(far):
        named = ", ".join(f"{price:g} in row {row}" for row, price in far.head(3).items())
        yield f"The price is far from all others in {len(far):,} of the rows ({named}): correct any slip."


def check_not_derived(offers: pd.DataFrame, options: Options) -> None:
    """Pricing holds the features fixed while the price moves, which such a feature cannot do."""
    some = _sample(offers, options)
    price, columns = some[options.price].to_numpy(), dict(feature_columns(some, options.all_features))
    numeric = [name for name in options.all_features if not are_labels(some[name])]
    for name in numeric:
        used = columns[name] != 0  # the price times a flag is 0 elsewhere
        prices, values = price[used], columns[name][used]
        if _follows(prices, values) and len(set(values)) >= max(3, 0.9 * len(set(prices))):
            raise _derived(name, "the price")
    varied = [name for name in numeric if len(set(zip(price, columns[name], strict=True))) >= LEAST_PAIRS]
    if varied and len(some) >= LEAST_ROWS and (found := list(_formulas(price, columns, varied))):
        # If a = price / b, then b = price / a too. The derived one is that which moves with the price.
        name, other = min(found, key=lambda pair: _unexplained(columns[pair[0]], price))
        raise _derived(name, f"the price and {other!r}")


def _formulas(
    price: np.ndarray, columns: dict[str, np.ndarray], names: list[str]
) -> Iterator[tuple[str, str]]:
    """Each of `names` that is a product or ratio of the price and another column, with that column."""
    targets = np.array([columns[name] for name in names]).T
    for other, g in columns.items():
        plain = _unexplained(targets, price, g)
        with np.errstate(all="ignore"):
            formulas = [h for h in (price * g, price / g, g / price) if np.isfinite(h).all()]
        for formula in formulas:
            exact = (_unexplained(targets, price, g, formula) < EXACT * plain) & (plain > 1e-9)
            yield from ((names[j], other) for j in np.flatnonzero(exact))


def price_bands(offers: pd.DataFrame, options: Options) -> Iterator[str]:
    """A flag such as "under 10" cannot be told from a segment that had prices of its own."""
    some = _sample(offers, options)
    for name in options.all_features:
        values = some[name].factorize()[0]
        if 2 * values.max() < len(some) and _follows(some[options.price].to_numpy(), values):
            yield (
                f"Each value of {name!r} has a band of prices to itself. If it was derived from the price,"
                " these prices are wrong: leave it out, and try --demand levels."
            )


def _sample(offers: pd.DataFrame, options: Options) -> pd.DataFrame:
    rows = stream(0, "suspects").choice(len(offers), min(len(offers), SAMPLE), replace=False)
    return offers.iloc[rows].sort_values(options.price)


def _follows(ordered_prices: np.ndarray, values: np.ndarray) -> bool:
    """The values move one way as the price rises, and only then."""
    moves = np.sign(np.diff(values))
    one_way = len(set(moves) - {0}) == 1
    return len(values) >= LEAST_ROWS and one_way and not moves[np.diff(ordered_prices) == 0].any()


def _unexplained(targets: np.ndarray, *columns: np.ndarray) -> np.ndarray:
    """1 − R² of each target on the columns."""
    x, y = (a - a.mean(axis=0) for a in (np.column_stack(columns), targets))
    x, y = (a / np.maximum(np.linalg.norm(a, axis=0), 1e-300) for a in (x, y))
    return np.sum((y - x @ (np.linalg.pinv(x, 1e-10) @ y)) ** 2, axis=0)


def _derived(name: str, origin: str) -> InputError:
    return InputError(
        f"the feature {name!r} is derived from {origin}, so it cannot stay fixed while the price changes:"
        " leave it out. For a slope in each segment use --slope-by, and for a curve --demand"
    )
