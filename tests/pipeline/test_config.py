from pathlib import Path

import pytest

from regretlab.inputs import InputError
from regretlab.pipeline.config import load_run
from regretlab.pipeline.study import STUDIES, job_json
from regretlab.pipeline.values import from_json


@pytest.mark.parametrize("scale", ["smoke", "default", "full"])
def test_every_scale_is_valid_and_survives_the_trip_to_a_job(scale):
    run = load_run({"scale": scale})
    assert set(run.studies) == set(STUDIES)
    for study in run.studies.values():
        assert study.tasks
        assert type(study.settings).model_validate(from_json(study.settings_json)) == study.settings


def test_a_job_too_long_for_a_command_line_is_split_and_a_task_too_long_is_refused(monkeypatch):
    def planned(limit):
        monkeypatch.setattr("regretlab.pipeline.study.LONGEST_JOB", limit)
        return load_run({"scale": "smoke", "studies": "privacy"}).studies["privacy"].jobs.values()

    (whole,), parts = planned(10**5), planned(1000)
    assert len(parts) > 1 and all(len(job_json(part)) <= 1000 for part in parts)
    assert [shard for part in parts for shard in part] == list(whole)
    with pytest.raises(InputError, match="pass long data as a Path"):
        planned(100)


def test_smaller_shards_and_longer_horizons_spread_over_more_jobs():
    def jobs(study, **settings):
        return len(load_run({"studies": study, study: settings}).studies[study].jobs)

    assert jobs("pricing-proof", runs_per_cube=200, runs_per_shard=5) > 300
    assert jobs("exponents", schedule_runs=10_000) == jobs("exponents") + 9
    assert jobs("privacy", horizons=[1e7]) > 5 * jobs("privacy")


@pytest.mark.parametrize(
    ("study", "key", "values", "message"),
    [
        ("privacy", "horizons", [500, "5e2"], "privacy.horizons: should list each once"),
        ("pricing-proof", "split_cubes", [4, 4], "split_cubes: should list each once"),
        ("robust", "sizes", [200, 100], "robust.sizes: should be in increasing order"),
        ("exponents", "final_epsilons", [0.5, 0.5], "should not share a value"),
    ],
)
def test_a_list_with_a_repeat_or_out_of_order_is_refused(study, key, values, message):
    with pytest.raises(InputError, match=message):
        load_run({"studies": study, study: {key: values}})


def test_settings_that_are_sets_are_written_in_order_so_that_a_second_run_redoes_nothing():
    (study,) = load_run({"studies": "limits"}).studies.values()
    assert '"bounded": ["arms", "linear", "logistic", "rank-one", "single-index"]' in study.settings_json


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"privacy": {"epsilons": [1, 0]}}, "privacy.epsilons: should be greater than"),
        ({"coverage": {"delta": 1.5}}, r"coverage.delta: should be less than 1 \(got 1.5\)"),
        ({"coverage": {"horizon": 30}}, "coverage: horizon should be at least 200"),
        ({"coverage": {"fixed_runs": "1e12"}}, "coverage.fixed_runs: should be from 2 to 1,000,000"),
        ({"coverage": {"fixed_runs": 2.5}}, "coverage.fixed_runs: should be a whole number"),
        ({"coverage": {"deltas": 0.1}}, "coverage: unknown key 'deltas': did you mean 'delta'"),
        ({"coverage": {"instances": ["liner"]}}, "did you mean 'linear'"),
        ({"coverage": 3}, "coverage: should be a valid dictionary"),
        ({"coverge": {}}, "did you mean 'coverage'"),
        ({"studies": "regrets"}, "studies: unknown study 'regrets'"),
        ({"scale": "huge"}, "scale: should be 'smoke', 'default' or 'full'"),
        ({"seed": -1}, "seed: should be greater than or equal to 0"),
        ({"outdir": __file__}, "outdir: should be a folder"),
    ],
)
def test_a_wrong_config_names_the_key_and_the_fix(config, message):
    with pytest.raises(InputError, match=message):
        load_run(config)


def test_exponents_are_read_as_numbers():
    settings = load_run({"coverage": {"horizon": "1e5", "delta": "1e-2"}}).studies["coverage"].settings
    assert (settings.horizon, settings.delta) == (100_000, 0.01)


@pytest.mark.parametrize(
    ("config", "folder"),
    [
        ({}, "."),
        ({"seed": 3}, "runs/default-seed3"),
        ({"scale": "smoke"}, "runs/smoke-seed0"),
        ({"outdir": 7}, "7"),
    ],
)
def test_only_the_default_run_writes_the_committed_figures(config, folder):
    assert load_run(config).layout.outdir == Path(folder)
