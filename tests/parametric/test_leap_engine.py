"""The leap engine, against the step engine, a prototype's table, a law, and arithmetic of 50 digits."""

import math
from pathlib import Path

import mpmath
import numpy as np
import pytest

from regretlab.catalogue.instances import make_instance
from regretlab.evidence.intervals import loss_ratio
from regretlab.inputs import InputError
from regretlab.parametric import leap, simulator
from regretlab.parametric.design import Design, evaluate
from regretlab.parametric.warm_up import own_guarantee
from regretlab.running.parametric import prepare, runner
from regretlab.streams import stream

EXAMPLES = Path(__file__).parents[2] / "examples"
LEAP = {"engine": "leap"}
THEOREM = LEAP | {"radius": "paper", "tau": "paper"}


@pytest.fixture(scope="module")
def fixed_demand(tmp_path_factory):
    """The example's Poisson demand, with no context."""
    text = (EXAMPLES / "poisson_demand.py").read_text().replace("draw_context", "unused")
    file = tmp_path_factory.mktemp("models") / "fixed_demand.py"
    file.write_text(text.replace("x[0] * a[0]", "np.log(a[0])"))
    return file


def after_warm_up(engine, prepared, runs, **options):
    played = [engine.run(*prepared, (k, engine.__name__), **options) for k in range(runs)]
    return np.array([each.regret[0] - each.warmup_regret for each in played])


@pytest.mark.parametrize(
    ("name", "policy"),
    [
        *(
            (name, "doo")
            for name in ("linear", "arms", "logistic", "single-index", "rank-one", "queue", "file")
        ),
        ("logistic", "doo-exact"),
        ("linear", "explore-commit"),
    ],
)
def test_the_engines_agree(name, policy, fixed_demand):
    prepared = prepare(fixed_demand if name == "file" else name, policy, 4000, {})
    ratio = loss_ratio(
        after_warm_up(leap, prepared, 150, growth=0.02), after_warm_up(simulator, prepared, 150)
    )
    assert 0.8 < ratio.low < 1 < ratio.high < 1.25


def test_leaps_of_one_round_are_the_step_engine():
    prepared = prepare("linear", "doo", 400, {})
    leapt, stepped = (
        leap.run(*prepared, (0,), trace=True, growth=1e-4),
        simulator.run(*prepared, (0,), trace=True),
    )
    assert leapt.trace.played == pytest.approx(stepped.trace.played, abs=1e-8)
    assert leapt.regret == pytest.approx(stepped.regret)


@pytest.mark.parametrize("name", ["arms", "logistic", "queue", "file"])
def test_the_estimates_error_has_its_law(name, fixed_demand):
    """After 10¹² rounds of uniform play ‖θ̂ − θ*‖²_V/s² is χ², if the sums have the right variance."""
    instance, plan = prepare(
        fixed_demand if name == "file" else name, "doo", 10**12 + 1, LEAP | {"tau": 10**12}
    )
    errors = []
    for k in range(300):
        leaps = leap.run(instance, plan, (k,), trace=True, growth=0.3).trace
        miss = (leaps.estimates[-1] - instance.theta) / instance.dispersion
        errors.append(miss @ np.linalg.solve(leaps.inverses[-1], miss))
    assert np.mean(errors) == pytest.approx(miss.size, abs=3.3 * math.sqrt(2 * miss.size / 300))


@pytest.mark.parametrize(
    ("name", "prototype"),
    [
        ("linear", [3.627e5, 1.713e7, 2.967e8, 3.656e9, 5.355e12, 7.030e15, 8.699e18]),
        ("arms", [1.963e5, 1.714e7, 5.014e8, 1.456e9, 3.429e9, 5.865e9, 8.941e9]),
    ],
)
def test_regret_is_that_of_a_separate_prototype(name, prototype):
    rounds = [10**power for power in (6, 8, 10, 12, 18, 24, 30)]
    played = leap.run(*prepare(name, "doo", 10**30, LEAP | {"radius": "paper"}), (0,), rounds)
    assert played.regret - played.warmup_regret == pytest.approx(prototype, rel=0.02)


