"""Cao & Gao's cases against the errata's hand-worked numbers, against near cases, and against real runs."""

from math import comb, log, sqrt

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from regretlab.studies.counterexamples import plan, radii, regret, sections
from regretlab.studies.counterexamples.analysis import claims, exact_claims
from regretlab.studies.counterexamples.arms import Arms, T
from regretlab.studies.counterexamples.runs import both_warm_ups
from regretlab.studies.counterexamples.shard import checked_cases
from sympy import Interval, Rational, S

from regretlab import Learner, make_instance
from regretlab.evidence.statements import counterexamples
from regretlab.parametric import theorems
from regretlab.parametric.model import Constants
from regretlab.pipeline.layout import REFERENCE
from regretlab.pipeline.readings import statements
from regretlab.pipeline.tables import CLAIM_KEY, read_claims


def verdict(case):
    (claim,) = exact_claims(pd.DataFrame(case.rows()))
    return claim.verdict


@pytest.mark.parametrize(
    ("build", "value", "promised"),
    [
        (lambda: list(radii.small_features(Rational(1, 4)))[1], 0, 0.95),
        (lambda: list(radii.small_features(Rational(1, 4)))[4], 0.5, 0.95),
        (lambda: radii.fitted_noise(104), 104, 16 * log(5) * (1 + log(20))),
        (lambda: list(radii.small_noise(Rational(1, 10**5)))[1], 0, 0.85),
        (lambda: radii.short_warm_up(2, 20), comb(40, 20) / 2**40, 0.95),
        (
            lambda: radii.short_warm_up(10, 1),
            sum((-1) ** k * comb(10, k) * (1 - k / 10) ** 35 for k in range(10)),
            0.95,
        ),
        (lambda: regret.unseen_parameter(regret.BEND, 10**14), (1e14 - 238) / 2, 1.11e13),
        (lambda: regret.small_rewards(Rational(1, 10**7), 100), 80e-7, 28.7e-7),
        (lambda: sections.parabola(3), 2.5, 1),
        (sections.jero, (sqrt(5) - 1) / 5, sqrt(2.8 / 5)),
        (sections.two_matrices, 1 / 8, 2),
        (sections.known_best_action, 0, 1),
        (sections.waiting_time, 10 * (2 / 900 + 1 / 750 + 1 / 625) / (14 / 15), 0.0248),
        (sections.steep_wait, 0.0091, 0.00493),
        (lambda: sections.batch(3), 3, 2 * log(4)),
        (sections.rank_one_secant, -0.002 / 0.0038, 0.5),
        (lambda: sections.residual_matrix(S(10) ** 7), 0.25, 0.95),
    ],
)
def test_a_case_has_the_erratas_numbers(build, value, promised):
    case = build()
    assert tuple(map(float, case.conclusion.args)) == approx((value, promised), rel=3e-3)
    assert verdict(case) == "contradicted"


@pytest.mark.parametrize(
    "build",
    [
        lambda: next(radii.small_features(S(1))),
        lambda: radii.fitted_noise(102),
        lambda: next(radii.small_noise(Rational(1, 100))),
        lambda: regret.unseen_parameter(regret.BEND, 10**12),
        lambda: regret.small_rewards(S(1), 100),
        lambda: sections.parabola(1),
        lambda: sections.batch(2),
        lambda: sections.known_best_action(S(-1)),
        lambda: sections.residual_matrix(S(100)),
    ],
)
def test_a_near_case_that_keeps_the_conclusion_decides_nothing(build):
    assert verdict(build()) == "inconclusive"


def test_a_case_that_breaks_a_hypothesis_decides_nothing():
    bent = regret.unseen_parameter(Rational(1, 10), 10**14)  # too far for Assumption 5
    assert bent.breaks_conclusion and verdict(bent) == "inconclusive"
    assert not all(Arms((T,), (S(0),), Interval(-1, 1), S(2)).hypotheses().values())  # θ̂ can leave Θ
    assert not all(Arms((T**3,), (S(0),), Interval(-1, 1), S(1)).hypotheses().values())  # a slope of 0


