"""How fast the online loop runs: `python benchmarks/parametric.py` prints Markdown tables.

Times are processor time on one core, the least of three runs. They include drawing responses and counting
regret, and exclude compilation.
"""

import math
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from timer import seconds

from regretlab.catalogue.model_policies import make_policy
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached
from regretlab.parametric.model import Instance
from regretlab.parametric.simulator import run
from regretlab.running.learner import Learner
from regretlab.running.parametric import prepare, runner
from regretlab.streams import stream

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT / "tests/parametric"))  # the plain twins live with the tests
import twins  # noqa: E402
from linucb import instance_for_coba, play_linucb  # noqa: E402

NAMES = (0, "benchmark")
RADIUS = 2.0
ROUNDS, EXACT_ROUNDS, PLAIN_ROUNDS, PEER_ROUNDS = 50_000, 3000, 100, 2000
LIKE_BUILT_INS = {
    "examples/poisson_demand.py": ("logistic", {"theta": [0.6, -0.48, 0.64], "actions": 26}),
    "tests/parametric/own_rank_one.py": ("rank-one", {"context": "iid", "actions": 20}),
}

Row = tuple[str, ...]


def simulation(instance: str | Path, policy: str, rounds: int, **settings: Any) -> Callable[[], object]:
    return partial(run, *prepare(instance, policy, rounds, settings), NAMES)


@Cached  # the same compiler settings as ours
@formula
def bare_linucb(theta: Any, actions: Any, sigma: float, rounds: int, rng: Any) -> Any:
    """LinUCB for this one model, with nothing else in the loop. The index of each action played."""
    count, d = actions.shape
    inverse, estimate, gain, played = np.eye(d), np.empty(d), np.empty(d), np.arange(rounds)
    for i in range(d):
        estimate[i] = theta[i] + sigma * rng.standard_normal()
    for n in range(d, rounds):
        best, highest = 0, -math.inf
        for k in range(count):
            mean, square = 0.0, 0.0
            for i in range(d):
                row = 0.0
                for j in range(d):
                    row += inverse[i, j] * actions[k, j]
                mean += estimate[i] * actions[k, i]
                square += row * actions[k, i]
            value = mean + RADIUS * math.sqrt(square)
            if value > highest:
                best, highest = k, value
        error, scale = sigma * rng.standard_normal(), 1.0
        for i in range(d):
            gain[i] = 0.0
            for j in range(d):
                gain[i] += inverse[i, j] * actions[best, j]
            error += (theta[i] - estimate[i]) * actions[best, i]
            scale += gain[i] * actions[best, i]
        shrink = 1 / scale
        for i in range(d):
            estimate[i] += gain[i] * error * shrink
            for j in range(d):
                inverse[i, j] -= gain[i] * gain[j] * shrink
        played[n] = best
    return played


def peers() -> Iterator[Row]:
    instance, long = instance_for_coba(), 10 * ROUNDS

    def ours(rounds: int, trace: bool = False) -> Any:
        return run(instance, make_policy("doo", instance, rounds, RADIUS), NAMES, trace=trace).trace.played

    def bare(rounds: int) -> Any:
        return bare_linucb(
            instance.theta, instance.actions, instance.noise.sigma, rounds, stream(*NAMES, "noise")
        )

    def coba(rounds: int) -> Any:
        return play_linucb(instance, RADIUS, rounds, NAMES)

    decisions, speed = ours(PEER_ROUNDS, trace=True), long / seconds(partial(ours, long))
    yield "loop", "rounds/s", "regretlab's speed over it", f"same decisions, of {PEER_ROUNDS:,}"
    yield "regretlab", f"{speed:,.0f}", "", ""
    for name, work, rounds, played in (
        ("coba's LinUCB", coba, PEER_ROUNDS, coba(PEER_ROUNDS)),
        ("bare Numba", bare, long, instance.actions[bare(PEER_ROUNDS)]),
    ):
        theirs = rounds / seconds(partial(work, rounds))
        yield (
            name,
            f"{theirs:,.0f}",
            f"{speed / theirs:,.2f}×",
            f"{(played == decisions).all(axis=1).sum():,}",
        )


