import runpy
import sys

import pytest
from running import ROOT


@pytest.mark.parametrize("name", ["full_scale", "parametric", "pricing", "tuning"])
def test_a_benchmark_finds_what_it_imports(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setitem(sys.modules, "pricing", None)  # the name of a benchmark, and of a folder of tests
    del sys.modules["pricing"]
    assert runpy.run_path(str(ROOT / f"benchmarks/{name}.py"))["__doc__"]
