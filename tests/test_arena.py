"""`simulate`, and policies in plain Python."""

import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
from running import ROOT

from regretlab import Declared, InputError, Learner, Seller, make_instance, simulate
from regretlab.catalogue import markets, model_checks
from regretlab.catalogue.families import is_parametric
from regretlab.running.mean_regret import mean_regret
from regretlab.running.pricing import Experiment

POISSON, RIDGE = ROOT / "examples/poisson_demand.py", ROOT / "examples/ridge_ucb.py"
MANUAL = (ROOT / "docs/arena.md").read_text("utf-8")


class Always:
    def __init__(self, arm=1):
        self.arm, self.seen = arm, []

    def decide(self, context, actions):
        return actions[self.arm]

    def observe(self, action, response, context):
        self.seen.append(response)


class FlatPrice:
    def __init__(self, declared):
        self.price = sum(declared.prices) / 2

    def offer(self, features):
        return self.price

    def observe(self, demand):
        pass


def deciding(decide, kind=Always, method="decide"):
    return type("Mine", (kind,), {method: decide})


def at_the_end(curves):
    return curves.regret[curves["round"] == curves["round"].max()]


def test_a_curve_is_the_gaps_added_up():
    curves = simulate("arms", Always, 4, runs=2, theta=[1, 0.75])
    expected = {"run": [0] * 4 + [1] * 4, "round": [1, 2, 3, 4] * 2, "regret": [0.25, 0.5, 0.75, 1.0] * 2}
    pd.testing.assert_frame_equal(curves, pd.DataFrame(expected))


@pytest.mark.parametrize(("instance", "policy"), [("arms", "doo"), ("linear-demand", "central")])
def test_curves_end_at_the_commands_regret_whatever_rounds_are_reported(instance, policy):
    horizon = 70_001  # past one batch of customers
    usual = simulate(instance, policy, horizon, runs=2, seed=3)
    reported = mean_regret(instance, policy, horizon, {}, 3, range(2))
    assert at_the_end(usual).mean() == pytest.approx(reported["regret"], rel=1e-10)
    assert {1, 10, 10**4, horizon} < set(usual["round"]) and len(usual) == 2 * 1005
    assert (usual.groupby("run").regret.diff().dropna() >= 0).all()
    chosen = simulate(instance, policy, horizon, seed=3, rounds=[1e4, 10, 2**16, 10])
    assert chosen["round"].tolist() == [10, 10**4, 2**16]
    shared = chosen.merge(usual, on=["run", "round"])
    assert len(shared) == 2 and shared.regret_x.tolist() == pytest.approx(shared.regret_y.tolist(), rel=1e-10)


def test_a_markets_curve_is_what_each_customer_loses():
    horizon, names = 2**16 + 2, (0, "simulate", "linear-demand", 0)
    experiment = Experiment("linear-demand", "central", horizon)
    market, customers = experiment.market(*names), experiment.streams(*names)[0]
    rows = market.customers(customers, 2**16)
    customers.random(2**16)
    rows = np.vstack([rows[:3], rows[-1:], market.customers(customers, 2)])
    (mean, _, best), price = market.demand, sum(market.declared.prices) / 2
    peaks = np.clip([best(x) for x in rows], *market.declared.prices)
    losses = [peak * mean(x, peak) - price * mean(x, price) for x, peak in zip(rows, peaks, strict=True)]
    curve = simulate("linear-demand", FlatPrice, horizon, rounds=[1, 2, 3, *range(2**16 - 1, horizon + 1)])
    assert np.delete(np.diff(curve.regret, prepend=0), 3) == pytest.approx(losses, abs=1e-9)


def test_an_instance_that_is_already_made_plays_the_same_runs():
    made = make_instance("arms", sigma=1)
    assert simulate(made, "doo", 300, 2, delta=0.1).equals(
        simulate("arms", "doo", 300, 2, sigma=1, delta=0.1)
    )


