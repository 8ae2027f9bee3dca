"""The built-in rank-one model with random contexts, restated as a user's file."""

import numpy as np

THETA = [0.9, 0.6, 0.75]
THETA_RANGE = (0.5, 1.0)
SIGMA = 0.5
ACTIONS = np.random.default_rng(0).normal(size=(20, 3))
ACTIONS /= np.linalg.norm(ACTIONS, axis=1, keepdims=True)


def draw_context(rng):
    x = rng.standard_normal(3)
    return x / np.sqrt(x @ x)


def predictor(theta, x, a):
    return (x @ theta) * (a @ theta)


def predictor_gradient(theta, x, a):
    return (x @ theta) * a + (a @ theta) * x
