"""Which prices the log offered to customers like each row. Demand at any other is an extrapolation."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from regretlab.extras.saleslog.design import PRICE, plain_design_of
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.programmes import solve_by_rows

LEEWAY = 0.05  # of a row's range, whose ends are estimates


class Support(NamedTuple):
    """For each row, the ends of the narrowest band, linear in the features, that holds every offer."""

    low: np.ndarray
    high: np.ndarray
    unseen: np.ndarray | bool  # a new customer has a feature beyond the log's range

    def excludes(self, price: np.ndarray | pd.Series | float) -> np.ndarray:
        beyond = np.maximum(self.low - np.asarray(price), np.asarray(price) - self.high)
        return (beyond > LEEWAY * (self.high - self.low)) | self.unseen

    def excludes_either(self, prices: pd.DataFrame) -> np.ndarray:
        return self.excludes(prices.plugin_price) | self.excludes(prices.robust_price)


def support_of(offers: pd.DataFrame, options: Options, new: pd.DataFrame | None = None) -> Support:
    """For the log's own rows, or else for those of `new`."""
    design = plain_design_of(offers, options)
    features = design.rows(offers)
    prices = features[:, PRICE].copy()
    features[:, PRICE] = 0
    floors, unseen = [_floor(features, side * prices) for side in (1, -1)], False
    if new is not None:
        least, most = features.min(axis=0), features.max(axis=0)
        features = design.rows(new, design.centres[PRICE])
        unseen = (np.maximum(least - features, features - most) > LEEWAY * (most - least)).any(axis=1)
    low, high = (design.scales[PRICE] * (features @ floor) for floor in floors)
    return Support(design.centres[PRICE] + low, design.centres[PRICE] - high, unseen)


def _floor(features: np.ndarray, values: np.ndarray) -> np.ndarray | None:
    """The weights of the linear function of the features that is highest on average and above no value."""
    mean_row, most = features.mean(axis=0), 1e3 * np.ptp(values)  # a few rows alone may set no bound

    def solve(held: np.ndarray) -> np.ndarray:
        return linprog(-mean_row, A_ub=features[held], b_ub=values[held], bounds=(-most, most)).x

    return solve_by_rows(solve, lambda weights: values - features @ weights, len(values))
