"""Prices against a closed form and against brute force."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit, lambertw

from regretlab.extras.saleslog import prices
from regretlab.extras.saleslog.fit import fit_log
from regretlab.extras.saleslog.prices import LOWER, Customers, PriceTerms, best_flat_price, personal_prices


def nearly_certain(log_odds, slope):
    zeros = np.zeros(len(log_odds))
    return Customers(0.0, zeros + slope, np.array(log_odds, float), zeros + 1e-20, zeros, zeros)


@settings(derandomize=True, max_examples=30, deadline=None)
@given(st.floats(-8, 30), st.floats(0.05, 5), st.floats(0, 2))
def test_the_plugin_price_is_lamberts_within_the_range(log_odds, fall, cost):
    best = cost + (1 + lambertw(np.exp(log_odds - fall * cost - 1)).real) / fall
    table = personal_prices(nearly_certain([log_odds], -fall), PriceTerms(2, 12, cost))
    assert table.plugin_price.item() == pytest.approx(np.clip(best, 2, 12))
    assert table.robust_price.item() == pytest.approx(np.clip(best, 2, 12))


@pytest.mark.parametrize("changes", [{}, {"cost": 4}, {"delta": 1e-9}, {"radius": "paper"}], ids=str)
def test_no_price_on_a_grid_certifies_more(offers, options, changes, monkeypatch):
    monkeypatch.setattr(prices, "BLOCK", 250)
    fit = fit_log(offers, options(**changes))
    table = personal_prices(fit.customers, fit.terms)
    grid = np.linspace(fit.terms.low, fit.terms.high, 2001)
    least = np.array([fit.terms.revenue(fit.customers, price, LOWER) for price in grid])
    assert table.robust_price.to_numpy() == pytest.approx(grid[least.argmax(axis=0)], abs=0.005)
    assert (table.certified_revenue >= least.max(axis=0) * (1 - 1e-9)).all()
    assert (table.certified_revenue < table.plugin_revenue).all()


def test_the_certificate_is_the_least_revenue_on_the_ellipse(offers, options):
    fit = fit_log(offers, options(features=[], cost=1))
    row = personal_prices(fit.customers, fit.terms).iloc[0]
    theta, z = fit.coefficients.estimate.to_numpy(), np.column_stack([np.ones(600), offers.price])
    fisher = z.T * (expit(z @ theta) * expit(-z @ theta)) @ z
    angles = np.linspace(0, 2 * np.pi, 10**4)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = theta + fit.radius * circle @ np.linalg.inv(np.linalg.cholesky(fisher))
    revenues = (row.robust_price - 1) * expit(ellipse @ [1, row.robust_price])
    assert row.certified_revenue == pytest.approx(revenues.min())


@pytest.mark.parametrize(("keen", "near"), [(1, 2.5), (4, 9)])
def test_the_flat_price_takes_the_higher_of_two_peaks(keen, near):
    customers, terms = nearly_certain([12] * (10 - keen) + [40] * keen, -4.0), PriceTerms(1, 12, 0)
    grid = np.linspace(1, 12, 11001)
    best = grid[np.argmax([terms.revenue(customers, price).mean() for price in grid])]
    assert best == pytest.approx(near, abs=0.3)
    assert best_flat_price(customers, terms) == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize(("slope", "edge"), [(-0.01, 12), (-5.0, 2)])
def test_a_flat_price_at_an_edge_is_the_edge_itself(slope, edge):
    assert best_flat_price(nearly_certain([0, 1], slope), PriceTerms(2, 12, 0)) == edge
