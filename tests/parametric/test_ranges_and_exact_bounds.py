"""A model's file with a range of actions, or with a reward whose exact bound has a closed form."""

import pickle

import numpy as np
import pytest
from running import ROOT

from regretlab import InputError, make_instance
from regretlab.catalogue import model_checks
from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric.bounds import bound
from regretlab.parametric.extremes import extreme_rewards
from regretlab.parametric.numerics.linalg import Scratch
from regretlab.parametric.robust import UncertaintySet
from regretlab.parametric.sets import Belief, Ellipsoid
from regretlab.parametric.simulator import run
from regretlab.parametric.warm_up import exploration_of

POISSON = ROOT / "examples/poisson_demand.py"
PLAIN = {
    "THETA, SIGMA": "np.array([1.0, 0.5]), 0.1",
    "ACTIONS": "np.linspace(0, 2, 5)",
    "predictor": "theta[0] - theta[1] * a[0]",
    "predictor_gradient": "np.array([1.0, -a[0]])",
}
NO_CONTEXT = np.zeros(0)


def model_file(folder, **changes):
    """None leaves a name out. Most tests need no gradient of a reward."""
    parts = PLAIN | ({"reward_gradient": "np.zeros(2)"} if "reward" in changes else {}) | changes
    lines = [
        f"def {name}(theta, x, a): return {text}" if name.islower() else f"{name} = {text}"
        for name, text in parts.items()
        if text
    ]
    (file := folder / "mine.py").write_text("\n".join(["import numpy as np", *lines]))
    return file


@pytest.fixture(scope="module")
def ranged(tmp_path_factory):
    file = tmp_path_factory.mktemp("ranged") / "priced.py"
    file.write_text(
        POISSON.read_text().replace("ACTIONS = np.linspace(0.5, 3.0, 26)", "ACTION_RANGE = 0.5, 1.5")
    )
    return file


def test_on_a_range_exact_optimism_plays_the_best_of_a_fine_grid_and_regret_is_against_the_true_peak(ranged):
    assert "doo-exact can run" in model_checks.check(ranged)[-1]
    instance = pickle.loads(pickle.dumps(make_instance(ranged)))
    played = run(instance, make_policy("doo-exact", instance, 300, radius=1.0), (0,), trace=True)
    trace, grid = played.trace, np.linspace(0.5, 1.5, 20_001)
    x, prices = trace.contexts[:, 0], trace.played[:, 0]
    assert np.quantile(prices[:100], [0, 0.5, 1]) == pytest.approx([0.5, 1, 1.5], abs=0.15)
    for n in range(100, 300):
        z = np.column_stack([grid**0, -grid, x[n] * grid])
        top = z @ trace.estimates[n] + trace.radii[n] * np.sqrt(np.sum(z @ trace.inverses[n] * z, axis=1))
        assert prices[n] == pytest.approx(grid[np.argmax(grid * np.exp(top))], abs=5e-5)
    assert 0.5 < prices[100:].min() < prices[100:].max() == 1.5  # peaks both inside and at an end

    def revenue(price):
        return price * np.exp(1.5 - (0.8 - 0.3 * x) * price)

    peaks = np.minimum(1 / (0.8 - 0.3 * x), 1.5)
    assert played.regret[0] == pytest.approx(np.sum(revenue(peaks) - revenue(prices)), rel=1e-10)


@pytest.mark.parametrize(
    ("reward", "best"),
    [
        ("-(a[0] - 0.3) ** 2", 0.3),
        ("a[0]", 1),
        ("-a[0]", 0),
        ("-abs(a[0] - 0.999)", 0.999),
        ("max(1 - abs(a[0]), 1.01 - 20 * abs(a[0] - 0.5))", 0.5),  # on the grid, the lower peak is higher
    ],
)
def test_the_search_of_a_range_finds_the_highest_peak(tmp_path, reward, best):
    instance = make_instance(model_file(tmp_path, ACTIONS=None, ACTION_RANGE="0, 1", reward=reward))
    belief, action = Belief(instance.theta, np.eye(2), 0.0, False), np.zeros(1)
    instance.model.continuum.optimistic(belief, NO_CONTEXT, Scratch.of(2), action)
    assert action[0] == pytest.approx(best, abs=1e-8)


