"""Regret curves, exponents, the horizons at which things change, and the two engines side by side."""

import math
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import CONFIDENCE, Interval, bootstrap, mean
from regretlab.evidence.rates import slope
from regretlab.pricing.search import margins
from regretlab.studies.exponents.plan import Settings
from regretlab.studies.exponents.rates import fits, predicted_in_horizon
from regretlab.studies.exponents.shard import NEVER

STARTED = 0.8  # a policy has started to learn once it loses at most this share of what never cutting loses
NEARLY_FREE = 1.25  # central's regret over that without privacy


def ratio(numerator: pd.Series, denominator: pd.Series) -> Interval:
    """Of the means of two independent samples."""
    return bootstrap(lambda above, below: above.mean() / below.mean(), numerator, denominator)


def distribution_gap(one: pd.DataFrame, other: pd.DataFrame) -> Interval:
    """The larger Kolmogorov distance, of the cuts or of the final price, in Smirnov's band for two tests."""
    gap = 0.0
    for column in ("cuts", "price"):
        points = np.union1d(one[column], other[column])
        below = [np.sort(runs[column]).searchsorted(points, "right") / len(runs) for runs in (one, other)]
        gap = max(gap, float(np.abs(below[0] - below[1]).max()))
    margin = math.sqrt(math.log(4 / (1 - CONFIDENCE)) / 2 * (1 / len(one) + 1 / len(other)))
    return Interval(gap, max(gap - margin, 0.0), min(gap + margin, 1.0))


def stays_below_from(values: pd.Series, line: float) -> float:
    """The size from which the values stay at or below the line, interpolated on log axes; ∞ if none."""
    above = np.flatnonzero(values.to_numpy() > line)
    if not len(above):
        return float(values.index[0])
    if above[-1] == len(values) - 1:
        return math.inf
    pair = values.iloc[above[-1] : above[-1] + 2].iloc[::-1]
    return math.exp(np.interp(math.log(line), np.log(pair), np.log(pair.index.to_numpy(float))))


