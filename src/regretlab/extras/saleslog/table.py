"""From a file or a DataFrame to the text of the wanted columns, by row number as a spreadsheet shows it."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from regretlab.extras.saleslog.cells import are_labels
from regretlab.inputs import InputError

MOST_BYTES = 500 * 10**6
MOST_EXCEL_BYTES = 20 * 10**6  # a workbook is packed, and slow to read
MOST_ROWS = 2 * 10**6
MOST_CELLS = 25 * 10**6  # rows × columns, both as read and as fitted
HEADER_WITHIN = 100  # lines
SEPARATORS = ",;\t|"
BLOCK = 20_000  # rows held as Python strings at a time
Source: TypeAlias = pd.DataFrame | Path | str


class Header(NamedTuple):
    row: int
    separator: str  # empty unless the file is text
    names: list[str]


class Cells(NamedTuple):
    text: pd.DataFrame
    separator: str = ","
    short: Sequence[int] = ()  # the rows with fewer cells than the header
    typed: Sequence[str] = ()  # the columns that were stored as numbers, and so have a decimal point
    categorical: Sequence[str] = ()  # those stored as categories, which are labels even if they are numbers


def read_cells(source: Source, wanted: list[str], encoding: str) -> Cells:
    """The columns take the names in `wanted`. Blank rows, and all above the header, are passed over."""
    if isinstance(source, pd.DataFrame):
        cells = _from_frame(source, wanted, first=0)
    elif isinstance(source, Path | str):
        cells = _from_file(Path(source), wanted, encoding)
    else:
        raise InputError(f"expected a pandas DataFrame or a file's name, and got a {type(source).__name__}")
    if cells.text.empty:
        raise InputError("the table has no rows below its header")
    return cells


def _from_file(file: Path, wanted: list[str], encoding: str) -> Cells:
    ending = file.suffix.lower()
    if not file.is_file():
        raise InputError(f"there is no file {file}")
    if ending in (".xls", ".xlsb", ".xlsm", ".ods", ".numbers", ".zip"):
        raise InputError(f"cannot read a {ending} file: save it as .xlsx or .csv")
    _check_bytes(file, file.stat().st_size, MOST_EXCEL_BYTES if ending == ".xlsx" else MOST_BYTES)
    if reader := {".xlsx": _from_excel, ".parquet": _from_parquet, ".dta": _from_stata}.get(ending):
        try:
            return reader(file, wanted)
        except InputError:
            raise
        except Exception as error:  # on a damaged file, each reader fails in ways of its own
            raise InputError(f"cannot read {file} as a {ending} file: {error}") from None
    try:
        return _from_text(file, wanted, encoding)
    except UnicodeError:
        raise InputError(
            f"{file} is not {encoding.removesuffix('-sig')} text: save it as CSV UTF-8, or name its encoding"
            " with --encoding (Excel writes cp1252 for CSV and utf-16 for Unicode text)"
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {file}: {getattr(error, 'strerror', None) or error}") from None


def _from_text(file: Path, wanted: list[str], encoding: str) -> Cells:
    packed = file.suffix.lower() == ".gz"
    raw = gzip.GzipFile(file) if packed else file.open("rb")
    with io.TextIOWrapper(raw, encoding, newline="") as lines:
        _check_bytes(file, raw.seek(MOST_BYTES + 1) if packed else 0, MOST_BYTES)  # it stops at the end
        lines.seek(0)
        header = _find_header(_splits(list(islice(lines, HEADER_WITHIN))), wanted)
        lines.seek(0)
        _check_length(sum(1 for _ in islice(lines, header.row, header.row + MOST_ROWS + 1)), wanted)
        lines.seek(0)
        short: list[int] = []
        parts = _blocks(lines, header, _places(header, wanted), short)
        blocks = [_frame(numbers, cells, wanted) for numbers, cells in parts if numbers]
    return Cells(pd.concat(blocks) if blocks else pd.DataFrame(), header.separator, short)


def _from_excel(file: Path, wanted: list[str]) -> Cells:
    sheet = pd.read_excel(
        file, engine="openpyxl", header=None, dtype=object, keep_default_na=False, na_values=[""]
    )
    top = sheet.head(HEADER_WITHIN).fillna("").to_numpy()
    header = _find_header([Header(n, "", _names(row)) for n, row in enumerate(top, 1)], wanted)
    below = sheet[header.row :].dropna(how="all").infer_objects()
    return _picked(below.set_axis(below.index + 1), header, wanted)


def _from_parquet(file: Path, wanted: list[str]) -> Cells:
    stored = pyarrow.parquet.ParquetFile(file)
    _check_length(stored.metadata.num_rows, wanted)
    return _from_frame(pd.read_parquet(file, columns=_spelt(stored.schema_arrow.names, wanted)), wanted)


def _from_stata(file: Path, wanted: list[str]) -> Cells:
    with pd.read_stata(file, iterator=True) as stored:
        columns = _spelt(list(stored.variable_labels()), wanted)
        return _from_frame(stored.read(MOST_ROWS + 1, columns=columns), wanted)


def _spelt(names: list[str], wanted: list[str]) -> list[str]:
    return [names[place] for place in _places(Header(1, "", names), wanted)]


def _from_frame(frame: pd.DataFrame, wanted: list[str], first: int = 2) -> Cells:
    """A named index counts among the columns."""
    levels = list(frame.index.names)
    frame = frame.reset_index(
        [name for name in levels if name and name not in frame and levels.count(name) == 1]
    )
    header = Header(first - 1, "", _names(frame.columns))
    return _picked(frame.set_axis(np.arange(len(frame)) + first), header, wanted)


def _picked(frame: pd.DataFrame, header: Header, wanted: list[str]) -> Cells:
    """Typed cells become text too, so that they mean just what they would in a CSV file."""
    _check_length(len(frame), wanted)
    columns = {
        name: _plain(frame.iloc[:, j]) for name, j in zip(wanted, _places(header, wanted), strict=True)
    }
    typed = [name for name, column in columns.items() if pd.api.types.is_numeric_dtype(column)]
    categorical = [name for name, column in columns.items() if _is_coded(column)]
    for name in typed:  # 7.0 is written as 7, and a float32 with the digits that were typed
        written = pa.array(columns[name].convert_dtypes()).cast("large_string")
        columns[name] = pd.Series(pd.arrays.ArrowStringArray(written), frame.index)
    text = {name: column.astype("string[pyarrow]").fillna("").str.strip() for name, column in columns.items()}
    return Cells(pd.DataFrame(text), typed=typed, categorical=categorical)


def _plain(column: pd.Series) -> pd.Series:
    """Dense. Among cells of text, a stored 1.234 gains a zero, so that it cannot be read as thousands."""
    if isinstance(column.dtype, pd.SparseDtype):
        return column.sparse.to_dense()
    if column.dtype != object:
        return column
    return column.map(
        lambda cell: f"{cell}0" if isinstance(cell, float) and f"{cell}"[-4:-3] == "." else cell
    )


def _is_coded(column: pd.Series) -> bool:
    """Stata's numbers with a label on only some values come as mixed categories, and are not codes."""
    return are_labels(column) and not column.cat.categories.inferred_type.startswith("mixed")


