"""What the two batched policies share: a public model of demand, and the survey that corrects it.

Three series in the features give a customer's price, the level of their demand at that price, and its slope
in the logarithm of the price. Revenue peaks where level + slope = 0. A customer's answers, each in [−1, 1],
say how far each coefficient is off, and where each term is centred and how widely it is spread. The model
changes only in `learn`, which sees nothing but a batch's private sums.

Demand is in widths of its declared range. docs/practical-policies.md gives the design.
"""

import math
from typing import NamedTuple

import numpy as np

from regretlab.compiled import formula, lean
from regretlab.extras.private.k_norm import k_norm_variance
from regretlab.extras.private.polynomials import Terms, evaluate, new_terms
from regretlab.pricing.cubes import ceil_root
from regretlab.pricing.market import Declared, Sale, clip

SLOPE, LEVEL, CENTRE, SPREAD, PRICE = range(5)  # the model's rows; the first four are asked about
MAIN_SLOPE, OTHER = 0, 1  # the question on the slope's constant, and any other
REACH = 0.25  # the largest relative change of price: by a probe, or by a step of one coefficient
NARROWEST = 0.02  # clipping width, or spread of a term
LARGE = 0.8  # a residual counts as large from this share of the clipping width
SLOPE_PRIOR, LEVEL_PRIOR = 0.1, 0.2  # the first standard errors of the two constants
RARE = 0.4  # the level of demand, in clipping widths, below which the terms' priors shrink with it
KNOWN = 0.07  # the standard error of a term's spread at which questions on it stop
SLOPE_SHARE = 0.4  # of a local policy's questions, set aside for the slope's constant
TERM_SQUARE = 1 / 3  # the mean square of a standardised term, if it is uniform
_PLAN = np.dtype(
    [("batch", int), ("size", int), ("end", int), ("probe", float), ("width", float)]
    + [("terms", int), ("sloped", int), ("described", int)]  # in use; with a slope; whose spread is known
)


class Tuning(NamedTuple):
    first_batch: float = 60.0  # customers, before the allowance for privacy noise
    size: float = 0.05  # prior size of the linear terms together
    probe: float = 0.85  # scales the relative change of price
    large_share: float = 4.0  # the share of large residuals aimed at, in standard errors


TUNING = Tuning()


class PrivacyNoise(NamedTuple):
    """What privacy adds to the answers. A policy leaves the kind that it does not use at zero."""

    scale: float = 0.0  # of K-norm noise on a batch's sums
    variance: float = 0.0  # of the mean of one customer's randomised responses


class Survey(NamedTuple):
    declared: Declared
    horizon: int
    tuning: Tuning
    noise: PrivacyNoise
    terms: Terms
    priors: np.ndarray  # the first standard errors of the terms' levels and slopes
    model: np.ndarray  # (5, terms); a series is Σ coefficient × (term − centre), with the constant's centre 0
    variances: np.ndarray  # (4, terms) of the rows that are asked about
    plan: np.ndarray  # one record, for the current batch
    values: np.ndarray  # the current customer's own, like the next two: their terms
    answers: np.ndarray  # in the order of `_place`, and last whether the residual is large
    expected: np.ndarray  # (1,) the model's demand at their price


def new_survey(declared: Declared, horizon: int, noise: PrivacyNoise, tuning: Tuning) -> Survey:
    """At first the middle price is taken to be the best, and to sell half of the highest declared demand."""
    terms = new_terms(declared.dimension, max(ceil_root(horizon, 6), 2))
    count, (low, high) = len(terms.degrees), declared.demand
    model, level = np.zeros((5, count)), high / (high - low) / 2
    model[[SLOPE, LEVEL, PRICE], 0] = -level, level, sum(declared.prices) / 2
    model[SPREAD] = spreads = 0.5 ** np.count_nonzero(terms.degrees, axis=1)
    sizes = tuning.size * (2 / terms.roughness) ** 2 / math.sqrt(declared.dimension)
    errors = np.array([sizes, sizes, spreads, spreads / 2])
    errors[:, 0] = SLOPE_PRIOR, LEVEL_PRIOR, 0.0, 0.0
    plan = np.array([(0, 0, 0, REACH, 0.5, 1, 1, 1)], _PLAN)
    own = np.zeros(count), np.zeros(4 * count), np.zeros(1)
    survey = Survey(declared, horizon, tuning, noise, terms, sizes, model, errors**2, plan, *own)
    _plan_batch(survey)
    return survey


