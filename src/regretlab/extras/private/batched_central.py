"""`batched-central`: this project's own nonparametric policy under central privacy, with no regret theorem.

A customer's answers enter the sums of one batch, and those are released once, with K-norm noise.
"""

from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.extras.private.k_norm import SENSITIVITY, contribute, k_norm_epsilon, release
from regretlab.extras.private.survey import (
    TUNING,
    PrivacyNoise,
    Survey,
    Tuning,
    answer,
    count_questions,
    learn,
    new_survey,
    quote,
)
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.policy import Policy, PricingSettings


class BatchedCentral(NamedTuple):
    survey: Survey
    sums: np.ndarray  # of the batch's answers: exact, and never shown
    released: np.ndarray  # the last batch's, with noise


def start(
    declared: Declared, horizon: int, settings: PricingSettings, tuning: Tuning = TUNING
) -> BatchedCentral:
    survey = new_survey(declared, horizon, PrivacyNoise(scale=SENSITIVITY / settings.epsilon), tuning)
    return BatchedCentral(survey, np.zeros_like(survey.answers), np.zeros_like(survey.answers))


def epsilon(state: BatchedCentral) -> float:
    """What the whole run spends. A customer is in one batch only, so the batches do not add up."""
    return k_norm_epsilon(state.survey.noise.scale)


@lean
def offer(state: BatchedCentral, t: int, x: np.ndarray, rng: np.random.Generator) -> float:
    return quote(state.survey, t, x)


@lean
def observe(state: BatchedCentral, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    survey = state.survey
    answer(survey, t, sale)
    questions = count_questions(survey.plan[0])
    contribute(state.sums, survey.answers[:questions])
    if t + 1 == survey.plan[0]["end"]:
        release(state.sums[:questions], state.released, survey.noise.scale, rng)
        learn(survey, state.released)


POLICY = Policy("batched-central", PricingSettings, start, offer, observe)
