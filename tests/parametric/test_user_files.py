import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm

from regretlab.catalogue import model_checks as contract
from regretlab.catalogue import model_files as user_files
from regretlab.catalogue.instances import INSTANCES, make_instance
from regretlab.catalogue.model_policies import POLICIES, make_policy
from regretlab.catalogue.unrolling import unrolled
from regretlab.inputs import InputError
from regretlab.parametric.simulator import run
from regretlab.running.mean_regret import mean_regret
from regretlab.running.parametric import prepare

EXAMPLES = Path(__file__).parents[2] / "examples"
POISSON, EPSILON_GREEDY = EXAMPLES / "poisson_demand.py", EXAMPLES / "epsilon_greedy.py"
RANK_ONE = Path(__file__).with_name("own_rank_one.py")


def edited(folder, source, old, new):
    assert old in source.read_text()
    file = folder / source.name
    file.write_text(source.read_text().replace(old, new))
    return file


def traced(instance, policy="doo", horizon=300):
    return run(instance, make_policy(policy, instance, horizon), (0, "own"), trace=True).trace


@pytest.mark.parametrize("name", [*INSTANCES, *POLICIES, POISSON, EPSILON_GREEDY], ids=str)
def test_built_ins_and_examples_keep_the_contract(name):
    assert len(contract.check(name)) >= 2


def test_files_are_told_apart():
    assert user_files.is_model(POISSON) and not user_files.is_policy(POISSON)
    assert user_files.is_policy(EPSILON_GREEDY) and not user_files.is_model(EPSILON_GREEDY)
    assert not any(
        is_ours(EXAMPLES / "logit_market.py") for is_ours in (user_files.is_model, user_files.is_policy)
    )


def test_the_poisson_model_is_fitted_as_statsmodels_fits_it():
    trace = traced(make_instance(POISSON, tau=299))
    x, p = trace.contexts[:299, 0], trace.actions[:299, 0]
    theirs = sm.Poisson(trace.responses[:299], np.column_stack([p**0, -p, x * p])).fit(disp=0)
    np.testing.assert_allclose(trace.estimates[-1], theirs.params)
    np.testing.assert_allclose(trace.inverses[-1], theirs.cov_params(), rtol=1e-6)


def test_the_poisson_models_regret_is_the_revenue_lost_and_doo_loses_little():
    instance = make_instance(POISSON)
    doo, uniform = (
        run(instance, make_policy(p, instance, 5000), (0,), trace=True) for p in ("doo", "uniform")
    )
    x, prices = doo.trace.contexts, np.hstack([doo.trace.played, np.tile(instance.actions.T, (5000, 1))])
    revenues = prices * np.exp(1.5 - 0.8 * prices + 0.3 * x * prices)
    assert doo.regret[0] == pytest.approx(np.sum(revenues.max(axis=1) - revenues[:, 0]))
    assert doo.regret[0] < uniform.regret[0] / 3


def test_a_file_that_restates_a_built_in_decides_as_it_does():
    own, built_in = make_instance(RANK_ONE), make_instance("rank-one", context="iid", actions=20)
    np.testing.assert_array_equal(
        traced(replace(own, actions=built_in.actions)).played, traced(built_in).played
    )
    for name in ("kappa_f", "hessian_f", "hessian_r", "reward_bound"):
        assert 0.4 < getattr(own.constants, name) / getattr(built_in.constants, name) <= 1 + 1e-6


def test_a_function_that_branches_is_compiled_as_written_and_an_edit_takes_effect(tmp_path):
    old = "return np.array([1.0, -a[0], x[0] * a[0]])"
    file = edited(tmp_path, POISSON, old, "return np.array([1.0, -a[0], x[0] * a[0] if x[0] > 0 else 0.0])")
    file = edited(tmp_path, file, "def link_slope(z):\n    return np.exp(z)", "link_slope = np.exp")
    assert contract.check(file)
    assert not np.array_equal(traced(make_instance(file)).played, traced(make_instance(POISSON)).played)