# The customer's side


@lean
def quote(survey: Survey, t: int, x: np.ndarray) -> float:
    """The model's price for x, raised and lowered in turn by the probe, for which it leaves room."""
    plan, model, (low, high) = survey.plan[0], survey.model, survey.declared.prices
    evaluate(survey.terms, x, survey.values[: plan["terms"]])
    best = level = slope = 0.0
    for term in range(plan["terms"]):
        value = survey.values[term] - model[CENTRE, term]
        best += model[PRICE, term] * value
        level += model[LEVEL, term] * value
        slope += model[SLOPE, term] * value
    price = clip(best, (low / (1 - plan["probe"]), high / (1 + plan["probe"])))
    change = _side(t) * plan["probe"]
    survey.expected[0] = level + slope * change + model[SLOPE, 0] * (price - best) / model[PRICE, 0]
    return clip(price * (1 + change), (low, high))


@lean
def answer(survey: Survey, t: int, sale: Sale) -> None:
    """After `quote`. Each term is standardised, so that a rare flag or a skewed feature fills [−1, 1] too."""
    plan, model, answers, (low, high) = survey.plan[0], survey.model, survey.answers, survey.declared.demand
    residual = clip((sale.demand / (high - low) - survey.expected[0]) / plan["width"], (-1.0, 1.0))
    for term in range(plan["terms"]):
        value = survey.values[term] - model[CENTRE, term]
        product = residual * clip(value / (2 * model[SPREAD, term]), (-1.0, 1.0)) if term else residual
        answers[_place(plan, LEVEL, term)] = product
        if term < plan["sloped"]:
            answers[_place(plan, SLOPE, term)] = product * _side(t)
        if term >= plan["described"]:
            answers[_place(plan, CENTRE, term)] = survey.values[term]
            answers[_place(plan, SPREAD, term)] = abs(value) - 1
    answers[count_questions(plan) - 1] = 1.0 if abs(residual) > LARGE else -1.0


@lean
def _side(t: int) -> float:
    return 1.0 - 2.0 * (t & 1)


@lean
def _place(plan: np.void, row: int, term: int) -> int:
    """Of the question on this entry of the model. The rows follow one another."""
    if row <= LEVEL:
        return row * plan["sloped"] + term
    return plan["sloped"] + (row - LEVEL) * (plan["terms"] - plan["described"]) + term


@lean
def count_questions(plan: np.void) -> int:
    return _place(plan, SPREAD, plan["terms"]) + 1


@formula
def chance_of(question: int, questions: int) -> float:
    """That a local policy picks this question."""
    return (1 - SLOPE_SHARE) / questions + SLOPE_SHARE * (question == MAIN_SLOPE)


# The seller's side


@lean
def learn(survey: Survey, released: np.ndarray) -> None:
    """Correct the model by a batch's private sums of answers, and plan the next batch."""
    plan = survey.plan[0]
    _describe(survey, SPREAD, released)
    level = survey.model[LEVEL, 0]
    for row in range(SLOPE, LEVEL + 1):
        place = _place(plan, row, 0)
        _measure(
            survey, row, 0, _lever(survey, row, 0), released[place] / plan["size"], _noise(survey, place, 0)
        )
    for row in range(SLOPE, LEVEL + 1):
        _limit_terms(survey, row)
        _correct_terms(survey, row, released)
    # While the slope is a guess, the guess is that the price is right, whatever the level turns out to be.
    guessed = survey.variances[SLOPE, 0] / SLOPE_PRIOR**2
    survey.model[SLOPE, 0] -= guessed * (survey.model[LEVEL, 0] - level)
    _describe(survey, CENTRE, released)  # last, as the answers were about the old centres
    _fit_width(survey, (1 + released[count_questions(plan) - 1] / plan["size"]) / 2)
    _move_prices(survey)
    _plan_batch(survey)


