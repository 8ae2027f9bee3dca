"""A log gives the same table however it was saved, or a message that names the cause."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regretlab.extras.saleslog import table
from regretlab.extras.saleslog.cells import numbers, numerals
from regretlab.extras.saleslog.options import Options
from regretlab.extras.saleslog.reading import read_log
from regretlab.inputs import InputError, validated

CLEAN = "unit_price,sold,age,town\n1234.5,1,-3,Ely\n0.75,0,40,Bath\n12,1,7,Ely\n"
EXPECTED = {
    "unit_price": [1234.5, 0.75, 12],
    "sold": [1, 0, 1],
    "age": [-3, 40, 7],
    "town": ["Ely", "Bath", "Ely"],
}


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        file = tmp_path / "log.csv"
        file.write_bytes(text.encode(saved_as))
        columns = {"price": "unit_price", "sold": "sold", "features": "age,town"}
        return read_log(file, validated(Options, columns | options))

    return read


SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1234.5", '"1234,5"').replace("0.75", '"0,75"'),
    "thousands commas": CLEAN.replace("1234.5", '"1,234.50"'),
    "thousands points": CLEAN.replace(",", ";").replace("1234.5", "1.234,50 €").replace("0.75", "0,75 €"),
    "thousands spaces": CLEAN.replace("1234.5", "1\u202f234.5"),
    "dollars": CLEAN.replace("1234.5", "$1234.5").replace("0.75", "$ .75"),
    "typeset minus": CLEAN.replace("-3", "−3"),
    "accountant's minus": CLEAN.replace("-3", "(3)"),
    "byte-order mark": "\ufeff" + CLEAN,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "header spelling": CLEAN.replace("unit_price,sold", " Unit Price ,SOLD"),
    "padding": CLEAN.replace(",", " , "),
    "blank rows": "\n" + CLEAN.replace("\n", "\n\n,,,\n  \n"),
    "title": '"Spring" offers; by town, sold or not\nsold,3\n\n' + CLEAN,
    "separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "trailing separators": CLEAN.replace("Ely\n", "Ely,,\n"),
    "yes and no": CLEAN.replace(",1,", ",Yes,").replace(",0,", ",no,"),
    "true and false": CLEAN.replace(",1,", ",TRUE,").replace(",0,", ",FALSE,"),
    "outcomes with decimals": CLEAN.replace(",1,", ",1.0,"),
    "label spelling": CLEAN.replace("7,Ely", "7, ELY "),
    "label in wide letters, padded": CLEAN.replace("7,Ely", "7,Ｅｌｙ\0"),
}


@pytest.mark.parametrize("text", SAME.values(), ids=SAME)
def test_a_saved_form_reads_as_the_clean_one(read, text):
    log = read(text)
    assert log.offers.to_dict("list") == EXPECTED
    assert log.skipped.empty


REFUSED = {
    "row 3, column 'age': '4O' is not a number.*--categories": CLEAN.replace("40", "4O"),
    "row 5, column 'unit_price': 'free'": "Offers\n\n" + CLEAN.replace("0.75", "free"),
    "row 3, column 'unit_price': 'inf'": CLEAN.replace("0.75", "inf"),
    "'1e999' is too large": CLEAN.replace("0.75", "1e999"),
    "'-1' is a negative price": CLEAN.replace("0.75", "-1"),
    "row 3, column 'sold': 'maybe'": CLEAN.replace(",0,", ",maybe,"),
    "row 3, column 'sold': '2'.*--quantities": CLEAN.replace(",0,", ",2,"),
    "'0,75' is not a number with a decimal point": CLEAN.replace("0.75", '"0,75"'),
    "row 3 has 5 cells": CLEAN.replace("0.75", "0,75"),
    "row 3 is not valid CSV": CLEAN.replace("Bath", '"Bath'),
    "is not in the unit of": CLEAN.replace("0.75", "€0.75").replace("\n12,", "\n$12,"),
    "'40%' is not in the unit of": CLEAN.replace("40", "40%"),
    "no column 'sold' .did you mean 'solde'": CLEAN.replace("sold", "solde"),
    "2 columns named 'age'": CLEAN.replace("town", "town,age"),
    "no rows below": CLEAN.splitlines()[0],
    "no header": "",
    "no row is complete": "unit_price,sold,age,town\n1,1,,Ely\n",
    "61 different labels": CLEAN + "".join(f"1,1,1,town {n}\n" for n in range(59)),
}


@pytest.mark.parametrize(("message", "text"), REFUSED.items(), ids=REFUSED)
def test_a_bad_log_is_refused_with_its_cause(read, message, text):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)])
def test_an_ambiguous_number_needs_the_option_or_evidence(read, cell, point, comma):
    text = f"unit_price;sold;age;town\n{cell};1;3;Ely\n"
    with pytest.raises(InputError, match=f"row 2, column 'unit_price': '{cell}' is ambiguous.*--decimal"):
        read(text)
    assert read(text, decimal="point").offers.unit_price.item() == point
    assert read(text, decimal="comma").offers.unit_price.item() == comma
    assert read(text.replace(";3;", ";3,5;")).offers.unit_price.item() == comma


def test_plain_csv_has_decimal_points_but_a_quoted_comma_is_ambiguous(read):
    assert read("unit_price,sold\n1.459,1\n", features=[]).offers.unit_price.item() == 1.459
    with pytest.raises(InputError, match="ambiguous"):
        read('unit_price,sold\n"1,459",1\n', features=[])


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(-(10**12), 10**12), min_size=1, max_size=5), st.sampled_from(["", ".", " ", "'"]))
def test_amounts_with_a_decimal_comma_read_back(cents, thousands):
    marks = str.maketrans({",": thousands, ".": ","})
    column = numerals(
        pd.Series([f"{c / 100:,.2f} €".translate(marks) for c in cents], dtype="string[pyarrow]")
    )
    assert numbers(column, column.evident_mark()).tolist() == [c / 100 for c in cents]


def test_incomplete_rows_are_counted(read):
    log = read(CLEAN + "3,,5,York\n\n3,1,NA,York\n3,1\n4,1,5,NA\nExported on Monday\n")
    assert log.skipped.tolist() == [5, 7, 8, 10]
    assert log.empty_cells == {"sold": 2, "age": 3, "town": 2}
    assert log.offers.town.cat.categories.tolist() == ["Bath", "Ely", "NA"]


def test_a_row_that_lacks_a_field_is_left_out_and_named(read):
    log = read("town,sold,store,unit_price,age,visits\nEly,0,8,12.49,51,0\nEly,1,4.99,21,0\n")
    assert log.offers.unit_price.tolist() == [12.49] and log.skipped.tolist() == [3]
    assert "row 3, had fewer cells than the header, and were left out" in log.notes[0]


def test_rows_that_habitually_omit_a_last_blank_are_kept(read):
    log = read(CLEAN.replace("town", "town,remark").replace("Bath", "Bath,late"))
    assert log.offers.to_dict("list") == EXPECTED and "ending in blanks" in log.notes[0]
    assert read(CLEAN.replace("town", "town,,")).notes == []


@pytest.mark.parametrize(
    ("yes", "no", "option"),
    [
        ("Won", "Lost", {"sale": "won"}),
        ("2.0", "1.0", {"sale": 2}),
        ("x", "", {"sale": "X"}),
        ("1", "", {"blanks": "sold"}),
        ("3", "", {"blanks": "sold", "quantities": True}),
    ],
)
def test_any_value_can_mean_a_sale(read, yes, no, option):
    log = read(CLEAN.replace(",1,", f",{yes},").replace(",0,", f",{no},"), **option)
    assert log.offers.to_dict("list") == EXPECTED
    assert log.notes == ([f"Counted as no sale: {no or '(blank)'!r} (1)."] if "sale" in option else [])


def test_an_unknown_outcome_leads_to_the_option(read):
    text = CLEAN.replace(",1,", ",Won,").replace(",0,", ",Lost,")
    with pytest.raises(InputError, match="--sale"):
        read(text)
    with pytest.raises(InputError, match=r"'Wno' is not a value of 'sold', which has 'Won' \(2\)"):
        read(text, sale="Wno")


def test_a_blank_can_be_a_label(read):
    text = CLEAN.replace("Bath", "")
    assert "--blanks" in read(text).notes[0]
    assert read(text, blanks="town").offers.town.tolist() == ["Ely", "(blank)", "Ely"]


def test_options_settle_what_a_column_is(read):
    assert read(CLEAN, categories="age").offers.age.tolist() == ["-3", "40", "7"]
    assert read(CLEAN.replace(",1,", ",2.5,"), quantities=True).offers.sold.tolist() == [1, 0, 1]


def test_a_yes_no_feature_is_a_number_but_f_and_m_are_labels(read):
    assert read(CLEAN.replace("Ely", "yes").replace("Bath", "No")).offers.town.tolist() == [1, 0, 1]
    assert read(CLEAN.replace("Ely", "F").replace("Bath", "M")).offers.town.tolist() == ["F", "M", "F"]
    assert read(CLEAN.replace("Ely", "city").replace("Bath", "town")).offers.town[3] == "town"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named_not_guessed(read, encoding):
    text = CLEAN.replace("Bath", "Köln")
    with pytest.raises(InputError, match="--encoding"):
        read(text, saved_as=encoding)
    assert read(text, saved_as=encoding, encoding=encoding).offers.town[3] == "Köln"


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_CELLS", "MOST_BYTES"])
def test_a_log_past_a_limit_is_refused(read, monkeypatch, limit):
    monkeypatch.setattr(table, limit, 2)
    with pytest.raises(InputError, match="over the limit"):
        read(CLEAN)


def test_rows_keep_their_numbers_across_blocks(read, monkeypatch):
    monkeypatch.setattr(table, "BLOCK", 2)
    offers = read(CLEAN + "\n+1.,0,.5,Ely\n").offers
    assert offers.age.to_dict() == {2: -3, 3: 40, 4: 7, 6: 0.5}
    assert offers.unit_price[6] == 1
