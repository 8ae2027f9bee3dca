"""What the cells of a column mean: numbers as people write them, yes or no, or labels.

Each function takes the distinct cells of one column, indexed by the row in which each first appears.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from regretlab.inputs import InputError

NO_VALUE = ["na", "n/a", "#n/a", "nan", "null", "none"]  # not among labels, where NA may be a region
YES = ["yes", "y", "true", "t", "ja", "wahr", "oui", "vrai", "sí", "verdadero"]
NO = ["no", "n", "false", "f", "nein", "falsch", "non", "faux", "falso"]
MOST_LEVELS = 60
LARGEST = 1e100  # squares must not overflow

_UNIT = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺%]|USD|EUR|GBP|CHF|CAD|AUD|JPY|INR|kr|zł)"
_SPACE = "[ \u00a0\u202f\u2009]"
_GAP = f"{_SPACE}|['’]"
_DRESSED = "[^0-9.,eE+-]"  # found in any cell with a unit, a gap or an unusual minus
_AMBIGUOUS = "is ambiguous: say which mark starts the decimals with --decimal point or --decimal comma"
_OR_LABELS = ", or name the column in --categories if it holds labels"


def _pattern(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?:[{thousands} ][0-9]{{2,3}})*[{thousands} ][0-9]{{3}}"
    return rf"[+-]?(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"


class Numerals(NamedTuple):
    """A column's cells, bare of units, and which are numbers under each decimal mark."""

    cells: pd.Series
    bare: pd.Series
    fits: dict[str, pd.Series]

    @property
    def numeric(self) -> pd.Series:
        return self.fits["point"] | self.fits["comma"]

    def evident_mark(self) -> str | None:
        """The mark that more cells fit. 1.5 and 1.234,5 tell; 1.234 and 12 fit both."""
        point, comma = self.fits["point"].sum(), self.fits["comma"].sum()
        if self.fits["point"].equals(self.fits["comma"]):
            return None
        return "point" if point >= comma else "comma"


def numerals(cells: pd.Series) -> Numerals:
    bare = where_found(cells, _DRESSED, _undressed)
    patterns = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
    return Numerals(cells, bare, {mark: bare.str.fullmatch(form) for mark, form in patterns.items()})


def _undressed(cells: pd.Series) -> pd.Series:
    bare = cells.str.replace(_GAP, " ", regex=True).str.replace("−", "-")
    bare = bare.str.replace(r"^\((.*)\)$", r"-\1", regex=True)  # an accountant's minus
    return bare.str.replace(rf"^([+-]?) *{_UNIT} *| *{_UNIT}$", r"\1", regex=True).str.strip()


def where_found(cells: pd.Series, pattern: str, change: Callable[[pd.Series], pd.Series]) -> pd.Series:
    """Change only the cells that hold the pattern, since finding is far cheaper than replacing."""
    found = cells.str.contains(pattern)
    return cells.mask(found, change(cells[found])) if found.any() else cells


def numbers(column: Numerals, mark: str | None, may_be_labels: bool = False) -> pd.Series:
    """With no decimal mark, a cell that the two marks would read differently is refused."""
    cells, bare = column.cells, column.bare
    refuse(cells, ~column.numeric, f"is not a number: correct it or empty it{_OR_LABELS * may_be_labels}")
    if mark is None:
        refuse(cells, bare.str.contains("[.,]"), _AMBIGUOUS)
    else:
        refuse(
            cells, ~column.fits[mark], f"is not a number with a decimal {mark}: correct it, or set --decimal"
        )
    if bare is not cells:
        _one_unit(cells)
    thousands = "[. ]" if mark == "comma" else "[, ]"
    plain = where_found(bare, thousands, lambda grouped: grouped.str.replace(thousands, "", regex=True))
    values = (
        (plain.str.replace(",", ".") if mark == "comma" else plain).astype("float64[pyarrow]").astype(float)
    )
    refuse(cells, values.abs() > LARGEST, "is too large")
    return values


def _one_unit(cells: pd.Series) -> None:
    """Euros among dollars, or 0.05 among percentages, would be read on the wrong scale."""
    units = cells.str.replace(rf"(?:[eE][+-]?[0-9]+|[0-9.,()+−-]|{_GAP})+", "", regex=True)
    stated = units if (units == "%").any() else units[units != ""]
    if stated.nunique() > 1:
        usual = stated.mode().iloc[0]
        example = cells[units == usual].iloc[0]
        refuse(cells[stated.index], stated != usual, f"is not in the unit of {example!r}: use one unit")


def answers(cells: pd.Series) -> pd.Series:
    """The cells with 1 and 0 in place of yes and no."""
    for words, digit in ((YES, "1"), (NO, "0")):
        if (found := says(cells, words)).any():
            cells = cells.mask(found, digit)
    return cells


def says(cells: pd.Series, words: list[str]) -> pd.Series:
    return cells.str.fullmatch(f"(?:{'|'.join(words)})", case=False)


def labels(cells: pd.Series) -> pd.Series:
    """Labels that differ only in case, width or spacing are one, spelt as it first appears."""
    tidy = cells.str.normalize("NFC").str.replace(f"(?:[\\s\\x00]|{_SPACE})+", " ", regex=True).str.strip()
    return tidy.groupby(tidy.str.normalize("NFKC").str.casefold()).transform("first")


def are_labels(column: pd.Series) -> bool:
    return isinstance(column.dtype, pd.CategoricalDtype)


def refuse(cells: pd.Series, bad: pd.Series, problem: str) -> None:
    """Name the first bad cell, if there is one."""
    if np.any(bad):
        row = bad.idxmax()
        raise InputError(f"row {row}, column {cells.name!r}: {str(cells[row])[:40]!r} {problem}")
