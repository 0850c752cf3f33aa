"""The images that -arch and -gencode ask for, the one that a GPU gets, and the options that are ignored."""

import subprocess
from pathlib import Path

import pytest

from scalepy.driver.options import Options
from scalepy.driver.target_choice import choose_targets
from scalepy.formats import fatbin
from scalepy.toolchain import toolkit
from scalepy.toolchain.errors import ScalepyError
from tests.support import ROOT, needs_ptxas, nvcc


def images(flags):
    targets = choose_targets(Options(flags.split()), toolkit.toolkit())
    return " ".join(f"{target.name}:{target.architecture}" for target in targets)


@pytest.mark.parametrize(
    ("flags", "wanted"),
    [
        ("-arch=sm_90a", "sm_90a:90a compute_90a:90a compute_90:90"),
        ("-arch=compute_100f", "compute_100f:100f compute_100:100"),
        ("-arch=sm_90a -ptx", "sm_90a:90a compute_90a:90a"),
        ("-gencode arch=compute_80,code=sm_90", "sm_90:80"),
        ("-gencode arch=compute_80,code=sm_90 -gencode arch=compute_90,code=sm_90", "sm_90:80"),
        ("-gencode arch=compute_100f,code=sm_103", "sm_103f:100f"),
        ("-arch=compute_90 -code=sm_90a,compute_90", "sm_90a:90 compute_90:90"),
    ],
)
def test_images(flags, wanted):
    assert images(flags) == wanted


@pytest.mark.parametrize(
    "flags",
    [
        "-gencode arch=compute_80,code=compute_90",
        "-gencode arch=compute_90a,code=sm_90",
        "-gencode arch=compute_90a,code=sm_100",
        "-gencode arch=compute_100f,code=sm_120",
        "-Xcudafe --unsigned_chars",
        "-Xcicc -fmad=0",
        "-Xnvlink -lother",
        "-hls gen-lcs",
    ],
)
def test_refused(flags):
    with pytest.raises(ScalepyError, match=r"cannot be built from|is not supported"):
        images(flags)


def test_other_tools_options_that_change_no_result():
    assert images("-Xcudafe --diag_suppress=177,--display_error_number -Xnvlink -w -Xcicc -O1") == images("")


RANKING = r"""
#include <cstdio>
#include "backends/nvidia/image_choice.h"
int main(int count, char **words) {
  using namespace scalepy;
  const char *best = "none";
  for (int index = 2, best_rank = 0; index < count; index++) {
    const auto kind = words[index][0] == 's' ? fatbin::Kind::cubin : fatbin::Kind::ptx;
    const int rank = nvidia::rank({kind, 75, words[index]}, atoi(words[1]));
    if (rank > best_rank) best = words[index], best_rank = rank;
  }
  printf("%s", best);
}"""


def test_the_image_that_an_nvidia_gpu_gets(tmp_path):
    command = ["g++", "-std=c++20", f"-I{ROOT}/libs/runtime", "-x", "c++", "-", "-o", tmp_path / "rank"]
    subprocess.run(command, input=RANKING, text=True, check=True)
    wanted = {
        "90 sm_80 sm_90 compute_90": "sm_90",
        "75 sm_90": "none",
        "89 sm_80 sm_86 compute_89": "sm_86",
        "90 sm_90 sm_90a": "sm_90a",
        "100 sm_90a compute_90a compute_90 compute_80": "compute_90",
        "103 sm_100a sm_100f compute_103": "sm_100f",
        "120 sm_100f compute_100f": "none",
    }
    assert {
        case: subprocess.check_output([tmp_path / "rank", *case.split()], text=True) for case in wanted
    } == wanted


@pytest.mark.slow
@pytest.mark.skipif(not Path("/usr/bin/cmake").exists(), reason="the system has no CMake of its own")
def test_the_systems_cmake_finds_the_toolkits_version(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.18)\nproject(v CXX CUDA)\nfind_package(CUDAToolkit 13.0 REQUIRED)\n"
    )
    settings = f"-DCMAKE_TOOLCHAIN_FILE={toolkit.toolkit(['gfx1100'])}/scalepy.cmake"
    subprocess.run(["/usr/bin/cmake", "-B", "build", settings], cwd=tmp_path, check=True)


@needs_ptxas
def test_a_host_table_takes_no_constant_memory(tmp_path):
    (tmp_path / "a.cu").write_text("extern const int table[20000] = {1, 2, 3};\n__global__ void k() {}")
    nvcc("-arch=sm_90", "-c", "a.cu", cwd=tmp_path)
    (images,) = fatbin.find_all((tmp_path / "a.o").read_bytes())
    assert not any(image.variables for image in images)
