"""This project's own claims about its own policies. None is a theorem, and no regret bound is claimed."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from regretlab.evidence.crossings import measured_crossing
from regretlab.evidence.intervals import Interval, loss_ratio, mean, paired_ratio, share
from regretlab.evidence.rates import rate
from regretlab.evidence.runs import by_run, interval_in, per_group, split
from regretlab.evidence.verdicts import Claim, at_least, at_most

from ..common.audits import SOUND, TWICE
from ..common.pricing_rows import CLEARLY, audited, beats_flat_price
from ..common.yardsticks import FROZEN, ONE_CUBE, TUNED
from .plan import FAR_START, HOME, OURS, RIVALS, MarketChoice, Settings

RunsByKey = dict[tuple[str, str, float], pd.DataFrame]  # by KEYS
KEYS = ["market", "policy", "epsilon"]
SUMMARY = ["median", "mean", "worst", "beats_flat", "worst_excess", "misses_goal"]
GOAL = 3.0  # the most points of revenue that batched-central should lose beyond the middle price
COVERAGE = 0.95
OUR_OWN = "this project's own policy, tuned on linear-demand and other markets; no regret theorem is claimed"
NO_LEARNING = "the same policy with its model frozen, so that it probes around its first price"

_claim = partial(Claim, form="practical", departures=OUR_OWN)


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    """Losses are percentages of the best revenue."""
    lost = per_group(data["sales"], KEYS, mean, "lost", sort=True)
    flat = data["flat_prices"].groupby("market", sort=False).mean()
    made = {
        "lost": lost.assign(home=lost.market == HOME.label, horizon=settings.horizon),
        "flat": flat.reset_index(),
        "unseen-runs": (unseen := _unseen_runs(data)),
        "unseen": per_group(unseen, ["epsilon", "policy"], _summary, columns=SUMMARY),
        "audits": data["audits"],
    }
    growth = partial(_growth, flat=flat.flat[FAR_START.label])
    columns = [*Interval._fields, "break_even"]
    return made | {"growth": per_group(data["growth"], ["policy"], growth, columns=columns)}


def _unseen_runs(data: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each run beside the flat prices of its market. There are none if `random_epsilons` is empty."""
    runs = data.get("unseen_sales", pd.DataFrame(columns=["policy", "epsilon", "replicate", "lost"]))
    return runs.join(data["unseen_flat_prices"].set_index("replicate"), on="replicate")


def _summary(runs: pd.DataFrame) -> tuple[float, ...]:
    lost, excess = runs.lost, runs.lost - runs.middle
    beats_flat, misses_goal = (lost < runs.flat).mean(), (excess > GOAL).mean()
    return lost.median(), lost.mean(), lost.max(), beats_flat, excess.max(), misses_goal


def _growth(runs: pd.DataFrame, flat: float) -> tuple[float, ...]:
    """The exponent of regret in T, and the horizon from which the policy beats the best flat price."""
    horizons, lost = by_run(runs, "horizon", "lost")
    regrets = list((lost * horizons).T)
    return *rate(horizons, regrets), measured_crossing(horizons, lost.mean(axis=0), flat)


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    runs = split(data["sales"].set_index("replicate").sort_index(), KEYS)
    flat = split(data["flat_prices"], "market")
    yield from _at_home(runs, flat[HOME.label], settings)
    yield from _unseen(_unseen_runs(data), settings)
    if settings.held_out_epsilons:
        yield from _wrong_model(runs, settings)
    yield from _coverage(runs, settings)
    for (policy, epsilon), rows in data["audits"].groupby(["policy", "epsilon"]):
        yield _claim(
            claim="regretlab/batched-privacy",
            check=f"{policy}: log likelihood ratio of the most telling event in a release and prices, over ε",
            instance=f"one customer changes features and demand, ε = {epsilon:g}",
            **audited(interval_in(rows, flaw=SOUND), interval_in(rows, flaw=TWICE)),
            departures="this project's own policy",
        )


