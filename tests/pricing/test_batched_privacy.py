"""The samplers' laws, and the sensitivities on which the privacy of the project's own policies rests."""

import math
from operator import attrgetter
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from regretlab.studies.frontier import audits
from scipy import stats

from regretlab.catalogue.markets import POLICIES
from regretlab.extras.private import batched_central, batched_local, k_norm, private_doo
from regretlab.extras.private.randomised_response import flip_for, respond
from regretlab.kernel_cache import Cached
from regretlab.pricing.audit.rule import within_budget
from regretlab.pricing.audit.whole_run import Script, price_tables
from regretlab.pricing.market import UNIT
from regretlab.pricing.policy import PricingSettings
from regretlab.running.pricing import Experiment
from regretlab.streams import stream

MODULES = [batched_central, batched_local, private_doo]
quick = settings(derandomize=True, deadline=None, max_examples=60)
demands = st.floats(-2, 2) | st.floats(-1e12, 1e12)
customers = st.tuples(st.floats(0, 1), st.floats(0, 1), demands)


def k_norm_draws(size, scale):
    drawn, sums, rng = np.empty((20_000, size)), np.zeros(size), stream(0, "k-norm", size)
    release = Cached(k_norm.release).machine_code(sums, drawn[0], scale, rng).entry_point
    for row in drawn:
        release(sums, row, scale, rng)
    return drawn


def test_k_norm_noise_in_one_dimension_is_laplace():
    drawn = k_norm_draws(1, 2.0)[:, 0]
    assert stats.kstest(drawn, stats.laplace(scale=2).cdf).pvalue > 1e-3
    assert stats.kstest(drawn, stats.laplace(scale=1.7).cdf).pvalue < 1e-3


def test_k_norm_noise_has_a_gamma_norm_and_is_uniform_on_the_cubes_faces():
    """Together these say that the density is proportional to exp(−‖z‖∞/b)."""
    drawn = k_norm_draws(5, 0.5)
    norms, faces = np.abs(drawn).max(axis=1), np.abs(drawn).argmax(axis=1)
    assert stats.kstest(norms, stats.gamma(5, scale=0.5).cdf).pvalue > 1e-3
    assert stats.chisquare(np.bincount(faces)).pvalue > 1e-3
    assert stats.kstest((drawn[:, 0] / norms)[faces != 0], stats.uniform(-1, 2).cdf).pvalue > 1e-3
    np.testing.assert_allclose(np.cov(drawn.T) / k_norm.k_norm_variance(0.5, 5), np.eye(5), atol=0.06)


@pytest.mark.parametrize(("value", "chance"), [(1.0, 0.75), (-1.0, 0.25), (0.4, 0.6), (50.0, 0.75)])
def test_a_randomised_response_has_the_stated_law(value, chance):
    flip, rng = flip_for(math.log(3)), stream(0, "response", value)
    draw = Cached(respond).machine_code(value, flip, rng).entry_point
    ones = sum(draw(value, flip, rng) == 1 for _ in range(10_000))
    assert stats.binomtest(ones, 10_000, chance).pvalue > 1e-3


@quick
@given(demands, st.floats(1e-3, 15))
def test_either_bit_keeps_its_least_chance_whatever_the_answer(value, epsilon):
    least = 0.999999 / (1 + math.exp(epsilon))
    for uniform, bit in ((least, 1), (1 - least, -1)):
        assert respond(value, flip_for(epsilon), SimpleNamespace(random=lambda u=uniform: u)) == bit


@quick
@given(st.sampled_from(MODULES), st.floats(1e-4, 1e9))
def test_a_policy_spends_its_budget_and_no_more(module, epsilon):
    spent = module.epsilon(module.start(UNIT, 1000, PricingSettings(epsilon=epsilon)))
    assert min(epsilon, 100) * (1 - 1e-9) <= spent <= epsilon * (1 + 1e-9)


def exact_release(name, batch):
    """Without noise, from a state that has learnt something, and with demand that nobody has clipped."""
    _, state = Experiment("curved", name, 2000, epsilon=10).step(0)
    state.sums[:] = 0
    if name == "private-doo":
        state = state._replace(scale=0.0)
        state.batch[0], state.ends[:2] = 1, (0, len(batch))
    else:
        state = state._replace(survey=state.survey._replace(noise=state.survey.noise._replace(scale=0.0)))
        state.survey.plan["end"] = len(batch)
    declared, rows = getattr(state, "survey", state).declared, np.array(batch)
    script = Script(declared, rows[:, :2].copy(), rows[:, 2].copy(), np.empty((0, 2)), False)
    return price_tables(POLICIES[name], state, script, 1, stream(0), attrgetter("released"))[0]


@pytest.mark.parametrize("name", ["batched-central", "private-doo"])
@quick
@given(st.lists(customers, min_size=3, max_size=3), customers, st.integers(0, 2))
def test_one_customer_moves_a_release_by_at_most_the_sensitivity(name, batch, other, place):
    changed = [*batch[:place], other, *batch[place + 1 :]]
    assert (
        np.abs(exact_release(name, batch) - exact_release(name, changed)).max() <= k_norm.SENSITIVITY + 1e-9
    )


@pytest.mark.parametrize("name", ["batched-central", "private-doo"])
def test_the_sensitivity_is_attained(name):
    first, second = (
        exact_release(name, [(0.0, 0.0, y), (0.5, 0.5, 1.0), (0.2, 0.7, 0.0)]) for y in (-9.0, 9.0)
    )
    assert np.abs(first - second).max() == pytest.approx(k_norm.SENSITIVITY)


@pytest.mark.parametrize(
    ("module", "epsilon"), [*((module, 1.0) for module in MODULES), (batched_local, 4.0)]
)
def test_the_audit_passes_each_policy_and_catches_it_at_twice_its_budget(module, epsilon):
    draws = 10_000 if epsilon == 1 else 100_000  # the event that tells a loss of 8 has a chance of e⁻⁸
    losses = audits.audits(0, module.POLICY.name, epsilon, 62_500, draws).set_index("flaw")
    assert 0.5 < losses.low[audits.SOUND] < 1 < losses.high[audits.SOUND]
    assert within_budget().rejects(losses.loc[audits.TWICE])
