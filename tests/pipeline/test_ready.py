"""What a job would stumble on is refused before any starts."""

import shutil

import pytest
from regretlab.studies.common.rehearsal import try_out
from running import ROOT, edit, read_only_folder

from regretlab.inputs import InputError
from regretlab.pipeline.config import check_ready, load_run

EXAMPLES = ROOT / "examples"


def ready(folder, study, **settings):
    check_ready(load_run({"outdir": folder, "studies": study, study: settings}))


def changed(example, folder, old, new):
    edit(file := folder / shutil.copy(EXAMPLES / example, folder), old, new)
    return file


def test_a_market_with_too_many_features_is_refused_in_the_studys_own_terms(tmp_path):
    market = changed("logit_market.py", tmp_path, "DIMENSION = 2", "DIMENSION = 10")
    with pytest.raises(InputError, match="customers of logit_market: .*: use fewer features") as refusal:
        ready(tmp_path, "privacy", markets=[market])
    assert "engine" not in str(refusal.value)


def test_a_built_in_market_is_tried_too():
    with pytest.raises(InputError, match="customers of purchase: .*: use fewer features"):
        try_out("purchase", "central", 10**7, dimension=8, epsilon=10)


def test_a_pricing_policy_is_tried_at_the_studys_own_settings(tmp_path):
    policy = changed("private_flat_price.py", tmp_path, "trial, epsilon\n", "trial, 1 / (7 - epsilon)\n")
    with pytest.raises(InputError, match=r"private_flat_price.py, line \d+: ZeroDivisionError"):
        ready(tmp_path, "privacy", markets=["linear-demand"], policies=[policy], epsilons=[7])


@pytest.mark.parametrize("study", ["regret", "applications"])
def test_a_policy_that_breaks_its_contract_is_refused(tmp_path, study):
    policy = changed("epsilon_greedy.py", tmp_path, "np.argmax(view.rewards)", "-1")
    with pytest.raises(InputError, match="choose should return the index"):
        ready(tmp_path, study, policies=[policy])


@pytest.mark.parametrize("study", ["coverage", "robust"])
def test_a_model_with_a_wrong_gradient_is_refused(tmp_path, study):
    model = changed(ROOT / "tests/released/examples/tanh_model.py", tmp_path, "(1 - np", "(2 - np")
    with pytest.raises(InputError, match="finite differences"):
        ready(tmp_path, study, instances=[model])


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "message"),
    [
        ("unjudged", "analysis.py", "def claims", "def claim", "must define claims"),
        ("braced", "plan.py", "ucb-regret", "ucb-{n}", "may hold no braces"),
    ],
)
def test_a_study_that_would_fail_after_simulating_is_refused(tmp_path, name, file, old, new, message):
    edit(shutil.copytree(EXAMPLES / "ucb_study", tmp_path / name) / file, old, new)
    with pytest.raises(InputError, match=message):
        check_ready(load_run({"outdir": tmp_path, "studies": [tmp_path / name]}))


def test_a_read_only_outdir_is_refused():
    load_run({"studies": "privacy"})  # so that nothing is left to import
    with read_only_folder() as folder, pytest.raises(InputError, match="outdir: cannot write in"):
        ready(folder / "new", "privacy")


@pytest.mark.parametrize("study", ["coverage", "regret", "robust"])
def test_an_instance_that_is_not_listed_is_not_run(study):
    (planned,) = load_run({"studies": study, study: {"instances": ["arms"]}}).studies.values()
    assert {task.settings.get("instance") for task in planned.tasks.values()} == {"arms"}
