"""A user's radius and Python policy in the studies, and the data that `load_study` then gives."""

import shutil
from pathlib import Path

import pytest
from running import ROOT, edit
from study_columns import DOCUMENTED

from regretlab import InputError, load_study
from regretlab.pipeline import shards
from regretlab.pipeline.aggregate import aggregate
from regretlab.pipeline.config import check_ready, load_run
from regretlab.pipeline.tables import read_claims

TWIN = """from regretlab import Learner
def POLICY(instance, horizon, rng): return Learner(instance, "doo", horizon, rng)
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def planned(name, **settings):
    run = load_run({"scale": "smoke", "outdir": ".", "studies": name, name: settings})
    check_ready(run)
    return run, run.studies[name]


def finish(name, **settings):
    run, study = planned(name, **settings)
    for shard, task in study.tasks.items():
        if not (file := run.layout.shard(name, shard)).exists():
            shards.write(task.run(0), task, 0, file)
    aggregate(study, run.scale, run.layout, study.fingerprint)
    return read_claims(run.layout.table(name, "claims"))


def test_radii_are_judged_under_their_names_and_an_edit_leaves_no_stale_data():
    wide, narrow = Path("wide.py"), Path("narrow.py")
    wide.write_text("def radius(view): return 9 * view.scale")
    narrow.write_text("def radius(view): return 0.25 * view.scale")
    settings = {"instances": ["arms"], "radii": ["wide.py", "narrow.py"], "sizes": [50], "fixed_runs": 2}
    claims = finish("coverage", **settings).query("claim == 'regretlab/own-radius'")
    assert claims.check.str.partition(":")[0].tolist() == ["wide", "narrow"]
    assert claims.estimate.tolist() == [1, 0] and claims.verdict.iloc[1] == "contradicted"
    assert set(load_study("coverage")["own_radius"]) == DOCUMENTED["own_radius"]

    before = set(Path().glob("results/raw/*/*.parquet"))
    edit(wide, "9", "8")
    finish("coverage", **settings)
    (new,) = set(Path().glob("results/raw/*/*.parquet")) - before
    runs = load_study("coverage", Path.cwd())["own_radius"]
    assert runs.groupby(["radius", "rho"]).size().to_dict() == {("narrow", 0.125): 10, ("wide", 4.0): 10}

    new.unlink()
    with pytest.raises(InputError, match=f"{new.name} is missing"):
        load_study("coverage")
    with pytest.raises(InputError, match="did you mean 'coverage'"):
        load_study("coverag")
    with pytest.raises(InputError, match="set outdir"):
        load_study("coverage", "elsewhere")


@pytest.mark.parametrize(("radius", "message"), [("logdet", "always run"), ("chi2.py", "is taken")])
def test_a_radius_may_not_take_a_built_in_name(radius, message):
    shutil.copy(ROOT / "examples/iterated_log.py", "chi2.py")
    with pytest.raises(InputError, match=message):
        planned("coverage", radii=[radius])


def test_in_a_study_a_python_twin_has_the_runs_of_the_built_in():
    Path("twin.py").write_text(TWIN)
    claims = finish("regret", instances=["arms"], policies=["twin.py"], growth={"horizon": 1000})
    runs = load_study("regret")["play"].set_index(["series", "replicate", "rounds"])[["regret", "warmup"]]
    assert runs.sort_index().loc["twin"].equals(runs.sort_index().loc["doo"])
    assert claims[claims.check.str.contains("twin")].departures.str.contains("in Python").tolist() == [True]


@pytest.mark.parametrize(
    ("study", "key", "example"), [("regret", "policies", "ridge_ucb"), ("coverage", "radii", "iterated_log")]
)
def test_the_data_that_such_a_file_reads_name_its_shards(study, key, example):
    Path("mine.py").write_text((ROOT / f"examples/{example}.py").read_text() + "open('data.txt').close()")
    Path("data.txt").write_text("1")
    settings = {"instances": ["arms"], key: ["mine.py"]}
    before = set(planned(study, **settings)[1].tasks)
    Path("data.txt").write_text("2")
    assert len(set(planned(study, **settings)[1].tasks) - before) == 1
