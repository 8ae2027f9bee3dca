"""Each customer's plug-in and robust price, and the best flat price.

Revenue is (price − cost) × chance of a sale. The robust price maximises its least value over the
uncertainty set (Cao & Gao, Section 3.1.1), and that value is the certificate.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import minimize_scalar
from scipy.optimize.elementwise import find_root
from scipy.special import expit, wrightomega

LOWER, FITTED, UPPER = -1, 0, 1  # sides of the uncertainty set
BLOCK = 2**15  # customers solved at once
FLAT_GRID = 33


class Customers(NamedTuple):
    """Log-odds of a sale, and how far the set lets them move, at a price `centre + step`.

    The squared half-width ρ²‖x‖²_{V⁻¹} is a quadratic in the step, which may be one in the price's logarithm.
    With `levels` there are no slopes, and `log_odds` and `constant` have a column for each of those prices.
    """

    centre: float
    slope: np.ndarray
    log_odds: np.ndarray
    constant: np.ndarray
    linear: np.ndarray
    square: np.ndarray
    in_logs: bool = False
    levels: np.ndarray | None = None

    def take(self, rows: np.ndarray) -> "Customers":
        own = ("slope", "log_odds", "constant", "linear", "square")
        return self._replace(**{name: getattr(self, name)[rows] for name in own})

    def step(self, price: np.ndarray | float) -> np.ndarray:
        return np.log(price / self.centre) if self.in_logs else np.subtract(price, self.centre)

    def _at(self, table: np.ndarray, price: np.ndarray | float) -> np.ndarray:
        return table if self.levels is None else table[np.arange(len(table)), self.levels.searchsorted(price)]

    def log_odds_at(self, price: np.ndarray | float) -> np.ndarray:
        return self._at(self.log_odds, price) + self.slope * self.step(price)

    def half_width(self, price: np.ndarray | float) -> np.ndarray:
        step = self.step(price)
        return np.sqrt(self._at(self.constant, price) + step * (self.linear + step * self.square))

    def chance(self, price: np.ndarray | float, side: int = FITTED) -> np.ndarray:
        """φ(x'θ̂ ± ρ‖x‖_{V⁻¹}), which is exact because φ is increasing."""
        shift = side * self.half_width(price) if side else 0.0
        return expit(self.log_odds_at(price) + shift)

    def steepness(self, price: np.ndarray, side: int) -> np.ndarray:
        """The derivative of the logarithm of `chance` in the price."""
        width = self.half_width(price)
        widening = (self.linear / 2 + self.square * self.step(price)) / width
        by_step = expit(-self.log_odds_at(price) - side * width) * (self.slope + side * widening)
        return by_step / price if self.in_logs else by_step


class PriceTerms(NamedTuple):
    """The prices that may be charged, and the cost of a unit."""

    low: float
    high: float
    cost: float
    allowed: tuple[float, ...] = ()  # if any, no other price may be charged

    def revenue(self, customers: Customers, price: np.ndarray | float, side: int = FITTED) -> np.ndarray:
        return (price - self.cost) * customers.chance(price, side)


def personal_prices(customers: Customers, terms: PriceTerms) -> pd.DataFrame:
    plugin, robust = plugin_prices(customers, terms), best_prices(customers, terms, LOWER)
    return pd.DataFrame(
        {
            "plugin_price": plugin,
            "plugin_revenue": terms.revenue(customers, plugin),
            "robust_price": robust,
            "certified_revenue": terms.revenue(customers, robust, LOWER),
            "robust_revenue": terms.revenue(customers, robust),
        }
    )


def plugin_prices(customers: Customers, terms: PriceTerms) -> np.ndarray:
    """cost + (1 + W(exp(u − 1)))/|slope|, with u the log-odds at cost and W Lambert's function."""
    if terms.allowed or customers.in_logs:
        return best_prices(customers, terms, FITTED)
    fall = np.abs(customers.slope.clip(max=0))
    with np.errstate(divide="ignore"):  # demand that does not fall has no best margin
        margin = (1 + wrightomega(customers.log_odds_at(terms.cost) - 1)) / fall
    return np.clip(terms.cost + margin, terms.low, terms.high)


def best_prices(customers: Customers, terms: PriceTerms, side: int) -> np.ndarray:
    """The fitted and least log-odds are concave in the step, so revenue is log-concave and has one peak."""

    def rise(price: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Has the sign of the revenue's derivative."""
        return 1 + (price - terms.cost) * customers.take(rows).steepness(price, side)

    prices = np.empty(len(customers.log_odds))
    for first in range(0, len(prices), BLOCK):
        rows = np.arange(first, min(first + BLOCK, len(prices)))
        if terms.allowed:
            block = customers.take(rows)
            revenues = [terms.revenue(block, price, side) for price in terms.allowed]
            prices[rows] = np.take(terms.allowed, np.argmax(revenues, axis=0))
        else:
            peak = find_root(rise, (terms.low, terms.high), args=(rows,), tolerances={"xrtol": 1e-10})
            edge = np.where(peak.f_bracket[0] > 0, terms.high, terms.low)  # where the sign never changes
            prices[rows] = np.where(peak.success, peak.x, edge)
    return prices


def best_flat_price(customers: Customers, terms: PriceTerms, weights: np.ndarray | None = None) -> float:
    """Mean revenue can have several peaks, so a grid picks the one to refine."""

    def loss(price: float) -> float:
        return -np.average(terms.revenue(customers, price), weights=weights)

    if terms.allowed:
        return min(terms.allowed, key=loss)
    grid = np.linspace(terms.low, terms.high, FLAT_GRID)
    best = int(np.argmin([loss(price) for price in grid]))
    around = grid[max(best - 1, 0)], grid[min(best + 1, FLAT_GRID - 1)]
    refined = minimize_scalar(loss, bounds=around, options={"xatol": 1e-8 * (terms.high - terms.low)}).x
    return float(min(grid[best], refined, key=loss))
