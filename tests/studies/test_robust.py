from dataclasses import replace

import numpy as np
import pytest

from regretlab.parametric.ellipsoid import Ellipsoid
from regretlab.parametric.instances import make_instance
from regretlab.parametric.uncertainty import UncertaintySet
from regretlab.studies.approximation.counterexample import parabola
from regretlab.studies.robust.shard import Judge


def test_the_judge_by_hand():
    """The second arm looks best, at 1.0 ± 0.4, but the first, at 0.8 ± 0.05, is safer."""
    instance = make_instance("arms", theta=[0.82, 0.7])
    judge, ellipsoid = Judge(instance), Ellipsoid(np.array([0.8, 1.0]), np.diag([400, 6.25]), 1.0)
    found = UncertaintySet(instance, ellipsoid)
    expected = {"gap": 0.07, "linearised_gap": 0.07, "allowance": 0.8, "margin": 0, "loss": 0}
    assert judge.decision(found) == pytest.approx(expected)
    assert judge.plug_in(found)["loss"] == pytest.approx(0.12)
    assert judge.coverage(found, 0)["covered"]
    narrow = judge.coverage(UncertaintySet(instance, replace(ellipsoid, radius=0.7)), margin=0.03)
    assert (narrow["covered"], narrow["covered_with_margin"]) == (False, True)
    assert narrow["needed"] == pytest.approx(0.75)


def test_lemma_2s_counterexample():
    assert list(parabola(0).iloc[-1]) == pytest.approx([3, 2.5, 1, 4.5], abs=1e-5)
