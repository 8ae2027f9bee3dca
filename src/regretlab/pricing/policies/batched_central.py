"""`batched-central`: this project's own nonparametric policy under central privacy. No regret bound is claimed.

A customer's answers enter the sums of one batch, and those are released once, with K-norm noise.
"""

import numpy as np

from regretlab.compiled import lean
from regretlab.pricing.k_norm import SENSITIVITY, add_k_norm_noise, contribute, k_norm_epsilon
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.policy import Policy, PolicySettings
from regretlab.pricing.survey import Constants, Noise, Survey, answer, learn, new_survey, quote


def start(declared: Declared, horizon: int, settings: PolicySettings) -> Survey:
    return new_survey(declared, horizon, Noise(scale=SENSITIVITY / settings.epsilon), Constants())


def epsilon(state: Survey) -> float:
    """What the whole run spends. A customer is in one batch only, so the batches do not add up."""
    return k_norm_epsilon(state.noise.scale)


@lean
def offer(state: Survey, t: int, x: np.ndarray, rng: np.random.Generator) -> float:
    return quote(state, t, x)


@lean
def observe(state: Survey, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    answer(state, t, sale)
    questions = state.plan[0]["terms"] + 1
    contribute(state.sums, state.answers[:questions])
    if t + 1 == state.plan[0]["end"]:
        add_k_norm_noise(state.sums[:questions], state.noise.scale, rng)
        learn(state)


POLICY = Policy("batched-central", PolicySettings, start, offer, observe)
