"""How the batched policies' constants and the searches' margins fare against their multiples, as a table.

Each cell is the mean percent regret at ε = 1 and 10, with one run on each tuning market and the other
constants as they are. Our batched policies share their constants, so their cell is the mean of the two.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from pricing import HORIZON, Row, show
from regretlab.studies.common.yardsticks import TUNED_FACTORS, TUNED_Z, tuned

from regretlab import stream
from regretlab.catalogue.markets import POLICIES
from regretlab.extras.private.survey import TUNING, Tuning
from regretlab.extras.random_markets import random_market
from regretlab.pricing.policy import Policy
from regretlab.running.pricing import Experiment

MARKETS = [random_market(stream(0, "tuning", index)) for index in range(120)]
EPSILONS, FACTORS = (1, 10), (1 / 3, 2 / 3, 3 / 2, 3)
FACTOR_NAMES = "factor on c₁", "factor on c₁′", "factor on c₂"

Constants = tuple[float, ...]


def loss(policy: Policy, **settings: int) -> float:
    runs = (
        Experiment(market, policy, HORIZON, epsilon=epsilon, **settings).run(0, "tuning", index)
        for (index, market), epsilon in product(enumerate(MARKETS), EPSILONS)
    )
    return float(np.mean([run.percent_regret for run in runs]))


def batched_loss(constants: Constants) -> float:
    policies = POLICIES["batched-central"], POLICIES["batched-local"]
    changed = (replace(each, start=partial(each.start, tuning=Tuning(*constants))) for each in policies)
    return float(np.mean([loss(each) for each in changed]))


def central_loss(factors: Constants) -> float:
    return loss(tuned(POLICIES["central"], factors), cubes=1)


def local_loss(constants: Constants) -> float:
    return loss(tuned(POLICIES["local"], z=constants[0]), cubes=1)


def sweep(
    policy: str, names: tuple[str, ...], chosen: Constants, judge: Callable[[Constants], float]
) -> Iterator[Row]:
    as_chosen = judge(chosen)
    for place, (name, value) in enumerate(zip(names, chosen, strict=True)):
        others = (judge((*chosen[:place], factor * value, *chosen[place + 1 :])) for factor in FACTORS)
        yield policy, name, f"{value:g}", *(f"{lost:.2f}" for lost in (as_chosen, *others))


def rows() -> Iterator[Row]:
    yield "policy", "constant", "value", "loss", *(f"× {factor:.2g}" for factor in FACTORS)
    yield from sweep("batched", Tuning._fields, TUNING, batched_loss)
    yield from sweep("central", FACTOR_NAMES, TUNED_FACTORS, central_loss)
    yield from sweep("local", ("z",), (TUNED_Z,), local_loss)


if __name__ == "__main__":
    show(f"Mean percent regret on {len(MARKETS)} tuning markets, T = {HORIZON:,}", rows())
