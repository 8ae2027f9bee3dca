from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import least_squares
from scipy.special import expit

from regretlab.catalogue.instances import make_instance
from regretlab.inputs import InputError
from regretlab.parametric.design import draw_responses, evaluate
from regretlab.parametric.numerics.tallies import Tallies, enlarged
from regretlab.parametric.oracle import FitStatus, fit
from regretlab.parametric.simulator import uniform_design


def data_for(name, size=400, **settings):
    instance = make_instance(name, **settings)
    design = uniform_design(instance, size, (0, "oracle"))
    means = evaluate(instance.model, instance.theta, design).means
    return instance, *design, draw_responses(instance, means, np.random.default_rng(0))


def fit_rows(name, actions, responses, **settings):
    return fit(make_instance(name, **settings), np.zeros((len(actions), 0)), actions, responses)


def test_the_single_index_models_own_sums_are_the_general_ones():
    instance, *data = data_for("single-index")
    general = replace(instance, model=replace(instance.model, statistics=Tallies()))
    np.testing.assert_equal(fit(instance, *data), fit(general, *data))


def test_linear_is_ordinary_least_squares():
    instance, contexts, actions, responses = data_for("linear")
    ours, theirs = fit(instance, contexts, actions, responses), sm.OLS(responses, actions).fit()
    np.testing.assert_allclose(ours.estimate, theirs.params)
    np.testing.assert_allclose(ours.inverse, theirs.normalized_cov_params)
    assert ours.outcome == FitStatus.REGULAR


@pytest.mark.parametrize("name", ["logistic", "queue"])
def test_logistic_is_maximum_likelihood(name):
    instance, contexts, actions, responses = data_for(name)
    ours = fit(instance, contexts, actions, responses)
    theirs = sm.Logit(responses, contexts if name == "queue" else actions).fit(disp=0)
    np.testing.assert_allclose(ours.estimate, theirs.params)
    np.testing.assert_allclose(ours.inverse, theirs.cov_params(), rtol=1e-6)


def test_logistic_fits_rows_that_the_instance_does_not_list():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(3000, 2)) * [1e3, 1e-3]
    responses = (rng.random(3000) < expit(rows @ [1e-3, -5e2])).astype(float)
    ours = fit_rows("logistic", rows, responses)
    np.testing.assert_allclose(ours.estimate, sm.Logit(responses, rows).fit(disp=0).params)
    assert ours.outcome == FitStatus.OUTSIDE


@pytest.mark.parametrize("context", ["fixed", "iid"])
def test_rank_one_is_nonlinear_least_squares(context):
    instance, contexts, actions, responses = data_for("rank-one", context=context)
    ours = fit(instance, contexts, actions, responses)
    theirs = least_squares(lambda t: (contexts @ t) * (actions @ t) - responses, instance.start, ftol=1e-15)
    np.testing.assert_allclose(ours.estimate, theirs.x, atol=1e-6)
    np.testing.assert_allclose(ours.inverse, np.linalg.inv(theirs.jac.T @ theirs.jac), atol=1e-6)


@pytest.mark.parametrize(
    ("actions", "responses"),
    [
        ([[1, 0], [-1, 0], [0, 1], [0, -1]], [1, 0, 1, 0]),
        ([[1, 0], [-1, 0], [0, 1], [0, 1]], [1, 0, 1, 0]),  # along one axis only
        ([[1, 1], [1, 1], [1, -1], [2, 1]], [1, 0, 1, 1]),  # along a diagonal
        ([[1, 0], [0, 1]], [0, 0]),
    ],
)
def test_separated_data_have_no_root(actions, responses):
    result = fit_rows("logistic", actions, responses)
    assert result.outcome == FitStatus.NO_ROOT
    assert not result.estimate.any()


