"""The design matrix of a log: an intercept, the price's terms, the features, and any products of the two."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from regretlab.extras.saleslog.cells import MOST_LEVELS, are_labels, refuse
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.table import MOST_CELLS
from regretlab.inputs import InputError

PRICE = 1  # the column of the price's first term
MOST_COEFFICIENTS = 100
Columns = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class Design:
    """Columns are centred and scaled, so that no result depends on their units."""

    options: Options
    offered: np.ndarray  # the distinct prices, in order
    names: list[str]
    centres: np.ndarray
    scales: np.ndarray

    def rows(self, customers: pd.DataFrame, price: np.ndarray | float | None = None) -> np.ndarray:
        """Each customer's z at this price, or else at the price that was offered."""
        matrix = np.empty((len(customers), len(self.names)), order="F")
        for j, (_, values) in enumerate(self.columns(customers, price)):
            matrix[:, j] = (values - self.centres[j]) / self.scales[j]
        return matrix

    def columns(self, customers: pd.DataFrame, price: np.ndarray | float | None = None) -> Columns:
        at = np.asarray(customers[self.options.price] if price is None else price)
        yield "intercept", np.ones(1)
        yield from self._price_terms(at)
        yield from feature_columns(customers, self.options.all_features)
        for segment, members in feature_columns(customers, self.options.slope_by):
            yield from ((f"{term}:{segment}", values * members) for term, values in self._price_terms(at))

    def _price_terms(self, price: np.ndarray) -> Columns:
        name = self.options.price
        if self.options.demand == "levels":
            yield from ((f"{name}={level:.15g}", price == level) for level in self.offered[1:])
        else:
            yield (f"log({name})", np.log(price)) if self.options.demand == "log" else (name, price)

    def in_own_units(self) -> np.ndarray:
        """The matrix that maps coefficients of the scaled columns to those of the log's own."""
        change = np.diag(1 / self.scales)
        change[0] -= self.centres / self.scales
        return change


def feature_columns(customers: pd.DataFrame, names: list[str]) -> Columns:
    """A text column's first label, in alphabetical order, is the baseline of the others."""
    for name in names:
        column = customers[name].array
        if are_labels(column):
            yield from ((f"{name}={x}", column.codes == j) for j, x in enumerate(column.categories) if j)
        else:
            yield name, np.asarray(column)


def design_of(offers: pd.DataFrame, options: Options) -> Design:
    offered = np.unique(offers[options.price])
    _check_prices(offers[options.price], offered, options.demand)
    design = Design(options, offered, [], np.empty(0), np.empty(0))
    names = [name for name, _ in design.columns(offers.head(1))]
    _check_size(offers, len(names), options)
    for name in options.all_features:
        if (offers[name] == offers[name].iloc[0]).all():
            raise InputError(
                f"the column {name!r} is constant, so collinear with the intercept: leave it out"
            )
    if len(set(names)) < len(names):
        raise InputError(f"two coefficients would be named {max(names, key=names.count)!r}: rename a column")
    centres, scales = np.array([(x.mean(), x.std() or 1.0) for _, x in design.columns(offers)]).T
    return replace(design, names=names, centres=np.r_[0.0, centres[1:]], scales=scales)


def plain_design_of(offers: pd.DataFrame, options: Options) -> Design:
    """The intercept, the price itself and the features, whatever form was asked for."""
    plain = {"demand": "linear", "features": options.all_features, "slope_by": []}
    return design_of(offers, options.model_copy(update=plain))


def _check_prices(prices: pd.Series, offered: np.ndarray, demand: str) -> None:
    if len(offered) == 1:
        raise InputError(
            f"the log has one price only ({offered[0]:g}), so it cannot show what others would do"
        )
    if demand == "log":
        refuse(prices, prices == 0, "has no logarithm: leave out free offers, or choose another --demand")
    if demand == "levels" and len(offered) > MOST_LEVELS:
        raise InputError(
            f"--demand levels takes at most {MOST_LEVELS} different prices, and the log has {len(offered):,}:"
            " round each down to one of a few"
        )


def _check_size(offers: pd.DataFrame, count: int, options: Options) -> None:
    rows = len(offers)
    if count > MOST_COEFFICIENTS or rows * count > MOST_CELLS:
        raise InputError(
            f"{rows:,} rows with {count} coefficients are over the limit of {MOST_COEFFICIENTS} coefficients"
            f" and {MOST_CELLS:,} rows × coefficients: use fewer features, labels or rows"
        )
    if rows < count or (rows == count and not options.trials):
        raise InputError(f"{rows} complete rows are too few to fit {count} coefficients")
