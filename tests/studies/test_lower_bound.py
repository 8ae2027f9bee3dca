import math

import numpy as np
import pytest
from scipy import integrate, stats

from regretlab.evidence.intervals import mean
from regretlab.pricing.markets import hard
from regretlab.streams import stream
from regretlab.studies.lower_bound import exact, information
from regretlab.studies.lower_bound.family import Cube, loss, order, regret_floor


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_quadrature_has_the_law_of_the_markets_own_bumps(dimension):
    cube = Cube(dimension, 3)
    bumps = hard.with_bumps(np.ones((3,) * dimension), stream(0, "depths").random((100_000, dimension)))[
        :, -1
    ]
    depths, weights = cube.depths()
    assert weights @ depths == pytest.approx(bumps.mean(), rel=0.01)
    assert (bumps >= cube.core).mean() == pytest.approx(0.5, abs=0.006)
    assert exact.core_share(cube) == pytest.approx(0.5 / cube.cubes)


def test_the_counterexamples_of_the_errata_page():
    whole = Cube(1, 1)
    assert loss(0.0, whole.threshold) == pytest.approx(1 / 4608)
    assert loss(0.5, 0.0) == pytest.approx(1.5 * (5 / 9) ** 2 / 2)
    assert exact.shifts(whole).max() == pytest.approx(1 / 9)
    assert whole.total_variation(1.0) == pytest.approx(1 / 24)
    assert exact.lemma_5_ratio(whole) == pytest.approx(1 / 3)
    assert exact.lemma_3_excess(whole, 144) < -0.1 < -1e-9 < exact.lemma_3_excess(whole, 288)


def test_the_divergence_of_a_report_agrees_with_quadrature():
    cube, scale = Cube(1, 1), 2.0

    def integrand(z):
        sold, unsold = stats.laplace.pdf(z, [1, 0], scale)
        plus, minus = (chance * sold + (1 - chance) * unsold for chance in (1 / 6 - 1 / 24, 1 / 6))
        return (plus - minus) * math.log(plus / minus)

    drawn = mean(information.divergences(cube, scale, 100_000, 0))
    assert drawn.low < integrate.quad(integrand, -60, 60, points=[0, 1])[0] < drawn.high < 1.05 * drawn.low


def test_with_almost_no_noise_the_divergence_is_that_of_the_open_report():
    cube = Cube(1, 4)
    assert information.divergences(cube, 0.02, 100, 0).mean() == pytest.approx(
        information.open_divergence(cube)
    )


def test_the_floor_is_the_least_over_s_of_the_larger_of_its_two_bounds():
    horizon, width, s = 10**6, 0.1, np.linspace(0, 0.3, 300_001)
    k = math.expm1(1) ** 2 * horizon * width**4 / (2 * 10**2)
    bounds = np.maximum(s - 1 / 6, 0) ** 2 / 2, 0.25**2 * (1 - s * math.sqrt(k) / 2) / 1152
    assert regret_floor(horizon, 1, 1.0) == pytest.approx(
        horizon * width**2 * np.maximum(*bounds).min(), 1e-4
    )


@pytest.mark.parametrize("dimension", [1, 2, 3])
def test_the_floor_has_the_articles_order_in_horizon_and_budget(dimension):
    sizes = [(horizon, dimension, epsilon) for horizon in (10**14, 10**18) for epsilon in (0.05, 1.0)]
    ratios = [regret_floor(*size) / order(*size) for size in sizes]
    assert 0 < max(ratios) < 1.4 * min(ratios)
