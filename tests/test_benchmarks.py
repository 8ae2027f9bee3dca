import runpy

import pytest
from running import ROOT


@pytest.mark.parametrize("name", ["full_scale", "parametric", "pricing"])
def test_a_benchmark_finds_what_it_imports(name, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    assert runpy.run_path(str(ROOT / f"benchmarks/{name}.py"))["__doc__"]
