PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs bench

demo: .venv/installed
	@$(BIN)/evalgate demo

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --cov --cov-report=

docs: .venv/installed-dev
	$(BIN)/python tests/reference.py

bench: .venv/installed-dev
	$(BIN)/python -m pip install --quiet --disable-pip-version-check pydantic-evals
	for bench in tests/bench_*.py; do echo "$$bench"; $(BIN)/python "$$bench" || exit; done

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/installed
