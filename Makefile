# Each target sets up what it needs in .venv. To choose the interpreter: make book PYTHON=python3
VERSION := $(shell cat .python-version)
PYTHON ?= $(shell command -v python$(VERSION) || echo python3)
OUT ?= _build/page

BIN := .venv/bin
LOWEST := _build/lowest
LOWEST_TESTS := tests/audio tests/display tests/setup tests/test_stft.py
COMPILE := $(BIN)/uv pip compile - --quiet --upgrade --universal --python-version $(VERSION) \
	--no-annotate --custom-compile-command "make pins"
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book lab page test lint lowest pins clean

book: .venv/course.stamp
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going

# Options go to JupyterLab: in a container, make lab LAB_OPTIONS="--allow-root --no-browser"
lab: .venv/course.stamp
	$(BIN)/sparseroom notebooks
	$(BIN)/jupyter lab notebooks --LabApp.default_url=/lab/tree/chapters $(LAB_OPTIONS)

# One page, without running the others: make page PAGE=book/chapters/09_greedy.ipynb
page: | .venv/course.stamp
	$(if $(PAGE),,$(error name the page, as in PAGE=book/chapters/09_greedy.ipynb))
	$(BIN)/python book/_ext/one_page.py "$(PAGE)" "$(OUT)"

test: lint book
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --dist=worksteal -ra

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The library with the oldest releases that pyproject.toml allows, in an environment of its own
lowest: .venv/dev.stamp
	$(BIN)/uv venv --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --python $(LOWEST) --resolution lowest-direct -r pyproject.toml
	$(BIN)/uv pip install --python $(LOWEST) --editable . pytest beautifulsoup4
	$(LOWEST)/bin/sparseroom demo $(LOWEST)/demo
	$(LOWEST)/bin/pytest $(LOWEST_TESTS)

# The latest releases that the course and the tools of development allow together, on any system
pins: | .venv/dev.stamp
	echo '-e .[course,dask,pesq]' | $(COMPILE) --group dev --output-file requirements-dev.txt
	grep == requirements-dev.txt > .venv/constraints.txt
	echo '-e .[course]' | $(COMPILE) --constraint .venv/constraints.txt --output-file requirements.txt

clean:
	rm -rf _build

.venv/course.stamp: requirements.txt
	@$(PYTHON) tools/install.py
	touch $@

.venv/dev.stamp: requirements-dev.txt .venv/course.stamp
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
