"""Each format that is read gives the CSV file's table, and each that is written is what its name says."""

import gzip
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import regretlab
from regretlab.extras.saleslog import outputs, table
from regretlab.extras.saleslog.reading import read_log
from regretlab.inputs import InputError

SAVERS = {
    "log.CSV.GZ": lambda log, file: log.to_csv(file, index=False, sep=";", decimal=",", compression="gzip"),
    "log.xlsx": lambda log, file: log.to_excel(file, index=False, startcol=1),
    "log.parquet": lambda log, file: log.astype({"sold": bool}).set_index("id").to_parquet(file),
    "log.dta": lambda log, file: log.astype({"price": "float32"}).to_stata(file),
}


@pytest.fixture
def log(offers):
    log = offers.head(40).assign(
        id=10.0**11 + np.arange(40), town=offers.town.cat.rename_categories({"Ely": "NA"})
    )
    log.loc[3, "age"] = log.loc[5, "id"] = None
    return log


@pytest.mark.parametrize("name", SAVERS)
def test_a_format_reads_as_the_csv_file_does(log, options, tmp_path, name):
    log = log.astype({"id": "Int64"}) if name.endswith("GZ") else log
    log.astype({"id": "Int64"}).to_csv(tmp_path / "log.csv", index=False)
    SAVERS[name](log, tmp_path / name)
    ours, plain = (read_log(tmp_path / file, options(), ["id"]) for file in (name, "log.csv"))
    assert ours.offers.to_dict() == plain.offers.to_dict() and ours.skipped.tolist() == [5]


def test_a_workbook_may_have_a_title_gaps_and_numbers_typed_as_text(options, tmp_path):
    book = openpyxl.Workbook()
    for row in [["Offers"], [], ["Price ", "SOLD", "age"], [1.234, True, "4,5"], [], [2.125, "no", "3,25"]]:
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    offers = read_log(tmp_path / "log.xlsx", options(features="age")).offers
    assert offers.T.to_dict("list") == {4: [1.234, 1, 4.5], 6: [2.125, 0, 3.25]}


@pytest.mark.parametrize("name", SAVERS)
def test_a_damaged_or_long_file_is_refused(log, options, tmp_path, monkeypatch, name):
    SAVERS[name](log, file := tmp_path / name)
    with pytest.raises(InputError, match="no column 'cost'"):
        read_log(file, options(price="cost"))
    with monkeypatch.context() as patch, pytest.raises(InputError, match="over the limit of 39 lines"):
        patch.setattr(table, "MOST_ROWS", 39)
        read_log(file, options())
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(InputError, match="cannot read"):
        read_log(file, options())


def test_a_packed_file_is_measured_unpacked(options, tmp_path, monkeypatch):
    (tmp_path / "log.gz").write_bytes(gzip.compress(b"price" * 1000))
    monkeypatch.setattr(table, "MOST_BYTES", 4999)
    with pytest.raises(InputError, match="over the limit"):
        read_log(tmp_path / "log.gz", options())


@pytest.fixture
def prices(offers):
    return regretlab.price_log(offers, "price", "sold", features="town").prices.head(4)


LOADERS = {
    "out": pd.read_csv,
    "out.csv.gz": pd.read_csv,
    "out.tsv": pd.read_table,
    "out.XLSX": pd.read_excel,
    "out.parquet": pd.read_parquet,
}


@pytest.mark.parametrize("name", LOADERS)
def test_out_is_what_its_name_says(prices, tmp_path, name):
    outputs.check_targets(Path("log.csv"), None, tmp_path / name, None)
    outputs.write_prices(prices.rename_axis("row"), name, tmp_path / name)
    found = LOADERS[name](tmp_path / name).set_index("row")
    pd.testing.assert_frame_equal(
        found, prices, check_dtype=False, check_categorical=False, check_names=False
    )


def test_text_in_a_workbook_stays_text(prices, tmp_path):
    texts = ["=1+1", "#N/A", "-007", "a\x1b\u00a0b"]
    outputs.write_prices(prices.assign(**{"=id": texts}), "out.xlsx", tmp_path / "out.xlsx")
    cells = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.columns)[-1]
    assert [cell.value for cell in cells] == ["=id", *texts[:3], "a\\x1b\u00a0b"]
    assert {cell.data_type for cell in cells} == {"s"}


def test_a_workbook_past_its_limit_is_refused(prices, tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "MOST_EXCEL_CELLS", 39)
    with pytest.raises(InputError, match="40 cells are over the limit"):
        outputs.write_prices(prices, "out.xlsx", tmp_path / "out.xlsx")


def test_a_stored_number_among_decimal_commas_is_never_read_as_thousands(options):
    mixed = pd.DataFrame({"price": [1.234, "2,5", "3,5"], "sold": [1, 0, 1]})
    with pytest.raises(InputError, match="'1.2340' is not a number with a decimal comma"):
        read_log(mixed, options(features=[]))


def test_sparse_columns_and_a_repeated_index_name_read_as_plain_ones(options):
    plain = pd.DataFrame({"price": [1.5, 2.5, 3.5], "sold": [1, 0, 0]})
    index = pd.MultiIndex.from_arrays([[1, 2, 3]] * 2, names=["id", "id"])
    chosen = options(features=[])
    odd = plain.astype({"sold": pd.SparseDtype(int, 0)}).set_axis(index)
    assert read_log(odd, chosen).offers.to_dict() == read_log(plain, chosen).offers.to_dict()
