"""The project's own pricing policies, against their plain twins and known answers."""

import numpy as np
import pytest
from pricing import batched_twins as twins
from pricing.awkward_markets import AWKWARD, RARE_SALES
from scipy.optimize import minimize_scalar

from regretlab import stream
from regretlab.extras import curved_market
from regretlab.extras.private.noisy_regression import distances, new_estimates
from regretlab.extras.private.polynomials import evaluate, new_terms
from regretlab.extras.private.survey import CENTRE, SPREAD
from regretlab.extras.random_markets import random_market
from regretlab.pricing.engines import step
from regretlab.running.pricing import Experiment

OURS = ["batched-central", "batched-local", "private-doo", "private-greedy"]


def twin_of(policy, declared, horizon, epsilon, rng):
    if policy.startswith("private"):
        return twins.private_doo(declared, horizon, epsilon, policy == "private-doo", rng)
    privacy = twins.Central if policy == "batched-central" else twins.Local
    return twins.batched(declared, horizon, privacy(epsilon, rng))


@pytest.mark.parametrize("policy", OURS)
@pytest.mark.parametrize(
    ("name", "horizon", "epsilon", "settings"),
    [
        ("linear-demand", 4000, 1, {}),
        ("curved", 4000, 10, {}),
        ("purchase", 4000, 5, {"dimension": 3, "prices": (0.2, 1)}),
        (AWKWARD["two flags"], 12_000, 10, {}),  # long enough for slope terms, and for a prior to be regained
    ],
)
def test_every_price_is_the_twins(monkeypatch, policy, name, horizon, epsilon, settings):
    experiment = Experiment(name, policy, horizon, epsilon=epsilon, **settings)
    offered, score = [], step.score
    monkeypatch.setattr(step, "score", lambda *given: offered.append(given[-1]) or score(*given))
    experiment.run(3)

    market, (customers, noise) = experiment.market(3), experiment.streams(3)
    twin, prices = twin_of(policy, market.declared, horizon, epsilon, noise), []
    next(twin)
    for x, shock in zip(market.customers(customers, horizon), customers.random(horizon), strict=True):
        prices.append(twin.send(x))
        twin.send(np.clip(market.demand.draw(x, prices[-1], shock), *market.declared.demand))
    np.testing.assert_allclose(offered[0], prices, atol=1e-7)
    assert len(np.unique(np.round(prices, 6))) > 3


@pytest.mark.parametrize("policy", OURS)
@pytest.mark.parametrize("epsilon", [1e-9, 1e-3, 1e9])
@pytest.mark.parametrize("horizon", [1, 2, 3001])
def test_extreme_settings_give_a_finite_regret(policy, epsilon, horizon):
    outcome = Experiment("purchase", policy, horizon, epsilon=epsilon, dimension=10).run(0)
    assert 0 <= outcome.percent_regret <= 100


def test_without_noise_private_doo_finds_the_true_coefficients():
    """y spans [−0.6, 1.6], so a half-range of x, or of p, moves it by 0.3/1.1, or by −0.4/1.1."""
    _, state = Experiment("linear-demand", "private-doo", 20_000, epsilon=1e9).step(0)
    np.testing.assert_allclose(state.estimates.thetas[-1], np.array([0, 3, 3, -4]) / 11, atol=0.01)


def test_distances_are_in_each_releases_own_metric():
    estimates = new_estimates(np.zeros(2), np.ones(2), releases=2)
    estimates.covariances[2] = np.diag([9.0, 4.0])
    np.testing.assert_allclose(distances(estimates, np.array([3.0, 4.0])), [5, 5**0.5])


def test_the_terms_are_legendre_polynomials_from_the_smoothest():
    terms, values = new_terms(2, roughest=4), np.empty(8)
    assert terms.degrees.tolist() == [[0, 0], [1, 0], [0, 1], [2, 0], [0, 2], [3, 0], [1, 1], [0, 3]]
    evaluate(terms, np.array([0.75, 0.0]), values)
    assert values.tolist() == [1, 0.5, -1, -0.125, 1, -0.4375, -0.5, -1]


@pytest.mark.parametrize("market", AWKWARD)
@pytest.mark.parametrize(("policy", "most"), list(zip(OURS, [2, 12, 7, 7], strict=True)))
def test_awkward_features_cost_little(policy, most, market):
    """Steps that take the terms for orthogonal lose from a fifth to more than all of the revenue here."""
    experiment = Experiment(AWKWARD[market], policy, 62_500, epsilon=1)
    assert np.mean([experiment.run(0, run).percent_regret for run in range(6)]) < most


@pytest.mark.parametrize(("epsilon", "most"), [(1, 6.5), (10, 5)])
def test_rare_sales_are_neither_clipped_as_outliers_nor_fitted_as_features(epsilon, most):
    """With a width that clips the sales and with the first priors, this market loses 11%."""
    experiment = Experiment(RARE_SALES, "batched-central", 62_500, epsilon=epsilon)
    assert np.mean([experiment.run(0, run).percent_regret for run in range(12)]) < most


def test_the_survey_finds_the_centre_and_spread_of_a_flag():
    """A flag held by a fifth is the term ±1, with mean −0.6 and mean distance 0.8·0.4 + 0.2·1.6 from it."""
    survey = Experiment(AWKWARD["two flags"], "batched-central", 20_000, epsilon=10).step(0)[1].survey
    np.testing.assert_allclose(survey.model[[CENTRE, SPREAD], 1:3], [[-0.6] * 2, [0.64] * 2], atol=0.15)


@pytest.mark.parametrize("index", range(12))
def test_a_random_market_keeps_the_contract_of_any_market(index):
    market, rng = random_market(stream(0, "test", index)), stream(0)
    declared, (mean, draw, best_price) = market.declared, market.demand
    rows = market.customers(rng, 5)
    assert 0 <= rows[:, : declared.dimension].min() <= rows[:, : declared.dimension].max() <= 1
    for x in rows:
        best = best_price(x)
        assert best * mean(x, best) >= max(p * mean(x, p) for p in best * np.linspace(0, 3, 100))
        drawn = np.array([draw(x, best, shock) for shock in np.arange(0.5, 500) / 500])
        assert drawn.mean() == pytest.approx(mean(x, best), abs=0.002)
        assert 0 <= drawn.min() <= drawn.max() <= declared.demand[1]


@pytest.mark.parametrize("x", [(0, 0), (1, 0.5), (0.3, 0.9)])
def test_the_curved_markets_best_price_is_the_peak_of_its_revenue(x):
    found = minimize_scalar(lambda p: -p * curved_market.mean_demand(x, p), bounds=(0.5, 4), method="bounded")
    assert curved_market.best_price(x) == pytest.approx(found.x, abs=1e-4)
