"""compute-sanitizer as scripts call it, faults under `scalepy run`, gdb and clangd."""

import os
import re
import shutil
import subprocess

import pytest

from scalepy.toolchain import toolkit
from tests.support import ROOT, WAVE32, WAVE64, needs_ptxas, nvcc, scalepy

pytestmark = pytest.mark.xdist_group("checking commands")
CLANGD = shutil.which("clangd-22") or shutil.which("clangd")
FAULTY = """#include <cstdio>
__device__ void store(int *p, long i) { p[i] = 1; }
__global__ void kernel(int *p, long i) { store(p, i); }
int main(int count, char **words) {
  int *p;
  cudaMalloc(&p, 40);
  kernel<<<1, 1>>>(p, atol(words[1]));
  cudaError_t error = cudaDeviceSynchronize();
  if (count > 2) puts(cudaGetErrorName(error));
}"""


def built(folder, *flags):
    (folder / "a.cu").write_text(FAULTY)
    nvcc(*flags, "a.cu", "-o", "a", cwd=folder)
    return folder / "a"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return built(tmp_path_factory.mktemp("faulty"), "--targets=gfx1100", "-lineinfo")


def sanitize(*arguments, **options):
    command = [toolkit.toolkit() / "bin/compute-sanitizer", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_an_ignored_fault_fails_the_run(program):
    ignored = scalepy("run", "--device", WAVE32, "--", program, 1 << 40)
    assert ignored.returncode == 70
    assert "a.cu:2, in store\n  called from: " in ignored.stderr
    assert "cudaErrorIllegalAddress, which the program ignored" in ignored.stderr
    handled = scalepy("run", "--device", WAVE32, "--", program, 1 << 40, "name it")
    assert (handled.returncode, handled.stdout) == (0, "cudaErrorIllegalAddress\n")


def test_nvidias_options(program, tmp_path):
    done = sanitize(
        "--leak-check",
        "full",
        "--error-exitcode=7",
        "--log-file",
        "log.%q{RUN}",
        program,
        10,
        cwd=tmp_path,
        env=os.environ | {"RUN": "x"},
    )
    log = (tmp_path / "log.x").read_text()
    assert (done.returncode, done.stdout) == (7, "")
    assert "Invalid __global__ write of size 4 bytes" in log and "Leaked 40 bytes" in log
    assert log.endswith("========= ERROR SUMMARY: 2 errors\n")
    other = sanitize("--tool", "racecheck", program, 10)
    assert (other.returncode, other.stdout.splitlines()[-1]) == (
        0,
        "========= RACECHECK SUMMARY: 0 hazards displayed (0 errors, 0 warnings)",
    )


@pytest.mark.slow
def test_without_line_info(tmp_path):
    program = built(tmp_path, "--targets=gfx942")
    done = sanitize(program, 10)
    assert done.returncode == 1
    assert "0 bytes after an allocation of 40 bytes" in done.stdout and "Not checked: all but" in done.stdout
    assert sanitize(program, 9).returncode == 0
    refused = sanitize("--tool", "racecheck", program, 9)
    assert refused.returncode == 1 and "-lineinfo" in refused.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    "flags",
    [
        pytest.param("-arch=sm_90 -lineinfo", marks=needs_ptxas),
        pytest.param("-arch=sm_75 -G", marks=needs_ptxas),
        "--targets=gfx942 -rdc=true -G",
    ],
)
def test_other_builds(flags, tmp_path):
    done = scalepy("check", "--no-leaks", "--", built(tmp_path, *flags.split()), 10)
    assert done.returncode == 1
    assert re.search(r"at store in \S*a.cu:2\n(.*\n)?.*inlined in kernel in \S*a.cu:3", done.stderr), (
        done.stderr
    )


@pytest.mark.slow
def test_ctest(tmp_path):
    (tmp_path / "a.cu").write_text(FAULTY)
    (tmp_path / "CMakeLists.txt").write_text("""
        cmake_minimum_required(VERSION 3.20)
        project(a CUDA)
        include(CTest)
        add_executable(a a.cu)
        add_test(NAME inside COMMAND a 9)
        add_test(NAME outside COMMAND a 10)""")
    root = toolkit.toolkit(["gfx1100"])
    options = [
        f"-DCMAKE_CUDA_COMPILER={root}/bin/nvcc",
        "-DCMAKE_CUDA_FLAGS=-lineinfo",
        f"-DMEMORYCHECK_COMMAND={root}/bin/compute-sanitizer",
    ]
    for command in (["cmake", "-B", "build", *options], ["cmake", "--build", "build"]):
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    done = subprocess.run(["ctest", "-T", "memcheck"], cwd=tmp_path / "build", capture_output=True, text=True)
    assert re.findall(r"MemCheck: #\d: (\w+) \.+ +Defects: (\d+)", done.stdout) == [
        ("inside", "1"),
        ("outside", "2"),
    ], done.stdout
    assert "Invalid __global__ write - 1" in done.stdout


DEBUGGED = """#include <cstdio>
struct Pair { int first; float second; };
__device__ int square(int x) {
  int result = x * x;
  return result;
}
__global__ void kernel(int *out, Pair pair) {
  __shared__ int seen[64];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  seen[threadIdx.x] = i;
  __syncthreads();
  int total = pair.first;
  for (int step = 0; step < 2; step++)
    total += square(i + step);
  out[i] = total + seen[0];
}
int main() {
  int *out;
  cudaMallocManaged(&out, 512);
  kernel<<<2, 64>>>(out, {7, 1.5f});
  cudaDeviceSynchronize();
  printf("results %d %d\\n", out[68], out[69]);
}"""


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
@pytest.mark.parametrize("device", [WAVE32, WAVE64])
def test_gdb(device, tmp_path):
    (tmp_path / "a.cu").write_text(DEBUGGED)
    commands = "break a.cu:12; run; print i; print threadIdx; print seen[63]; print pair"
    commands += "; next; next; step; next; info locals; bt 2"
    commands += "; tbreak a.cu:15; continue; print total; set var total = 1000; continue"
    (tmp_path / "script").write_text(commands.replace("; ", "\n"))
    chosen = ["--device", device, "--thread", "5", "--block", "1", "--gdb", "gdb -batch -x script"]
    done = scalepy("debug", *chosen, "a.cu", cwd=tmp_path)
    expected = [
        "a.cu:12",
        "= 69\n",
        "{x = 5, y = 0, z = 0}",
        "= 127\n",
        "{first = 7, second = 1.5}",
        "13\t",
        "14\t",
        "square (x=69)",
    ]
    expected += ["result = 4761", "#1 ", "kernel", "a.cu:14", "15\t", "= 9668\n", "results 9456 1064"]
    assert re.search(".*".join(map(re.escape, expected)), done.stdout, re.DOTALL), done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.skipif(not CLANGD, reason="clangd is not installed")
def test_clangd(tmp_path):
    (tmp_path / ".clangd").write_text(scalepy("clangd").stdout)

    def errors(text):
        (tmp_path / "a.cu").write_text(text)
        done = subprocess.run(
            [CLANGD, "--check=a.cu", "--check-locations=false", "--log=error"],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        return done.stderr.splitlines()

    for source in (ROOT / "tests/checking/bugs.cu", *ROOT.glob("examples/*.cu")):
        assert errors(source.read_text()) == []
    (error,) = errors("__global__ void kernel() { threadIdx.w; }")
    assert "no member named 'w'" in error
