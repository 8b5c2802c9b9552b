PYTHON ?= python3
BIN := .venv/bin
# uv installs the tools for development several times as fast as pip.
# Like pip, it should trust the machine's own certificates, which a company's package mirror needs.
INSTALL := UV_SYSTEM_CERTS=true $(BIN)/uv pip install --quiet --python $(BIN)/python
# The tests start hundreds of processes. Without cached bytecode, each of them would compile all that it imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint pytest test-lowest test-browsers docs bench

demo: .venv/installed
	@$(BIN)/evalgate demo

test: lint pytest

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The first two commands fill the cache of bytecode. Each worker would do that again, and slowly under coverage.
pytest: .venv/installed-dev
	$(BIN)/python -m compileall -q evalgate
	$(BIN)/pytest --collect-only -qqq > .venv/collected.txt || { cat .venv/collected.txt; exit 1; }
	$(BIN)/pytest -q -n auto --dist worksteal --cov --cov-report=

# evalgate is installed beside applications, which may hold a dependency back to its lowest declared version.
test-lowest: .venv/installed-lowest
	PYTHONPATH="$(CURDIR)/.venv/lowest" $(BIN)/pytest -q -m lowest $$(grep -rl --include='test_*.py' mark.lowest tests)

# Reviews in Firefox and WebKit, each if it is installed. CI has no time for this. WebKitGTK needs a display.
# Debian has firefox-esr, webkit2gtk-driver and xvfb, and conda-forge has geckodriver.
test-browsers: .venv/installed-dev
	$(INSTALL) selenium
	EVALGATE_TEST_BROWSERS=1 $$(command -v xvfb-run >/dev/null && echo xvfb-run --auto-servernum) \
	  $(BIN)/pytest -q -rs tests/web/test_review_other_browsers.py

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

$(BIN)/uv: | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check uv

# Only evalgate's own dependencies are compiled ahead. The tests import little of the large libraries among the others.
.venv/installed-dev: pyproject.toml | $(BIN)/uv
	$(INSTALL) --compile-bytecode --editable .
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/installed

.venv/installed-lowest: .venv/installed-dev
	rm -rf .venv/lowest
	$(BIN)/python -c 'import sys, tomllib; print(*tomllib.load(sys.stdin.buffer)["project"]["dependencies"], sep="\n")' \
	  < pyproject.toml | sed 's/>=/==/' > .venv/lowest.txt
	$(INSTALL) --target .venv/lowest --requirement .venv/lowest.txt
	@touch $@
