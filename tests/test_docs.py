import re

import pytest
from running import ROOT

import regretlab
from regretlab.pipeline.study import STUDIES

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "data/README.md"]
README = PAGES[0].read_text("utf-8")


def test_the_readmes_example_learns_the_better_arm():
    names = {}
    exec(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], names)
    assert [0.6, 0.8] in names["plausible"]
    assert names["learner"].estimate[1] == pytest.approx(0.7, abs=0.15)


def test_the_readme_lists_every_study():
    assert set(re.findall(r"\| `snakemake ([a-z-]+) --cores 2` \|$", README, re.MULTILINE)) == set(STUDIES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_every_public_name_is_documented():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert all(getattr(regretlab, name).__name__ in manual for name in regretlab.__all__)