def speeds() -> Iterator[Row]:
    """The plain loop is timed on its first rounds after the warm-up, which is left out."""
    yield "instance", "policy", "rounds/s", "plain NumPy loop", "speed-up"
    for name in twins.TWINS:
        for policy in twins.POLICIES:
            slow = policy == "doo-exact" and name in ("rank-one", "queue")
            rounds, few = (EXACT_ROUNDS, PLAIN_ROUNDS // 5) if slow else (ROUNDS, 3 * PLAIN_ROUNDS)
            speed = rounds / seconds(simulation(name, policy, rounds))
            instance = prepare(name, policy, rounds, {})[0]
            whole, start = (
                seconds(partial(twins.play, instance, policy, instance.warm_up + more, NAMES))
                for more in (few, 0)
            )
            plain = few / (whole - start)
            yield f"`{name}`", f"`{policy}`", f"{speed:,.0f}", f"{plain:,.0f}", f"{speed / plain:,.0f}×"


def by_hand() -> Iterator[Row]:
    """A round is one `decide` and one `observe`. The observations are those of a simulated run."""

    def drive(instance: Instance, observations: list[Any]) -> None:
        learner = Learner(instance, "doo", ROUNDS, rng=0)
        for observation in observations:
            learner.decide()
            learner.observe(*observation)

    yield "instance", "rounds/s"
    for name in twins.TWINS:
        instance, plan = prepare(name, "doo", ROUNDS, {})
        trace = run(instance, plan, NAMES, trace=True).trace
        observations = list(zip(trace.actions, trace.responses, trace.contexts, strict=True))[:ROUNDS]
        yield f"`{name}`", f"{ROUNDS / seconds(partial(drive, instance, observations)):,.0f}"


def leaps() -> Iterator[Row]:
    """The longest horizon that each reaches with the paper's radius, after the instance's own warm-up."""
    yield "instance", "rounds", "seconds"
    for name in twins.TWINS:
        power = {"logistic": 22, "queue": 15}.get(name, 30)
        play = runner(name, "doo", 10**power, {"engine": "leap", "radius": "paper"})
        yield f"`{name}`", f"1e{power}", f"{seconds(partial(play, NAMES)):.2f}"


def on_the_disc() -> Iterator[Row]:
    cases = [{"bound": 4}, {"bound": 10}, {"bound": 6, "dimension": 5}]
    yield "policy", *(f"S = {case['bound']}, d = {case.get('dimension', 2)}" for case in cases)
    for policy in ("doo-likelihood", "ofuglb", "glm-ucb"):
        times = (seconds(simulation("logistic-disc", policy, 4000, **case)) for case in cases)
        yield f"`{policy}`", *(f"{time:.2f}" for time in times)


def peak_kilobytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e3


def growth() -> Iterator[Row]:
    yield "instance", "time ratio", f"peak kB at {ROUNDS:,}", f"at {10 * ROUNDS:,}"
    for name in (*twins.TWINS, PROJECT / next(iter(LIKE_BUILT_INS))):
        short, long = (simulation(name, "doo", rounds) for rounds in (ROUNDS, 10 * ROUNDS))
        ratio = seconds(long) / seconds(short)
        yield f"`{Path(name).name}`", f"{ratio:.1f}", *(f"{peak_kilobytes(w):,.0f}" for w in (short, long))


def own_models() -> Iterator[Row]:
    yield "file", "rounds/s", "built-in of the same size", "rounds/s", "time ratio"
    for file, (name, settings) in LIKE_BUILT_INS.items():
        own = ROUNDS / seconds(simulation(PROJECT / file, "doo", ROUNDS))
        like = ROUNDS / seconds(simulation(name, "doo", ROUNDS, **settings))
        yield f"`{Path(file).name}`", f"{own:,.0f}", f"`{name}`", f"{like:,.0f}", f"{like / own:.2f}"


TABLES = {
    "Linear DOO with d = 5, 20 actions and a constant radius": peers,
    "Every instance and policy": speeds,
    "DOO in a `Learner`, driven from Python": by_hand,
    "One run of DOO on the leap engine": leaps,
    "Seconds for 4,000 rounds of `logistic-disc`": on_the_disc,
    "Ten times the rounds of DOO": growth,
    "A model in a file, under DOO": own_models,
}

if __name__ == "__main__":
    for title, table in TABLES.items():
        header, *rows = table()
        print(f"### {title}\n")
        for row in (header, ["---"] * len(header), *rows):
            print("|", " | ".join(row), "|")
        print(flush=True)
