"""What each phase of the driver plans and writes."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.support import (
    DEVICES,
    ROOT,
    WAVE32,
    needs_ptxas,
    nvcc,
    output_of,
    scalepy,
    skip_without,
    targets_of,
)

BOTH_SIDES = (
    '#ifdef __CUDA_ARCH__\n#include "device.h"\n#else\n#include "host.h"\n#endif\n__global__ void k() {}\n'
)


@pytest.fixture
def folder(tmp_path):
    for name, text in {"a.cu": BOTH_SIDES, "device.h": "int on_device;", "host.h": "int on_host;"}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_many_architectures_are_one_compile_for_amd(folder):
    codes = [f"-gencode=arch=compute_{n},code=sm_{n}" for n in (75, 80, 86, 90)]
    plan = nvcc("--dryrun", "--targets=gfx1100", *codes, "-c", "a.cu", cwd=folder).stderr
    assert plan.count("--cuda-device-only") == plan.count("stage device") == 1


@needs_ptxas
def test_ptx_on_standard_output(folder):
    assert ".entry _Z1kv" in nvcc("-ptx", "-arch=sm_90", "a.cu", "-o", "-", cwd=folder).stdout
    assert not (folder / "-").exists()


@needs_ptxas
def test_ptx_and_old_architectures(folder):
    nvcc("-arch=sm_20", "-ptx", "a.cu", cwd=folder)
    assert ".entry _Z1kv" in (folder / "a.ptx").read_text()


@pytest.mark.parametrize(
    "flags", [["-M", "-o", "a.d"], ["-MM", "-MF", "a.d"], ["-MD", "-c"], ["-MMD", "-MP", "-c"]]
)
def test_dependencies_cover_both_sides(folder, flags):
    nvcc("--targets=gfx1100", *flags, "a.cu", cwd=folder)
    rule, _, phony = (folder / "a.d").read_text().partition("\n\n")
    first, *others = rule.replace("./", "").strip().split(" \\\n    ")
    assert first == "a.o : a.cu"
    assert {"device.h", "host.h"} <= set(others)
    assert phony.replace("./", "").split() == [f"{name}:" for name in others if "-MP" in flags]


@pytest.mark.parametrize(("flags", "target"), [([], "out/b.o"), (["-MT", "named.o"], "out/named.o")])
def test_a_rule_is_for_an_object_in_the_output_folder(folder, flags, target):
    (folder / "b.cpp").write_text('#include "host.h"')
    done = nvcc("-MM", "-odir", "out", *flags, "b.cpp", cwd=folder)
    assert done.stdout == f"{target} : b.cpp \\\n    host.h\n"


def test_assembly_and_preprocessed_sources_go_to_the_host_compiler(tmp_path):
    data = '.data\n.globl {0}\n{0}: .long {1}\n.section .note.GNU-stack, ""\n'
    (tmp_path / "headers").mkdir()
    sources = {
        "a.s": "# if this were preprocessed, it would fail\n" + data.format("a", 1),
        "b.S": "#include <two.h>\n" + data.format("b", "TWO"),
        "c.i": "int c = 4;",
        "d.ii": 'extern "C" int a, b, c; int main() { return a + b + c; }',
    }
    for name, text in (sources | {"headers/two.h": "#define TWO 2\n"}).items():
        (tmp_path / name).write_text(text)
    nvcc("-Iheaders", "-include", "stddef.h", *sources, cwd=tmp_path)
    assert subprocess.run(tmp_path / "a.out").returncode == 7


def test_preprocessed_text_changes_with_the_host_side(folder):
    before = nvcc("--targets=gfx1100", "-E", "a.cu", cwd=folder).stdout
    (folder / "host.h").write_text("int changed;")
    assert "on_device" in before
    assert "on_host" not in before
    assert nvcc("--targets=gfx1100", "-E", "a.cu", cwd=folder).stdout != before


SEPARATE = {
    "library.cu": """
        __device__ int offset = 100;
        static __device__ int own = 1;
        static __global__ void add_own(int *p) { *p += own; }
        __device__ int twice(int x) { return 2 * x + offset; }
        void from_library(int *p) { add_own<<<1, 1>>>(p); }""",
    "main.cu": """
        #include <cstdio>
        extern __device__ int offset;
        static __device__ int own = 20000;
        __device__ int twice(int x);
        static __global__ void add_own(int *p) { *p = twice(*p) + own; }
        void from_library(int *p);
        int main() {
          int *p, thousand = 1000;
          cudaMallocManaged(&p, 4), *p = 3;
          cudaMemcpyToSymbol(offset, &thousand, 4);
          add_own<<<1, 1>>>(p), from_library(p), cudaDeviceSynchronize();
          printf("%d %s\\n", *p, cudaGetErrorName(cudaGetLastError()));
        }""",
}


@pytest.mark.parametrize("device", DEVICES)
def test_separable_compilation(tmp_path, device):
    skip_without(device)
    targets = f"--targets={','.join(targets_of(device))}"
    for name, text in SEPARATE.items():
        (tmp_path / name).write_text(text)
    nvcc(targets, "-rdc=true", "-lib", "library.cu", "-o", "libpart.a", cwd=tmp_path)
    nvcc(targets, "-dc", "main.cu", cwd=tmp_path)
    nvcc("main.o", "-L.", "-lpart", "-o", "implicit", cwd=tmp_path)
    nvcc("-dlink", "main.o", "libpart.a", "-o", "linked.o", cwd=tmp_path)
    nvcc("main.o", "linked.o", "libpart.a", "-o", "explicit", cwd=tmp_path)
    for program in ("implicit", "explicit"):
        assert output_of(tmp_path / program, device) == "21007 cudaSuccess\n"


def test_device_link_names_what_is_missing(tmp_path):
    (tmp_path / "main.cu").write_text(SEPARATE["main.cu"])
    done = scalepy("nvcc", "--targets=gfx1100", "-rdc=true", "main.cu", cwd=tmp_path)
    assert done.returncode > 0
    assert "main.cu:6" in done.stderr
    assert "'twice(int)' is not defined in any file of the link" in done.stderr


def test_shared_runtime_and_openmp(tmp_path):
    (tmp_path / "a.cu").write_text("""
        #include <omp.h>
        #include <cstdio>
        __global__ void add(int *p, int n) { atomicAdd(p, n); }
        int main() {
          int *p;
          cudaMallocManaged(&p, 4), *p = 0;
        #pragma omp parallel num_threads(4)
          { add<<<1, 1>>>(p, omp_get_thread_num() + 1); cudaDeviceSynchronize(); }
          long sum = 0, last = 0, singles = 0;
        #pragma omp parallel num_threads(3)
          {
        #pragma omp for reduction(+ : sum) lastprivate(last)
            for (int i = 0; i < 100; i++) sum += last = i;
        #pragma omp for reduction(+ : sum) schedule(dynamic, 7)
            for (size_t i = 0; i < 100; i++) sum += i;
        #pragma omp for schedule(static, 9)
            for (int i = 0; i < 100; i++)
        #pragma omp critical
              sum += i;
        #pragma omp single
            singles++;
          }
          printf("%d %ld %ld %ld\\n", *p, sum, last, singles);
        }""")
    nvcc("--targets=gfx1100", "-cudart", "shared", "-Xcompiler", "-fopenmp", "a.cu", "-o", "a", cwd=tmp_path)
    assert output_of(tmp_path / "a", WAVE32) == "10 14850 99 1\n"


def test_source_for_the_host_compiler(tmp_path):
    source = ROOT / "tests/programs/core/symbols.cu"
    nvcc("--targets=gfx1100", "-cuda", source, cwd=tmp_path)
    subprocess.run(["g++", "-c", "symbols.cu.cpp.ii", "-o", "symbols.o"], cwd=tmp_path, check=True)
    nvcc("symbols.o", "-o", "program", cwd=tmp_path)
    assert output_of(tmp_path / "program", WAVE32) == source.with_suffix(".expected").read_text()


def test_questions_reach_the_host_compiler():
    wanted = subprocess.check_output(["g++", "-dumpfullversion"], text=True)
    assert nvcc(".c", "-Xcompiler", "-dumpfullversion -dumpversion").stdout == wanted


def test_a_branch_on_a_vote_of_the_block_needs_no_scheduler(tmp_path):
    (tmp_path / "a.cu").write_text("""__global__ void k(int *p) {
      if (__syncthreads_and(p[threadIdx.x])) { p[1] = 1; __syncthreads(); p[2] *= 3; }
      else { p[3] += 4; __syncthreads(); p[p[5]] = 6; }
    }""")
    nvcc("--targets=gfx1100", "-c", "--keep", "a.cu", cwd=tmp_path)
    assert "call void @llvm.amdgcn.wave.barrier" not in (tmp_path / "a.gfx1100.optimized.ll").read_text()


def test_math_is_inlined_on_amd(tmp_path):
    (tmp_path / "a.cu").write_text("__global__ void k(double *p) { *p = exp(*p) + sinf(*p); }")
    nvcc("--targets=gfx1100", "-c", "--keep", "a.cu", cwd=tmp_path)
    assert "s_swappc" not in (tmp_path / "a.gfx1100.s").read_text()


@pytest.mark.parametrize("word", ["built.exe", '"built.exe"'])
def test_run_takes_a_program_that_is_built(word, tmp_path):
    (tmp_path / "a.cu").write_text("int main(int count, char **) { return count; }")
    nvcc("--targets=gfx1100", "a.cu", "-o", "built.exe", cwd=tmp_path)
    assert scalepy("nvcc", "--run", word, "--run-args", "one,two", cwd=tmp_path).returncode == 3


def test_a_source_comes_from_standard_input(tmp_path):
    source = "__device__ int seven = 7;\nint main() { int n; cudaMemcpyFromSymbol(&n, seven, 4); return n; }"
    nvcc("--targets=gfx1100", "-x", "cu", "-", "-o", "app", input=source, cwd=tmp_path)
    assert scalepy("run", "--device", WAVE32, "--", tmp_path / "app").returncode == 7
    assert "name the language of standard input with -x" in scalepy("nvcc", "-c", "-", input=source).stderr


@pytest.mark.parametrize("phase", ["-ptx", "-cubin", "-fatbin", "-cuda", "-E"])
def test_every_phase_lists_what_it_reads(phase, folder):
    target = "-arch=compute_86" if phase == "-ptx" else "--targets=gfx1100"
    nvcc(target, phase, "-MMD", "a.cu", "-o", "made.out", cwd=folder)
    words = (folder / "made.d").read_text().replace(":", " ").split()
    assert words[0] == "made.out" and {"a.cu", "device.h", "host.h"} <= set(words)


def test_a_python_without_memfd_create_serves(folder):
    script = "import os, runpy; del os.memfd_create; runpy.run_module('scalepy', run_name='__main__')"
    command = [sys.executable, "-c", script, "nvcc", "--targets=gfx1100", "-c", "a.cu"]
    subprocess.run(command, cwd=folder, check=True)
    assert (folder / "a.o").exists()


def test_a_copy_of_a_header_serves(tmp_path):
    """NVIDIA's samples copy these beside a program, for NVRTC."""
    shutil.copy(ROOT / "libs/include/cooperative_groups.h", tmp_path)
    shutil.copytree(ROOT / "libs/include/cooperative_groups", tmp_path / "cooperative_groups")
    (tmp_path / "a.cu").write_text(
        "#include <cooperative_groups.h>\n#include <cooperative_groups/reduce.h>\n"
        "__global__ void k() { cooperative_groups::this_thread_block().sync(); }\n"
    )
    nvcc("-arch=compute_86", "-ptx", "-I.", "a.cu", cwd=tmp_path)
    assert re.search(r"bar(rier)?\.sync", (tmp_path / "a.ptx").read_text())
