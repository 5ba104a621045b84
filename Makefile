PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c requirements.lock
PUZZLES := hide-and-seek prime-path sum-and-product

.PHONY: demo test lint lock schema

# Exit status 1 means that a submission failed, as example-b's are meant to.
demo: .venv/run.stamp
	@for puzzle in $(PUZZLES); do \
	    printf '\n$$ judge grade %s submissions/example-[ab]/%s.py\n' $$puzzle $$puzzle; \
	    $(BIN)/judge grade $$puzzle submissions/example-[ab]/$$puzzle.py || [ $$? = 1 ] || exit; \
	done

test: .venv/test.stamp
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal

lint: .venv/lint.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

lock:
	uv pip compile --quiet --universal --python-version 3.11 --all-extras --no-annotate \
	    --custom-compile-command "make lock" pyproject.toml -o requirements.lock

schema: .venv/run.stamp
	$(BIN)/python -c "import json; from judge.formats.schema import problem_schema; \
	    print(json.dumps(problem_schema(), indent=2))" > docs/problem.schema.json

$(BIN)/python:
	@$(PYTHON) -c "import sys; sys.exit(sys.version_info < (3, 11) and \
	    'classjudge needs Python 3.11 or newer; try: make PYTHON=python3.11')"
	$(PYTHON) -m venv --clear .venv || { rm -rf .venv; exit 1; }

.venv/run.stamp: pyproject.toml requirements.lock | $(BIN)/python
	$(PIP) --editable . && touch $@

.venv/%.stamp: pyproject.toml requirements.lock | $(BIN)/python
	$(PIP) --editable '.[cluster,$*]' && touch $@
