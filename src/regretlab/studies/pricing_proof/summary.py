"""The tables of the `pricing-proof` study."""

from typing import NamedTuple

import pandas as pd

from regretlab.evidence.intervals import mean
from regretlab.evidence.verdicts import Form
from regretlab.pricing.cubes import central_side
from regretlab.studies.pricing_proof.plan import Settings

PARTS = ("learning", "privacy", "discretisation")
LOUD = "node noise as large as Lemma EC.1's bound"
MISSTATED = "arrivals and demand misstated by 1%"
HASTY = "cuts with no margin"


class Step(NamedTuple):
    name: str
    claim: str
    form: Form
    failure: str
    control: str


_SUMS = "a revenue or count sum strays past EC.4"
_NOISY = "a noisy mean or count strays past its bound"
_PLACE = "a cube's best price leaves its interval"
_LENGTH = "an epoch ends on fewer customers than EC.12 says"
STEPS = {
    "noise": Step("Lemma EC.1", "lemma-ec1", "printed", "a tree's noise exceeds 19 ln²(2T³)/ε", LOUD),
    "sums_printed": Step("EC.4, printed", "lemma-ec2", "printed", _SUMS, MISSTATED),
    "sums": Step("EC.4, no stray 1/n", "lemma-ec2", "repaired", _SUMS, MISSTATED),
    "means": Step("EC.5", "lemma-ec2", "printed", "a mean revenue strays past EC.5", MISSTATED),
    "noisy_means_printed": Step("Lemma EC.3, four prices", "lemma-ec3", "printed", _NOISY, LOUD),
    "noisy_means": Step("Lemma EC.3, five prices", "lemma-ec3", "repaired", _NOISY, LOUD),
    "place_printed": Step("Corollary EC.1, up to ρ₄", "corollary-ec1", "printed", _PLACE, HASTY),
    "place": Step("Corollary EC.1, up to ρ₅", "corollary-ec1", "repaired", _PLACE, HASTY),
    "length_printed": Step("EC.12, printed", "equation-ec12", "printed", _LENGTH, HASTY),
    "length": Step("EC.12, C_H squared", "equation-ec12", "repaired", _LENGTH, HASTY),
    "epochs": Step("number of epochs", "equation-ec12", "printed", "a cube has over ln(C_H²T) epochs", HASTY),
}


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    ratios = data["steps"].melt(["case", "arm"], list(STEPS), "step", "ratio")
    ratios["step"] = ratios.step.map(lambda key: STEPS[key].name)
    slack = ratios.groupby(["case", "arm", "step"], sort=False).ratio.agg(["min", "median", "max", "count"])
    theorem = {
        m.label: central_side(settings.split_horizon, m.dimension) ** m.dimension
        for m in settings.split_markets
    }
    runs = data["split"].eval("total = learning + privacy + discretisation")
    parts = [
        (market, cubes, theorem[market], part, *mean(rows[part] / settings.split_horizon))
        for (market, cubes), rows in runs.groupby(["market", "cubes"])
        for part in (*PARTS, "total")
    ]
    split = pd.DataFrame(
        parts, columns=["market", "cubes", "theorem_cubes", "part", "estimate", "low", "high"]
    )
    return {
        "slack": slack.reset_index(),
        "narrowing": data["narrowing"].assign(
            curvature=settings.cases[0].curvature, horizon=settings.cases[0].horizon
        ),
        "split": split.assign(horizon=settings.split_horizon, epsilon=settings.split_epsilon),
    }
