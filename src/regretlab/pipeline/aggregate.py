"""From a study's shards to its tables and claims."""

import shutil

import pandas as pd

from regretlab.inputs import InputError
from regretlab.pipeline.finished import SHARDS, joined
from regretlab.pipeline.layout import Layout
from regretlab.pipeline.study import Study
from regretlab.pipeline.tables import CLAIM_KEY, tidy, write_table

CHANGED = "the sources of the study {} changed after this run began: run it again"


def aggregate(study: Study, scale: str, layout: Layout, fingerprint: str) -> None:
    """The fingerprint is the study's when the run began, under which the tables will be filed."""
    if study.fingerprint != fingerprint:
        raise InputError(CHANGED.format(study.name))
    summarise(study, gather(study, layout), scale, layout)


def summarise(study: Study, data: dict[str, pd.DataFrame], scale: str, layout: Layout) -> None:
    made = study.folder.function("tables")(data, study.settings)
    tables = {name: tidy(table, f"the table {name}") for name, table in made.items()}
    claims = pd.DataFrame(claim.row() for claim in study.folder.function("claims")(data, study.settings))
    if study.folder.analysis_code.edited():
        raise InputError(CHANGED.format(study.name))
    if claims.empty:
        raise InputError(f"the study {study.name} makes no claim")
    if (repeated := claims.duplicated(CLAIM_KEY)).any():
        raise InputError(f"claims share a key:\n{claims.loc[repeated, CLAIM_KEY].to_string()}")
    if unplanned := set(claims.figure) - {"", *study.plan.FIGURES}:
        raise InputError(f"claims name figures that are not in the plan: {unplanned}")

    folder = layout.table(study.name, "claims").parent
    shutil.rmtree(folder, ignore_errors=True)  # or a table that the study no longer makes would linger
    folder.mkdir(parents=True)
    tables["claims"] = claims.assign(study=study.name, scale=scale, seed=study.seed)
    tables[".figures"] = pd.DataFrame(study.plan.FIGURES.items(), columns=["figure", "question"])
    tables[SHARDS] = pd.DataFrame(_listing(study), columns=["function", "shard"])  # last: the study is whole
    for name, table in tables.items():
        write_table(table, layout.table(study.name, name))


def gather(study: Study, layout: Layout) -> dict[str, pd.DataFrame]:
    """The shards of each function as one table, in the plan's order, whatever order they finished in."""
    return joined(layout, study.name, _listing(study))


def _listing(study: Study) -> list[tuple[str, str]]:
    return [(task.function.__name__, name) for name, task in study.tasks.items()]
