import numpy as np
import pytest
from parametric import twins
from parametric.linucb import instance_for_coba, play_linucb

from regretlab.catalogue.instances import make_instance
from regretlab.catalogue.model_policies import make_policy
from regretlab.inputs import InputError
from regretlab.parametric.simulator import run
from regretlab.running.mean_regret import mean_regret
from regretlab.running.parametric import prepare

NAMES = (0, "twin")
CASES = [
    ("linear", {}),
    ("linear", {"actions": 12, "theta": [0.3, -0.2, 0.5, 0.1], "tau": 12}),
    ("linear", {"actions": 10, "fresh": True, "tau": 12}),
    ("arms", {}),
    ("logistic", {}),
    ("rank-one", {}),
    ("rank-one", {"context": "iid", "actions": 9}),
    ("queue", {}),
    ("queue", {"prices": [5, 5.8, 6, 7], "tau": 5}),
    ("single-index", {}),
]


def assert_twins_agree(name, policy, settings, rounds=60):
    horizon = make_instance(name, **{k: v for k, v in settings.items() if k == "tau"}).warm_up + rounds
    instance, schedule = prepare(name, policy, horizon, settings)
    result = run(instance, schedule, NAMES, trace=True)
    own = {key: settings[key] for key in ("radius", "refit") if key in settings}
    played, regret = twins.play(instance, policy, horizon, NAMES, **own)
    np.testing.assert_allclose(result.trace.played, played, atol=1e-9 if len(instance.actions) else 1e-4)
    assert result.regret[0] == pytest.approx(regret, rel=1e-4)


@pytest.mark.parametrize("policy", twins.POLICIES)
@pytest.mark.parametrize(("name", "settings"), CASES)
def test_each_policy_decides_as_its_twin(name, settings, policy):
    assert_twins_agree(name, policy, settings)


@pytest.mark.parametrize("radius", ["paper", "lemma4", "chi2", 0.7])
@pytest.mark.parametrize(("name", "settings"), [CASES[i] for i in (1, 3, 4, 6, 7)])
def test_each_radius_is_the_twins(name, settings, radius):
    instance, schedule = prepare(name, "doo", 130, {**settings, "radius": radius})
    trace = run(instance, schedule, NAMES, trace=True).trace
    twin = twins.TWINS[name](instance)
    assert trace.radii[-1] == pytest.approx(twins.radius_of(radius, twin, None, trace.seen[-1] + 1, 130))


def test_exact_doo_still_ranks_actions_where_the_link_rounds_to_one():
    assert_twins_agree("logistic", "doo-exact", {"radius": "paper", "theta": [0.6, 0.8, 0.1]})


@pytest.mark.parametrize("name", ["logistic", "rank-one"])
def test_refitting_every_round(name):
    assert_twins_agree(name, "doo", {"refit": 0})


def test_the_twin_notices_another_radius():
    instance, schedule = prepare("arms", "doo", 200, {"radius": 1.0})
    played, _ = twins.play(instance, "doo", 200, NAMES, radius=1.1)
    assert not np.array_equal(run(instance, schedule, NAMES, trace=True).trace.played, played)


def test_linear_doo_is_cobas_linucb():
    instance = instance_for_coba()
    trace = run(instance, make_policy("doo", instance, 600, radius=2.0), NAMES, trace=True).trace
    assert len(np.unique(trace.played[5:], axis=0)) > 5
    np.testing.assert_array_equal(trace.played, play_linucb(instance, 2.0, 600, NAMES))


def test_regret_at_checkpoints_is_the_sum_of_gaps():
    instance = make_instance("arms")
    result = run(instance, make_policy("doo", instance, 90), NAMES, [40, 3, 90], trace=True)
    gaps = np.cumsum(0.9 - result.trace.played @ instance.theta)
    np.testing.assert_allclose(result.regret, gaps[[39, 2, 89]])
    assert result.warmup_regret == pytest.approx(0.1 + 0.2 + 0.3 + 0.4)


@pytest.mark.parametrize("checkpoint", [0, 91])
def test_a_checkpoint_outside_the_run_is_refused(checkpoint):
    instance = make_instance("arms")
    with pytest.raises(InputError, match="checkpoints"):
        run(instance, make_policy("doo", instance, 90), NAMES, [checkpoint])


def test_a_warm_up_too_short_to_fit_goes_on_and_is_counted():
    instance = make_instance("linear", tau=1)
    result = run(instance, make_policy("doo", instance, 20), NAMES, trace=True)
    assert result.outcomes["singular"] == 2
    assert result.trace.fitted.tolist() == [False] * 3 + [True] * 17


def test_separated_data_delay_the_first_fit_and_are_counted():
    report = mean_regret("logistic", "doo", 200, {"tau": 3}, 0, range(30))
    assert report["fits_no_root"] > 0 and report["fits_outside"] > 0
    assert np.isfinite(report["regret"])


def test_simulate_reports_the_mean_of_its_runs():
    runs = iter(range(40))
    report = mean_regret("arms", "uniform", "1e3", {"theta": [1, 0], "sigma": "1e-1"}, 3, runs)
    assert not list(runs) and report["warmup_regret"] == 1
    assert report["regret"] == pytest.approx(500, abs=4 * 2.5)  # each run's deviation is √(998/4) = 15.8
    assert report["regret_se"] == pytest.approx(2.5, rel=0.4)
    assert mean_regret("arms", "uniform", 10, {}, 3, range(1))["regret_se"] is None


@pytest.mark.parametrize(
    ("instance", "policy", "horizon", "settings", "message"),
    [
        ("lineer", "doo", 100, {}, "did you mean 'linear'"),
        ("linear", "do", 100, {}, "did you mean 'doo'"),
        ("linear", "doo", 49, {}, "below the warm-up"),
        ("linear", "doo", "1e10", {}, "horizon: should be at most 1,000,000,000 round by round"),
        ("linear", "doo", 100, {"sigmaa": 1}, "did you mean 'sigma'"),
        ("linear", "doo", 100, {"sigma": 0}, "sigma"),
        ("linear", "doo", 100, {"delta": 1}, "delta"),
        ("linear", "doo", 100, {"radius": -1}, "radius: should be logdet"),
        ("linear", "doo", 100, {"radius": "nan"}, "radius: should be logdet"),
        ("linear", "doo", 100, {"theta": []}, "theta"),
        ("linear", "doo", 100, {"actions": 2}, "cannot identify"),
        ("linear", "doo", 100, {"fresh": True}, "needs a number of actions"),
        ("logistic", "doo", 100, {"sigma": 1}, "unknown setting 'sigma'"),
        ("logistic", "doo", 100, {"theta": [30, 0]}, "norm"),
        ("rank-one", "doo", 100, {"theta": [0.1, 0.6]}, "from 0.5 to 1"),
        ("rank-one", "doo", 100, {"actions": 0}, "actions"),
        ("queue", "doo", 100, {"theta": [1, 1]}, "three parameters"),
        ("queue", "doo", 100, {"prices": [3, 6]}, "unstable"),
    ],
)
def test_bad_settings_are_refused(instance, policy, horizon, settings, message):
    with pytest.raises(InputError, match=message):
        mean_regret(instance, policy, horizon, settings, 0, range(1))
