"""The leap engine against the step engine, closed forms, and its own limits."""

import numpy as np
import pytest
from regretlab.studies.exponents.engines import _first_cube
from scipy import stats

from regretlab import counts
from regretlab.compiled import jit
from regretlab.evidence.rates import slope
from regretlab.pricing.engines import leap
from regretlab.pricing.search import COUNT, REVENUE
from regretlab.running.pricing import Experiment

UNLIKELY = 1e-4


def leaping(policy, horizon, market="purchase", **settings):
    return Experiment(market, policy, horizon, engine="leap", **settings)


@pytest.mark.parametrize(
    ("policy", "settings", "wrong"),
    [
        ("quadrisection", {"tilt": 0.9}, {"tilt": 0}),
        ("central", {"epsilon": 30}, {"epsilon": 10}),
        ("local", {"epsilon": 5, "dimension": 2, "cubes": 4}, {"epsilon": 15}),
    ],
)
def test_the_engines_agree_in_distribution(policy, settings, wrong):
    def runs(engine, **changed):
        chosen = {"cubes": 2, "test_growth": 0.1, **settings, **changed}
        return _first_cube(
            0, engine, Experiment("purchase", policy, 2003, engine=engine, **chosen), range(1000)
        )

    step, leap, other = runs("step"), runs("leap"), runs("leap", **wrong)
    assert step.cuts.mean() > 2

    def least_p(sample):
        laws = [stats.ks_2samp(step[key], sample[key], method="asymp").pvalue for key in ("cuts", "price")]
        return min(*laws, stats.ttest_ind(step.regret, sample.regret).pvalue)

    assert least_p(leap) > UNLIKELY > least_p(other)


def test_the_engines_agree_on_hard_where_the_grids_differ():
    def regrets(engine):
        experiment = Experiment("hard", "central", 2000, engine=engine, epsilon=30, cubes=3, test_growth=0.1)
        return [experiment.run(0, engine, run).regret for run in range(300)]

    assert stats.ttest_ind(regrets("step"), regrets("leap")).pvalue > UNLIKELY


@pytest.mark.parametrize(("horizon", "loss"), [(10**30, 0.0875), (1, 0.2375)])
def test_never_cutting_loses_what_it_should(horizon, loss):
    """The best revenue is 0.2375 a customer. The five prices earn 0.15, and the first of them nothing."""
    experiment = leaping("quadrisection", horizon, placebo=True, constants="theory", cubes=4)
    outcome = experiment.run(0)
    cubes = [experiment.leaper(0).run_cube(j, *experiment.streams(0)) for j in range(4)]
    assert (outcome.regret, outcome.best_revenue) == pytest.approx((loss * horizon, 0.2375 * horizon))
    assert sum(cube.discretisation for cube in cubes) == pytest.approx(horizon * 0.09 / (12 * 16 * 2.4))
    assert sum(cube.search.cuts[0] for cube in cubes) == outcome.sampling_error == 0


def test_a_sample_of_cubes_is_unbiased_with_an_honest_error():
    experiment = leaping("quadrisection", 100, placebo=True, constants="theory", cubes=1000)
    outcomes = [experiment.run(0, run) for run in range(200)]
    regrets, errors = np.array([(outcome.regret, outcome.sampling_error) for outcome in outcomes]).T
    assert (errors <= 0.03 * regrets).all()
    assert regrets.mean() == pytest.approx(8.75, rel=0.01)
    assert regrets.std() == pytest.approx(errors.mean(), rel=0.25)


def test_the_history_holds_sums_since_the_last_cut():
    experiment = leaping("central", 10**18, constants="theory")
    run = experiment.leaper(0).run_cube(7, *experiment.streams(0))
    history, best = run.history, run.cube.intercept / (2 * run.cube.slope)
    assert history.cuts[-1] > 10
    assert np.diff(history.intervals).ravel() == pytest.approx(0.75**history.cuts)
    assert (history.intervals[:, 0] <= best).all() and (best <= history.intervals[:, 1]).all()
    since = history.rounds[-1] - history.rounds[history.cuts < history.cuts[-1]][-1]
    assert history.exact[-1, 1] == pytest.approx(since * run.cube.mass / 5, rel=1e-4)
    noise = (history.seen - history.exact).std()
    assert 240 < noise < 240 * (2 * 2 * 60) ** 0.5  # between one node and two trees


def test_the_schedule_grows_in_whole_cycles():
    assert leap.schedule(100, 0.5).tolist() == [1, 2, 3, 5, 8, 12, 18]
    assert 1e34 / 1.01 < 5 * leap.schedule(10**34, 0.01)[-1] <= 1e34


@jit
def binomial(trials, chance, rng):
    return counts.binomial(trials, chance, rng)


@pytest.mark.parametrize(
    ("trials", "chance"),
    [
        (40, 0.9),
        (2e15, 0.6),
        (9e15, 2e-9),
        (1e15, 3e-17),
        (1e19, 1e-18),
        (1e17, 5e-9),
        (1e17, 1e-6),
        (2e29, 0.7),
    ],
)
def test_counts_keep_their_law_at_any_size(trials, chance):
    rng = np.random.default_rng(0)
    draws = np.array([binomial(float(trials), chance, rng) for _ in range(50_000)])
    scores = (draws - trials * chance) / (trials * chance * (1 - chance)) ** 0.5
    assert (draws == np.rint(draws)).all() and 0 <= draws.min() <= draws.max() <= trials
    assert (scores.mean(), scores.var()) == pytest.approx((0, 1), abs=0.05)


