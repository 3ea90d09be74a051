PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

# Tests and benchmarks on real data find it here, and skip without it.
ifneq ($(wildcard ../shared/data),)
export CLDFDIALECT_DATA ?= $(abspath ../shared/data)
endif

.PHONY: demo serve test test-quick lint api docs bench gallery clean

demo: $(VENV)/.installed
	$(BIN)/cldfbench dialect.correspondences demo --context

serve: $(VENV)/.web
	$(BIN)/cldfbench dialect.serve

test: $(VENV)/.developer $(VENV)-lexibank/.installed
	LEXIBANK_BIN=$(abspath $(VENV)-lexibank/bin) $(BIN)/pytest --numprocesses auto --dist loadfile

test-quick: $(VENV)/.developer
	$(BIN)/pytest --numprocesses auto --dist loadfile -m "not slow and not browser"

lint: $(VENV)/.developer node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

docs: $(VENV)/.developer
	$(BIN)/zensical build --strict

api: $(VENV)/.developer
	$(BIN)/python tools/update_signatures.py
	$(BIN)/python tools/generate_reference.py

bench: $(VENV)-bench/.installed
	@for script in $(filter-out %/harness.py,$(wildcard benchmarks/*.py)); do \
		echo "## $$script"; $(VENV)-bench/bin/python $$script || exit 1; done

gallery: $(VENV)/.developer
	$(BIN)/python docs/gallery.py

clean:
	rm -rf $(VENV) $(VENV)-lexibank $(VENV)-bench node_modules build dist *.egg-info

node_modules/.package-lock.json: package-lock.json
	npm ci --silent

$(VENV)/.installed: setup.cfg
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.web: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable ".[web]"
	touch $@

$(VENV)/.developer: $(VENV)/.installed
	$(BIN)/pip install --quiet --editable ".[acoustic,dask,dev,docs,web]"
	touch $@

# pylexibank slows every cldfbench call by seconds, so its tests get an environment of their own.
$(VENV)-lexibank/.installed: setup.cfg
	$(PYTHON) -m venv $(VENV)-lexibank
	$(VENV)-lexibank/bin/pip install --quiet --editable ".[lexibank]" cldfviz
	touch $@

# cldfbench imports some of the tests' tools if it finds them, which would add to every timing.
$(VENV)-bench/.installed: setup.cfg
	$(PYTHON) -m venv $(VENV)-bench
	$(VENV)-bench/bin/pip install --quiet --editable ".[acoustic,dask,bench]"
	touch $@