@pytest.mark.parametrize(
    "function",
    [
        lambda theta, x, a: theta @ a - 2 / (1 + np.exp(-x[0])) + (-2) * abs(a[1]) ** 3,
        lambda theta, x, a: np.concatenate([x, a[:2]]) * np.tanh(theta) - np.ones(3),
        lambda theta, x, a: np.outer(theta, a).sum(axis=0) @ np.diag([1, -2, 3]),
        lambda theta, x, a: np.array([1, 0, 2]),
    ],
)
def test_unrolled_code_gives_the_same_values(function):
    arguments = [np.random.default_rng(size).normal(size=size) + i for i, size in enumerate((3, 1, 3))]
    exec(unrolled(function, (3, 1, 3)), scope := {"np": np})
    np.testing.assert_allclose(scope["scalar"](*arguments), function(*arguments))


@pytest.mark.parametrize(
    "function",
    [
        lambda theta, x, a: 1.0 if a[0] == 0 else 2.0,
        lambda theta, x, a: max(a),
        lambda theta, x, a: a[0] or 1.0,
    ],
)
def test_code_that_needs_values_is_not_unrolled(function):
    assert unrolled(function, (3, 1, 3)) is None


def test_a_policy_file_sees_what_doo_sees(tmp_path):
    old = "if rng.random() < view.round ** (-1 / 3):\n        return np.argmax(view.widths)"
    file = edited(tmp_path, EPSILON_GREEDY, old, "return np.argmax(view.rewards + view.radius * view.widths)")
    own, built_in = (run(*prepare("logistic", p, 200, {}), (0,), trace=True) for p in (file, "doo"))
    assert len(np.unique(own.trace.played[100:], axis=0)) > 5
    np.testing.assert_array_equal(own.trace.played, built_in.trace.played)


def test_a_policy_file_is_checked_on_the_instance_that_it_plays(tmp_path):
    (file := tmp_path / "contextual.py").write_text("def choose(view, rng): return int(view.context[0] > 9)")
    assert mean_regret("rank-one", file, 500, {}, 0, range(1))["regret"] > 0
    with pytest.raises(InputError, match="line 1: IndexError"):
        prepare("linear", file, 500, {})

    file.write_text("def choose(view, rng): return int(view.actions[0, 2] > 9)")
    prepare("linear", file, 500, {"theta": [1, 0, 0]})
    with pytest.raises(InputError, match="line 1: IndexError"):
        prepare("linear", file, 500, {"theta": [1, 0]})


def test_the_example_policy_beats_uniform_play_on_a_grid_of_the_sphere():
    own, uniform = (mean_regret("linear", p, 2000, {}, 0, range(3)) for p in (EPSILON_GREEDY, "uniform"))
    assert own["regret"] < uniform["regret"] / 3