@lean
def _describe(survey: Survey, row: int, released: np.ndarray) -> None:
    """Take in each term's mean, or its mean distance from its centre. No series changes its values."""
    plan, model, variances = survey.plan[0], survey.model, survey.variances
    for term in range(plan["described"], plan["terms"]):
        seen = released[_place(plan, row, term)] / plan["size"] + (row == SPREAD)
        move = _measure(survey, row, term, 1.0, seen - model[row, term], _noise(survey, OTHER, 0))
        if row == SPREAD:  # too small a spread would make every step too long
            model[row, term] = max(model[row, term], math.sqrt(variances[row, term]), NARROWEST)
        else:
            variances[SPREAD, term] += move * move
            for series in (SLOPE, LEVEL, PRICE):
                model[series, 0] += model[series, term] * move


@lean
def _limit_terms(survey: Survey, row: int) -> None:
    """Where sales are rare, the first priors would fit noise. Terms not yet in use may regain theirs."""
    plan, variances = survey.plan[0], survey.variances
    level = max(survey.model[LEVEL, 0], 0.0) + math.sqrt(variances[LEVEL, 0])
    for term in range(1, len(survey.priors)):
        prior = survey.priors[term] ** 2
        held = variances[row, term] if term < _count_asked(plan, row) else prior
        variances[row, term] = min(held, prior * (level / (RARE * plan["width"])) ** 2)


@lean
def _count_asked(plan: np.void, row: int) -> int:
    return plan["sloped"] if row == SLOPE else plan["terms"]


@lean
def _correct_terms(survey: Survey, row: int, released: np.ndarray) -> None:
    """The answer on a term also sees the errors of all terms that are correlated with it, which are unknown.

    So half of their signal counts as its noise. The gains then add up to less than 2, so that the steps
    do not feed on one another even if all the terms are one and the same.
    """
    plan, signals = survey.plan[0], 0.0
    count = _count_asked(plan, row)
    for term in range(1, count):
        signals += _signal(survey, row, term)
    for term in range(1, count):
        place = _place(plan, row, term)
        noise = (signals - _signal(survey, row, term)) / 2 + _noise(survey, place, 0, TERM_SQUARE)
        _measure(survey, row, term, _lever(survey, row, term), released[place] / plan["size"], noise)


@lean
def _measure(survey: Survey, row: int, term: int, lever: float, surprise: float, noise: float) -> float:
    """A scalar Kalman step, where the surprise is lever × the entry's error + noise. Returns the move."""
    prior = survey.variances[row, term]
    total = lever * lever * prior + noise
    move = prior * lever / total * surprise
    survey.model[row, term] += move
    survey.variances[row, term] = prior * noise / total
    return move


@lean
def _lever(survey: Survey, row: int, term: int) -> float:
    """The mean answer for each unit of error in a coefficient.

    The mean of a centred term times its standardised self is 2/3 of its spread if it is uniform, and from 1/2
    to 0.7 of it if it is a flag, exponential or normal.
    """
    plan = survey.plan[0]
    overlap = 2 / 3 * survey.model[SPREAD, term] if term else 1.0
    return overlap * (plan["probe"] if row == SLOPE else 1.0) / plan["width"]


@lean
def _signal(survey: Survey, row: int, term: int) -> float:
    return _lever(survey, row, term) ** 2 * survey.variances[row, term]


@lean
def _noise(survey: Survey, question: int, more: int, square: float = 1.0) -> float:
    """The variance of the batch's mean answer, were there `more` questions.

    Sampling adds that of a residual of half the width, times a factor with this mean square.
    """
    size, questions, noise = survey.plan[0]["size"], count_questions(survey.plan[0]) + more, survey.noise
    local = noise.variance / chance_of(question, questions)
    return (square / 4 + local + k_norm_variance(noise.scale, questions) / size) / size


