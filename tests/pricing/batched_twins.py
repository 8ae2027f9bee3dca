"""Slow, plain versions of the batched policies and private-doo, from the formulas in the docs.

Each is a generator: it is sent a customer's features, yields a price, and is sent the demand.
"""

import itertools
import math

import numpy as np
from scipy.special import eval_legendre
from scipy.stats import chi2


def k_norm_noise(size, epsilon, rng):
    return rng.exponential(2 / epsilon, size + 1).sum() * rng.uniform(-1, 1, size)


def k_norm_variance(size, epsilon):
    return (2 / epsilon) ** 2 * (size + 1) * (size + 2) / 3


class Central:
    def __init__(self, epsilon, rng):
        self.epsilon, self.rng, self.difficulty = epsilon, rng, 2 / epsilon

    def variance(self, size, questions):
        return np.full(questions, k_norm_variance(questions, self.epsilon) / size**2)

    def mean(self, answers):
        return (answers.sum(axis=0) + k_norm_noise(answers.shape[1], self.epsilon, self.rng)) / len(answers)


class Local:
    def __init__(self, epsilon, rng):
        self.bits, self.rng = int(np.clip(round(epsilon / 2.2), 1, 8)), rng
        self.signal = math.tanh(epsilon / self.bits / 2)
        self.difficulty = 1 / (self.bits * self.signal**2)

    def chances(self, questions):
        return 0.6 / questions + 0.4 * (np.arange(questions) == 0)

    def variance(self, size, questions):
        return 1 / (size * self.bits * self.signal**2 * self.chances(questions))

    def mean(self, answers):
        size, questions = answers.shape
        votes = np.zeros(questions)
        for own in np.repeat(answers, self.bits, axis=0):
            asked = 0 if self.rng.random() < 0.4 else int(self.rng.random() * questions)
            votes[asked] += 1 if self.rng.random() < (1 + self.signal * own[asked]) / 2 else -1
        return votes / (size * self.bits * self.signal * self.chances(questions))


def degrees_in_order(dimension, horizon):
    roughest = next(m for m in itertools.count(2) if m**6 >= horizon)
    degrees = np.array(list(itertools.product(range(roughest), repeat=dimension)))[:, ::-1]
    roughness = (1 + degrees).prod(axis=1)
    order = np.argsort(roughness, kind="stable")[: np.sum(roughness <= roughest)]
    return degrees[order], roughness[order]


class Belief:
    def __init__(self, means, errors):
        self.mean, self.variance = means, errors**2

    def measure(self, part, lever, surprise, noise):
        self.variance[part] = 1 / (1 / self.variance[part] + lever**2 / noise)
        move = self.variance[part] * lever * surprise / noise
        self.mean[part] += move
        return move


