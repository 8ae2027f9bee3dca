from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from offline_data import data_set, sphere
from scipy import stats

from regretlab.catalogue.instances import INSTANCES, make_instance
from regretlab.inputs import InputError
from regretlab.parametric.extremes import reward_function, searched
from regretlab.parametric.oracle import FitStatus
from regretlab.parametric.robust import UncertaintySet
from regretlab.parametric.sets import Ellipsoid
from regretlab.running.offline import NoEstimate, fit_set


def fitted(name, size=150, **options):
    instance = make_instance(name)
    design, responses = data_set(instance, size)
    return fit_set(instance, design.actions, responses, design.contexts, **options), design


def test_the_manuals_example_certifies_less_than_the_truth():
    manual = (Path(__file__).parents[2] / "docs/uncertainty-sets.md").read_text(encoding="utf-8")
    names = {}
    exec(manual.split("```python")[1].split("```")[0], names)
    decision = names["plausible"].robust_decision(names["offers"])
    assert list(decision.action) == [0.6, 0.8]
    assert 0.5 < decision.certificate < 1 / (1 + np.exp(-1))


def test_two_arms_by_hand():
    arms = [[1, 0]] * 4 + [[0, 1]]
    found = fit_set("arms", arms, [1, 2, 3, 2, 2.5], radius=2)
    low, estimate, high = found.reward_bounds()
    assert [*low, *estimate, *high] == pytest.approx([1, 0.5, 2, 2.5, 3, 4.5])
    decision = found.robust_decision()
    assert (*decision.action, decision.certificate) == pytest.approx((1, 0, 1))
    assert [2.9, 2.5] in found
    assert [3.1, 2.5] not in found


def test_logistic_set_is_the_wald_ellipsoid():
    rng = np.random.default_rng(0)
    actions = rng.normal(size=(500, 4))
    sold = rng.random(500) < 1 / (1 + np.exp(-actions @ [0.6, 0.8, 0, -0.3]))
    found, theirs = fit_set("logistic", actions, sold), sm.Logit(sold, actions).fit(disp=0)
    assert found.estimate == pytest.approx(theirs.params)
    assert np.linalg.inv(found.ellipsoid.matrix) == pytest.approx(theirs.cov_params())
    assert found.radius**2 == pytest.approx(stats.chi2.ppf(0.95, 4))


def test_with_unknown_sigma_the_boundary_is_where_the_f_test_rejects():
    rng = np.random.default_rng(0)
    actions, responses = rng.normal(size=(12, 2)), 7 * rng.normal(size=12)
    found = fit_set("linear", actions, responses, delta=0.1)
    edge = found.estimate + found.ellipsoid.axes @ [0.6, 0.8]
    assert sm.OLS(responses, actions).fit().f_test((np.eye(2), edge)).pvalue == pytest.approx(0.1)


def test_weights_give_the_sandwich_matrix():
    rng = np.random.default_rng(0)
    actions, responses = rng.normal(size=(30, 2)), rng.normal(size=30)
    theirs = sm.OLS(responses, actions).fit(cov_type="HC0")
    found = fit_set("linear", actions, responses, weights=abs(theirs.resid), sigma=1)
    assert np.linalg.inv(found.ellipsoid.matrix) == pytest.approx(theirs.cov_params())


@pytest.mark.parametrize("radius", ["chi2", "paper"])
def test_the_scale_of_binary_weights_does_not_change_the_set(radius):
    one, _ = fitted("logistic", weights=np.ones(150), radius=radius)
    ten, _ = fitted("logistic", weights=np.full(150, 10), radius=radius)
    assert one.reward_bounds().low == pytest.approx(ten.reward_bounds().low)


@pytest.mark.parametrize(("name", "radius"), [("linear", 6.213), ("logistic", 27.01), ("rank-one", 57.30)])
def test_the_papers_radius(name, radius):
    assert fitted(name, radius="paper")[0].radius == pytest.approx(radius, rel=1e-3)


@pytest.mark.parametrize("radius", ["chi2", 8.0])
@pytest.mark.parametrize("name", INSTANCES)
def test_exact_bounds_match_scipy_and_brute_force(name, radius):
    found, design = fitted(name, radius=radius)
    model, x, actions = found.instance.model, found.instance.context, design.actions[:2]
    bounds = found.reward_bounds(actions)
    thetas = found.estimate + sphere(20_000, found.estimate.size) @ found.ellipsoid.axes.T
    for a, low, high in zip(actions, bounds.low, bounds.high, strict=True):
        sampled = list(map(reward_function(model, x, a), thetas))
        assert low - 1e-9 <= min(sampled) <= low + 0.01 * (high - low)
        assert high + 1e-9 >= max(sampled) >= high - 0.01 * (high - low)
        by_scipy = [searched(model, found.belief(sign, True), x, a).value for sign in (-1, 1)]
        assert by_scipy == pytest.approx([low, high], abs=1e-6)


def test_a_model_with_no_solver_of_its_own_is_searched():
    found, _ = fitted("logistic")
    model = replace(found.instance.model, extreme_reward=None)
    unsolved = UncertaintySet(replace(found.instance, model=model), found.ellipsoid)
    actions = found.instance.actions[::16]
    assert unsolved.reward_bounds(actions).high == pytest.approx(found.reward_bounds(actions).high)
    assert unsolved.robust_decision(actions)[1:] == pytest.approx(found.robust_decision(actions)[1:])