@lean
def _fit_width(survey: Survey, share: float) -> None:
    """Aim at a share of large residuals that can just be told from none, so that clipping fades in time.

    A share near zero has hardly any sampling error. Allowing for more would clip rare sales as outliers.
    """
    plan = survey.plan[0]
    error = math.sqrt(_noise(survey, OTHER, 0, 0.0)) / 2 + 1 / plan["size"]
    step = clip(share / (survey.tuning.large_share * error) - 1, (-1.0, 2.0)) / 4
    plan["width"] = clip(plan["width"] * math.exp(step), (NARROWEST, 1.0))


@lean
def _steepness(survey: Survey) -> float:
    """At the best price this is both −slope and the level. Far from it, the largest makes for short steps."""
    return max(-survey.model[SLOPE, 0], survey.model[LEVEL, 0], math.sqrt(survey.variances[SLOPE, 0]))


@lean
def _move_prices(survey: Survey) -> None:
    """A Newton step towards level + slope = 0. Both are restated at the new prices, as for linear demand."""
    model, variances, (low, high) = survey.model, survey.variances, survey.declared.prices
    model[PRICE, 0] = price = max(model[PRICE, 0], 1e-9 * high)
    steepness, slope = _steepness(survey), min(model[SLOPE, 0], 0.0)
    for term in range(survey.plan[0]["terms"]):
        change = clip((model[LEVEL, term] + model[SLOPE, term]) / (2 * steepness), (-REACH, REACH))
        if term == 0:
            change = clip(change, (low / price - 1, high / price - 1))
        model[PRICE, term] += change * price
        model[LEVEL, term] += change * slope
        model[SLOPE, term] += change * slope
        variances[LEVEL, term] += change * change * variances[SLOPE, 0]


@lean
def _plan_batch(survey: Survey) -> None:
    """Batch k is k times the first. The probe balances its cost against that of a wrong slope from now on."""
    plan, tuning, noise, (low, high) = survey.plan[0], survey.tuning, survey.noise, survey.declared.prices
    plan["batch"] += 1
    first = tuning.first_batch * (1 + noise.scale + noise.variance)
    plan["size"] = 2 * math.ceil(min(first * plan["batch"], 1.0 * survey.horizon) / 2)
    plan["end"] += plan["size"]
    _choose_questions(survey)
    midway = plan["end"] - plan["size"] / 2
    error = plan["width"] * math.sqrt(_noise(survey, MAIN_SLOPE, 0) * plan["size"] / midway)
    ahead, widest = max(1 - midway / survey.horizon, 0.0), min(REACH, (high - low) / (high + low))
    plan["probe"] = min(tuning.probe * math.sqrt(error / _steepness(survey)) * ahead, widest)


@lean
def _choose_questions(survey: Survey) -> None:
    """Each question adds to the noise in all. A term's are asked once they could be answered in time."""
    plan, unknown = survey.plan[0], survey.variances[SPREAD]
    while plan["described"] < plan["terms"] and unknown[plan["described"]] < KNOWN**2:
        plan["described"] += 1
    while plan["terms"] < len(survey.values) and _is_worth_asking(survey, LEVEL, plan["terms"], 3):
        plan["terms"] += 1
    while plan["sloped"] < plan["terms"] and _is_worth_asking(survey, SLOPE, plan["sloped"], 1):
        plan["sloped"] += 1


@lean
def _is_worth_asking(survey: Survey, row: int, term: int, more: int) -> bool:
    """Whether its signal exceeds the noise in 2√(T/n) batches of the present size n."""
    batches = 2 * math.sqrt(survey.horizon / survey.plan[0]["size"])
    return batches * _signal(survey, row, term) > _noise(survey, OTHER, more, TERM_SQUARE)
