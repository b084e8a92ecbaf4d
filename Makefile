# Needs Python 3.11 or later. Everything else goes into .tools, .venv and node_modules.
PYTHON ?= python3
UV := $(shell command -v uv || echo .tools/bin/uv)
BIN := .venv/bin

.PHONY: run test test-long lint format setup wheel extension

run: $(UV)
	@$(UV) sync --frozen --inexact --no-dev --quiet
	@exec $(BIN)/chromatell serve $(ARGS)

test: lint
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(ARGS)

test-long: setup
	$(BIN)/pytest -m long $(ARGS)

lint: setup
	$(UV) lock --check
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check

format: setup
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	npm run --silent format

wheel: $(UV)
	$(UV) build --wheel

extension: $(UV)
	@$(UV) run --frozen --no-dev python -m chromatell_server.packaging

setup: $(UV)
	$(UV) sync --frozen --inexact
	sh .ci/install-test-programs
	@$(MAKE) --no-print-directory node_modules

node_modules: package-lock.json
	npm ci --no-audit --no-fund
	@touch $@

.tools/bin/uv:
	@echo "Installing Chromatell's dependencies. This takes a minute, once."
	@$(PYTHON) -m venv .tools && .tools/bin/pip install --quiet uv
