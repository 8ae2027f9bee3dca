"""Tests of a fit against wider models. Together they reject a true model in about 1 log of 100."""

from collections.abc import Callable, Iterator
from shlex import quote
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.tools.grouputils import group_sums

from regretlab.extras.saleslog.design import PRICE, feature_columns, plain_design_of
from regretlab.extras.saleslog.fit import DemandFit, fit_log
from regretlab.extras.saleslog.prices import BLOCK
from regretlab.inputs import InputError

LEVEL = 0.01
FEW_PRICES = 20  # get a free level each; more get a broken line
KNOTS = 11
LEAST_INFORMATION = 1.0  # or else one surprising sale at a rare price would reject the model
LEAST_VARIANCE = 5.0  # of a count, for Pearson's χ² to hold
HEAVY = 0.4  # of the information on a coefficient; one cluster with more makes clustered errors too small
SHAPE = "a free shape in price"
OTHER_FORM = {"linear": "log", "log": "linear"}


class Check(NamedTuple):
    against: str
    p: float
    advice: str
    strength: float = 0.0  # χ² over its spread, which orders those whose p rounds to 0


def fit_checks(offers: pd.DataFrame, fit: DemandFit, amounts: pd.Series | None = None) -> list[Check]:
    """The strongest objection first. Each p is adjusted for the number of tests."""
    found = [*_wider_models(offers, fit), *_shared_shocks(fit), *_falling_amounts(offers, fit, amounts)]
    found.sort(key=lambda check: (check.p, -check.strength))
    adjusted = np.minimum(1, len(found) * np.array([check.p for check in found]))
    return [check._replace(p=float(p)) for check, p in zip(found, adjusted, strict=True)]


def objection(offers: pd.DataFrame, fit: DemandFit, checks: list[Check]) -> str | None:
    """Why the log rejects the fit, if it does, and what to try. Another form is named only if it fits."""
    if not checks or checks[0].p >= LEVEL:
        return None
    against, p, advice, _ = checks[0]
    if against == SHAPE:
        if _has_the_shape(offers, fit, other := OTHER_FORM[fit.design.options.demand]):
            advice = f"Use --demand {other}, whose shape it does not reject."
        advice += " But if something that set the price is missing from --features, add it first."
    size = f"= {p:.2g}" if p > 1e-99 else "< 1e-99"
    return f"The log rejects the model in favour of {against} (p {size}). {advice}"


def heavy_cluster(offers: pd.DataFrame, fit: DemandFit) -> str | None:
    """The fit bends to such a cluster, whose residuals then hide its shock."""
    if (clusters := fit.outcomes.clusters) is None:
        return None
    whitened = fit.design.rows(offers) @ np.linalg.cholesky(np.linalg.inv(fit.fisher))
    whitened *= np.sqrt(fit.moments()[1])[:, None]
    traces = np.bincount(clusters, np.vecdot(whitened, whitened))  # each bounds its cluster's share
    for members in (clusters == k for k in np.flatnonzero(traces > HEAVY)):
        if (share := np.linalg.norm(whitened[members], 2) ** 2) > HEAVY:
            return (
                f"One group of --cluster, that of row {offers.index[members][0]}, holds {share:.0%} of the"
                " evidence on some effect, so the errors are too small. Log more groups of like size, with"
                " each label and price in several."
            )
    return None


def _has_the_shape(offers: pd.DataFrame, fit: DemandFit, demand: str) -> bool:
    try:
        other = fit_log(offers, fit.design.options.model_copy(update={"demand": demand}))
    except InputError:
        return False
    return all(check.p >= LEVEL for check in _wider_models(offers, other) if check.against == SHAPE)


def _wider_models(offers: pd.DataFrame, fit: DemandFit) -> Iterator[Check]:
    """A free shape in price, and a slope for each feature that has none yet."""
    options, distinct, names = fit.design.options, fit.design.offered, fit.design.names
    most = int(min(FEW_PRICES, max(3, fit.outcomes.groups / 2)))
    quantiles = np.unique(np.quantile(fit.offered, np.linspace(0, 1, min(most, KNOTS))))
    knots = distinct if len(distinct) <= most else quantiles
    step = stats.zscore(fit.customers.step(fit.offered))
    features = [name for name in options.all_features if name not in options.slope_by]
    places = [[names.index(n) for n, _ in feature_columns(offers[:1], [name])] for name in features]

    def further(at: np.ndarray, fitted: np.ndarray) -> list[np.ndarray]:
        hats = np.array([np.interp(fit.offered[at], knots, hat) for hat in np.eye(len(knots))])  # or levels
        return [hats, *(fitted[columns] * step[at] for columns in places)]

    rounded = ", after rounding each price down to one of a few" if len(distinct) > FEW_PRICES else ""
    rivals = [(SHAPE, f"Use --demand levels{rounded}.")]
    rivals += [(f"a slope that differs by {name!r}", f"Add --slope-by {quote(name)}.") for name in features]
    for (against, advice), found in zip(rivals, _score_tests(offers, fit, further), strict=True):
        if found:
            yield Check(against, found[0], advice, found[1])


