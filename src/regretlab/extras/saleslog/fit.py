"""Logistic demand fitted to a log, with the uncertainty set ‖θ − θ̂‖_V ≤ ρ around it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit
from statsmodels.stats.sandwich_covariance import cov_cluster

from regretlab.extras.saleslog.design import Design, design_of
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.prices import BLOCK, Customers, PriceTerms
from regretlab.extras.saleslog.refusals import check_answerable
from regretlab.inputs import InputError
from regretlab.parametric.sets import Ellipsoid

NO_EFFECT = 1e-9  # in log-odds per standard deviation of the price: zero, but for rounding
LEAST_SLOPE = 1e-100  # of the link; the paper's radius divides by it, and its square must stay finite
MOST_STEPS = 200
SETTLED = 1e-9  # the length of Newton's step, relative to θ's
NO_VARIANCE = 1e-8  # of a clustered variance, as a share of the variance under independence


class Outcomes(NamedTuple):
    sold: np.ndarray  # the sales in each row
    trials: np.ndarray  # the offers in each row
    clusters: np.ndarray | None  # numbered from 0

    @property
    def groups(self) -> float:
        """The number of clusters. Independent rows count as endlessly many, so Student's t is normal."""
        return np.inf if self.clusters is None else self.clusters.max() + 1


@dataclass(frozen=True)
class DemandFit:
    customers: Customers
    terms: PriceTerms
    offered: np.ndarray
    outcomes: Outcomes
    design: Design
    uncertainty: Ellipsoid  # this and the next two are in the design's scaled columns
    fisher: np.ndarray
    covariance: np.ndarray

    @property
    def radius(self) -> float:
        return self.uncertainty.radius

    @property
    def quantile(self) -> float:
        """The standard errors on each side of an interval that holds alone at level 1 − δ."""
        return float(stats.t.isf(self.design.options.delta / 2, self.outcomes.groups - 1))

    @property
    def own_covariance(self) -> np.ndarray:
        change = self.design.in_own_units()
        return change @ self.covariance @ change.T

    @property
    def coefficients(self) -> pd.DataFrame:
        """By name, in the log's own units, with Wald's intervals."""
        estimate = self.design.in_own_units() @ self.uncertainty.centre
        margin = self.quantile * np.sqrt(np.diag(self.own_covariance))
        ends = {"low": estimate - margin, "high": estimate + margin}
        return pd.DataFrame({"estimate": estimate, **ends}, self.design.names)

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Each row's sales less those that the fit expects, and their variance."""
        (sold, trials, _), chance = self.outcomes, self.customers.chance(self.offered)
        return sold - trials * chance, trials * chance * (1 - chance)

    def without(self, rows: np.ndarray, sold: np.ndarray, trials: np.ndarray) -> np.ndarray:
        """The estimate once these offers are taken out, by one Newton step, which no separation can upset."""
        theta = self.uncertainty.centre
        others = self.fisher - _fisher(rows, theta, trials)
        return theta - np.linalg.lstsq(others, _score(rows, theta, sold, trials), rcond=1e-9)[0]

    def mean(self, values: np.ndarray | pd.Series) -> float:
        """Over the log's offers, of which a row may hold many."""
        return float(np.average(values, weights=self.outcomes.trials))


def fit_log(offers: pd.DataFrame, options: Options) -> DemandFit:
    offered = offers[options.price].to_numpy(float)
    outcomes = Outcomes(
        offers[options.sold].to_numpy(float),
        offers[options.trials].to_numpy(float) if options.trials else np.ones(len(offers)),
        offers[options.cluster].factorize()[0] if options.cluster else None,
    )
    design = design_of(offers, options)
    terms, rows = _terms(design.offered, options), design.rows(offers)
    check_answerable(offers, design, rows, outcomes.sold / outcomes.trials)
    estimate, fisher = _estimate(rows, outcomes)
    covariance = _covariance(rows, estimate, fisher, outcomes)
    radius = _radius(rows @ estimate, len(estimate), outcomes.groups, options)
    del rows
    uncertainty = Ellipsoid(estimate, np.linalg.inv(covariance) if options.cluster else fisher, radius)
    customers = customers_of(offers, design, uncertainty)
    _check_falling(customers, offered, options.price)
    return DemandFit(customers, terms, offered, outcomes, design, uncertainty, fisher, covariance)


def _terms(offered: np.ndarray, options: Options) -> PriceTerms:
    low, high, cost = float(max(offered[0], options.cost)), float(offered[-1]), options.cost
    if cost >= high:
        raise InputError(
            f"the cost {cost:g} is not below the highest price offered, {high:g},"
            " so no price in the log earns anything: give --cost in the unit of the price"
        )
    levels = offered[offered >= cost].tolist() if options.demand == "levels" else []
    for price in options.prices:
        if not low <= price <= high or (levels and price not in levels):
            known = ", ".join(f"{level:g}" for level in levels) or f"{low:g} to {high:g}"
            raise InputError(
                f"--prices holds {price:g}, but the fit can judge only the prices {known}, which the log"
                " offered and which cover the cost: leave it out. Decimals take a point: 4.99,7.99"
            )
    allowed = tuple(sorted(set(options.prices or levels)))
    return PriceTerms(allowed[0], allowed[-1], cost, allowed) if allowed else PriceTerms(low, high, cost)


def _score(rows: np.ndarray, theta: np.ndarray, sold: np.ndarray, trials: np.ndarray) -> np.ndarray:
    return (sold - trials * expit(rows @ theta)) @ rows


