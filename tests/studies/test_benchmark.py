from itertools import chain

import pandas as pd
import pytest
from regretlab.studies.benchmark import analysis, plan, shard
from regretlab.studies.common import likelihood

from regretlab import InputError, fit_set
from regretlab.catalogue.model_policies import make_policy
from regretlab.inputs import validated
from regretlab.parametric.simulator import run

SETTINGS = {"bounds": [4, 10], "dimensions": [], "dimensions_bound": 6, "horizon": 4000, "delta": 0.05}
SETTINGS |= {"runs": 4, "runs_per_shard": 4, "policies": []}


@pytest.fixture(scope="module")
def runs():
    return pd.concat(task.run(0) for task in chain(*plan.tasks(plan.Settings(**SETTINGS))))


def judged(runs, **changes):
    claims = analysis.claims({"matches": runs}, plan.Settings(**SETTINGS | changes))
    return {claim.claim.partition("/")[2]: claim for claim in claims}


def test_ofuglb_is_near_its_published_figures_and_ours_well_below(runs):
    rows = judged(runs)
    assert rows["ofuglb-as-published"].measured.estimate == pytest.approx(1, abs=0.2)
    assert rows["likelihood-beats-ofuglb"].measured.estimate < 0.8


def test_other_settings_are_not_compared_with_the_published_figures(runs):
    assert "ofuglb-as-published" not in judged(runs, delta=0.1)


def test_the_bounds_have_the_exponents_that_the_remark_states(runs):
    remark = judged(runs)["remark-on-slopes"]
    assert [remark.measured.estimate, remark.control.estimate] == pytest.approx([0.5, 1])


def test_the_claim_on_slopes_fails_with_the_two_policies_exchanged(runs):
    exchanged = runs.replace({"series": {"glm-ucb-k": "doo-root-k", "doo-root-k": "glm-ucb-k"}})
    assert judged(exchanged)["slopes-lower-regret"].measured.estimate > 1.5


def test_the_replay_judges_the_set_that_fit_set_gives():
    """At δ = 0.6 some runs miss, and the replay must see a miss in any round."""
    instance, rows = shard.disc(4, 2), []
    for replicate in range(12):
        trace = run(instance, make_policy("doo", instance, 25), (replicate,), trace=True).trace
        rows.append(row := likelihood.along(instance, trace, 0.6))
        sets = [
            fit_set(instance, trace.actions[:n], trace.responses[:n], radius="likelihood", delta=0.6)
            for n in range(1, 26)
        ]
        assert (row["ratio"] <= 1) == all(instance.theta in found for found in sets)
        assert row["rho"] == pytest.approx(sets[-1].radius, abs=0.01)
    assert 0 < sum(row["ratio"] <= 1 for row in rows) < len(rows)


def test_a_forecast_that_peeks_misses(runs):
    ours = runs[runs.series == "doo-likelihood"]
    assert ours.peeking_covers.sum() + 2 < (ours.ratio <= 1).sum()


def test_a_built_in_is_not_listed_as_a_users_policy():
    with pytest.raises(InputError, match="always run"):
        validated(plan.Settings, SETTINGS | {"policies": ["uniform"]})
