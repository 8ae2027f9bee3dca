"""Corollaries 1 and 2 of Cao & Gao, and what the robust decision costs."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import Interval, share
from regretlab.evidence.rates import has_settled, rate
from regretlab.evidence.verdicts import Claim, Form, at_least, at_most, equals
from regretlab.studies.robust.plan import Settings
from regretlab.studies.robust.samples import DELTA
from regretlab.studies.robust.summary import with_estimate

ASYMPTOTIC = 0.03  # what a large-sample radius may lose in coverage
RATE_TOLERANCE = 0.1  # a fifth of the way from −1/2 to no convergence
Event = Callable[[pd.DataFrame], pd.Series]


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    for instance, runs in data["decisions"].groupby("instance", sort=False):
        evidence = Evidence(str(instance), runs)
        yield from evidence.corollary_1()
        yield from evidence.corollary_2()
        yield from evidence.rates()


class Evidence:
    """One instance's data sets. Shares pool all sizes, whose noises are independent."""

    def __init__(self, instance: str, runs: pd.DataFrame) -> None:
        fitted = with_estimate(runs)
        self.instance, self.exact, self.trivial = instance, runs.exact.all(), runs.reward_bound.max()
        self.by_radius = dict(list(fitted.groupby("radius")))
        self.largest = self.by_radius["paper"].query("n == n.max()")
        self.remarks = [f"{len(runs) - len(fitted)} data sets with no estimate left out"] * (
            len(fitted) < len(runs)
        )

    def corollary_1(self) -> Iterator[Claim]:
        top, some = self.largest, "where the actions are a continuum, a sample stands for them"
        printed = {
            "slack": top.rho.mean() / top.needed.quantile(1 - DELTA),
            "vacuous": top.width.mean() >= self.trivial,
        }
        claim = partial(self._share, "cao-gao/corollary-1", control="median", figure="robust-bounds")
        kind = "exact" if self.exact else "linearised"
        check = f"share of data sets whose {kind} bounds hold every action's reward"
        if self.exact:
            yield claim(check, "printed", lambda runs: runs.covered, [some], **printed)
        yield claim(check, "practical", lambda runs: runs.covered, [some])
        check = "share of data sets whose linearised bounds, widened by h_r ϱ², hold every action's reward"
        yield claim(check, "printed", lambda runs: runs.covered_with_margin, [some], **printed)

    def corollary_2(self) -> Iterator[Claim]:
        top, sampled = self.largest, "κ_r is the largest gradient at sampled points of Θ"
        claim = partial(self._share, "cao-gao/corollary-2", control="zero", figure="robust-certificate")
        loose = {
            "slack": top.allowance.mean() / top.gap.mean(),
            "vacuous": top.allowance.mean() >= self.trivial,
        }
        kind = "robust" if self.exact else "linearised robust"
        check = f"share of data sets whose {kind} value is at most the best reward"
        yield claim(check, "practical", lambda runs: runs.gap >= 0, [])
        if self.exact:
            yield claim(
                check, "printed", lambda runs: runs.gap >= 0, [], vacuous=top.gap.mean() >= self.trivial
            )
            check = "share of data sets whose best reward is at most the robust value plus 2κ_r ϱ"
            yield claim(check, "printed", lambda runs: runs.gap <= runs.allowance, [sampled], **loose)
        yield claim(
            "share of data sets whose best reward lies in the linearised interval of (13)",
            "reconstructed",
            lambda runs: runs.linearised_gap.between(-runs.margin, runs.allowance + runs.margin),
            [sampled, "the second-order constant of (13) is read as h_r"],
            **loose,
        )

    def rates(self) -> Iterator[Claim]:
        """The paper's rate is for the interval's length. The gap inside it may shrink later, as a wide set
        can reach a floor of the reward."""
        for radius, column, quantity, rule in (
            ("paper", "allowance", "the interval's length 2κ_r ϱ", at_most(-0.5, RATE_TOLERANCE)),
            ("chi2", "gap", "the best reward less the robust value", equals(-0.5, RATE_TOLERANCE)),
        ):
            sizes, gaps = samples_by_size(self.by_radius[radius], column)
            yield Claim(
                "cao-gao/corollary-2",
                f"exponent in n of {quantity}",
                self.instance,
                "printed" if radius == "paper" else "practical",
                rule,
                rate(sizes, gaps),
                without_growth(sizes, gaps),
                "robust-certificate",
                self._departures(radius, ["one design at each size"] + ["linearised"] * (not self.exact)),
                asymptotic=len(sizes) > 2 and has_settled(sizes, gaps, RATE_TOLERANCE),
            )
        sizes, losses = samples_by_size(self.by_radius["chi2"], "loss")
        if all(np.count_nonzero(sample) > sample.size / 4 for sample in losses):  # or it is mostly zero
            yield Claim(
                "regretlab/robust-loss",
                "exponent in n of the robust decision's true loss",
                self.instance,
                "practical",
                at_most(-1, 2 * RATE_TOLERANCE),  # the loss is the square of an error of order n^(−1/2)
                rate(sizes, losses),
                without_growth(sizes, losses),
                "robust-loss",
                self._departures("chi2", []),
            )

    def _share(
        self,
        claim: str,
        check: str,
        form: Form,
        event: Event,
        remarks: list[str],
        control: str,
        figure: str,
        slack: float = np.nan,
        vacuous: bool = False,
    ) -> Claim:
        radius, tolerance = ("chi2", ASYMPTOTIC) if form == "practical" else ("paper", 0.0)
        measured, broken = (share(event(self.by_radius[name])) for name in (radius, control))
        rule, departures = at_least(1 - DELTA, tolerance), self._departures(radius, remarks)
        return Claim(
            claim, check, self.instance, form, rule, measured, broken, figure, departures, slack, vacuous
        )

    def _departures(self, radius: str, remarks: list[str]) -> str:
        return "; ".join(["χ² radius with the Fisher matrix"] * (radius == "chi2") + remarks + self.remarks)


def samples_by_size(runs: pd.DataFrame, column: str) -> tuple[list[int], list[np.ndarray]]:
    groups = runs.groupby("n")[column]
    return list(groups.size().index), [values.to_numpy() for _, values in groups]


def without_growth(sizes: list[int], samples: list[np.ndarray]) -> Interval:
    """The control for a rate: an analyst who keeps to the smallest sample, however much there is."""
    return rate(sizes, [samples[0]] * len(sizes))
