import collections
import json
import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from running import BIN, call, copy_project, read_only_folder

from regretlab import kernel_names
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached
from regretlab.kernel_names import cache_name, describe
from regretlab.sources import Code

SCRIPT = """
import sys
from regretlab.kernel_cache import Cached
from regretlab.compiled import jit

def times(factor):
    @jit
    def multiply(n):
        if n < 0:  # too much code for LLVM to inline, so the symbol survives
            print(n, n, n, n, n, n, n, n, n, n, n)
        return factor * n
    return Cached(multiply)

print([times(int(factor))(10) for factor in sys.argv[1:]])
"""


def test_closures_cached_by_different_processes_stay_apart(tmp_path):
    def output(*factors):
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
        return subprocess.check_output([sys.executable, "-c", SCRIPT, *factors], env=environment, text=True)

    assert [output("2"), output("3"), output("2", "3")] == ["[20]\n", "[30]\n", "[20, 30]\n"]


@formula
def triple(n):
    return 3 * n


@pytest.mark.parametrize("kind", ["nbc", "nbi"])
@pytest.mark.parametrize(
    "damage", [lambda stored: b"", lambda stored: stored[:-50], lambda stored: stored + b"more"]
)
def test_a_damaged_entry_is_compiled_again_and_a_sound_one_is_not(tmp_path, monkeypatch, kind, damage):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    Cached(triple)(1)
    (file,) = tmp_path.rglob(f"*.{kind}")
    file.write_bytes(damaged := damage(file.read_bytes()))
    assert Cached(triple)(2) == 6 and file.read_bytes() != damaged
    written = file.stat().st_mtime_ns
    assert Cached(triple)(3) == 9 and file.stat().st_mtime_ns == written


def test_a_kernel_is_not_shared_between_versions_of_numpy(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    Cached(triple)(1)
    monkeypatch.setattr(np, "__version__", "2.99.0")
    Cached(triple)(1)
    assert len(list(tmp_path.rglob("*.nbc"))) == 2


def test_a_read_only_cache_is_named_and_done_without(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    Cached(triple)(1)  # so that nothing is left to import
    with read_only_folder() as folder:
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(folder))
        assert Cached(triple)(2) == 6
    assert f"{folder} is read-only: set NUMBA_CACHE_DIR" in caplog.text


IMPORTED = """
import rates
from rates import SHIFT
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached

@formula
def price(n, power=rates.POWER):
    return rates.FACTOR * n**power + SHIFT

print(Cached(price)(10))
"""


def test_a_constant_from_a_users_other_file_is_never_stale(tmp_path):
    (tmp_path / "script.py").write_text(IMPORTED)
    options = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    for values, expected in [((1, 1, 0), 10), ((2, 1, 0), 20), ((2, 2, 0), 200), ((2, 2, 3), 203)]:
        (tmp_path / "rates.py").write_text(f"FACTOR, POWER, SHIFT = {values}")
        assert int(call(sys.executable, "-B", "script.py", **options).stdout) == expected


HELPERS = """
import collections, enum
from numba.extending import register_jitable

NUMBER, DEEP, WORD = {n}, {n}, "{word}"
Pair = collections.namedtuple("Pair", "n m" if {n} == 1 else "m n")
Choice = enum.IntEnum("Choice", dict(N={n}))

@register_jitable
def helper():
    return sum([len("{word}") for _ in range(1)])
"""
HIDDEN = """
import own.helpers
from own.helpers import NUMBER, WORD, Choice, Pair, helper
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached

in_comprehension = lambda: sum([NUMBER for _ in range(1)])
word, helped, deep = lambda: len(WORD), lambda: helper(), lambda: own.helpers.DEEP
field, choice = lambda: Pair(1, 2).n, lambda: Choice.N.value
print(*(Cached(formula(kernel))() for kernel in (in_comprehension, word, helped, deep, field, choice)))
"""


def test_nor_is_one_that_is_reached_in_a_roundabout_way(tmp_path):
    (tmp_path / "script.py").write_text(HIDDEN)
    (tmp_path / "own").mkdir()
    options = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    for n in (1, 2):
        (tmp_path / "own/helpers.py").write_text(HELPERS.format(n=n, word="x" * n))
        assert call(sys.executable, "-B", "script.py", **options).stdout.split() == [str(n)] * 6


NAMESAKES = """
import numpy as np
from numba.core.errors import TypingError
from scipy import linalg
from scipy.linalg import solve
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached

print(Cached(formula(lambda: np.linalg.solve(np.eye(1), np.ones(1))[0]))())
try:
    Cached(formula(lambda: linalg.solve(np.eye(1), np.ones(1))[0]))()
except TypingError:
    print("refused")
"""


def test_an_installed_packages_functions_are_not_taken_for_the_users(tmp_path):
    (tmp_path / "script.py").write_text(NAMESAKES)
    assert call(sys.executable, "script.py", cwd=tmp_path).stdout.split() == ["1.0", "refused"]


RECORD = """
from records import Pair
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached

@formula
def first(nested):
    return nested[0].low

print(Cached(first)((Pair(low=1.0, high=2.0), 0)))
"""


def test_fields_that_change_places_are_not_read_from_their_old_ones(tmp_path):
    (tmp_path / "script.py").write_text(RECORD)
    options = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    for order in ("low high", "high low"):
        (tmp_path / "records.py").write_text(
            f"import collections as c; Pair = c.namedtuple('Pair', '{order}')"
        )
        assert call(sys.executable, "-B", "script.py", **options).stdout == "1.0\n"


LIKE_RECORD = """
import importlib, sys
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached

print(Cached(formula(lambda state: state.total))(importlib.import_module(sys.argv[1]).State(1.0)))
"""


def test_a_kernel_needs_no_module_that_another_process_had(tmp_path):
    (tmp_path / "script.py").write_text(LIKE_RECORD)
    options = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}}
    for name in ("first", "second"):
        (file := tmp_path / f"{name}.py").write_text(
            "import collections as c; State = c.namedtuple('State', 'total')"
        )
        assert call(sys.executable, "-B", "script.py", name, **options).stdout == "1.0\n"
        file.unlink()