def test_no_root_exactly_when_a_line_separates_the_data():
    rng, separated = np.random.default_rng(0), []
    instance = make_instance("logistic")
    for _ in range(300):
        actions = instance.actions[rng.choice(64, 6, replace=False)]  # no two are opposite
        responses = rng.random(6) < expit(actions @ instance.theta)
        signed = actions * np.where(responses, 1, -1)[:, None]
        angles = np.sort(np.arctan2(signed[:, 1], signed[:, 0]))
        separated.append(np.diff(angles, append=angles[0] + 2 * np.pi).max() > np.pi)
        assert (
            fit(instance, np.zeros((6, 0)), actions, responses).outcome == FitStatus.NO_ROOT
        ) == separated[-1]
    assert 0.1 < np.mean(separated) < 0.9


@pytest.mark.parametrize("name", ["linear", "logistic"])
def test_collinear_data_are_singular(name):
    result = fit_rows(name, [[0.1, 0.3], [0.2, 0.6], [0.3, 0.9]], [1, 0, 1], theta=[1, 0])
    assert result.outcome == FitStatus.SINGULAR
    assert np.isfinite(result.estimate).all()


def test_an_estimate_outside_theta_is_kept():
    result = fit_rows("linear", np.eye(3), [3, 0, 4])
    assert result.outcome == FitStatus.OUTSIDE
    np.testing.assert_allclose(result.estimate, [3, 0, 4])


@pytest.mark.parametrize(
    ("actions", "responses", "message"),
    [
        (np.eye(4), np.ones(4), "actions"),
        (np.eye(3), np.ones(4), "shape"),
        (np.eye(3), [1, np.nan, 0], "responses"),
    ],
)
def test_bad_arrays_are_refused(actions, responses, message):
    with pytest.raises(InputError, match=message):
        fit_rows("linear", actions, responses)


@pytest.mark.parametrize("units", [(1e10, 1e10), (1e-10, 1e-10), (1, 1e12), (1e100, 1e50)])
def test_the_units_of_features_do_not_move_the_estimate(units):
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(500, 2))
    responses = rng.random(500) < expit(rows @ [2, -1])
    theirs = sm.Logit(responses, rows).fit(disp=0).params
    np.testing.assert_allclose(fit_rows("logistic", rows * units, responses).estimate * units, theirs)
    assert fit_rows("logistic", rows * units, rows[:, 0] > 0).outcome == FitStatus.NO_ROOT


def test_large_features_do_not_hide_separation_along_one_axis():
    rows = 1e10 * np.array([[1, 0], [1, 0], [0, 1], [0, 1], [0, 1]])
    assert fit_rows("logistic", rows, [0, 0, 1, 0, 1]).outcome == FitStatus.NO_ROOT


class Probed(np.ndarray):
    """Counts the looks at whether a row is empty."""

    probes = 0

    def __getitem__(self, key):
        Probed.probes += isinstance(key, tuple) and key[1] == 0
        return super().__getitem__(key)


@pytest.mark.parametrize("step", [1, 0.01, 1000, 2.0**-20, 1e15])
def test_round_numbers_are_tallied_in_a_few_probes_each(step):
    model, memory = make_instance("logistic").model, np.zeros((1024, 5)).view(Probed)
    Probed.probes = 0
    with np.errstate(over="ignore"):  # the hash wraps around, silently once it is compiled
        for k in range(512):
            model.statistics.remember(model, memory, k, np.zeros(0), np.array([1.0, k * step]), 1.0, 1.0)
    assert np.count_nonzero(memory[:, :1]) == 512 <= Probed.probes < 2 * 512  # 1.5 each, for a random hash


def test_enlarged_tallies_still_find_each_row():
    model, memory = make_instance("logistic").model, np.zeros((256, 5))
    with np.errstate(over="ignore"):
        for zero in (0.0, -0.0):
            for k in range(8):
                model.statistics.remember(model, memory, k, np.zeros(0), np.array([zero, k]), k, 1.0)
            memory = enlarged(model, memory)
    assert sorted(memory[memory[:, 0] > 0].tolist()) == [[2, 2 * k, 0, 0, k] for k in range(8)]
