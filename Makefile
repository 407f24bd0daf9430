PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint pytest test-xla

SCAN_CLASS := $(BIN)/aicd scan examples/class/submissions --template examples/class/starter --model-answers examples/class/answers

demo: .venv/core.installed
	$(BIN)/aicd run quickstart --overwrite
	$(SCAN_CLASS) -o runs/scan.html --sheet runs/students.csv
	$(SCAN_CLASS) -o runs/case.html --submission submission-08
	$(BIN)/aicd course examples/course -o runs/course.html --sheet runs/course.csv
	$(BIN)/aicd course examples/course --student student-04 -o runs/course-case.html
	$(BIN)/aicd course examples/course

test: lint pytest

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Many tests start a process, which would compile the source again wherever Python doesn't write bytecode.
pytest: .venv/dev.installed
	$(BIN)/python -m compileall -q src plugins
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# torch_xla needs an older torch, so it gets an environment of its own (about 7 GB).
test-xla: .venv-xla/installed
	.venv-xla/bin/pytest tests/xla

.venv-xla/installed: pyproject.toml
	$(PYTHON) -m venv .venv-xla
	.venv-xla/bin/python -m pip install --quiet --editable '.[neural,xla]' pytest
	touch $@

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/core.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/dev.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[answers,neural,tensorboard,dev]'
	touch $@ .venv/core.installed
