"""`batched-local`: this project's own nonparametric policy under local privacy, with no regret theorem.

A customer works out their price and answers from the public model. They send a few bits, each a randomised
response to one question that was picked without regard to them.
"""

import math
from typing import NamedTuple

import numpy as np

from regretlab.compiled import lean
from regretlab.extras.private.randomised_response import flip_for, respond, response_epsilon
from regretlab.extras.private.survey import (
    MAIN_SLOPE,
    SLOPE_SHARE,
    TUNING,
    PrivacyNoise,
    Survey,
    Tuning,
    answer,
    chance_of,
    count_questions,
    learn,
    new_survey,
    quote,
)
from regretlab.pricing.market import Declared, Sale
from regretlab.pricing.policy import Policy, PricingSettings, Sides

EPSILON_PER_BIT = 2.2  # maximises tanh²(ε/2)/ε, the precision that a unit of budget buys
MOST_BITS = 8


class BatchedLocal(NamedTuple):
    survey: Survey
    bits: int  # that each customer sends
    flip: float
    sums: np.ndarray  # of the batch's weighted bits, which are private already
    released: np.ndarray  # the last batch's
    latest: np.ndarray  # the last report: for each bit, its question and then the bit


def start(
    declared: Declared, horizon: int, settings: PricingSettings, tuning: Tuning = TUNING
) -> BatchedLocal:
    bits = min(max(round(settings.epsilon / EPSILON_PER_BIT), 1), MOST_BITS)
    flip = flip_for(settings.epsilon / bits)
    noise = PrivacyNoise(variance=1 / (bits * (1 - 2 * flip) ** 2))
    survey = new_survey(declared, horizon, noise, tuning)
    sums, released = np.zeros_like(survey.answers), np.zeros_like(survey.answers)
    return BatchedLocal(survey, bits, flip, sums, released, np.zeros(2 * bits))


def epsilon(state: BatchedLocal) -> float:
    """What a customer spends on all their bits."""
    return state.bits * response_epsilon(state.flip)


@lean
def offer(state: BatchedLocal, t: int, x: np.ndarray, rng: np.random.Generator) -> float:
    return quote(state.survey, t, x)


@lean
def observe(state: BatchedLocal, t: int, x: np.ndarray, sale: Sale, rng: np.random.Generator) -> None:
    make_report(state, t, x, sale, state.latest, rng)
    receive(state, t, state.latest)


@lean
def make_report(
    state: BatchedLocal, t: int, x: np.ndarray, sale: Sale, report: np.ndarray, rng: np.random.Generator
) -> None:
    """The customer's side, after `offer`."""
    answer(state.survey, t, sale)
    for bit in range(state.bits):
        question = pick_question(state.survey, rng)
        report[2 * bit] = question
        report[2 * bit + 1] = respond(state.survey.answers[question], state.flip, rng)


@lean
def pick_question(survey: Survey, rng: np.random.Generator) -> int:
    """The constant slope, which moves every price, or else any question with equal chance."""
    if rng.random() < SLOPE_SHARE:
        return MAIN_SLOPE
    return math.floor(rng.random() * count_questions(survey.plan[0]))


@lean
def receive(state: BatchedLocal, t: int, report: np.ndarray) -> None:
    """The seller's side. Each bit is weighted so that the sums are unbiased."""
    survey = state.survey
    for bit in range(state.bits):
        question = int(report[2 * bit])
        chance = chance_of(question, count_questions(survey.plan[0]))
        state.sums[question] += report[2 * bit + 1] / (state.bits * chance * (1 - 2 * state.flip))
    if t + 1 == survey.plan[0]["end"]:
        for place in range(len(state.sums)):
            state.released[place], state.sums[place] = state.sums[place], 0.0
        learn(survey, state.released)


def public(state: BatchedLocal) -> dict[str, np.ndarray]:
    plan = state.survey.plan
    planned = {name: plan[name] for name in ("terms", "sloped", "described", "probe", "width")}
    return {"model": state.survey.model, **planned}


def is_report(state: BatchedLocal, report: np.ndarray) -> bool:
    questions = range(count_questions(state.survey.plan[0]))
    return all(question in questions and abs(bit) == 1 for question, bit in report.reshape(-1, 2).tolist())


def is_public(state: BatchedLocal) -> bool:
    terms, sloped, described = state.survey.plan[0][["terms", "sloped", "described"]].tolist()
    return min(sloped, described) >= 1 and max(sloped, described) <= terms <= len(state.survey.values)


SIDES = Sides(make_report, receive, lambda state: state.latest, public, is_report, is_public)
POLICY = Policy("batched-local", PricingSettings, start, offer, observe, sides=SIDES)
