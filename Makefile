PYTHON ?= python3
BIN := .venv/bin
# Where pip can find a CPU build of this release, it is gigabytes smaller than the newest one.
TORCH ?= torch==2.13.0
OUT ?= out/sim-$(shell date +%Y%m%d-%H%M%S)

.PHONY: install sim test lint format

install: .venv/installed

.venv/installed: setup.py
	$(PYTHON) -m venv .venv
	touch .venv/COLCON_IGNORE
	$(BIN)/pip install --quiet '$(TORCH)' --editable '.[ros,sam,view,dev]'
	$(BIN)/python -m compileall -q aicon_gaze
	touch $@

sim: install
	$(BIN)/aicon-gaze sim --duration 30 --out $(OUT)

# The live tests run in real time, and need both cores to themselves.
test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile --ignore-glob 'test/test_live*'
	$(BIN)/pytest test/test_live*

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

format: install
	$(BIN)/ruff format .
	$(BIN)/ruff check --fix .
