"""A log's fit and prices, and how those prices fare on logs drawn anew from the fit."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from regretlab.extras.saleslog.curves import demand_curve, observed_demand
from regretlab.extras.saleslog.fit import fit_log
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.prices import (
    Customers,
    PriceTerms,
    best_flat_price,
    personal_prices,
    plugin_prices,
)
from regretlab.extras.saleslog.reading import read_log
from regretlab.extras.saleslog.support import support_of
from regretlab.inputs import InputError
from regretlab.streams import stream

from . import apple

MOST_ROWS = 2000  # of a large log, in a figure or a redrawn log
SCORES = ["certificate_held", "half_radius_held", "certified", "best", "plugin", "robust", "flat", "shuffled"]


def offers_of(log: Path | str, options: Options) -> pd.DataFrame:
    """From a user's file, or else from the apple survey."""
    return read_log(log, options).offers if isinstance(log, Path) else apple.offers()


def fitted(seed: int, log: Path | str, options: dict[str, Any]) -> pd.DataFrame:
    """Several small tables, told apart by `part`."""
    chosen = Options(**options)
    offers = offers_of(log, chosen)
    fit, support = fit_log(offers, chosen), support_of(offers, chosen)
    prices = personal_prices(fit.customers, fit.terms)
    flat = best_flat_price(fit.customers, fit.terms)
    overall = {
        "rows": len(prices),
        **{name: getattr(fit.terms, name) for name in ("low", "high", "cost")},
        "flat_price": flat,
        "flat_revenue": fit.terms.revenue(fit.customers, flat).mean(),
        **prices.mean(),
        "extrapolated": support.excludes_either(prices).mean(),
        "flat_extrapolated": support.excludes(flat).mean(),
    }
    shown = _some_rows(len(prices), stream(seed, "sales", "shown"))
    parts = {
        "overall": pd.DataFrame([overall]),
        "coefficients": fit.coefficients.reset_index(names="term"),
        "curve": demand_curve(fit),
        "observed": observed_demand(fit),
        "prices": prices.assign(chance=fit.customers.chance(flat)).iloc[shown],
    }
    return pd.concat(table.assign(part=name) for name, table in parts.items())


def redrawn(seed: int, log: Path | str, options: dict[str, Any], replicates: range) -> pd.DataFrame:
    """The fit stands in for the truth: each replicate draws the outcomes anew, and prices that log."""
    chosen = Options(**options)
    offers = offers_of(log, chosen)
    truth = fit_log(offers, chosen)
    chance = truth.customers.chance(truth.offered)
    results = []
    for run in replicates:
        rng = stream(seed, "sales", "redrawn", run)
        rows = _some_rows(len(offers), rng)
        again = offers.iloc[rows].assign(**{chosen.sold: 1.0 * (rng.random(len(rows)) < chance[rows])})
        try:
            fit = fit_log(again, chosen)
        except InputError:  # the command would refuse this log, and so promise nothing
            results.append({"replicate": run, "answered": False})
        else:
            scores = _scores(fit.customers, truth.customers.take(rows), fit.terms, rng)
            results.append({"replicate": run, "answered": True, **scores})
    return pd.DataFrame(results, columns=["replicate", "answered", *SCORES]).astype(
        dict.fromkeys(SCORES, float)
    )


def _scores(
    believed: Customers, true: Customers, terms: PriceTerms, rng: np.random.Generator
) -> dict[str, Any]:
    """Whether each promise held for every customer, and the true mean revenue of each way to set prices."""
    table, bold = personal_prices(believed, terms), personal_prices(half_radius(believed), terms)
    prices = {
        "best": plugin_prices(true, terms),
        "plugin": table.plugin_price.to_numpy(),
        "robust": table.robust_price.to_numpy(),
        "flat": best_flat_price(believed, terms),
        "shuffled": rng.permutation(table.plugin_price),
    }
    earned = {name: terms.revenue(true, price) for name, price in prices.items()}
    return {
        "certificate_held": (earned["robust"] >= table.certified_revenue).all(),
        "half_radius_held": (
            terms.revenue(true, bold.robust_price.to_numpy()) >= bold.certified_revenue
        ).all(),
        "certified": table.certified_revenue.mean(),
        **{name: revenue.mean() for name, revenue in earned.items()},
    }


def half_radius(customers: Customers) -> Customers:
    return customers._replace(
        constant=customers.constant / 4, linear=customers.linear / 4, square=customers.square / 4
    )


def _some_rows(count: int, rng: np.random.Generator) -> np.ndarray:
    return np.sort(rng.choice(count, min(count, MOST_ROWS), replace=False))
