"""A log of offers as typed columns: the same table, however the file was saved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from regretlab.extras.saleslog.cells import (
    MOST_LEVELS,
    NO_VALUE,
    Numerals,
    answers,
    are_labels,
    labels,
    numbers,
    numerals,
    refuse,
    says,
)
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.table import Cells, Source, read_cells
from regretlab.inputs import InputError

BLANK = "(blank)"
RAGGED = 0.05  # more short rows than this share are a habit of the program that saved the file
MOST_TRIALS = 10**9 - 1  # in a row, for NumPy to deal them into folds


@dataclass(frozen=True)
class Log:
    offers: pd.DataFrame  # the complete rows, by row number: floats, categories, and kept text
    skipped: pd.Index  # the numbers of the rows left out
    empty_cells: dict[str, int]  # by column
    amounts: pd.Series | None  # of `sold`, where it holds quantities
    notes: list[str]


def read_log(
    source: Source, options: Options, keep: Sequence[str] = (), like: pd.DataFrame | None = None
) -> Log:
    """`keep` names further columns to carry along as text, such as a customer's number.

    With `like`, a log's offers, the source holds only features, and each is read as it was in that log.
    """
    needed = options.columns if like is None else options.all_features
    table = read_cells(source, list(dict.fromkeys([*needed, *keep])), options.encoding)
    text, table = table.text, table._replace(text=None)
    for name in {*options.blanks, *([options.sold] if options.sale else [])} & set(needed):
        text[name] = text[name].replace("", "0" if name == options.sold and not options.sale else BLANK)
    empty = (text[needed] == "").astype(bool)
    filled = ~empty.any(axis=1)
    short = text.index[filled].intersection(table.short)
    filled[short] = ragged = len(short) > max(1, RAGGED * len(text))
    offers = text if filled.all() else text[filled]
    del text
    notes = [*_short_rows(short, ragged), *(_no_sales(offers[options.sold], options) if like is None else ())]
    distinct = {name: _factorize(offers, name) for name in needed}
    for name, meanings in _meanings(distinct, options, table, like).items():
        offers[name] = meanings.reindex(distinct.pop(name).index).array.take(offers[name])
    if options.trials in needed:
        sold, trials = offers[options.sold], offers[options.trials]
        refuse(sold, sold > trials, f"is more than the row's {options.trials!r}: correct it or empty it")
        offers[options.trials] = trials.where(trials > 0)
    empty.loc[offers.index] = offers[needed].isna()
    empty_cells = {name: int(count) for name, count in empty.sum().items() if count}
    offers = offers.dropna(subset=needed)
    if empty_cells:
        note = _empty_rows(empty.index[empty.any(axis=1)], empty_cells, options)
        helps = like is None and any(_may_mean_blank(offers[name], options) for name in empty_cells)
        notes.insert(
            0, _hinted(note, helps, "If a blank is a label or means no sale, name its column in --blanks.")
        )
    if offers.empty:
        raise InputError(" ".join(["no row is complete.", *notes]))
    amounts = offers[options.sold] if options.quantities and like is None else None
    if amounts is not None:
        offers[options.sold] = (amounts > 0).astype(float)
    for name in offers.select_dtypes("category") if like is None else ():
        offers[name] = offers[name].cat.remove_unused_categories()
    pa.default_memory_pool().release_unused()  # the text's memory, which the fit needs
    return Log(offers, empty.index.difference(offers.index), empty_cells, amounts, notes)


def _factorize(offers: pd.DataFrame, name: str) -> pd.Series:
    """Put codes in place of a column's text, and return its distinct cells by the row of their first use."""
    codes, cells = offers[name].factorize()  # in order of first appearance
    first = np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
    offers[name] = codes.astype(np.int32)
    pa.default_memory_pool().release_unused()
    return pd.Series(cells.array, offers.index[first], name=name)


def _empty_rows(rows: pd.Index, cells: dict[str, int], options: Options) -> str:
    counts = ", ".join(f"{count:,} in {name!r}" for name, count in cells.items())
    kind = "empty cells or no trials" if options.trials in cells else "empty cells"
    return f"Rows left out for {kind}: {len(rows):,} ({counts}). The first is row {rows[0]}."


def _hinted(note: str, helps: bool, hint: str) -> str:
    return f"{note} {hint}" if helps else note


def _may_mean_blank(column: pd.Series, options: Options) -> bool:
    """--blanks would make a label of each value, which is no help for a number such as an age."""
    is_feature = column.name in options.all_features
    return column.name == options.sold or (is_feature and (are_labels(column) or column.nunique() <= 2))


def _short_rows(rows: pd.Index, ragged: bool) -> Iterator[str]:
    if len(rows):
        fate = "read as ending in blanks" if ragged else "left out, as their cells may have shifted"
        named = ", ".join(f"row {row}" for row in rows[:3])
        yield f"{len(rows):,} of the rows, such as {named}, had fewer cells than the header, and were {fate}."


def _no_sales(cells: pd.Series, options: Options) -> Iterator[str]:
    """--sale takes any other value for no sale, so a slip such as "Wonn" must be shown."""
    if options.sale and len(cells):
        counts, sales = cells.value_counts(), _spellings(pd.Series(options.sale))
        found = _spellings(counts.index.to_series())
        others = counts[~found.isin(sales)]
        listed = ", ".join(f"{value[:40]!r} ({count:,})" for value, count in others.head(10).items())
        for j in np.flatnonzero(~sales.isin(found)):
            raise InputError(
                f"--sale {options.sale[j]!r} is not a value of {options.sold!r}, which has {listed}"
            )
        yield f"Counted as no sale: {listed or 'nothing'}{', …' * (len(others) > 10)}."


