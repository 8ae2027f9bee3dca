"""The likelihood set and its policies, against closed forms, a plain twin and a brute-force grid."""

import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from running import ROOT
from scipy.integrate import quad
from scipy.optimize import minimize
from scipy.special import expit, logsumexp
from scipy.stats import multivariate_normal

from regretlab import InputError, Learner, fit_set, make_instance, simulate
from regretlab.catalogue.model_policies import make_policy
from regretlab.extras.likelihood import glm_ucb, quadratic
from regretlab.extras.likelihood.sequence import forecast_loss
from regretlab.parametric.links import IDENTITY, LOGISTIC
from regretlab.parametric.model import Region
from regretlab.parametric.numerics.linalg import Scratch
from regretlab.parametric.simulator import run
from regretlab.running.offline import NoEstimate

DISC = make_instance("logistic-disc")
SIDE = np.linspace(-4, 4, 401)
SQUARE = np.stack(np.meshgrid(SIDE, SIDE), axis=-1).reshape(-1, 2)
RIM = 4 * (1 - 1e-12) * np.exp(1j * np.linspace(0, 2 * np.pi, 3000)).view(float).reshape(-1, 2)
GRID = np.vstack([SQUARE[np.linalg.norm(SQUARE, axis=1) < 4], RIM])  # Θ, in steps of 0.02


def sales(size, seed=0):
    rng = np.random.default_rng(seed)
    shown = rng.uniform(-0.7, 0.7, (size, 2))
    return shown, 1.0 * (rng.random(size) < expit(shown @ DISC.theta))


def logistic_loss(thetas, shown, sold):
    f = thetas @ shown.T
    return np.logaddexp(0, f).sum(axis=-1) - f @ sold


def twin_level(shown, sold, bound=4.0, delta=0.05):
    """The forecasts' loss plus ln(1/δ), from docs/likelihood.md, with SciPy for each renewal."""
    precision, theta, due, gained, total = 2 / bound**2, np.zeros(2), 0, 0.0, -math.log(delta)
    in_ball = {"type": "ineq", "fun": lambda t: bound**2 - t @ t}
    nodes, weights = np.polynomial.hermite_e.hermegauss(40)
    for n, (a, y) in enumerate(zip(shown, sold, strict=True)):
        if n >= due or gained > 2 * math.log(1.1):
            posterior = lambda t, n=n: logistic_loss(t, shown[:n], sold[:n]) + precision * t @ t / 2  # noqa: E731
            theta = minimize(posterior, theta, constraints=in_ball, tol=1e-12).x
            means = expit(shown[:n] @ theta)
            matrix = precision * np.eye(2) + shown[:n].T * means * (1 - means) @ shown[:n]
            due, gained = max(n + 1, 1.1 * n), 0.0
        mean, variance = expit(a @ theta), a @ np.linalg.solve(matrix, a)
        chance = weights @ expit(a @ theta + math.sqrt(variance) * nodes) / weights.sum()
        chance = chance if variance >= 0.05 else mean
        total -= math.log(chance if y else 1 - chance)
        gained += math.log1p(mean * (1 - mean) * variance)
        matrix = matrix + mean * (1 - mean) * np.outer(a, a)
        theta = theta + np.linalg.solve(matrix, a) * (y - mean)
        theta *= min(1, bound / np.linalg.norm(theta))
    return total


@pytest.mark.parametrize("size", [1, 12, 300])
def test_the_level_is_the_plain_twins(size):
    data = sales(size)
    assert fit_set(DISC, *data, radius="likelihood").level == pytest.approx(twin_level(*data), abs=0.03)


@pytest.mark.parametrize("size", [1, 12, 300])
def test_the_set_and_its_bounds_are_those_of_a_grid(size):
    shown, sold = sales(size)
    found, offers = fit_set(DISC, shown, sold, radius="likelihood"), DISC.actions[:8]
    inside = logistic_loss(GRID, shown, sold) <= found.level
    assert [theta in found for theta in GRID[::400]] == inside[::400].tolist()
    assert [4.1, 0] not in found
    rewards, bounds = expit(GRID[inside] @ offers.T), found.reward_bounds(offers)
    assert (bounds.low <= rewards.min(axis=0) + 1e-6).all() and (
        rewards.max(axis=0) <= bounds.high + 1e-6
    ).all()
    np.testing.assert_allclose(
        [bounds.low, bounds.high], [rewards.min(axis=0), rewards.max(axis=0)], atol=0.004
    )
    assert found.robust_decision(offers).certificate == pytest.approx(bounds.low.max())


