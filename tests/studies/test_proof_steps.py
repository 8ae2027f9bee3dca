import math

import numpy as np
import pytest
from pytest import approx
from regretlab.studies.common.cases import make_case
from regretlab.studies.proof_steps import analysis, potential, shard

from regretlab.parametric import theorems
from regretlab.parametric.design import Design
from regretlab.parametric.warm_up import exploration_of


@pytest.mark.parametrize(
    "name, expected", [("arms", (1 / 5, 1 / 5)), ("linear", (1 / 3, 1 / 3)), ("rank-one-iid", (1 / 6, 2 / 3))]
)
def test_the_exploration_constants_by_hand(name, expected):
    """For rank one the least eigenvalue is 2‖θ‖²/d², and ‖θ‖² runs from 3/4 to 3."""
    assert exploration_of(make_case(name)) == approx(expected)


def test_the_repaired_exploration_is_supported_and_the_printed_would_not_be():
    runs = shard.explorations(0, "linear", 200, [20.0], 0.05)
    assert analysis.exploration_claim(runs, 0.05).verdict == "supported"
    assert analysis.exploration_claim(runs.assign(repaired=runs.printed), 0.05).verdict == "contradicted"
    assert analysis.exploration_claim(runs.assign(repaired=9 * runs.repaired), 0.05).verdict == "inconclusive"


def test_five_arms_need_five_observations_and_so_six_rounds():
    assert shard.explorations(0, "arms", 200, [1.0], 0.05).needed.min() == 6


def test_the_potential_of_one_arm_is_the_harmonic_sum():
    sums, bounds = potential.both_sides(np.ones((4, 1)), tau=2, kappa_f=1)
    assert sums == approx([1, 3 / 2, 11 / 6])
    assert bounds == approx(2 * np.log([2, 3, 4]))


def test_lemma_6_is_supported_and_two_thirds_of_its_bound_would_not_be(monkeypatch):
    claim = analysis.potential_claim()
    assert (claim.verdict, claim.slack) == ("supported", approx(2 * math.log(2)))
    monkeypatch.setattr(potential, "lemma_6", lambda *given: theorems.lemma_6(*given) * 2 / 3)
    assert analysis.potential_claim().verdict == "contradicted"


def test_a_sum_can_meet_assumption_3_where_one_observation_breaks_it():
    axes, theta = np.eye(3), np.array([[1, 0.542, 0.75]])
    design = Design(axes[[0, 0]], axes[[1, 0]])
    summed = (0.002 * -0.0038 + 0.19 * 0.2) / (0.0038**2 + 0.2**2)
    assert shard.least_secants(make_case("rank-one"), design, theta, 2) == approx((0.002 / -0.0038, summed))
