"""Radii and bounds against values worked from the formulas by hand, at δ = 0.05 and σ = 0.5."""

from math import inf, log, sqrt

import pytest
from pytest import approx

from regretlab.inputs import InputError
from regretlab.parametric import guarantees, radii

SLOPE = 0.104994  # the logistic function's, at 2
ETA = radii.eta_of(1, 1)


def test_fixed_design_radii_against_the_exact_quantile():
    exact = radii.chi2_radius(3, 0.05, 0.5)
    assert exact == approx(0.5 * sqrt(7.8147), rel=1e-5)
    assert radii.fixed_radius_printed(3, 0.05, 0.5, 1) / exact == approx(4.445, rel=1e-3)
    assert radii.fixed_radius_repaired(3, 0.05, 0.5) / exact == approx(2.83, rel=1e-3)
    assert radii.fixed_radius_sharp(3, 0.05, 0.5) / exact == approx(1.385, rel=1e-3)
    assert radii.fixed_radius_printed(3, 0.05, 0.5, 0.1) == 0


def test_weighted_radii():
    radius = radii.fixed_radius_printed(3, 0.05, 0.5, 1, SLOPE)
    assert radii.weighted_radius_printed(radius, 0.25) == approx(14.79, rel=1e-3)
    assert radii.weighted_radius_repaired(radius, 0.25) == approx(29.59, rel=1e-3)


def test_radius_14_is_undefined_for_a_linear_model_until_repaired():
    varsigma = radii.varsigma_of(2, 0.5, 1, 0, 1)
    with pytest.raises(InputError, match="undefined"):
        radii.adaptive_radius_printed(1e5, 3, 0.05, 0.5, ETA, varsigma)
    assert radii.adaptive_radius_repaired(1e5, 1e5, 3, 0.05, 0.5, ETA, varsigma) == approx(2459, rel=1e-3)


def test_the_repair_pays_for_the_union_in_early_rounds():
    needed = radii.theorem_2_radius(10, 3, 0.05 / 3e5, 0.5, ETA, 1)
    assert radii.adaptive_radius_printed(10, 3, 0.05, 0.5, ETA, 1) < needed
    assert radii.adaptive_radius_repaired(10, 1e5, 3, 0.05, 0.5, ETA, 1) == needed


def test_glm_and_logdet_radii():
    eta = radii.eta_of(0.5, 1)
    assert radii.glm_radius_proof(1e5, 1e5, 2, 0.05, 0.5, eta, SLOPE) == approx(381.1, rel=1e-3)
    assert radii.glm_radius_printed(1e5, 1e5, 2, 0.05, 0.5, eta, 0.25 / SLOPE) == approx(192.8, rel=1e-3)
    assert radii.logdet_radius(log(4), 1, 0.5, 3) == approx(3 * sqrt(2 * log(16)))


def test_exploration_lengths():
    assert guarantees.tau_1_printed(3, 0.05, 20, 1 / 3, 1 / 3) == 60
    assert guarantees.tau_1_printed(10, 0.05, 1, 0.1, 0.1) == approx(34.53, rel=1e-3)
    assert guarantees.tau_1_repaired(10, 0.05, 1, 0.1, 1) == approx(346.3, rel=1e-3)
    assert guarantees.tau_2(1e5, 3, 7471, 2) == approx(5.4e13, rel=0.01)
    assert (guarantees.tau_2(1e5, 3, 7471, 0), guarantees.gamma(1e5, 0, 1)) == (1, inf)
    assert guarantees.tau_3_printed(10, 3, 0.05, 100, 0.5, 0.5) == 800
    assert guarantees.tau_3_repaired(10, 3, 0.05, 100, 0.5, 1) == 401


def test_bounds():
    assert guarantees.lemma_8_bound_printed(2e3, 2, 0.25, 1, 125**2) == approx(-1.560, rel=1e-3)
    assert guarantees.lemma_8_bound_repaired(2e3, 2, 0.25, 1, 125**2) == approx(4.159, rel=1e-3)
    linear = guarantees.Smoothness(beta_r=4, kappa_f=1)
    assert guarantees.theorem_3_bound(1e5, 3, 50, 2459, linear) == approx(6.5e7, rel=0.01)
    link = guarantees.Link(0.125, 0.25, 0.1)
    assert guarantees.proposition_1_bound(8, 2, 1, 1, link, 4) == approx(1 + 15 * sqrt(2 * log(4)))
