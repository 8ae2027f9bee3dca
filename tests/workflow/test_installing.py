"""What the manual claims about installing. `make test-versions` runs the tests that need new environments."""

import os
import shutil
import sys
from importlib.metadata import requires

import pandas as pd
import pytest
from packaging.requirements import Requirement
from running import BIN, ROOT, call, tiny

LIBRARY = [ROOT / "tests" / part for part in ("evidence", "parametric", "pricing", "saleslog")]
TEST_TOOLS = ["ciw", "coba", "hypothesis", "opendp", "pytest"]
OUTSIDE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def lowest(prefix):
    """The oldest release of each direct dependency that pyproject.toml allows."""
    call(BIN / "uv", "venv", "--python", sys.executable, prefix)
    install = [BIN / "uv", "pip", "install", "--compile-bytecode", "--python", prefix]
    call(*install, "--resolution", "lowest-direct", "--editable", ROOT)
    call(*install, *TEST_TOOLS)


def newest(prefix):
    call(
        "micromamba",
        "create",
        "--yes",
        "--prefix",
        prefix,
        "--file",
        "environment.yml",
        cwd=ROOT,
        env=OUTSIDE,
    )


@pytest.mark.versions
@pytest.mark.parametrize("install", [lowest, newest])
def test_the_library_and_a_study_work_at_each_end_of_the_versions(install, finished, tmp_path):
    """Another NumPy may draw other numbers, so the study has to give the same checks, not the same bytes."""
    install(tmp_path / "env")
    programs, env = tmp_path / "env/bin", OUTSIDE | {"NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    for command in ("reproduce", "simulate", "price", "check"):
        assert "Usage" in call(programs / "regretlab", command, "--help", env=env).stdout
    call(programs / "regretlab", "reproduce", "--cores", 1, *tiny(), cwd=tmp_path, env=env)
    theirs, ours = (pd.read_csv(folder / "results/claims.csv") for folder in (tmp_path, finished))
    assert theirs.check.tolist() == ours.check.tolist()
    call(programs / "pytest", "-q", "-p", "no:cacheprovider", "--basetemp", tmp_path / "t", *LIBRARY, env=env)


def make(folder, *arguments, **options):
    for name in ("Makefile", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, folder)
    return call("make", *arguments, cwd=folder, **options)


def test_too_old_a_python_is_named_and_leaves_no_environment(tmp_path):
    (old := tmp_path / "old-python").write_text(
        f'#!/bin/sh\n[ $1 = -c ] && exec {sys.executable} -c "import sys; sys.version_info = (3, 9); $2"\n'
        f'exec {sys.executable} "$@"\n'
    )
    old.chmod(0o755)
    assert "needs Python 3.11" in make(tmp_path, "figures", f"PYTHON={old}", ok=False).stderr
    assert not (tmp_path / ".venv").exists()


def test_an_environment_from_too_old_a_python_is_named_and_kept(tmp_path):
    (old := tmp_path / ".venv/bin/python").parent.mkdir(parents=True)
    old.write_text("#!/bin/sh\nexit 1\n")
    old.chmod(0o755)
    assert "delete it" in make(tmp_path, "figures", f"PYTHON={sys.executable}", ok=False).stderr
    assert old.exists()


def test_the_figures_install_no_tool_for_developers(tmp_path):
    installs = [
        line for line in make(tmp_path, "--dry-run", "figures").stdout.splitlines() if "pip install" in line
    ]
    assert [line.split("requirements.txt")[1].split() for line in installs] == [["-e", "."]]
    needed = {each.name for each in map(Requirement, requires("regretlab")) if not each.marker}
    assert "numba" in needed and needed.isdisjoint({"jupyterlab", "mypy", "opendp", "ruff"})


def test_no_rule_declares_an_environment_that_snakemake_cannot_build():
    """Snakemake would copy environment.yml away from the files that it names."""
    rules = [file.read_text("utf-8") for file in (ROOT / "workflow/rules").glob("*.smk")]
    assert rules and not any("conda:" in text for text in rules)
