"""`regretlab reproduce` hands on all that the user typed, and users' names reach the report as they are."""

import json
import shutil
from contextlib import chdir
from types import SimpleNamespace

import pytest
from running import BIN, ROOT, call, read_only_folder
from snakemake.cli import parse_args, parse_config

from regretlab.cli.reproduce import reproduce, with_config
from regretlab.inputs import InputError
from regretlab.pipeline.tables import read_table


@pytest.mark.parametrize(
    "typed",
    [
        "privacy --config scale=smoke seed=2 -n",
        "-n privacy -C scale=smoke --config seed=2",
        "--config=scale=smoke -n privacy -Cseed=2",
    ],
)
def test_snakemake_gets_the_users_config_beside_the_options(typed):
    _, parsed = parse_args(with_config(typed.split(), {"studies": "privacy"}))
    assert parse_config(parsed.config) == {"scale": "smoke", "seed": 2, "studies": "privacy"}
    assert parsed.dryrun and list(parsed.targets) == ["privacy"]


def test_every_config_file_is_kept_and_a_key_that_is_set_twice_is_refused():
    assert with_config(["--configfile", "a", "--configfile", "b"], {}) == ["--configfile", "a", "b"]
    with pytest.raises(InputError, match="both by --scale and by --config"):
        with_config(["--config", "scale=full"], {"scale": "smoke"})


def test_a_wrong_key_beside_an_option_is_not_dropped(tmp_path):
    command = ["reproduce", "-n", "--studies", "privacy", "--config", "scale=smoke", "nonsense=1"]
    assert (
        "unknown key or study 'nonsense'" in call(BIN / "regretlab", *command, cwd=tmp_path, ok=False).stderr
    )


def test_a_read_only_working_folder_is_named(monkeypatch):
    monkeypatch.delattr("os.execv")
    with (
        chdir("/"),
        read_only_folder() as folder,
        chdir(folder),
        pytest.raises(InputError, match="is read-only"),
    ):
        reproduce(SimpleNamespace(args=[]))


def test_files_with_awkward_names_reach_both_reports(tmp_path):
    names = ["from_$5_to_$9", "{y}", "_mine", "=1+1"]
    for name in names:
        shutil.copy(ROOT / "examples/private_flat_price.py", tmp_path / f"{name}.py")
    privacy = {"policies": [f"{name}.py" for name in names], "horizons": [200], "epsilons": [1]}
    command = [BIN / "regretlab", "reproduce", "--studies", "privacy", "--cores", 1]
    command += ["--config", "scale=smoke", "outdir=.", f"privacy={json.dumps(privacy)}"]
    call(*command, cwd=tmp_path)
    assert set(read_table(tmp_path / "results/tables/privacy/learnt.csv").policy) == set(names)
    report = (tmp_path / "results/report.html").read_text("utf-8")
    assert all(f" {name} loses" in report for name in names)

    call(*command, "--report", "provenance.html", cwd=tmp_path)
    assert "privacy-tradeoff.png" in (tmp_path / "provenance.html").read_text("utf-8")
