"""Tables on disk, and the claims of several studies as one."""

import math
import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from regretlab.files import as_text, replacing
from regretlab.inputs import InputError
from regretlab.pipeline.layout import Layout

CLAIM_KEY = ["claim", "check", "instance", "form"]
OPTIONAL_TEXT = ["reason", "near_miss", "hypotheses", "departures", "figure"]
NAMES = ["instance", "market", "policy", "radius", "series"]  # columns that may name a user's file
A_VALUE = r"\s*(?i:[\d.]+(?:e[+-]?\d+)?|inf|infinity|nan|true|false)\s*"  # to a reader of CSV
MARK = re.compile(rf"^'(?=\s*[=+@-]|{A_VALUE}$)")


def tidy(table: object, maker: str) -> pd.DataFrame:
    """What a study's function returned, with any named index as columns, since no index is stored.

    Parquet has no integers past 64 bits, so a column that holds one becomes floats. Pick its rows with `==`,
    or by `float(horizon)`: to `isin` and to a dict, 10**30 is not 1e30.
    """
    if not isinstance(table, pd.DataFrame):
        raise InputError(f"{maker} must be a pandas DataFrame, but is of type {type(table).__name__}")
    named = [name for name in table.index.names if name is not None and name not in table.columns]
    flat = table.reset_index(named) if named else table
    return flat.astype({name: float for name, column in flat.items() if _has_huge_integers(column)})


def _has_huge_integers(column: pd.Series) -> bool:
    is_numeric = pd.api.types.infer_dtype(column) in ("integer", "mixed-integer-float", "integer-na")
    return is_numeric and any(abs(number) >= 2**63 for number in column.dropna().agg(["min", "max"]).tolist())


def write_table(table: pd.DataFrame, file: Path) -> None:
    """CSV with eight significant digits, which hides the last bits in which processors differ."""
    text = table.select_dtypes(exclude=["number", "bool"])
    safe = table.assign(**{column: text[column].map(as_text) for column in text})
    safe = safe.assign(**{column: safe[column].map(_as_name) for column in NAMES if column in text})
    with replacing(file) as scratch:
        safe.to_csv(scratch, index=False, float_format="%.8g")


def _as_name(cell: object) -> object:
    """So that the model in 007.py is not read back as the number 7."""
    return f"'{cell}" if isinstance(cell, str) and re.fullmatch(A_VALUE, cell) else cell


def read_table(file: Path, dtype: type | None = None) -> pd.DataFrame:
    """Text comes back as it was, without the apostrophe that keeps it text in the file."""
    table = pd.read_csv(file, dtype=dtype, keep_default_na=False, na_values=[""])
    text = table.select_dtypes(exclude=["number", "bool"])
    return table.assign(**{column: text[column].map(_unmarked) for column in text})


def _unmarked(cell: object) -> object:
    return MARK.sub("", cell) if isinstance(cell, str) else cell


def read_claims(file: Path) -> pd.DataFrame:
    """Empty text is "", and so is a column that the table's release did not have."""
    claims = read_table(file)
    text = {name: claims[name].astype(object).fillna("") if name in claims else "" for name in OPTIONAL_TEXT}
    return claims.assign(**text, erratum=claims.get("erratum", math.nan))


def merged_claims(layout: Layout, studies: Iterable[str]) -> pd.DataFrame:
    """The studies' claims, sorted by key, with theorem-2 before theorem-10."""
    claims = pd.concat(read_claims(layout.table(study, "claims")) for study in studies)
    if (repeated := claims.duplicated(CLAIM_KEY, keep=False)).any():
        raise ValueError(f"studies share a claim:\n{claims.loc[repeated, ['study', *CLAIM_KEY]].to_string()}")
    return claims.sort_values(CLAIM_KEY, key=_padded, ignore_index=True)


def _padded(column: pd.Series) -> pd.Series:
    return column.astype(str).str.replace(r"\d+", lambda digits: digits[0].zfill(20), regex=True)
