# Each target sets up what it needs in .venv. All that it takes is Python 3.11+ and a C compiler.
PYTHON ?= python3
VENV ?= .venv
PREFIX ?= build/installed
BIN := $(VENV)/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check
unexport PYTHONDONTWRITEBYTECODE # Packages are byte-compiled on first use, not on install.

CORE := $(shell find csrc -name '*.[ch]')
C_FILES := $(CORE) $(wildcard examples/*.[ch] tests/*/*.[ch] tests/*/*/*.c tests/*/*/*.cpp benchmarks/*.[ch])
TIDY_TARGETS := $(addprefix tidy/,$(filter %.c,$(CORE)))
PYTHON_INCLUDES = $(shell $(BIN)/python -c 'import numpy, sysconfig; \
	print("-isystem", sysconfig.get_path("include"), "-isystem", numpy.get_include())')

.PHONY: demo play test bench generate lint lint-python lint-c format sanitize platforms release clean
.PHONY: docs test-all lib lib-platforms binaries engines missions fuzz $(TIDY_TARGETS)

demo: $(VENV)/built
	$(BIN)/enfilade battle

play: $(VENV)/has-play $(VENV)/built
	$(BIN)/enfilade play $(ARGS)

# The C library needs CMake, and no Python.
lib:
	cmake -S csrc -B build/c -DCMAKE_INSTALL_LIBDIR=lib $(ARGS)
	cmake --build build/c --config Release --parallel $(shell getconf _NPROCESSORS_ONLN)
	cmake --install build/c --prefix "$(abspath $(PREFIX))"

# The library for Windows, macOS and Linux, on x86-64 and Arm. ARGS may name some of those.
binaries: $(VENV)/has-binaries
	$(BIN)/python -m tools.cross_build $(ARGS)

test: $(VENV)/has-test $(VENV)/built-portable
	$(BIN)/python -m pytest -n auto $(ARGS)

# Also the tests that need PyTorch, Stable-Baselines3 or JupyterLab.
test-all: $(VENV)/has-test $(VENV)/has-test-heavy $(VENV)/built-portable
	$(BIN)/python -m pytest -n auto -m "" $(ARGS)

# conda-forge's Embree needs its own C++ library, and NumPy would load the system's first.
bench: PRELOAD = $(if $(EMBREE_PREFIX),$(wildcard $(EMBREE_PREFIX)/lib/libstdc++.so.6))
bench: $(VENV)/has-bench $(VENV)/built
	$(if $(PRELOAD),LD_PRELOAD=$(PRELOAD)) $(BIN)/python -m benchmarks $(ARGS)

# The settings come first, since the core is compiled from what they write.
generate: $(VENV)/has-lint
	$(BIN)/python tools/write_settings.py
	$(BIN)/python tools/write_csharp.py
	$(MAKE) $(VENV)/built
	$(BIN)/python tools/write_stub.py
	$(BIN)/python tools/write_api.py

docs: $(VENV)/has-docs
	$(BIN)/mkdocs build --strict

lint: lint-python lint-c

lint-python: $(VENV)/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

lint-c: $(VENV)/has-lint $(TIDY_TARGETS)
	@$(BIN)/clang-format --dry-run --Werror $(C_FILES)

$(TIDY_TARGETS): tidy/%: $(VENV)/has-lint
	@$(BIN)/clang-tidy --quiet $* -- -std=c11 -fno-caret-diagnostics -Icsrc -DEF_MODULE=_baseline \
		$(if $(filter x86_64,$(shell uname -m)),-mavx2) $(PYTHON_INCLUDES)

format: $(VENV)/has-lint
	$(BIN)/ruff format
	@$(BIN)/clang-format -i $(C_FILES)

sanitize: $(VENV)/has-test $(VENV)/built
	PYTHON=$(BIN)/python bash .ci/sanitize $(ARGS)

platforms: $(VENV)/has-test $(VENV)/built
	$(BIN)/python -m pytest --tb=short tests/platforms/compare_platforms.py $(ARGS)

lib-platforms: $(VENV)/has-binaries $(VENV)/has-test $(VENV)/built
	$(BIN)/python -m pytest --tb=short tests/platforms/compare_libraries.py $(ARGS)

missions: $(VENV)/built
	$(BIN)/python -m tests.battle.missions $(or $(ARGS),0 4500)
	$(BIN)/python -m tests.battle.gatherings $(or $(ARGS),0 4500)

engines: $(VENV)/has-test $(VENV)/built
	$(BIN)/python -m pytest --tb=short tests/engines/check_love.py tests/engines/check_csharp.py $(ARGS)

fuzz: $(VENV)/has-test $(VENV)/built
	$(BIN)/python -m tools.fuzz_loader $(ARGS)

release:
	PYTHON=$(PYTHON) bash .ci/release

clean:
	rm -rf $(VENV) build dist python/*.egg-info python/enfilade/*.so

$(VENV)/pyvenv.cfg:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and \
		sys.exit("enfilade needs Python 3.11 or later: try make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

# An extra is installed apart from the package, so that adding one does not compile the core again.
$(VENV)/has-%: pyproject.toml | $(VENV)/pyvenv.cfg
	$(BIN)/python tools/list_requirements.py $* > $@.txt
	$(PIP_INSTALL) --requirement $@.txt
	@touch $@

# Only the tests need the build without SIMD.
$(VENV)/built-portable: export ENFILADE_PORTABLE = 1
$(VENV)/built $(VENV)/built-portable: $(CORE) csrc/version.txt setup.py pyproject.toml | $(VENV)/pyvenv.cfg
	@echo "Compiling the core, which takes a minute or two."
	$(PIP_INSTALL) --editable .
	@touch $(VENV)/built $@
