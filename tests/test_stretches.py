"""A long run returns to Python in stretches, and where they are cut changes nothing."""

import numpy as np
import pytest

from regretlab import stretches
from regretlab.parametric.simulator import run
from regretlab.running.parametric import prepare
from regretlab.running.pricing import Experiment


def test_stretches_follow_the_pace_of_the_rounds(monkeypatch):
    clock, lengths = [0.0], []
    monkeypatch.setattr(stretches, "perf_counter", lambda: clock[0])
    for start, end in stretches.Stretches().between(0, 1000):
        lengths.append(end - start)
        clock[0] += (end - start) / 1024
    assert lengths == [256, *[102] * 7, 30]


@pytest.mark.parametrize(("name", "settings"), [("linear", {"tau": 300}), ("queue", {})])
def test_a_model_is_played_alike_however_it_is_cut(name, settings, monkeypatch):
    prepared, shares = prepare(name, "doo", 600, settings), []
    whole = run(*prepared, (0,), [100, 400, 600], trace=True)
    monkeypatch.setattr(stretches, "MOST", 7)
    np.testing.assert_equal(run(*prepared, (0,), [100, 400, 600], trace=True, advance=shares.append), whole)
    assert len(shares) > 10 and sum(shares) == pytest.approx(1)


def test_a_market_is_played_alike_however_it_is_cut(monkeypatch):
    whole, shares = Experiment("linear-demand", "central", 600).run(0), []
    monkeypatch.setattr(stretches, "MOST", 7)
    assert Experiment("linear-demand", "central", 600).run(0, advance=shares.append) == whole
    assert len(shares) > 10 and sum(shares) == pytest.approx(1)
