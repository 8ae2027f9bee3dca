import io
import json
import os
import re
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

import numba
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from llvmlite.binding import get_host_cpu_name
from running import ROOT, call

from regretlab.inputs import InputError, Strict, validated, within
from regretlab.pipeline import jobs, shards
from regretlab.pipeline.config import load_run
from regretlab.pipeline.layout import Layout
from regretlab.pipeline.study import job_json
from regretlab.pipeline.tables import read_table, tidy, write_table
from regretlab.pipeline.tasks import Task, blocks
from regretlab.registry import NameOrFile, Registry
from regretlab.streams import stream


def tosses(seed, replicates):
    return pd.DataFrame({"draw": [stream(seed, run).random() for run in replicates]})


TASK = Task(tosses, replicates=range(3))


@pytest.fixture
def shard(tmp_path):
    file = tmp_path / f"{TASK.name(0)}.parquet"
    shards.write(TASK.run(0), TASK, 0, file)
    return file


def test_a_shard_holds_what_its_task_returns(shard):
    pd.testing.assert_frame_equal(shards.read(shard), tosses(0, range(3)))


def flip_a_stored_value(stored):
    column = pq.read_metadata(io.BytesIO(stored)).row_group(0).column(0)
    last = column.dictionary_page_offset + column.total_compressed_size - 1
    return stored[:last] + bytes([stored[last] ^ 1]) + stored[last + 1 :]


@pytest.mark.parametrize("damage", [lambda stored: b"", lambda stored: stored[:-20], flip_a_stored_value])
def test_a_damaged_shard_is_named(shard, damage):
    shard.write_bytes(damage(shard.read_bytes()))
    with pytest.raises(InputError, match=f"{shard.name} is damaged"):
        shards.read(shard)


def test_a_flipped_bit_is_caught_in_the_footer_as_in_the_pages(shard):
    stored = shard.read_bytes()
    for place, byte in list(enumerate(stored))[::5]:
        shard.write_bytes(stored[:place] + bytes([byte ^ 1 << place % 8]) + stored[place + 1 :])
        with pytest.raises(InputError, match=f"{shard.name} is damaged"):
            shards.read(shard)


def test_a_shard_is_plain_parquet_and_records_what_made_it(shard):
    pd.testing.assert_frame_equal(pd.read_parquet(shard), tosses(0, range(3)))
    origin = json.loads(pq.read_schema(shard).metadata[b"regretlab"])["origin"]
    assert (origin["numpy"], origin["numba"]) == (np.__version__, numba.__version__)
    assert get_host_cpu_name() in origin["processor"]
    if (ROOT / ".git").exists():
        assert origin["commit"].startswith(call("git", "rev-parse", "HEAD", cwd=ROOT).stdout[:12])


def test_a_copy_cannot_pass_for_another_seeds_shard(shard):
    other = shutil.copy(shard, shard.with_stem(TASK.name(1)))
    with pytest.raises(InputError, match="is a copy of"):
        shards.read(other)


def test_the_name_follows_a_files_content_but_not_its_folder(tmp_path):
    def name(folder, text):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "model.py").write_text(text)
        return Task(tosses, instance=tmp_path / folder / "model.py").name(0)

    assert name("a", "x = 1") == name("b", "x = 1  # one") != name("c", "x = 2")


READS_DATA = """
import sys
from pathlib import Path
sys.path.insert(0, str(Path(__file__).parent))
import rates
print("loading", end="")
COST = Path(__file__).with_name("cost.txt").read_text()
def predictor(theta, x, a): ...
"""


def test_the_name_follows_what_a_model_reads_and_imports_but_not_its_folder(tmp_path):
    def name(folder):
        return Task(tosses, instance=folder / "model.py").name(0)

    files = {"model.py": READS_DATA, "rates.py": "open(__file__ + '.csv').close()", "rates.py.csv": "1"}
    (first := tmp_path / "first").mkdir()
    for file, text in (files | {"cost.txt": "1", "unread.txt": "1"}).items():
        (first / file).write_text(text)
    names = [name(first)]
    assert name(shutil.copytree(first, tmp_path / "second")) == names[0]
    for file in ("cost.txt", "rates.py", "rates.py.csv", "unread.txt"):
        (first / file).write_text((first / file).read_text() + "\n2")
        names.append(name(first))
    assert len(set(names)) == 4 and names[-1] == names[-2]


def test_a_script_that_is_no_model_market_or_policy_is_not_run_to_name_a_shard(tmp_path):
    (script := tmp_path / "clean_up.py").write_text("import os; os.remove(__file__)")
    assert Task(tosses, script=script).data_files == [] and script.exists()


def test_a_task_survives_json():
    settings = {"runs": range(2, 9), "file": Path("a b.py"), "n": 10**18 + 1}
    assert Task.from_json(Task(stream, **settings).to_json()).settings == settings


class Long(Strict):
    horizons: list[Annotated[int, within(1, 10**34)]]


def at_each(seed, horizons):
    return pd.DataFrame({"horizon": horizons, "last_digit": [horizon % 10 for horizon in horizons]})


@pytest.mark.parametrize("typed", [["1e19"], ["1e3", "1e23", 1e34, 10**34 - 1]])
def test_horizons_past_64_bits_reach_a_task_exactly_and_a_table_as_floats(typed, tmp_path):
    horizons, layout = validated(Long, {"horizons": typed}).horizons, Layout(tmp_path)
    task = Task(at_each, horizons=horizons)
    assert task.name(0) != Task(at_each, horizons=[horizon + 1 for horizon in horizons]).name(0)
    jobs.simulate({task.name(0): task}, "study", 0, layout)
    stored = shards.read(layout.shard("study", task.name(0)))
    assert stored.last_digit.tolist() == [0, 0, 0, 9][: len(typed)]
    write_table(stored, tmp_path / "t.csv")
    assert read_table(tmp_path / "t.csv").horizon.tolist() == [float(horizon) for horizon in typed]


