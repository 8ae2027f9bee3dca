import math

import ciw
import numpy as np
import pytest
from parametric import twins
from scipy.optimize import minimize

from regretlab.catalogue.instances import make_instance
from regretlab.catalogue.sampled_constants import derivative
from regretlab.parametric.extremes import best_action, extreme_rewards
from regretlab.parametric.model import sample_parameters
from regretlab.parametric.models import queue
from regretlab.parametric.models.linear import directions
from regretlab.parametric.sets import Belief


def beliefs(instance, count, exact, radii=(0.01, 0.3, 1.0, 3.0)):
    rng, d = np.random.default_rng(0), instance.theta.size
    for i in range(count):
        root = rng.normal(size=(d, d))
        centre = instance.theta + 0.3 * rng.normal(size=d)
        yield Belief(centre, root @ root.T / d + 0.01 * np.eye(d), radii[i % len(radii)], exact), rng


def search_ellipsoid(function, belief, rng):
    """The largest value on the set: the best of many points, polished."""
    axes = abs(belief.radius) * np.linalg.cholesky(belief.inverse)

    def loss(u):
        return -function(belief.estimate + axes @ u)

    start = min(twins.unit(rng.normal(size=(300, len(axes)))), key=loss)
    ball = {"type": "ineq", "fun": lambda u: 1 - u @ u}
    return -minimize(loss, start, method="SLSQP", constraints=ball, tol=1e-12).fun


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("name", ["linear", "logistic", "rank-one", "queue"])
def test_exact_bounds_are_the_extremes_over_the_ellipsoid(name, sign):
    instance = make_instance(name)
    twin, x = twins.TWINS[name](instance), instance.context
    for belief, rng in beliefs(instance, 12, exact=True):
        a = twin.draw_action(rng)
        found = sign * search_ellipsoid(lambda theta, a=a: sign * twin.reward(theta, x, a), belief, rng)
        signed = belief._replace(radius=sign * belief.radius)
        assert extreme_rewards(instance.model, signed, x, a[None]).item() == pytest.approx(found, abs=1e-5)


def test_rank_one_bound_where_the_minimum_is_inside():
    instance = make_instance("rank-one")
    belief, x = Belief(instance.theta, np.eye(3), -5.0, True), instance.context
    least = extreme_rewards(instance.model, belief, x, x[None]).item()
    assert least == pytest.approx(0, abs=1e-9)  # (xᵀθ)² reaches zero


@pytest.mark.parametrize("name", ["linear", "rank-one", "queue"])
def test_no_action_on_a_fine_grid_beats_the_solver(name):
    instance = make_instance(name)
    twin, x = twins.TWINS[name](instance), instance.context
    sphere = twins.unit(np.random.default_rng(1).normal(size=(50_000, 3)))
    grid = np.linspace(4, 9, 5001)[:, None] if name == "queue" else sphere
    for belief, _ in beliefs(instance, 40, exact=False, radii=(0.0, 0.01, 0.3, 1.0, 3.0, 10.0, 300.0)):
        a = best_action(instance.model, belief, x, instance.actions)
        assert 4 <= a[0] <= 9 if name == "queue" else np.linalg.norm(a) == pytest.approx(1)
        assert twin.linearised(*belief[:3], x, a) >= twin.linearised(*belief[:3], x, grid).max() - 1e-8


def test_the_sphere_solver_in_the_hard_case():
    """θ̂ has nothing along the longest axis. With cos t on the first, cos t + √(4 − 3cos²t) peaks at 1/√3."""
    instance = make_instance("linear", theta=[1, 0])
    belief = Belief(instance.theta, np.diag([1.0, 4.0]), 1.0, False)
    a = best_action(instance.model, belief, instance.context, instance.actions)
    np.testing.assert_allclose(abs(a), np.sqrt([1 / 3, 2 / 3]))


