from dataclasses import replace

import numpy as np
import pytest
from regretlab.studies.common.hypotheses import meets_assumption_3, reaches_lambda_0

from regretlab.catalogue.instances import make_instance
from regretlab.parametric.design import Design, evaluate


@pytest.mark.parametrize(
    ("name", "alpha", "is_met"),
    [
        ("single-index", 1 / 3, True),
        ("single-index", 1, False),
        ("rank-one", 1e-6, False),
        ("linear", 2, False),
    ],
)
def test_assumption_3_is_measured_against_the_stated_alpha(name, alpha, is_met):
    """On single-index, the secant of g from 0 to 1 is 0.95 of its slope at 0."""
    case = make_instance(name)
    assert meets_assumption_3(replace(case, constants=case.constants._replace(alpha=alpha))) == is_met


def test_lambda_0_has_to_be_reached_on_all_of_theta():
    """On the axes V(θ) has the entries g′(θᵢ)², which are above 1 at θ* and at least 1/4 on Θ."""
    case, axes = make_instance("single-index"), Design(np.zeros((3, 0)), np.eye(3))
    assert np.linalg.eigvalsh(evaluate(case.model, case.theta, axes).gram())[0] > case.constants.lambda_0
    assert not reaches_lambda_0(case, axes)
    assert reaches_lambda_0(case, axes, counts=np.full(3, 4.0))


def test_a_design_may_reach_lambda_0_in_its_last_row():
    case, actions = make_instance("linear"), np.eye(3)[[0] * 100 + [1, 2]]
    assert reaches_lambda_0(case, Design(np.zeros((102, 0)), actions))
    assert not reaches_lambda_0(case, Design(np.zeros((101, 0)), actions[:-1]))
