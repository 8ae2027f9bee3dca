"""Each sampler against its law, and each ε against OpenDP."""

import numpy as np
import opendp.prelude as dp
import pytest
from scipy import stats

from regretlab.compiled import jit
from regretlab.pricing.mechanisms import (
    aggregate,
    laplace_sum,
    local_report,
    new_trees,
    report_epsilon,
    tree_epsilon,
)
from regretlab.pricing.policies import TREE_SENSITIVITY
from regretlab.running.pricing import Experiment

DRAWS = 20_000
UNLIKELY = 1e-4


@jit
def report(places, cube, revenue, scale, rng):
    local_report(places, cube, revenue, scale, rng)


@jit
def advance(trees, tree, rounds, rng):
    aggregate(trees, tree, rounds, rng)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_a_report_is_laplace_noise_plus_the_revenue_in_one_place(rng):
    places, without = np.empty(DRAWS), np.empty(DRAWS)
    report(places, 7, 0.25, 3.0, np.random.default_rng(0))
    report(without, 7, 0.0, 3.0, rng)
    assert places - without == pytest.approx(0.25 * (np.arange(DRAWS) == 7))
    assert stats.kstest(without, stats.laplace(scale=3).cdf).pvalue > UNLIKELY
    assert stats.kstest(without, stats.laplace(scale=2.5).cdf).pvalue < UNLIKELY


@pytest.mark.parametrize("terms", [1, 3, 9e15, 2e33])
def test_a_sum_of_laplace_draws_has_their_law(terms, rng):
    sums = [laplace_sum(2.0, terms, rng) for _ in range(5000)]
    exact = (
        rng.laplace(0, 2, (DRAWS, terms)).sum(axis=1) if terms < 9 else stats.norm(0, (8 * terms) ** 0.5).cdf
    )
    assert stats.kstest(sums, exact).pvalue > UNLIKELY


@pytest.mark.parametrize(
    ("first", "second", "shared"),
    [
        (6, 7, 2),
        (7, 8, 0),
        (0b101100, 0b101110, 3),
        (2**52 + 5, 2**52 + 9, 1),
        (2**110 + 5 * 2**58, 2**110 + 7 * 2**58, 2),
        (3, 2**110, 0),
    ],
)
def test_two_releases_share_the_noise_of_their_common_nodes(first, second, shared, rng):
    """Each place of a wide tree is an independent copy. A node of Lap(1) has variance 2."""
    trees, errors = new_trees(2, second, DRAWS, 1), []
    for total, rounds in enumerate((first, second - first), start=1):
        trees.totals[1] += 1
        advance(trees, 1, float(rounds), rng)
        errors.append(trees.released[1] - total)
    assert not trees.released[0].any()
    expected = np.array([[first.bit_count(), shared], [shared, second.bit_count()]])
    assert np.cov(errors) / 2 == pytest.approx(expected, abs=0.2)
    nodes = rng.laplace(size=(DRAWS, second.bit_count())).sum(axis=1)
    assert stats.kstest(errors[1], nodes).pvalue > UNLIKELY


def opendp_epsilon(scale, sensitivity):
    dp.enable_features("contrib")
    space = dp.vector_domain(dp.atom_domain(T=float, nan=False)), dp.l1_distance(T=float)
    return dp.m.make_laplace(*space, scale=scale).map(float(sensitivity))


def mechanism_of(policy, horizon, epsilon):
    experiment = Experiment("purchase", policy, horizon, epsilon=epsilon)
    return experiment.policy.start(experiment.market(0).declared, horizon, experiment.settings).mechanism


@pytest.mark.parametrize("epsilon", [0.01, 1, 10])
def test_policies_spend_what_opendp_says_and_no_more_than_their_budget(epsilon):
    reports = mechanism_of("local", 62_500, epsilon)
    assert report_epsilon(reports.scale) == pytest.approx(opendp_epsilon(reports.scale, 2)) == epsilon
    trees = mechanism_of("central", 62_500, epsilon)
    levels = 14  # a price has 12,500 rounds; the noise allows for 16 levels
    assert tree_epsilon(trees, TREE_SENSITIVITY) == pytest.approx(opendp_epsilon(trees.scale, 4 * levels))
    assert tree_epsilon(trees, TREE_SENSITIVITY) == pytest.approx(epsilon * levels / 16)
