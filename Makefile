PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-lowest docs bench

demo: .venv/installed
	@$(BIN)/evalgate demo

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --cov --cov-report=

# evalgate is installed beside applications, which may hold a dependency back to its lowest declared version.
test-lowest: .venv/installed-lowest
	PYTHONPATH="$(CURDIR)/.venv/lowest" $(BIN)/pytest -q -m lowest $$(grep -rl --include='test_*.py' mark.lowest tests)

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

.venv/installed-lowest: .venv/installed-dev
	rm -rf .venv/lowest
	$(BIN)/python -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
	  < pyproject.toml | sed 's/>=/==/' > .venv/lowest.txt
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile --no-warn-conflicts \
	  --target .venv/lowest --requirement .venv/lowest.txt
	@touch $@
