"""Runs the workflow and the command line as a user would."""

import json
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent


def call(*command, cwd=None, env=None, ok=True):
    done = subprocess.run([str(word) for word in command], cwd=cwd, env=env, capture_output=True, text=True)
    assert (done.returncode == 0) == ok, done.stdout[-3000:] + done.stderr[-5000:]
    return done


def contents(folder, *patterns):
    """The bytes of each matching file, by its path inside the folder."""
    found = {str(f.relative_to(folder)): f.read_bytes() for pattern in patterns for f in folder.glob(pattern)}
    assert found, f"nothing in {folder} matches {patterns}"
    return found


def tables(outdir):
    return contents(outdir, "results/tables/*/*.csv", "results/claims.csv")


def tiny(**changes):
    """The config of one study that takes seconds."""
    privacy = {"horizons": [200, 500], "epsilons": [1], "runs": 8, "runs_per_shard": 2} | changes
    return ["--config", "scale=smoke", "studies=privacy", "outdir=.", f"privacy={json.dumps(privacy)}"]


def snakemake(folder, *arguments, project=ROOT, **options):
    """Returns what it printed."""
    done = call(BIN / "snakemake", "--snakefile", project / "Snakefile", *arguments, cwd=folder, **options)
    return done.stdout + done.stderr


def shard_times(outdir):
    return {file.name: file.stat().st_mtime_ns for file in outdir.glob("results/raw/*/*.parquet")}
