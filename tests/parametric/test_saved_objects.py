"""What is pickled goes on exactly as if it had never been stopped, in a new process too."""

import pickle
import shutil
import sys
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from running import ROOT, call

from regretlab import Declared, InputError, Learner, NoEstimate, Seller, fit_set, make_instance
from regretlab.catalogue import markets
from regretlab.catalogue.instances import INSTANCES
from regretlab.catalogue.loading import load
from regretlab.catalogue.model_policies import POLICIES

SHOP = Declared(1, (0, 1), (0, 1), (0, 1))
OVERLAPPING = """
from collections import namedtuple
import numpy as np

def start(declared, horizon, epsilon):
    sums = np.ones((2, 2))
    return namedtuple("State", "sums first")(sums, sums[0])

def offer(state, t, x, rng):
    return rng.random() / state.first[0]

def observe(state, t, x, sale, rng):
    state.sums[0, 0] += sale.demand
"""


def go_on(subject, rounds):
    """What it does on a fixed run of data. A seller is left with an offer open."""
    rng, seen = np.random.default_rng(rounds), []
    for _ in range(rounds):
        if isinstance(subject, Seller):
            subject.observe(float(rng.random() < 0.9 - 0.8 * (seen or [0.5])[-1]))
            seen.append(subject.offer(rng.random(1)))
        else:
            action = subject.decide()
            subject.observe(action, float(rng.random() < 0.5 + 0.1 * action[0]))
            seen += [*action, *subject.estimate]
    return seen


def seller(policy):
    made = Seller(policy, SHOP, 3001, seed=1, epsilon=10)
    made.offer([0.5])
    return made


def test_learners_and_sellers_go_on_in_a_new_process_that_lacks_their_files(tmp_path):
    own = Path(shutil.copytree(ROOT / "examples", tmp_path / "own"))
    shutil.copy(ROOT / "tests/released/examples/tanh_model.py", own)
    (own / "overlapping.py").write_text(OVERLAPPING)
    policies = [*POLICIES, own / "epsilon_greedy.py"]
    learners = [Learner(make_instance("logistic", tau=20), policy, 3000, 1) for policy in policies]
    learners.append(Learner(make_instance(own / "tanh_model.py"), "thompson", 3000, 1))
    subjects = learners + [
        *map(seller, [*markets.POLICIES, own / "private_flat_price.py", own / "overlapping.py"])
    ]
    for subject in subjects:
        go_on(subject, 150)
    (tmp_path / "saved").write_bytes(pickle.dumps(subjects))
    expected = [go_on(subject, 2000) for subject in subjects]

    shutil.rmtree(own)
    script = (
        f"import pickle, runpy, sys; sys.path.append({str(ROOT / 'tests')!r})\n"
        f"go_on = runpy.run_path({__file__!r})['go_on']\n"
        "subjects = pickle.load(open('saved', 'rb'))\n"
        "open('seen', 'wb').write(pickle.dumps([go_on(subject, 2000) for subject in subjects]))"
    )
    call(sys.executable, "-c", script, cwd=tmp_path)
    assert pickle.loads((tmp_path / "seen").read_bytes()) == expected
    assert all(len(set(seen)) > 1 for seen in expected)


def test_a_copied_seller_goes_its_own_way():
    original = seller("central")
    go_on(original, 100)
    assert go_on(deepcopy(original), 500) == go_on(original, 500)


def test_a_learner_can_be_loaded_from_read_only_memory():
    learner, buffers = Learner(make_instance("logistic", tau=20), "doo", 200, 1), []
    go_on(learner, 50)
    saved = pickle.dumps(learner, protocol=5, buffer_callback=buffers.append)
    frozen = [bytes(buffer) for buffer in buffers]
    assert go_on(pickle.loads(saved, buffers=frozen), 50) == go_on(learner, 50)
    assert frozen != [bytes(buffer) for buffer in buffers]  # the original has learnt, and its copy kept apart


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *((name, {}) for name in INSTANCES),
        ("logistic", {"actions": None}),
        (ROOT / "examples/poisson_demand.py", {}),
    ],
    ids=str,
)
def test_an_instance_comes_back_with_the_model_that_is_already_compiled(name, settings):
    instance = make_instance(name, **settings)
    restored = pickle.loads(pickle.dumps(instance))
    assert restored.model == instance.model
    np.testing.assert_equal(vars(restored), vars(instance))


def test_a_set_and_a_refusal_come_back_from_a_worker():
    found = fit_set("logistic", [[1, 0], [1, 0], [0, 1], [0, 1], [0, 1]], [0, 1, 0, 1, 1])
    bounds = found.reward_bounds()
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(found)).reward_bounds(), bounds)
    with pytest.raises(NoEstimate) as refusal:
        fit_set("logistic", [-1, 1], [0, 1])
    restored = pickle.loads(pickle.dumps(refusal.value))
    assert (restored.outcome, str(restored)) == (refusal.value.outcome, str(refusal.value))


@pytest.mark.parametrize("kind", [Learner, Seller])
def test_another_format_is_refused_before_its_contents_are_read(kind, monkeypatch):
    subject = seller("central") if kind is Seller else Learner(make_instance("arms"), "doo", 10)
    saved = pickle.dumps(subject).replace(b"regretlab.columns", b"regretlab.renamed")
    monkeypatch.setattr(kind, "FORMAT", (old := kind.FORMAT) + 1)
    with pytest.raises(InputError, match=f"{kind.__name__} was saved in format {old}, .* format {old + 1}"):
        pickle.loads(saved)


def test_a_saved_model_whose_data_have_changed_is_refused(tmp_path, monkeypatch):
    (data := tmp_path / "theta.txt").write_text("1 0")
    (file := tmp_path / "model.py").write_text(
        f"import numpy as np\nTHETA, ACTIONS, SIGMA = np.loadtxt({str(data)!r}), np.eye(2), 1.0\n"
        "def predictor(theta, x, a): return theta @ a\ndef predictor_gradient(theta, x, a): return a\n"
    )
    saved = pickle.dumps(make_instance(file))
    data.write_text("0 1")
    monkeypatch.delitem(sys.modules, load(file).__name__)  # as in a new process
    with pytest.raises(InputError, match="other numbers than when it was saved"):
        pickle.loads(saved)
