"""How fast private pricing runs, and what our policies lose: this script prints Markdown tables.

Times are processor time on one core, the least of three runs. They include drawing customers and scoring
prices, and exclude compilation.
"""

import sys
import tracemalloc
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

from timer import seconds

from regretlab.catalogue.markets import POLICIES
from regretlab.evidence.intervals import mean
from regretlab.pipeline.origin import here
from regretlab.pricing.engines.step import BATCH
from regretlab.pricing.search import SearchPolicy
from regretlab.running.pricing import Experiment

PROJECT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(PROJECT / "tests/pricing"))  # the plain twins live with the tests
from awkward_markets import AWKWARD, RARE_SALES  # noqa: E402
from batched_twins import Central, Local, batched, private_doo  # noqa: E402
from search_twins import TWINS  # noqa: E402

MARKET, HORIZON = "linear-demand", 62_500
PLAIN_CUSTOMERS = 2000
SHORT, CUBES = 2 * BATCH, 16  # long enough to fill the engine's buffers
TARGET_RUNS, AWKWARD_RUNS = 100, 30
TARGETS = {  # mean percent regret by ε: design goals on the tuning market, which no theory predicts
    "batched-central": {10.0: 2.0, 1.0: 2.4, 0.1: 4.0},
    "batched-local": {10.0: 2.5, 1.0: 4.5},
    "private-doo": {10.0: 0.7, 1.0: 1.8},
}

Row = tuple[str, ...]


def run_seconds(experiment: Experiment) -> float:
    return seconds(partial(experiment.run, 0))


