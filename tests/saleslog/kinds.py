"""Simulated logs whose true demand is known, and how the command's advice fares on them.

`python tests/saleslog/kinds.py 1000` prints the rates in docs/sales-log.md, from that many logs of each kind.
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, roots_hermitenorm

from regretlab.extras.saleslog.checks import LEVEL, fit_checks, heavy_cluster
from regretlab.extras.saleslog.fit import fit_log
from regretlab.extras.saleslog.gain import held_out_gain
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.prices import best_flat_price, personal_prices
from regretlab.inputs import InputError
from regretlab.streams import stream

PRICES = np.array([4.99, 7.49, 9.99, 12.49, 14.99, 17.49, 19.99])
NOISE = ["x0", "x1", "x2", "x3", "x4"]


class Kind(NamedTuple):
    chance: Callable  # of a sale, given the log and a price, with no shock
    right: dict  # the options that fit
    wrong: dict | None = None  # those of a hurried analyst, where they differ
    rows: int = 5000
    prices: np.ndarray | None = PRICES  # or else continuous
    days: int = 0  # on each of which there is one price
    shock: float = 0.0  # the spread of a day's log-odds
    visitors: int = 0  # in a row, on average
    rounding: float = 0.0  # the step to which prices are rounded down, with the right options

    def draw(self, *seed):
        rng, days = stream(0, *seed), self.days or self.rows
        price = rng.uniform(5, 20, days).round(2) if self.prices is None else rng.choice(self.prices, days)
        day = np.arange(self.rows) * days // self.rows
        log = pd.DataFrame(rng.normal(size=(self.rows, 5)), columns=NOISE).assign(price=price[day], day=day)
        log["segment"] = pd.Categorical(rng.choice(["business", "student"], self.rows))
        log["visitors"] = rng.poisson(self.visitors, self.rows) + 1
        chance = shocked(self.chance(log, log.price), self.shock * rng.normal(size=days)[day])
        return log.assign(sold=rng.binomial(log.visitors, chance))

    def revenue(self, log, price):
        """The truth, averaged over the shocks."""
        nodes, weights = roots_hermitenorm(15 if self.shock else 1)
        chance = np.broadcast_to(self.chance(log, price), len(log))
        return price * (shocked(chance[:, None], self.shock * nodes) @ weights) / weights.sum()


def shocked(chance, shock):
    return chance / (chance + (1 - chance) * np.exp(-shock))


def plain(log, p):
    return expit(2.9 - 0.32 * p)


def personal(log, p):
    return expit(2.5 - 0.3 * p + 0.6 * log.x0 + 0.8 * (log.segment == "student"))


def kinked(log, p):
    return np.where(p < 10, 0.62, 0.34) - 0.005 * p


def crossed(log, p):
    return expit(np.where(log.segment == "student", 4.5 - 0.45 * p, -0.5 - 0.03 * p))


def daily(log, p):
    return expit(-0.9 - 0.064 * p)


FEATURES, COUNTS, TENS = {"features": "x0,segment"}, {"trials": "visitors"}, np.arange(20.0, 70, 10)
KINDS = {
    "logit": Kind(personal, FEATURES),
    "logit, continuous prices": Kind(personal, FEATURES, rows=2000, prices=None),
    "logit, noise features": Kind(plain, {"features": NOISE}, rows=200),
    "logit, daily counts": Kind(daily, COUNTS, rows=180, prices=TENS, visitors=100),
    "logit, price by day": Kind(personal, FEATURES, rows=6000, days=60),
    "kinked": Kind(kinked, {"demand": "levels"}, {}),
    "kinked, continuous prices": Kind(kinked, {"demand": "levels"}, {}, prices=None, rounding=2.5),
    "crossed": Kind(crossed, {"slope_by": "segment"}, {"features": "segment"}),
    "log-price": Kind(lambda log, p: expit(6 - 3 * np.log(p)), {"demand": "log"}, {}, 20_000, None),
    "shocks by day": Kind(plain, {"cluster": "day"}, {}, 6000, PRICES[:5], days=20, shock=0.5),
    "shocks in counts": Kind(daily, COUNTS | {"cluster": "day"}, COUNTS, 180, TENS, shock=0.4, visitors=100),
}


def fitted(log, options):
    return fit_log(log, Options(price="price", sold="sold", **options))


def rejects(log, fit):
    return any(check.p < LEVEL for check in fit_checks(log, fit)) or bool(heavy_cluster(log, fit))


def trial(kind, log):
    """With the right options: whether the fit was rejected, and whether each promise held."""
    if kind.rounding:
        log = log.assign(price=log.price.clip(upper=19.99) // kind.rounding * kind.rounding)
    fit = fitted(log, kind.right)
    prices, gain = personal_prices(fit.customers, fit.terms), held_out_gain(log, fit)
    flat = best_flat_price(fit.customers, fit.terms, fit.outcomes.trials)
    earned, base = (fit.mean(kind.revenue(log, p)) for p in (prices.plugin_price.to_numpy(), flat))
    outcome = {
        "rejected": rejects(log, fit),
        "held": (kind.revenue(log, prices.robust_price.to_numpy()) >= prices.certified_revenue).all(),
    }
    if fit.design.options.all_features:
        truth = earned / base - 1
        outcome |= {"covered": gain.low <= truth <= gain.high, "gain": gain.estimate, "true gain": truth}
    return outcome


def rates(name, logs):
    kind, outcomes = KINDS[name], []
    for log in (kind.draw(name, run) for run in range(logs)):
        try:
            outcomes.append({"refused": False, **trial(kind, log)})
        except InputError:
            outcomes.append({"refused": True})
        if kind.wrong is not None:
            outcomes[-1]["caught"] = rejects(log, fitted(log, kind.wrong))
    return pd.DataFrame(outcomes).astype(float).mean()


if __name__ == "__main__":
    print(pd.DataFrame({name: rates(name, int(sys.argv[1])) for name in KINDS}).T.round(4).to_string())
