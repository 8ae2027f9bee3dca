"""The step Δ that minimises ½ΔᵀHΔ − bᵀΔ while θ + Δ stays in Θ, which is a ball or a box."""

import math

from numpy import ndarray as Array

from regretlab.compiled import lean
from regretlab.parametric.model import Region
from regretlab.parametric.numerics.linalg import (
    Scratch,
    add,
    clear,
    diagonalise,
    dot,
    invert,
    multiply,
    rescale,
)
from regretlab.parametric.numerics.trust_region import maximise_on_ball


@lean
def prepare(region: Region, matrix: Array, scratch: Scratch) -> None:
    """Call once for each positive definite H, before any number of calls to `best_step`."""
    if region.radius < math.inf:
        diagonalise(matrix, scratch)
        rescale(scratch.values, scratch.values, -region.radius)


@lean
def best_step(region: Region, matrix: Array, b: Array, theta: Array, scratch: Scratch, step: Array) -> None:
    if region.radius == math.inf:
        _in_box(region, matrix, b, theta, scratch, step)
        return
    for i in range(theta.size):  # in the eigenvectors of H, and with θ + Δ as the unknown
        axis = scratch.basis[i]
        scratch.vector[i] = dot(axis, b) - scratch.values[i] / region.radius * dot(axis, theta)
    maximise_on_ball(scratch.values, scratch.vector, scratch.unit)
    rescale(step, theta, -1.0)
    for i in range(theta.size):
        add(step, scratch.basis[i], region.radius * scratch.unit[i])


@lean
def _in_box(region: Region, matrix: Array, b: Array, theta: Array, scratch: Scratch, step: Array) -> None:
    """Each entry is free or held at an end. Changing the first that is wrong ends, by Murty's argument."""
    held, system, target = scratch.unit, scratch.matrix, scratch.vector  # `held` is −1, 0 or 1
    clear(held)
    for _pivot in range(50 * theta.size):
        for i in range(theta.size):
            step[i] = 0.0 if held[i] == 0 else (region.low if held[i] < 0 else region.high) - theta[i]
        for i in range(theta.size):
            target[i] = step[i] if held[i] else b[i] - dot(matrix[i], step)
            for j in range(theta.size):
                system[i, j] = 1.0 * (i == j) if held[i] or held[j] else matrix[i, j]
        invert(system, scratch.product, scratch.rotated)
        multiply(scratch.rotated, target, step)
        if not _pivot_first_wrong(region, matrix, b, theta, step, held):
            return


@lean
def _pivot_first_wrong(
    region: Region, matrix: Array, b: Array, theta: Array, step: Array, held: Array
) -> bool:
    for i in range(theta.size):
        if held[i] * (b[i] - dot(matrix[i], step)) < 0:
            held[i] = 0.0
            return True
        if held[i] == 0 and not region.low <= theta[i] + step[i] <= region.high:
            held[i] = -1.0 if theta[i] + step[i] < region.low else 1.0
            return True
    return False
