"""The regret study: its bounds by hand, its plan, and its rules on regret whose law is known."""

import math

import numpy as np
import pandas as pd
import pytest

from regretlab.inputs import InputError
from regretlab.parametric.instances import make_instance
from regretlab.pipeline.config import load_run
from regretlab.studies.regret import claims, theorems
from regretlab.studies.regret.design import checkpoints
from regretlab.studies.regret.shard import SMALL_NOISE, Trial, play
from regretlab.studies.regret.summary import local_slope
from regretlab.studies.regret.theorems import PROPOSITION_1, THEOREM_3, Guarantee, policy_of

ROUNDS = [10_000, 31_623, 100_000]


def study(**changes):
    return load_run({"studies": "regret", "regret": changes}).studies["regret"]


def invented(part, series, law, level=0.0):
    """Twenty runs whose regret is the law, each times a factor of its own."""
    rows = [(run, n, law(n) * (1 + run / 100)) for run in range(20) for n in ROUNDS]
    labels = {"part": part, "series": series, "instance": "toy", "theorem": THEOREM_3, "level": level}
    return pd.DataFrame(rows, columns=["replicate", "rounds", "regret"]).assign(**labels, warmup=1.0)


def verdicts(found):
    return [claim.verdict for claim in found]


def test_theorem_3s_bound_by_hand():
    instance = make_instance("linear", sigma=0.001)
    guarantee = Guarantee(instance, policy_of(THEOREM_3, instance, 10**5, 0.05), opening=10.0)
    logs = 2 * math.log(1e5) * math.log(3e5 * math.log(4e6) / 0.05)
    radius = 35 * math.sqrt(3 + 2 * math.log(3)) * 0.001 * 3 * math.sqrt(logs)
    assert guarantee.bound(10**5) == pytest.approx(200 + 15 * radius * math.sqrt(3e5 * math.log(1e5 / 3)))


def test_the_event_is_free_for_a_straight_link_and_out_of_reach_otherwise():
    for name, theorem, failure in [
        ("linear", THEOREM_3, math.inf),
        ("linear", PROPOSITION_1, math.inf),
        ("logistic", PROPOSITION_1, 101),
        ("rank-one", THEOREM_3, 101),
    ]:
        instance = make_instance(name)
        guarantee = Guarantee(instance, policy_of(theorem, instance, 10**5, 0.05), opening=10.0)
        assert guarantee.event_fails_at((0,)) == failure


def test_at_the_small_sigma_uniform_play_breaks_the_bound_and_doo_does_not():
    doo = Trial("paper", SMALL_NOISE, [4000], range(3), theorem=THEOREM_3)
    uniform = Trial("control", "uniform", [4000], range(3), policy="uniform")
    runs = play(0, "arms", "arms", 0.05, [doo, uniform])
    total = (runs.regret + runs.warmup).to_numpy()
    assert total[:3].max() < runs.bound.min() <= runs.bound.max() < total[3:].min()


def test_policies_share_their_streams_and_explore_commit_starts_anew():
    names = ["doo", "doo-exact", "explore-commit"]
    runs = play(0, "linear", "linear", 0.05, [Trial("p", n, [1000, 8000], range(2), n) for n in names])
    doo, exact, commit = (runs.regret[runs.series == name].to_numpy() for name in names)
    assert doo == pytest.approx(exact)
    alone = play(0, "linear", "linear", 0.05, [Trial("p", "", [1000], range(1, 2), "explore-commit")])
    assert alone.regret.item() == commit[2]


def test_local_slope_of_a_power_law():
    rounds = np.array([100, 1000])
    assert local_slope(rounds, np.outer([1, 2, 5], rounds**0.7)) == pytest.approx((0.7, 0.7, 0.7))


@pytest.mark.parametrize(
    ("law", "verdict"),
    [
        (lambda n: math.sqrt(n) * math.log(n), "supported"),
        (lambda n: n ** (2 / 3), "contradicted"),
        (lambda n: min(n, 31_623), "inconclusive"),  # a crossover whose fitted slope is ½
    ],
)
def test_the_rate_rule(law, verdict):
    data = {"play": pd.concat([invented("policies", "doo", law), invented("policies", "uniform", float)])}
    assert verdicts(claims.growth_claims(data, study().settings, "")) == [verdict]


@pytest.mark.parametrize(("heights", "verdict"), [((1, 2, 1), "supported"), ((1, 2, 3), "inconclusive")])
def test_a_worst_case_at_the_edge_of_the_grid_is_no_evidence(heights, verdict):
    gaps = [invented("gaps", "doo", lambda n, h=h: h * math.sqrt(n), c) for c, h in enumerate(heights)]
    fixed = [invented("policies", "doo", math.log), invented("policies", "uniform", float)]
    assert verdicts(claims.gap_claims({"play": pd.concat(gaps + fixed)}, "")) == [verdict] * 2


@pytest.mark.parametrize(
    ("bound", "event", "verdict"), [(10, 1, "contradicted"), (10, 0, "vacuous"), (1e9, 1, "vacuous")]
)
def test_a_bound_counts_only_inside_its_event_and_below_the_trivial_one(bound, event, verdict):
    runs = invented("paper", "", math.sqrt).assign(bound=bound, event=event, trivial=1e6, sigma=1.0)
    data = {"play": pd.concat([runs, invented("control", "uniform", float)])}
    assert next(claims.bound_claims(data, 0.05, "")).verdict == verdict


def test_checkpoints_and_theorems():
    assert checkpoints(10**4, warm_up=100) == [316, 1000, 3162, 10_000]
    assert theorems.theorems_of(make_instance("rank-one")) == [THEOREM_3]
    assert theorems.theorems_of(make_instance("queue"))[0] == PROPOSITION_1


def test_more_runs_only_add_shards():
    few, more = (set(study(growth={"runs": runs}, rounds_per_shard=10**6).tasks) for runs in (8, 12))
    assert few < more


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"instances": ["liner"]}, "did you mean 'linear'"),
        ({"instances": ["arms", "arms"]}, "list it once"),
        ({"policies": ["gredy"]}, "did you mean 'greedy'"),
        ({"growth": {"horizon": 1500}}, "growth.horizon .* at least 2000"),
        ({"gaps": {"scaled": [4, 2, 8]}}, "increasing"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        study(**changes)
