"""Algorithm 1 and the models in plain NumPy, from the formulas. It shares only the random streams.

Functions take a row per action or observation.
"""

import itertools
import math

import numpy as np
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import chdtri, expit

from regretlab.streams import stream


def unit(v):
    return v / np.linalg.norm(v, axis=-1, keepdims=True)


def widths(gradients, inverse):
    return np.sqrt(np.sum(gradients @ inverse * gradients, axis=-1))


def secular_root(w, weights):
    """The μ above every w at which Σ weights/(μ − w)² = 1, returned as the gaps μ − w."""
    gaps = w.max() - w
    excess = brentq(lambda e: np.sum(weights / (np.exp(e) + gaps) ** 2) - 1, -150, 60, xtol=1e-14)
    return np.exp(excess) + gaps


def best_direction(b, matrix):
    """The unit a that maximises bᵀa + √(aᵀWa)."""
    if not matrix.any():
        return unit(b)
    w, basis = np.linalg.eigh(matrix)
    rotated = basis.T @ b
    return unit(basis @ (rotated / secular_root(w, w * rotated**2)))


class Linear:
    binary = False

    def __init__(self, instance):
        self.instance = instance

    def predict(self, theta, x, a):
        return a @ theta

    def gradient(self, theta, x, a):
        return a

    def mean(self, z):
        return expit(z) if self.binary else z

    def slope(self, z):
        return expit(z) * expit(-z) if self.binary else np.ones_like(z)

    def reward(self, theta, x, a):
        return self.mean(self.predict(theta, x, a))

    def reward_gradient(self, theta, x, a):
        return self.slope(self.predict(theta, x, a))[..., None] * self.gradient(theta, x, a)

    def linearised(self, theta, inverse, radius, x, a):
        return self.reward(theta, x, a) + radius * widths(self.reward_gradient(theta, x, a), inverse)

    def exact_ranks(self, theta, inverse, radius, x, a):
        return a @ theta + radius * widths(a, inverse)

    def choose(self, theta, inverse, radius, exact, x, actions):
        if not len(actions):
            return self.search(theta, inverse, radius, exact, x)
        ranks = (self.exact_ranks if exact else self.linearised)(theta, inverse, radius, x, actions)
        return actions[np.argmax(ranks)]

    def search(self, theta, inverse, radius, exact, x):
        return best_direction(theta, radius**2 * inverse)

    def draw_action(self, rng):
        return unit(rng.standard_normal(self.instance.theta.size))

    def redraw(self, x, actions, rng):
        return x, unit(rng.standard_normal(actions.shape))

    def arrivals(self, x, a, rng):
        return [x]

    def respond(self, mean, rng):
        if self.binary:
            return float(rng.random() < mean)
        return mean + self.instance.noise.sigma * rng.standard_normal()


class Logistic(Linear):
    binary = True


class SingleIndex(Linear):
    def predict(self, theta, x, a):
        return a @ theta + np.sin(a @ theta) / 2

    def gradient(self, theta, x, a):
        return (1 + np.cos(a @ theta) / 2)[..., None] * a

    def search(self, theta, inverse, radius, exact, x):
        """The linearised problem, by a general solver that starts from the exact one's solution."""
        start = super().search(theta, inverse, radius, exact, x)
        if exact or not radius:
            return start
        return unit(
            minimize(lambda a: -self.linearised(theta, inverse, radius, x, unit(a)), start, tol=1e-10).x
        )


class RankOne(Linear):
    def predict(self, theta, x, a):
        return (x @ theta) * (a @ theta)

    def gradient(self, theta, x, a):
        return (x @ theta)[..., None] * a + (a @ theta)[..., None] * x

    def exact_ranks(self, theta, inverse, radius, x, actions):
        root, values = radius * np.linalg.cholesky(inverse), []
        for a in actions:
            form = (np.outer(x, a) + np.outer(a, x)) / 2
            w, basis = np.linalg.eigh(root.T @ form @ root)
            h = basis.T @ root.T @ form @ theta
            values.append(self.predict(theta + root @ basis @ (h / secular_root(w, h**2)), x, a))
        return values

    def search(self, theta, inverse, radius, exact, x):
        jacobian = (x @ theta) * np.eye(x.size) + np.outer(x, theta)
        return best_direction((x @ theta) * theta, radius**2 * jacobian.T @ inverse @ jacobian)

    def redraw(self, x, actions, rng):
        return self.draw_action(rng), actions


class Queue(Logistic):
    customers = np.array([(1, *z) for z in itertools.product((-1, 0, 1), repeat=2)]) / math.sqrt(3)

    def predict(self, theta, x, a):
        return x @ theta

    def gradient(self, theta, x, a):
        return x

    def share(self, theta):
        return expit(self.customers @ theta).mean()

    def share_gradient(self, theta):
        return self.slope(self.customers @ theta) @ self.customers / 9

    def profit(self, price, q, cost):
        """With the mean and variance of EC.4.1."""
        rate, m, v = 20 - 2 * price, 1 / 30 + q / 25, 1 / 30**2 + q * (2 - q) / 25**2
        return rate * (price - cost * rate * (v + m**2) / (2 * (1 - rate * m)))

    def profit_slope(self, price, q, cost):
        return self.profit(price, q + 1e-30j, cost).imag / 1e-30

    def reward(self, theta, x, a):
        return self.profit(a[..., 0], self.share(theta), x[0])

    def reward_gradient(self, theta, x, a):
        return np.multiply.outer(
            self.profit_slope(a[..., 0], self.share(theta), x[0]), self.share_gradient(theta)
        )

    def least_share(self, theta, inverse, radius):
        root = radius * np.linalg.cholesky(inverse)
        start = unit(-root.T @ self.share_gradient(theta))
        return minimize(lambda u: self.share(theta + root @ unit(u)), start, tol=1e-7).fun

    def exact_ranks(self, theta, inverse, radius, x, a):
        return self.profit(a[..., 0], self.least_share(theta, inverse, radius), x[0])

    def search(self, theta, inverse, radius, exact, x):
        q = self.least_share(theta, inverse, radius) if exact else self.share(theta)
        width = 0 if exact else radius * widths(self.share_gradient(theta), inverse)

        def loss(price):
            return width * self.profit_slope(price, q, x[0]) - self.profit(price, q, x[0])

        grid = np.linspace(4, 9, 101)
        near = grid[np.argmin(loss(grid))]
        bounds = max(near - 0.05, 4), min(near + 0.05, 9)
        return np.array([minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-8}).x])

    def draw_action(self, rng):
        return np.array([4 + 5 * rng.random()])

    def arrivals(self, x, a, rng):
        return self.customers[(9 * rng.random(rng.poisson(20 - 2 * a[0]))).astype(int)]