def test_the_wait_is_that_of_a_simulated_queue_and_the_printed_one_is_not():
    price, q = 6.0, 0.45

    class Service(ciw.dists.Distribution):
        def sample(self, t=None, ind=None):
            return rng.exponential(1 / 30) + (rng.random() < q) * rng.exponential(1 / 25)

    rng = np.random.default_rng(0)
    ciw.seed(0)
    arrivals = ciw.dists.Exponential(20 - 2 * price)
    network = ciw.create_network(
        arrival_distributions=[arrivals], service_distributions=[Service()], number_of_servers=[1]
    )
    simulation = ciw.Simulation(network)
    simulation.simulate_until_max_customers(30_000)
    waits = np.array([record.waiting_time for record in simulation.get_all_records()])[:30_000]
    batches = waits.reshape(30, -1).mean(axis=1)
    error = batches.std(ddof=1) / math.sqrt(30)
    assert abs(waits.mean() - queue.mean_wait(price, q)) < 4 * error
    assert abs(waits.mean() - queue.printed_wait(price, q)) > 8 * error


def test_the_wait_by_hand():
    """With no second task it is an M/M/1 queue, whose wait is Λ/(u(u − Λ))."""
    assert queue.mean_wait(5.0, 0.0) == pytest.approx(10 / (30 * 20))
    assert queue.printed_wait(5.0, 0.0) == pytest.approx(10 / (30 * 20) / 2)
    assert queue.mean_wait(3.0, 1.0) == math.inf


@pytest.mark.parametrize("name", ["linear", "arms", "logistic", "rank-one", "queue"])
def test_the_constants_bound_what_they_name(name):
    instance = make_instance(name)
    twin, c, rng = twins.TWINS[name](instance), instance.constants, np.random.default_rng(0)
    rewards = []
    for theta in sample_parameters(instance.region, c.dimension, 300, rng):
        a = rng.choice(instance.actions) if len(instance.actions) else twin.draw_action(rng)
        x = observed = instance.context
        if name == "queue":
            observed, a = rng.choice(twin.customers), rng.choice([a, [4.0]])
        rewards.append(twin.reward(theta, x, a))
        assert np.linalg.norm(theta) <= c.theta_bound + 1e-9
        assert np.linalg.norm(twin.gradient(theta, observed, a)) <= c.kappa_f + 1e-9
        assert c.slope_low - 1e-9 <= twin.slope(twin.predict(theta, observed, a)) <= c.slope_high
        assert np.linalg.norm(derivative(twin.gradient, theta, observed, a), 2) <= c.hessian_f + 1e-6
        assert np.linalg.norm(derivative(twin.reward_gradient, theta, x, a), 2) <= c.hessian_r + 1e-6
        rows = twin.customers if name == "queue" else observed  # for the queue, Assumption 4 holds on average
        moved = np.mean(abs(twin.predict(theta, rows, a) - twin.predict(instance.theta, rows, a)))
        assert abs(rewards[-1] - twin.reward(instance.theta, x, a)) <= c.mu * moved + 1e-9
    assert np.ptp(rewards) <= c.reward_bound


@pytest.mark.parametrize("width", [0.1, 0.9, 1.5, 3, 100, -0.5])
@pytest.mark.parametrize(("name", "settings"), [("single-index", {}), ("logistic", {"actions": None})])
def test_no_point_of_a_bent_sphere_beats_the_linearised_choice(name, settings, width):
    model, rng, x = make_instance(name, **settings).model, np.random.default_rng(0), np.zeros(0)
    for d in [1, 2, 3, 4] * 8:
        root, theta = rng.standard_normal((d, d)), rng.standard_normal(d)
        belief = Belief(theta, root @ root.T / np.linalg.norm(root, 2) ** 2, width, False)
        chosen = best_action(model, belief, x, np.zeros((0, d)))
        values = extreme_rewards(model, belief, x, np.vstack([chosen, directions(5000, d)]))
        assert np.linalg.norm(chosen) == pytest.approx(1)
        assert values[0] >= values.max() - 1e-9
