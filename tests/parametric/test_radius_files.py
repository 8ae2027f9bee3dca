import pickle

import numpy as np
import pytest
from running import ROOT

from regretlab import InputError, Learner, make_instance, simulate
from regretlab.catalogue import model_checks

EXAMPLE = ROOT / "examples/iterated_log.py"
LOGDET = """
import numpy as np

def radius(view):
    volume = np.log(np.linalg.det(np.eye(view.dimension) + view.matrix))
    return view.scale * np.sqrt((1 + view.inverse.max()) * (volume - 2 * np.log(view.delta)))
"""  # for a diagonal V


def written(folder, text):
    (file := folder / "mine.py").write_text(text)
    return file


def test_a_file_that_restates_a_built_in_radius_has_its_curves(tmp_path):
    settings = {"runs": 2, "delta": 0.2, "sigma": 0.3}
    own, logdet, other = (
        simulate("arms", "doo", 500, radius=radius, **settings)
        for radius in (str(written(tmp_path, LOGDET)), "logdet", EXAMPLE)
    )
    assert own.equals(logdet) and not own.equals(other)


def test_a_radius_counts_the_observations_and_can_fail_in_any_round(tmp_path):
    file = written(tmp_path, "def radius(view): return 1 / (view.observations - 7) ** 2")
    learner = Learner(make_instance("arms"), "doo", 1000, radius=file)
    for _ in range(7):
        learner.observe(learner.decide(), 0.0)
    with pytest.raises(InputError, match="the radius is undefined"):
        learner.decide()


def test_a_saved_learner_keeps_its_radius_when_the_file_is_gone(tmp_path):
    def played(learner):
        actions = []
        for response in np.sin(np.arange(100)):
            actions.append(learner.decide())
            learner.observe(actions[-1], response)
        return np.array(actions)

    file = written(tmp_path, EXAMPLE.read_text())
    played(learner := Learner(make_instance("arms"), "doo", 200, 0, radius=file))
    saved = pickle.dumps(learner)
    file.unlink()
    np.testing.assert_array_equal(played(pickle.loads(saved)), played(learner))


def test_a_radius_leaps_unless_it_is_below_the_noise(tmp_path):
    assert simulate("arms", "doo", 1e12, radius=EXAMPLE, engine="leap").regret.max() < 1e4
    with pytest.raises(InputError, match="below the noise's scale"):
        simulate("arms", "doo", 1e12, radius=written(tmp_path, "def radius(view): return 0.1"), engine="leap")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("def radius(view): return 100 - view.observations", "one positive, finite number"),
        ("def radius(view): return view.matrix", "one positive, finite number"),
        ("def radius(view): return view.sigma", "line 1: AttributeError"),
        ("def radius(n, delta): return 1", r"must define radius\(view\)"),
        ("from random import random\ndef radius(view): return random()", "should not be random"),
        ("def radius(view):\n    view.inverse[0] = 1\n    return 1", "change its view"),
        ("from scipy.stats import chi2\ndef radius(view): return chi2.ppf(0.9, 3)", "Numba cannot compile"),
    ],
)
def test_a_broken_radius_is_explained_wherever_it_is_given(tmp_path, text, message):
    file = written(tmp_path, text)
    with pytest.raises(InputError, match=message):
        model_checks.check(file)
    with pytest.raises(InputError, match=message):
        Learner(make_instance("arms"), "doo", 1000, radius=file)
