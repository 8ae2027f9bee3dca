import ast
import json
import subprocess
import sys

import pandas as pd
import pytest

from regretlab import plotting
from regretlab.evidence.intervals import Interval
from regretlab.evidence.verdicts import Claim, at_most
from regretlab.evidence.words import listed, percent, span, tally
from regretlab.inputs import InputError
from regretlab.pipeline.layout import PROJECT, Layout
from regretlab.pipeline.study import Folder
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


def test_a_caption_is_stored_with_its_figure_and_shown_as_text(results, monkeypatch):
    shown = []
    monkeypatch.setattr(plotting, "display", lambda item, metadata, **_: shown.append((item, metadata)))
    results.save(results.panels("heads")[0], conclusion="It is <fair>.", shows="One coin.")
    results.save(results.panels("heads")[0])
    (_, stored), (caption, mark), (_, bare) = shown
    assert stored == {"figure": "heads", "data": [], "conclusion": "It is <fair>.", "shows": "One coin."}
    assert caption["text/html"] == "<p><strong>It is &lt;fair&gt;.</strong> One coin.</p>"
    assert mark == {"caption": True} and bare["conclusion"] == bare["shows"] == ""


def test_numbers_read_as_prose():
    shares = [0, 1e-9, 0.0566, 0.163, 0.95, 0.9612, 0.9999, 1]
    words = ["0%", "under 0.01%", "5.7%", "16%", "95%", "96.1%", "over 99.9%", "100%"]
    assert list(map(percent, shares)) == words
    assert (span([2518, float("nan"), 698]), span([1, 1], percent)) == ("700 to 2,500", "100%")
    assert [listed("abc"[:count]) for count in range(4)] == ["none", "a", "a and b", "a, b and c"]
    assert tally(["vacuous", "supported", "supported"]) == "2 are supported and 1 is vacuous"


def test_a_figure_redrawn_for_a_column_stacks_its_panels_and_keeps_its_text_inside(results, tmp_path):
    narrow = Results("coin", tmp_path, width=3.3, font="DejaVu Serif", title=False)
    figure, axes = narrow.panels("heads", 2, sharey="row", width_ratios=[2, 1])
    for ax, side in zip(axes, ("heads", "tails"), strict=True):
        for toss in range(2):
            ax.plot([1, 2], label=f"the share of {side} in series {toss}")
    legend_below(figure, 4)
    narrow.save(figure)
    legend = figure.legends[0]
    assert (figure.get_figwidth(), figure.get_suptitle()) == (3.3, "")
    assert axes[0].get_position().y0 > axes[1].get_position().y1
    assert len(legend.texts) == 4 and legend.get_window_extent().width <= figure.bbox.width
    assert legend.texts[0].get_fontname() == "DejaVu Serif"
    written = {str(file.relative_to(tmp_path)) for file in tmp_path.glob("figures/**/heads.*")}
    assert written == {"figures/redrawn/heads.png", "figures/redrawn/heads.pdf"}


@pytest.mark.parametrize(
    ("look", "message"),
    [
        ({"width": 0}, "width should be 3 to 20 inches, but is 0"),
        ({"width": 84}, "width should be"),
        ({"width": "3.3in"}, "width should be"),
        ({"width": float("nan")}, "width should be"),
        ({"font": "No Such Face"}, "unknown font 'No Such Face'.*DejaVu Serif"),
        ({"title": "false"}, "title should be True or False"),
    ],
)
def test_a_look_that_cannot_be_drawn_is_refused(results, tmp_path, look, message):
    with pytest.raises(InputError, match=message):
        Results("coin", tmp_path, **look)


@pytest.mark.parametrize("file", sorted(PROJECT.glob("notebooks/*.ipynb")), ids=lambda file: file.stem)
def test_each_of_our_figures_has_a_caption_and_a_headline_comes_first(file):
    cells = [cell for cell in json.loads(file.read_bytes())["cells"] if cell["cell_type"] == "code"]
    saves = [
        (cell["metadata"].get("tags"), {keyword.arg for keyword in node.keywords})
        for cell in cells
        for node in ast.walk(ast.parse("".join(cell["source"])))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "results.save"
    ]
    plan = Folder(file.stem).plan
    assert [keywords for _, keywords in saves] == [{"data", "conclusion", "shows"}] * len(plan.FIGURES)
    headlines = [place for place, (tags, _) in enumerate(saves) if tags == ["headline"]]
    assert headlines == [0] * hasattr(plan, "HEADLINE_SHARDS")
