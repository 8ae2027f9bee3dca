"""The frontier's plan, its yardsticks, and that its rows can fail."""

import numpy as np
import pandas as pd
import pytest
from pricing.study_data import planned, simulated
from regretlab.studies.common.yardsticks import FROZEN, ONE_CUBE, TUNED, experiment_of
from regretlab.studies.frontier import plan
from regretlab.studies.frontier.analysis import claims, tables
from regretlab.studies.frontier.plan import HOME, Settings
from regretlab.studies.frontier.shard import flat_prices, linear_theta, sales, unseen_sales

from regretlab.extras.private.survey import PRICE
from regretlab.inputs import InputError, validated

SMALL = {
    **{"horizon": 8000, "epsilons": [10], "held_out": [{"market": "curved"}], "covered": []},
    **{"held_out_epsilons": [10], "random_epsilons": [10], "runs": 12, "rival_runs": 4, "coverage_runs": 600},
    **{"audit_epsilon": 1, "more_audit_epsilons": [], "audit_draws": 100},
    **{"random_markets": 40, "growth_horizons": [1000, 4000]},
}


@pytest.fixture(scope="module")
def data():
    return simulated(plan, Settings(**SMALL))


def first_row(data, name):
    return next(claim for claim in claims(data, Settings(**SMALL)) if claim.claim == f"regretlab/{name}")


@pytest.mark.parametrize("name", ["beats-flat-price", "beats-middle-price"])
def test_a_policy_that_does_not_learn_is_not_supported(data, name):
    swap = {"batched-central": "batched-central" + FROZEN, "batched-central" + FROZEN: "batched-central"}
    assert first_row(data, name).verdict == "supported"
    swapped = {table: data[table].replace({"policy": swap}) for table in ("sales", "unseen_sales")}
    assert first_row(data | swapped, name).verdict == "contradicted"


def test_a_random_market_gives_the_same_run_alone_as_among_others(data):
    alone = unseen_sales(0, "batched-central", 10, SMALL["horizon"], range(7, 8))
    among = data["unseen_sales"].query("policy == 'batched-central' and replicate == 7")
    assert alone.lost.item() == among.lost.item()


def test_the_summary_by_hand(data):
    made = {"policy": "batched-central", "epsilon": 10, "replicate": range(3), "lost": [1.0, 2.0, 9.0]}
    flats = pd.DataFrame({"replicate": range(3), "flat": [2, 1, 4], "middle": [30, 1, 5]})
    few = data["unseen_sales"].query("replicate < 3 and policy != 'batched-central'")
    given = data | {"unseen_sales": pd.concat([pd.DataFrame(made), few]), "unseen_flat_prices": flats}
    assert tables(given, Settings(**SMALL))["unseen"].iloc[0, 2:].tolist() == [2, 4, 9, 1 / 3, 4, 1 / 3]


@pytest.mark.parametrize("form", [TUNED, ONE_CUBE])
def test_a_policy_must_beat_the_better_form_of_its_rival(data, form):
    runs = data["unseen_sales"].copy()
    runs.loc[runs.policy == "central" + form, "lost"] = runs.query("policy == 'batched-central'").lost.values
    assert first_row(data | {"unseen_sales": runs}, "beats-tuned-search").measured.estimate == pytest.approx(
        1
    )


def test_the_exponent_and_the_break_even_of_a_power_law(data):
    flat = data["flat_prices"].assign(flat=2.0)
    law = data["growth"].assign(lost=100 / data["growth"].horizon ** 0.5)
    growth = tables(data | {"growth": law, "flat_prices": flat}, Settings(**SMALL))["growth"]
    np.testing.assert_allclose(growth[["estimate", "break_even"]], [[0.5, 2500]] * 8)


def test_a_study_without_other_budgets_has_no_rows_on_random_markets(data):
    rest = {name: table for name, table in data.items() if name != "unseen_sales"}
    settings = Settings(**SMALL | {"held_out_epsilons": [], "random_epsilons": []})
    assert tables(rest, settings)["unseen"].empty
    assert not any("random" in claim.instance for claim in claims(rest, settings))


@pytest.mark.parametrize(("stretch", "verdict"), [(1, "supported"), (3, "contradicted"), (0, "vacuous")])
def test_coverage_needs_a_set_whose_radius_is_large_enough(data, stretch, verdict):
    stretched = data["sales"].assign(error=stretch * data["sales"].error)
    assert first_row(data | {"sales": stretched}, "private-doo-coverage").verdict == verdict


def test_a_frozen_policy_keeps_its_first_best_price():
    _, state = experiment_of("purchase", "batched-central" + FROZEN, 5000).step(0)
    assert state.survey.plan["batch"] > 3 and np.trim_zeros(state.survey.model[PRICE]).tolist() == [0.5]


@pytest.mark.parametrize("search", ["central", "local"])
def test_tuning_widens_a_searchs_margins_and_leaves_its_noise(search):
    usual, tuned = (experiment_of(HOME.market, search + form, 100).step(0)[1] for form in (ONE_CUBE, TUNED))
    expected = np.multiply(usual.margins, (30, 10, 10)) if search == "central" else (0.2, *usual.margins[1:])
    assert tuned.margins == pytest.approx(tuple(expected)) and tuned.margins[0] > usual.margins[0]
    assert tuned.mechanism.scale == usual.mechanism.scale


def test_one_cube_holds_one_price_interval():
    _, state = experiment_of(HOME.market, "central" + ONE_CUBE, 100).step(0)
    assert state.intervals.shape == (1, 2)


def test_the_true_coefficients_are_in_private_doos_units():
    theta = linear_theta(experiment_of(HOME.market, "private-doo", 1).market(0))
    np.testing.assert_allclose(theta, np.array([0, 3, 3, -4]) / 11, atol=1e-12)


def test_flat_prices_lose_what_the_algebra_says():
    """On `purchase`, price p loses 0.6·E(p − p*)² of 0.6·E(p*²), with p* uniform on [1/2, 3/4]."""
    row = flat_prices(0, "purchase", "purchase", range(1)).iloc[0]
    assert (row.flat, row.middle) == pytest.approx((100 / 76, 400 / 76), rel=0.02)


def test_no_run_is_simulated_twice():
    shards = [task.settings for task in planned(plan, Settings(**SMALL)) if task.function is sales]
    runs = [(shard["label"], shard["policy"], run) for shard in shards for run in shard["replicates"]]
    assert len(runs) == len(set(runs))
    assert sum(run[:2] == (HOME.label, "private-doo") for run in runs) == 600


def test_retired_keys_still_load():
    assert validated(Settings, SMALL | {"halvings": 8, "target_runs": 100}) == Settings(**SMALL)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"held_out_epsilons": [3]}, "among the epsilons"),
        ({"held_out": [{"market": "linear-demand"}]}, "tuning market"),
        ({"held_out": [{"market": "curved", "dimension": 3}]}, "unknown setting 'dimension'"),
        ({"covered": [{"market": "curved"}]}, "no true θ"),
        ({"epsilons": [1, 0]}, "epsilons"),
    ],
)
def test_inconsistent_settings_are_refused(change, message):
    with pytest.raises(InputError, match=message):
        validated(Settings, SMALL | change)
