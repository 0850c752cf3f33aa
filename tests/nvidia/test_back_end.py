"""The runtime's NVIDIA back end, over a test double of the driver (libcuda.cpp). It needs no card."""

import struct
import subprocess
from pathlib import Path

import pytest

from scalepy.formats import fatbin
from scalepy.formats.fatbin import Image, Kind
from scalepy.toolchain import tools
from tests.support import needs_ptxas, nvcc, output_of

HERE = Path(__file__).parent
pytestmark = [needs_ptxas, pytest.mark.xdist_group("double")]

# What each prints with the double, and on NVIDIA's hardware.
PRINTED = {
    "memory": "1010101 3 3\ncudaFree(first + 1) 1\ncudaGetLastError() 1\n",
    "launches": "cudaGetLastError() 1\ncudaGetLastError() 0\n",
    "streams": "",
    "reset": "value_of(counter) 5\nvalue_of(table[0]) 7\nshared_value++ 9\nvalue_of(counter) 6\n" * 2,
    "devices": "cudaSetDevice(count) 101\n",
    "events": "".join(f"cudaEventElapsedTime(&milliseconds, start, end) {code}\n" for code in (400, 0)),
    "contexts": (
        "cuCtxGetCurrent(&found) 3\ncuMemAlloc(&address, 4) 201\nfound == context 1\n"
        "cuMemAlloc(&address, 4) 709\nfound == context 1\nafter == before 0\ncuMemAlloc(&address, 4) 0\n"
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It holds the scenarios, linked with the static and with the shared runtime."""
    folder = tmp_path_factory.mktemp("scenarios")
    targets = ["-gencode", "arch=compute_80,code=[sm_80,sm_90]"]
    nvcc(*targets, "-c", HERE / "scenarios.cu", cwd=folder)
    nvcc(*targets, "-c", HERE / "per_thread.cu", "-default-stream=per-thread", cwd=folder)
    for runtime in ("static", "shared"):
        nvcc(*targets, "scenarios.o", "per_thread.o", "-cudart", runtime, "-lcuda", "-o", runtime, cwd=folder)
    return folder


@pytest.fixture
def play(folder, double):
    def play(scenario, program="static", faults=(), **settings):
        return double.run([folder / program, scenario], faults, **settings)

    return play


@pytest.mark.parametrize("program", ["static", "shared"])
@pytest.mark.parametrize("scenario", PRINTED)
def test_scenario(play, scenario, program):
    assert play(scenario, program).printed == PRINTED[scenario]


@pytest.mark.parametrize("scenario", PRINTED)
def test_the_real_driver_agrees_with_the_double(folder, scenario):
    assert output_of([folder / "static", scenario], "nvidia") == PRINTED[scenario]


def test_the_double_notices_a_stale_handle(play):
    play("stale_stream", faults=["the handle was destroyed"])


def test_a_program_that_makes_no_call_starts_no_driver(play):
    assert play("nothing").calls == []


def test_a_module_is_loaded_once_and_only_when_it_is_used(play):
    assert play("memory").of("cuModuleLoad") == []
    assert play("launches").of("cuModuleLoad", "image", "kernels") == [("sm_90", "mixed plain")]
    eager = play("memory", CUDA_MODULE_LOADING="EAGER")
    assert sorted(eager.of("cuModuleLoad", "kernels")) == [("mixed plain",), ("other",)]


def test_a_launch_arrives_whole(play):
    outcome = play("launches")
    values = [b"\1", struct.pack("d", 2), b"\3\4\5", struct.pack("4i", 6, 7, 8, 9), bytes(8)]
    assert outcome.of("cuLaunchKernel", "kernel", "shape", "stream", "arguments") == [
        ("mixed", [2, 3, 4, 5, 6, 7, 8], 0, [value.hex() for value in values]),
        ("plain", [9, 1, 1, 32, 1, 1, 0], "legacy", []),
        ("plain", [1, 1, 1, 1, 1, 1, 64 << 10], "legacy", []),
    ]
    assert outcome.of("cuLaunchKernelEx", "attributes") == [(1,)]
    assert outcome.of("cuStreamCreate", "flags")[0] == (1,)


@pytest.mark.parametrize("program", ["static", "shared"])
def test_each_file_has_its_own_default_stream(play, program):
    outcome = play("streams", program)
    assert outcome.of("cuLaunchKernel", "kernel", "stream") == [
        ("other", "per thread"),
        ("plain", "legacy"),
        ("plain", "per thread"),
    ]
    assert outcome.of("cuMemcpyDtoH", "stream") == [("per thread",)]
    assert outcome.of("cuMemset", "stream") == [("legacy",)]
    assert outcome.of("cuStreamSynchronize", "stream")[0] == ("per thread",)


def test_a_reset_loads_the_module_and_its_managed_variable_again(play):
    outcome = play("reset")
    assert len(outcome.of("cuModuleLoad")) == len(outcome.of("cuMemAllocManaged")) == 2
    assert outcome.of("cuModuleGetGlobal", "name").count(("shared_value$managed",)) == 2


def test_each_device_gets_its_own_image(play):
    outcome = play("devices", DOUBLE_GPUS="86 90")
    assert outcome.of("cuModuleLoad", "device", "image") == [(0, "sm_80"), (1, "sm_90")]
    assert outcome.of("cuLaunchKernel", "device") == [(0,), (1,), (0,), (1,)]
    assert len(outcome.of("cuMemAllocManaged")) == 1


def image_for(target, folder):
    capability = int(target.partition("_")[2])
    ptx = f".version 9.0\n.target sm_{capability}\n.address_size 64\n.visible .entry k() {{ ret; }}\n"
    if target.startswith("compute"):
        return Image(Kind.PTX, capability, target, ptx.encode() + b"\0")
    (folder / "k.ptx").write_text(ptx)
    subprocess.run(
        [tools.nvidia().ptxas, f"-arch={target}", "k.ptx", "-o", "k.cubin"], cwd=folder, check=True
    )
    return Image(Kind.CUBIN, capability, target, (folder / "k.cubin").read_bytes())


def test_the_choice_of_image(play, tmp_path):
    path = tmp_path / "k.fatbin"
    images = [image_for(target, tmp_path) for target in ("compute_80", "sm_86", "compute_89", "sm_80")]
    path.write_bytes(fatbin.pack(images, "default"))

    def chosen(gpu, **settings):
        outcome = play(path, DOUBLE_GPUS=gpu, **settings)
        assert outcome.of("cuLinkAddData", "image") == outcome.of("cuModuleLoad", "image")
        return outcome.of("cuModuleLoad", "image")

    assert [chosen(gpu) for gpu in ("80", "89", "90")] == [[("sm_80",)], [("sm_86",)], [("compute_89",)]]
    assert chosen("86", CUDA_FORCE_PTX_JIT="1") == [("compute_80",)]
    too_old = play(path, DOUBLE_GPUS="75")
    assert too_old.printed.endswith(" 209\n")
    assert "--targets=sm_75" in too_old.errors


@pytest.mark.parametrize(
    ("settings", "status", "advice"),
    [
        ({"DOUBLE_VERSION": "12080"}, 803, "too old"),
        ({"DOUBLE_GPUS": ""}, 100, "no GPU"),
        ({"DOUBLE_INIT": "34"}, 100, "stub"),
        ({"DOUBLE_INIT": "803"}, 803, "does not start"),
    ],
)
def test_a_driver_that_cannot_be_used(play, settings, status, advice):
    outcome = play("start", **settings)
    assert outcome.printed.startswith(f"cudaGetDeviceCount(&count) {status}\ncount 0\n")
    assert advice in outcome.errors


def test_a_later_driver_and_a_call_that_it_lacks(play):
    assert play("start", DOUBLE_VERSION="13020", DOUBLE_GPUS="90 90").printed.endswith(
        "count 2\nversion 13020\n"
    )
    assert play("missing_call").printed == "cudaGraphCreate(&graph, 0) 36\n"