@pytest.mark.parametrize(("d", "rho", "horizon"), [(2, 1e3, 10**16), (3, 1e4, 10**30), (6, 1e3, 10**20)])
def test_the_law_on_the_sphere(d, rho, horizon):
    played = runner("linear", "doo", horizon, LEAP | {"radius": rho, "theta": [d**-0.5] * d})
    assert played((0,)).regret[0] == pytest.approx((d - 1) * rho * math.sqrt(horizon / (2 * d + 2)), rel=0.01)


def test_the_bias_falls_with_the_growth():
    prepared = prepare("linear", "doo", 10**6, {"radius": 100})
    stepped = simulator.run(*prepared, (0,)).regret[0]
    coarse, usual = (
        leap.run(*prepared, (0,), growth=growth).regret[0] / stepped - 1 for growth in (0.3, 0.01)
    )
    assert abs(usual) < 0.005 and coarse > 0.03


def exact_direction(estimate, matrix, rho):
    """The optimistic action, from the multiplier μ at which the farthest point lies on the ellipsoid."""
    values, basis = mpmath.eigsy(matrix)
    w, b = [rho**2 / value for value in values], basis.T * estimate
    low, high = mpmath.mpf(-100), mpmath.mpf(10)  # of ln(μ − max w)
    for _ in range(80):
        gaps = [mpmath.exp((low + high) / 2) + max(w) - each for each in w]
        is_outside = sum(w[i] * (b[i] / gaps[i]) ** 2 for i in range(3)) > 1
        low, high = ((low + high) / 2, high) if is_outside else (low, (low + high) / 2)
    point = basis * mpmath.matrix([b[i] / gaps[i] for i in range(3)])
    return point / mpmath.norm(point)


@pytest.mark.parametrize(("radius", "horizon"), [("paper", 10**30), ("logdet", 10**25)])
def test_rounding_does_not_show_at_the_far_end(radius, horizon):
    """One run replayed in 50 digits, from its own actions and noise. Its last decade is decided afresh."""
    instance, plan = prepare("linear", "doo", horizon, LEAP | {"radius": radius})
    played, noise = leap.run(instance, plan, (0,), trace=True, growth=0.2), stream(0, "noise")
    leaps, total, late, afresh = played.trace, 0, 0, 0
    with mpmath.workdps(50):
        theta, matrix, sums = mpmath.matrix(instance.theta), mpmath.zeros(3), mpmath.zeros(3, 1)
        for start, length, rho, action in zip(*leaps[:2], leaps.radii, leaps.played, strict=True):
            a, count = mpmath.matrix(action), mpmath.mpf(length)
            loss = count * (mpmath.norm(theta) - mpmath.fdot(theta, a) / mpmath.norm(a))
            total += loss
            if start > horizon / 10:
                best = exact_direction(mpmath.lu_solve(matrix, sums), matrix, mpmath.mpf(rho))
                late, afresh = late + loss, afresh + count * (mpmath.norm(theta) - mpmath.fdot(theta, best))
            matrix += count * a * a.T
            sums += a * (count * mpmath.fdot(theta, a) + mpmath.sqrt(count) * 0.5 * noise.standard_normal())
    assert played.regret[0] == pytest.approx(float(total), rel=1e-3)
    assert float(afresh) == pytest.approx(float(late), rel=1e-3)


@pytest.mark.parametrize("name", ["linear", "single-index", "rank-one", "logistic"])
def test_the_papers_warm_up_is_played(name):
    instance, plan = prepare(name, "doo", 10**29 if name != "logistic" else 10**15, THEOREM)
    leaps = leap.run(instance, plan, (0,), trace=True, growth=0.1).trace
    wanted = own_guarantee(make_instance(name), float(plan.horizon), 0.05).warm_up
    assert leaps.lengths[leaps.radii == 0].sum() == pytest.approx(wanted, rel=1e-9)
    assert leaps.lengths.sum() == pytest.approx(plan.horizon, rel=1e-9)


def test_solving_the_oracle_at_every_leap_changes_nothing():
    settings = LEAP | {"radius": "paper", "leap_growth": 0.2}
    lazy, eager = (runner("single-index", "doo", 10**16, settings | {"refit": r})((0,)) for r in (0.1, 0))
    assert lazy.regret == pytest.approx(eager.regret, rel=0.02)


