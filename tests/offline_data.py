"""Data sets drawn in plain NumPy, so that the offline tests need not compile the online loop."""

import numpy as np

from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.models.queue import CUSTOMERS


def sphere(count, d, seed=2):
    points = np.random.default_rng(seed).standard_normal((count, d))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def data_set(instance, size):
    rng = np.random.default_rng(1)
    if instance.name == "queue":
        design = Design(rng.choice(CUSTOMERS, size), rng.uniform(4, 9, (size, 1)))
    else:
        actions = instance.actions if len(instance.actions) else sphere(size, instance.theta.size, seed=3)
        design = Design(np.tile(instance.context, (size, 1)), rng.choice(actions, size))
    means = evaluate(instance.model, instance.theta, design).means
    return design, rng.binomial(1, means) if instance.model.link.is_variance else rng.normal(means, 0.5)