def test_on_a_range_a_robust_decision_is_exact_without_a_closed_form_too(tmp_path):
    """The worst case is 2a − 4a², and its linearisation 2a − 3a²."""
    curved = {
        "ACTIONS": None,
        "ACTION_RANGE": "0, 3.15",  # its grid has steps of 0.05
        "reward": "2 * a[0] - (a[0] * theta[0]) ** 2",
        "reward_gradient": "np.array([-2 * a[0] ** 2 * theta[0], 0.0])",
    }
    instance = make_instance(model_file(tmp_path, **curved))
    action, value, _ = UncertaintySet(instance, Ellipsoid(instance.theta, np.eye(2), 1.0)).robust_decision()
    assert [action.item(), value] == pytest.approx([0.25, 0.25])


def test_the_warm_up_of_a_range_has_the_moments_of_a_uniform_draw(tmp_path):
    instance = make_instance(model_file(tmp_path, ACTIONS=None, ACTION_RANGE="0, 1"))
    least = np.linalg.eigvalsh([[1, -1 / 2], [-1 / 2, 1 / 3]])[0]
    assert exploration_of(instance).low == pytest.approx(least, rel=3e-3)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"ACTIONS": None, "ACTION_RANGE": "1, 1"}, "low < high"),
        ({"ACTIONS": None, "ACTION_RANGE": "0, np.inf"}, "ACTION_RANGE: should be a finite number"),
        ({"ACTIONS": None, "ACTION_RANGE": "3"}, "ACTION_RANGE"),
    ],
)
def test_a_bad_range_is_refused(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        make_instance(model_file(tmp_path, **changes))


def test_beside_a_list_of_actions_a_range_is_the_files_own_constant(tmp_path, caplog):
    file = model_file(tmp_path, ACTIONS=None, ACTION_RANGE="0, 2, 3")
    file.write_text(file.read_text() + "\nACTIONS = np.linspace(*ACTION_RANGE)")
    assert make_instance(file).actions.tolist() == [[0], [1], [2]] and not caplog.text
    assert len(make_instance(model_file(tmp_path, ACTION_RANGE="0, 1")).actions) == 5
    assert "nothing reads ACTION_RANGE" in caplog.text


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"predictor": "3 + theta[0] - theta[1] * a[0]"},
        {"reward": "a[0] * np.exp(predictor(theta, x, a))"},
        {"reward": "(a[0] - 1) * np.tanh(predictor(theta, x, a))"},  # below its cost, a sale is a loss
    ],
    ids=str,
)
def test_the_exact_bounds_are_the_extremes_on_the_edge_of_the_ellipsoid(tmp_path, changes):
    instance = make_instance(model_file(tmp_path, **changes))
    model, axes, angles = instance.model, np.array([[0.5, 0], [0.2, 0.3]]), np.linspace(0, 2 * np.pi, 2000)
    edge = instance.theta + 2 * np.column_stack([np.cos(angles), np.sin(angles)]) @ axes.T
    for a in instance.actions:
        rewards = [(model.reward or model.predictor)(theta, NO_CONTEXT, a) for theta in edge]
        beliefs = (Belief(instance.theta, axes @ axes.T, radius, True) for radius in (-2.0, 2.0))
        found = [bound(model, belief, NO_CONTEXT, a) for belief in beliefs]
        assert model.extreme_reward and found == pytest.approx([min(rewards), max(rewards)], abs=1e-4)


