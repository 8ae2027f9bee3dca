"""The command's files. None takes its place until all are written, and none may be an input."""

import re
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from regretlab.extras.saleslog.cells import where_found
from regretlab.extras.saleslog.curves import demand_curve, observed_demand
from regretlab.extras.saleslog.fit import DemandFit
from regretlab.extras.saleslog.report import printable
from regretlab.files import as_text, replacing
from regretlab.inputs import InputError

PLOT_FORMATS = (".png", ".pdf", ".svg")
OUT_FORMATS = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz", ".xlsx", ".parquet")
MOST_EXCEL_CELLS = 10**6  # a workbook is built in memory


def check_targets(log: Path, new: Path | None, out: Path | None, plot: Path | None) -> None:
    """Refuse before any work is done."""
    if out and plot and out.resolve() == plot.resolve():
        raise InputError("--out and --plot name the same file: choose two")
    if plot and plot.suffix.lower() not in PLOT_FORMATS:
        raise InputError(f"--plot {plot} should end in one of {', '.join(PLOT_FORMATS)}")
    if out and out.suffix and not out.name.lower().endswith(OUT_FORMATS):
        raise InputError(f"--out {out} should end in one of {', '.join(OUT_FORMATS)}")
    for option, target in (("--out", out), ("--plot", plot)):
        if target is None:
            continue
        for source, role in ((log, "the log"), (new, "the file of --for")):
            if source and target.exists() and source.exists() and target.samefile(source):
                raise InputError(f"{option} {target} is {role} itself: choose another file")
        if target.exists() and not target.is_file():
            raise InputError(f"{option} {target} is not an ordinary file: give a file's name")
        if not target.resolve().parent.is_dir():
            raise InputError(f"{option} {target} is in a folder that does not exist: create it first")


def write_all(writers: Mapping[Path, Callable[[Path], None]]) -> None:
    try:
        with ExitStack() as pending:
            for target, write in writers.items():
                write(pending.enter_context(replacing(target.resolve())))
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from None


def write_prices(prices: pd.DataFrame, name: str, file: Path) -> None:
    """In the format that `name` ends with, after each row's number."""
    table, name = prices.reset_index(), name.lower()
    if name.endswith(".parquet"):
        table.to_parquet(file, index=False)
    elif name.endswith(".xlsx"):
        _write_excel(table, file)
    else:
        style = pyarrow.csv.WriteOptions(delimiter="\t" if name.endswith((".tsv", ".tsv.gz")) else ",")
        with pa.output_stream(file, "gzip" if name.endswith(".gz") else None) as stream:
            pyarrow.csv.write_csv(pa.table(_with_text(table, as_text)), stream, style)


def _write_excel(table: pd.DataFrame, file: Path) -> None:
    if table.size > MOST_EXCEL_CELLS:
        raise InputError(
            f"{table.size:,} cells are over the limit of {MOST_EXCEL_CELLS:,} for .xlsx: use .csv"
        )
    with file.open("wb") as stream, pd.ExcelWriter(stream, engine="openpyxl") as book:
        _with_text(table, _storable).to_excel(book, sheet_name="prices", index=False)
        for row in book.sheets["prices"].iter_rows():
            for cell in row:
                if cell.data_type in "fe":  # openpyxl takes "=1+1" for a formula and "#N/A" for an error
                    cell.data_type, cell.quotePrefix = "s", True


def _storable(text: str) -> str:
    """XML cannot hold control characters."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", lambda found: printable(found[0]), text)


def _with_text(table: pd.DataFrame, change: Callable[[str], object]) -> pd.DataFrame:
    table = table.copy(deep=False)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        text = table[name].astype("string[pyarrow]")
        table[name] = where_found(text, "[^0-9A-Za-z]", lambda cells: cells.map(change))
    return table.rename(columns=change)


def write_plot(fit: DemandFit, flat: float, price: str, file: Path) -> None:
    from regretlab import plotting
    from regretlab.extras.saleslog import plot

    plotting.use_style()
    figure, axes = plotting.panels(plot.QUESTION, columns=2, height=2.9)
    plot.draw(axes, demand_curve(fit), observed_demand(fit), flat, fit.terms.cost)
    for ax in axes:
        ax.set_xlabel(printable(price), parse_math=False)
    plotting.legend_below(figure, columns=3)
    figure.savefig(file, dpi=170)
