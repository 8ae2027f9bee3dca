"""The data of a finished study: the shards that its tables were made from, and no others."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from regretlab.inputs import InputError, unknown
from regretlab.pipeline import shards
from regretlab.pipeline.layout import Layout, study_name
from regretlab.pipeline.tables import read_table

SHARDS = ".shards"  # the table that lists them, in the plan's order


def load_study(study: str | Path, outdir: str | Path = ".") -> dict[str, pd.DataFrame]:
    """What the study's analysis was given when it last finished in `outdir`: a table for each kind of task.

    `study` is a name or a study's folder. Shards of earlier settings, seeds or code are left out.
    docs/study-data.md lists the tables and their columns.
    """
    layout, name = Layout(Path(outdir).expanduser()), study_name(Path(study).resolve())
    if not (listing := layout.table(name, SHARDS)).is_file():
        others = sorted(file.parent.name for file in listing.parents[1].glob(f"*/{listing.name}"))
        if others and not listing.parent.is_dir():
            raise unknown("finished study", study, others)
        raise InputError(
            f"{layout.results} has no list of the shards of {name}: set outdir to the folder that holds "
            "results/, or run the study there to its end"
        )
    return joined(layout, name, read_table(listing).astype(str).itertuples(index=False))


def joined(layout: Layout, study: str, listing: Iterable[tuple[str, str]]) -> dict[str, pd.DataFrame]:
    """From pairs of a function's name and a shard's."""
    parts = defaultdict(list)
    for function, name in listing:
        if not (file := layout.shard(study, name)).is_file():
            raise InputError(f"the shard {file} is missing: run the study again")
        parts[function].append(shards.read(file))
    return {function: pd.concat(tables, ignore_index=True) for function, tables in parts.items()}