def test_the_symbolic_bound_is_the_librarys():
    linear = Constants(2, 1.0, 1.0, sqrt(2), 1.0)
    by_library = 237 + 24 / 7 * theorems.equation_14(linear, 1e14, 0.05) * 5 * sqrt(2e14 * log(5e13))
    assert float(regret.unseen_parameter(S(0), 10**14).conclusion.rhs) == approx(by_library)


def test_the_real_algorithm_loses_half_of_every_round_to_the_unseen_parameter():
    """With the paper's radius and warm-up, and noise ±1. Arm 2's first 118 responses cancel."""
    learner = Learner(make_instance(plan.MODEL, tau=237), "doo", horizon=10**4, rng=0, radius="paper")
    for n in range(237):
        learner.decide()
        learner.observe(np.eye(2)[n % 2], (-1.0) ** (n // 2))
    rng, lost = np.random.default_rng(0), 0.0
    for _ in range(1001):
        action = learner.decide()
        learner.observe(action, rng.choice([-1.0, 1.0]))
        lost += action[0] / 2
    assert lost == 1000 / 2


def test_the_model_file_has_the_erratas_constants():
    stated = Constants(2, 1.0, kappa_f=1.0, theta_bound=sqrt(2), reward_bound=1.0, hessian_r=2.0, hbar=1.0)
    assert make_instance(plan.MODEL).constants == approx(stated, abs=1e-9)


def test_the_printed_warm_up_loses_what_the_exact_case_says_and_the_repaired_one_only_its_warm_up():
    runs = both_warm_ups(0, plan.MODEL, [10**14, 10**30], range(20)).groupby(["form", "horizon"]).mean()
    printed, repaired = runs.loc["printed", 1e14], runs.loc["repaired", 1e30]
    exact = regret.unseen_parameter(S(0), 10**14).conclusion
    assert (printed.warm_up, printed.regret) == (237, approx(float(exact.lhs)))
    assert printed.regret > printed.bound
    assert repaired.regret == approx(repaired.warm_up / 4, rel=0.05)


def simulated_rows(horizon, seed=0):
    cases = pd.DataFrame(regret.unseen_parameter(S(0), 10**14).rows())
    data = {"checked_cases": cases, "both_warm_ups": both_warm_ups(seed, plan.MODEL, [horizon], range(80))}
    return pd.DataFrame(claim.row() for claim in claims(data, None)).assign(study="counterexamples")


@pytest.mark.parametrize(("horizon", "expected"), [(10**30, "supported"), (10**20, "inconclusive")])
def test_the_repair_is_supported_only_where_its_warm_up_ends(horizon, expected):
    assert list(simulated_rows(horizon).verdict) == ["contradicted", expected]


def test_only_the_exact_case_makes_theorem_3_false_and_only_it_is_borrowed():
    rows, others = simulated_rows(10**30), simulated_rows(10**30, seed=1)
    pd.testing.assert_frame_equal(counterexamples(rows), counterexamples(others))
    assert list(counterexamples(rows).form) == ["printed"]
    repaired = rows[rows.form == "repaired"]
    for study, standing in (("counterexamples", "unproved"), ("another", "false")):
        judged = statements(repaired.assign(study=study)).set_index("statement")
        assert judged.as_printed["cao-gao/theorem-3"] == standing


def test_the_reference_holds_exactly_these_cases():
    fresh = pd.DataFrame(claim.row() for claim in exact_claims(checked_cases(0)))
    assert set(fresh.verdict) == {"contradicted"}
    published = counterexamples(read_claims(REFERENCE)).set_index(CLAIM_KEY).estimate
    assert published.to_dict() == approx(fresh.set_index(CLAIM_KEY).estimate.to_dict())
