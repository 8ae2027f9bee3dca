"""Rows on Cao & Gao's sets: which instances get one, whether it is the paper's, and which runs count."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from regretlab.catalogue.instances import make_instance
from regretlab.evidence.intervals import Interval, share
from regretlab.evidence.verdicts import Bound
from regretlab.parametric.model import Instance
from regretlab.parametric.oracle import contains
from regretlab.registry import label

from .hypotheses import ROUNDING, meets_assumption_3

ASYMPTOTIC = 0.03  # the χ² radius aims at its level exactly, where no interval can lie above the line
FITTED = ("REGULAR", "OUTSIDE")  # the outcomes that have an estimate
ALL_OF_THETA = "the radius at which the set holds all of Θ"
Hypotheses = dict[str, bool]


class Case(NamedTuple):
    label: str
    instance: Instance

    @property
    def is_file(self) -> bool:
        return bool(self.instance.model.files)

    @property
    def outside_the_paper(self) -> str:
        """Why no row on this case can test a statement of the paper, or nothing if one can."""
        if self.is_file:
            return "the constants come from the model's file, or from a sample of Θ"
        return "" if meets_assumption_3(self.instance) else "the model breaks Assumption 3"

    def filed(
        self, statement: str, own: str, runs: pd.DataFrame, *departures: str, also: Hypotheses | None = None
    ) -> dict[str, Any]:
        """Arguments of `Claim`: under the statement with its hypotheses, or else under our `own` name."""
        row = self.ours(own, runs, self.outside_the_paper, *departures) | {"form": "repaired"}
        if self.outside_the_paper:
            return row
        return row | {"claim": f"cao-gao/{statement}", "hypotheses": {**self._met(runs), **(also or {})}}

    def ours(self, name: str, runs: pd.DataFrame, *departures: str) -> dict[str, Any]:
        """Arguments of `Claim`, for a radius that is not the paper's."""
        named = {"claim": f"regretlab/{name}", "instance": self.label, "form": "practical"}
        return named | {"departures": "; ".join(filter(None, departures)), "event": runs.in_event.mean()}

    def _met(self, runs: pd.DataFrame) -> Hypotheses:
        instance, c = self.instance, self.instance.constants
        secants = "at sampled actions and points of Θ" if c.hessian_f else "since f is linear and φ′ ≥ α"
        met = {
            "the noise is σ-sub-Gaussian": instance.noise.sigma <= c.sigma,
            "Θ holds θ*": bool(contains(instance.region, instance.theta)),
            "‖∇f‖ ≤ κ_f on every design": not (runs.longest_gradient > c.kappa_f + ROUNDING).any(),
            f"Assumption 3, {secants}": meets_assumption_3(instance),
        }
        if c.hessian_f and "floored" in runs:  # on an adaptive design it is part of the event instead
            met["λ_min(V(θ)) ≥ λ₀ at sampled points of Θ"] = bool(runs.floored[runs.in_event].all())
        return met


def labelled(names: Iterable[str | Path]) -> dict[str, str | Path]:
    """Each instance once, by its label. Files that would share a label go by their paths."""
    distinct = list(dict.fromkeys(names))
    labels = [label(name) for name in distinct]
    return {label(name) if labels.count(label(name)) == 1 else str(name): name for name in distinct}


def one_of_each(names: Iterable[str | Path], kind: Callable[[Instance], Hashable]) -> Iterator[Case]:
    """Every user's file, and the first built-in of each kind, since the others would repeat its fact.

    A model inside the paper's hypotheses is never of one kind with a model outside them.
    """
    seen: set[Hashable] = set()
    for called, name in labelled(names).items():
        case = Case(called, make_instance(name))
        key = called if case.is_file else (kind(case.instance), case.outside_the_paper)
        if key not in seen:
            seen.add(key)
            yield case


def holds(runs: pd.DataFrame, is_true: pd.Series) -> Interval:
    """The share of runs with no failure. A run outside the statement's event is not a failure."""
    return share(is_true.astype(bool) | ~runs.in_event)


def against_all_of_theta(runs: pd.DataFrame) -> Bound:
    """Medians over the runs, which unlike extremes barely move with the seed."""
    counted = runs[runs.in_event]
    return Bound(counted.rho.median(), counted.trivial.median(), ALL_OF_THETA)


def outcomes(fits: pd.DataFrame) -> pd.DataFrame:
    """How many data sets ended in each way, from a row per data set."""
    counts = fits.groupby(["instance", "n"], sort=False).outcome.value_counts().unstack(fill_value=0)
    ordered = counts.reindex(columns=[*FITTED, "SINGULAR", "NO_ROOT"], fill_value=0)
    return ordered.rename(columns=str.lower).reset_index()
