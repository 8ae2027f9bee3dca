import itertools
from collections import defaultdict
from dataclasses import replace
from itertools import chain

import numpy as np
import pandas as pd
import pytest
from regretlab.studies.common.data_sets import SMALL_FEATURES, DataSet, radius_holding
from regretlab.studies.coverage import analysis, plan, shard

from regretlab.catalogue.instances import make_instance
from regretlab.inputs import InputError, validated
from regretlab.parametric import leap, schedules, theorems
from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.model import Region

SETTINGS = {
    **{"instances": ["linear"], "delta": 0.05, "sizes": [200], "dimensions": [2], "kappas": [0.25]},
    **{"fixed_runs": 2, "horizon": 200, "online_runs": 2, "likelihood_runs": 2},
    **{"far_for": [], "far_horizon": 10**12, "far_runs": 4},
}
MODEL = """
import numpy as np

THETA = np.array([0.5, -0.3])
ACTIONS = np.eye(2)
SIGMA = 0.2
TAU = 1


def predictor(theta, x, a):
    return theta @ a


def predictor_gradient(theta, x, a):
    return a
"""


def simulated(seed=0, **changes):
    settings, parts = plan.Settings(**SETTINGS | changes), defaultdict(list)
    for task in chain(*plan.tasks(settings)):
        parts[task.function.__name__].append(task.run(seed))
    return {name: pd.concat(tables, ignore_index=True) for name, tables in parts.items()}, settings


def judged(data, settings):
    return {(claim.claim, claim.instance, claim.check): claim for claim in analysis.claims(data, settings)}


@pytest.mark.parametrize(
    ("factor", "small", "ordinary"),
    [
        (1, "supported", "inconclusive"),
        (0.5, "supported", "supported"),
        (0.25, "contradicted", "contradicted"),
        (100, "vacuous", "vacuous"),
    ],
)
def test_theorem_1_is_supported_only_if_it_holds_and_says_something(monkeypatch, factor, small, ordinary):
    true = theorems.theorem_1
    monkeypatch.setattr(
        theorems,
        "theorem_1",
        lambda c, n, delta, printed=False: true(c, n, delta, printed) * factor ** (not printed),
    )
    rows = judged(*simulated(fixed_runs=250))
    keys = [("regretlab/repair-restores-coverage", SMALL_FEATURES), ("cao-gao/theorem-1", "linear")]
    verdicts = [rows[*key, analysis.FIXED].verdict for key in keys]
    assert verdicts == [small, ordinary]


@pytest.mark.parametrize("seed", [0, 1])
def test_round_by_round_theorem_2s_set_holds_all_of_theta(seed):
    """‖a‖ = 1 and Θ has radius 2 around a θ̂ of length about 1, so the farthest θ is within 3√n."""
    claim = judged(*simulated(seed))["cao-gao/theorem-2", "linear", analysis.ALL_ROUNDS]
    assert claim.verdict == "vacuous"
    assert 2 * np.sqrt(200 / 3) < claim.bound.trivial < 3.1 * np.sqrt(200) < claim.bound.value / 10


def test_an_adaptive_radius_that_is_too_small_is_contradicted(monkeypatch):
    monkeypatch.setattr(theorems, "equation_14", lambda c, n, delta: 2 * c.sigma)
    rows = judged(*simulated(online_runs=30))
    assert rows["cao-gao/theorem-2", "linear", analysis.ALL_ROUNDS].verdict == "contradicted"


@pytest.mark.parametrize("name", ["linear", "single-index"])
def test_in_leaps_theorem_2s_set_is_well_inside_theta_and_its_rows_replace_the_vacuous_ones(name):
    data, settings = simulated(instances=[name], far_for=[name])
    rows = [claim for claim in analysis.claims(data, settings) if claim.claim == "cao-gao/theorem-2"]
    assert [claim.check for claim in rows].count(analysis.ALL_ROUNDS) == 1
    assert all(claim.verdict == "inconclusive" and all(claim.hypotheses.values()) for claim in rows)
    assert all(analysis.IN_LEAPS in claim.departures and claim.slack > 100 for claim in rows)
    sizes = analysis.tables(data, settings)["far-sizes"]
    assert sizes.reach.iloc[0] > 2 > 10 * sizes.reach.iloc[-1]
    assert sizes["round"].iloc[-1] == settings.far_horizon


def test_in_leaps_a_radius_that_is_too_small_is_contradicted(monkeypatch):
    """The policy is told a σ that is 10,000 times too small."""
    true = make_instance("linear")
    told = replace(true, constants=true.constants._replace(sigma=true.noise.sigma / 1e4))
    monkeypatch.setattr(shard, "make_case", lambda name, **settings: told)
    data, settings = simulated(far_for=["linear"], far_runs=10, far_horizon=10**6)
    assert (
        judged(data, settings)["cao-gao/theorem-2", "linear", analysis.ALL_ROUNDS].verdict == "contradicted"
    )


