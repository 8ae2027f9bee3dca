PYTHON ?= $(shell command -v python3.11 >/dev/null && echo python3.11 || echo python3)
BIN := .venv/bin
ENV := .venv/installed

.PHONY: figures test env lint bench reference test-wheel test-cluster

figures: $(ENV)  ## run the default scale
	$(BIN)/snakemake --cores 8

test: $(ENV)  ## the tests, with the whole workflow once at smoke scale
	$(BIN)/pytest -n 2 --dist loadgroup

env: $(ENV)  ## only set up .venv

lint: $(ENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

bench: $(ENV)  ## the speed tables of docs/speed.md
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/parametric.py
	OPENBLAS_NUM_THREADS=1 $(BIN)/python benchmarks/pricing.py

reference: figures  ## publish this run as the reference table and the README's verdicts
	$(BIN)/python -m regretlab.pipeline publish

test-wheel: $(ENV)  ## a wheel and a git install, each in a new environment, give the checkout's tables
	$(BIN)/pytest -m wheel

test-cluster: $(ENV)  ## a one-node Slurm gives the local tables; needs root and Slurm's daemons
	$(BIN)/pytest -m cluster

$(ENV): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps -e .
	touch $@
