# uv finds or fetches the Python that .python-version names. If there is no uv, pip brings one.
UV := $(or $(shell command -v uv),.venv-uv/bin/uv)
BIN := .venv/bin
# Without bytecode, every process takes seconds longer to start.
export UV_COMPILE_BYTECODE ?= 1
unexport PYTHONDONTWRITEBYTECODE
# What must hold on the shared back ends too.
CONTRACT := tests/indexing/test_backends.py tests/indexing/test_clue_index.py tests/events \
	tests/geolocation/test_regions.py tests/geolocation/test_paper_methods.py tests/test_stored_answers.py \
	tests/places/test_regions.py tests/live

.PHONY: demo install install-train test test-cluster test-faults soak test-train test-wheel
.PHONY: lint lint-web bench accuracy pins

demo: install
	$(BIN)/geosift demo

install: .venv/installed

install-train: .venv/installed-train

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

test-cluster: .venv/installed-dev .venv-engines/installed
	$(BIN)/pytest --cluster $(CONTRACT) tests/cluster

test-faults: .venv/installed-dev
	$(BIN)/pytest tests/faults

soak: .venv/installed-dev
	$(BIN)/pytest --soak tests/faults

test-train: .venv/installed-dev
	$(BIN)/pytest tests/training

test-wheel: .venv/installed-dev
	$(BIN)/pytest tests/wheel

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-web:
	@node -e 'if (parseInt(process.versions.node) < 26) throw "The web checks need Node.js 26."'
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings --config-path .ci/biome.json \
		$(filter-out app/geosift/web/vendor/%,$(wildcard app/geosift/web/*.js app/geosift/web/*/*.js))

bench: .venv-bench/installed .venv-engines/installed
	for name in speed event_speed tagger.speed live reading_speed images scale cluster; do \
		.venv-bench/bin/python -m benchmarks.$$name || exit; done

accuracy: .venv/installed-dev
	$(BIN)/pytest tests/real
	$(BIN)/python -m benchmarks.accuracy
	$(BIN)/python -m benchmarks.places
	$(BIN)/python -m benchmarks.place_finding
	$(BIN)/python -m benchmarks.relevance
	$(BIN)/python -m benchmarks.tagger.measure
	$(BIN)/python -m benchmarks.images

# Besides those named in pyproject.toml, these are held back by the library that needs them: CUDA's
# by torch, mpmath by sympy, jsonschema-rs by schemathesis, opensearch-protobufs by opensearch-py.
pins: | $(UV)
	$(UV) pip compile pyproject.toml --extra dev --upgrade --universal --no-annotate --no-header \
		--quiet --output-file constraints.txt

.venv-uv/bin/uv:
	python3 -m venv .venv-uv
	.venv-uv/bin/pip install --quiet --disable-pip-version-check uv

.venv/pyvenv.cfg: .python-version | $(UV)
	$(UV) venv --clear .venv

.venv/installed: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(UV) pip install --python .venv -c constraints.txt -e .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt .venv/pyvenv.cfg
	$(UV) pip install --python .venv -c constraints.txt -e '.[$*]'
	touch $@ .venv/installed

# numba, which bm25s runs on, holds numpy at 2.5. uv links the other packages and copies none.
.venv-bench/installed: pyproject.toml constraints.txt .python-version | $(UV)
	$(UV) venv --clear .venv-bench
	grep -v '^numpy==' constraints.txt | $(UV) pip install --python .venv-bench -c - -e '.[dev,bench]'
	touch $@

.venv-engines/installed:
	micromamba create --yes --quiet --prefix ./.venv-engines --override-channels -c conda-forge \
		opensearch=3.5.0 postgresql=18
	touch $@