MODEL = """
import json, math
import numpy as np

THETA, ACTIONS, SIGMA = [1.0], [1.0, 2.0], 0.1
DATA, CURVES = json.load(open("data.json")), {"flat": lambda z: math.exp(0 * z)}

def predictor(theta, x, a):
    assert isinstance(theta[0], float)
    return theta[0] * a[0]

def predictor_gradient(theta, x, a):
    return a

def reward(theta, x, a):
    return (theta[0] - DATA["cost"]) * a[0] * CURVES["flat"](a[0])

reward_gradient = predictor_gradient
"""


def test_a_value_that_a_model_reads_from_a_data_file_is_never_stale(tmp_path):
    """The warm-up is the whole run, and each wrong pull loses |1 − cost|."""
    (tmp_path / "model.py").write_text(MODEL)
    options = {"cwd": tmp_path, "env": os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}}

    def regret(cost):
        (tmp_path / "data.json").write_text(json.dumps({"cost": cost}))
        command = ["simulate", "model.py", "uniform", "--horizon", 100, "--runs", 1, "--json"]
        return json.loads(call(BIN / "regretlab", *command, **options).stdout)["regret"]

    assert regret(0.0) == 2 * regret(0.5) > 0


DEMAND = """
import sys
from pathlib import Path
from regretlab.kernel_cache import Cached
from regretlab.pricing.market import clip

if sys.argv[1:]:  # the edit lands after the import, and before the compilation
    file = Path(clip.__code__.co_filename)
    file.write_text(file.read_text().replace("return min(value,", "return 10 * min(value,"))
print(Cached(clip)(0.5, (0.0, 1.0)))
"""


