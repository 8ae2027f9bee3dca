import numpy as np
import pytest
from regretlab.studies.exponents.analysis import rate_claim
from regretlab.studies.exponents.fits import LEADS, RateFit, is_asymptotic
from regretlab.studies.exponents.plan import Settings, leading_budgets
from regretlab.studies.exponents.shard import baselines, budgets, leaps, wrong_grids, wrong_noise

from regretlab.streams import stream

HORIZONS = np.array([1e16, 1e17, 1e18])
SETTINGS = Settings.model_construct(epsilon=1.0, horizons=[10**18])


def claim(policy, exponent, near_miss):
    regrets, wrong = HORIZONS ** np.reshape([exponent, near_miss], (2, 1, 1)) * stream(0, "rates").normal(
        1, 0.01, (2, 12, 3)
    )
    return rate_claim(RateFit(policy, "T", 1, 0.6, HORIZONS, regrets, wrong, asymptotic=True), SETTINGS)


@pytest.mark.parametrize(
    ("exponent", "near_miss", "verdict"),
    [(0.6, 2 / 3, "supported"), (2 / 3, 0.75, "contradicted"), (0.45, 0.53, "inconclusive")],
)
def test_theorem_1_needs_its_own_exponent_and_a_near_miss_that_fails(exponent, near_miss, verdict):
    assert claim("central", exponent, near_miss).verdict == verdict


def test_only_the_central_policy_is_filed_under_the_paper():
    owners = [claim(policy, 0.6, 0.7).claim.split("/")[0] for policy in ("central", "local", "quadrisection")]
    assert owners == ["chen-miao-wang", "regretlab", "regretlab"]


@pytest.mark.parametrize(
    ("markups", "in_horizon", "in_budget"),
    [
        ([1.2, 1.1, 1.0], True, False),
        ([6, 3, 1.1], False, False),
        ([600, 60, 6], False, True),
        ([1e9] * 3, False, False),
    ],
)
def test_a_term_of_theorem_1_is_measured_only_where_it_leads(markups, in_horizon, in_budget):
    plain = HORIZONS**0.6
    judged = [is_asymptotic("central", each, markups * plain, plain, HORIZONS) for each in ("T", "1/ε")]
    assert judged == [in_horizon, in_budget]


@pytest.mark.parametrize("size", [[1, 10**34], [3, 10**34], [2, 10**20]])
def test_privacy_leads_at_the_budgets_chosen_for_it_and_not_far_above(size):
    largest, runs = max(leading_budgets(*size)), {"size": size, "pairs": 1, "replicates": range(1)}
    plain = budgets(0, "quadrisection", [1], **runs).regret.item()
    chosen, above = budgets(0, "central", [largest, 100 * largest], **runs).regret
    assert 1 - plain / chosen > LEADS > 1 - plain / above


def test_the_baselines_have_their_closed_forms():
    """The five prices earn 0.15, and one price for all loses the variance of demand over 2.4."""
    (row,) = baselines(0, "quadrisection", [1]).itertuples()
    assert (row.best, row.never, row.flat) == pytest.approx((0.2375, 0.2375 - 0.15, 0.3**2 / 12 / 2.4))


def test_the_near_misses_are_run_with_another_grid_or_noise():
    size, runs = [1, 10**15], {"pairs": 1, "replicates": range(2)}
    sound, fine = (function(0, "central", 0.1, [size], **runs) for function in (leaps, wrong_grids))
    noisy = wrong_noise(0, "central", [0.1, 1], size, **runs).query("epsilon == 0.1")
    assert set(fine.cubes) == {317**2}  # ⌈T^(1/6)⌉², as for two features
    assert min(noisy.regret.min(), fine.regret.min()) > 1.5 * sound.regret.max()