def tables(data: Mapping[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    runs = data["leaps"]
    keys = ["policy", "dimension", "epsilon", "horizon"]
    never = runs[runs.policy == NEVER]
    best = never.groupby(["dimension", "horizon"]).best_revenue.mean()
    flat = (100 * never.discretisation / never.best_revenue).groupby(never.dimension).mean()  # one cube
    curves = pd.DataFrame(
        [(*key, *mean(100 * group.regret / best[key[1], key[3]])) for key, group in runs.groupby(keys)],
        columns=[*keys, *Interval._fields],
    )
    exponents = pd.DataFrame(
        [
            (*fit[:4], fit.sizes[0], fit.sizes[-1], fit.learnt, *fit.exponent())
            for fit in fits(runs, settings)
        ],
        columns=["policy", "variable", "dimension", "predicted", "from", "to", "learnt", *Interval._fields],
    )
    engines = data["engines"]
    return {
        "curves": curves,
        "flat": flat.rename("lost").reset_index(),
        "exponents": exponents,
        "slopes": pd.DataFrame(_slopes(runs[runs.epsilon == settings.epsilon])),
        "epochs": pd.DataFrame(_epochs(runs, settings)),
        "markups": pd.DataFrame(_markups(runs)),
        "thresholds": pd.DataFrame(_thresholds(curves)),
        "prices": pd.DataFrame(_price_laws(engines)),
        "engines": pd.DataFrame(_engines(engines)),
        "schedules": pd.DataFrame(_schedules(data["schedules"])),
    }


def _slopes(runs: pd.DataFrame) -> Iterator[dict]:
    """The exponent between neighbouring horizons, with the delta method's interval."""
    for (policy, d), rows in runs[runs.policy != NEVER].groupby(["policy", "dimension"]):
        wide = rows.pivot(index="replicate", columns="horizon", values="regret")
        for i in range(wide.shape[1] - 1):
            pair = wide.iloc[:, i : i + 2]
            short, long = pair.columns.to_numpy(float)
            influence = np.diff(pair / pair.mean()).ravel() / math.log(long / short)
            yield {
                **{"policy": policy, "dimension": d, "horizon": math.sqrt(short * long)},
                "predicted": predicted_in_horizon(policy, d),
                **mean(slope([short, long], pair.mean()) + influence)._asdict(),
            }


def _epochs(runs: pd.DataFrame, settings: Settings) -> Iterator[dict]:
    """The exponents in T of the factors by which the proof pays for privacy: c₁′ in each epoch (EC.15)."""
    late = runs[(runs.epsilon == settings.epsilon) & (runs.horizon >= settings.fit_from)]
    for d, rows in late[late.policy == "central"].groupby("dimension"):
        epochs = rows.groupby("horizon").cuts.mean() + 1
        noise = [margins(int(horizon), "theory", settings.epsilon).noise for horizon in epochs.index]
        yield {
            **{"dimension": d, "fewest": epochs.iloc[0], "most": epochs.iloc[-1]},
            **{"epochs": slope(epochs.index, epochs), "margin": slope(epochs.index, noise)},
        }


def _markups(runs: pd.DataFrame) -> Iterator[dict]:
    """Central's regret over that without privacy, on the same cubes, wherever it has a curve in T."""
    plain = runs[runs.policy == "quadrisection"].set_index(["dimension", "horizon", "replicate"]).regret
    central = runs[runs.policy == "central"].join(plain.rename("plain"), on=plain.index.names)
    curves = central[central.groupby(["dimension", "epsilon"]).horizon.transform("nunique") > 1]
    for (d, epsilon, horizon), rows in curves.groupby(["dimension", "epsilon", "horizon"]):
        markup = rows.regret.mean() / rows.plain.mean()
        yield {
            **{"dimension": d, "epsilon": epsilon, "horizon": horizon, "nearly_free": NEARLY_FREE},
            **mean(markup + (rows.regret - markup * rows.plain) / rows.plain.mean())._asdict(),
        }


def _thresholds(curves: pd.DataFrame) -> Iterator[dict]:
    lost = {key: rows.set_index("horizon").estimate for key, rows in curves.groupby(["policy", "dimension"])}
    for (policy, d, epsilon), rows in curves[curves.policy != NEVER].groupby(
        ["policy", "dimension", "epsilon"]
    ):
        own = rows.set_index("horizon").estimate
        markup = (own / lost["quadrisection", d]).dropna()
        whole = len(own) > 1
        yield {
            **{"policy": policy, "dimension": d, "epsilon": epsilon},
            "starts_to_learn": stays_below_from(own / lost[NEVER, d], STARTED) if whole else math.nan,
            "nearly_free": stays_below_from(markup, NEARLY_FREE)
            if whole and policy == "central"
            else math.nan,
            "final_markup": markup.iloc[-1],
        }


def _price_laws(engines: pd.DataFrame) -> Iterator[dict]:
    prices = np.linspace(0, 1, 201)
    for (policy, engine), runs in engines.groupby(["policy", "engine"]):
        for price, below in zip(prices, np.sort(runs.price).searchsorted(prices, "right"), strict=True):
            yield {"policy": policy, "engine": engine, "price": price, "share": below / len(runs)}


def _engines(engines: pd.DataFrame) -> Iterator[dict]:
    for (policy, engine), runs in engines.groupby(["policy", "engine"]):
        step = engines[(engines.policy == policy) & (engines.engine == "step")]
        yield {
            **{"policy": policy, "engine": engine, "runs": len(runs), "cuts": runs.cuts.mean()},
            "gap": distribution_gap(runs, step).estimate,
            **mean(runs.regret / step.regret.mean())._asdict(),
        }


def _schedules(runs: pd.DataFrame) -> Iterator[dict]:
    """Regret over that of the finest schedule, on the same cubes."""
    for policy, rows in runs.groupby("policy"):
        wide = rows.pivot(index="replicate", columns="test_growth", values="regret")
        finest = wide.iloc[:, 0]
        for growth in wide:
            yield {
                "policy": policy,
                "growth": growth,
                **mean(1 + (wide[growth] - finest) / finest.mean())._asdict(),
            }
