PYTHON ?= $(firstword $(foreach version,3.11 3.12 3.13,$(shell python$(version) -c '' 2>/dev/null && echo python$(version))) python3)
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint requirements.txt
SUITS := import ensurepip, sys; sys.exit(sys.version_info < (3, 11))
RUNS := .venv/runs
TESTS := .venv/tests

.PHONY: figures headline test env lint bench reference test-wheel test-versions test-cluster

figures: $(RUNS)  ## run the default scale
	$(BIN)/snakemake --cores 8

headline: $(RUNS)  ## only the three main figures
	$(BIN)/snakemake headline --cores 8

test: $(TESTS)  ## the tests, with the whole workflow once at smoke scale
	$(BIN)/pytest -n 2 --dist loadgroup

env: $(TESTS)  ## set up .venv with everything, JupyterLab included
	$(INSTALL) -e '.[notebooks]'

lint: $(TESTS)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow

bench: $(TESTS)  ## the speed tables of docs/speed.md
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/parametric.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/pricing.py

reference: figures  ## publish this run as the reference tables, docs/article.pdf and the README's findings
	$(BIN)/python -m regretlab.pipeline publish

test-wheel: $(TESTS)  ## a wheel and a git install, each in a new environment, give the checkout's tables
	$(BIN)/pytest -m wheel

test-versions: $(TESTS)  ## the library with its oldest dependencies, and on the newest Python; needs micromamba
	$(BIN)/pytest -m versions -n 2

test-cluster: $(TESTS)  ## a one-node Slurm gives the local tables; needs root and Slurm's daemons
	$(BIN)/pytest -m cluster

# The check comes first, since a .venv made by the wrong Python would outlive the mistake.
$(RUNS): requirements.txt pyproject.toml
	@$(PYTHON) -c '$(SUITS)' 2>/dev/null || { \
		echo "error: regretlab needs Python 3.11 to 3.13 with its venv module (on Debian, python3-venv)." \
			"Name one with: make PYTHON=/path/to/python" >&2; exit 1; }
	@[ ! -e $(BIN)/python ] || $(BIN)/python -c '$(SUITS)' || { \
		echo "error: .venv was made by too old a Python: delete it and run make again." >&2; exit 1; }
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

$(TESTS): $(RUNS)
	$(INSTALL) -e '.[test]'
	touch $@
