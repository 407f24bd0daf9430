PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test

demo: .venv/core.installed
	$(BIN)/aicd run quickstart --overwrite
	$(BIN)/aicd scan examples/class/submissions --template examples/class/starter -o runs/scan.html
	$(BIN)/aicd scan examples/class/submissions --template examples/class/starter

test: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[neural,dev]'
	touch $@ .venv/core.installed