def _score_tests(
    offers: pd.DataFrame, fit: DemandFit, further: Callable[[np.ndarray, np.ndarray], list[np.ndarray]]
) -> Iterator[tuple[float, float] | None]:
    """Rao's p and strength for each set of further columns, or None for a set that adds nothing.

    statsmodels' `score_test` gives the same p, but copies the matrix for each set, and has no clusters.
    """
    (residual, variance), clusters = fit.moments(), fit.outcomes.clusters
    score = information = scatter = np.zeros(())
    for at in _blocks(np.arange(len(offers)) if clusters is None else clusters):
        fitted = fit.design.rows(offers.iloc[at]).T
        z = np.vstack([fitted, *(sets := further(at, fitted))])
        score, information = score + z @ residual[at], information + z * variance[at] @ z.T
        if clusters is not None:
            sums = group_sums((z * residual[at]).T, pd.factorize(clusters[at])[0])
            scatter = scatter + sums.T @ sums
    size, groups = len(fitted), fit.outcomes.groups
    beyond = np.eye(len(score))[size:]  # takes from each further column what the fitted ones explain
    beyond[:, :size] = -np.linalg.solve(information[:size, :size], information[:size, size:]).T
    for part in np.split(beyond, np.cumsum([len(each) for each in sets[:-1]], dtype=int)):
        values, vectors = np.linalg.eigh(part @ information @ part.T)
        new = values > 1e-9 * variance.sum()
        free, part = new.sum(), vectors[:, new].T @ part
        own = part @ score
        chi2 = own @ (own / np.maximum(values[new], LEAST_INFORMATION))
        if not 0 < free < groups:
            yield None
        elif clusters is None:
            yield stats.chi2.sf(chi2, free), chi2 / free**0.5
        else:  # Hotelling's test that the clusters' scores have mean 0
            explained = own @ np.linalg.pinv(part @ scatter @ part.T) @ own / groups
            yield stats.beta.sf(explained, free / 2, (groups - free) / 2), chi2 / free**0.5


def _blocks(clusters: np.ndarray) -> list[np.ndarray]:
    """The rows, about BLOCK at a time, with no cluster split."""
    order = np.argsort(clusters, kind="stable")
    starts = np.unique(np.searchsorted(clusters[order], clusters[order[::BLOCK]]))
    return np.split(order, starts[1:])


def _shared_shocks(fit: DemandFit) -> Iterator[Check]:
    """Pearson's test of the sales in each row of counts, or else in each run of rows at one price."""
    (sold, trials, clusters), counted = fit.outcomes, bool(fit.design.options.trials)
    starts = np.flatnonzero((np.diff(fit.offered, prepend=-1) != 0) | counted)
    sold, trials, residual, variance = (np.add.reduceat(x, starts) for x in (sold, trials, *fit.moments()))
    mixed = (sold > 0) & (sold < trials)  # a log sorted by its outcome has runs that are not
    used = (variance >= LEAST_VARIANCE) & (mixed | counted)
    if clusters is None and used.sum() > 2 * len(fit.fisher):
        chi2, free = np.sum(residual[used] ** 2 / variance[used]), used.sum()
        advice = "Name the day, or whatever else groups the offers, in --cluster."
        yield Check("shocks shared within a period", stats.chi2.sf(chi2, free), advice, chi2 / free**0.5)


def _falling_amounts(offers: pd.DataFrame, fit: DemandFit, amounts: pd.Series | None) -> Iterator[Check]:
    """--quantities counts a sale as one unit, which misleads if the amount bought falls with the price."""
    sales = np.flatnonzero(fit.outcomes.sold)
    sales = sales[:: len(sales) // BLOCK + 1]
    if amounts is not None and amounts.iloc[sales].nunique() > 1 and len(sales) > 2 * len(fit.fisher):
        rows = plain_design_of(offers, fit.design.options).rows(offers.iloc[sales])
        found = OLS(np.log(amounts.to_numpy()[sales]), rows).fit()
        advice = (
            "--quantities counts any amount as one sale, so these prices are too high. If a row totals many"
            " offers, such as a day's visitors, name the column that counts them in --trials instead."
        )
        yield Check("amounts that fall with price", stats.t.cdf(found.tvalues[PRICE], found.df_resid), advice)
