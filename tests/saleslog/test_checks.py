"""The tests of fit and the held-out gain: against statsmodels, against plain twins, and on known truths."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from saleslog.kinds import KINDS, NOISE, fitted, rejects, trial
from scipy import stats
from statsmodels.stats.multivariate import test_mvmean as hotelling

from regretlab.evidence.intervals import share
from regretlab.extras.saleslog import checks, gain
from regretlab.extras.saleslog.checks import fit_checks, objection
from regretlab.extras.saleslog.prices import personal_prices
from regretlab.streams import stream


def p_values(log, options):
    found = fit_checks(log, fitted(log, options))
    return [check.p for check in sorted(found)]


def outside(log):
    """statsmodels' fit, and the further columns of the three wider models."""
    student = 1.0 * (log.segment == "student")
    rows = np.column_stack([np.ones(len(log)), log.price, log.x0, student])
    levels = pd.get_dummies(log.price).to_numpy(float)[:, 2:]
    wider = [levels, (log.price * student).to_numpy()[:, None], (log.price * log.x0).to_numpy()[:, None]]
    return sm.GLM(log.sold.to_numpy(), rows, sm.families.Binomial()).fit(tol=1e-12), wider


@pytest.fixture
def tilted(monkeypatch):
    """A log a little off the model in all three ways, so that no p is 1, and read in several blocks."""
    monkeypatch.setattr(checks, "BLOCK", 700)
    logit = KINDS["logit"]

    def chance(log, p):
        tilt = 0.006 * p * (log.x0 + 2 * (log.segment == "student")) + 0.15 * (p == 12.49)
        return logit.chance(log, p) ** np.exp(-tilt)

    return logit._replace(chance=chance).draw("tilted").assign(store=np.arange(5000) % 80)


def test_each_p_is_statsmodels_score_tests_times_their_number(tilted):
    fit, wider = outside(tilted)
    expected = [3 * np.squeeze(fit.score_test(exog_extra=columns).pvalue) for columns in wider]
    assert max(expected) < 1
    assert p_values(tilted, {"features": "x0,segment"}) == pytest.approx(expected, rel=1e-5)


def test_with_clusters_it_is_hotellings_test_of_their_scores(tilted):
    fit, wider = outside(tilted)
    expected = []
    for columns in wider:
        beyond = np.column_stack(
            [sm.WLS(c, fit.model.exog, fit.mu * (1 - fit.mu)).fit().resid for c in columns.T]
        )
        scores = pd.DataFrame(beyond * fit.resid_response[:, None]).groupby(tilted.store).sum().to_numpy()
        one = scores.shape[1] == 1
        expected.append(3 * (stats.ttest_1samp(scores[:, 0], 0) if one else hotelling(scores)).pvalue)
    assert max(expected) < 1
    options = {"features": "x0,segment", "cluster": "store"}
    assert p_values(tilted, options) == pytest.approx(expected, rel=1e-5)


def test_the_spread_of_counts_by_hand():
    """The fit is 1/2 at price 1 and 1/5 at price 2, so χ² = 4 · 10²/25 + 2 · 4²/16 = 18 on 6 rows."""
    log = pd.DataFrame({"price": [1.0] * 4 + [2.0] * 2, "sold": [40, 60, 40, 60, 16, 24], "visitors": 100})
    assert p_values(log, {"trials": "visitors"}) == pytest.approx([stats.chi2.sf(18, 6)])


@pytest.mark.parametrize("order", [["sold", "price"], ["sold", "segment", "price"], ["segment", "price"]])
def test_sorting_a_log_is_no_shock(order):
    log = KINDS["logit"]._replace(prices=np.arange(5.0, 20)).draw("sorted").sort_values(order)
    assert not rejects(log, fitted(log, KINDS["logit"].right))


def test_one_sale_at_a_rare_price_rejects_nothing(monkeypatch):
    log = KINDS["logit"].draw("rare")
    log.loc[0, ["price", "sold"]] = 30, 1
    assert not rejects(log, fitted(log, {}))
    monkeypatch.setattr(checks, "LEAST_INFORMATION", 0)
    assert rejects(log, fitted(log, {}))


ADVICE = {
    "kinked": "Use --demand levels.",
    "kinked, continuous prices": "Use --demand levels, after rounding",
    "crossed": "Add --slope-by segment.",
    "log-price": "Use --demand log,",
    "shocks by day": "in --cluster",
    "shocks in counts": "in --cluster",
}


