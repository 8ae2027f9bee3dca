"""Steps of the proof that a calculation settles, with no sampling."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from regretlab.evidence.intervals import exactly
from regretlab.evidence.verdicts import EXACT, Claim, Form, at_most, equals
from regretlab.pricing.cubes import corner_of, side_for
from regretlab.pricing.markets import purchase
from regretlab.pricing.search import PRICES, margins
from regretlab.studies.pricing_proof import lemmas
from regretlab.studies.pricing_proof.cases import Case

_row = partial(Claim, control=EXACT, figure="pricing-proof-slack")


def constant_19() -> Iterator[Claim]:
    """EC.2's second line. Its ratio peaks where L steps up, so powers of two cover every T."""
    levels = np.arange(2, 62)
    log = math.log(2) * (1 + 3 * (levels - 1))
    ratio = (levels * (np.sqrt(levels) + np.sqrt(log)) * np.sqrt(8 * log) / (19 * log**2)).max()
    sensitivities: dict[Form, int] = {"printed": 2, "repaired": 4}
    for form, sensitivity in sensitivities.items():
        yield _row(
            "chen-miao-wang/lemma-ec1",
            "the Laplace tail bound of EC.2 over 19 ln²(2T³)/ε",
            "2 ≤ T ≤ 10^18",
            form,
            rule=at_most(1),
            measured=exactly(sensitivity * ratio),
            slack=1 / (sensitivity * ratio),
            departures="twice the printed node noise" if form == "repaired" else "",
        )


def cited_equation() -> Iterator[Claim]:
    """Lemma EC.3's proof cites EC.4. Put the revenue at the edge of what is cited, and add EC.3's noise."""
    rounds, revenue = 10**12, 0.25
    theory, count = margins(rounds, "theory", 1.0), rounds / PRICES
    noise = 2 * lemmas.noise_bound(theory)
    edges: dict[Form, float] = {
        "printed": rounds * lemmas.sum_bound(rounds, 1.0, theory),
        "repaired": count * lemmas.mean_bound(count, theory),
    }
    for form, edge in edges.items():
        error = (count * revenue + edge + noise) / (count - noise) - revenue
        yield _row(
            "chen-miao-wang/lemma-ec3-proof",
            "an error that the cited equation (EC.4; repaired, EC.5) allows, over the lemma's bound",
            "one cube, n = T = 10^12, f = 1/4, ε = 1",
            form,
            rule=at_most(1),
            measured=exactly(error / lemmas.noisy_mean_bound(count, theory)),
        )


def interval_width(epochs: pd.DataFrame) -> Iterator[Claim]:
    """The text before EC.14 calls δ_τ = (p̄ − p)(3/4)^(τ−1) the distance from ρ₁ to ρ₄."""
    delta = (epochs.highest - epochs.lowest).iloc[0] * 0.75 ** (epochs.epoch - 1)
    tops: dict[Form, pd.Series] = {"printed": epochs.fourth, "repaired": epochs.highest}
    for form, top in tops.items():
        yield _row(
            "chen-miao-wang/equation-ec14",
            "ρ₄ − ρ₁ (repaired, ρ₅ − ρ₁) over δ, in the last epoch of a run",
            epochs.case.iloc[0],
            form,
            rule=equals(1, 1e-9),
            measured=exactly(((top - epochs.lowest) / delta).iloc[-1]),
            figure="pricing-proof-epochs",
        )


def discretisation(case: Case) -> Claim:
    """EC.17's last term has a stated constant. C_p is the length of the best price's gradient."""
    d, side = case.dimension, side_for(case.cubes, case.dimension)
    linear_cube = case.market().linear_cube
    assert linear_cube is not None
    loss = max(linear_cube(corner_of(j, side, d), 1 / side).spread_loss for j in range(case.cubes))
    gradient = purchase.TASTE * case.price_unit / (2 * purchase.SLOPE * math.sqrt(d))
    ratio = loss / (case.curvature * gradient**2 * d / (2 * side**2))
    return _row(
        "chen-miao-wang/equation-ec17",
        "loss from one price in the worst cube, over C_H² C_p² d h²/2",
        case.label,
        "printed",
        rule=at_most(1),
        measured=exactly(ratio),
        slack=1 / ratio,
        figure="pricing-proof-split",
    )
