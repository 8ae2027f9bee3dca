import json
import re

import pandas as pd
import pytest
from running import ROOT
from study_columns import DOCUMENTED, STUDIES_DOCUMENTED

from regretlab import load_study
from regretlab.evidence.verdicts import VERDICTS
from regretlab.pipeline.layout import REFERENCE
from regretlab.pipeline.study import STUDIES, Folder
from regretlab.pipeline.tables import CLAIM_KEY, read_claims, read_table


@pytest.mark.xdist_group("smoke")
def test_the_whole_workflow_at_smoke_scale(smoke_run):
    out, printed = smoke_run
    assert "Theorem 1" in printed and "no evidence" in printed

    claims = pd.read_csv(out / "results/claims.csv")
    assert set(claims.study) == set(STUDIES)
    assert not [log for log in out.glob("results/logs/simulate/*/*") if "will not rerun" in log.read_text()]
    assert set(claims.verdict) <= set(VERDICTS)
    assert not (claims.control[claims.verdict == "supported"] == "missed").any()
    published = read_claims(REFERENCE)
    exact = claims[claims.kind == "exact"].merge(published, on=CLAIM_KEY)
    assert len(exact) > 20  # and neither the seed nor the scale moves them
    assert exact.estimate_x.tolist() == pytest.approx(exact.estimate_y.tolist(), rel=1e-6)
    standings = [
        read_table(folder / "statements.csv").as_printed.tolist()
        for folder in (out / "results", REFERENCE.parent)
    ]
    assert standings[0] == standings[1]
    loaded = {study: load_study(study, out) for study in STUDIES}
    columns = {name: set(table) for study in STUDIES_DOCUMENTED for name, table in loaded[study].items()}
    not_run = ("own_radius", "short_warm_up")  # they need a user's file, and a curved model
    assert columns == {name: listed for name, listed in DOCUMENTED.items() if name not in not_run}
    planned = {
        f"{name}.{kind}"
        for study in STUDIES
        for name in Folder(study).plan.FIGURES
        for kind in ("png", "pdf")
    }
    assert {file.name for file in (out / "figures").iterdir()} == planned

    report = (out / "results/report.html").read_text("utf-8")  # the browser's tests may be skipped
    assert report.count('<tr class="check"') == len(claims)
    assert not re.search(r'src="(?!data:)|<link', report)
    for link in set(re.findall(r'href="(?!data:)([^"]+)"', report)):
        assert link.startswith("#") and f'id="{link[1:]}"' in report, link


@pytest.mark.parametrize("study", STUDIES)
def test_a_committed_notebook_has_no_outputs_and_opens_the_default_run(study):
    cells = json.loads((ROOT / "notebooks" / f"{study}.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    (parameters,) = [cell for cell in cells if cell["metadata"].get("tags") == ["parameters"]]
    defaults = {}
    exec("".join(parameters["source"]), {}, defaults)
    assert defaults == {"study": study, "outdir": "..", "width": None, "font": None, "title": True}
