"""The two arms of erratum 17 as a model's file, with the linear f and the erratum's constants."""

import numpy as np
from numpy import ndarray as Array
from numpy.random import Generator

THETA = np.zeros(2)
THETA_RANGE = (-1, 1)
ACTIONS = np.eye(2)
SIGMA = 1.0
CONSTANTS = {"kappa_f": 1, "reward_bound": 1, "alpha": 1, "hessian_r": 2, "mu": 1, "lambda_0": 1, "hbar": 1}


def predictor(theta: Array, x: Array, a: Array) -> float:
    return a[0] * theta[0] + a[1] * theta[1]


def predictor_gradient(theta: Array, x: Array, a: Array) -> Array:
    return a


def reward(theta: Array, x: Array, a: Array) -> float:
    return a[0] * theta[1] ** 2 + a[1] / 2


def reward_gradient(theta: Array, x: Array, a: Array) -> Array:
    return np.array([0.0, 2 * a[0] * theta[1]])


def draw_response(mean: float, rng: Generator) -> float:
    return mean + (1.0 if rng.random() < 0.5 else -1.0)