def peak_megabytes(experiment: Experiment) -> float:
    tracemalloc.start()
    experiment.run(0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def search_loop(experiment: Experiment) -> None:
    """A plain twin on the first customers of a run, with the grid of the whole horizon."""
    market, (customers, noise) = experiment.market(0), experiment.streams(0)
    twin = TWINS[experiment.policy.name](market.declared, HORIZON, lambda count: noise.laplace(size=count))
    for t, x in enumerate(market.customers(customers, PLAIN_CUSTOMERS)):
        price = twin.offer(t, x)
        twin.observe(t, x, price, market.demand.draw(x, price, customers.random()))


def batched_loop(experiment: Experiment) -> None:
    """The same for the twins that are generators."""
    market, (customers, noise) = experiment.market(0), experiment.streams(0)
    twin = {
        "batched-central": batched(market.declared, HORIZON, Central(1, noise)),
        "batched-local": batched(market.declared, HORIZON, Local(1, noise)),
        "private-doo": private_doo(market.declared, HORIZON, 1, True, noise),
        "private-greedy": private_doo(market.declared, HORIZON, 1, False, noise),
    }[experiment.policy.name]
    next(twin)
    for x in market.customers(customers, PLAIN_CUSTOMERS):
        twin.send(market.demand.draw(x, twin.send(x), customers.random()))


PLAIN_LOOPS = {
    **dict.fromkeys(TWINS, search_loop),
    **dict.fromkeys(["batched-central", "batched-local", "private-doo", "private-greedy"], batched_loop),
}


def speeds() -> Iterator[Row]:
    yield "policy", "customers/s", "plain NumPy loop", "speed-up"
    for name in POLICIES:
        experiment = Experiment(MARKET, name, HORIZON)
        speed = HORIZON / run_seconds(experiment)
        if name in PLAIN_LOOPS:
            plain = PLAIN_CUSTOMERS / seconds(partial(PLAIN_LOOPS[name], experiment))
            yield f"`{name}`", f"{speed:,.0f}", f"{plain:,.0f}", f"{speed / plain:,.0f}×"
        else:
            yield f"`{name}`", f"{speed:,.0f}", "", ""


def scaling() -> Iterator[Row]:
    yield "policy", f"seconds at {SHORT:,}", f"at {10 * SHORT:,}", "ratio", "peak MB, short", "long"
    for name, policy in POLICIES.items():
        grid = {"cubes": CUBES} if "cubes" in policy.settings.model_fields else {}
        pair = [Experiment(MARKET, name, horizon, **grid) for horizon in (SHORT, 10 * SHORT)]
        short, long = map(run_seconds, pair)
        memory = (f"{peak_megabytes(experiment):.1f}" for experiment in pair)
        label = f"`{name}`" + ("" if grid else " (no cubes; its own grid or series may grow with T)")
        yield label, f"{short:.3f}", f"{long:.3f}", f"{long / short:.1f}", *memory


def leaps() -> Iterator[Row]:
    yield "policy", "market", "T", "cubes", "seconds", "standard error from sampling cubes"
    for name in (name for name, policy in POLICIES.items() if isinstance(policy, SearchPolicy)):
        for market, power in (("purchase", 18), ("purchase", 34), ("hard", 18)):
            experiment = Experiment(market, name, 10**power, engine="leap", constants="theory")
            spent, outcome = run_seconds(experiment), experiment.run(0)
            cubes, error = experiment.leaper(0).cubes, outcome.sampling_error / outcome.regret
            yield (
                f"`{name}`",
                f"`{market}`",
                f"10^{power}",
                f"{cubes:,}",
                f"{spent:.3f}",
                f"{error:.1%}",
            )


def own_market() -> Iterator[Row]:
    yield "policy", "`examples/logit_market.py`, customers/s", "`purchase` with d = 2", "ratio"
    for name in ("quadrisection", "central"):
        own = HORIZON / run_seconds(Experiment(PROJECT / "examples/logit_market.py", name, HORIZON))
        built_in = HORIZON / run_seconds(Experiment("purchase", name, HORIZON, dimension=2))
        yield f"`{name}`", f"{own:,.0f}", f"{built_in:,.0f}", f"{own / built_in:.2f}"


def regrets() -> Iterator[Row]:
    yield "policy", "ε", "percent regret", "99.9% interval", "target"
    for name, targets in TARGETS.items():
        for epsilon, target in targets.items():
            experiment = Experiment(MARKET, name, HORIZON, epsilon=epsilon)
            lost = mean([experiment.run(0, "targets", run).percent_regret for run in range(TARGET_RUNS)])
            interval = f"{lost.low:.2f} to {lost.high:.2f}"
            yield f"`{name}`", f"{epsilon:g}", f"{lost.estimate:.2f}", interval, f"{target:g}"


def awkward() -> Iterator[Row]:
    ours = [*TARGETS, "private-greedy"]
    yield "case", *(f"`{name}`" for name in ours)
    for label, market in (AWKWARD | {"rare sales": RARE_SALES}).items():
        experiments = (Experiment(market, name, HORIZON) for name in ours)
        lost = (
            mean([e.run(0, label, run).percent_regret for run in range(AWKWARD_RUNS)]) for e in experiments
        )
        yield label, *(f"{each.estimate:.1f} ± {each.high - each.estimate:.1f}" for each in lost)


def show(title: str, rows: Iterable[Row]) -> None:
    header = next(rows := iter(rows))
    print(f"\n### {title}\n")
    for row in chain([header, ("---",) * len(header)], rows):
        print("| " + " | ".join(row) + " |", flush=True)


if __name__ == "__main__":
    print(f"Processor time on one core of {here().processor}, at ε = 1 unless given.")
    show(f"Step engine on `{MARKET}`, T = {HORIZON:,}", speeds())
    show(f"Ten times the customers, at {CUBES} cubes", scaling())
    show("One leap run at d = 1, with the theory's constants", leaps())
    show(f"A market from a file against its like, T = {HORIZON:,}", own_market())
    show(f"Regret against its targets on `{MARKET}`, T = {HORIZON:,}", regrets())
    show(f"Percent regret in awkward cases, T = {HORIZON:,}", awkward())