@pytest.mark.parametrize("name", ["logistic", "single-index"])
def test_the_error_in_leaps_is_measured_in_the_matrix_9_at_the_estimate(name):
    case = make_instance(name)
    policy = schedules.schedule_for(case, 10**9, schedules.equation_14, refit=0)
    leaps = leap.run(
        case, policy, (0, "coverage", "far", name, 0), trace=True, growth=shard.LEAP_GROWTH
    ).trace
    before = Design(np.zeros((len(leaps.played) - 1, 0)), leaps.played[:-1])
    matrix = evaluate(case.model, leaps.estimates[-1], before).gram(leaps.lengths[:-1])
    miss = leaps.estimates[-1] - case.theta
    last = shard.far(0, name, 10**9, 0.05, range(1)).set_index("radius").loc["theorem-2"]
    assert last.ratio * last.rho == pytest.approx(np.sqrt(miss @ matrix @ miss), rel=1e-5)


def test_an_instance_that_cannot_be_judged_in_leaps_is_refused():
    with pytest.raises(InputError, match="one fixed context in every round, which queue lacks"):
        validated(plan.Settings, SETTINGS | {"far_for": ["queue"]})


@pytest.mark.parametrize("names", [["single-index", "rank-one"], ["rank-one", "single-index"]])
def test_a_nonlinear_f_is_filed_under_the_paper_only_if_it_meets_assumption_3(names):
    rows = judged(*simulated(instances=names))
    papers = {(name, instance) for name, instance, _ in rows if name.startswith("cao-gao/")}
    assert papers == {(f"cao-gao/{name}", "single-index") for name in ("lemma-3", "theorem-1", "theorem-2")}
    assert ("regretlab/fixed-design-radius", "rank-one", analysis.FIXED) in rows


@pytest.mark.parametrize(("size", "is_met"), [(10, False), (200, True)])
def test_theorem_1_on_a_nonlinear_f_needs_designs_that_reach_lambda_0(size, is_met):
    rows = judged(*simulated(instances=["single-index"], sizes=[size], fixed_runs=200))
    assert all(rows["cao-gao/theorem-1", "single-index", analysis.FIXED].hypotheses.values()) == is_met


def test_a_users_model_has_only_its_own_rows_and_no_estimate_is_no_miss(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    data, settings = simulated(instances=[tmp_path / "model.py"], online_runs=20)
    assert data["online"].singular.min() > 0  # every run has rounds with no estimate
    rows = judged(data, settings)
    claim = rows["regretlab/adaptive-radius", "model", analysis.ALL_ROUNDS]
    assert (claim.measured.estimate, claim.event) == (1, 1)
    assert rows["regretlab/logdet-radius", "model", analysis.ALL_ROUNDS].measured.estimate > 0.8
    assert {(name.split("/")[0], instance) for name, instance, _ in rows} == {("regretlab", "model")}
    assert analysis.tables(data, settings)["kappa"].empty


def test_files_of_one_name_are_kept_apart(tmp_path):
    files = [tmp_path / folder / "model.py" for folder in "ab"]
    for file in files:
        file.parent.mkdir()
        file.write_text(MODEL)
    tasks = chain(*plan.tasks(plan.Settings(**SETTINGS | {"instances": [*files, files[0]]})))
    labels = [task.settings["label"] for task in tasks if task.function is shard.fixed]
    assert labels == list(map(str, files))


def test_a_data_set_with_no_root_in_theta_is_outside_the_event():
    runs = shard.fixed(0, "logistic", "logistic", [10], [], 0.05, range(100)).query("radius == 'theorem-1'")
    assert set(runs.outcome) >= {"regular", "outside", "no_root"}
    assert list(runs.in_event) == list(runs.outcome == "regular")
    assert analysis.coverage(runs).estimate == 1


def test_each_replicate_has_its_own_design():
    instance = make_instance("linear")
    first, second, again = (DataSet.drawn(instance, 30, (0, "test"), k).design.actions for k in (0, 1, 0))
    assert not np.isin(first, second).any()
    assert (first == again).all()


@pytest.mark.parametrize("centre", [[0, 0], [0, 1], [0.3, -1.2], [5, 1]])
def test_the_radius_that_holds_all_of_theta(centre):
    centre, matrix = np.array(centre, float), np.array([[9.0, 0], [0, 2]]) + centre[0] * np.ones((2, 2))
    angles = np.linspace(0, 2 * np.pi, 10_000)
    circle = 2 * np.column_stack([np.cos(angles), np.sin(angles)])
    corners = np.array(list(itertools.product([-1, 2], repeat=2)))
    for region, points in ((Region(2.0), circle), (Region(low=-1, high=2), corners)):
        farthest = np.sqrt(np.sum((points - centre) @ matrix * (points - centre), axis=1).max())
        assert farthest <= radius_holding(region, centre, matrix) <= 1.001 * farthest
