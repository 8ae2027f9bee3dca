"""The global maximum of a quadratic over the unit ball, by its secular equation (Moré & Sorensen, 1983).

Nothing here allocates: results are written into the caller's arrays.
"""

from math import copysign, sqrt

import numpy as np

from regretlab.compiled import formula


@formula
def maximise_on_ball(w: np.ndarray, h: np.ndarray, u: np.ndarray) -> float:
    """max Σ wᵢuᵢ² + 2hᵢuᵢ over ‖u‖ ≤ 1, for eigenvalues w of any sign and order. Writes the maximiser to u.

    uᵢ = hᵢ/(μ − wᵢ) for the least μ ≥ max(w, 0) that gives ‖u‖ ≤ 1. Newton's method on 1/‖u‖ rises to it
    from below. The unknown is μ − max(w, 0), which keeps its digits near the hard case.
    """
    top = 0
    for i in range(len(w)):
        if w[i] > w[top]:
            top = i
    floor = max(w[top], 0.0)
    shift = 0.0
    for i in range(len(w)):
        shift = max(shift, abs(h[i]) - (floor - w[i]))

    squared = 0.0
    for _ in range(100):
        squared, descent = 0.0, 0.0
        for i in range(len(w)):
            u[i] = 0.0
            if abs(h[i]) > 1e-300:  # any smaller, and the descent overflows
                gap = shift + (floor - w[i])
                u[i] = h[i] / gap
                squared += u[i] * u[i]
                descent += u[i] * u[i] / gap
        if squared <= 1 + 1e-13:
            break
        shift += (sqrt(squared) - 1) * squared / descent

    if u[top] == 0 and w[top] > 0:  # the hard case: the top direction takes the length that is left
        u[top] = sqrt(max(1 - squared, 0.0))
    value = 0.0
    for i in range(len(w)):
        value += (w[i] * u[i] + 2 * h[i]) * u[i]
    return value


@formula
def farthest_point(w: np.ndarray, b: np.ndarray, a: np.ndarray, scratch: np.ndarray) -> float:
    """max b·a + √(Σ wᵢaᵢ²) over ‖a‖ = 1, for eigenvalues w ≥ 0. Writes the maximiser to a.

    It is the direction of the point of the ellipsoid b + √w u that is farthest from the origin.
    """
    for i in range(len(w)):
        scratch[i] = sqrt(max(w[i], 0.0)) * b[i]
    maximise_on_ball(w, scratch, a)
    squared = 0.0
    for i in range(len(w)):
        a[i] = b[i] + sqrt(max(w[i], 0.0)) * a[i]
        squared += a[i] * a[i]
    length = sqrt(squared)
    for i in range(len(w)):
        a[i] = a[i] / length if length > 0 else float(i == 0)
    return length


@formula
def diagonalise(matrix: np.ndarray, values: np.ndarray, vectors: np.ndarray) -> None:
    """Eigenvalues (unsorted) and eigenvectors (columns) of a small symmetric matrix, which is overwritten.

    Jacobi's rotations: quicker than LAPACK for a few dimensions, and far quicker to compile.
    """
    d = len(values)
    for i in range(d):
        for j in range(d):
            vectors[i, j] = 1.0 if i == j else 0.0
    for _ in range(50):
        settled = True
        for p in range(d):
            for q in range(p + 1, d):
                if matrix[p, q] ** 2 > 1e-26 * abs(matrix[p, p] * matrix[q, q]):
                    _rotate(matrix, vectors, p, q)
                    settled = False
        if settled:
            break
    for i in range(d):
        values[i] = matrix[i, i]


@formula
def _rotate(matrix: np.ndarray, vectors: np.ndarray, p: int, q: int) -> None:
    """The rotation that makes matrix[p, q] zero."""
    off, half = matrix[p, q], (matrix[q, q] - matrix[p, p]) / 2
    tangent = off / (half + copysign(sqrt(half * half + off * off), half))
    c = 1 / sqrt(1 + tangent * tangent)
    s = tangent * c
    for k in range(len(matrix)):
        vectors[k, p], vectors[k, q] = (
            c * vectors[k, p] - s * vectors[k, q],
            s * vectors[k, p] + c * vectors[k, q],
        )
        if k != p and k != q:
            matrix[k, p], matrix[k, q] = (
                c * matrix[k, p] - s * matrix[k, q],
                s * matrix[k, p] + c * matrix[k, q],
            )
            matrix[p, k], matrix[q, k] = matrix[k, p], matrix[k, q]
    matrix[p, p] -= tangent * off
    matrix[q, q] += tangent * off
    matrix[p, q] = matrix[q, p] = 0.0