def test_for_least_squares_it_is_the_gaussian_mixtures_ellipsoid():
    """Where Θ does not bind, the forecasts multiply to the marginal likelihood under N(0, β²I/d)."""
    rng, sigma, bound = np.random.default_rng(0), 0.7, 50.0
    shown = rng.normal(size=(40, 3))
    y = shown @ [1, -2, 0.5] + sigma * rng.normal(size=40)
    found = fit_set("linear", shown, y, radius="likelihood", sigma=sigma, bound=bound)
    marginal = multivariate_normal(cov=sigma**2 * np.eye(40) + bound**2 / 3 * shown @ shown.T).logpdf(y)
    estimate = np.linalg.lstsq(shown, y)[0]
    best = multivariate_normal(shown @ estimate, sigma**2).logpdf(y)
    widths = sigma * np.sqrt(2 * (best - marginal + math.log(20)) * np.diag(np.linalg.inv(shown.T @ shown)))
    expected = [estimate - widths, estimate, estimate + widths]
    np.testing.assert_allclose(found.reward_bounds(np.eye(3)), expected, atol=1e-5)


def test_on_a_box_with_a_nonlinear_model_the_bounds_are_those_of_a_grid():
    rng, instance = np.random.default_rng(0), make_instance("rank-one", theta=[0.9, 0.6], actions=6)
    shown, x = instance.actions[rng.integers(6, size=60)], instance.context
    y = (x @ instance.theta) * (shown @ instance.theta) + 0.5 * rng.normal(size=60)
    found, box = fit_set(instance, shown, y, radius="likelihood"), 0.75 + SQUARE / 16
    f = (box @ x)[:, None] * (box @ shown.T)
    kept = box[(f**2 / 2).sum(axis=1) - f @ y <= found.level]
    rewards, bounds = (kept @ x)[:, None] * (kept @ instance.actions.T), found.reward_bounds()
    assert 0 < len(kept) < len(box)
    np.testing.assert_allclose(
        [bounds.low, bounds.high], [rewards.min(axis=0), rewards.max(axis=0)], atol=0.003
    )


@given(st.floats(-6, 6), st.floats(0, 5))
@settings(max_examples=25, deadline=None, derandomize=True)
def test_a_forecast_is_a_density(f, spread):
    """This is all that the proof asks of it."""
    assert sum(math.exp(-forecast_loss(LOGISTIC, 1.0, f, spread, y)) for y in (0, 1)) == pytest.approx(1)

    def density(y):  # the loss leaves out the terms that are free of θ
        return math.exp(-(forecast_loss(IDENTITY, 0.5, f, spread, y) + y**2 / 2) / 0.25) / math.sqrt(
            math.pi / 2
        )

    assert quad(density, f - 30, f + 30, points=[f])[0] == pytest.approx(1)


@pytest.mark.parametrize("region", [Region(1.0), Region(low=-0.5, high=0.4)], ids=["ball", "box"])
@pytest.mark.parametrize("seed", range(5))
def test_a_step_within_the_region_is_scipys(region, seed):
    rng, scratch, step = np.random.default_rng(seed), Scratch.of(4), np.zeros(4)
    root, b, theta = rng.normal(size=(6, 4)), 3 * rng.normal(size=4), rng.uniform(-0.4, 0.4, 4)
    quadratic.prepare(region, matrix := root.T @ root, scratch)
    quadratic.best_step(region, matrix, b, theta, scratch, step)
    theirs = minimize(
        lambda t: (t - theta) @ matrix @ (t - theta) / 2 - b @ (t - theta),
        theta,
        bounds=[(region.low, region.high)] * 4,
        constraints={"type": "ineq", "fun": lambda t: min(region.radius, 9) ** 2 - t @ t},
        tol=1e-12,
    )
    np.testing.assert_allclose(theta + step, theirs.x, atol=1e-5)


def test_a_files_link_gets_its_cumulant():
    link = make_instance(ROOT / "examples/poisson_demand.py").model.link
    for z in (-8.0, 0.3, 5.0):
        assert link.cumulant(z) - link.cumulant(0.0) == pytest.approx(math.expm1(z), rel=1e-9)


@pytest.mark.parametrize("policy", ["doo-likelihood", "ofuglb"])
def test_renewed_in_every_round_each_choice_is_optimistic_on_a_grid(policy):
    rng, learner, losses = np.random.default_rng(1), Learner(DISC, policy, 150, refit=0), np.zeros(len(GRID))
    sizes = []
    for n in range(150):
        offers = rng.uniform(-0.7, 0.7, (10, 2))
        action, level = learner.decide(actions=offers), learner.uncertainty_set.level
        if policy == "ofuglb":  # its paper's formula, at S = 4 and d = 2
            width = math.log(20) + 2 * math.log(max(math.e, 4 * math.e * 3 * n))
            assert level == pytest.approx(losses.min() + width, abs=0.01)
        kept = GRID[losses <= level]
        assert (kept @ action).max() >= (kept @ offers.T).max() - 0.03
        sizes.append(len(kept))
        learner.observe(action, sold := float(rng.random() < expit(action @ DISC.theta)))
        losses += logistic_loss(GRID, action[None], np.array([sold]))
    assert sizes[0] == len(GRID) > 2 * sizes[-1]


