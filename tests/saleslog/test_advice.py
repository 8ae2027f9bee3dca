"""`regretlab.price_log` on the logs that analysts have, and on those that once got confident wrong advice."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from saleslog.kinds import KINDS, NOISE, PRICES
from scipy import stats
from scipy.special import expit

import regretlab
from regretlab import InputError
from regretlab.extras.saleslog.curves import demand_curve, observed_demand


def advise(log, **options):
    advice = regretlab.price_log(log, "price", "sold", **options)
    json.dumps(advice.summary, allow_nan=False)
    return advice


def expected_counts(name):
    """A row for each price and segment, with the sales that the truth expects of a million offers."""
    log = pd.MultiIndex.from_product([PRICES, ["business", "student"]], names=["price", "segment"])
    log = log.to_frame(index=False).assign(offers=10**6)
    return log.assign(sold=np.round(10**6 * KINDS[name].chance(log, log.price)))


def test_a_kink_withdraws_the_certificate_and_levels_find_the_price():
    log = expected_counts("kinked")
    wrong, right = advise(log, trials="offers"), advise(log, trials="offers", demand="levels")
    assert wrong.summary["fit_p"] < 0.01 and not wrong.summary["certified"]
    assert wrong.prices.certified_revenue.isna().all() and "not certified" in str(wrong)
    assert "withdrawn" in wrong.summary["notes"][0] and "--demand levels" in wrong.summary["notes"][0]
    assert "The certificate:" not in str(wrong)
    assert right.summary["certified"] and set(right.prices.robust_price) == {9.99}
    assert right.summary["flat_revenue"] == pytest.approx(9.99 * (0.62 - 0.005 * 9.99))
    assert demand_curve(right.fit).estimate.tolist() == pytest.approx(KINDS["kinked"].chance(log, PRICES))


def test_crossed_segments_get_their_own_slopes_and_prices():
    log = expected_counts("crossed")
    assert "--slope-by segment" in advise(log, trials="offers", features="segment").summary["notes"][0]
    advice = advise(log, trials="offers", slope_by="segment")
    truth = {"intercept": -0.5, "price": -0.03, "segment=student": 5, "price:segment=student": -0.42}
    assert advice.summary["coefficients"] == pytest.approx(truth, abs=1e-4)
    assert advice.prices.plugin_price[:2].tolist() == pytest.approx([19.99, 7.91], abs=0.005)
    assert advice.summary["certified"] and advice.summary["held_out_gain_interval"][0] > 0.2


def test_a_segment_whose_demand_rises_gets_the_top_price():
    log = expected_counts("crossed")
    log.loc[log.segment == "business", "sold"] = 300_000 + 1000 * np.arange(7)
    prices = advise(log, trials="offers", slope_by="segment").prices
    assert prices.loc[0, ["plugin_price", "robust_price"]].tolist() == [19.99, 19.99]


def test_log_price_demand_by_hand():
    """Odds of 512/p³ give revenue p/(1 + p³/512), whose peak is at p³ = 256."""
    log = pd.DataFrame({"price": [4, 8, 16], "offers": [900, 200, 900], "sold": [800, 100, 100]})
    summary = advise(log, trials="offers", demand="log").summary
    assert summary["coefficients"] == pytest.approx({"intercept": np.log(512), "log(price)": -3})
    assert summary["mean_plugin_price"] == pytest.approx(256 ** (1 / 3))


def test_counts_give_what_their_offers_give_one_by_one():
    rows = KINDS["logit"].draw("counts")
    counts = rows.groupby(["price", "segment"]).sold.agg(sold="sum", offers="size").reset_index()
    counts.loc[len(counts)] = 9.99, "student", 0, 0
    one, many = advise(rows, features="segment"), advise(counts, features="segment", trials="offers")
    assert (many.summary["rows"], many.summary["rows_skipped"]) == (14, 1)
    for key, value in one.summary.items():
        if key.startswith(("mean_", "flat_price", "flat_revenue", "offers", "sales", "coeff", "personal")):
            assert many.summary[key] == pytest.approx(value, rel=1e-6), key
    assert np.allclose(many.summary["covariance"], one.summary["covariance"])
    assert np.allclose(observed_demand(many.fit), observed_demand(one.fit))


def test_daily_totals_are_led_to_trials():
    log = KINDS["logit, daily counts"].draw("totals")
    with pytest.raises(InputError, match="--trials"):
        advise(log)
    misread = advise(log, quantities=True).summary
    assert not misread["certified"] and "--trials" in misread["notes"][0]
    summary = advise(log, trials="visitors").summary
    assert (summary["flat_price"], summary["flat_edge"], summary["certified"]) == (20, "bottom", True)
    assert summary["intervals"]["price"][0] < -0.064 < summary["intervals"]["price"][1]


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("price + x0", {"features": "x0"}),
        ("np.log(price) * x0", {"features": "x0", "slope_by": "x0", "demand": "log"}),
        ("C(price) + x0", {"features": "x0", "demand": "levels"}),
    ],
)
def test_clustered_errors_and_bounds_are_statsmodels(formula, options):
    log = KINDS["shocks by day"]._replace(days=40, rows=2000).draw("errors")
    advice = advise(log, cluster="day", **options)
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": log.day}, "use_t": True}
    theirs = smf.logit(f"sold ~ {formula}", log).fit(disp=False, **clustered)
    assert np.allclose(advice.summary["covariance"], theirs.cov_params(), rtol=1e-5, atol=0)
    assert np.allclose(list(advice.summary["intervals"].values()), theirs.conf_int(), rtol=1e-5)
    size, rho = len(theirs.params), advice.summary["rho"]
    assert stats.f.sf(rho**2 * (40 - size) / (39 * size), size, 40 - size) == pytest.approx(0.05)
    grid = PRICES[:5] if "C(" in formula else np.linspace(4.99, 14.99, 401)
    at = theirs.get_prediction(pd.DataFrame({"price": grid, "x0": log.x0[0]}), which="linear")
    row, least = advice.prices.iloc[0], grid * expit(at.predicted - rho * at.se)
    assert (row.robust_price, row.certified_revenue) == pytest.approx(
        (grid[least.argmax()], least.max()), 2e-3
    )
    assert row.plugin_revenue == pytest.approx((grid * expit(at.predicted)).max(), 1e-4)
    assert row.robust_revenue == pytest.approx(
        np.interp(row.robust_price, grid, grid * expit(at.predicted)), 1e-4
    )
    assert "40 groups of 'day'" in str(advice) and "Rows are taken" not in str(advice)


def test_a_gain_from_noise_is_not_believed():
    advice = advise(KINDS["logit, noise features"].draw("noise", 0), features=NOISE)
    low, high = advice.summary["held_out_gain_interval"]
    assert low < 0 < advice.summary["personal_gain"] and low < advice.summary["held_out_gain"] < high
    assert "cannot be told from none" in str(advice) and "taken as independent" in str(advice)


def test_only_allowed_prices_are_given(offers):
    allowed = np.array([4.99, 7.99, 9.99])
    advice = advise(offers, features="age", prices="9.99, 4.99,7.99", cost=1)
    b = advice.summary["coefficients"]
    revenues = (allowed - 1) * expit(
        b["intercept"] + b["price"] * allowed + b["age"] * offers[["age"]].values
    )
    assert advice.prices.plugin_price.tolist() == allowed[revenues.argmax(axis=1)].tolist()
    assert advice.summary["flat_price"] == allowed[revenues.mean(axis=0).argmax()]
    assert set(advice.prices.robust_price) == {4.99}
    assert set(advice.prices.plugin_price) == {4.99, 7.99}


@pytest.mark.parametrize(
    "options", [{}, {"slope_by": "town", "demand": "log"}, {"demand": "levels"}], ids=str
)
def test_a_new_customer_gets_the_price_of_a_twin_in_the_log(offers, options):
    log = offers.assign(
        price=offers.price.clip(3, 11) // 3 + 4, member=np.where(offers.index % 2, "yes", "no")
    )
    options = options | {"features": "age,town,member"}
    twins = log[(log.town == "York") & (log.member == "yes")].head(3)
    new = pd.DataFrame({"Age": [*twins.age, None, 200], "town": " YORK", "member": "Y"}, list("abcde"))
    own, advice = advise(log, **options).prices.loc[twins.index], advise(log, new=new, **options)
    assert advice.prices.index.tolist() == list("abce")
    assert np.allclose(advice.prices.iloc[:3, 3:].astype(float), own.iloc[:, 5:].astype(float))
    assert advice.summary["new_customers"] == {"rows": 4, "rows_skipped": 1, "rows_extrapolated": 1}


def test_the_callers_frame_is_left_alone_and_lends_its_index(offers):
    log = offers.set_axis(pd.Index(offers.index // 2, name="customer")).assign(price=offers.price.values)
    log.iloc[1, 2] = None
    before = log.copy()
    prices = advise(log, features=["age"], cluster="customer").prices
    assert log.equals(before) and prices.index.equals(log.dropna().index)


@pytest.mark.parametrize(("typed", "sold", "certified"), [(999, 1, False), (999, 0, True), (19, 1, None)])
def test_a_far_price_is_named(typed, sold, certified):
    log = KINDS["logit"]._replace(prices=PRICES[:5]).draw("typo")
    log.loc[18, ["price", "sold"]] = typed, sold
    advice = advise(log, **KINDS["logit"].right)
    assert (f"({typed} in row 18)" in str(advice)) == (certified is not None)
    assert advice.summary["certified"] == (certified is not False)


def test_a_far_price_is_named_when_it_spoils_the_fit(offers):
    offers.loc[7, ["price", "sold"]] = 9999, 1
    with pytest.raises(InputError, match=r"(?s)rises with price.*9999 in row 7"):
        advise(offers)
    offers.price += 900
    offers.loc[7, "price"] = 9.05
    assert "(9.05 in row 7)" in str(advise(offers))


DERIVED = {
    "a segment's price": lambda o: o.price * (o.town == "Ely"),
    "a centred product": lambda o: (o.price - 7) * (o.age - 40),
    "a rounded logarithm": lambda o: np.log(o.price).round(4),
    "a square": lambda o: o.price**2,
    "a discount": lambda o: (1 - o.price / o.age).round(4),
    "a flagged price": lambda o: o.price * (o.index % 3 == 0),
}


@pytest.mark.parametrize("formula", DERIVED.values(), ids=DERIVED)
def test_a_feature_derived_from_the_price_is_refused(offers, formula):
    with pytest.raises(InputError, match="'extra' is derived from the price.*--slope-by"):
        advise(offers.assign(extra=formula(offers)), features="age,town,extra")


def test_a_feature_that_only_goes_with_the_price_is_kept(offers):
    rng = np.random.default_rng(0)
    rival = offers.price * rng.uniform(0.9, 1.1, 600)
    log = offers.assign(rival=rival, squared=offers.age**2, cheap=offers.price < 5)
    compared = log.assign(sold=rng.random(600) < expit(3 * (rival - offers.price)))
    assert "derived" not in str(advise(compared, features="age,squared,rival"))
    assert "Each value of 'cheap' has a band" in str(advise(log, features="age,cheap"))


REFUSED = {
    "is more than the row's 'age'": lambda o: (o.assign(sold=o.sold * 30), {"trials": "age"}),
    "'2.5' is not a count": lambda o: (o.assign(age=2.5), {"trials": "age"}),
    "give only one": lambda o: (o, {"trials": "age", "quantities": True}),
    "3 groups of --cluster": lambda o: (o, {"cluster": "town", "features": "age"}),
    "50 groups of --cluster": lambda o: (o.assign(old=o.age == 30), {"cluster": "age", "features": "old"}),
    "needs independent rows": lambda o: (o, {"cluster": "age", "radius": "paper"}),
    "at most 60 different prices": lambda o: (o, {"demand": "levels"}),
    "no offer with 'price' = '12.0'": lambda o: (
        o.assign(price=o.price.round().clip(4), sold=o.sold * (o.price < 11.5)),
        {"demand": "levels"},
    ),
    "has no logarithm": lambda o: (o.assign(price=o.price.round() - 2), {"demand": "log"}),
    "--prices holds 99": lambda o: (o, {"prices": "4,99"}),
    "--prices holds 4.5": lambda o: (o.assign(price=o.price // 2 + 1), {"prices": [4.5], "demand": "levels"}),
    "--for: row 0, column 'town': 'Hull' is none": lambda o: (
        o,
        {"features": "town", "new": o.assign(town="Hull")},
    ),
    "--for needs --features": lambda o: (o, {"new": o}),
    "did you mean 'slope_by'": lambda o: (o, {"slopes_by": "town"}),
    "got a list": lambda o: ([1, 2], {}),
}


@pytest.mark.parametrize(("message", "case"), REFUSED.items(), ids=REFUSED)
def test_a_request_that_cannot_be_met_is_refused(offers, message, case):
    log, options = case(offers)
    with pytest.raises(InputError, match=message):
        advise(log, **options)


def test_counts_are_separated_only_where_no_row_contradicts_it():
    log = pd.DataFrame({"price": [1, 2, 3, 4], "offers": 10, "sold": [10, 5, 0, 0]})
    with pytest.raises(InputError, match="separation"):
        advise(log, trials="offers")
    assert advise(log.assign(sold=[10, 5, 1, 0]), trials="offers").summary["sales"] == 16


def test_the_command_loads_no_compiler(apple_file):
    arguments = ["price", str(apple_file), "--price", "ecoprc", "--sold", "bought", "--features", "regprc"]
    code = f"import sys, regretlab.cli as c; c.app({arguments}, standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "statsmodels" in loaded and "numba" not in loaded


def test_a_price_seen_on_two_days_only_withdraws_a_clustered_certificate():
    """Each of the two days holds half of the evidence on that price's level."""
    log = pd.DataFrame(
        {"price": [5] * 8 + [9] * 2, "sold": [60, 70] * 4 + [30, 40], "n": 100, "day": range(10)}
    )
    summary = advise(log, trials="n", cluster="day", demand="levels").summary
    assert not summary["certified"] and "that of row 8, holds 50%" in summary["notes"][0]
    summary = advise(log.assign(price=[5] * 7 + [9] * 3), trials="n", cluster="day", demand="levels").summary
    assert summary["certified"] and "so few groups" in summary["notes"][-1]


