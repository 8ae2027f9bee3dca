"""A policy in plain Python: give this file to `regretlab simulate` in place of a policy's name.

It is LinUCB (Li, Chu, Langford & Schapire, 2010), on features that are the action alone. Nothing here is
compiled, so it could as well call scikit-learn.
"""

import numpy as np


class RidgeUCB:
    def __init__(self, instance, width=1.0):
        size = instance.actions.shape[1]
        self.matrix, self.sums, self.width = np.eye(size), np.zeros(size), width

    def decide(self, context, actions):
        """One of the rows of `actions`."""
        gains = np.linalg.solve(self.matrix, actions.T)
        bounds = self.sums @ gains + self.width * np.sqrt(np.sum(actions.T * gains, axis=0))
        return actions[np.argmax(bounds)]

    def observe(self, action, response, context):
        self.matrix += np.outer(action, action)
        self.sums += response * action
