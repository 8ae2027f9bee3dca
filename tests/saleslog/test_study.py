"""The `sales` study's market, and the study on a log of one's own."""

import numpy as np
import pandas as pd
import pytest
from pricing.study_data import simulated
from regretlab.studies.sales import analysis, apple, plan
from regretlab.studies.sales.market import market_of
from regretlab.studies.sales.selling import market_in
from regretlab.studies.sales.shard import half_radius

from regretlab.extras.saleslog.fit import fit_log
from regretlab.inputs import InputError, validated
from regretlab.pricing.engines.step import score

SMALL = {"redraws": 4, "policies": ["batched-central"], "epsilons": [0.1, 10], "customers": [500], "runs": 2}


class EachRowOnce:
    def integers(self, high, size):
        return np.arange(high)


@pytest.fixture
def own_log(offers, tmp_path):
    offers.to_csv(tmp_path / "log.csv", index=False, sep=";", decimal=",")
    return {"file": str(tmp_path / "log.csv"), "price": "price", "sold": "sold", "features": ["age", "town"]}


@pytest.mark.parametrize("slope_by", ["", "town"])
def test_the_market_earns_what_the_fit_predicts(offers, options, slope_by):
    fit = fit_log(offers, options(cost=3, slope_by=slope_by))
    market, unit = market_of(offers, fit), fit.terms.high - 3
    rows = market.customers(EachRowOnce(), 600)
    outcome = score(market, rows, np.full(600, (8 - 3) / unit))
    best = np.max([fit.terms.revenue(fit.customers, price) for price in np.arange(3, 12, 0.005)], axis=0)
    assert unit * outcome.best_revenue == pytest.approx(best.sum(), rel=1e-5)
    assert unit * (outcome.best_revenue - outcome.regret) == pytest.approx(
        fit.terms.revenue(fit.customers, 8.0).sum()
    )


def test_policies_see_the_logs_own_features_scaled_by_their_ranges():
    survey = apple.offers()
    market = market_of(survey, fit_log(survey, apple.OPTIONS))
    rows = market.customers(EachRowOnce(), len(survey))
    assert market.declared.dimension == 2
    assert rows[:, 0] == pytest.approx((survey.regprc.to_numpy() - 0.59) / 0.6, abs=1e-6)
    assert rows[:, 1] == pytest.approx((survey.educ.to_numpy() - 8) / 12)


def test_a_log_without_features_has_one_that_is_constant(offers, options):
    market = market_of(offers, fit_log(offers, options(features=[])))
    assert market.declared.dimension == 1 and not market.customers(EachRowOnce(), 600)[:, 0].any()


def test_a_wide_log_still_runs_and_keeps_the_feature_that_matters(tmp_path):
    rng = np.random.default_rng(0)
    log = pd.DataFrame(rng.random((2000, 13)), columns=["price", *"abcdefghijkl"])
    log["sold"] = 1 * (rng.random(2000) < 0.5 + 0.4 * (log.l - log.price))
    log.to_csv(file := tmp_path / "wide.csv", index=False)
    chosen = {"price": "price", "sold": "sold", "features": list("abcdefghijkl")}
    for policy, seen in (("batched-central", 10), ("central", 5), ("central, one cube", 5)):
        market = market_in(file, chosen, policy)
        assert market.declared.dimension == seen
        assert np.corrcoef(market.customers(EachRowOnce(), 2000)[:, seen - 1], log.l)[0, 1] > 0.999999
    longest = {"policies": ["central", "local"], "customers": [10**7], "log": chosen | {"file": file}}
    plan.rehearse(validated(plan.Settings, SMALL | longest))


def test_the_study_runs_on_a_users_log(own_log, offers, options):
    settings = validated(plan.Settings, SMALL | {"log": own_log})
    assert plan.Settings.model_validate_json(settings.model_dump_json()) == settings
    data = simulated(plan, settings)
    tables = analysis.tables(data, settings)
    expected = fit_log(offers, options()).coefficients.estimate
    assert tables["coefficients"].estimate.tolist() == pytest.approx(expected.tolist())
    assert (data["redrawn"].best >= data["redrawn"][["plugin", "robust", "flat"]].max(axis=1)).all()
    assert len(tables["losses"]) == 2 and tables["losses"].estimate.between(0, 100).all()
    instances = {claim.instance for claim in analysis.claims(data, settings)}
    assert instances == {"own-log", "own-log, T = 500, ε = 10"}


def test_the_certificates_near_miss_has_half_the_radius(offers, options):
    customers = fit_log(offers, options()).customers
    assert half_radius(customers).half_width(8.0) == pytest.approx(customers.half_width(8.0) / 2)


def test_a_certificate_from_half_the_radius_is_contradicted(own_log):
    settings = validated(plan.Settings, SMALL | {"log": own_log, "redraws": 60})
    data = simulated(plan, settings)
    data["redrawn"] = data["redrawn"].assign(certificate_held=data["redrawn"].half_radius_held)
    assert next(analysis.claims(data, settings)).verdict == "contradicted"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"price": "cost"}, "no column 'cost'"),
        ({"cost": 99}, r"sales\.log\.cost"),
        ({"demand": "log"}, "does not take 'demand'"),
        ({"file": "x"}, "no file"),
    ],
)
def test_a_log_that_cannot_answer_is_refused_before_any_job(own_log, change, message):
    with pytest.raises(InputError, match=message):
        validated(plan.Settings, SMALL | {"log": own_log | change})
