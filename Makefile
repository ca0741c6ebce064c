# Needs only python3 (3.11 or later) and make.
PYTHON ?= python3
BIN := .venv/bin
UV := $(or $(shell command -v uv),.uv/bin/uv)

.PHONY: setup ocr demo test check lock

setup: .venv/installed

ocr: setup
	$(UV) pip install --python $(BIN)/python -c requirements.lock -e ".[ocr]"

demo: setup
	$(BIN)/studyhall demo $(if $(PORT),--port $(PORT))

test: setup
	$(BIN)/pytest -q -n 2 --dist worksteal

check: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lock: | $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.11 pyproject.toml --group dev \
		--no-header --no-annotate -o requirements.lock

.venv/installed: pyproject.toml requirements.lock | $(UV)
	test -x $(BIN)/python || $(UV) venv --python $(PYTHON) .venv
	$(UV) pip install --python $(BIN)/python --compile-bytecode -r requirements.lock -e .
	touch $@

# Debian's python3 comes with neither venv nor pip, so either will do.
.uv/bin/uv:
	($(PYTHON) -m venv .uv && .uv/bin/python -m pip install --quiet uv) \
		|| (rm -rf .uv && $(PYTHON) -m pip install --quiet --target .uv uv) \
		|| (echo "uv could not be fetched. Install python3-venv, or uv itself, and try again." >&2; exit 1)