def test_glm_ucb_has_its_papers_radius_and_choice():
    """At S = 4: 2·(1/4)·√(3 + 2 ln 3)/0.01766 × √(4 ln 100 · ln 320,000) = 985.9."""
    assert glm_ucb.radius_of(DISC.constants, 100, 4000, 0.05) == pytest.approx(985.9, rel=1e-3)
    rng, learner, matrix = np.random.default_rng(0), Learner(DISC, "glm-ucb", 60, radius=0.8), np.eye(2)
    for _ in range(60):
        offers = rng.uniform(-0.7, 0.7, (10, 2))
        action = learner.decide(actions=offers)
        widths = np.sqrt((offers @ np.linalg.inv(matrix) * offers).sum(axis=1))
        np.testing.assert_array_equal(
            action, offers[np.argmax(expit(offers @ learner.estimate) + 0.8 * widths)]
        )
        learner.observe(action, float(rng.random() < expit(action @ DISC.theta)))
        matrix += np.outer(action, action)
    assert not learner.has_set


def test_a_learners_set_is_that_of_its_data_and_stays_as_it_was():
    shown, sold = sales(80)
    learner = Learner(DISC, "doo-likelihood", 200)
    assert DISC.theta in (first := learner.uncertainty_set) and -DISC.theta in first
    for action, response in zip(shown, sold, strict=True):
        learner.observe(action, response)
    later = pickle.loads(pickle.dumps(learner.uncertainty_set))
    np.testing.assert_allclose(
        later.reward_bounds(), fit_set(DISC, shown, sold, radius="likelihood").reward_bounds(), atol=1e-5
    )
    assert -DISC.theta in first and -DISC.theta not in later


def test_a_learner_shows_its_ellipsoid_once_it_has_one():
    learner = Learner(make_instance("arms", theta=[0, 0], tau=0), "doo", 10, rng=0, radius=2.0)
    assert not learner.has_set and learner.uncertainty_set is None
    for action, response in (([1, 0], 1.0), ([0, 1], 3.0), ([0, 1], 5.0)):
        learner.observe(action, response)
    learner.decide()
    np.testing.assert_allclose(learner.uncertainty_set.reward_bounds().high, [1 + 2, 4 + 2 / math.sqrt(2)])


def test_the_estimate_stays_in_theta_where_the_root_runs_off():
    instance = make_instance("logistic-disc", bound=10)
    held, free = (
        np.linalg.norm(run(instance, make_policy(p, instance, 300), (0,), trace=True).trace.estimates, axis=1)
        for p in ("doo-likelihood", "doo-exact")
    )
    assert held.max() <= 10 < free.max()


def test_with_no_warm_up_an_estimate_that_ran_off_comes_back_to_the_root():
    """An early Newton step can land where the link is flat to 300 digits."""
    for replicate in range(40):
        trace = run(DISC, make_policy("doo-exact", DISC, 600, "paper"), (replicate,), trace=True).trace
        assert np.linalg.norm(trace.estimates[-1] - DISC.theta) < 2


def test_the_radius_and_the_policy_are_one_thing():
    by_policy = simulate("logistic-disc", "doo-likelihood", 200, 2)
    assert by_policy.equals(simulate("logistic-disc", "doo", 200, 2, radius="likelihood"))
    assert not by_policy.equals(simulate("logistic-disc", "ofuglb", 200, 2))


@pytest.mark.parametrize(
    ("instance", "policy", "given", "cause"),
    [
        ("linear", "ofuglb", {}, "for a logistic model"),
        ("rank-one", "glm-ucb", {}, "whose f is θ·a"),
        ("logistic", "glm-ucb", {"radius": "chi2"}, "has one of its own"),
        ("logistic", "doo-likelihood", {"radius": "paper"}, "set of its own"),
        ("logistic", "doo-likelihood", {"engine": "leap"}, "leap"),
        ("logistic", ROOT / "examples/epsilon_greedy.py", {"radius": "likelihood"}, "shown an ellipsoid"),
        ("logistic-disc", "doo", {"theta": [3, 3]}, "bound should be at least"),
    ],
)
def test_what_cannot_be_played_is_refused(instance, policy, given, cause):
    with pytest.raises(InputError, match=cause):
        simulate(instance, policy, 200, **given)


def test_data_that_no_theta_fits_are_named():
    shown = np.random.default_rng(0).normal(size=(200, 3))
    with pytest.raises(NoEstimate, match="give a larger bound"):
        fit_set("linear", shown, shown @ [30, 0, 0], radius="likelihood", sigma=0.1)
    with pytest.raises(InputError, match="sigma"):
        fit_set("linear", shown, shown[:, 0], radius="likelihood")