def test_leaps_report_the_powers_of_ten_on_a_model_and_the_horizon_in_a_market():
    leaping = {"engine": "leap"}
    curve = simulate("arms", "doo", 2e20, **leaping)
    assert curve["round"].tolist() == [*(10.0**power for power in range(21)), 2e20]
    assert curve.regret[1] == simulate("arms", "doo", 2e20, rounds=[1, 10], **leaping).regret[1]
    (last,) = simulate("arms", "doo", 2e20, rounds=[2e20], **leaping).regret
    assert last == mean_regret("arms", "doo", 2 * 10**20, leaping, 0, [0])["regret"]
    (lost,) = simulate("purchase", "central", 1e9, **leaping).regret
    assert lost == mean_regret("purchase", "central", 10**9, leaping, 0, [0])["regret"]


@pytest.mark.parametrize(
    ("instance", "policy", "settings"),
    [
        ("arms", "thompson", {}),
        ("linear", "doo", {"actions": 5, "fresh": True}),
        ("queue", "doo", {"grid": True}),
        (POISSON, "doo", {}),
    ],
    ids=["its own draws", "new actions", "many responses a round", "contexts"],
)
def test_a_python_twin_of_a_built_in_has_the_same_curves(instance, policy, settings):
    built_in, twin = (
        simulate(instance, p, 300, 2, **settings) for p in (policy, partial(Learner, policy=policy))
    )
    assert built_in.equals(twin) and at_the_end(twin).nunique() == 2


def test_a_python_twin_of_a_pricing_policy_has_the_same_curves():
    def central(declared, horizon, epsilon, rng):  # a policy's own noise goes by its name
        return Seller("central", declared, horizon, seed=rng, epsilon=epsilon)

    built_in, twin = (simulate("linear-demand", p, 3000, 2, epsilon=100) for p in ("central", central))
    assert built_in.equals(twin) and at_the_end(twin).nunique() == 2


def test_least_squares_by_numpy_has_the_curve_of_greedy():
    class Greedy:
        def __init__(self, instance, rng):
            self.rows, self.responses, self.tau, self.rng = [], [], instance.warm_up, rng

        def decide(self, actions, context):  # in another order, so they come by name
            if len(self.rows) < self.tau:
                return actions[int(self.rng.random() * len(actions))].astype(np.float32)
            return actions[np.argmax(actions @ np.linalg.lstsq(self.rows, self.responses, rcond=None)[0])]

        def observe(self, a, y, x):
            self.rows.append(a)
            self.responses.append(y)

    own, built_in = (simulate("linear", p, 200, 3, actions=10, fresh=True) for p in (Greedy, "greedy"))
    assert own.equals(built_in)


def test_each_run_gets_a_fresh_policy_that_cannot_see_or_change_the_world(caplog):
    made = []

    def vandal(instance, horizon):
        assert np.isnan(instance.theta).all() and horizon == 50
        instance.actions[:] = 0
        made.append(deciding(lambda self, x, actions: (actions[1].copy(), actions.fill(0))[0])())
        return made[-1]

    mine = Always()
    assert simulate("arms", vandal, 50, 2).equals(simulate("arms", mine, 50, 2))
    assert mine.seen == [] and [len(policy.seen) for policy in made] == [50, 50] and not caplog.text
    mine.library = {"rng": np.random.default_rng(0)}
    simulate("arms", mine, 50, 2)
    assert "all make the same draws" in caplog.text


class Wrapper:
    """It plays the second arm until the policy that it wraps has seen ten responses."""

    def __init__(self, inner):
        self.inner = inner

    def decide(self, context, actions):
        return actions[int(len(self.inner.seen) < 10)]

    def observe(self, action, response, context):
        self.inner.observe(action, response, context)


def test_no_run_learns_from_another_unless_a_warning_says_so(caplog):
    play, inner = partial(simulate, "arms", horizon=20, runs=3, theta=[1, 0.5]), Always()
    assert at_the_end(play(partial(Wrapper, inner=inner))).tolist() == [5, 5, 5]
    assert inner.seen == [] and not caplog.text
    assert at_the_end(play(lambda: Wrapper(inner))).tolist() == [5, 0, 0]
    assert caplog.text.count("share `inner`") == 1
    play(type("Forgetful", (Always,), {"__init__": lambda self: None, "arm": 0, "seen": []}))
    assert "share `seen`" in caplog.text and "`arm`" not in caplog.text
    base = type("Base", (Always,), {"__init__": lambda self: None, "arm": 0, "seen": []})
    play(type("Variant", (base,), {}))
    assert "Variant share `seen`" in caplog.text


