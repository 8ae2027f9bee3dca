from copy import deepcopy
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import statsmodels.api as sm
from numba import cloudpickle
from parametric import twins
from scipy.special import expit

from regretlab.catalogue.instances import make_instance
from regretlab.catalogue.model_policies import POLICIES, make_policy
from regretlab.compiled import formula
from regretlab.inputs import InputError
from regretlab.parametric.schedules import schedule_for
from regretlab.parametric.simulator import run
from regretlab.running.learner import Learner
from regretlab.streams import stream


@pytest.mark.parametrize(
    ("name", "policy"), [*product(["logistic"], POLICIES), *product(["queue"], twins.POLICIES)]
)
def test_step_by_step_it_decides_as_the_loop(name, policy):
    instance = make_instance(name)
    horizon = instance.warm_up + 40
    trace = run(instance, make_policy(policy, instance, horizon), (0, "steps"), trace=True).trace
    learner = Learner(instance, policy, horizon, stream(0, "steps", "policy"))
    rounds = np.split(np.arange(len(trace.responses)), trace.seen[1:])
    for played, rows in zip(trace.played, rounds, strict=True):
        action = learner.decide()
        np.testing.assert_allclose(action, played, atol=1e-5)
        for row in rows:
            learner.observe(action, trace.responses[row], trace.contexts[row])


def test_it_takes_actions_that_the_instance_does_not_list():
    rng, instance = np.random.default_rng(0), make_instance("logistic", actions=4)
    learner, rows = Learner(instance, "doo", 10**9, rng, refit=0), []
    for _ in range(300):
        action = learner.decide(actions=rng.normal(size=(5, 2)))
        rows.append([*action, rng.random() < expit(action @ instance.theta)])
        learner.observe(action, rows[-1][-1])
    learner.decide()
    data = np.array(rows, dtype=float)
    np.testing.assert_allclose(learner.estimate, sm.Logit(data[:, 2], data[:, :2]).fit(disp=0).params)


def test_a_whole_number_written_as_a_float_is_read_as_that_number():
    def estimate(warm_up):
        learner = Learner(replace(make_instance("arms"), warm_up=warm_up), "doo", 60, 0)
        for _ in range(60):
            action = learner.decide()
            learner.observe(action, action @ [1.0, 2, 3, 4, 5])
        return learner.estimate

    assert estimate(20) == pytest.approx([1, 2, 3, 4, 5]) and estimate(2e1).tolist() == estimate(20).tolist()


def test_a_radius_that_fails_stops_the_run():
    instance = make_instance("arms")
    with pytest.raises(InputError, match="radius is undefined"):
        run(instance, schedule_for(instance, 50, _undefined), (0,))


@formula
def _undefined(terms, n, inverse, scratch):
    return np.sqrt(-n)


def test_a_used_learner_can_be_stored_and_still_checks_its_responses():
    learner = Learner(make_instance("logistic"), "doo", 200, 0)
    learner.observe(learner.decide(), 1)
    restored = cloudpickle.loads(cloudpickle.dumps(learner))
    assert restored.decide().tolist() == learner.decide().tolist()
    with pytest.raises(InputError, match="from 0 to 1"):
        restored.observe([1, 0], 7.0)


def test_a_copy_goes_its_own_way():
    def play(learner, rounds):
        for n in range(rounds):
            learner.observe(learner.decide(), n % 3 == 0)
        return learner.estimate

    original = Learner(make_instance("logistic", tau=20), "thompson", 200, 0)
    before, twin = play(original, 50), deepcopy(original)
    after = play(twin, 50)
    np.testing.assert_array_equal(original.estimate, before)
    np.testing.assert_array_equal(play(original, 50), after)
    assert not np.array_equal(before, after)


def test_a_queues_response_needs_its_customer():
    with pytest.raises(InputError, match="context"):
        Learner(make_instance("queue"), "doo", 100).observe([5], 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda learner: learner.decide(actions=[[1, 0, 0]]), r"actions .* shape \(n, 2\)"),
        (lambda learner: learner.decide(actions=[[1, 0], [1]]), "actions"),
        (lambda learner: learner.decide(context=[1]), "context"),
        (lambda learner: learner.observe([1, 0], np.nan), "response should be one finite number"),
        (lambda learner: learner.observe([1, 0], 2), "from 0 to 1"),
        (lambda learner: learner.observe([1], 1), "action"),
        (lambda learner: [learner.decide() for _ in range(101)], "all 100 rounds"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(InputError, match=message):
        call(Learner(make_instance("logistic"), "doo", 100, 0))


def test_bad_settings_are_refused():
    with pytest.raises(InputError, match="delta"):
        Learner(make_instance("logistic"), "doo", 100, delta=2)
    for key in ("tau", "theta", "sigma", "actions"):
        with pytest.raises(InputError, match=f"{key}: .* settings to make_instance, .* actions to decide"):
            Learner(make_instance("linear"), "doo", 100, **{key: 0})
    with pytest.raises(InputError, match="did you mean 'delta'"):
        Learner(make_instance("logistic"), "doo", 100, detla=0.1)
    with pytest.raises(InputError, match="what make_instance returns"):
        Learner("logistic", "doo", 100)


def test_data_beyond_the_parameter_set_are_reported_without_waiting(caplog):
    learner = Learner(make_instance("linear", theta=[0] * 10), "doo-likelihood", 10, 0)
    for _ in range(10):
        action = learner.decide()
        learner.observe(action, 50.0)
    assert "in round 2 the data point beyond Θ" in caplog.text


def test_an_action_of_one_entry_may_be_a_plain_number():
    learner = Learner(make_instance("linear", theta=[0], tau=0), "doo", 100, 0)
    learner.observe(2, 1.0)
    learner.observe(np.float32(4), 2.0)
    learner.decide()
    assert learner.estimate == pytest.approx([0.5])
    assert repr(learner.uncertainty_set).startswith("UncertaintySet(ellipsoid=")


@pytest.mark.parametrize(("offered", "rounds"), [([[1, 0], [0, 1]], []), ([[1, 0]], ["21"])])
def test_without_a_warm_up_it_waits_for_data_before_it_warns(offered, rounds, caplog):
    learner = Learner(make_instance("arms", theta=[0, 0], tau=0), "doo", 100, 0)
    for _ in range(100):
        learner.observe(learner.decide(actions=offered), 1.0)
    assert [line.split()[3] for line in caplog.messages] == rounds


@pytest.mark.parametrize(
    "offered", [[[1, 0, 0], [0, 1, 0]], [[1, 1, 0], [1, 0, 1]]], ids=["an unoffered arm", "an intercept"]
)
def test_it_warns_for_as_long_as_theta_is_not_identified(offered, caplog):
    learner = Learner(make_instance("arms", theta=[0, 0, 0]), "doo", 1000, 0)
    for _ in range(400):
        learner.observe(learner.decide(actions=offered), 1.0)
    assert not learner.has_estimate
    assert [line.split()[3] for line in caplog.messages] == ["4", "40", "400"]
    assert "plays at random" in caplog.text and "do not identify θ" in caplog.text
    for _ in range(50):
        learner.observe(learner.decide(), 1.0)
    assert learner.has_estimate and len(caplog.messages) == 3


@pytest.mark.parametrize("policy", ["doo", "explore-commit", "uniform"])
def test_exploring_as_planned_gets_no_warning(policy, caplog):
    learner = Learner(make_instance("arms"), policy, 100, 0)
    for _ in range(100):
        learner.observe(learner.decide(), 1.0)
    assert not caplog.text
