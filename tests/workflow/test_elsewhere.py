"""The same tables from a cluster and from an installed package. Each has its own make target."""

import os
import re
import shutil
import sys

import pytest
from running import BIN, ROOT, call, shard_times, snakemake, tables, tiny, write_notebook

from regretlab.pipeline.tables import read_table


def on_slurm(folder, *arguments, ok=True):
    slurm = ["bash", ROOT / "tests/workflow/one_node_slurm.sh", folder / "slurm", "timeout", 900]
    workflow = [BIN / "snakemake", "-s", ROOT / "Snakefile", "--profile", ROOT / "workflow/profiles/slurm"]
    polling = ["--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", 2]
    return call(*slurm, *workflow, *polling, *arguments, cwd=folder, ok=ok)


@pytest.mark.cluster
def test_slurm_gives_the_local_tables(finished, tmp_path):
    on_slurm(tmp_path, *tiny())
    assert tables(tmp_path) == tables(finished)
    # Eight simulations, then the tables with the notebook.
    assert (tmp_path / "slurm/completed.log").read_text().count("JobState=COMPLETED") == 9


FRAGILE = {
    "plan.py": """
from regretlab import Strict, Task
from .shard import play
TITLE, FIGURES, Settings = "Fragile", {}, Strict
def tasks(settings):
    return [Task(play, kind=kind) for kind in ("failing", "early", "late", "later")]
""",
    "shard.py": """
import time
from pathlib import Path
import pandas as pd
def play(seed, kind):
    if kind == "failing" and not Path("mended").exists():
        Path("failed").touch()
        raise MemoryError
    for _ in range(600 * kind.startswith("late")):
        if Path("failed").exists():
            break
        time.sleep(0.1)
    return pd.DataFrame({"kind": [kind], "after_failure": Path("failed").exists()})
""",
    "analysis.py": """
from regretlab import Claim, equals, exactly
def tables(data, settings):
    return data
def claims(data, settings):
    yield Claim("own/all", "shards", "any", "printed", equals(4, 0.1), exactly(len(data["play"])), "exact")
""",
}


@pytest.mark.cluster
def test_a_failing_shard_costs_no_other(tmp_path):
    (study := tmp_path / "fragile").mkdir()
    for name, text in FRAGILE.items():
        (study / name).write_text(text)
    write_notebook(study / "notebook.ipynb", "study = outdir = ''")
    config = ["--config", "studies=./fragile"]
    on_slurm(tmp_path, "--retries", 0, *config, ok=False)
    states = re.findall(r"JobState=(\w+)", (tmp_path / "slurm/completed.log").read_text())
    assert sorted(states) == ["COMPLETED"] * 3 + ["FAILED"]
    kept = shard_times(tmp_path)
    assert sorted(name.split("-")[1] for name in kept) == ["early", "late", "later"]

    (tmp_path / "mended").touch()
    snakemake(tmp_path, "results/claims.csv", "--cores", 1, *config)
    assert kept.items() < shard_times(tmp_path).items()
    played = read_table(tmp_path / "results/tables/fragile/play.csv").set_index("kind").after_failure
    assert len(played) == 4 and played["late"] and played["later"]


@pytest.mark.wheel
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_gives_the_checkouts_tables(finished, tmp_path, source):
    """The git install is of the last commit."""
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    call(sys.executable, "-m", "venv", tmp_path / "env")
    outside = {
        "cwd": tmp_path,
        "env": {name: value for name, value in os.environ.items() if name != "PYTHONPATH"},
    }
    call(tmp_path / "env/bin/pip", "install", "--constraint", ROOT / "requirements.txt", package, **outside)

    (tmp_path / "tiny.yaml").write_text(tiny()[-1].replace("=", ": ", 1))
    options = ["--scale", "smoke", "--studies", "privacy", "--outdir", "out", "--configfile", "tiny.yaml"]
    call(tmp_path / "env/bin/regretlab", "reproduce", *options, **outside)
    assert tables(tmp_path / "out") == tables(finished)
    assert (tmp_path / "out/results/report.html").is_file()

    shutil.copytree(ROOT / "examples/ucb_study", tmp_path / "empty/ucb_study")
    outside["cwd"] = tmp_path / "empty"
    call(tmp_path / "env/bin/regretlab", "reproduce", "--studies", "./ucb_study", **outside)
    assert "Auer, Cesa-Bianchi" in (tmp_path / "empty/results/report.html").read_text("utf-8")
