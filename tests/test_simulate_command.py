import json
import os
import pty
import re
import signal
import subprocess
from contextlib import suppress

import pytest
from running import BIN, ROOT, call
from typer.testing import CliRunner

from regretlab.cli import app
from regretlab.inputs import InputError


def regretlab(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_uniform_play_loses_the_mean_gap():
    options = ["--horizon", "1e4", "--runs", 20, "--set", "theta=[1, 0]", "--set", "sigma=1e-2", "--json"]
    result = json.loads(regretlab("simulate", "arms", "uniform", *options))
    assert result["regret"] == pytest.approx(5000, abs=4 * result["regret_se"])
    assert result["regret_se"] == pytest.approx(50 / 20**0.5, rel=0.5)
    assert result["warmup_regret"] == 1


def test_a_market_takes_a_horizon_past_64_bits():
    command = ["simulate", "purchase", "central", "--horizon", "1e34", "--runs", 1]
    command += ["--set", "engine=leap", "--set", "constants=theory"]
    result = json.loads(regretlab(*command, "--json"))
    assert result["horizon"] == 10**34 and 0 < result["percent_regret"] < 1e-8
    assert f"{result['regret']:.6g}" in regretlab(*command)


def test_a_market_reports_percent_regret():
    result = json.loads(
        regretlab("simulate", "linear-demand", "quadrisection", "--horizon", 500, "--runs", 50, "--json")
    )
    assert result["percent_regret"] == pytest.approx(15.78, abs=0.8)  # from an independent program
    assert result["warmup_regret"] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("liner doo", "did you mean 'linear'"),
        ("linear central", "unknown policy 'central'"),
        ("linear doo --horizon 10", "below the warm-up"),
        ("linear doo --horizon 1e15", "horizon"),
        ("linear doo --runs many", "runs: should be a whole number"),
        ("linear doo --set sigma", "write NAME=VALUE"),
        ("linear doo --set tau=papr", "tau: should be paper, or a whole number"),
        ("linear doo --set delta=2", "delta: should be less than 1"),
        ("purchase central --set epsilon=0", "epsilon: should be greater"),
        ("absent.py doo", "no file absent.py"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        regretlab("simulate", *arguments.split())


def test_bad_input_ends_without_a_traceback():
    done = call(BIN / "regretlab", "simulate", "linear", "doo", "--runs", 0, ok=False)
    assert (done.stdout, done.stderr) == ("", "error: runs: should be from 1 to 1,000,000 (got '0')\n")


def test_a_terminal_gets_a_progress_bar_apart_from_the_json():
    screen, terminal = pty.openpty()
    command = [BIN / "regretlab", "simulate", "arms", "doo", "--json"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how a terminal reports its end
            while more := os.read(screen, 4096):
                shown += more
        assert json.load(run.stdout)["runs"] == 10
    assert b"simulating" in shown and b"100%" in shown


@pytest.mark.parametrize("played", ["arms doo", "linear-demand quadrisection"])
def test_one_long_run_shows_its_progress_and_stops_at_ctrl_c(played):
    screen, terminal = pty.openpty()
    command = [BIN / "regretlab", "simulate", *played.split(), "--horizon", "1e9", "--runs", "1"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as run:
        os.close(terminal)
        shown = b""
        while not re.search(rb"\d:\d\d:\d\d", shown):  # the time left, once some rounds are reported
            shown += os.read(screen, 4096)
        run.send_signal(signal.SIGINT)
        with suppress(OSError):
            while more := os.read(screen, 4096):
                shown += more
        assert run.stdout.read() == b""
    assert run.returncode != 0 and b"100%" not in shown and b"Traceback" not in shown


def test_a_grid_is_reported_and_any_policy_can_be_put_on_the_same_one(caplog):
    def report(*arguments):
        return json.loads(regretlab("simulate", "linear", *arguments, "--horizon", 500, "--json"))

    own = ROOT / "examples/epsilon_greedy.py"
    sphere, grid = report("doo"), report("doo", "--set", "grid=true")
    listed = {policy: report(policy, "--set", "actions=64") for policy in ("doo", own)}
    assert "grid_actions" not in sphere | listed[own] and not caplog.text
    forced = report(own)
    assert "plays a grid of 64" in caplog.text and "--set grid=true" in caplog.text
    assert forced["grid_actions"] == grid["grid_actions"] == 64
    assert forced["regret"] == listed[own]["regret"]
    assert grid["regret"] == listed["doo"]["regret"] != sphere["regret"]


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda file: file.stem)
def test_every_example_passes_its_check(example):
    assert regretlab("check", example).startswith("ok  ")
