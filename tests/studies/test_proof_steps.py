import math
from itertools import product

import numpy as np
import pytest
from pytest import approx

from regretlab.parametric import guarantees
from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.loop import run
from regretlab.parametric.policy import make_policy
from regretlab.studies.proof_steps import assumptions, counterexamples, potentials, shard
from regretlab.studies.proof_steps.cases import make_case, spectrum
from regretlab.studies.proof_steps.exact import exact_claims


def test_every_repair_holds_and_only_example_3_holds_as_printed():
    for claim in exact_claims():
        holds = claim.form == "repaired" or claim.claim == "cao-gao/example-3"
        assert claim.verdict == ("supported" if holds else "contradicted"), claim


def test_the_numbers_in_the_errata():
    jero = counterexamples.jero_table().set_index("size").loc[1.0]
    assert [jero.optimum, jero.printed] == approx([(math.sqrt(5) - 1) / 5, math.sqrt(2.8 / 5)])
    assert counterexamples.example_4_table().repaired.tolist() == approx([0.5] * 11)
    assert counterexamples.digits_table().bound[0] == approx(102.9, abs=0.05)
    assert counterexamples.batch_excess(3)["printed"] == approx(3 - 2 * math.log(4))
    assert counterexamples.weighted_excess("lemma-8")["printed"] == approx(9 / 8 * math.log(2))
    assert counterexamples.weighted_excess("lemma-ec6")["printed"] == approx(1 + 2 * math.log(2))
    assert counterexamples.every_arm_pulled(10)["printed"] == approx(1 - 0.256, abs=5e-4)
    assert counterexamples.lemma_7_coverage(100)["printed"] == approx(0.897, abs=5e-4)
    assert counterexamples.v_bar_ratios()["printed"] == approx(1 / 16)
    assert counterexamples.queue_slope_over_mu(3.5, (0.89, 0.9))["printed"] == approx(1.85, abs=5e-3)
    assert guarantees.tau_1_printed(2, 0.05, 20, 0.5, 0.5) == 40


def test_the_digits_model_fits_every_noise_vector_and_is_smooth():
    for noise in product([-1.0, 1.0], repeat=6):
        assert counterexamples.fitted_noise(np.array(noise)) == approx((0, 6))
    model, step = counterexamples.digits_model, 1e-6
    assert (model(5, 1 + step, 6)[0] - model(5, 1 - step, 6)[0]) / (2 * step) == approx(model(5, 1, 6)[1])
    assert np.array(model(5, 2 * np.pi, 6)) == approx(np.array(model(6, 0, 6)))


def test_the_rank_one_model_breaks_assumption_3_as_the_errata_say():
    model, design = make_case("rank-one").model, Design(np.eye(2)[:1], np.eye(2)[1:])
    truth, theta = np.array([0.9, 0.6]), np.array([1, 0.542])
    each, summed = assumptions.secants(
        evaluate(model, theta, design), evaluate(model, truth, design), theta - truth
    )
    assert [*each, summed] == approx([0.002 / -0.0038] * 2)


@pytest.mark.parametrize(
    "name, expected", [("arms", (1 / 5, 1 / 5)), ("linear", (1 / 3, 1 / 3)), ("rank-one-iid", (1 / 6, 2 / 3))]
)
def test_spectrum_by_hand(name, expected):
    """For rank one the least eigenvalue is 2‖θ‖²/d², and ‖θ‖² runs from 3/4 to 3."""
    assert spectrum(make_case(name)) == approx(expected)


def test_the_expected_squared_error_is_the_dimension():
    assert shard.tightness(0, [3]).expected.tolist() == approx([3])


def traced(name, horizon):
    case = make_case(name)
    return case, run(case, make_policy("doo", case, horizon, refit=0), (0, "test"), trace=True).trace


def test_the_batched_potential_against_a_plain_loop():
    case, trace = traced("queue", 30)
    rows, ends = trace.contexts, [*trace.seen, len(trace.contexts)]
    terms = [
        sum(
            min(1, x @ np.linalg.solve(rows[: ends[n]].T @ rows[: ends[n]], x))
            for x in rows[ends[n] : ends[n + 1]]
        )
        for n in range(case.warm_up, 30)
    ]
    assert potentials.lemma_6(case, trace, np.array([0, 9]))["lemma_6_sum"] == approx([sum(terms), terms[9]])


def test_lemmas_7_and_8_against_a_plain_loop():
    case, trace = traced("logistic", 120)
    terms, errors = [], []
    for n in range(case.warm_up, 120):
        theta, past, a = trace.estimates[n], trace.actions[:n], trace.actions[n]
        slopes = 1 / (2 + 2 * np.cosh(trace.actions[: n + 1] @ theta))
        matrix = (past.T * slopes[:n]) @ past
        terms.append(min(1, slopes[n] * a @ np.linalg.solve(matrix, a)))
        errors.append(math.sqrt((theta - case.theta) @ matrix @ (theta - case.theta)))
    limits = potentials.thresholds(case, 120, 0.05)
    measured = potentials.lemmas_7_and_8(case, trace, np.array([0]), limits)
    assert (measured["event"], measured["lemma_8_sum_repaired"][0]) == (0, 0)
    measured = potentials.lemmas_7_and_8(case, trace, np.array([0]), limits | {"lambda_bar": np.zeros(20)})
    assert [measured["lemma_8_sum_repaired"][0], measured["error"]] == approx([sum(terms), max(errors)])
