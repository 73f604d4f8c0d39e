PYTHON ?= python3
SHARED ?= ../shared
BIN := .venv/bin
ONE_CORE := taskset --cpu-list 0 $(BIN)/python
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo test device-test lint bench schema starter demo-data

demo: .venv/device
	$(BIN)/wherenext demo

test: .venv/dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile tests

# The installed wheel under a device's conditions, power cuts, and the pages in a browser. It needs Debian's chromium
# and the packages in device_tests/conditions/packages.txt.
device-test: .venv/dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile device_tests

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Speed beside the peers. SHARED is the folder of real data sets that docs/measurements.md describes.
bench: .venv/bench
	set -e; for name in timeline processes chain readers; do $(ONE_CORE) benchmarks/$$name.py $(SHARED); done
	set -e; for name in forecast device venues bridge; do $(ONE_CORE) benchmarks/$$name.py; done

# The generated files that are checked in. flatc is in Debian's flatbuffers-compiler.
schema:
	cd sdk/wherenext/bundle && flatc --python --gen-onefile --gen-object-api bundle.fbs

starter: .venv/dev
	$(BIN)/wherenext-trainer starter --out sdk/wherenext/bundle/starter.wnb

demo-data: .venv/device
	rm -rf build/demo
	$(BIN)/wherenext-trainer simulate --out build/demo --people 1 --days 31 --routine office --seed 6
	mv build/demo/*.csv.gz sdk/wherenext/cli/demo.csv.gz

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/device: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/dev .venv/bench: .venv/%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[train,dev,$*]"
	touch $@