def _spellings(cells: pd.Series) -> pd.Series:
    return labels(cells).str.casefold().str.replace(r"[.,]0+$", "", regex=True)


def _meanings(
    distinct: dict[str, pd.Series], options: Options, table: Cells, like: pd.DataFrame | None
) -> dict[str, pd.Series]:
    """The value of each distinct cell. One that says it has no value, such as NA, is left out."""
    meanings, numeric = {}, {}
    for name, cells in distinct.items():
        if name not in options.roles:  # it only names the clusters
            meanings[name] = labels(cells)
        elif name == options.sold and options.sale:
            meanings[name] = _spellings(cells).isin(_spellings(pd.Series(options.sale))).astype(float)
        elif like is not None and are_labels(like[name]):
            meanings[name] = _known_categories(cells, like[name].dtype)
        else:
            column = numerals(cells)
            is_feature = name in options.all_features
            if not column.numeric.all():
                valued = cells[~says(cells, NO_VALUE)]
                worded = answers(valued)
                is_flag = _are_answers(worded) if like is None else like[name].isin([0, 1]).all()
                column = numerals(worded if name == options.sold or (is_feature and is_flag) else valued)
            are_words = like is None and (name in table.categorical or _are_words(column))
            if name in options.labelled or (is_feature and are_words):
                meanings[name] = _categories(cells)
            else:
                numeric[name] = column
    written = {name: column for name, column in numeric.items() if name not in table.typed}
    marks = _decimal_marks(written, options.decimal, table.separator)
    for name, column in numeric.items():
        mark = marks.get(name, "point")
        if name == options.sold and not options.trials:
            meanings[name] = _sales(column, mark, options.quantities)
            continue
        values = meanings[name] = numbers(column, mark, name in options.all_features and like is None)
        if name == options.price:
            refuse(column.cells, values < 0, "is a negative price: correct it or empty it")
        elif name in (options.sold, options.trials):
            refuse(column.cells, (values % 1 != 0) | ~values.between(0, MOST_TRIALS), _NO_COUNT)
    return meanings


def _are_answers(worded: pd.Series) -> bool:
    """Both answers appear, and outnumber the other spellings. F beside M is a label."""
    known = worded[worded.isin(["0", "1"])]
    return known.nunique() == 2 and 2 * len(known) > len(worded)


def _are_words(column: Numerals) -> bool:
    """If even half of the distinct cells are numbers, the rest are taken for mistakes."""
    return 2 * column.numeric.sum() < len(column.cells)


def _categories(cells: pd.Series) -> pd.Series:
    levels = labels(cells)
    if levels.nunique() > MOST_LEVELS:
        raise InputError(
            f"the column {cells.name!r} holds {levels.nunique():,} different labels, such as"
            f" {cells.iloc[0][:40]!r}, and the limit is {MOST_LEVELS}: group them, or leave the column out"
        )
    return levels.astype(pd.CategoricalDtype(sorted(levels.unique(), key=str.casefold)))


def _known_categories(cells: pd.Series, kind: pd.CategoricalDtype) -> pd.Series:
    known = pd.Series(kind.categories, dtype=cells.dtype)
    levels = labels(pd.concat([known, cells], ignore_index=True)).iloc[len(known) :].set_axis(cells.index)
    refuse(
        cells,
        ~levels.isin(known),
        f"is none of the log's labels, {known.head(10).tolist()}: correct it or empty it",
    )
    return levels.astype(kind)


def _decimal_marks(columns: dict[str, Numerals], given: str | None, separator: str) -> dict[str, str | None]:
    """The user's choice, or the column's own evidence, or that of the other columns if they agree.

    With no evidence at all, 1.234 in a comma-separated file is what it is in any plain CSV file.
    """
    own = {name: given or column.evident_mark() for name, column in columns.items()}
    seen = set(own.values()) - {None}
    if not seen and separator == "," and not any(c.bare.str.contains(",").any() for c in columns.values()):
        seen = {"point"}
    shared = seen.pop() if len(seen) == 1 else None
    return {name: mark or shared for name, mark in own.items()}


_NO_ANSWER = "is not 1 or 0, yes or no, TRUE or FALSE: correct it"
_NO_COUNT = "is not a count, a whole number below a billion: correct it or empty it"
_OR_SALE = ", or name the value that means a sale with --sale"
_OR_COUNTS = (
    ". If a row totals many offers, such as a day's visitors, name the column that counts them in --trials."
    " If it is one customer's amount, pass --quantities. If it is a code, name that of a sale with --sale"
)


def _sales(column: Numerals, mark: str | None, quantities: bool) -> pd.Series:
    refuse(column.cells, ~column.numeric, f"{_NO_ANSWER} or empty it{_OR_SALE}")
    amounts = numbers(column, mark)
    refuse(column.cells, amounts < 0, f"is a negative sale: correct it or empty it{_OR_SALE}")
    if not quantities:
        refuse(column.cells, ~amounts.isin([0, 1]), _NO_ANSWER + _OR_COUNTS)
    return amounts
