"""The regret study's runs of each theorem's own policy, and its rules on regret whose law is known."""

import math

import pandas as pd
import pytest
from regretlab.studies.regret import leaping, shard
from regretlab.studies.regret.plan import CASES
from regretlab.studies.regret.shard import PROPOSITION_1, THEOREM_3
from study_columns import DOCUMENTED

from regretlab.catalogue.instances import make_instance
from regretlab.evidence.verdicts import magnitude
from regretlab.parametric import leap
from regretlab.parametric.simulator import run

LATE = [10**power for power in range(26, 31)]


def played(name, horizons, runs=3):
    statement, settings = CASES[name]
    return shard.theorems(0, statement, name, settings, "explore-commit", horizons, 0.05, 0.3, range(runs))


def test_the_short_warm_up_has_its_documented_columns():
    assert set(shard.short_warm_up(0, "linear", [1000], 0.05, 0.3, range(1))) == DOCUMENTED["short_warm_up"]


@pytest.mark.parametrize("theorem", [THEOREM_3, PROPOSITION_1])
def test_a_theorems_policy_has_its_warm_up_and_its_radius(theorem):
    linear, schedule, promise = shard.as_stated(theorem, make_instance("linear"), 500, 0.05)
    radii = run(linear, schedule, (0,), trace=True).trace.radii
    assert (radii == 0).sum() == promise.warm_up == 1 + math.ceil(6 * math.log(60) / math.log(math.e / 2))
    assert radii[-1] == pytest.approx(promise.radius)


@pytest.mark.parametrize("name", CASES)
def test_each_theorem_speaks_and_its_event_holds_at_the_far_end(name):
    runs = played(name, LATE[-2:], runs=2)
    assert (runs.regret < runs.bound).all() and (runs.bound < runs.trivial).all()
    assert (runs.margin > 1).all() and runs.rooted.all()


def test_the_event_fails_after_half_of_proposition_1s_warm_up():
    """The warm-up is twice what the floor needs on average, so two fifths of it fall short."""
    case = make_instance("logistic", actions=None)
    warmed, plan, promise = shard.as_stated(PROPOSITION_1, case, 10**12, 0.05)
    hasty = leap.run(case, plan._replace(explores_for=0.4 * warmed.warm_up), (0,), trace=True)
    assert shard._event(PROPOSITION_1, case, promise, hasty)["margin"] == pytest.approx(0.8, rel=0.05)


def test_linear_regret_at_a_short_horizon_is_vacuous_and_no_contradiction():
    runs = played("linear", [10**3, 10**4, 10**5])
    claims = leaping.rate_claim(runs, ""), leaping.bound_claim(runs[runs.rounds == 1000], "")
    assert claims[0].measured.estimate > 0.9
    assert [claim.verdict for claim in claims] == ["vacuous", "vacuous"]
    assert "4,000" in claims[1].row()["reason"]


@pytest.mark.parametrize(
    ("exponent", "rival", "margin", "verdict"),
    [
        (0.53, 2 / 3, 2, "supported"),
        (0.6, 2 / 3, 2, "contradicted"),
        (0.5, 0.54, 2, "inconclusive"),
        (0.5, 2 / 3, 0.9, "vacuous"),
    ],
)
def test_the_rate_rule(exponent, rival, margin, verdict):
    runs = played("linear", LATE)
    invented = runs.assign(regret=runs.rounds**exponent, rival=runs.rounds**rival, margin=margin)
    assert leaping.rate_claim(invented, "").verdict == verdict


@pytest.mark.parametrize(
    ("used", "verdict"), [(1.1, "contradicted"), (0.7, "supported"), (0.1, "inconclusive")]
)
def test_a_bound_is_supported_only_where_half_of_it_fails(used, verdict):
    runs = pd.concat([played("linear", LATE[:1], runs=1)] * 80)
    assert leaping.bound_claim(runs.assign(regret=used * runs.bound), "").verdict == verdict


@pytest.mark.parametrize(
    ("order", "bound", "verdict"), [(1.6, 0, "supported"), (2, 0, "contradicted"), (2, 2, "inconclusive")]
)
def test_the_rule_on_the_dimension(order, bound, verdict):
    orders = {THEOREM_3: order, "wide": order + 0.5}
    rows = [(name, d, run, d ** orders[name]) for name in orders for d in (8, 16, 32) for run in range(3)]
    runs = pd.DataFrame(rows, columns=["series", "dimension", "replicate", "regret"])
    claim = leaping.dimension_claim(
        runs.assign(rounds=1e16, bound=bound, trivial=1, margin=2, rooted=1), THEOREM_3, ""
    )
    assert claim.verdict == verdict


@pytest.mark.parametrize(
    ("exponent", "verdict"), [(0.52, "supported"), (0.6, "contradicted"), (1, "inconclusive")]
)
def test_the_rule_for_a_short_warm_up(exponent, verdict):
    stated = played("linear", LATE)
    runs = stated.assign(regret=stated.rounds**exponent)
    assert leaping.short_warm_up_claim(runs, stated, "").verdict == verdict


def test_the_near_miss_in_d_is_played_with_its_wider_radius():
    regret = shard.dimensions(0, "linear", 4, 10**20, 0.05, 0.1, range(1)).set_index("series").regret
    assert regret["wide"] / regret[THEOREM_3] == pytest.approx(2, rel=0.02)
    assert regret[THEOREM_3] > regret[PROPOSITION_1] > regret["practical"]


def test_large_numbers_are_written_for_a_reader():
    assert [magnitude(n) for n in (1e30, 2.04e10, 1.15e8 + 1, 9.99e5)] == ["10³⁰", "2×10¹⁰", "1.2×10⁸", "10⁶"]
    assert [magnitude(n) for n in (82, 154, float("inf"))] == ["82", "150", "∞"]
