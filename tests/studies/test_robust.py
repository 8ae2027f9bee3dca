import numpy as np
import pytest
from regretlab.studies.common.data_sets import DataSet, with_features_of_length, with_radius
from regretlab.studies.robust import analysis, plan, shard
from regretlab.studies.robust.shard import Judge

from regretlab import fit_set
from regretlab.catalogue.instances import make_instance
from regretlab.parametric import theorems
from regretlab.parametric.robust import UncertaintySet
from regretlab.parametric.sets import Ellipsoid


def test_the_judge_by_hand():
    """The second arm looks best, at 1.0 ± 0.4, but the first, at 0.8 ± 0.05, is safer."""
    instance = make_instance("arms", theta=[0.82, 0.7])
    judge, ellipsoid = Judge(instance), Ellipsoid(np.array([0.8, 1.0]), np.diag([400, 6.25]), 1.0)
    found = UncertaintySet(instance, ellipsoid)
    expected = {"certified": True, "gap": 0.07, "allowance": 0.8, "loss": 0}
    assert judge.decision(found, margin=0) == pytest.approx(expected)
    assert not judge.decision(with_radius(found, 0.1), margin=0)["certified"]  # it promises 0.96
    assert judge.coverage(found, margin=0) == pytest.approx({"covered": True, "width": 0.45, "needed": 0.75})
    assert not judge.coverage(with_radius(found, 0.7), margin=0.03)["covered"]
    judge.exact = False
    assert judge.coverage(with_radius(found, 0.7), margin=0.03)["covered"]


@pytest.mark.parametrize(
    ("factor", "verdict"), [(0.1, "contradicted"), (0.45, "supported"), (1, "inconclusive"), (100, "vacuous")]
)
def test_corollary_1_is_supported_only_if_it_holds_and_half_of_it_fails(monkeypatch, factor, verdict):
    true = theorems.theorem_1
    monkeypatch.setattr(theorems, "theorem_1", lambda c, n, delta: factor * true(c, n, delta))
    settings = plan.Settings(instances=["linear"], sizes=[20, 2000], runs=300, runs_per_shard=300)
    data = {"decisions": shard.decisions(0, "linear", [2000], range(settings.runs))}
    assert next(analysis.claims(data, settings)).verdict == verdict


@pytest.mark.parametrize(("kappa", "radius"), [(0.15, 3.956), (0.25, 3.956), (1.0, 6.213)])
def test_fit_set_gives_small_gradients_the_repaired_radius(kappa, radius):
    """σ√(8(3 ln 5 + ln 20)) = 3.956. The printed radii are 0, 0.58 and 6.213."""
    instance = with_features_of_length(kappa)
    data = DataSet.drawn(instance, 50, (0, "test"), 0)
    found = fit_set(instance, data.design.actions, data.responses, radius="paper")
    assert found.radius == pytest.approx(radius, abs=1e-3)


def test_both_corollaries_are_judged_on_a_nonlinear_f_inside_their_hypotheses():
    settings = plan.Settings(instances=["single-index"], sizes=[20, 20_000], runs=3, runs_per_shard=3)
    data = {"decisions": shard.decisions(0, "single-index", [20_000], range(settings.runs))}
    first, second, _ = analysis.claims(data, settings)
    assert (first.claim, second.claim) == ("cao-gao/corollary-1", "cao-gao/corollary-2")
    assert all(first.hypotheses.values()) and first.measured.estimate == second.measured.estimate == 1
    data["decisions"]["floored"] = 0.0
    assert "λ_min" in next(analysis.claims(data, settings)).row()["reason"]
