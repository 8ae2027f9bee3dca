"""A study in a folder of its own, run as the manual says."""

import ast
import re
import shutil

import pytest
from running import BIN, ROOT, call, edit, shard_times, write_notebook

import regretlab
from regretlab.inputs import InputError
from regretlab.pipeline.config import load_run
from regretlab.pipeline.tables import read_table

EXAMPLE = ROOT / "examples/ucb_study"


def test_the_manual_followed_to_the_letter(tmp_path):
    manual = (ROOT / "docs/studies.md").read_text("utf-8")
    blocks = dict(re.findall(r"```(?:python|yaml)\n# (.*?)\n(.*?)```", manual, re.DOTALL))
    cells = [blocks.pop(f"the {place} cell") for place in ("first", "second")]
    for name, text in blocks.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    write_notebook(tmp_path / "coin/notebook.ipynb", *cells)
    first, second = re.findall(r"```sh\nregretlab (.*)\n```", manual)

    assert "Bernoulli" in call(BIN / "regretlab", *first.split(), cwd=tmp_path).stdout
    (statement,) = read_table(tmp_path / "results/statements.csv").itertuples()
    assert statement.evidence.startswith("Supported") and statement.figure == "coin-heads"
    before = shard_times(tmp_path)

    call(BIN / "regretlab", *second.split(), cwd=tmp_path)
    assert len(before) == 2 and len(shard_times(tmp_path).items() - before.items()) == 1
    assert len(read_table(tmp_path / "results/tables/coin/heads.csv")) == 6000


def test_the_example_is_reported_under_its_own_paper_and_redraws_an_overwritten_figure(tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "my studies (new)/UCB_copy")
    command = [BIN / "regretlab", "reproduce", "--studies", "my studies (new)/UCB_copy"]
    call(*command, cwd=tmp_path)
    (statement,) = read_table(tmp_path / "results/statements.csv").itertuples()
    assert statement.statement == "auer-2002/theorem-1" and statement.evidence.startswith("Supported")
    report = (tmp_path / "results/report.html").read_text("utf-8")
    assert "<h1>The theorems of Auer, Cesa-Bianchi &amp; Fischer" in report and "Gao" not in report
    assert re.search(r"<code>regretlab reproduce --studies &#39;[^<]*\(new\)/UCB_copy&#39;</code>", report)

    figure = tmp_path / "figures/ucb-regret.png"
    drawn = figure.read_bytes()
    figure.write_bytes(b"as `git checkout figures` would leave it")
    call(*command, cwd=tmp_path)
    assert figure.read_bytes() == drawn


def test_the_example_uses_only_public_names():
    for file in EXAMPLE.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("regretlab"):
                assert node.module == "regretlab" and {a.name for a in node.names} <= set(regretlab.__all__)


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("no_plan", lambda folder: (folder / "plan.py").unlink(), "no plan.py in"),
        ("regret", lambda folder: None, "is taken: rename its folder"),
        ("common", lambda folder: None, "is taken: rename its folder"),
        ("seed", lambda folder: None, "is taken: rename its folder"),
        ("untitled", lambda folder: edit(folder / "plan.py", "TITLE", "NAME"), "must define TITLE"),
        ("typo", lambda folder: edit(folder / "statements/auer-2002.yaml", "says", "say"), "mean 'says'"),
        ("clash", lambda folder: edit(folder / "plan.py", "ucb-regret", "regret-growth"), "two studies plan"),
        ("undotted", lambda folder: edit(folder / "plan.py", "from .shard", "from shard"), "`from .shard"),
    ],
)
def test_a_faulty_folder_is_refused_with_its_cause(tmp_path, name, damage, message):
    damage(shutil.copytree(EXAMPLE, tmp_path / name))
    with pytest.raises(InputError, match=message):
        load_run({"studies": ["regret", tmp_path / name]})
