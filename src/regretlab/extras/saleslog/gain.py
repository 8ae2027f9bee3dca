"""The gain from personal prices over a flat price, on offers that had no part in setting either."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from regretlab.evidence.intervals import Interval, exactly
from regretlab.extras.saleslog.fit import DemandFit, Outcomes, customers_of
from regretlab.extras.saleslog.prices import best_flat_price, plugin_prices
from regretlab.streams import stream

FOLDS = 5
FLAT_SAMPLE = 10_000  # customers, enough to choose one price for all


def held_out_gain(offers: pd.DataFrame, fit: DemandFit) -> Interval:
    """Each fold is priced by the fit of the others.

    That fit's own forecast of the revenue flatters it, so it is corrected by the fold's residuals, through
    the revenue's gradient in θ. The gradients also give the standard error.
    """
    design, terms = fit.design, fit.terms
    if not design.options.all_features:
        return exactly(0)
    rng = stream(0, "held-out")
    some = rng.permutation(len(offers))[:FLAT_SAMPLE]
    sample = offers.iloc[some]
    revenues, gradients, shares = [], [], []  # the first two alternate: personal prices, then the flat one
    for at, sold, trials in folds(fit.outcomes, rng):
        held, share = offers.iloc[at], trials.sum() / fit.outcomes.trials.sum()
        rows = design.rows(held)
        trained = fit.without(rows, sold, trials)
        error = np.linalg.solve(share * fit.fisher, (sold - trials * expit(rows @ trained)) @ rows)
        belief = replace(fit.uncertainty, centre=trained)
        flat = best_flat_price(customers_of(sample, design, belief), terms, fit.outcomes.trials[some])
        for price in (plugin_prices(customers_of(held, design, belief), terms), flat):
            rows = design.rows(held, price)
            chance = expit(rows @ trained)
            earned = trials / trials.sum() * (price - terms.cost) * chance
            gradients.append((earned * (1 - chance)) @ rows)
            revenues.append(earned.sum() + gradients[-1] @ error)
        shares.append(share)
    base = fit.mean(terms.revenue(fit.customers, flat))
    if not base:
        return exactly(0)
    gain = float(np.dot(shares, np.subtract(revenues[::2], revenues[1::2])) / base)
    slopes = (np.array(gradients[::2]) - (1 + gain) * np.array(gradients[1::2])) / base
    # Each fold also trains the others. The gradients' scatter between folds stands for what that adds.
    spread = np.vstack([slopes * np.sqrt(shares)[:, None], slopes - np.dot(shares, slopes)])
    margin = fit.quantile * float(np.sum(spread @ fit.covariance * spread)) ** 0.5
    return Interval(gain, gain - margin, gain + margin)


def folds(
    outcomes: Outcomes, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each fold's rows, sales and offers. A cluster stays whole; otherwise a row's offers are dealt out."""
    sold, trials, clusters = outcomes.sold.astype(int), outcomes.trials.astype(int), outcomes.clusters
    fold = None if clusters is None else rng.permutation(clusters.max() + 1)[clusters] % FOLDS
    for k in range(FOLDS):
        dealt = rng.binomial(trials, 1 / (FOLDS - k)) if fold is None else trials * (fold == k)
        sales = rng.hypergeometric(sold, trials - sold, dealt)
        sold, trials = sold - sales, trials - dealt
        if (at := np.flatnonzero(dealt)).size:
            yield at, sales[at], dealt[at]
