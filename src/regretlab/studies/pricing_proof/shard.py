"""Leap-engine runs of CPPQ with the theory's constants. Each replicate is one cube, picked at random."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from regretlab.pricing.experiment import Experiment
from regretlab.pricing.leap import CubeRun
from regretlab.pricing.policies import central
from regretlab.pricing.search import Margins, margins
from regretlab.studies.pricing_proof import lemmas
from regretlab.studies.pricing_proof.cases import Case, Customers

SOUND, CONTROL = "sound", "control"
THEORY = {"engine": "leap", "constants": "theory"}
MISSTATED = 0.99  # of the cube's true share of customers, and of its demand at price 0
CONTROL_EVERY = 20  # a control fails in nearly every cube, so few are needed


def _start_loud(*arguments: Any, **options: Any) -> central.State:
    """CPPQ with each node's noise as large as Lemma EC.1's bound on their sum."""
    state = central.start(*arguments, **options)
    scale = lemmas.noise_bound(state.margins)
    return state._replace(trees=tuple(tree._replace(scale=scale) for tree in state.trees))


def _start_hasty(*arguments: Any, **options: Any) -> central.State:
    """CPPQ that cuts on any difference, however small."""
    return central.start(*arguments, **options)._replace(margins=Margins(0.0, 0.0, 0.0))


LOUD, HASTY = (replace(central.POLICY, start=start) for start in (_start_loud, _start_hasty))


def cube_runs(experiment: Experiment, seed: int, name: str, replicates: Any) -> Iterator[CubeRun]:
    leaper = experiment.leaper(seed)
    for replicate in replicates:
        customers, noise = experiment.streams(seed, "pricing-proof", name, replicate)
        yield leaper.run_cube(int(customers.integers(leaper.cubes)), customers, noise)


def case_runs(seed: int, case: Case, epsilon: float, policy: Any, replicates: Any) -> Iterator[CubeRun]:
    experiment = Experiment(case.market(), policy, case.horizon, **THEORY, cubes=case.cubes, epsilon=epsilon)
    return cube_runs(experiment, seed, case.label, replicates)


def steps(seed: int, case: dict[str, Any], epsilon: float, replicates: range) -> pd.DataFrame:
    """The worst ratio of each inequality, a row for each cube, and the same where it is broken on purpose."""
    shop = Case(**case)
    theory, densest = margins(shop.horizon, "theory", epsilon), shop.density_bound / shop.cubes
    runs = partial(case_runs, seed, shop, epsilon)

    def ratios(sampled: CubeRun, noisy: CubeRun, searched: CubeRun) -> dict[str, float]:
        search = searched.state.search
        return (
            lemmas.sampling_ratios(sampled.trace, sampled.cube, densest, theory)
            | lemmas.noise_ratios(noisy.trace, noisy.cube, theory)
            | lemmas.search_ratios(
                searched.trace, search, searched.cube, shop.curvature, shop.horizon, theory
            )
        )

    rows = [ratios(run, run, run) for run in runs("central", replicates)]
    few = [replicate for replicate in replicates if replicate % CONTROL_EVERY == 0]
    broken = zip(
        map(_misstated, runs("central", few)),
        runs(LOUD, few),
        runs(HASTY, few),
        strict=True,
    )
    table = pd.DataFrame(rows + [ratios(*three) for three in broken])
    return table.assign(
        arm=[SOUND] * len(rows) + [CONTROL] * len(few), replicate=[*replicates, *few], case=shop.label
    )


def _misstated(run: CubeRun) -> CubeRun:
    cube = run.cube
    return run._replace(cube=cube._replace(mass=MISSTATED * cube.mass, intercept=MISSTATED * cube.intercept))


def split(
    seed: int,
    markets: list[dict[str, Any]],
    grids: list[int],
    horizon: int,
    epsilon: float,
    replicates: range,
) -> pd.DataFrame:
    """EC.17's three terms, as J times those of one cube. Privacy is CPPQ's excess over `quadrisection`."""
    rows = []
    for market in markets:
        label = Customers(**market).label
        for cubes in grids:
            settings = {**THEORY, "cubes": cubes, "epsilon": epsilon, **market}
            plain, private = (
                cube_runs(
                    Experiment("purchase", name, horizon, **settings), seed, f"{label} {cubes}", replicates
                )
                for name in ("quadrisection", "central")
            )
            for replicate, first, second in zip(replicates, plain, private, strict=True):
                parts = np.array([first.within, second.within - first.within, first.discretisation])
                rows.append((label, cubes, replicate, *(cubes * parts)))
    return pd.DataFrame(
        rows, columns=["market", "cubes", "replicate", "learning", "privacy", "discretisation"]
    )


def narrowing(seed: int, case: dict[str, Any], epsilon: float) -> pd.DataFrame:
    """One cube's interval at the start of each epoch."""
    shop = Case(**case)
    (run,) = case_runs(seed, shop, epsilon, "central", [0])
    epochs, first = np.unique(run.trace.cuts, return_index=True)
    prices = pd.DataFrame(lemmas.prices_of(run.trace.intervals[first])[:, [0, 3, 4]])
    return prices.set_axis(["lowest", "fourth", "highest"], axis=1).assign(
        epoch=epochs + 1, rounds=run.trace.rounds[first], best=lemmas.best_price(run.cube), case=shop.label
    )
