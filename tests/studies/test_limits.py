import math

import numpy as np
import pandas as pd
from pytest import approx

from regretlab.parametric.instances import make_instance
from regretlab.parametric.loop import run
from regretlab.parametric.policy import make_policy
from regretlab.studies.limits.shard import misspecified, worst_error
from regretlab.studies.limits.sizes import theorem_3
from regretlab.studies.limits.summary import crossings


def test_theorem_3_for_the_linear_model_by_hand():
    radius, tau, bound = theorem_3(make_instance("linear").constants, 1 / 3, 1e5, 0.05)
    assert radius == approx(2459, abs=1)
    assert tau == approx(1 + 6 * math.log(60) / math.log(math.e / 2))
    assert bound == approx(4 * tau + 15 * radius * math.sqrt(3e5 * math.log(1e5 / 3)))


def test_a_crossing_must_last():
    sizes = pd.DataFrame({"horizon": [1.0, 2, 3, 4], "tau": [0, 5, 1, 1], "ratio": [0.5, 2, 2, 2]})
    found = crossings(sizes.assign(instance="linear", sigma=1, usual=True))
    assert (found.explored[0], found.informative[0]) == (3, math.inf)


def test_the_worst_error_against_its_definition():
    case = make_instance("linear")
    trace = run(case, make_policy("doo", case, 90), (0, "test"), trace=True).trace
    errors = [np.linalg.norm(trace.actions[:n] @ (trace.estimates[n] - case.theta)) for n in range(50, 90)]
    assert worst_error(case, trace) == approx(max(errors / trace.radii[50:]))


def test_understating_sigma_shrinks_the_radius_and_not_the_noise():
    """With one round after the warm-up the data are the same, so only the radius can differ."""
    errors = misspecified(0, "linear", "logdet", range(1), 51, 0.05, [3.0], [4.0]).error
    assert errors[1] == approx(4 * errors[0])
    assert errors[2] != approx(errors[0])
