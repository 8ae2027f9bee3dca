import json
import subprocess
import sys

import pandas as pd
import pytest

from regretlab.evidence.intervals import Interval
from regretlab.evidence.verdicts import Claim, at_most
from regretlab.pipeline.layout import PROJECT, Layout
from regretlab.pipeline.tables import write_table
from regretlab.plotting import PREDICTION, Results, lanes, legend_below, panels


@pytest.fixture
def results(tmp_path):
    measured, control = Interval(0.5, 0.4, 0.6), Interval(0.9, 0.8, 1.0)
    claim = Claim("coin/fair", "share", "my_coin", "practical", at_most(0.7), measured, control, "heads")
    tables = {
        "claims": pd.DataFrame([claim.row()]).assign(scale="smoke"),
        ".figures": pd.DataFrame({"figure": ["heads"], "question": ["Is it fair?"]}),
    }
    for name, table in tables.items():
        file = Layout(tmp_path).table("coin", name)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_table(table, file)
    return Results("coin", tmp_path)


def test_a_planned_figure_knows_its_question_and_its_name(results, tmp_path):
    figure, axes = results.panels("heads", 2)
    assert (figure.get_suptitle(), len(axes)) == ("Is it fair?", 2)
    results.save(figure)
    assert sorted(file.name for file in (tmp_path / "figures").iterdir()) == ["heads.pdf", "heads.png"]
    with pytest.raises(KeyError, match="FIGURES: heads"):
        results.panels("tails")


def test_any_other_figure_must_be_given_a_name(results, tmp_path):
    figure, _ = panels("Is it bent?")
    with pytest.raises(ValueError, match="no name"):
        results.save(figure)
    results.save(figure, "bend")
    assert (tmp_path / "figures" / "bend.png").exists()


def test_a_reading_gives_the_numbers_and_escapes_a_users_name(results):
    assert results.reading("heads") == (
        "- On my&#95;coin, the share is 0.50 (0.40 to 0.60), against 0.7 for the claim and "
        "0.90 for the near miss. The claim is **supported**. "
    )


def test_the_names_of_users_files_are_drawn_as_they_are(results, tmp_path):
    names = ["from_$5_to_$9", "_mine", "=1+1", "{y}", "007"]
    write_table(pd.DataFrame({"series": names}), Layout(tmp_path).table("coin", "names"))
    figure, (ax,) = results.panels("heads")
    read = list(results.table("names").series)
    for name in read:
        ax.plot([1, 2], label=name)
        ax.errorbar([1], [1], [1], label=f"{name} again")
    ax.set(title=f"On {read[0]}", xlabel="$N^2$")
    lanes(ax, read)
    legend_below(figure)
    results.save(figure)
    shown = [text.get_text() for text in figure.legends[0].get_texts()]
    assert shown == names + [f"{name} again" for name in names]
    assert ax.xaxis.label.get_parse_math() and not ax.title.get_parse_math()


def test_a_panel_without_data_says_so_and_a_lone_point_is_marked(results):
    figure, (blank, lone, full) = results.panels("heads", 3)
    blank.axhline(1, **PREDICTION)
    lone.plot([1], [1])
    full.plot([1, 2])
    results.save(figure)
    assert [(ax.axison, len(ax.texts)) for ax in figure.axes] == [(False, 1), (True, 0), (True, 0)]
    assert [ax.lines[0].get_marker() for ax in (lone, full)] == ["o", "None"]


def test_no_notebook_loads_numba_or_a_study():
    notebooks = [json.loads(file.read_bytes()) for file in PROJECT.glob("notebooks/*.ipynb")]
    cells = [cell for notebook in notebooks for cell in notebook["cells"]]
    lines = [line.split() for cell in cells if cell["cell_type"] == "code" for line in cell["source"]]
    modules = {words[1] for words in lines if words[:1] in (["from"], ["import"])}
    check = "assert not {'numba', 'regretlab.studies'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", f"import sys, {', '.join(modules)}; {check}"], check=True)
