import os
import re
import shutil
import signal
import subprocess
import time

import pytest
import yaml
from running import BIN, ROOT, contents, copy_project, edit, shard_times, snakemake, tables, tiny

from regretlab.pipeline import shards
from regretlab.pipeline.config import load_run
from regretlab.pipeline.origin import Origin
from regretlab.pipeline.overview import conclude
from regretlab.pipeline.report.page import write_report

pytestmark = pytest.mark.xdist_group("tiny study")
TABLES = "results/claims.csv"


def test_eight_jobs_on_a_cold_cache_in_a_path_with_spaces_give_the_same_bytes(finished, tmp_path):
    folder = tmp_path / "my runs (it's new)"
    config = [word.replace("outdir=.", f"outdir={folder}") for word in tiny()]
    snakemake(tmp_path, "--cores", 8, *config, env=os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")})
    assert len(shard_times(folder)) == 8 * 5 and list(folder.glob("cache/**/*.nbc"))
    assert tables(folder) == tables(finished)
    assert contents(folder, "figures/*") == contents(finished, "figures/*")


def test_a_killed_run_resumes_with_its_finished_shards(finished, tmp_path):
    command = [BIN / "snakemake", TABLES, "--snakefile", ROOT / "Snakefile", "--cores", "1", *tiny()]
    with subprocess.Popen(
        command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as run:
        next(line for line in run.stderr if line.startswith("3 of"))
        kept = shard_times(tmp_path)
        time.sleep(0.5)  # into the next job
        os.killpg(run.pid, signal.SIGKILL)
    assert 3 * 5 <= len(kept) < 8 * 5

    manual = (ROOT / "docs/running.md").read_text("utf-8").partition("## When a run is interrupted")[2]
    for options in re.findall(r"(?m)^snakemake (.*)", manual):
        snakemake(tmp_path, TABLES, *options.replace("8", "2").split(), *tiny())
    assert not list(tmp_path.glob(".snakemake/locks/*"))
    assert kept.items() <= shard_times(tmp_path).items()
    assert tables(tmp_path) == tables(finished)


def test_a_truncated_shard_is_named_and_never_averaged_and_alone_is_made_again(finished, copied):
    shard = next(copied.glob("results/raw/*/*.parquet"))
    shard.write_bytes(shard.read_bytes()[:500])
    shutil.rmtree(copied / "results/tables")
    assert f"{shard.name} is damaged: delete it" in snakemake(copied, "--cores", 2, *tiny(), ok=False)
    assert not (copied / "results/tables/privacy/claims.csv").exists()

    shard.unlink()
    others = shard_times(copied)
    snakemake(copied, "privacy", "--cores", 2, *tiny())
    assert others.items() < shard_times(copied).items() and tables(copied) == tables(finished)


@pytest.mark.parametrize(
    ("target", "shown"), [("all", "Report:     results/report.html"), ("privacy", "Checks:     results/")]
)
def test_a_run_with_nothing_to_redo_still_ends_with_its_verdicts(copied, finished, target, shown):
    shutil.copytree(finished / "figures", copied / "figures")
    printed = snakemake(copied, target, "--cores", 1, *tiny())
    assert "total 1\n" in re.sub(" +", " ", printed)
    assert "Our own claims" in printed and shown in printed and "other libraries" not in printed


def test_shards_from_other_libraries_are_used_and_the_report_says_what_made_them(copied, monkeypatch, capsys):
    monkeypatch.chdir(copied)
    run = load_run({key: yaml.safe_load(value) for key, value in (w.split("=") for w in tiny()[1:])})
    name, task = next(iter(run.studies["privacy"].tasks.items()))
    cluster = Origin("0123abcd", "3.12.1", "2.99.0", "0.68.7", "a node")
    monkeypatch.setattr(shards, "here", lambda: cluster)
    shards.write(shards.read(file := run.layout.shard("privacy", name)), task, 0, file)
    write_report(run)
    conclude(run, {"claims"})
    report = run.layout.report.read_text("utf-8")
    assert "commit 0123abcd, Python 3.12.1, NumPy 2.99.0 and Numba 0.68.7, on a node" in report
    for text in (report, capsys.readouterr().out):
        assert "other libraries: 1 with NumPy 2.99.0 and Numba 0.68.7" in text


def test_a_forced_run_simulates_again(copied):
    before = shard_times(copied)
    snakemake(copied, "--dry-run", "--forceall", *tiny())
    assert shard_times(copied) == before
    snakemake(copied, TABLES, "--forceall", "--cores", 2, *tiny())
    assert shard_times(copied).keys() == before.keys() and not shard_times(copied).items() & before.items()


@pytest.mark.parametrize(("more", "new_shards"), [({"runs": 10}, 2 * 5), ({"epsilons": [1, 3]}, 8 * 4)])
def test_a_larger_study_computes_only_its_new_shards(copied, more, new_shards):
    before, old_tables = shard_times(copied), tables(copied)
    snakemake(copied, "privacy", "--cores", 2, *tiny(**more))
    assert before.items() <= shard_times(copied).items()
    assert len(shard_times(copied)) == len(before) + new_shards
    assert tables(copied) != old_tables


def test_shards_copied_from_elsewhere_build_the_figures_without_simulating(finished, tmp_path):
    shutil.copytree(finished / "results/raw", tmp_path / "results/raw", copy_function=shutil.copy)
    before = shard_times(tmp_path)
    printed = snakemake(tmp_path, "privacy", "--cores", 2, *tiny())
    assert shard_times(tmp_path) == before
    assert contents(tmp_path, "figures/*") == contents(finished, "figures/*")
    assert tables(tmp_path) == tables(finished) and "no evidence" in printed


def test_an_edit_reruns_what_depends_on_it_and_no_more(finished, copied):
    project = copied / "project"
    options = {"project": project, **copy_project(project)}
    snakemake(copied, "--cores", 2, *tiny(), **options)
    edit(project / "src/regretlab/inputs.py", "is far too large", "is too large")
    edit(project / "src/regretlab/parametric/numerics/linalg.py", "1e-12", "1e-11")
    assert re.search(r"(?m)^all +1\ntotal +1$", snakemake(copied, "--dry-run", *tiny(), **options))

    edit(project / "src/regretlab/plotting.py", "WIDTH = 7.2", "WIDTH = 7.25")
    planned = snakemake(copied, "--dry-run", *tiny(), **options)
    assert "Drawing privacy" in planned and "Simulating" not in planned and "Aggregating" not in planned

    edit(project / "src/regretlab/pricing/search.py", "search.intervals, j, 1)", "search.intervals, j, 2)")
    snakemake(copied, "privacy", "--cores", 2, *tiny(), **options)
    assert tables(copied) != tables(finished)


def test_a_wrong_config_starts_no_job(tmp_path):
    printed = snakemake(tmp_path, "--cores", 1, *tiny(epsilons=[0]), ok=False)
    assert "privacy.epsilons: should be greater" in printed and "Traceback" not in printed
    assert not (tmp_path / "results").exists()
