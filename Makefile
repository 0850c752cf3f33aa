PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FIRST_HOME := $(CURDIR)/build/home
PYTEST := $(BIN)/python -m pytest -n auto --dist loadgroup

NATIVE_SOURCES := $(shell find CMakeLists.txt libs -type f)
FORMATTED := $(shell find libs benchmarks examples -name '*.h' -o -name '*.cpp' -o -name '*.cu' -o -name '*.cuh')
# For their exported symbols, with which ours are compared.
NVIDIA_LIBRARIES := nvidia-cublas==13.1.0.3 nvidia-cufft==12.0.0.61 nvidia-curand==10.4.0.35 nvidia-cusparse==12.6.3.3 nvidia-cusolver==12.0.4.66 nvidia-cudnn-cu13==9.20.0.48 nvidia-nccl-cu13==2.27.7
MANYLINUX := build/manylinux
# conda-forge's package of an OpenCL driver: pocl-cpu, or intel-opencl-rt.
OPENCL ?= pocl-cpu
OPENCL_HOME := $(CURDIR)/build/$(OPENCL)

.PHONY: demo test test-install test-shipping test-abi test-opencl test-all test-llama test-rocm wheel report lint clean

demo: $(VENV)/installed
	$(BIN)/scalepy run examples/histogram.cu

test: $(VENV)/installed
	$(PYTEST)

# One wheel in dist/, for every Python from 3.11 and every glibc from 2.28.
wheel: $(MANYLINUX)/installed
	rm -rf build/wheel dist/scalepy-*.whl
	CXX=$(CURDIR)/$(MANYLINUX)/bin/x86_64-conda-linux-gnu-g++ $(MANYLINUX)/venv/bin/pip wheel --quiet --no-deps . \
	  --wheel-dir build/wheel --config-settings build-dir=$(MANYLINUX)/native --config-settings cmake.define.SCALEPY_PORTABLE=ON
	PATH="$(CURDIR)/$(MANYLINUX)/venv/bin:$$PATH" auditwheel repair --plat manylinux_2_28_x86_64 --only-plat \
	  --wheel-dir dist build/wheel/*.whl

# A first compile after installing the wheel, with nothing fetched. Later commands may go on with the same FIRST_HOME.
test-install: wheel
	rm -rf build/user $(FIRST_HOME)
	$(PYTHON) -m venv build/user
	build/user/bin/pip install --quiet "$$(echo dist/scalepy-*.whl)[nvidia]"
	export SCALEPY_HOME=$(FIRST_HOME) SCALEPY_CACHE=$(CURDIR)/build/user/cache && cd build/user \
	  && timeout 600 bin/scalepy nvcc --targets=sm_90,gfx1100 -O2 $(CURDIR)/tests/programs/core/symbols.cu -o app \
	  && timeout 600 bin/scalepy run --device emulator:gfx1100 -- ./app > printed \
	  && diff printed $(CURDIR)/tests/programs/core/symbols.expected

# After test-install, whose wheel and compiler it uses.
test-shipping: $(VENV)/installed
	WHEEL_COMMAND=$(CURDIR)/build/user/bin/scalepy MANYLINUX=$(CURDIR)/$(MANYLINUX) $(PYTEST) -m '' tests/shipping

# The checks against NVIDIA's and AMD's headers that `make test` leaves out.
test-abi: $(VENV)/triton
	$(PYTEST) -m slow tests/abi

# With MARKS='' it runs all the programs and recordings.
MARKS ?= not slow
test-opencl: $(VENV)/installed $(OPENCL_HOME)/installed
	OCL_ICD_VENDORS=$(OPENCL_HOME)/etc/OpenCL/vendors LD_LIBRARY_PATH=$(OPENCL_HOME)/lib \
	  $(PYTEST) -m '$(MARKS)' -k opencl tests/opencl tests/test_recorded.py tests/test_atomics.py tests/tools/test_nvcc_binaries.py

test-all: $(VENV)/triton
	$(BIN)/pip install --quiet --no-deps $(NVIDIA_LIBRARIES)
	$(PYTEST) -m ''

test-llama: $(VENV)/installed
	$(BIN)/pip install --quiet gguf huggingface_hub
	LLAMA_FOLDER=build/llama $(BIN)/python -m pytest tests/llama

# Each test chooses its own GPUs, so the settings that chose gfx1100 are taken away again.
test-rocm: $(VENV)/installed
	tests/real_rocm/run gfx1100 env -u LD_PRELOAD -u LD_LIBRARY_PATH -u SCALEPY_BACKEND -u SCALEPY_HIP_LIBRARY \
	  -u SCALEPY_EMULATOR_GPU $(PYTEST)

# For the owner of a GPU that we lack. Failing tests are what the report is for, so they do not stop it.
report: $(VENV)/installed
	-$(BIN)/scalepy doctor --json > report.txt
	-$(PYTEST) -m '' -v --tb=short --deselect tests/test_installation.py 2>&1 \
	  | sed -e "s|$(CURDIR)|.|g" -e "s|$$HOME|~|g" -e "s|pytest-of-[^/]*|pytest|g" | tee -a report.txt

lint: $(VENV)/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	@$(BIN)/clang-format --dry-run --Werror $(FORMATTED)

clean:
	rm -rf build dist $(VENV)

# conda-forge's g++ would lead all that it links back to its own folder.
$(MANYLINUX)/installed:
	micromamba create --yes --quiet --prefix $(CURDIR)/$(MANYLINUX) --channel conda-forge \
	  gxx_impl_linux-64=13 sysroot_linux-64=2.28
	sed -i 's/-rpath [^ }]*//' $(MANYLINUX)/lib/gcc/*/*/specs
	$(PYTHON) -m venv $(MANYLINUX)/venv
	$(MANYLINUX)/venv/bin/pip install --quiet auditwheel patchelf
	touch $@

$(OPENCL_HOME)/installed:
	micromamba create --yes --quiet --prefix $(OPENCL_HOME) --channel conda-forge $(OPENCL) ocl-icd
	touch $@

# Its wheel also holds AMD's headers.
$(VENV)/triton: $(VENV)/installed
	$(BIN)/pip install --quiet triton
	touch $@

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/installed: $(BIN)/pip pyproject.toml $(NATIVE_SOURCES)
	$(BIN)/pip install --quiet --editable '.[dev,nvidia]'
	$(BIN)/python -m compileall -q scalepy inline_ptx toolchain
	$(BIN)/scalepy setup
	touch $@
