"""Private policies, and their placebos, in the market built from a log."""

from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from regretlab.pricing.experiment import Experiment
from regretlab.saleslog.fit import fit_log
from regretlab.saleslog.options import Options
from regretlab.saleslog.reading import read_log
from regretlab.studies.sales.market import market_of


def selling(
    seed: int,
    log: Path,
    options: dict[str, Any],
    epsilon: float,
    policies: list[str],
    customers: list[int],
    replicates: range,
) -> pd.DataFrame:
    """`loss` is the percentage of the best revenue that a run gives up."""
    chosen = Options(**options)
    market = market_of(fit_log(read_log(log, chosen).offers, chosen))
    rows = []
    for policy, horizon, placebo in product(policies, customers, (False, True)):
        experiment = Experiment(market, policy, horizon, epsilon=epsilon, placebo=placebo)
        for run in replicates:
            loss = experiment.run(seed, "sales", horizon, run).percent_regret
            rows.append((policy, epsilon, horizon, placebo, run, loss))
    return pd.DataFrame(rows, columns=["policy", "epsilon", "customers", "placebo", "replicate", "loss"])
