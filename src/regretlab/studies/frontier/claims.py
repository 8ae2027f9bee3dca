"""This project's own claims about its own policies. None is a theorem, and no regret bound is claimed."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, exactly, mean, share
from regretlab.evidence.verdicts import Claim, at_least, at_most
from regretlab.studies.frontier.audits import SOUND
from regretlab.studies.frontier.plan import HOME, OURS, PAPERS, TARGET_HORIZON, TARGETS, Settings
from regretlab.studies.frontier.shard import PLACEBO
from regretlab.studies.frontier.summary import RIVALS, Sales, ratio

CLEARLY, HALF = 0.9, 0.5  # to beat a rival clearly is to lose at least a tenth less
COVERAGE = 0.95
PILOT_SHARE = 0.1  # of the runs, set aside to give the control its radius

_claim = partial(
    Claim, form="practical", departures="this project's own policy; no regret theorem is claimed"
)


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    sales = Sales(data, settings)
    for rows in (_targets, _tradeoff, _held_out, _coverage, _greedy, _wrong_model):
        yield from rows(sales, settings)
    yield from _privacy(data["audits"])


def _home(epsilon: float, settings: Settings) -> str:
    return f"{HOME.label}, T = {settings.horizon:,}, ε = {epsilon:g}"


def _targets(sales: Sales, settings: Settings) -> Iterator[Claim]:
    for policy, epsilon in settings.targets():
        yield _claim(
            "regretlab/regret-target",
            f"{policy}: mean percent regret (control: its placebo)",
            _home(epsilon, settings),
            rule=at_most(TARGETS[policy][epsilon]),
            measured=mean(sales.of(HOME, policy, epsilon).lost),
            control=mean(sales.of(HOME, policy + PLACEBO, epsilon).lost),
            figure="frontier-revenue",
            asymptotic=settings.horizon >= TARGET_HORIZON,  # the targets say nothing of a smaller seller
        )
        yield _claim(
            "regretlab/break-even",
            f"{policy}: customers needed to beat the best flat price (control: its placebo)",
            f"{HOME.label}, ε = {epsilon:g}",
            rule=at_most(settings.horizon),
            measured=sales.break_even(policy, epsilon, settings.horizons()),
            control=sales.break_even(policy + PLACEBO, epsilon, [settings.horizon]),
            figure="frontier-customers",
            asymptotic=settings.horizon >= TARGET_HORIZON,
        )


def _tradeoff(sales: Sales, settings: Settings) -> Iterator[Claim]:
    strict, loose = min(settings.epsilons), max(settings.epsilons)

    def fall(policy: str) -> Interval:
        return ratio(sales.of(HOME, policy, loose).lost, sales.of(HOME, policy, strict).lost)

    for policy in OURS if strict < loose else ():
        yield _claim(
            "regretlab/revenue-frontier",
            f"{policy}: regret at ε = {loose:g} over that at ε = {strict:g} (control: no privacy)",
            f"{HOME.label}, T = {settings.horizon:,}",
            rule=at_most(CLEARLY),
            measured=fall(policy),
            control=fall("quadrisection"),
            figure="frontier-revenue",
        )


def _worst(intervals: Iterable[Interval]) -> Interval:
    """It is below a line only if every interval is, and above it if any one is."""
    return Interval(*np.max(list(intervals), axis=0).tolist())


def _held_out(sales: Sales, settings: Settings) -> Iterator[Claim]:
    """The control is the placebo, moved on by one run so that it is never compared with itself."""
    epsilons = settings.held_out_epsilons if settings.held_out else []
    for policy, epsilon, rival in product(PAPERS, epsilons, RIVALS):
        measured, control = [], []
        for venue in settings.held_out:
            against = sales.rival(venue, policy, epsilon, rival)
            measured.append(ratio(sales.of(venue, policy, epsilon).lost, against))
            control.append(ratio(sales.of(venue, policy + PLACEBO, epsilon).lost.shift(1), against))
        is_paper = rival == RIVALS[-1]
        yield _claim(
            "regretlab/held-out-markets",
            f"{policy}: regret over that of {PAPERS[policy] if is_paper else rival} (control: a placebo)",
            f"the worst held-out market, T = {settings.horizon:,}, ε = {epsilon:g}",
            rule=at_most(HALF if is_paper else CLEARLY),
            measured=_worst(measured),
            control=_worst(control),
            figure="frontier-held-out",
        )


def _coverage(sales: Sales, settings: Settings) -> Iterator[Claim]:
    for venue, epsilon in dict.fromkeys(settings.coverages()):
        errors = sales.of(venue, "private-doo", epsilon).error.to_numpy()
        pilot, rest = np.split(errors, [max(round(PILOT_SHARE * len(errors)), 1)])
        yield _claim(
            "regretlab/private-doo-coverage",
            "share of runs in which every set holds θ (control: a radius at a pilot's median error)",
            f"{venue.label}, T = {settings.horizon:,}, ε = {epsilon:g}",
            rule=at_least(COVERAGE),
            measured=share(errors <= 1),
            control=share(rest <= np.median(pilot)),
            slack=1 / np.quantile(errors, COVERAGE) if errors.all() else np.nan,
            vacuous=not errors.any(),  # no batch ended, so there is no set
            figure="frontier-promises",
        )


def _greedy(sales: Sales, settings: Settings) -> Iterator[Claim]:
    for epsilon in (epsilon for policy, epsilon in settings.targets() if policy == "private-doo"):
        optimist, greedy = (sales.of(HOME, name, epsilon).lost for name in ("private-doo", "private-greedy"))
        yield _claim(
            "regretlab/cost-of-optimism",
            "percent regret of private-doo minus that of private-greedy (control: a clairvoyant seller's)",
            _home(epsilon, settings),
            rule=at_least(0.0),
            measured=mean((optimist - greedy).dropna()),
            control=mean(0 - greedy),
            figure="frontier-revenue",
        )


def _wrong_model(sales: Sales, settings: Settings) -> Iterator[Claim]:
    """At the loosest privacy, where noise explains least. A point of revenue is a loss worth knowing of."""
    curved = dict.fromkeys(venue for venue in settings.held_out if venue.market == "curved")
    for venue, epsilon in product(curved, sorted(settings.held_out_epsilons)[-1:]):
        wrong, right = (
            (
                sales.of(at, "private-doo", epsilon).lost - sales.of(at, "batched-central", epsilon).lost
            ).dropna()
            for at in (venue, HOME)
        )
        yield _claim(
            "regretlab/cost-of-wrong-model",
            "percent regret of private-doo minus that of batched-central (control: where demand is linear)",
            f"{venue.label}, T = {settings.horizon:,}, ε = {epsilon:g}",
            rule=at_least(1.0),
            measured=mean(wrong),
            control=mean(right),
            figure="frontier-held-out",
        )


def _privacy(audits: pd.DataFrame) -> Iterator[Claim]:
    for (policy, epsilon), rows in audits.groupby(["policy", "epsilon"]):
        bounds = rows.set_index("flaw").bound
        for flaw in bounds.index.drop(SOUND):
            yield _claim(
                "regretlab/batched-privacy",
                f"{policy}: audited lower bound on ε from a release and later prices (control: {flaw})",
                f"one customer changes features and demand, ε = {epsilon:g}",
                rule=at_most(epsilon),
                measured=exactly(bounds[SOUND]),
                control=exactly(bounds[flaw]),
                figure="frontier-promises",
            )