def test_a_function_that_still_uses_the_original_of_a_copy_gets_a_warning(caplog):
    mine, step = Always(), 2
    mine.method, mine.free = mine.observe, lambda y: step * y
    simulate("arms", mine, 20, 2)
    assert not caplog.text
    mine.count, mine.remember = lambda: len(mine.seen), mine.seen.append
    simulate("arms", mine, 20, 2)
    assert re.findall(r"`(\w+)` still uses your own", caplog.text) == ["count", "remember"]


def test_a_python_policy_has_no_warm_up_to_outlast():
    assert simulate("arms", Always, 2, theta=[1, 0.75], tau=50).regret.tolist() == [0.25, 0.5]


SHARED = Always()
UNCOPIABLE = Always(arm=(each for each in ()))


@pytest.mark.parametrize(
    ("instance", "policy", "options", "message"),
    [
        ("arms", deciding(lambda self, x, actions: 1), {}, r"Mine: in round 1 .* 1, .* return actions\[k\]"),
        ("arms", deciding(lambda self, x, actions: None), {}, "returned None, which is not a row"),
        ("arms", deciding(lambda self, x, actions: "first"), {}, "not a row"),
        ("arms", deciding(lambda self, x, actions: 1.001 * actions[0]), {}, "not a row"),
        ("arms", deciding(lambda self, x, actions: np.nan * actions[0]), {}, "not a row"),
        ("arms", deciding(lambda self, actions: 1), {}, r"decide should take \(context, actions\)"),
        ("arms", deciding(lambda self, context, action, y: 1, method="observe"), {}, "observe should take"),
        (POISSON, deciding(lambda self, x, actions: 1), {}, r"return actions\[k\]"),  # 1.0 is a price
        ("arms", deciding(None, method="observe"), {}, "has no observe"),
        ("arms", lambda rate: Always(), {}, "'rate'.*functools.partial"),
        ("arms", lambda: 1 / 0, {}, "making it raised ZeroDivisionError"),
        ("arms", lambda: SHARED, {"runs": 2}, "gives the same one again"),
        ("arms", UNCOPIABLE, {}, "pass its class"),
        ("arms", 7, {}, "has no decide"),
        ("arms", FlatPrice, {}, "'declared'; a Python policy here needs decide"),
        ("arms", lambda declared: FlatPrice(declared), {}, "here needs decide"),
        ("arms", type("Odd", (), {"func": float, "keywords": None}), {}, "^Odd: .* has no decide"),
        ("arms", Always, {"engine": "leap"}, "asked in every round"),
        ("arms", "doo", {"rounds": 10}, "rounds: should list"),
        ("arms", "doo", {"rounds": []}, "rounds: .* at least 1"),
        ("arms", "doo", {"rounds": [0]}, "rounds: should be greater"),
        ("arms", "doo", {"rounds": [1.5]}, "rounds: should be a whole number"),
        ("arms", "doo", {"rounds": [101]}, "at most the horizon"),
        ("arms", "doo", {"runs": 1e6}, "fewer runs"),
        ("arms", "doo", {"sigam": 1}, "did you mean 'sigma'"),
        (make_instance("arms"), "doo", {"sigma": 1}, "sigma: .* make_instance"),
        (make_instance("arms"), "doo", {"tau": 9}, "tau: .* make_instance"),
        (None, "doo", {}, "instance: should be a name"),
        ("purchase", Always, {}, r"needs offer\(features\) and observe\(demand\)"),
        ("purchase", deciding(lambda self, x: 9, FlatPrice, "offer"), {}, "returned 9, which is not a price"),
        ("purchase", deciding(lambda self, x: x, FlatPrice, "offer"), {}, "not a price"),
        ("purchase", RIDGE, {}, "is a policy for a model"),
        ("purchase", FlatPrice, {"engine": "leap"}, "runs only searches"),
        ("purchase", "central", {"engine": "leap", "rounds": [10]}, "only the regret at the horizon"),
    ],
)
def test_bad_input_is_named(instance, policy, options, message):
    with pytest.raises(InputError, match=message):
        simulate(instance, policy, 100, **options)