def test_a_warm_up_that_is_not_played_is_named(caplog):
    simulate("logistic-disc", "doo-likelihood", 60, tau=50)
    assert "has no warm-up" in caplog.text


@pytest.mark.parametrize(("bound", "best"), [({}, 0), ({"bound": 10}, 1)], ids=["too small", "wide"])
def test_a_learner_whose_theta_is_too_small_says_so(bound, best, caplog):
    rng, learner = (
        np.random.default_rng(0),
        Learner(make_instance("arms", theta=[0, 0]), "doo-likelihood", 200, **bound),
    )
    for _ in range(200):
        action = learner.decide()
        learner.observe(action, action @ [5, 6] + 0.5 * rng.normal())
    assert action.argmax() == best
    assert ("give a larger bound" in caplog.text) == (not bound)


def test_only_the_likelihood_set_takes_a_bound():
    with pytest.raises(InputError, match="only the likelihood set"):
        Learner(DISC, "doo", 10, bound=5)


WAVE = """
import numpy as np
THETA, START, THETA_RANGE, SIGMA, ACTIONS = [3.0], [0.5], (0, 4), 0.3, [0.5, 1.0, 2.0, 2.5]
def predictor(theta, x, a):
    return np.sin(theta[0] * a[0])
def predictor_gradient(theta, x, a):
    return a * np.cos(theta[0] * a[0])
"""


def test_a_set_in_several_pieces_has_the_bounds_of_a_grid(tmp_path, caplog):
    (file := tmp_path / "wave.py").write_text(WAVE)
    rng, thetas, offers = np.random.default_rng(0), np.linspace(0, 4, 40001), np.array([0.5, 1, 2, 2.5])
    for shown in (np.full(30, 2.5), rng.choice(offers, 200)):
        y = np.sin(3 * shown) + 0.3 * rng.normal(size=shown.size)
        found, f = fit_set(file, shown, y, radius="likelihood"), np.sin(np.outer(thetas, shown))
        inside = (f**2 / 2).sum(axis=1) - f @ y <= found.level
        assert np.diff(inside).sum() == 4 and [3.0] in found
        rewards, bounds = np.sin(np.outer(thetas[inside], offers)), found.reward_bounds()
        np.testing.assert_allclose([bounds.low, bounds.high], [rewards.min(0), rewards.max(0)], atol=0.002)
    assert "edge" not in caplog.text
    fit_set(file, np.full(30, 0.25), np.full(30, np.sin(1.1)), radius="likelihood")
    assert "edge of Θ" in caplog.text


def test_on_a_continuum_the_robust_decision_is_no_worse_than_any_of_many():
    rng, instance = np.random.default_rng(0), make_instance("linear", theta=[0.5] * 5)
    shown = rng.normal(size=(400, 5))
    found = fit_set(instance, shown, shown @ instance.theta + 0.5 * rng.normal(size=400), radius="likelihood")
    near = found.estimate + 0.05 * rng.normal(size=(200, 5))
    best = found.reward_bounds(near / np.linalg.norm(near, axis=1, keepdims=True)).low.max()
    assert found.robust_decision().certificate >= best - 1e-6


COUNTS = ROOT / "examples/poisson_demand.py"


@pytest.mark.filterwarnings("ignore:overflow")
@pytest.mark.parametrize(("f", "spread"), [(0.0, 1.5), (3.0, 1.0), (7.0, 0.3)])
def test_a_forecast_of_counts_never_passes_the_mixture_and_is_near_it(f, spread):
    link, z = make_instance(COUNTS).model.link, np.linspace(-12, 12, 200001)
    for y in (0.0, 1.0, 20.0, 1e3, 3e4):
        weights = -(((z - f) / spread) ** 2) / 2
        exact = logsumexp(weights) - logsumexp(weights + y * z - np.expm1(z)) + link.cumulant(0.0)
        assert 0 <= forecast_loss(link, 1.0, f, spread, y) - exact < 0.02


@pytest.mark.parametrize(("level", "bound"), [(1.5, 1000), (10, 20), (10, 1000)])
def test_large_counts_and_a_wide_theta_give_a_set_near_the_chi2_one(level, bound):
    rng, theta = np.random.default_rng(0), np.array([level, 0.8, 0.3])
    prices, x = rng.uniform(0.5, 3, 200), rng.uniform(-1, 1, (200, 1))
    sold = rng.poisson(np.exp(level - 0.8 * prices + 0.3 * x[:, 0] * prices))
    found = fit_set(COUNTS, prices, sold, x, radius="likelihood", bound=bound)
    assert theta in found and found.radius < 12
    np.testing.assert_allclose(found.estimate, fit_set(COUNTS, prices, sold, x).estimate, atol=1e-5)
