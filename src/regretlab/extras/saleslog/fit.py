"""Logistic demand fitted to a log by statsmodels, with the uncertainty set ‖θ − θ̂‖_V ≤ ρ around it."""

import gc
import warnings
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.stats.sandwich_covariance import cov_cluster

from regretlab.extras.saleslog.design import Design, design_of
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.prices import BLOCK, Customers, PriceTerms
from regretlab.extras.saleslog.refusals import check_answerable
from regretlab.inputs import InputError
from regretlab.parametric.sets import Ellipsoid

NO_EFFECT = 1e-9  # in log-odds per standard deviation of the price: zero, but for rounding
LEAST_SLOPE = 1e-100  # of the link; the paper's radius divides by it, and its square must stay finite
# Newton's method copies the matrix far less than IRLS. The expected information, "eim", equals the observed
# one, but stays finite where a chance rounds to 1.
NEWTON = {"method": "newton", "ridge_factor": 0, "optim_hessian": "eim", "cov_type": "eim"}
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

    def without(self, rows: np.ndarray, sold: np.ndarray, trials: np.ndarray) -> np.ndarray:
        """The estimate once these offers are taken out, by one Newton step, which no separation can upset."""
        chance = expit(rows @ self.uncertainty.centre)
        others = self.fisher - rows.T * (trials * chance * (1 - chance)) @ rows
        return (
            self.uncertainty.centre - np.linalg.lstsq(others, (sold - trials * chance) @ rows, rcond=1e-9)[0]
        )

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
    estimate, fisher, covariance = _estimate(rows, outcomes)
    radius = _radius(rows @ estimate, len(estimate), outcomes.groups, options)
    del rows
    if len(offers) > BLOCK:
        gc.collect()  # statsmodels' results refer to themselves, and hold the matrix
    uncertainty = Ellipsoid(estimate, np.linalg.inv(covariance), radius)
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


def _estimate(rows: np.ndarray, outcomes: Outcomes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """θ̂, the Fisher matrix, and θ̂'s covariance."""
    with warnings.catch_warnings(action="ignore"):  # of what the refusal below explains
        model = GLM(outcomes.sold / outcomes.trials, rows, Binomial(), var_weights=outcomes.trials)
        try:
            found = model.fit(np.zeros(rows.shape[1]), **NEWTON)
        except np.linalg.LinAlgError:
            found = None
        if found is None or not found.mle_retvals["converged"] or not np.isfinite(found.params).all():
            raise InputError(
                "the fit does not settle, because the log is close to separation or its columns are nearly"
                " collinear: correct extreme values, merge rare labels, or leave out a feature"
            )
        inverse = found.cov_params()
        clustered = outcomes.clusters is not None
        covariance = _clustered(model.score_obs(found.params), inverse, outcomes) if clustered else inverse
    return found.params, np.linalg.inv(inverse), covariance


def _clustered(scores: np.ndarray, inverse: np.ndarray, outcomes: Outcomes) -> np.ndarray:
    if outcomes.groups > len(inverse):
        covariance = cov_cluster((scores, inverse), outcomes.clusters)
        if np.linalg.eigvals(np.linalg.solve(inverse, covariance)).real.min() > NO_VARIANCE:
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
        return (
            float(size * (groups - 1) / (groups - size) * stats.f.isf(options.delta, size, groups - size))
            ** 0.5
        )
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
