"""Input that is legal, and seldom meant, is refused or gets a warning. Input that is meant gets neither."""

import numpy as np
import pandas as pd
import pytest
from running import ROOT

from regretlab import Declared, InputError, Learner, Seller, fit_set, make_instance
from regretlab.catalogue import markets, model_checks
from regretlab.catalogue.likely_mistakes import kept_state
from regretlab.catalogue.model_policies import make_policy

MODEL = """
import numpy as np
THETA, SIGMA, ACTIONS = [1.0], 0.1, np.array([0.5, 5.0])
def predictor(theta, x, a): return theta @ a
def predictor_gradient(theta, x, a): return a
"""
OFFERS = pd.DataFrame({"size": [1.0, 0, 1, 2], "price": [0.0, 1, 1, 1]})
RESPONSES = 2 * OFFERS["size"] - OFFERS["price"]


def written(folder, text):
    """The folder's name is in the text, since a file's warnings are given once in a process."""
    (file := folder / "mine.py").write_text(f"{text}\n# {folder}\n")
    return file


def test_numbers_of_arms_are_not_taken_for_a_feature():
    arms, rewards = [0, 1, 2, 1, 2, 0], [1, 5, 3, 5, 3, 1]
    for numbers in (arms, np.c_[arms]):
        with pytest.raises(InputError, match=r"np.eye\(number_of_arms\)\[arms\]"):
            fit_set("arms", numbers, rewards, sigma=1)
    assert fit_set("arms", np.eye(3)[arms], rewards, sigma=1).estimate == pytest.approx([1, 5, 3])
    assert fit_set("arms", np.ones(6), rewards, sigma=1).estimate == pytest.approx([3])


def test_a_set_matches_columns_by_name(caplog):
    found = fit_set("linear", OFFERS, RESPONSES, sigma=0.01)
    for offers in (OFFERS, OFFERS[["price", "size"]], OFFERS.assign(shop="a"), OFFERS.to_numpy()):
        assert found.reward_bounds(offers).estimate == pytest.approx([2, -1, 1, 3])
        assert found.robust_decision(offers).action.tolist() == [2, 1]
    assert not caplog.text
    with pytest.raises(InputError, match=r"should have the columns \['size', 'price'\]"):
        found.reward_bounds(OFFERS.set_axis(["price", "weight"], axis=1))
    assert found.reward_bounds(OFFERS.add_prefix("new_")).estimate == pytest.approx([2, -1, 1, 3])
    assert "taken by position" in caplog.text


def test_a_learner_matches_columns_by_name():
    learner = Learner(make_instance("linear", theta=[0, 0], tau=4, sigma=0.01), "greedy", 5, 0)
    for index, offer in OFFERS.iterrows():
        learner.decide(actions=OFFERS)
        learner.observe(offer[::-1], RESPONSES[index])
    assert learner.decide(actions=OFFERS[["price", "size"]]).tolist() == [2, 1]
    assert learner.estimate == pytest.approx([2, -1])


def test_a_seller_matches_features_by_name(tmp_path):
    policy = "def start(declared, horizon, epsilon): return 0\ndef offer(state, t, x, rng): return x[0]\n"
    file = written(tmp_path, policy + "def observe(state, t, x, sale, rng): pass")
    seller, customer = (
        Seller(file, Declared(2, (0, 1), (0, 1), (0, 1)), 2),
        pd.Series({"age": 0.25, "income": 1}),
    )
    assert seller.offer(customer) == 0.25
    seller.observe(1)
    assert seller.offer(customer[::-1]) == 0.25


def test_rows_whose_labels_are_in_different_orders_get_a_warning(caplog):
    fit_set("linear", OFFERS, RESPONSES, sigma=1)
    fit_set("linear", OFFERS.set_index(["size", "price"], drop=False), RESPONSES, sigma=1)
    assert not caplog.text
    fit_set("linear", OFFERS, RESPONSES.sort_values(), sigma=1)
    assert "actions and responses have the same row labels in different orders" in caplog.text


