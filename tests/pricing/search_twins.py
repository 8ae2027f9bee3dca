"""The three quadrisection policies in plain NumPy, from the formulas. `noise(n)` gives n of Lap(1)."""

import math

import numpy as np


class Quadrisection:
    def __init__(self, declared, horizon, noise, epsilon=1.0, constants="practical", test_growth=0.0):
        self.declared, self.horizon, self.noise = declared, horizon, noise
        self.epsilon, self.theory, self.growth = epsilon, constants == "theory", test_growth
        self.side = 1
        while not self.fine_enough():
            self.side += 1
        self.cubes = self.side**declared.dimension
        self.prices = np.tile(np.linspace(*declared.prices, 5), (self.cubes, 1))
        self.released = np.zeros((self.cubes, 2, 5))
        self.at_cut = np.zeros((self.cubes, 2, 5))
        self.cut_time = np.zeros(self.cubes, int)
        self.next_test = 5 if test_growth else 1
        self.cuts = 0

    def fine_enough(self):
        return self.side ** (self.declared.dimension + 4) >= self.horizon

    def cube(self, x):
        return np.ravel_multi_index(tuple((x * self.side).astype(int)), (self.side,) * len(x), mode="clip")

    def offer(self, t, x):
        return self.prices[self.cube(x), t % 5]

    def observe(self, t, x, price, demand):
        low, high = self.declared.revenue
        vector = np.zeros((self.cubes, 2))
        vector[self.cube(x)] = min(max((price * demand - low) / (high - low), 0), 1), 1
        self.release(t, vector)
        if t + 1 < self.next_test:
            return
        self.next_test += 5 * math.ceil(self.growth * (t + 1) / 5) if self.growth else 1
        sums = self.released - self.at_cut
        rising, falling = self.climbs(sums[:, :, :3], t + 1), self.climbs(sums[:, :, :1:-1], t + 1)
        for cube in np.flatnonzero(rising | falling):
            kept = self.prices[cube, [1, 4] if rising[cube] else [0, 3]]
            self.prices[cube], self.at_cut[cube] = np.linspace(*kept, 5), self.released[cube]
            self.cut_time[cube] = t + 1
            self.cuts += 1

    def release(self, t, vector):
        self.released[:, :, t % 5] += vector

    def privacy_constants(self):
        return 0, 0

    def climbs(self, sums, rounds):
        c1 = math.sqrt(math.log(2 * self.horizon**3) if self.theory else 1e-6 * math.log(self.horizon))
        c1_prime, c2 = self.privacy_constants()
        mu = sums[:, 1].min(axis=1)
        with np.errstate(all="ignore"):
            step = np.diff(sums[:, 0] / sums[:, 1]).min(axis=1)
            return (mu >= c2) & (mu > 0) & (step >= 3 * c1 / np.sqrt(mu) + 3 * c1_prime / mu)


class NodeTree:
    """Chan, Shi & Song's binary mechanism, with its partial sums kept node by node."""

    def __init__(self):
        self.rounds, self.exact, self.noisy = 0, {}, {}

    def add(self, vector, noise):
        self.rounds += 1
        level = (self.rounds & -self.rounds).bit_length() - 1
        self.exact[level] = vector + sum(self.exact[lower] for lower in range(level))
        self.noisy[level] = self.exact[level] + noise
        return sum(node for level, node in self.noisy.items() if self.rounds >> level & 1)


class Central(Quadrisection):
    def __init__(self, *arguments, **settings):
        super().__init__(*arguments, **settings)
        self.trees = [NodeTree() for _ in range(5)]

    def release(self, t, vector):
        scale = 4 * (math.floor(math.log2(self.horizon)) + 1) / self.epsilon
        noise = scale * self.noise(vector.size).reshape(vector.shape)
        self.released[:, :, t % 5] = self.trees[t % 5].add(vector, noise)

    def privacy_constants(self):
        if self.theory:
            c2 = 76 * math.log(2 * self.horizon**3) ** 2 / self.epsilon
            return 4 * c2, c2
        c2 = math.log(self.horizon) ** 2 / self.epsilon
        return 0.01 * c2, c2


class Local(Quadrisection):
    def fine_enough(self):
        return self.side ** (self.declared.dimension + 2) >= self.epsilon * math.sqrt(self.horizon)

    def release(self, t, vector):
        self.released[:, 0, t % 5] += vector[:, 0] + 2 / self.epsilon * self.noise(self.cubes)

    def climbs(self, sums, rounds):
        z = math.sqrt(2 * math.log(2 * self.horizon**3)) if self.theory else 0
        n = rounds - self.cut_time
        margin = z * np.sqrt(n * (3.2 / self.epsilon**2 + 0.4 / self.cubes))
        return (n > 0) & (n % 5 == 0) & (n >= 5 * z**2) & (np.diff(sums[:, 0]).min(axis=1) >= margin)


TWINS = {"quadrisection": Quadrisection, "central": Central, "local": Local}
