import pandas as pd

from regretlab.evidence.intervals import proportion, share
from regretlab.studies.proof_steps import counterexamples
from regretlab.studies.proof_steps.plan import Settings

KEYS = ["instance", "n"]


def tables(data: dict[str, pd.DataFrame], settings: Settings) -> dict[str, pd.DataFrame]:
    runs = data["trajectories"]
    values = runs.drop(columns=["replicate", "inside", "near"]).assign(
        alpha_summed=runs.alpha_summed.where(runs.inside)
    )
    by_quantity = values.melt(KEYS, var_name="quantity").dropna().groupby(["quantity", *KEYS]).value
    near = [
        {"instance": name, "n": n, **share(rows.near)._asdict()} for (name, n), rows in runs.groupby(KEYS)
    ]
    explored = data.get(
        "exploration", pd.DataFrame(columns=["instance", "floor", "form", "tau", "reached", "runs"])
    )
    shares = [proportion(row.reached, row.runs) for row in explored.itertuples()]
    return {
        "steps": by_quantity.agg(estimate="mean", low="min", high="max").reset_index(),
        "near": pd.DataFrame(near),
        "exploration": explored.join(pd.DataFrame(shares, columns=["estimate", "low", "high"])).assign(
            target=1 - settings.delta
        ),
        "tightness": data["tightness"],
        "jero": counterexamples.jero_table(),
        "example-4": counterexamples.example_4_table(),
        "digits": counterexamples.digits_table(),
    }