@pytest.mark.parametrize(
    ("addition", "warning"),
    [
        (
            "THETA_BOUNDS = 5",
            "line 6: nothing reads THETA_BOUNDS, so it has no effect: did you mean THETA_BOUND?",
        ),
        ("def rewards(theta, x, a): return -a[0]", "did you mean reward?"),
        ("def profit(theta, x, a): return -a[0]", "nothing reads profit"),
        ("tau = 5", "did you mean TAU?"),
        ("ACTIONS = (0.5, 5.0)", "is two actions, and not a range"),
        ("ACTIONS = [0.5, 5.0]", "np.linspace(0.5, 5.0, 50)"),
        ("_SPARE, TAUS = 1, [5]\nTAU = TAUS[0]", None),
    ],
)
def test_a_models_likely_mistake_gets_one_warning(addition, warning, tmp_path, caplog):
    file = written(tmp_path, MODEL + addition)
    for _ in range(2):
        assert make_instance(file).actions.tolist() == [[0.5], [5.0]]
    assert [warning in line for line in caplog.messages] == ([True] if warning else [])


def test_a_policys_setting_that_nothing_reads_gets_a_warning(tmp_path, caplog):
    make_policy(written(tmp_path, "RADIUS = 2\ndef choose(view, rng): return 0"), make_instance("arms"), 10)
    assert "nothing reads RADIUS" in caplog.text


def test_our_own_files_get_no_warning(tmp_path, caplog):
    for file in (
        ROOT / "examples/poisson_demand.py",
        ROOT / "workflow/studies/counterexamples/unseen_model.py",
    ):
        assert make_instance(written(tmp_path, file.read_text())).actions.size
    assert not caplog.text


def test_a_policy_that_keeps_state_is_told_so(tmp_path):
    file = written(
        tmp_path, "pulls = 0\ndef choose(view, rng):\n    global pulls\n    pulls += 1\n    return 0"
    )
    with pytest.raises(InputError, match="line 3: this changes pulls, but compiled code keeps no state"):
        model_checks.check(file)


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("seen.append(1)", (2, "seen")),
        ("seen[0][1] += 1", (2, "seen")),
        ("choose.calls = 1", (2, "choose")),
        ("seen = [0]; seen[0] = 1", None),
        ("view[0] = np.add(seen[0], 1)", None),
    ],
)
def test_state_is_told_from_a_functions_own_variables(body, found):
    source = f"import numpy as np; seen = []\ndef choose(view, rng): {body}\ndef fill(): seen.append(0)"
    assert kept_state(source.encode(), line=2) == found


def test_a_learner_and_a_seller_explain_a_file_that_keeps_state(tmp_path):
    body = ":\n    SEEN[0] += 1\n    return 0\nimport numpy\nSEEN = numpy.zeros(1)\n"
    with pytest.raises(InputError, match="line 2: this changes SEEN"):
        Learner(make_instance("arms"), written(tmp_path, "def choose(view, rng)" + body), 10).decide()
    rest = "def start(declared, horizon, epsilon): return 0\ndef observe(state, t, x, sale, rng): pass"
    file = written(tmp_path, "def offer(state, t, x, rng)" + body + rest)
    with pytest.raises(InputError, match="line 2: this changes SEEN"):
        Seller(file, Declared(1, (0, 1), (0, 1), (0, 1)), 10)


def test_a_pricing_policy_may_carry_njit(tmp_path):
    text = (ROOT / "examples/private_flat_price.py").read_text()
    assert markets.check(
        written(tmp_path, "import numba\n" + text.replace("\ndef o", "\n@numba.njit\ndef o"))
    )


@pytest.mark.parametrize("labels", [[2023, 2024], ["const", 1]])
def test_columns_with_numbers_for_labels_are_matched_too(labels):
    offers = OFFERS.set_axis(labels, axis=1)
    found = fit_set("linear", offers, RESPONSES, sigma=1)
    assert found.reward_bounds(offers[labels[::-1]]).estimate == pytest.approx(RESPONSES.to_numpy())


def test_a_parameter_is_matched_by_name():
    found = fit_set("linear", OFFERS, RESPONSES, sigma=0.01)
    assert pd.Series({"price": -1.0, "size": 2.0}) in found
    assert pd.Series({"price": 2.0, "size": -1.0}) not in found