def test_an_edit_while_a_process_runs_does_not_poison_the_cache(tmp_path):
    options = copy_project(tmp_path)
    options["env"]["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
    printed = [call(sys.executable, "-c", DEMAND, *words, **options).stdout for words in (["edit"], [])]
    assert printed == ["0.5\n", "5.0\n"]


CALLEES = """
import sys
import numpy as np
from regretlab.compiled import formula
from regretlab.compiler import Pipeline
from regretlab.inputs import InputError
from regretlab.kernel_cache import Cached
from regretlab.parametric.numerics.linalg import norm_in
from regretlab.parametric.rivals import chosen_row

compiled, afresh = set(), Pipeline.afresh
Pipeline.afresh = lambda self, function: compiled.add(function.__name__) or afresh(self, function)
factor = float(sys.argv[1])  # each makes a new kernel with the same callees

@formula
def scaled(rows, k):
    return factor * norm_in(rows, chosen_row(rows, k))

kernel = Cached(scaled)
print(kernel(np.eye(2), 1), sorted(compiled & {"scaled", "norm_in", "chosen_row"}))
try:
    kernel(np.eye(2), 2)
except InputError:
    print("refused")
"""


def test_a_callee_of_the_librarys_is_compiled_again_only_if_it_is_damaged_or_edited(tmp_path):
    options = copy_project(tmp_path)
    options["env"]["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")

    def printed(factor):
        return call(sys.executable, "-c", CALLEES, factor, **options).stdout.removesuffix("\nrefused\n")

    assert printed("1") == "1.0 ['chosen_row', 'norm_in', 'scaled']"
    assert printed("2") == "2.0 ['scaled']"
    (stored,) = (file for file in tmp_path.glob("cache/callees/chosen_row_*") if not file.suffix)
    stored.write_bytes(stored.read_bytes()[:-50])
    assert printed("3") == "3.0 ['chosen_row', 'scaled']"
    (source,) = tmp_path.rglob("linalg.py")  # where `norm_in` calls `_norm_in`
    source.write_text(source.read_text().replace("max(2 * total, 0.0)", "max(8 * total, 0.0)"))
    assert printed("4") == "8.0 ['norm_in', 'scaled']"


PROBE = """
from regretlab.compiled import formula

@formula
def mean_of(link, x):
    return link.mean(x)

@formula
def refuse(x):
    raise ValueError("too large", x)
"""
FORKED = """
import multiprocessing
from regretlab.compiled import formula
from regretlab.kernel_cache import Cached
from regretlab.parametric.links import IDENTITY, LOGISTIC
from regretlab.probe import mean_of, refuse

def work(link):
    Cached(formula(lambda x: mean_of(link, x)))(0.0)
    try:
        Cached(formula(lambda x: refuse(mean_of(link, x))))(0.0)
    except ValueError as error:
        print(*error.args, flush=True)

Cached(formula(lambda x: x))(0.0)  # so that the children have serial numbers to inherit
for link in (IDENTITY, LOGISTIC):
    (child := multiprocessing.get_context("fork").Process(target=work, args=(link,))).start()
    child.join()
print(Cached(formula(lambda x: (mean_of(IDENTITY, x), mean_of(LOGISTIC, x))))(0.0))
"""


def test_callees_that_forked_processes_kept_stay_apart_and_can_raise(tmp_path):
    options = copy_project(tmp_path)
    options["env"]["NUMBA_CACHE_DIR"] = str(tmp_path / "cache")
    (tmp_path / "src/regretlab/probe.py").write_text(PROBE)
    printed = call(sys.executable, "-c", FORKED, **options).stdout
    assert printed.splitlines() == ["too large 0.0", "too large 0.5", "(0.0, 0.5)"]


def test_a_name_follows_the_classes_behind_a_pointer_and_an_installed_helper(monkeypatch):
    def pointer(fields):
        sale = numba.typeof(collections.namedtuple("Sale", fields)(1.0, 1.0))
        return cache_name(triple, Code(), "", numba.types.FunctionType(numba.float64(sale)))

    assert pointer("demand revenue") == pointer("demand revenue") != pointer("revenue demand")
    monkeypatch.setattr(kernel_names, "is_installed", lambda file: True)
    helpers = {"__name__": "installed"}
    exec("def helper(x): return x", helpers)
    exec(
        "def kernel(x): return helper(x)", user := {"__name__": "user", "helper": formula(helpers["helper"])}
    )
    describe(user["kernel"], functions := [])
    assert helpers["helper"] in functions


OWN_CODE = """
import re, sys
import numba, numpy as np

if sys.argv[1:]:
    import regretlab
    [getattr(regretlab, name) for name in regretlab.__all__]
    regretlab.Learner(regretlab.make_instance("arms"), "doo", horizon=10).decide()

@numba.njit
def total(values):
    result = 0
    for i in range(values.size):
        result += 3 * values[i]
    return result

total(np.arange(9))
settings = {name: value for name, value in vars(numba.config).items() if name.isupper()}
instructions = re.findall(r"= ([a-z]+) ", total.inspect_llvm(total.signatures[0]))
print(settings, instructions, next(numba.core.bytecode.FunctionIdentity._unique_ids) < 10**6)
"""


def test_using_regretlab_changes_nothing_for_a_users_own_numba_code():
    alone, beside = (call(sys.executable, "-c", OWN_CODE, *words).stdout for words in ([], ["regretlab"]))
    assert alone == beside and "'mul'" in alone