@pytest.mark.parametrize("name", INSTANCES)
def test_linearised_bounds_match_finite_differences(name):
    found, design = fitted(name)
    theta, a = found.estimate, design.actions[0]
    reward = reward_function(found.instance.model, found.instance.context, a)
    gradient = [(reward(theta + step) - reward(theta - step)) / 2e-5 for step in 1e-5 * np.eye(theta.size)]
    low, estimate, high = np.ravel(found.reward_bounds([a], exact=False))
    assert [estimate - low, high - estimate] == pytest.approx(
        [found.ellipsoid.half_width(gradient).item()] * 2
    )


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize("radius", ["chi2", "paper"])
@pytest.mark.parametrize("name", ["linear", "rank-one", "queue"])
def test_the_robust_decision_on_a_continuum_beats_a_fine_grid(name, radius, exact):
    found, _ = fitted(name, size=8 if (name, radius) == ("linear", "paper") else 150, radius=radius)
    if (name, radius, exact) == ("rank-one", "paper", True):  # a finite search, among the usual directions
        grid = make_instance(name, actions=64).actions
    else:
        grid = np.linspace(4, 9, 2001) if name == "queue" else sphere(20_000, 3)
    decision = found.robust_decision(exact=exact)
    best = found.reward_bounds(grid, exact=exact).low.max()
    assert decision.value >= best - (1e-4 if exact and name == "rank-one" else 1e-9)
    assert decision.certificate == pytest.approx(found.reward_bounds([decision.action]).low.item())
    assert (
        4 <= decision.action[0] <= 9
        if name == "queue"
        else np.linalg.norm(decision.action) == pytest.approx(1)
    )


def test_a_set_centred_at_zero_is_safest_along_its_shortest_axis():
    ellipsoid = Ellipsoid(np.zeros(3), np.diag([1.0, 16.0, 4.0]), 2.0)
    decision = UncertaintySet(make_instance("linear"), ellipsoid).robust_decision()
    assert (*abs(decision.action), decision.certificate) == pytest.approx((0, 1, 0, -0.5))


@pytest.mark.parametrize(
    ("model", "actions", "responses", "outcome"),
    [
        ("linear", [[1, 2], [2, 4], [3, 6]], [1, 2, 3], FitStatus.SINGULAR),
        ("logistic", [-2, -1, 1, 2], [0, 0, 1, 1], FitStatus.NO_ROOT),
        ("logistic", [[1, 0], [1, 0], [1, 1], [1, 1]], [0, 1, 1, 1], FitStatus.NO_ROOT),
        ("logistic", [[1, 0], [1, 0], [1, 1], [1, 1]], [0, 1, 0, 0], FitStatus.NO_ROOT),
    ],
)
def test_data_with_no_estimate_say_why(model, actions, responses, outcome):
    with pytest.raises(NoEstimate) as refusal:
        fit_set(model, actions, responses)
    assert refusal.value.outcome == outcome


def test_an_estimate_outside_the_region_is_kept_and_flagged():
    found = fit_set("linear", [1, 1], [9, 11], sigma=1)
    assert (found.estimate.item(), found.outcome) == (pytest.approx(10), FitStatus.OUTSIDE)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"responses": [1, 2]}, "actions should be"),
        ({"responses": [1, 2, np.nan]}, "responses should be finite"),
        ({"actions": [[1], [2, 3], [4]]}, "actions should be"),
        ({"model": "logistic"}, "0 or 1"),
        ({"model": "queue", "responses": [0, 1, 0]}, "contexts"),
        ({"model": "logistic", "responses": [0, 1, 0], "radius": "paper"}, "scale the features"),
        ({"model": "liner"}, "did you mean 'linear'"),
        ({"weights": [1, 0, 1]}, "positive"),
        ({"radius": "papers"}, "did you mean 'paper'"),
        ({"radius": -1}, "radius"),
        ({"radius": "paper"}, "sigma"),
        ({"delta": 1}, "delta"),
        ({"actions": [1], "responses": [1]}, "sigma"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(InputError, match=message):
        fit_set(**{"model": "linear", "actions": [1, 2, 3], "responses": [1, 2, 4]} | change)


def test_an_unstable_price_is_refused_and_one_that_may_be_unstable_has_no_certificate():
    found, _ = fitted("queue", radius=15)
    with pytest.raises(InputError, match="not finite"):
        found.reward_bounds([-5, 6])
    assert found.reward_bounds([1.5]).low.item() == -np.inf
    assert found.robust_decision([1.5, 6]).action.item() == 6


def test_powers_of_a_year_are_fitted_or_refused_as_collinear():
    """Rounding decides which."""
    rng, refused = np.random.default_rng(0), 0
    for _ in range(30):
        years, responses = rng.integers(2000, 2021, (500, 1)), rng.normal(size=500)
        centred = fit_set("linear", (years - 2010) ** [0, 1, 2], responses).estimate
        try:
            found = fit_set("linear", years ** [0, 1, 2], responses)
        except NoEstimate as refusal:
            assert refusal.outcome == FitStatus.SINGULAR and "collinear column, or centre" in str(refusal)
            refused += 1
        else:
            assert found.estimate[2] == pytest.approx(centred[2], abs=1e-6)
    assert refused
