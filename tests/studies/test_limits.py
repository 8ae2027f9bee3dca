import math

import numpy as np
from pytest import approx
from regretlab.studies.limits import sizes
from regretlab.studies.limits.analysis import heavy_tail_claim
from regretlab.studies.limits.shard import misspecified, whole_radius, worst_error

from regretlab.catalogue.instances import make_instance
from regretlab.catalogue.model_policies import make_policy
from regretlab.parametric.simulator import run


def test_theorem_3_meets_the_trivial_bound_at_its_crossing():
    found = sizes.crossings(["linear"], 0.05).set_index("theorem")
    n = found.informative["Theorem 3"]
    logs = 2 * math.log(n) * math.log(3 * n * math.log(2 * n / 0.05) / 0.05)
    radius = 35 * math.sqrt(3 + 2 * math.log(3)) * 0.5 * 3 * math.sqrt(logs)
    assert 4 * 82 + 15 * radius * math.sqrt(3 * n * math.log(n / 3)) == approx(4 * n)
    assert found.explored["Theorem 3"] == approx(82)
    assert found.informative["Proposition 1"] < n


def test_proposition_1_is_not_applied_to_a_nonlinear_f():
    assert sizes.crossings(["rank-one"], 0.05).theorem.tolist() == ["Theorem 3"]


def test_a_set_that_holds_all_of_theta_is_vacuous():
    claim = heavy_tail_claim(misspecified(0, "linear", "paper", range(4), 200, 0.05, [2.5], [8.0]), 0.05)
    assert claim.verdict == "vacuous"


def test_half_the_radius_is_run_and_fails():
    runs = misspecified(0, "arms", "logdet", range(40), 200, 0.05, [30.0], [8.0])
    assert heavy_tail_claim(runs, 0.05).control_outcome == "caught"
    too_small = runs[runs.freedom == 30].replace({"factor": {1.0: 2.0, 2.0: 1.0}})
    assert heavy_tail_claim(too_small, 0.05).verdict == "contradicted"


def test_the_whole_radius_reaches_the_farthest_parameter():
    case = make_instance("linear")
    trace = run(case, make_policy("doo", case, 300), (0, "test"), trace=True).trace
    points = np.random.default_rng(0).standard_normal((2000, 3))
    steps = 2 * points / np.linalg.norm(points, axis=1, keepdims=True) - trace.estimates[-1]
    farthest = np.linalg.norm(steps @ trace.actions[:-1].T, axis=1).max()
    assert farthest <= whole_radius(case, trace) < 1.05 * farthest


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
