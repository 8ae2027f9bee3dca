"""The fit against statsmodels and published values, and the logs that cannot answer."""

import math

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from regretlab.studies.sales import apple
from scipy.special import logit
from scipy.stats import chi2

from regretlab.extras.saleslog import design, refusals
from regretlab.extras.saleslog.curves import demand_curve, observed_demand
from regretlab.extras.saleslog.fit import fit_log
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.prices import personal_prices
from regretlab.extras.saleslog.reading import read_log
from regretlab.extras.saleslog.support import support_of
from regretlab.inputs import InputError

NAMES = {"Intercept": "intercept", "town[T.Ely]": "town=Ely", "town[T.York]": "town=York"}


def outside_fit(offers):
    return smf.logit("sold ~ price + age + town", offers).fit(disp=False)


def two_prices(sold_at_1, sold_at_2, each=10):
    sold = [1.0 * (n < count) for count in (sold_at_1, sold_at_2) for n in range(each)]
    return pd.DataFrame({"price": np.repeat([1.0, 2.0], each), "sold": sold})


def test_the_apple_survey_gives_the_check_values(apple_file):
    fit = fit_log(read_log(apple_file, apple.OPTIONS).offers, apple.OPTIONS)
    expected = {"intercept": -0.12887, "ecoprc": -3.67055, "regprc": 3.24013, "educ": 0.12555}
    assert len(fit.offered) == 660
    assert fit.coefficients.estimate.to_dict() == pytest.approx(expected, abs=5e-6)


def test_two_prices_are_fitted_exactly(options):
    fit = fit_log(two_prices(8, 5), options(features=[]))
    assert fit.coefficients.estimate.tolist() == pytest.approx([2 * math.log(4), -math.log(4)])
    assert demand_curve(fit).estimate.iloc[[0, -1]].tolist() == pytest.approx([0.8, 0.5])
    assert observed_demand(fit).to_numpy() == pytest.approx(
        np.array([[1, 0.8, 0.016**0.5], [2, 0.5, 0.025**0.5]])
    )


def test_coefficients_and_intervals_match_statsmodels(offers, options):
    ours, theirs = fit_log(offers, options(delta=0.1)).coefficients, outside_fit(offers)
    table = pd.concat([theirs.params, theirs.conf_int(0.1)], axis=1).rename(NAMES)
    assert ours.to_numpy() == pytest.approx(table.loc[ours.index].to_numpy(), rel=1e-6)


@pytest.mark.parametrize("price", [2.0, 6.5, 12.0])
def test_bounds_are_the_chi2_radius_times_statsmodels_standard_error(offers, options, price):
    customers = fit_log(offers, options()).customers
    predicted = outside_fit(offers).get_prediction(offers.assign(price=price), which="linear")
    for side in (-1, 0, 1):
        expected = predicted.predicted + side * math.sqrt(chi2.ppf(0.95, 5)) * predicted.se
        assert logit(customers.chance(price, side)) == pytest.approx(expected, abs=1e-6)


def test_the_papers_radius_by_hand(options):
    """√(sup φ′) · 4σ√(ln 5 (d + ln 1/δ)) / α, with α = 0.8 × 0.2."""
    fit = fit_log(two_prices(8, 5), options(features=[], radius="paper"))
    assert fit.radius == pytest.approx(math.sqrt(math.log(5) * (2 + math.log(20))) / 0.16)


@pytest.mark.parametrize("radius", ["chi2", "paper"])
def test_units_change_no_price(offers, options, radius):
    other = offers.assign(price=offers.price * 1e6, age=1.7e9 + offers.age * 1e-2)
    first, second = (fit_log(log, options(radius=radius)) for log in (offers, other))
    prices = [personal_prices(fit.customers, fit.terms).to_numpy() for fit in (first, second)]
    assert prices[1] / 1e6 == pytest.approx(prices[0], rel=1e-3)


def test_a_premium_that_the_survey_never_offered_is_an_extrapolation(apple_file):
    offers = read_log(apple_file, apple.OPTIONS).offers
    support = support_of(offers, apple.OPTIONS)
    assert set((offers.ecoprc - offers.regprc).round(2)) == {0, 0.2, 0.4}
    for premium, outside in [(-0.03, True), (0, False), (0.4, False), (0.43, True)]:
        assert (support.excludes(offers.regprc.to_numpy() + premium) == outside).all()