def test_an_exception_is_given_with_its_round_and_line_and_kept_as_the_cause():
    def decide(self, context, actions):
        np.linalg.inv([[7 - len(self.seen)]])
        return actions[0]

    place = rf"test_arena.py, line {decide.__code__.co_firstlineno + 1}\)"
    with pytest.raises(InputError, match=f"Mine: in round 8 decide raised LinAlgError.*{place}") as caught:
        simulate("arms", deciding(decide), 100)
    assert isinstance(caught.value.__cause__, np.linalg.LinAlgError)


def written(folder, text):
    (file := folder / "mine.py").write_text(text)
    return file


def test_a_file_gives_its_one_class_or_what_it_calls_policy(tmp_path, caplog):
    exec(RIDGE.read_text(), scope := {})
    play = partial(simulate, "arms", horizon=200)
    assert play(str(RIDGE)).equals(play(scope["RidgeUCB"]))
    two = RIDGE.read_text() + "class Other(RidgeUCB): pass\n"
    with pytest.raises(InputError, match="POLICY = Other"):
        play(written(tmp_path, two))
    chosen = written(tmp_path, two + "def POLICY(instance): return Other(instance, width=0.1)")
    assert play(chosen).equals(play(partial(scope["RidgeUCB"], width=0.1)))
    assert not play(chosen).equals(play(RIDGE)) and not caplog.text
    with pytest.raises(InputError, match="has its own decide and observe"):
        Learner(make_instance("arms"), RIDGE, 100)


@pytest.mark.parametrize("helper", ["def choose(scores): return scores.argmax()", "from numpy import choose"])
def test_a_helper_named_choose_leaves_the_class_the_policy(tmp_path, helper):
    file = written(tmp_path, f"{RIDGE.read_text()}{helper}\n")
    assert simulate("arms", file, 50).equals(simulate("arms", RIDGE, 50))


def test_a_file_that_draws_from_elsewhere_is_refused(tmp_path):
    careless = RIDGE.read_text().replace("np.argmax(bounds)", "np.random.randint(len(actions))")
    with pytest.raises(InputError, match="two runs differ"):
        model_checks.check(written(tmp_path, careless))


@pytest.mark.parametrize("ending", ["", "def POLICY(declared): return Middle(declared)"])
def test_a_file_may_hold_a_pricing_policy(tmp_path, ending):
    text = """class Middle:
    def __init__(self, declared): self.price = sum(declared.prices) / 2
    def offer(self, features): return self.price
    def observe(self, demand): pass
"""
    file = written(tmp_path, text + ending)
    assert not is_parametric(file) and markets.check(file)
    assert simulate("linear-demand", file, 50).equals(simulate("linear-demand", FlatPrice, 50))
    with pytest.raises(InputError, match="has its own offer and observe"):
        Seller(file, Declared(1, (0, 1), (0, 1), (0, 1)), 10)


def test_the_manuals_policy_gets_its_figure_beside_doo(tmp_path, monkeypatch):
    import matplotlib.pyplot as plt

    monkeypatch.chdir(tmp_path)
    plt.figure()
    exec(re.search(r"```python\n(.*?)```", MANUAL, re.DOTALL)[1], scope := {})
    legend = [text.get_text() for text in scope["axes"].get_legend().get_texts()]
    plt.close()
    assert legend == ["UCB1", "DOO"] and (tmp_path / "arena.png").stat().st_size
    lost = scope["curves"].query("round == 5000").groupby("policy").regret.mean()
    assert lost.between(1, 0.2 * 5000 / 3).all()  # uniform play loses 0.2 a round
    assert re.findall(r"^\| `(\w+)` \|", MANUAL, re.MULTILINE)[:3] == list(scope["curves"])[:3]
