PYTHON ?= python3
BIN := .venv/bin
# What must hold on both back ends.
CONTRACT := tests/indexing/test_backends.py tests/indexing/test_clue_index.py tests/events \
	tests/geolocation/test_regions.py tests/geolocation/test_paper_methods.py

.PHONY: demo install install-train test test-cluster test-faults test-train test-wheel
.PHONY: lint lint-web bench accuracy pins

demo: install
	$(BIN)/geosift demo

install: .venv/installed

install-train: .venv-train/installed

test: .venv/installed-dev
	$(BIN)/pytest

test-cluster: .venv/installed-dev .venv-engines/installed
	$(BIN)/pytest --cluster $(CONTRACT) tests/cluster

test-faults: .venv/installed-dev
	$(BIN)/pytest tests/faults

test-train: .venv-train/installed
	.venv-train/bin/pytest tests/training

test-wheel: .venv/installed-dev
	$(BIN)/pytest tests/wheel

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-web:
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings --config-path .ci/biome.json \
		app/web/*.js app/web/event/*.js app/web/locate/*.js

bench: .venv/installed-dev .venv-engines/installed
	$(BIN)/pip install --disable-pip-version-check -c constraints.txt -e '.[bench]'
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.event_speed
	$(BIN)/python -m benchmarks.reading_speed
	$(BIN)/python -m benchmarks.images
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.cluster

accuracy: .venv/installed-dev
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.relevance
	$(BIN)/python -m benchmarks.images

# Records what is installed. A local tag such as +cpu would not resolve on other machines.
pins: .venv/installed-dev
	$(BIN)/pip list --format=freeze --exclude geosift --exclude pip --exclude setuptools \
		| sed 's/+.*//' > constraints.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "geosift needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -c constraints.txt -e .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check -c constraints.txt -e '.[dev]'
	touch $@ .venv/installed

.venv-engines/installed:
	micromamba create --yes --quiet --prefix ./.venv-engines --override-channels -c conda-forge \
		opensearch=3.5.0 postgresql=18
	touch $@

# torchvision must match its torch exactly, so training has an environment of its own.
.venv-train/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv-train
	grep -v '^torch==' constraints.txt > .venv-train/constraints.txt
	.venv-train/bin/pip install --disable-pip-version-check -c .venv-train/constraints.txt \
		-e '.[train]' torch==2.14.1 torchvision==0.29.1 pytest hypothesis
	touch $@
