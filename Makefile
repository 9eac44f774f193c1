# Needs only python3 (3.11 to 3.14) and make. The first target that is run makes .venv.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test test-slow lint extras bench reports docs clean

# One example is ambiguous on purpose, so "not fit" (1) is the right status here.
demo: .venv/.installed
	$(BIN)/boxsolve verify examples/*.txt examples/*.jsonl; test $$? -eq 1

test: .venv/.installed-test
	$(BIN)/pytest -q -n auto --maxprocesses 4

test-slow: .venv/.installed-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 -m slow

lint: .venv/.installed-lint .venv/.installed-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Playwright and Fast Downward, without which some tests skip.
extras: .venv/.installed-browser .venv/.installed-planner

bench: .venv/.installed-test .venv/.installed-planner
	$(BIN)/python -m experiments.benchmark $(if $(YARDSTICK),--yardstick "$(YARDSTICK)")

reports: .venv/.installed
	$(BIN)/python -m experiments.studies
	$(BIN)/python -m experiments.classic

docs: .venv/.installed
	$(BIN)/python -m experiments.tutorial
	$(BIN)/python -m experiments.pictures

clean:
	rm -rf .venv build dist

.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) .ci/make_venv.py
	$(INSTALL) -e .
	touch $@

.venv/.installed-%: .venv/.installed
	$(INSTALL) -e ".[$*]"
	touch $@