def _fisher(rows: np.ndarray, theta: np.ndarray, trials: np.ndarray) -> np.ndarray:
    log_odds = rows @ theta
    return rows.T * (trials * expit(log_odds) * expit(-log_odds)) @ rows


def _estimate(rows: np.ndarray, outcomes: Outcomes) -> tuple[np.ndarray, np.ndarray]:
    """θ̂ and the Fisher matrix, by Newton's method.

    statsmodels' GLM agrees on ordinary logs. But it never shortens a step, so it can diverge near separation,
    and it clips chances, which gives weight to a row with an extreme feature and a certain outcome.
    """
    (sold, trials, _), ascent = outcomes, 0.0
    theta, step = np.zeros((2, rows.shape[1]))
    with suppress(np.linalg.LinAlgError, InputError):
        for _ in range(MOST_STEPS):
            score = _score(rows, theta, sold, trials)
            if score @ step < -ascent / 2:  # the last step went far past the peak, so take half of it back
                theta, step, ascent = theta - step / 2, step / 2, ascent / 2
                continue
            fisher = _fisher(rows, theta, trials)
            step = np.linalg.solve(fisher, score)
            theta, ascent = theta + step, score @ step
            if step @ step <= SETTLED**2 * (1 + theta @ theta):
                _ = Ellipsoid(theta, fisher, 1.0).axes  # raises if the matrix is singular, but for rounding
                return theta, fisher
    raise InputError(
        "the fit does not settle, because the log is close to separation or its columns are nearly"
        " collinear: correct extreme values, merge rare labels, or leave out a feature"
    )


def _covariance(rows: np.ndarray, theta: np.ndarray, fisher: np.ndarray, outcomes: Outcomes) -> np.ndarray:
    (sold, trials, clusters), inverse = outcomes, np.linalg.inv(fisher)
    if clusters is None:
        return inverse
    if outcomes.groups > len(theta):
        scores = rows * (sold - trials * expit(rows @ theta))[:, None]
        covariance = cov_cluster((scores, inverse), clusters)
        if np.linalg.eigvals(fisher @ covariance).real.min() > NO_VARIANCE:
            return covariance
    raise InputError(
        f"the {outcomes.groups} groups of --cluster cannot give errors for {len(inverse)} coefficients: that"
        " needs more groups than coefficients, and each label and price level in several groups"
    )


def _radius(log_odds: np.ndarray, size: int, groups: float, options: Options) -> float:
    """χ²'s, which is Hotelling's where the covariance comes from clusters; or the paper's.

    That is Theorem 1's with Remark 1's weights, and with α = inf φ′ over the log's rows. Rows may be scaled
    to κ_f = 1, since that changes neither α nor ‖θ − θ̂‖_V.
    """
    if options.cluster:
        hotelling = size * (groups - 1) / (groups - size) * stats.f.isf(options.delta, size, groups - size)
        return float(np.sqrt(hotelling))
    if options.radius == "chi2":
        return float(stats.chi.isf(options.delta, size))
    from regretlab.parametric import links, radii  # these load Numba, which no other option needs

    alpha = links.logistic_slope(-np.abs(log_odds).max())
    if alpha < LEAST_SLOPE:
        raise InputError("some outcomes are all but certain, so the paper's radius is unbounded: use chi2")
    unweighted = radii.fixed_radius_printed(size, options.delta, sigma=0.5, kappa_f=1.0, alpha=alpha)
    return radii.weighted_radius_repaired(unweighted, highest_slope=0.25)


def _check_falling(customers: Customers, offered: np.ndarray, name: str) -> None:
    """On the whole, that is. One segment's demand may rise, and its price is then the highest."""
    effect = customers.log_odds_at(offered) - customers.log_odds_at(offered.min())
    slope = np.cov(offered, effect)[0, 1] / offered.var(ddof=1)
    if abs(slope) * offered.std() < NO_EFFECT:
        raise InputError("demand does not fall with price at all, so no price is best: add rows or prices")
    if slope > 0:
        raise InputError(
            f"demand rises with price (the coefficient of {name!r} is {slope:+.4g}), so no price is best."
            " Either the log is too short, or keener customers were offered higher prices: add what set the"
            " price to --features"
        )


def customers_of(features: pd.DataFrame, design: Design, uncertainty: Ellipsoid) -> Customers:
    """A step s in the price moves a row z to z + s·e, so ρ²‖z + s·e‖²_{V⁻¹} is a quadratic in s."""
    demand, count = design.options.demand, len(features)
    levels, centre = design.offered if demand == "levels" else None, float(design.offered.mean())
    log_odds, constant = np.empty((2, count) if levels is None else (2, count, len(levels)))
    slope, linear, square = np.zeros((3, count))
    found = Customers(centre, slope, log_odds, constant, linear, square, demand == "log", levels)
    theta, axes, top = uncertainty.centre, uncertainty.axes, design.offered[-1]
    for first in range(0, count, BLOCK):
        at = slice(first, first + BLOCK)
        block = features.iloc[at]
        if levels is None:
            rows = design.rows(block, centre)
            unit = (design.rows(block, top) - rows) / found.step(top)
            log_odds[at], slope[at] = rows @ theta, unit @ theta
            z, e = rows @ axes, unit @ axes
            constant[at], linear[at], square[at] = np.vecdot(z, z), 2 * np.vecdot(z, e), np.vecdot(e, e)
        else:
            for k, rows in enumerate(design.rows(block, level) for level in levels):
                log_odds[at, k], constant[at, k] = rows @ theta, uncertainty.half_width(rows) ** 2
    return found