def test_a_certain_count_is_exact():
    rng = np.random.default_rng(0)
    assert [binomial(*law, rng) for law in [(1e29, 1.0), (1e29, 0.0), (0.0, 0.3)]] == [1e29, 0, 0]


def noise_free_regret(horizon, cube, epsilon):
    """One cube's regret if every sum equalled its mean: an epoch ends when the margin shrinks to a step."""
    log = np.log(2.0 * horizon**3)
    sampling, noise = 3 * np.sqrt(log), 3 * 4 * 76 * log**2 / epsilon
    prices, left, regret = np.linspace(0, 1, 5), horizon * cube.mass / 5, 0
    while left > 0:
        losses = cube.slope * (prices - cube.intercept / (2 * cube.slope)) ** 2
        rising, falling = min(-np.diff(losses[:3])), min(np.diff(losses[2:]))
        step = max(rising, falling)
        count = ((sampling + np.sqrt(sampling**2 + 4 * noise * step)) / (2 * step)) ** 2
        regret, left = regret + min(count, left) * losses.sum(), left - count
        prices = np.linspace(*prices[[1, 4] if rising > falling else [0, 3]], 5)
    return regret


@pytest.mark.parametrize(("horizon", "epsilon"), [(10**14, 1), (10**18, 1), (10**34, 1e-7)])
def test_central_follows_the_noise_free_recursion_where_no_loop_can_go(horizon, epsilon):
    """The theory's margin is tens of standard deviations wide, and tests fall 0.2% apart: 3% covers both."""
    experiment = leaping("central", horizon, constants="theory", test_growth=0.002, epsilon=epsilon)
    leaper, streams = experiment.leaper(0), experiment.streams(0)
    runs = [leaper.run_cube(cube, *streams) for cube in range(0, leaper.cubes, leaper.cubes // 8)]
    right, wrong = (sum(noise_free_regret(horizon, run.cube, k * epsilon) for run in runs) for k in (1, 2))
    assert sum(run.within for run in runs) == pytest.approx(right, rel=0.03)
    assert wrong < 0.9 * right


@pytest.mark.parametrize(
    ("policy", "dimension", "loss", "exponent"),
    [
        ("quadrisection", 1, 2.55e-10, 0.607),
        ("quadrisection", 2, 2.52e-8, 0.675),
        ("quadrisection", 3, 6.79e-7, 0.724),
        ("central", 1, 2.56e-10, 0.606),
        ("central", 2, 2.51e-8, 0.676),
        ("central", 3, 7.42e-7, 0.716),
        ("local", 1, 4.77e-8, 0.676),
        ("local", 2, 1.55e-5, 0.756),
        ("local", 3, 4.88e-4, 0.803),
    ],
)
def test_the_far_end_matches_an_independent_program(policy, dimension, loss, exponent):
    """Its regret for each of 10^30 customers, and its exponent from there to 10^34."""
    horizons, settings = (
        [10**30, 10**34],
        {"constants": "theory", "test_growth": 0.02, "dimension": dimension},
    )
    regrets = [leaping(policy, horizon, **settings).run(0).regret for horizon in horizons]
    assert regrets[0] / 1e30 == pytest.approx(loss, rel=0.05)
    assert slope(horizons, regrets) == pytest.approx(exponent, abs=0.005)


def extended(values):
    """The same named tuple, with its floats in extended precision."""
    if isinstance(values, tuple):
        return type(values)(*map(extended, values))
    return np.longdouble(values) if np.asarray(values).dtype == float else values


def rounding(policy, horizon, **settings):
    """A compiled run against the engine's own Python in extended precision, on the same random numbers.

    Returns the relative error in regret, and the worst in a mean revenue over its sampling error 1/(2√μ).
    """
    experiment = leaping(policy, horizon, constants="theory", test_growth=0.05, **settings)
    leaper, declared, variant = experiment.leaper(0), experiment.market(0).declared, experiment.policy.variant
    run, (customers, noise) = (
        leaper.run_cube(leaper.cubes // 3, *experiment.streams(0)),
        experiment.streams(0),
    )
    search, history = extended(leaper._start()), extended(run.history._replace(cuts=run.history.cuts.copy()))
    visitors = leap._Visitors(declared, extended(run.cube), False, customers)
    kernel = leap._leaping(variant.release_many, experiment.policy.narrow).kernel
    within = kernel(search, visitors, leap._draw, extended(leaper._clock), history, noise)
    assert within.dtype == history.seen.dtype == np.longdouble and history.cuts[-1] > 30
    count = np.maximum(history.exact[:, COUNT], 1)
    seen = history.seen[:, COUNT] if policy == "central" else count
    error = run.history.seen - history.seen
    errors = (error[:, REVENUE] - error[:, COUNT] * history.seen[:, REVENUE] / seen) / count
    return float(abs(run.within / within - 1)), float(np.abs(errors * 2 * np.sqrt(count)).max())


@pytest.mark.skipif(np.finfo(np.longdouble).eps > 1e-18, reason="this processor has no extended precision")
@pytest.mark.parametrize("policy", ["quadrisection", "central", "local"])
def test_rounding_shows_only_past_the_limit_on_a_cubes_customers(policy, monkeypatch):
    horizon = leap.LONGEST_HORIZON
    own_grid = rounding(policy, horizon)
    at_the_limit = rounding(policy, horizon, cubes=horizon // leap.MOST_IN_A_CUBE)
    assert own_grid[0] < 1e-9 and own_grid[1] < 0.02
    assert at_the_limit[0] < 1e-9 and at_the_limit[1] < 0.5
    monkeypatch.setattr(leap, "MOST_IN_A_CUBE", horizon)
    assert rounding(policy, horizon, cubes=1)[1] > 1
