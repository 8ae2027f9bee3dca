"""Whether the likelihood set holds θ* along a run, and how much smaller it could have been."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray as Array

from regretlab.compiled import lean
from regretlab.evidence.intervals import Interval, share
from regretlab.evidence.verdicts import Claim, at_least
from regretlab.extras.likelihood import sequence
from regretlab.extras.likelihood.policies import LIKELIHOOD
from regretlab.extras.likelihood.search import fit
from regretlab.extras.likelihood.sequence import Sequence
from regretlab.parametric.model import Instance, Model
from regretlab.parametric.numerics.entry import compiled_for
from regretlab.parametric.oracle import Knowledge
from regretlab.parametric.schedules import Schedule, for_machine, schedule_for
from regretlab.parametric.simulator import Trace

from .data_sets import radius_holding
from .filing import ASYMPTOTIC

TRUE, LEVEL, PEEKING, LEAST = range(4)  # the loss of θ*, two levels for it, and the least loss in Θ


def along(instance: Instance, trace: Trace, delta: float) -> dict[str, Any]:
    """A row for one run. As for an ellipsoid, a radius is the root of twice a loss above the least.

    A miss is looked for after every observation. The least loss is found only when the set is renewed, so
    `ratio` may be a little too small where it is below 1.
    """
    size, own = trace.responses.size, Sequence.of(instance)
    plan, known = for_machine(schedule_for(instance, 1, delta=delta)), Knowledge.initial(instance, size)
    losses, observed = np.full((size, 4), np.nan), (trace.contexts, trace.actions, trace.responses)
    replay = compiled_for(_replay, replace(instance.model, method=LIKELIHOOD))
    replay(plan, known, own, np.array(instance.theta, float), *observed, losses)
    true, level, peeking, least = losses.T
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = np.sqrt(np.maximum(true - least, 0) / np.maximum(level - least, 0))
    worst = np.nanmax(ratios, initial=0.0)
    return {
        "in_event": True,
        "ratio": worst if (true <= level).all() else max(worst, math.nextafter(1, 2)),
        "last_ratio": ratios[-1],
        "rho": math.sqrt(2 * max(level[-1] - least[-1], 0)),
        "trivial": radius_holding(instance.region, own.best.theta, own.best.matrix),
        "peeking_covers": (true <= peeking).all(),
    }


@lean
def _replay(
    model: Model,
    plan: Schedule,
    known: Knowledge,
    own: Sequence,
    theta: Array,
    x: Array,
    a: Array,
    y: Array,
    losses: Array,
) -> None:
    true, peeked = 0.0, 0.0
    for i in range(y.size):
        renewals = own.renewals[0]
        sequence.observe(model, plan, known, own, x[i], a[i], y[i])
        f = model.predictor(theta, x[i], a[i])
        true += model.link.cumulant(f) - y[i] * f
        f, spread = sequence.forecast(model, known, x[i], a[i])  # from an estimate that has now seen y
        peeked += sequence.forecast_loss(model.link, plan.terms.dispersion, f, spread, y[i])
        losses[i, TRUE], losses[i, LEVEL] = true, sequence.level(plan, own)
        losses[i, PEEKING] = losses[i, LEVEL] - own.forecast_loss[0] + peeked
        if own.renewals[0] > renewals or i == y.size - 1:
            fit(model, sequence.data_of(known), own.search, 0.0, own.best)
            losses[i, LEAST] = own.best.loss[0]


def coverage_claim(groups: list[pd.DataFrame], delta: float, **filed: Any) -> Claim:
    """In the worst of these groups of runs. Ville's inequality is all but tight, hence the tolerance."""
    return Claim(
        claim="regretlab/likelihood-set",
        form="practical",
        rule=at_least(1 - delta, ASYMPTOTIC),
        measured=Interval(*np.min([share(runs.ratio <= 1) for runs in groups], axis=0).tolist()),
        control=max(share(runs.peeking_covers) for runs in groups),
        near_miss="the same set with a forecast that has seen the response",
        slack=max(1 / runs.ratio.quantile(1 - delta, "higher") for runs in groups),
        **filed,
    )