@pytest.mark.parametrize(
    ("typed", "message"), [(10**34 + 1, r"from 1 to 10\^34"), ("1e999999999", "too large")]
)
def test_a_huge_limit_is_stated_readably(typed, message):
    with pytest.raises(InputError, match=message):
        validated(Long, {"horizons": [typed]})


class Source(Strict):
    file: NameOrFile


def test_a_file_counts_inside_a_model_too(tmp_path):
    (file := tmp_path / "model.py").write_text("x = 1")
    before = Task(tosses, source=Source(file=file)).name(0)
    file.write_text("x = 2")
    assert Task(tosses, source=Source(file=file)).name(0) != before


def test_a_task_has_the_name_that_its_job_will_find():
    task = Task(stream, weights={10: 1, 2: 0}, arms={"b", "a"}, grid=np.arange(2), size=np.int64(3))
    assert task.settings == {"weights": {"10": 1, "2": 0}, "arms": ["a", "b"], "grid": [0, 1], "size": 3}
    assert Task.from_json(task.to_json()).name(0) == task.name(0)
    assert Task(stream, order={"a": 1, "b": 2}).name(0) != Task(stream, order={"b": 2, "a": 1}).name(0)


@pytest.mark.parametrize(
    ("function", "settings", "message"),
    [
        (partial(tosses), {"replicates": []}, "top level of a module"),
        (lambda seed: None, {}, "top level of a module"),
        (tosses, {"replicates": [], "runs": 2}, "do not fit tosses.*'runs'"),
        (tosses, {"replicates": Path("nowhere.csv")}, "nowhere.csv, which is not a file"),
        (tosses, {"replicates": object()}, "must be plain values"),
    ],
)
def test_a_task_that_could_not_run_is_refused_beforehand(function, settings, message):
    with pytest.raises(InputError, match=message):
        Task(function, **settings).check()


def test_a_named_index_is_kept_and_only_a_table_will_do():
    means = pd.DataFrame({"arm": ["a", "a"], "reward": [1, 3]}).groupby("arm").mean()
    assert tidy(means, "it").to_dict("records") == [{"arm": "a", "reward": 2}]
    with pytest.raises(InputError, match="it must be a pandas DataFrame, but is of type Series"):
        tidy(means.reward, "it")


def test_more_runs_keep_the_full_blocks():
    assert blocks(5, 2) == [range(0, 2), range(2, 4), range(4, 5)]
    assert blocks(9, 2)[:2] == blocks(5, 2)[:2]


def test_a_file_that_is_edited_during_a_job_and_then_restored_leaves_no_shard(tmp_path):
    def reads_an_edit(seed, log):
        log.write_text("edited")
        table = pd.DataFrame({"seen": [log.read_text()]})
        log.write_text("original")
        return table

    (log := tmp_path / "log.csv").write_text("original")
    os.utime(log, (0, 0))
    task = Task(reads_an_edit, log=log)
    with pytest.raises(InputError, match="log.csv was edited while"):
        jobs.simulate({task.name(0): task}, "study", 0, Layout(tmp_path))
    assert not list(tmp_path.rglob("*.parquet"))


def test_a_built_in_that_a_task_does_not_name_is_warned_of(tmp_path, caplog):
    coins = Registry("coin", {f"coin-{number}": number for number in (1, 2)})

    def looks_up(seed, coin):
        return pd.DataFrame({"value": [coins[coin], coins[f"coin-{2}"]]})

    task = Task(looks_up, coin=f"coin-{1}")
    jobs.simulate({task.name(0): task}, "study", 0, Layout(tmp_path))
    assert re.findall("editing '(.*)' will not rerun", caplog.text) == [f"coin-{2}"]


def test_text_in_a_table_stays_text(tmp_path):
    write_table(pd.DataFrame({"name": ["=1+1", "plain"], "value": [-1.5, 2]}), tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_text() == "name,value\n'=1+1,-1.5\nplain,2\n"


@pytest.mark.parametrize("name", ["=1+1", "-x", "'quoted", "007", "1e3", "True", "inf", "NA"])
def test_a_files_name_is_read_back_as_it_was(tmp_path, name):
    write_table(pd.DataFrame({"instance": [name], "value": [-1]}), tmp_path / "t.csv")
    assert read_table(tmp_path / "t.csv").to_dict("records") == [{"instance": name, "value": -1}]


def test_a_markets_data_are_what_its_customers_read_and_not_what_it_writes(tmp_path):
    (tmp_path / "customers.txt").write_text("0.5 0.25")
    (market := tmp_path / "market.py").write_text(
        "import numpy as np\nnp.save(__file__ + '.npy', [1])\nTABLE = np.load(__file__ + '.npy')\n"
        "def mean_demand(x, p): return 1 - p\n"
        f"def customers(rng, n): return rng.choice(np.loadtxt({str(tmp_path / 'customers.txt')!r}), (n, 1))\n"
    )
    assert [file.name for file in Task(tosses, market=market).data_files] == ["customers.txt"]


def test_a_job_may_redo_one_shard_while_a_finished_one_has_loaded_other_modules(tmp_path):
    job = next(iter(load_run({"scale": "smoke", "studies": "sales"}).studies["sales"].jobs.values()))
    files = {task.function.__name__: Layout(tmp_path).shard("sales", name) for name, task in job.items()}
    redone = files.pop("redrawn")
    redone.parent.mkdir(parents=True)
    for file in files.values():
        file.touch()
    call(sys.executable, "-m", "regretlab.pipeline", "simulate", str(tmp_path), "sales", "0", job_json(job))
    assert len(shards.read(redone))