def batched(declared, horizon, privacy):
    (low, high), unit = declared.prices, np.ptp(declared.demand)
    degrees, roughness = degrees_in_order(declared.dimension, horizon)
    constant, usual = 1.0 * (roughness == 1), 0.5 ** np.count_nonzero(degrees, axis=1)
    sizes, half = 0.05 * (2 / roughness) ** 2 / declared.dimension**0.5, declared.demand[1] / unit / 2
    slope = Belief(-half * constant, np.where(constant, 0.1, sizes))
    level = Belief(half * constant, np.where(constant, 0.2, sizes))
    centre, spread = Belief(0 * usual, usual), Belief(usual.copy(), usual / 2)
    prices = (low + high) / 2 * constant
    probe, width, used, sloped, described, end = 0.25, 0.5, 1, 1, 1, 0

    def noise(square, question=1, more=0):
        questions = sloped + used + 2 * (used - described) + 1 + more
        return square / 4 / size + privacy.variance(size, questions)[question]

    def levers(belief):
        return np.where(constant, 1, 2 / 3 * spread.mean) * (probe if belief is slope else 1) / width

    def is_worth(belief, term, more):
        signal = levers(belief)[term] ** 2 * belief.variance[term]
        return 2 * math.sqrt(horizon / size) * signal > noise(1 / 3, more=more)

    def steepness():
        return max(-slope.mean[0], level.mean[0], slope.variance[0] ** 0.5)

    for batch in itertools.count(1):
        size = 2 * math.ceil(min(60 * (1 + privacy.difficulty) * batch, horizon) / 2)
        end += size
        while described < used and spread.variance[described] < 0.07**2:
            described += 1
        while used < len(sizes) and is_worth(level, used, 3):
            used += 1
        while sloped < used and is_worth(slope, sloped, 1):
            sloped += 1
        error = width * math.sqrt(noise(1, 0) * size / (end - size / 2)) / steepness()
        probe = 0.85 * math.sqrt(error) * max(1 - (end - size / 2) / horizon, 0)
        probe, new, answers = min(probe, 0.25, (high - low) / (high + low)), slice(described, used), []
        for side in [1, -1] * (size // 2):
            x = yield
            terms = eval_legendre(degrees, 2 * x - 1).prod(axis=1)
            z = terms - centre.mean
            price = np.clip(prices @ z, low / (1 - probe), high / (1 + probe))
            demand = yield price * (1 + side * probe)
            expected = (level.mean + side * probe * slope.mean) @ z
            expected += slope.mean[0] * (price - prices @ z) / prices[0]
            residual = np.clip((demand / unit - expected) / width, -1, 1)
            own = residual * np.where(constant, 1, np.clip(z / spread.mean / 2, -1, 1))
            large = 1 if abs(residual) > 0.8 else -1
            answers.append([*side * own[:sloped], *own[:used], *terms[new], *abs(z[new]) - 1, large])
        counts = np.cumsum([sloped, used, used - described, used - described])
        slopes, levels, centres, spreads, (large,) = np.split(privacy.mean(np.array(answers)), counts)

        spread.measure(new, 1, 1 + spreads - spread.mean[new], noise(1))
        spread.mean[new] = np.maximum(spread.mean[new], spread.variance[new] ** 0.5).clip(0.02)
        slope.measure(0, levers(slope)[0], slopes[0], noise(1, 0))
        move = level.measure(0, levers(level)[0], levels[0], noise(1))
        most = (sizes * (max(level.mean[0], 0) + level.variance[0] ** 0.5) / (0.4 * width)) ** 2
        for belief, seen in ((slope, slopes), (level, levels)):
            belief.variance[len(seen) :] = sizes[len(seen) :] ** 2
            belief.variance[1:] = np.minimum(belief.variance, most)[1:]
            part = slice(1, len(seen))
            signals = (levers(belief) ** 2 * belief.variance)[part]
            belief.measure(part, levers(belief)[part], seen[1:], (signals.sum() - signals) / 2 + noise(1 / 3))
        slope.mean[0] -= move * slope.variance[0] / 0.1**2
        moves = centre.measure(new, 1, centres - centre.mean[new], noise(1))
        spread.variance[new] += moves**2
        for series in (slope.mean, level.mean, prices):
            series[0] += series[new] @ moves
        step = np.clip((1 + large) / 2 / (2 * noise(0) ** 0.5 + 4 / size) - 1, -1, 2) / 4
        width = np.clip(width * math.exp(step), 0.02, 1)

        changes = np.clip((level.mean + slope.mean) / 2 / steepness(), -0.25, 0.25)
        changes[0] = np.clip(changes[0], low / prices[0] - 1, high / prices[0] - 1)
        prices += changes * prices[0]
        level.mean += changes * min(slope.mean[0], 0)
        slope.mean += changes * min(slope.mean[0], 0)
        level.variance += changes**2 * slope.variance[0]


def noisy_gram(rows, epsilon, rng):
    lower = tuple(index[1:] for index in np.tril_indices(rows.shape[1]))
    noise = np.zeros((rows.shape[1],) * 2)
    noise[lower] = k_norm_noise(len(lower[0]), epsilon, rng)
    return rows.T @ rows + noise + noise.T - 1.5 * np.diag(noise.diagonal())


def kalman_step(theta, covariance, gram, variance):
    count, size = gram[0, 0], len(theta)
    means, noise, guess = gram / count, variance / count**2 + 1e-14, theta
    design, moments = means[:-1, :-1], means[-1, :-1]
    for _ in range(2):
        weights = np.r_[-guess, 1]
        sampling = min(max(weights @ means @ weights, 0) + noise**0.5 * weights @ weights, 1) / count
        ridge = noise * weights @ weights + 2 * sampling * math.sqrt(noise * (size + 1))
        total = design @ covariance @ design + sampling * design + ridge * np.eye(size)
        gain = covariance @ design @ np.linalg.inv(total)
        guess = theta + gain @ (moments - design @ theta)
    return guess, covariance - gain @ design @ covariance


def private_doo(declared, horizon, epsilon, optimistic, rng):
    d, size = declared.dimension, declared.dimension + 2
    variance = k_norm_variance((size + 1) * (size + 2) // 2 - 1, epsilon)
    first = 2 * math.ceil(max(2.5 * (horizon * variance) ** (1 / 3), horizon**0.5 / 2, 4 * size) / 2)
    counts = first * 2 ** np.arange(30)
    radius = optimistic * chi2.isf(0.003 / np.sum(counts.cumsum() < horizon), size) ** 0.5
    middle, half = np.mean(declared.prices), np.ptp(declared.prices) / 2
    nothing, unit = -np.mean(declared.demand) / (np.ptp(declared.demand) / 2), np.ptp(declared.demand) / 2
    sold = declared.demand[1] / 2 / unit
    theta = np.r_[nothing + sold, np.zeros(d), -sold * half / middle]
    covariance = 0.4**2 * np.diag([1, *[1 / d] * d, 1])
    for count in counts:
        rows, slope = [], min(theta[-1], -(covariance[-1, -1] ** 0.5))
        for t in range(count):
            x = yield
            features = np.r_[1, 2 * x - 1]
            level = theta[:-1] @ features - nothing
            prices = np.clip((middle - half * level / slope) / 2 * np.linspace(0.9, 1.1, 9), *declared.prices)
            z = np.c_[np.tile(features, (9, 1)), (prices - middle) / half]
            highest = level + slope * z[:, -1] + radius * np.sqrt(np.sum(z @ covariance * z, axis=1))
            price = middle + half * (t % 2 - 0.5) if count == first else prices[np.argmax(prices * highest)]
            demand = yield price
            rows.append([*features, (price - middle) / half, demand / unit + nothing])
        theta, covariance = kalman_step(theta, covariance, noisy_gram(np.array(rows), epsilon, rng), variance)