@pytest.mark.parametrize(
    ("reward", "radius", "expected"),
    [("np.sqrt({f})", 3.0, [0, 2]), ("np.exp({f}) / (1 + np.exp({f}))", 1000.0, [0, 1])],
)
def test_the_exact_bounds_stop_where_the_reward_is_undefined(tmp_path, reward, radius, expected):
    positive = {"ACTIONS": "np.array([0, 0.2])", "THETA_RANGE": "0.4, 1.1"}  # f > 0 on Θ
    reward = reward.format(f="predictor(theta, x, a)")
    instance = make_instance(model_file(tmp_path, reward=reward, **positive))
    beliefs = (Belief(instance.theta, np.eye(2), sign * radius, True) for sign in (-1, 1))
    found = [extreme_rewards(instance.model, each, NO_CONTEXT, np.zeros((1, 1))).item() for each in beliefs]
    assert found == pytest.approx(expected, abs=1e-7)  # f runs over 1 ± radius


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"predictor": "theta[0] - theta[1] * a[0] + 1e-4 * theta[0] ** 2"}, "predictor is not linear"),
        ({"predictor": "min(theta[0] - theta[1] * a[0], 10.0)"}, "predictor is not linear"),  # only outside Θ
        ({"reward": "predictor(theta, x, a) + 0.01 * theta[1]"}, "other than through the predictor"),
        ({"reward": "-(predictor(theta, x, a) - 5) ** 2"}, "both rises and falls"),
        ({"reward": "np.arange(20.0)[int(predictor(theta, x, a))]"}, "raises IndexError"),
    ],
)
def test_exact_optimism_is_refused_with_the_reason(tmp_path, changes, reason):
    with pytest.raises(InputError, match=f"{reason}.*use doo"):
        make_policy("doo-exact", make_instance(model_file(tmp_path, **changes)), 200)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"predictor": "theta[0] - theta[1] * a[0] + (a[0] > 2) * theta[0] ** 2"}, "linear in θ"),
        ({"reward": "predictor(theta, x, a) - (a[0] > 2) * predictor(theta, x, a) ** 2"}, "moves one way"),
    ],
)
def test_a_failure_that_the_sample_missed_stops_the_bound(tmp_path, changes, message):
    instance = make_instance(model_file(tmp_path, **changes))
    with pytest.raises(InputError, match=message):
        bound(instance.model, Belief(instance.theta, np.eye(2), 2.0, True), NO_CONTEXT, np.array([3.0]))


def test_such_a_failure_also_stops_a_ranking_by_the_predictor(tmp_path):
    file = model_file(tmp_path, predictor=f"{PLAIN['predictor']} + (a[0] > 2) * theta[0] ** 2")
    link = ["link = link_slope = lambda z: np.exp(z)", "def draw_response(mean, rng): return mean"]
    file.write_text("\n".join([file.read_text(), "del SIGMA", *link]))
    instance = make_instance(file)
    with pytest.raises(InputError, match="linear in θ"):
        instance.model.exact_rank(instance.theta, np.eye(2), 2.0, NO_CONTEXT, np.array([3.0]))


def test_a_set_falls_back_on_a_search_where_the_closed_form_fails(tmp_path):
    peaked = "predictor(theta, x, a) - (a[0] > 2) * predictor(theta, x, a) ** 2"  # f − f² is at most 1/4
    instance = make_instance(model_file(tmp_path, reward=peaked))
    belief = Belief(instance.theta, np.eye(2), 2.0, True)
    assert extreme_rewards(instance.model, belief, NO_CONTEXT, np.array([[3.0]])) == pytest.approx([0.25])


def test_one_action_of_many_whose_reward_bypasses_the_predictor_gets_its_true_bounds(tmp_path):
    odd = {
        "ACTIONS": "np.arange(200) / 100",  # the sample takes about every third
        "reward": "predictor(theta, x, a) + (a[0] == 0.01) * theta[1]",
        "reward_gradient": "np.array([1.0, (a[0] == 0.01) - a[0]])",
    }
    instance = make_instance(model_file(tmp_path, **odd))
    belief = Belief(instance.theta, np.eye(2), 2.0, True)
    highest = extreme_rewards(instance.model, belief, NO_CONTEXT, instance.actions[1:2])
    assert instance.model.extreme_reward and highest == pytest.approx([1.495 + 2 * np.hypot(1, 0.99)])
