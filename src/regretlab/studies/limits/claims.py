"""The paper claims none of these. They ask how far its guarantees reach."""

import math
from collections.abc import Iterator

import pandas as pd

from regretlab.evidence.intervals import bootstrap, exactly, share
from regretlab.evidence.verdicts import EXACT, Claim, Form, at_least, at_most
from regretlab.parametric.settings import MOST_ROUNDS
from regretlab.studies.limits.plan import Settings
from regretlab.studies.limits.sizes import HORIZONS
from regretlab.studies.limits.summary import crossings

OUTSIDE = "outside Assumption 1′, where the paper promises nothing; a short warm-up"
FORMS: dict[str, Form] = {"logdet": "practical", "paper": "repaired", "lemma4": "reconstructed"}
NOTICEABLE = 0.25  # a rise in regret that would matter beside the gaps between policies


def claims(data: dict[str, pd.DataFrame], settings: Settings) -> Iterator[Claim]:
    for row in crossings(data["sizes"]).itertuples():
        if row.usual or row.sigma == min(settings.sigmas):
            yield Claim(
                "regretlab/informative-bound",
                f"horizon from which the paper's regret bound beats the trivial one, at σ = {row.sigma:g}",
                row.instance,
                "repaired",
                at_most(HORIZONS[-1]),
                exactly(row.informative),
                EXACT,
                "limits-horizon",
                departures=f"counted as vacuous past {MOST_ROUNDS:.0e} rounds, the longest run that we allow",
                vacuous=row.informative > MOST_ROUNDS,
            )
    for (name, radius), runs in data["misspecified"].groupby(["instance", "radius"]):
        yield from robustness(name, radius, runs, settings)


def robustness(name: str, radius: str, runs: pd.DataFrame, settings: Settings) -> Iterator[Claim]:
    """For the heaviest tail and the mildest understatement. Regret is judged for the practical radius."""
    freedom, factor = min(settings.freedoms), min(settings.factors)
    truthful = runs[(runs.freedom == math.inf) & (runs.factor == 1)]
    conditions = {
        "robust-to-heavy-tails": (
            f"Student noise with {freedom:g} degrees of freedom",
            runs[runs.freedom == freedom],
        ),
        "robust-to-understated-sigma": (f"σ understated {factor:g} times", runs[runs.factor == factor]),
    }
    for claim, (condition, rows) in conditions.items():
        yield Claim(
            f"regretlab/{claim}",
            f"share of runs covered in every round, with {condition}",
            name,
            FORMS[radius],
            at_least(1 - settings.delta),
            share(rows.error <= 1),
            share(rows.error[1::2] <= rows.error[::2].median()),  # the even runs are the pilot
            "limits-noise",
            OUTSIDE,
            slack=1 / rows.error.quantile(1 - settings.delta),
        )
        if radius == "logdet":
            measured, control = (
                bootstrap(
                    lambda pairs: pairs[:, 0].mean() / pairs[:, 1].mean(),
                    list(zip(regret, truthful.regret, strict=True)),
                )
                for regret in (rows.regret, rows.uniform)
            )
            check = f"regret with {condition}, over that with Gaussian noise and the true σ"
            rule = at_most(1, NOTICEABLE)
            yield Claim(
                f"regretlab/{claim}",
                check,
                name,
                "practical",
                rule,
                measured,
                control,
                "limits-noise",
                OUTSIDE,
            )
