import pickle

import numpy as np
import pytest
from running import ROOT

from regretlab import InputError, Learner, make_instance, simulate
from regretlab.catalogue import model_checks

EXAMPLE = ROOT / "examples/rare_switches.py"


def edited(folder, old, new):
    assert old in EXAMPLE.read_text()
    (file := folder / "mine.py").write_text(EXAMPLE.read_text().replace(old, new))
    return file


class RareSwitches:
    """The example on `arms` with a radius of 1, in plain Python."""

    def __init__(self):
        self.pulls, self.sums, self.chosen_at = np.zeros(5), np.zeros(5), 0

    def decide(self, context, actions):
        if (seen := int(self.pulls.sum())) < 5:
            return actions[seen]
        if seen > 1.1 * self.chosen_at:
            self.held, self.chosen_at = np.argmax(self.sums / self.pulls + self.pulls**-0.5), seen
        return actions[self.held]

    def observe(self, action, response, context):
        self.pulls += action
        self.sums += response * action


def test_a_compiled_state_gives_the_curves_of_its_plain_twin():
    compiled, plain, doo = (simulate("arms", p, 2000, 3, radius=1) for p in (EXAMPLE, RareSwitches, "doo"))
    assert compiled.equals(plain) and not compiled.equals(doo)


def test_observe_gets_every_response_and_a_saved_learner_keeps_the_state(tmp_path):
    (file := tmp_path / "last.py").write_text(
        """from collections import namedtuple
import numpy as np
State = namedtuple("State", "total")
SHARED = State(np.zeros(1))
def start(instance, horizon): return SHARED
def choose(state, view, rng): return int(state.total[0]) % 5
def observe(state, action, response, context): state.total[0] += response * np.argmax(action)
"""
    )
    for _ in range(2):  # the second starts afresh
        learner = Learner(make_instance("arms"), file, 10)
        for response in (9.0, 1.0, 0.0, 2.0, 0.0):
            learner.observe(learner.decide(), response)
        restored = pickle.loads(pickle.dumps(learner))
        assert restored.decide().argmax() == learner.decide().argmax() == (1 + 2 * 3) % 5
        restored.observe(np.eye(5)[1], 2.0)
        assert (restored.decide().argmax(), learner.decide().argmax()) == (4, 2)


def test_a_learner_shows_the_set_that_a_stateful_file_is_given():
    learner = Learner(make_instance("arms"), EXAMPLE, 100, radius=1.5)
    assert not learner.has_set
    for _ in range(20):
        learner.observe(learner.decide(), 0.5)
    assert [0.5] * 5 in learner.uncertainty_set and [2.5] * 5 not in learner.uncertainty_set


def test_a_learner_explains_an_observe_that_does_not_compile(tmp_path):
    file = edited(tmp_path, "response, context):\n", "response, context):\n    open('log')\n")
    with pytest.raises(InputError, match=r"mine.py, line \d+: Numba cannot compile"):
        Learner(make_instance("arms"), file, 10).observe(np.eye(5)[0], 1.0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def start(", "def _start(", r"needs start\(instance, horizon\)"),
        ("start(instance, horizon)", "start(horizon)", r"start should take \(instance, horizon\)"),
        ("response, context)", "response)", r"observe should take \(state, action, response, context\)"),
        ("np.zeros(2)", "[0, 0]", "start should return an array"),
        ("np.zeros(1, np.int64), np.zeros(2)", "(both := np.zeros(2)), both[:]", "overlap"),
        ("np.zeros(2)", "np.zeros(1 // 0)", r"line \d+: ZeroDivisionError"),
        ("state[1][1]", "state[1][2]", r"line \d+: IndexError"),
        ("np.zeros(1, np.int64)", "np.zeros(1)", "index of a row"),
    ],
)
def test_a_broken_file_is_explained(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        model_checks.check(edited(tmp_path, old, new))
