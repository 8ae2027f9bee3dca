"""The frontier's plan, and the arithmetic behind its answers."""

import math

import numpy as np
import pandas as pd
import pytest

from regretlab.inputs import InputError, validated
from regretlab.studies.frontier.plan import HOME, Settings, tasks
from regretlab.studies.frontier.shard import Venue, linear_theta, sales
from regretlab.studies.frontier.summary import crossing, ratio

SMALL = {
    **{"horizon": 1000, "halvings": 1, "epsilons": [1], "held_out": [{"market": "curved"}], "covered": []},
    **{"held_out_epsilons": [1], "runs": 5, "rival_runs": 4, "target_runs": 6, "coverage_runs": 600},
    **{"audit_epsilon": 1, "audit_draws": 100},
}


@pytest.mark.parametrize(
    ("gains", "expected"), [([-1, 1, 2], 200), ([1, -1, 1], 800), ([1, 2, 3], 100), ([1, 2, -1], math.inf)]
)
def test_the_break_even_is_the_last_crossing(gains, expected):
    assert crossing([100, 400, 1600], np.array(gains)) == pytest.approx(expected)


def test_ratios_pair_runs_by_replicate():
    assert ratio(pd.Series([1.0, 3.0, 99.0]), pd.Series([6.0, 2.0], index=[1, 0])) == (0.5, 0.5, 0.5)


def test_the_true_coefficients_are_in_private_doos_units():
    theta = linear_theta(HOME.experiment("private-doo", 1).market(0))
    np.testing.assert_allclose(theta, np.array([0, 3, 3, -4]) / 11, atol=1e-12)


def test_flat_prices_lose_what_the_algebra_says():
    """On `purchase`, price p loses 0.6·E(p − p*)² of 0.6·E(p*²), with p* uniform on [1/2, 3/4]."""
    row = sales(0, 1.0, [(Venue(market="purchase").model_dump(), "batched-central", 60_000, range(1))]).iloc[
        0
    ]
    assert (row.flat, row.middle) == pytest.approx((100 / 76, 400 / 76), rel=0.02)


def test_no_run_is_simulated_twice():
    planned = [task.settings for task in tasks(Settings(**SMALL)) if task.function is sales]
    runs = [(*cell, run) for shard in planned for *cell, block in shard["cells"] for run in block]
    assert len(runs) == len(set(runs))
    assert sum(run[:3] == (HOME, "private-doo", 1000) for run in runs) == 600


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"held_out_epsilons": [3]}, "among the epsilons"),
        ({"held_out": [{"market": "linear-demand"}]}, "tuning market"),
        ({"held_out": [{"market": "curved", "dimension": 3}]}, "unknown setting 'dimension'"),
        ({"covered": [{"market": "curved"}]}, "no true θ"),
        ({"epsilons": [1, 0]}, "epsilons"),
    ],
)
def test_inconsistent_settings_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        validated(Settings, SMALL | change)