def test_stored_categories_are_labels_though_they_are_numbers(offers):
    log = offers.assign(store=pd.Categorical(offers.index % 3), price=pd.Categorical(offers.price))
    advice = advise(log, features="store", new=pd.DataFrame({"store": [2.0]}))
    assert list(advice.summary["coefficients"]) == ["intercept", "price", "store=1", "store=2"]


@pytest.mark.parametrize(("column", "offered"), [("town", True), ("sold", True), ("age", False)])
def test_blanks_is_offered_only_where_a_blank_may_be_a_label(offers, column, offered):
    offers.loc[0, column] = None
    assert ("--blanks" in str(advise(offers, features="age,town"))) == offered


@pytest.mark.parametrize("features", ["age,ratio", "ratio,age"])
def test_of_a_ratio_and_its_divisor_the_ratio_is_blamed(offers, features):
    with pytest.raises(InputError, match="'ratio' is derived from the price and 'age'"):
        advise(offers.assign(ratio=offers.price / offers.age), features=features)


def test_a_new_customer_whose_only_feature_is_blank_is_priced(offers):
    offers.loc[:99, "town"] = None
    advice = advise(offers, features="town", blanks="town", new=pd.DataFrame({"town": [None, "Ely"]}))
    assert advice.prices.town.tolist() == ["(blank)", "Ely"]
