# Each target sets up what it needs in .venv. To choose the interpreter: make book PYTHON=python3
PYTHON ?= python$(shell cat .python-version)
OUT ?= _build/page

BIN := .venv/bin
export PATH := $(CURDIR)/$(BIN):$(PATH)

.PHONY: book lab page test lint clean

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

clean:
	rm -rf _build

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/course.stamp: requirements.txt | $(BIN)/pip
	$(BIN)/python -m pip install -r requirements.txt
	touch $@

.venv/dev.stamp: requirements-dev.txt .venv/course.stamp
	$(BIN)/python -m pip install -r requirements-dev.txt
	touch $@
