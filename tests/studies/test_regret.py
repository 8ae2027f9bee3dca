"""The regret study: the plan, and the rules for the practical radius on regret whose law is known."""

import math
from pathlib import Path

import pandas as pd
import pytest
from regretlab.studies.common import growth, playing
from regretlab.studies.common.playing import Trial, play
from regretlab.studies.common.trials import COMMIT, EARLY_COMMIT, checkpoints, growth_trials

from regretlab.catalogue.instances import make_instance
from regretlab.inputs import InputError
from regretlab.parametric.simulator import run
from regretlab.pipeline.config import load_run
from regretlab.running.parametric import prepare

ROUNDS = [10_000, 31_623, 100_000]
OWN_POLICY = Path(__file__).parents[2] / "examples" / "epsilon_greedy.py"


def study(**changes):
    return load_run({"studies": "regret", "regret": changes}).studies["regret"]


def invented(series, law, part="policies"):
    """Eighty runs whose regret is the law, each times a factor of its own."""
    rows = [(run, n, law(n) * (1 + run / 400)) for run in range(80) for n in ROUNDS]
    labels = {"part": part, "series": series, "instance": "toy"}
    return pd.DataFrame(rows, columns=["replicate", "rounds", "regret"]).assign(**labels, warmup=1.0)


def two_thirds(n):
    return n ** (2 / 3)


def test_policies_share_their_streams_and_explore_commit_starts_anew():
    names = ["doo", "doo-exact", COMMIT]
    runs = play(0, "linear", 0.05, [Trial("p", name, [1000, 8000], range(2)) for name in names])
    doo, exact, commit = (runs.regret[runs.series == name].to_numpy() for name in names)
    assert doo == pytest.approx(exact)
    alone = play(0, "linear", 0.05, [Trial("p", COMMIT, [1000], range(1, 2))])
    assert alone.regret.item() == commit[2]


def test_the_near_misses_are_played(monkeypatch):
    """With next to no noise, a committed policy loses only while it explores, 1 a round on average."""
    monkeypatch.setattr(playing, "make_case", lambda name: make_instance(name, sigma=1e-6))
    quiet = Trial("p", EARLY_COMMIT, [10_000], range(20))
    runs = play(0, "linear", 0.05, [quiet, quiet._replace(policy=COMMIT)])
    assert runs.groupby("series", sort=False).regret.mean().tolist() == pytest.approx([100, 415], rel=0.05)


@pytest.mark.parametrize(
    ("law", "commit", "verdict"),
    [
        (lambda n: math.sqrt(n) * math.log(n), two_thirds, "supported"),
        (two_thirds, two_thirds, "contradicted"),
        (math.sqrt, lambda n: n**0.6, "inconclusive"),  # the near miss passes too
        (lambda n: min(n, 31_623), two_thirds, "inconclusive"),  # a crossover whose fitted slope is ½
        (lambda n: math.log(n) ** 2, two_thirds, "inconclusive"),  # under √N, but no evidence of it
    ],
)
def test_the_square_root_rule(law, commit, verdict):
    runs = pd.concat([invented("doo", law), invented(COMMIT, commit)])
    assert growth.square_root_claim(runs, "doo", "", "").verdict == verdict


@pytest.mark.parametrize(("law", "verdict"), [(math.log, "supported"), (math.sqrt, "contradicted")])
def test_the_logarithmic_rule(law, verdict):
    runs = pd.concat([invented("doo", law), invented(EARLY_COMMIT, math.sqrt, "control")])
    assert growth.logarithmic_claim(runs, "", "").verdict == verdict


@pytest.mark.parametrize(("instance", "is_lazy"), [("linear", False), ("logistic", True)])
def test_a_users_policy_has_a_row_on_a_grid_with_the_departures_of_its_model(instance, is_lazy):
    settings = study(instances=[instance], policies=[str(OWN_POLICY)]).settings
    runs = pd.concat(invented(series, two_thirds) for series in ("doo", COMMIT, OWN_POLICY.stem))
    (claim,) = growth.growth_claims(runs.assign(instance=f"{instance}, 64 actions"), settings, "")
    assert OWN_POLICY.stem in claim.check
    assert ("Newton" in claim.departures) == is_lazy


def test_a_policy_on_a_grid_is_compared_only_with_others_on_that_grid():
    settings = study(policies=["greedy", str(OWN_POLICY)]).settings
    on_grid = {
        name: {trial.policy for trial in growth_trials(name, settings) if trial.on_grid}
        for name in ("linear", "arms")
    }
    assert on_grid == {"linear": {"doo", COMMIT, OWN_POLICY}, "arms": set()}


def test_a_grid_is_named_and_is_played():
    trial = Trial("policies", "doo", [300], range(1), on_grid=True)
    gridded = play(0, "linear", 0.05, [trial])
    listed = run(*prepare("linear", "doo", 300, {"actions": 64}), (0, "regret", "linear", 0))
    assert gridded.instance.item() == "linear, 64 actions"
    assert gridded.regret.item() == listed.regret.item() - listed.warmup_regret


def test_checkpoints():
    assert checkpoints(10**4, warm_up=100) == [316, 1000, 3162, 10_000]


def test_more_runs_only_add_shards():
    few, more = (set(study(growth={"runs": runs}, rounds_per_shard=4e5).tasks) for runs in (8, 12))
    assert few < more


def test_another_policy_only_adds_its_own_shards():
    few, more = (study(policies=names).tasks for names in (["greedy"], ["thompson", "greedy"]))
    added = [task for name, task in more.items() if name not in few]
    assert set(few) < set(more)
    assert {Trial(*trial).policy for task in added for trial in task.settings["trials"]} == {"thompson"}


@pytest.mark.parametrize("name", ["applications", "approximation", "coverage", "regret", "robust"])
def test_only_the_queues_shards_depend_on_the_queue(name):
    for task in load_run({"studies": name}).studies[name].tasks.values():
        reaches_it = any(module.name.endswith("models.queue") for module in task.code.modules)
        assert reaches_it == (task.settings.get("instance") == "queue" or task.function.__name__ == "waits")


def test_a_retired_key_sets_nothing():
    assert study(small_noise={"horizon": 4000, "runs": 3}, gaps={"runs": 3}).settings == study().settings


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"instances": ["liner"]}, "did you mean 'linear'"),
        ({"instances": ["arms", "arms"]}, "list it once"),
        ({"policies": ["gredy"]}, "did you mean 'greedy'"),
        ({"growth": {"horizon": 1500}}, "growth.horizon .* at least 2000"),
        ({"dimensions": {"values": [4, 2, 8]}}, "increasing"),
        ({"paper": {"horizon": 1e31}}, r"to 10\^30"),
        ({"engines": {"instances": ["rank-one-iid"]}}, "a context that stays fixed"),
    ],
)
def test_bad_settings_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        study(**changes)