def _check_bytes(file: Path, size: int, most: int) -> None:
    if size > most:
        advice = "save it as CSV" if most < MOST_BYTES else "use a random sample of rows"
        raise InputError(f"{file} is over the limit of {most // 10**6} MB: {advice}")


def _check_length(lines: int, wanted: list[str]) -> None:
    if lines > (most := min(MOST_ROWS, MOST_CELLS // len(wanted))):
        raise InputError(
            f"the log is over the limit of {most:,} lines, with {len(wanted)} columns in use: use a random"
            " sample"
        )


def _names(cells: Iterable[object]) -> list[str]:
    return [str(cell).strip() for cell in cells]


def _key(name: str) -> str:
    return re.sub(r"[\s_\ufeff-]", "", name).casefold()


def _splits(top: list[str]) -> list[Header]:
    candidates = []
    for separator in SEPARATORS:
        with suppress(csv.Error):  # a wrong separator can make a mess of the quotes
            for number, row in enumerate(csv.reader(top, delimiter=separator, skipinitialspace=True), 1):
                candidates.append(Header(number, separator, _names(row)))
    return candidates


def _find_header(candidates: list[Header], wanted: list[str]) -> Header:
    """The row and separator that give most of the wanted names; failing that, the first widest row."""
    if not any(any(header.names) for header in candidates):
        raise InputError(f"the log has no header in its first {HEADER_WITHIN} lines")
    keys = set(map(_key, wanted))
    return max(candidates, key=lambda h: (len(keys & set(map(_key, h.names))), sum(map(bool, h.names))))


def _places(header: Header, wanted: list[str]) -> list[int]:
    places: list[int] = []
    for name in wanted:
        exact = [i for i, found in enumerate(header.names) if found == name]
        matches = exact or [i for i, found in enumerate(header.names) if _key(found) == _key(name)]
        if not matches:
            raise _no_column(name, header)
        if len(matches) > 1:
            raise InputError(f"the header has {len(matches)} columns named {name!r}: rename the others")
        if matches[0] in places:
            raise InputError(f"the column {name!r} is asked for twice: give it one role, and one spelling")
        places += matches
    return places


def _no_column(name: str, header: Header) -> InputError:
    guess = get_close_matches(name, header.names, n=1)
    hint = f" (did you mean {guess[0]!r}?)" if guess else ""
    found = ", ".join(repr(other[:40]) for other in header.names[:30])
    if not header.separator:
        return InputError(f"no column {name!r}{hint} among {found}. Of a workbook, the first sheet is read")
    return InputError(
        f"no column {name!r}{hint}: row {header.row} has {found}. The log needs a header, with commas,"
        " semicolons, tabs or bars between its names; if they look garbled, set --encoding"
    )


def _blocks(
    lines: Iterable[str], header: Header, places: list[int], short: list[int]
) -> Iterator[tuple[list[int], list[str]]]:
    """Row numbers, and the rows' cells in one flat list, which the garbage collector need not walk."""
    numbers: list[int] = []
    cells: list[str] = []
    width, named = len(header.names), max(j + 1 for j, name in enumerate(header.names) if name)
    pick = itemgetter(*places) if len(places) > 1 else itemgetter(slice(places[0], places[0] + 1))
    above = csv.reader(lines, delimiter=header.separator, skipinitialspace=True)
    list(islice(above, header.row))
    number = header.row
    try:
        for number, row in enumerate(csv.reader(lines, above.dialect, strict=True), header.row + 1):
            if len(row) > width and "".join(row[width:]).strip():
                raise InputError(
                    f"row {number} has {len(row)} cells, but the header has {width}:"
                    f" put quotes around any cell that holds {header.separator!r}"
                )
            if row and (row[0].strip() or "".join(row).strip()):
                numbers.append(number)
                if len(row) < named:
                    short.append(number)
                cells += pick(row if len(row) >= width else row + [""] * width)
                if len(numbers) == BLOCK:
                    yield numbers, cells
                    numbers, cells = [], []
    except csv.Error as error:
        raise InputError(f"row {number + 1} is not valid CSV; check its quotes ({error})") from None
    yield numbers, cells


def _frame(numbers: list[int], cells: list[str], names: list[str]) -> pd.DataFrame:
    text = pd.Series(pd.arrays.ArrowStringArray(pa.array(cells, pa.large_string()))).str.strip().array
    return pd.DataFrame({name: text[j :: len(names)] for j, name in enumerate(names)}, np.array(numbers))
