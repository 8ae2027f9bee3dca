import pytest
from pricing.study_data import planned, simulated
from regretlab.studies.audit import plan
from regretlab.studies.audit.analysis import claims
from regretlab.studies.audit.shard import SILENCE, SOUND, TWICE, exact_losses

from regretlab.pricing import policies

SETTINGS = plan.Settings(epsilons=[1], draws=40_000, tree_releases=10**5, tree_horizons=[6, 1000])


@pytest.fixture(scope="module")
def data():
    return simulated(plan, SETTINGS)


def rows(data, words):
    return [claim for claim in claims(data, SETTINGS) if words in claim.check]


@pytest.mark.parametrize(("horizon", "levels", "digits"), [(1, 1, 1), (6, 2, 3), (62_500, 14, 16)])
def test_the_printed_noise_costs_twice_the_repaired(horizon, levels, digits):
    loss = exact_losses([horizon], 0.5).set_index(["clock", "form"]).loss / 0.5
    assert loss["all rounds"].to_dict() == pytest.approx({"printed": 2, "repaired": 1})
    assert loss["its price's rounds", "printed"] == pytest.approx(2 * levels / digits)


def test_every_broken_report_is_caught_and_the_sound_one_is_not(data):
    audits = data["report_audits"]
    assert (audits.low > 1).tolist() == (audits.flaw != SOUND).tolist()


def test_further_budgets_are_audited_by_the_report_and_the_shallowest_tree():
    more = SETTINGS.model_copy(update={"more_epsilons": [0.3, 1, 3]})
    added = planned(plan, more)[len(planned(plan, SETTINGS)) :]
    found = [task.run(0) for task in added]
    assert [table.epsilon.iloc[0] for table in found] == [0.3, 0.3, 3, 3]
    for report, tree in (found[:2], found[2:]):
        assert (report.low > 1).tolist() == (report.flaw != SOUND).tolist()
        assert set(tree.horizon) == {6} and tree.set_index("flaw").low[SOUND] < 1


def test_price_tables_betray_silence_but_cannot_confirm_a_budget(data):
    audits = data["table_audits"]
    assert (audits.low > 1).tolist() == (audits.flaw == SILENCE).tolist()
    outcomes = [(claim.verdict, claim.control_outcome) for claim in rows(data, "price table")]
    assert outcomes == [("inconclusive", "missed")] * 2


def test_a_deep_tree_is_beyond_sampling(data):
    _, deep = rows(data, "the tree's releases")
    assert (deep.verdict, deep.control_outcome) == ("inconclusive", "missed")


def test_the_local_report_is_our_own_claim_and_has_a_real_interval(data):
    (report,) = rows(data, "one report")
    assert (report.claim, report.verdict) == ("regretlab/local-privacy", "supported")
    assert report.measured.low < 1 < report.measured.high


def test_a_report_that_spends_twice_its_budget_is_contradicted(data):
    swapped = data["report_audits"].replace({"flaw": {SOUND: TWICE, TWICE: SOUND}})
    (report,) = rows(data | {"report_audits": swapped}, "one report")
    assert report.verdict == "contradicted"


def test_the_exact_row_supports_the_repaired_noise_and_not_the_printed(data, monkeypatch):
    (repaired,) = rows(data, "exact")
    assert (repaired.verdict, repaired.control.estimate) == ("supported", pytest.approx(2))
    monkeypatch.setattr(policies, "TREE_SENSITIVITY", 2.0)
    (printed,) = rows(data, "exact")
    assert printed.verdict == "inconclusive" and "node noise" in printed.row()["reason"]
