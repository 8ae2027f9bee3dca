import pandas as pd
import pytest

from regretlab.pipeline.config import load_run
from regretlab.pipeline.layout import PROJECT, REFERENCE
from regretlab.pipeline.publish import GENERATED, README, with_findings
from regretlab.pipeline.reference import compare
from regretlab.pipeline.report.markup import markdown
from regretlab.pipeline.report.provenance import busy_seconds
from regretlab.pipeline.study import STUDIES, Folder
from regretlab.pipeline.tables import read_claims

ROW = {"claim": "a/b", "check": "c", "instance": "i", "form": "printed", "kind": "at-most", "tolerance": 0.0}
ROW |= {"verdict": "supported", "estimate": 2.0, "low": 1.0, "high": 3.0}


@pytest.mark.parametrize(
    ("change", "summary", "differences"),
    [
        ({}, "identical", 0),
        ({"estimate": 3.5, "low": 2.5, "high": 4.5}, "within sampling error", 0),
        ({"verdict": "inconclusive", "high": 4.0}, "within sampling error", 0),
        ({"estimate": 5.0, "low": 4.0, "high": 6.0}, "different", 1),
        ({"verdict": "contradicted"}, "different", 1),
        ({"check": "another"}, "different", 2),
    ],
)
def test_a_run_is_compared_row_by_row(change, summary, differences):
    outcome = compare(pd.DataFrame([ROW | change]), pd.DataFrame([ROW]))
    assert outcome.summary.startswith(summary)
    assert len(outcome.differences) == differences


def test_any_seed_of_the_default_settings_is_compared():
    assert load_run({"seed": 7}).has_default_settings
    assert not load_run({"seed": 7, "privacy": {"runs": 4}}).has_default_settings


def test_the_readme_shows_the_reference_findings():
    readme = README.read_text("utf-8")
    emptied, blocks = GENERATED.subn(r"\1 -->\n", readme)
    assert blocks == 6 and with_findings(emptied) == readme


def test_the_reference_and_the_committed_figures_cover_every_study():
    assert set(read_claims(REFERENCE).study) == set(STUDIES)
    planned = {name for study in STUDIES for name in Folder(study).plan.FIGURES}
    assert {file.stem for file in (PROJECT / "figures").glob("*.png")} == planned


def test_text_in_the_report_stays_text_and_formulas_need_no_script():
    html = markdown("<script>x</script> ![a](b.png) $x^2$")
    assert "&lt;script&gt;" in html and "<img" not in html and "<msup>" in html


def test_overlapping_jobs_count_once_on_the_clock():
    assert busy_seconds(pd.DataFrame({"started": [10, 11, 12, 30], "finished": [20, 13, 22, 31]})) == 13
