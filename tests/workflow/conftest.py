import shutil

import pytest
from running import BIN, call, snakemake, tiny


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The tiny study, run locally on one core."""
    folder = tmp_path_factory.mktemp("finished")
    snakemake(folder, "--cores", 1, *tiny())
    return folder


@pytest.fixture
def copied(finished, tmp_path):
    """Its results alone, as they come back from a cluster."""
    shutil.copytree(finished / "results", tmp_path / "results")
    return tmp_path


@pytest.fixture(scope="session")
def smoke_run(tmp_path_factory):
    """The folder of a whole run at smoke scale, and what it printed. Its users share one xdist group."""
    folder = tmp_path_factory.mktemp("smoke")
    done = call(BIN / "regretlab", "reproduce", "--scale", "smoke", "--seed", 1, "--cores", 2, cwd=folder)
    return folder / "runs/smoke-seed1", done.stdout
