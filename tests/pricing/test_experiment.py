"""Mean regret in a market: its answers and its refusals."""

import pytest

from regretlab.inputs import InputError
from regretlab.running.mean_regret import mean_regret
from regretlab.running.pricing import Experiment


def run(market="purchase", policy="central", horizon=100, runs=1, **settings):
    return mean_regret(market, policy, horizon, settings, 0, range(runs))


def test_never_cutting_on_linear_demand():
    """The five prices earn 0.85 of the best revenue 1.325."""
    result = run("linear-demand", "quadrisection", 70_000, runs=3, placebo="true")
    assert result["percent_regret"] == pytest.approx(100 * 0.475 / 1.325, abs=0.2)
    assert result["regret"] == pytest.approx(0.475 * 70_000, abs=5 * result["regret_se"] + 50)
    assert result["warmup_regret"] == 0


def test_one_run_has_no_standard_error_and_repeats():
    assert run()["regret_se"] is None
    assert run()["regret"] == run(horizon="1e2", epsilon="1e0")["regret"]


def test_policies_share_customers_and_seeds_do_not():
    def best(policy, seed):
        return Experiment("hard", policy, 500).run(seed).best_revenue

    assert best("central", 0) == best("local", 0) != best("local", 1)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"market": "purchases"}, "did you mean 'purchase'"),
        ({"policy": "doo"}, "unknown pricing policy"),
        ({"epsilom": 1}, "did you mean 'epsilon'"),
        ({"epsilon": 0}, "epsilon"),
        ({"epsilon": "nan"}, "epsilon"),
        ({"prices": [0.9, 0.1]}, "low < high"),
        ({"prices": [0, 2]}, "prices"),
        ({"dimension": 2, "cubes": 10}, "9 or 16"),
        ({"cubes": "1e12"}, "cubes"),
        ({"horizon": 10**12}, "engine=leap"),
        ({"horizon": 10**9, "cubes": 1000}, "horizon × cubes"),
        ({"horizon": 10**34 + 1, "engine": "leap"}, r"horizon: should be from 1 to 10\^34"),
        ({"horizon": 10**34, "engine": "leap", "cubes": 9999}, r"10\^30 customers for each cube"),
        ({"market": "linear-demand", "engine": "leap"}, "purchase and hard"),
        ({"dimension": 4, "engine": "leap"}, "dimension"),
        ({"prices": [0, 0.6], "engine": "leap"}, "prices"),
        ({"test_growth": 0, "engine": "leap"}, "test_growth"),
        ({"market": "hard", "dimension": 3, "epsilon": 1e6, "horizon": 10**18, "engine": "leap"}, "epsilon"),
    ],
)
def test_bad_input_is_refused_by_name(settings, message):
    with pytest.raises(InputError, match=message):
        run(**settings)
