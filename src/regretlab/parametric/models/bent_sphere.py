"""The unit sphere as the action set, where the reward is a rising function g of z = aᵀθ.

The exact problem is then the linear model's. The linearised one maximises g(z) + ρg′(z)w, where z is taken at
θ̂ and w is the action's width ‖a‖ in V⁻¹.
"""

import math

import numpy as np
from numpy import ndarray as Array

from regretlab.compiled import formula
from regretlab.parametric.model import Continuum, Function
from regretlab.parametric.models import linear
from regretlab.parametric.numerics.linalg import (
    Scratch,
    add,
    congruence,
    diagonalise,
    dot,
    multiply,
    norm_in,
    rescale,
)
from regretlab.parametric.numerics.trust_region import draw_direction, maximise_on_ball
from regretlab.parametric.sets import Belief
from regretlab.saving import saved_as_call

LATITUDES = 32


@saved_as_call
def sphere_under(curve: Function, slope: Function, bend: Function) -> Continuum:
    """For g and g′, and `bend` = g″/g′, which must lie within ±1."""

    @formula
    def value_of(belief: Belief, a: Array) -> float:
        z = dot(belief.estimate, a)
        return curve(z) + belief.radius * slope(z) * norm_in(belief.inverse, a)

    @formula
    def search(belief: Belief, scratch: Scratch, a: Array) -> None:
        """At each angle from θ̂ the widest action is best. A grid finds the peak, and halving climbs it."""
        pole = belief.estimate / math.sqrt(dot(belief.estimate, belief.estimate))
        cross = _split_at(pole, belief.inverse, scratch)
        best, highest, centre, step, reach = 0.0, -math.inf, math.pi / 2, math.pi / LATITUDES, LATITUDES // 2
        while step > 1e-7:
            for k in range(-reach, reach + 1, 1 if reach > 1 else 2):
                _widest(centre + k * step, pole, cross, scratch, a)
                value = value_of(belief, a)
                if value > highest:
                    best, highest = centre + k * step, value
            centre, step, reach = best, step / 2, 1
        _widest(best, pole, cross, scratch, a)

    @formula
    def optimistic(belief: Belief, x: Array, scratch: Scratch, a: Array) -> None:
        """While ρw < 1, the solution is the linear model's at the radius ρ/(1 + ρwg″/g′): a fixed point."""
        theta, inverse, rho, exact = belief
        shrink = 1.0
        for step in range(50):
            linear.optimistic(Belief(theta, inverse, rho / shrink, exact), x, scratch, a)
            if exact or rho == 0 or dot(theta, theta) == 0:
                return
            if step == 0 and rho > 0 and scratch.values.max() > 1:  # the square of the largest ρw
                search(belief, scratch, a)
                return
            wanted = max(1 + rho * norm_in(inverse, a) * bend(dot(theta, a)), 1e-3)
            if abs(wanted - shrink) <= 1e-6 * shrink:
                return
            shrink = wanted if step < 5 else math.sqrt(shrink * wanted)

    return Continuum(draw_direction, optimistic, linear.directions)


@formula
def _split_at(pole: Array, matrix: Array, scratch: Scratch) -> Array:
    """Diagonalise the matrix across the pole. Returns its cross terms with the pole, in that basis."""
    across, pull, cross = np.eye(pole.size), np.empty(pole.size), np.empty(pole.size)
    for i in range(pole.size):
        add(across[i], pole, -pole[i])
    congruence(matrix, across, scratch.product, scratch.matrix)
    multiply(scratch.product, pole, pull)
    diagonalise(scratch.matrix, scratch)
    multiply(scratch.basis, pull, cross)
    return cross


@formula
def _widest(angle: float, pole: Array, cross: Array, scratch: Scratch, a: Array) -> None:
    """Fill a with the widest action at this angle from the pole."""
    cosine, sine = math.cos(angle), abs(math.sin(angle))
    rescale(scratch.vector, scratch.values, sine)
    rescale(scratch.rotated_vector, cross, cosine)
    maximise_on_ball(scratch.vector, scratch.rotated_vector, scratch.unit)
    rescale(a, pole, cosine)
    for i in range(a.size):
        add(a, scratch.basis[i], sine * scratch.unit[i])
    rescale(a, a, 1 / math.sqrt(dot(a, a)))
