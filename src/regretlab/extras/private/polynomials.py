"""Products of Legendre polynomials of the features, from the smoothest to the roughest."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean


class Terms(NamedTuple):
    """Term j is Πᵢ Pₖ(2xᵢ − 1) with k = degrees[j, i], which lies in [−1, 1]. Term 0 is the constant."""

    degrees: np.ndarray
    roughness: np.ndarray  # Π(1 + k)
    factors: np.ndarray  # workspace: Pₖ of one feature, for each k


def new_terms(dimension: int, roughest: int) -> Terms:
    degrees = np.array(sorted(_degrees(dimension, roughest), key=lambda ks: math.prod(1 + k for k in ks)))
    return Terms(degrees, np.prod(1 + degrees, axis=1), np.zeros(roughest))


@cache
def _degrees(dimension: int, roughest: int) -> tuple[tuple[int, ...], ...]:
    if not dimension:
        return ((),)
    lasts = range(roughest)
    return tuple((*rest, last) for last in lasts for rest in _degrees(dimension - 1, roughest // (1 + last)))


@lean
def evaluate(terms: Terms, x: np.ndarray, values: np.ndarray) -> None:
    """Fill `values` with the first terms at x."""
    factors = terms.factors
    for term in range(len(values)):
        values[term] = 1.0
    for axis in range(len(x)):
        z = 2 * x[axis] - 1
        factors[0], factors[1] = 1.0, z
        for k in range(2, terms.roughness[len(values) - 1]):
            factors[k] = ((2 * k - 1) * z * factors[k - 1] - (k - 1) * factors[k - 2]) / k
        for term in range(len(values)):
            values[term] *= factors[np.uint64(terms.degrees[term, axis])]