def test_prices_drawn_at_random_are_no_extrapolation(offers, options):
    support = support_of(offers, options())
    assert not any(support.excludes(price).any() for price in (2.0, 7.0, 12.0))


UNANSWERABLE = {
    "one price only": lambda o: o.assign(price=5.0),
    "every offer was taken": lambda o: o.assign(sold=1.0),
    "no offer was taken": lambda o: o.assign(sold=0.0),
    "separation.* from 'price',": lambda o: o.assign(sold=1.0 * (o.price < 7)),
    "separation: no offer with 'town' = 'Bath'": lambda o: o.assign(sold=o.sold.where(o.town != "Bath", 0.0)),
    "separation.* from 'age',": lambda o: o.assign(age=1.0 * ((o.sold == 1) & (o.age > 60))),
    "'price', 'age' are collinear": lambda o: o.assign(age=3 - 2 * o.price),
    "'age', 'town=York' are collinear": lambda o: o.assign(age=1.0 * (o.town == "York")),
    "'age' is constant": lambda o: o.assign(age=4.0),
    "demand rises with price": lambda o: o.assign(sold=1 - o.sold),
    "too few": lambda o: o.head(5),
}


@pytest.mark.parametrize(("reason", "spoil"), UNANSWERABLE.items(), ids=UNANSWERABLE)
def test_a_log_that_cannot_answer_is_refused_with_the_reason(offers, options, reason, spoil):
    with pytest.raises(InputError, match=reason):
        fit_log(spoil(offers), options())


def test_demand_that_ignores_price_is_refused(options):
    for sold in range(1, 10):
        with pytest.raises(InputError, match="does not fall"):
            fit_log(two_prices(sold, sold), options(features=[]))


def test_a_cost_must_leave_a_margin(offers, options):
    with pytest.raises(InputError, match="not below the highest price"):
        fit_log(offers, options(cost=offers.price.max()))
    assert fit_log(offers, options(cost=5)).terms == (5, offers.price.max(), 5, ())


def test_a_design_past_the_limit_is_refused(offers, options, monkeypatch):
    monkeypatch.setattr(design, "MOST_CELLS", 600 * 5 - 1)
    with pytest.raises(InputError, match="600 rows with 5 coefficients are over the limit"):
        fit_log(offers, options())


def test_one_exception_among_many_rows_ends_a_separation():
    price = np.linspace(1, 2, 5000)
    sold = 1.0 * (price < 1.5)
    rows = np.column_stack([np.ones(5000), price])
    assert refusals.separating_direction(rows, sold) is not None
    sold[4001] = 1
    assert refusals.separating_direction(rows, sold) is None
    fit = fit_log(pd.DataFrame({"price": price, "sold": sold}), Options(price="price", sold="sold"))
    assert fit.customers.chance(price).sum() == pytest.approx(sold.sum())


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 4), st.booleans()), max_size=6))
def test_one_column_is_separated_when_the_outcomes_do_not_overlap(pairs):
    price, sold = np.array([(1, True), (2, False), *pairs], float).T
    apart = price[sold == 1].max() <= price[sold == 0].min()
    rows = np.column_stack([np.ones(len(price)), price])
    assert (refusals.separating_direction(rows, sold) is not None) == apart


def test_a_log_on_which_full_newton_steps_diverge_is_fitted(options):
    log = {
        "price": [3, 5, 4, 4, 6, 8, 1, 3, 7, 7],
        "a": [-1, -8, -36, 1, -55, 1, 3, 0, -1, -2],
        "b": [-3, -7, 24, 5, 14, -292, 2, -2, 7, 1],
        "sold": [1, 0, 0, 1, 0, 0, 1, 0, 0, 0],
    }
    fit = fit_log(pd.DataFrame(log, dtype=float), options(features="a,b"))
    assert fit.coefficients.estimate.tolist() == pytest.approx([6.4354807, -1.713348, 0.356015, 0.3569557])


@pytest.mark.parametrize("age", [1e8, 1e9])
def test_a_sale_made_certain_by_a_huge_feature_tells_nothing(offers, options, age):
    offers.loc[0, ["age", "sold"]] = age, 1
    ours, rest = (fit_log(log, options()).coefficients.to_numpy() for log in (offers, offers[1:]))
    assert ours == pytest.approx(rest, rel=1e-3)


def test_a_feature_too_extreme_to_fit_is_blamed(offers, options):
    offers.loc[0, ["age", "sold"]] = 1e10, 1
    with pytest.raises(InputError, match="correct extreme values"):
        fit_log(offers, options())
