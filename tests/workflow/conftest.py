import shutil

import pytest
from running import snakemake, tiny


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
