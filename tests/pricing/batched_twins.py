"""Slow, plain versions of the batched policies and private-doo, from the formulas in the docs.

Each is a generator: it is sent a customer's features, yields a price, and is sent the demand.
"""

import itertools
import math

import numpy as np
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
        self.difficulty = 4 / (self.bits * self.signal**2)

    def chances(self, questions):
        return 0.6 / questions + 0.4 * (np.arange(questions) == 1)

    def variance(self, size, questions):
        return 1 / (size * self.bits * self.signal**2 * self.chances(questions))

    def mean(self, answers):
        size, questions = answers.shape
        votes = np.zeros(questions)
        for own in np.repeat(answers, self.bits, axis=0):
            asked = 1 if self.rng.random() < 0.4 else int(self.rng.random() * questions)
            votes[asked] += 1 if self.rng.random() < (1 + self.signal * own[asked]) / 2 else -1
        return votes / (size * self.bits * self.signal * self.chances(questions))


def terms_in_order(dimension, horizon):
    """Columns of frequencies, membership of the slope, mean squares, prior sizes and signals."""
    roughest = next(m for m in itertools.count(2) if m**6 >= horizon)
    terms = []
    for *k, of_slope in itertools.product(*[range(roughest)] * dimension, [False, True]):
        if (roughness := math.prod(1 + i for i in k)) <= roughest:
            size = 0.1 * (2 / roughness) ** 2 / math.sqrt(dimension) if any(k) else 0.5
            square = 0.5 ** np.count_nonzero(k)
            terms.append((k, of_slope, square, size, (size * (0.1 if of_slope else 1)) ** 2 * square))
    terms[2:] = sorted(terms[2:], key=lambda term: -term[-1])
    return map(np.array, zip(*terms, strict=True))


def batched(declared, horizon, privacy):
    price_unit, demand_unit = np.ptp(declared.prices), np.ptp(declared.demand)
    low, high = np.array(declared.prices) / price_unit
    frequencies, of_slope, squares, sizes, signals = terms_in_order(declared.dimension, horizon)
    beliefs, variances = np.zeros(len(sizes)), sizes**2 / squares
    beliefs[:2] = np.mean(declared.demand) / demand_unit, -0.5
    pivot, width, used, end = (low + high) / 2, 0.5, 2, 0

    def noise(terms, size):
        return width**2 * (squares[:terms] / 4 / size + privacy.variance(size, terms + 1)[:terms])

    def centre(level, slope, probe):
        return np.clip((pivot + level / max(-slope, variances[1] ** 0.5)) / 2, low + probe, high - probe)

    for batch in itertools.count(1):
        size = 2 * math.ceil(min((40 + 10 * privacy.difficulty) * batch**1.5, horizon) / 2)
        end += size
        while used < len(sizes):
            privacy_noise = privacy.variance(size, used + 2)[0]  # as it would be with this term
            if signals[used] <= width**2 * (squares[used] / 4 / size + privacy_noise):
                break
            used += 1
        error = math.sqrt(noise(used, size)[1] * size / (end - size / 2))
        probe = min(0.8 * math.sqrt(error * max(1 - end / horizon, 0)), 0.25)
        answers = []
        for side in [1, -1] * (size // 2):
            x = yield
            values = np.cos(np.pi * frequencies * x).prod(axis=1)
            level, slope = values @ (beliefs * ~of_slope), values @ (beliefs * of_slope)
            price = centre(level, slope, probe) + side * probe
            demand = yield price * price_unit
            residual = np.clip((demand / demand_unit - level - slope * (price - pivot)) / width, -1, 1)
            own = residual * values * np.where(of_slope, side, 1)
            answers.append([*own[:used], 1 if abs(residual) > 0.8 else -1])
        means = privacy.mean(np.array(answers))
        lever = (squares * np.where(of_slope, probe, 1))[:used]
        posterior = 1 / (1 / variances[:used] + lever**2 / noise(used, size))
        beliefs[:used] += posterior * lever * width * means[:-1] / noise(used, size)
        variances[:used] = posterior * (1 + 1 / batch)
        target = 0.75 * math.sqrt(1 / size + privacy.variance(size, used + 1)[-1])
        width = np.clip(width * math.exp(np.clip((1 + means[-1]) / 2 / target - 1, -1, 2) / 4), 0.02, 1)
        move = centre(*beliefs[:2], probe) - pivot
        pivot += move
        beliefs[0] += beliefs[1] * move
        variances[0] += variances[1] * move**2


def noisy_gram(rows, epsilon, rng):
    lower = tuple(index[1:] for index in np.tril_indices(rows.shape[1]))
    noise = np.zeros((rows.shape[1],) * 2)
    noise[lower] = k_norm_noise(len(lower[0]), epsilon, rng)
    return rows.T @ rows + noise + noise.T - 1.5 * np.diag(noise.diagonal())


def batch_estimate(gram, variance):
    design, moments, size = gram[:-1, :-1].copy(), gram[-1, :-1], len(gram) - 1
    for k in range(size):
        pivot = 1 / np.linalg.inv(design[: k + 1, : k + 1])[k, k]
        design[k, k] += max(1 + variance**0.5 - pivot, 0)
    inverse = np.linalg.inv(design)
    theta = inverse @ moments
    stretch = 1 + theta @ theta
    residual = (max(gram[-1, -1] - moments @ theta, 0) + variance**0.5 * stretch) / (gram[0, 0] - size)
    return theta, min(residual, 1) * inverse + variance * stretch * inverse @ inverse


def private_doo(declared, horizon, epsilon, optimistic, rng):
    size = declared.dimension + 2
    variance = k_norm_variance((size + 1) * (size + 2) // 2 - 1, epsilon)
    first = 2 * math.ceil(max(2.5 * (horizon * variance) ** (1 / 3), horizon**0.5 / 2, 4 * size) / 2)
    counts = first * 3 ** np.arange(20)
    radius = optimistic * chi2.isf(0.003 / np.sum(counts.cumsum() < horizon), size) ** 0.5
    grid = np.linspace(-1, 1, 2 * math.ceil(horizon**0.25) + 1)
    prices = np.interp(grid, [-1, 1], declared.prices)
    precision, weighted = np.eye(size), np.zeros(size)
    for count in counts:
        covariance, rows = np.linalg.inv(precision), []
        for t in range(count):
            x = yield
            z = np.c_[np.tile([1, *(2 * x - 1)], (len(grid), 1)), grid]
            highest = z @ covariance @ weighted + radius * np.sqrt(np.sum(z @ covariance * z, axis=1))
            revenues = prices * (np.mean(declared.demand) + highest * np.ptp(declared.demand) / 2)
            chosen = -(t % 2) if count == first else revenues.argmax()
            demand = yield prices[chosen]
            rows.append([*z[chosen], np.interp(demand, declared.demand, [-1, 1])])
        theta, own = batch_estimate(noisy_gram(np.array(rows), epsilon, rng), variance)
        precision += np.linalg.inv(own)
        weighted += np.linalg.solve(own, theta)