@pytest.mark.parametrize("name", ADVICE)
def test_a_wrong_model_is_rejected_and_the_right_option_named(name):
    said = []
    for log in (KINDS[name].draw(name, run) for run in range(10)):
        fit = fitted(log, KINDS[name].wrong)
        said.append(ADVICE[name] in (objection(log, fit, fit_checks(log, fit)) or ""))
    assert share(said).high >= 0.95 and np.mean(said) > 0.5


def test_the_named_option_can_be_pasted_into_a_shell():
    log = KINDS["crossed"].draw("shell").rename(columns={"segment": "$(who) pays"})
    fit = fitted(log, {"features": ["$(who) pays"]})
    assert objection(log, fit, fit_checks(log, fit)).endswith("--slope-by '$(who) pays'.")


def test_with_the_right_options_the_promises_hold():
    """Pooled over the kinds, to be quick. `kinds.py` measures each."""
    logs = [(kind, kind.draw(name, run)) for name, kind in KINDS.items() for run in range(8)]
    outcomes = pd.DataFrame(trial(kind, log) for kind, log in logs)
    assert share(outcomes.rejected).low <= 0.01
    assert share(outcomes.held).high >= 0.95 and share(outcomes.covered.dropna()).high >= 0.95


@pytest.mark.parametrize("name", ["kinked", "shocks by day"])
def test_with_the_wrong_options_the_certificate_would_fail(name):
    kind, held = KINDS[name], []
    for log in (kind.draw(name, run) for run in range(40)):
        fit = fitted(log, kind.wrong)
        prices = personal_prices(fit.customers.take([0]), fit.terms).iloc[0]
        held.append(kind.revenue(log.head(1), prices.robust_price).item() >= prices.certified_revenue)
    assert share(held).high < 0.95


def test_noise_gains_as_fitted_and_loses_on_held_out_rows():
    kind = KINDS["logit, noise features"]
    logs = [kind.draw("noise", run) for run in range(30)]
    gains = pd.DataFrame(gain.held_out_gain(log, fitted(log, {"features": NOISE})) for log in logs)
    assert stats.ttest_1samp(gains.estimate, 0, alternative="less").pvalue < 0.001
    assert share(gains.low > 0).low <= 0.025


def test_the_gain_agrees_with_refitting_and_weighting_the_held_out_sales(monkeypatch):
    """The twin uses no model to judge: it averages the held-out offers that were made at the chosen price."""
    log = KINDS["crossed"]._replace(rows=10_000).draw("twin")
    options = {"slope_by": "segment", "demand": "levels"}
    fit, earned = fitted(log, options), []
    folds = list(gain.folds(fit.outcomes, stream(0, "twin")))
    monkeypatch.setattr(gain, "folds", lambda *_: folds)
    for at, _, _ in folds:
        held, others = log.iloc[at], log.drop(index=at)
        revenue = others.price * others.sold
        best = revenue.groupby([others.segment, others.price]).mean().unstack().idxmax(axis=1)
        flat = revenue.groupby(others.price).mean().idxmax()
        paid = held.price * held.sold
        cells = paid.groupby([held.segment, held.price]).mean()
        earned.append([cells[list(best.items())].mean(), cells[:, flat].mean()])
    personal, flat = np.mean(earned, axis=0)
    found = gain.held_out_gain(log, fit)
    assert found.estimate == pytest.approx(personal / flat - 1, abs=(found.high - found.low) / 4)
    assert found.low > 0.1


def test_one_newton_step_is_nearly_a_refit():
    log, options = KINDS["logit"].draw("step"), KINDS["logit"].right
    fit, held = fitted(log, options), log.head(1000)
    stepped = fit.without(fit.design.rows(held), held.sold.to_numpy(), np.ones(1000))
    moved = fitted(log[1000:], options).coefficients.estimate - fit.coefficients.estimate
    assert fit.design.in_own_units() @ (stepped - fit.uncertainty.centre) == pytest.approx(moved, rel=0.1)


@pytest.mark.parametrize("options", [{"trials": "visitors"}, {"trials": "visitors", "cluster": "week"}])
def test_each_offer_is_held_out_once_and_a_cluster_at_once(options):
    log = KINDS["logit, daily counts"].draw("folds").assign(week=lambda log: log.day // 7)
    parts = gain.folds(fitted(log, options).outcomes, stream(0, "folds"))
    dealt = pd.concat(
        pd.DataFrame({"sold": s, "visitors": n, "fold": k}, at) for k, (at, s, n) in enumerate(parts)
    )
    assert dealt.groupby(level=0)[["sold", "visitors"]].sum().equals(log[["sold", "visitors"]])
    assert dealt.join(log.week).groupby("week").fold.nunique().max() == (1 if "cluster" in options else 5)