def test_single_index_meets_the_constants_that_it_states():
    """Assumptions 2′, 3 and 5 and Corollary 3's floor, at random points of Θ and on its edge."""
    instance, rng = make_instance("single-index"), stream(0, "constants")
    c, actions = instance.constants, rng.standard_normal((4000, 3))
    actions /= np.linalg.norm(actions, axis=1, keepdims=True)
    design = Design(np.zeros((4000, 0)), actions)
    truth = evaluate(instance.model, instance.theta, design)
    for theta in actions[:200] * np.minimum(rng.uniform(0, 3, (200, 1)), c.theta_bound):
        values, miss = evaluate(instance.model, theta, design), theta - instance.theta
        linear, moved = values.gradients @ miss, np.linalg.norm(values.gradients - truth.gradients, axis=1)
        assert np.all((values.means - truth.means) * linear >= c.alpha * linear**2)
        assert np.linalg.norm(values.gradients, axis=1).max() <= c.kappa_f + 1e-12
        assert moved.max() <= c.hessian_f * np.linalg.norm(miss)
        assert np.all(moved <= np.linalg.norm(miss) * np.linalg.norm(truth.gradients, axis=1))
        assert np.ptp(values.means) <= c.reward_bound
        assert (
            instance.exploration.low < np.linalg.eigvalsh(values.gram() / 4000)[0] < instance.exploration.high
        )


@pytest.mark.parametrize(
    ("name", "policy", "horizon", "settings", "message"),
    [
        ("linear", "doo", 10**31, LEAP, r"from 1 to 10\^30"),
        ("linear", "doo", 10**10, {}, "set engine=leap"),
        ("linear", "doo", 1000, {"leap_growth": 0.1}, "needs engine=leap"),
        ("linear", "thompson", 1000, LEAP, "at random in every round"),
        ("linear", "greedy", 1000, LEAP, "each response can sway"),
        ("linear", "doo", 1000, LEAP | {"radius": 0.1}, "each response can sway"),
        ("linear", EXAMPLES / "epsilon_greedy.py", 1000, LEAP, "a policy's file"),
        ("linear", "doo", 1000, LEAP | {"actions": 5, "fresh": True}, "new actions in every round"),
        ("rank-one", "doo", 1000, LEAP | {"context": "iid"}, "a new context"),
        (EXAMPLES / "poisson_demand.py", "doo", 1000, LEAP, "a new context"),
        ("linear", "doo", 10**30, LEAP | {"leap_growth": 1e-4, "theta": [0.1] * 9}, "use a larger one"),
        ("single-index", "doo", 10**20, THEOREM, "more than the horizon"),
        ("queue", "doo", 10**6, THEOREM, "no theorem covers queue"),
        ("linear", "doo", 10**30, LEAP, r"singular to 12 digits from round .e\+2[56] on"),
        ("logistic", "doo", 10**30, THEOREM, "singular to 12 digits"),
        ("queue", "doo", 10**14, LEAP, "rounding could be over 1% of the regret"),
    ],
)
def test_what_cannot_leap_is_refused_with_the_reason(name, policy, horizon, settings, message):
    with pytest.raises(InputError, match=message):
        runner(name, policy, horizon, settings)((0,))


@pytest.mark.parametrize("theta", [[2, 2], [-2, -2]])
def test_a_tied_action_loses_nothing_to_rounding(theta):
    played = runner("logistic", "doo", 10**30, LEAP | {"actions": 4, "theta": theta})((0,))
    assert played.regret[0] < 100


@pytest.mark.parametrize(
    ("name", "theta", "loss"), [("arms", np.linspace(1, 0, 40).tolist(), 0.5), ("linear", [0.2] * 25, 1)]
)
def test_long_leaps_still_explore_every_direction(name, theta, loss):
    """After 10¹² rounds of exploration the estimate is all but exact, so little is lost after them."""
    play = runner(name, "explore-commit", 10**18, LEAP | {"theta": theta, "leap_growth": 1})
    assert [play((k,)).regret[0] for k in range(5)] == pytest.approx([loss * 1e12] * 5, rel=0.05)
