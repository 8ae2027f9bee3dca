"""A compiled policy with a state: give this file to `regretlab simulate` in place of a policy's name.

It plays as DOO does, but holds its action until the observations have grown by a tenth. So it suits an
instance whose context and actions are fixed.
"""

import numpy as np


def start(instance, horizon):
    """Plain Python, run once. The state is the action held, and the observations at its choice and by now."""
    return np.zeros(1, np.int64), np.zeros(2)


def choose(state, view, rng):
    held, counts = state
    if counts[1] > 1.1 * counts[0]:
        held[0], counts[0] = np.argmax(view.rewards + view.radius * view.widths), counts[1]
    return held[0]


def observe(state, action, response, context):
    state[1][1] += 1
