"""The applications study: the simulated queue, and what each formula for its wait leads to."""

import numpy as np
import pytest

from regretlab.parametric.instances import make_instance
from regretlab.parametric.models import queue
from regretlab.studies.applications.claims import wait_claims
from regretlab.studies.applications.plan import cost_for_gap
from regretlab.studies.applications.shard import lindley, waits
from regretlab.studies.applications.summary import decisions


def test_lindley_by_hand():
    assert lindley(np.array([3.0, 2, 1, 4]), np.array([1.0, 1, 9, 1])).tolist() == [0, 2, 3, 0, 3]


def test_the_simulated_queue_tells_the_formulas_apart():
    found = list(wait_claims(waits(0, [6.0], 200_000, range(20))))
    assert [claim.verdict for claim in found] == ["supported"] + ["contradicted"] * 4
    assert found[0].control_outcome == "caught"


def test_prices_agree_with_a_grid_search():
    q = queue.second_task_share(make_instance("queue").theta)
    prices = np.linspace(4, 9, 50_001)
    rate = 20 - 2 * prices

    def best(share, use_variance=False):
        mean = 1 / 30 + share / 25
        spread = 1 / 900 + share * (2 - share) / 625 + (0 if use_variance else mean**2)
        return prices[np.argmax(rate * (prices - 20 * rate * spread / (2 * (1 - rate * mean))))]

    assert decisions().price.tolist() == pytest.approx([best(q), best(q, True), best(1 - q)], abs=1e-4)


def test_the_cost_gives_the_gap():
    q, cost = queue.second_task_share(make_instance("queue").theta), cost_for_gap(0.3)
    assert queue.profit(7, q, cost) - queue.profit(5, q, cost) == pytest.approx(0.3)