TWINS = {"linear": Linear, "arms": Linear, "logistic": Logistic, "rank-one": RankOne, "queue": Queue}
TWINS["single-index"] = SingleIndex
POLICIES = ["doo", "doo-exact", "greedy", "thompson", "explore-commit", "uniform"]


def radius_of(name, twin, matrix, n, horizon, delta=0.05):
    c = twin.instance.constants
    d, scale = c.dimension, 1 if twin.binary else c.sigma
    if not isinstance(name, str):
        return name
    if name == "chi2":
        return scale * math.sqrt(chdtri(d, delta))
    if name == "logdet":
        values = np.linalg.eigvalsh(matrix)
        return scale * math.sqrt((1 + 1 / values[0]) * (np.log1p(values).sum() + 2 * math.log(1 / delta)))
    eta = math.sqrt(3 + 2 * math.log(1 + 2 * c.slope_high * c.kappa_f**2))
    logs = math.log(n) * math.log(d * horizon / delta)
    if name == "lemma4":
        return 4 * eta * c.sigma * math.sqrt(d * logs)
    if twin.binary:
        return eta * c.sigma * math.sqrt(320 / 7 * d * logs / c.slope_low)
    varsigma = max(8 * c.theta_bound * c.sigma * c.kappa_f * c.hessian_f * (1 + c.hessian_f), 1)
    printed = 2 * math.log(varsigma * n * d * math.log(2 * n / delta) / delta)
    union = math.log(varsigma * n * d * math.log(6 * horizon / delta) * 3 * horizon / delta)
    return 35 * eta * c.sigma * d * math.sqrt(math.log(n) * max(printed, union)) / c.alpha


def solve_oracle(twin, theta, history):
    """The root of (8) by Fisher scoring, and V there."""
    x, a, y = map(np.array, zip(*history, strict=True))
    for _ in range(200):
        z, g = twin.predict(theta, x, a), twin.gradient(theta, x, a)
        matrix = g.T * twin.slope(z) @ g
        step = np.linalg.solve(matrix, (y - twin.mean(z)) @ g)
        theta = theta + step
        if np.linalg.norm(step) < 1e-11:
            return theta, matrix
    raise AssertionError("the twin's oracle did not converge")


def play(instance, policy, horizon, names, radius="logdet", refit=0.1):
    """The action of each round, and the pseudo-regret."""
    twin, truth = TWINS[instance.name](instance), instance.theta
    contexts, noise, own = (stream(*names, purpose) for purpose in ("contexts", "noise", "policy"))
    explores = {"uniform": horizon, "explore-commit": max(instance.warm_up, math.ceil(horizon ** (2 / 3)))}
    tau, learns_for = explores.get(policy, instance.warm_up), explores.get(policy, horizon)
    x, actions, theta, matrix = instance.context, instance.actions, instance.start, None
    history, played, regret, refit_at = [], [], 0.0, 0
    for n in range(1, horizon + 1):
        if instance.redraws:
            x, actions = twin.redraw(x, actions, contexts)
        if n == 1 or instance.redraws:
            best = twin.reward(truth, x, twin.choose(truth, np.eye(truth.size), 0, False, x, actions))
        if n > tau:
            if len(history) >= refit_at:
                theta, matrix = solve_oracle(twin, theta, history)
                refit_at = max(len(history) + 1, len(history) * (1 + refit))
            inverse, centre, rho = np.linalg.inv(matrix), theta, 0
            if policy.startswith("doo"):
                rho = radius_of(radius, twin, matrix, len(history) + 1, horizon)
            if policy == "thompson":
                scale = 1 if twin.binary else instance.constants.sigma
                centre = theta + scale * np.linalg.cholesky(inverse) @ own.standard_normal(theta.size)
            a = twin.choose(centre, inverse, rho, policy == "doo-exact", x, actions)
        elif instance.name == "arms" and n <= len(actions):
            a = actions[n - 1]
        else:
            a = actions[int(own.random() * len(actions))] if len(actions) else twin.draw_action(own)
        played.append(a)
        regret += best - twin.reward(truth, x, a)
        for observed in twin.arrivals(x, a, contexts):
            y = twin.respond(twin.mean(twin.predict(truth, observed, a)), noise)
            if n <= learns_for:
                history.append((observed, a, y))
            if tau < n <= learns_for:  # one Newton step between refits
                z, g = twin.predict(theta, observed, a), twin.gradient(theta, observed, a)
                matrix = matrix + twin.slope(z) * np.outer(g, g)
                theta = theta + np.linalg.solve(matrix, g) * (y - twin.mean(z))
    return np.array(played), regret
