"""What the released commit offered still runs, and what it stored still opens."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
import yaml
from running import BIN, call, copy_project, snakemake, write_notebook

from regretlab import stream
from regretlab.pipeline import shards
from regretlab.pipeline.config import load_run
from regretlab.pipeline.readings import statements
from regretlab.pipeline.tables import read_claims, read_table

RELEASED = Path(__file__).parent / "released"
SCRIPTS = {
    "readme": lambda names: [0.6, 0.8] in names["plausible"] and names["learner"].estimate.argmax() == 1,
    "own_market": lambda names: 0 <= names["price"] <= 1,
    "own_model": lambda names: names["learner"].estimate == pytest.approx([1, -0.5, 0], abs=0.3),
    "privacy_audit": lambda names: 1.5 < names["epsilon_bound"](*([[7], [8]] + names["noise"])).low < 2,
    "uncertainty_sets": lambda names: [0.6, 0.8] in names["plausible"],
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_the_released_manuals_python(script):
    assert SCRIPTS[script](runpy.run_path(RELEASED / "scripts" / f"{script}.py"))


@pytest.mark.parametrize(
    ("command", "regret"),
    [
        ("poisson_demand.py doo", 100.567198),
        ("tanh_model.py optimism.py", 40.385328),
        ("logistic epsilon_greedy.py", 49.971332),
        ("linear doo --set sigma=0.1 --set radius=paper", 434.735693),
        ("logit_market.py private_flat_price.py", 265.586477),
        ("linear-demand central --set epsilon=1", 373.779054),
    ],
)
def test_the_released_example_files_give_the_released_regret(command, regret):
    size = ["--horizon", "1e3", "--runs", 2, "--json"]
    done = call(BIN / "regretlab", "simulate", *command.split(), *size, cwd=RELEASED / "examples")
    assert json.loads(done.stdout)["regret"] == pytest.approx(regret, rel=1e-6)


@pytest.mark.parametrize("policy", ["batched-central", "batched-local", "private-doo", "private-greedy"])
def test_our_own_policies_keep_their_names_and_setting_though_not_their_regret(policy):
    words = ["linear-demand", policy, "--set", "epsilon=1", "--horizon", "1e3", "--json"]
    assert 0 < json.loads(call(BIN / "regretlab", "simulate", *words).stdout)["percent_regret"] < 100


def test_a_study_written_to_the_released_manual(tmp_path):
    options = copy_project(tmp_path)
    shutil.copytree(RELEASED / "my_study", tmp_path / "src/regretlab/studies/my_study")
    drawing = """from regretlab.plotting import Results, panels
results = Results("my-study", outdir)
figure, (ax,) = panels("Is the coin fair?")
ax.hist(results.table("tosses").draw)
results.save(figure, "my-study-heads")"""
    write_notebook(tmp_path / "notebooks/my-study.ipynb", 'outdir = ".."', drawing)
    with (tmp_path / "config/default.yaml").open("a") as config:
        config.write("\nmy-study: {runs: 4000}\n")
    snakemake(tmp_path, "my-study", "--cores", 2, project=tmp_path, **options)
    assert read_claims(tmp_path / "results/claims.csv").verdict.tolist() == ["supported"]
    assert (tmp_path / "figures/my-study-heads.pdf").is_file()


def test_the_released_manuals_config_of_a_users_files_plans_them(monkeypatch):
    monkeypatch.chdir(RELEASED)
    model, policy = "examples/poisson_demand.py", "examples/epsilon_greedy.py"
    blocks = {name: {"instances": [model]} for name in ("coverage", "robust")}
    blocks["regret"] = {"instances": ["linear", model], "policies": ["doo", "greedy", policy]}
    for study in load_run({"studies": list(blocks), **blocks}).studies.values():
        assert any(Path(model) in task.files for task in study.tasks.values())


def test_a_released_shard_opens_whole():
    (file,) = RELEASED.glob("*.parquet")
    assert shards.read(file).draw.tolist() == [stream(0, "my-study", "coin", i).random() for i in range(5)]


@pytest.mark.parametrize("scale", ["default", "smoke", "full"])
def test_a_released_config_plans_every_study(scale, caplog):
    config = yaml.safe_load((RELEASED / "config" / f"{scale}.yaml").read_bytes())
    run = load_run({"scale": scale, **config})
    assert all(run.studies[name].tasks for name in config)
    assert "'small_noise' has no effect" in caplog.text


def test_a_released_claims_table_opens_whole_and_refutes_nothing_by_itself():
    stored, claims = read_table(RELEASED / "claims.csv"), read_claims(RELEASED / "claims.csv")
    assert claims.estimate.tolist() == stored.estimate.tolist() and set(stored) < set(claims)
    evidence = statements(claims).set_index("statement").evidence["cao-gao/theorem-1"]
    assert evidence.count("Counterexample") == 1  # the published one, since these rows check no hypothesis
    assert "Supported" not in evidence
