PREFIX ?= $(HOME)/.local
BIN := .venv/bin
OPENAPI := tests/github/node_modules/.package-lock.json

.PHONY: test lint pytest prepare docs bench install uninstall

test: lint pytest

prepare:
	tools/prepare --dev

lint: prepare
	$(BIN)/ruff check
	$(BIN)/ruff format --check -q
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

pytest: prepare $(OPENAPI)
	$(BIN)/python -P -m pytest -q -n auto

# GitHub's description of its API. Without npm, the tests that need it skip.
$(OPENAPI): tests/github/package-lock.json
	! command -v npm > /dev/null || npm ci --silent --prefix tests/github

# The man pages and the generated pages under docs/.
docs: prepare
	$(BIN)/python tools/manual.py

# ONLY="search graph" runs just those.
bench: prepare
	cd tests && "$(CURDIR)/$(BIN)/python" -m bench $(ONLY)

install uninstall:
	tools/prepare
	$(BIN)/python -P tools/install.py $@ "$(PREFIX)"
