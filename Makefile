# Every target works on a fresh clone that has Python 3.11 or later and make.
PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)

.PHONY: demo test test-install lab export refresh docs bench bench-gpu results domains research studies

demo: .venv/library  ## Train both methods on toy birds and draw their attribute maps
	"$(BIN)/python" -m zsl_nb.demo

test: .venv/dev  ## Lint, types, a fresh export and every notebook. FLAGS=real adds the tests on the files in ZSL_DATA
	"$(BIN)/python" .ci/test.py $(FLAGS)

test-install: | .venv/bin/python  ## Install from a wheel and from a git URL in a new environment, and use the result
	"$(BIN)/python" .ci/install.py

lab: .venv/dev  ## Open the book in JupyterLab
	"$(BIN)/jupyter" lab --ServerApp.root_dir=nbs nbs/index.ipynb

export: .venv/dev  ## Format and clean the notebooks, and write zsl_nb/ from them
	"$(BIN)/ruff" format --quiet
	"$(BIN)/nbdev_clean"
	"$(BIN)/nbdev_export"

refresh: export  ## Run the notebooks in NBS, or all of them, and store their outputs
	"$(BIN)/python" .ci/refresh.py $(NBS)

docs: .venv/dev  ## Build the site in _docs/ and README.md. Needs Quarto
	@command -v quarto >/dev/null || { echo "Install Quarto first: https://quarto.org/docs/get-started/"; exit 2; }
	"$(BIN)/python" .ci/refresh.py nbs/index.ipynb nbs/guides/equations.ipynb nbs/guides/reference.ipynb
	@# nbdev keeps its copy of a renamed chapter, and Quarto would still render it.
	rm -rf _proc
	"$(BIN)/nbdev_docs"
	"$(BIN)/nbdev_readme"
	"$(BIN)/python" .ci/offline.py
	@# The index links to its neighbours in nbs/, and the README lies one folder up.
	sed -E 's#\]\(([0-9]{2}_|guides/|internals/|images/|results/)#](nbs/\1#g' README.md > README.tmp && mv README.tmp README.md
	"$(BIN)/python" .ci/links.py

bench: .venv/library  ## Time the library against plain PyTorch on the CPU, and measure its memory
	"$(BIN)/python" benchmarks/speed.py
	"$(BIN)/python" benchmarks/memory.py

bench-gpu: .venv/library  ## Check a GPU against the CPU, and time fine-tuning on it
	"$(BIN)/python" benchmarks/gpu.py

results: .venv/library  ## Train every method on cub-crops and write the main results
	"$(BIN)/python" benchmarks/main_results.py

domains: .venv/library  ## Score every method and track on the five domains under ZSL_DATA
	"$(BIN)/python" benchmarks/domains.py

research: .venv/library  ## Try each idea on the validation classes of cub-crops
	"$(BIN)/python" benchmarks/research.py

studies: .venv/dev  ## Repeat both papers' experiments on cub-crops
	"$(BIN)/python" benchmarks/rates.py
	"$(BIN)/python" benchmarks/sweeps.py
	"$(BIN)/python" benchmarks/readings.py
	"$(BIN)/python" benchmarks/ablations.py
	"$(BIN)/python" benchmarks/transfer.py
	"$(BIN)/python" benchmarks/peeking.py
	"$(BIN)/python" benchmarks/studies.py resnet50 --method eszsl
	"$(BIN)/python" benchmarks/studies.py resnet50 --method closed-form
	"$(BIN)/python" benchmarks/studies.py resnet50 --method pa-gzsl --set epochs=3 --set steps=550
	"$(BIN)/python" benchmarks/studies.py resnet50 --method hdafl --set epochs=3 --set steps=400

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/library: settings.ini setup.py | .venv/bin/python
	"$(BIN)/python" -m pip install --quiet -e .
	touch $@

.venv/dev: settings.ini setup.py | .venv/bin/python
	"$(BIN)/python" -m pip install --quiet -e ".[dev]"
	touch $@ .venv/library
