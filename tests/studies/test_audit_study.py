import pytest

from regretlab.studies.audit.shard import exact_losses, report_audits, table_audits


@pytest.mark.parametrize(("horizon", "levels", "digits"), [(1, 1, 1), (6, 2, 3), (62_500, 14, 16)])
def test_the_printed_noise_costs_twice_the_repaired(horizon, levels, digits):
    loss = exact_losses([horizon], 0.5).set_index(["clock", "form"]).loss / 0.5
    assert loss["all rounds"].to_dict() == pytest.approx({"printed": 2, "repaired": 1})
    assert loss["its price's rounds", "printed"] == pytest.approx(2 * levels / digits)


def test_every_broken_report_is_caught_and_the_sound_one_is_not():
    audits = report_audits(0, 1.0, 10_000)
    assert (audits.bound > 1).tolist() == (audits.flaw != "sound").tolist()


def test_price_tables_betray_silence_and_unclipped_revenue():
    audits = table_audits(0, 1.0, 40_000).query("flaw != 'half the noise'")
    assert (audits.bound > 1).tolist() == (audits.flaw != "sound").tolist()
