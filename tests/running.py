"""Runs the workflow and the command line as a user would."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import nbformat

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
    """The config of one study that takes seconds: eight jobs of five shards."""
    privacy = {"horizons": [200, 500], "epsilons": [1], "runs": 8, "runs_per_shard": 1} | changes
    return ["--config", "scale=smoke", "studies=privacy", "outdir=.", f"privacy={json.dumps(privacy)}"]


def snakemake(folder, *arguments, project=ROOT, **options):
    """Returns what it printed."""
    done = call(BIN / "snakemake", "--snakefile", project / "Snakefile", *arguments, cwd=folder, **options)
    return done.stdout + done.stderr


def shard_times(outdir):
    return {file.name: file.stat().st_mtime_ns for file in outdir.glob("results/raw/*/*.parquet")}


def copy_project(folder):
    """A checkout to edit, and the options that make `snakemake` and `call` use it."""
    for part in ("src", "article", "config", "data", "docs", "notebooks", "workflow"):
        shutil.copytree(ROOT / part, folder / part)
    shutil.copy(ROOT / "Snakefile", folder)
    return {"env": os.environ | {"PYTHONPATH": str(folder / "src")}}


@contextmanager
def read_only_folder():
    """Root may write anywhere, so within the block it acts as an ordinary user."""
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o555)
        os.seteuid(user or 65534)
        try:
            yield Path(folder)
        finally:
            os.seteuid(user)


def edit(file, old, new):
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")


def write_notebook(file, parameters, *cells):
    first = nbformat.v4.new_code_cell(parameters, metadata={"tags": ["parameters"]})
    notebook = nbformat.v4.new_notebook(cells=[first, *map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    nbformat.write(notebook, file)