@pytest.mark.parametrize(
    ("source", "old", "new", "message"),
    [
        (POISSON, "ACTIONS =", "PRICES =", "must also define ACTIONS"),
        (POISSON, "def link_slope", "def slope", "must also define link_slope"),
        (POISSON, "[1.5, 0.8, 0.3]", "[1.5, np.nan, 0.3]", "THETA"),
        (POISSON, "0.5, 3.0, 26)", "0.5, 3.0, 0)", "ACTIONS should be"),
        (POISSON, "def link(z):", "def link(z)", "line 25"),
        (POISSON, "x[0] * a[0]", "x[1] * a[0]", "line 22: IndexError"),
        (POISSON, "def reward(theta, x, a)", "def reward(theta, a)", r"reward should take \(theta, x, a\)"),
        (POISSON, "np.array([rng.uniform(-1.0, 1.0)])", "rng.uniform(-1.0, 1.0)", "1-D array"),
        (POISSON, "rng.uniform", "np.random.uniform", "`rng` alone"),
        (POISSON, "rng.poisson(mean)", "np.random.poisson(mean)", "`rng` alone"),
        (POISSON, "rng.poisson(mean)", "rng.poisson(mean) + 1", "averages"),
        (POISSON, "rng.poisson(mean)", "2 * rng.poisson(mean / 2)", "variance"),
        (POISSON, "* predictor_gradient(theta, x, a)", "* a", "array of 3 finite numbers"),
        (
            POISSON,
            "return reward(theta, x, a) *",
            "return 2 *",
            "reward_gradient gives .* finite differences",
        ),
        (POISSON, "slope(z):\n    return np.exp(z)", "slope(z):\n    return 1.0", "link_slope"),
        (POISSON, "return theta @", "return np.log(theta[0]) + theta @", "not finite on all of Θ"),
        (
            POISSON,
            "return rng.poisson(mean)",
            "return rng.poisson(float(f'{mean:.9f}'))",
            "Numba cannot compile",
        ),
        (
            POISSON,
            "return rng.poisson(mean)",
            "return rng.poisson(np.polyval([1, 0], mean))",
            "line 34: Numba",
        ),
        (POISSON, "def draw_context(rng)", "def draw_context()", r"draw_context should take \(rng\)"),
        (EPSILON_GREEDY, "choose(view, rng)", "choose(view)", r"choose should take \(view, rng\)"),
        (RANK_ONE, "THETA_RANGE = (0.5, 1.0)", "", "set START"),
        (EPSILON_GREEDY, "np.argmax(view.rewards)", "view.actions[0]", "index of a row"),
        (EPSILON_GREEDY, "view.widths", "view.width", "line 13: AttributeError"),
    ],
)
def test_a_broken_file_is_explained_in_a_line_or_two(tmp_path, source, old, new, message):
    with pytest.raises(InputError, match=message) as caught:
        contract.check(edited(tmp_path, source, old, new))
    assert len(str(caught.value).splitlines()) <= 2


def test_history_past_the_limit_is_refused():
    with pytest.raises(InputError, match="horizon: .* at most"):
        mean_regret(POISSON, "doo", "1e9", {}, 0, range(1))


def test_the_manuals_code_works(tmp_path):
    model, _, loop = re.findall(
        r"```python\n(.*?)```", (EXAMPLES.parent / "docs/own-model.md").read_text(), re.S
    )
    (tmp_path / "own.py").write_text(model)
    assert contract.check(tmp_path / "own.py")
    exec(loop, scope := {})
    np.testing.assert_allclose(scope["learner"].estimate, [1, -0.5, 0], atol=0.35)  # four standard errors


def test_functions_may_carry_njit(tmp_path):
    file = edited(tmp_path, POISSON, "\ndef ", "\n@numba.njit\ndef ")
    file = edited(tmp_path, file, "import numpy", "import numba\nimport numpy")
    np.testing.assert_array_equal(traced(make_instance(file)).played, traced(make_instance(POISSON)).played)
    with pytest.raises(InputError, match="IndexError"):  # which the user's own machine code would miss
        contract.check(edited(tmp_path, file, "x[0] * a[0]", "x[1] * a[0]"))


def test_copies_of_a_file_each_read_the_data_beside_them(tmp_path):
    source = (
        "from pathlib import Path\nimport numpy as np\n"
        "THETA = np.loadtxt(Path(__file__).with_name('theta.txt'))\nACTIONS, SIGMA = np.eye(2), 1.0\n"
        "def predictor(theta, x, a): return theta @ a\ndef predictor_gradient(theta, x, a): return a\n"
    )
    for name, theta in (("north", [1, 0]), ("south", [0, 1])):
        (tmp_path / name).mkdir()
        (tmp_path / name / "model.py").write_text(source)
        np.savetxt(tmp_path / name / "theta.txt", theta)
        assert make_instance(tmp_path / name / "model.py").theta.tolist() == theta