def _at_home(runs: RunsByKey, flat: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    """Here the middle price is the best flat one, so no miss of beating a flat price could be nearer."""
    for policy, epsilon in product(OURS, settings.judged()[:1]):
        row = beats_flat_price(policy, runs[HOME.label, policy, epsilon].lost, flat)
        yield _claim(**row, instance=_where(HOME.label, epsilon, settings), figure="frontier-revenue")
    strict, loose = min(settings.epsilons), max(settings.epsilons)

    def fall(policy: str) -> Interval:
        return loss_ratio(runs[HOME.label, policy, loose].lost, runs[HOME.label, policy, strict].lost)

    for policy in RIVALS if strict < loose else ():
        yield _claim(
            claim="regretlab/budget-buys-revenue",
            check=f"{policy}: regret at ε = {loose:g} over that at ε = {strict:g}",
            instance=f"{HOME.label}, T = {settings.horizon:,}",
            rule=at_most(CLEARLY),
            measured=fall(policy),
            control=fall(policy + FROZEN),
            near_miss=NO_LEARNING,
            figure="frontier-revenue",
        )


def _unseen(runs: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    """Every policy starts at the middle price. Intervals are over markets."""
    for epsilon, rows in split(runs, "epsilon").items():
        lost = rows.pivot(index="replicate", columns="policy", values="lost")
        middle = rows.groupby("replicate").middle.first()
        where = _where(f"{len(lost)} random markets that no tuning saw", epsilon, settings)
        claim = partial(_claim, instance=where, figure="frontier-markets")
        for policy, rival in RIVALS.items():
            better = min(lost[rival + TUNED], lost[rival + ONE_CUBE], key=pd.Series.mean)
            for name, against, its_loss, most in (
                ("beats-middle-price", "the middle price", middle, CLEARLY),
                (
                    "beats-tuned-search",
                    f"our {rival} on one cube, tuned or not, whichever is less",
                    better,
                    0.5,
                ),
            ):
                yield claim(
                    claim=f"regretlab/{name}",
                    check=f"{policy}: mean percent regret over that of {against}",
                    rule=at_most(most),
                    measured=paired_ratio(lost[policy], its_loss),
                    control=paired_ratio(lost[policy + FROZEN], its_loss),
                    near_miss=NO_LEARNING,
                )


def _wrong_model(runs: RunsByKey, settings: Settings) -> Iterator[Claim]:
    """At the loosest privacy, where noise explains least. A point of revenue is a loss worth knowing of."""
    epsilon = max(settings.held_out_epsilons)

    def excess(choice: MarketChoice) -> Interval:
        linear, free = (runs[choice.label, name, epsilon].lost for name in ("private-doo", "batched-central"))
        return mean((linear - free).dropna())

    for choice in dict.fromkeys(choice for choice in settings.held_out if choice.market == "curved"):
        yield _claim(
            claim="regretlab/cost-of-wrong-model",
            check="percent regret of private-doo minus that of batched-central",
            instance=_where(choice.label, epsilon, settings),
            rule=at_least(1.0),
            measured=excess(choice),
            control=excess(HOME),
            near_miss="the same two policies where demand is linear",
        )


def _coverage(runs: RunsByKey, settings: Settings) -> Iterator[Claim]:
    """A run's error is the least multiple of the radius at which all its sets hold θ, or 0 if it has none."""
    for choice, epsilon in settings.coverages():
        errors = runs[choice.label, "private-doo", epsilon].error.to_numpy()
        yield _claim(
            claim="regretlab/private-doo-coverage",
            check="share of runs in which every set holds θ",
            instance=_where(choice.label, epsilon, settings),
            rule=at_least(COVERAGE),
            measured=share(errors <= 1),
            control=share(errors <= 1 / 2),
            near_miss="half the radius",
            slack=1 / np.quantile(errors, COVERAGE) if errors.all() else np.nan,
            event=np.mean(errors > 0),
        )


def _where(market: str, epsilon: float, settings: Settings) -> str:
    return f"{market}, T = {settings.horizon:,}, ε = {epsilon:g}"
