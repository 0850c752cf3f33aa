"""Programs that NVIDIA's nvcc built run on AMD from their PTX."""

import functools
import os
import random
import subprocess
import sys

import pytest

from scalepy.formats import nvidia_fatbin
from scalepy.toolchain import tools
from scalepy.toolchain.errors import ScalepyError
from tests.support import OPENCL, ROOT, WAVE32, WAVE64, needs_ptxas, package_folder, scalepy, skip_without

PROGRAMS = ROOT / "tests/programs"
pytestmark = [needs_ptxas, pytest.mark.xdist_group("nvcc binaries")]


@pytest.fixture(scope="module")
def built_by_nvcc(tmp_path_factory):
    @functools.cache
    def build(name, *flags):
        program, tools_folder = tmp_path_factory.mktemp("nvcc") / "program", tools.nvidia().ptxas.parent
        # The runtime's wheel has no libcudart.so, only the versioned name.
        (program.parent / "libcudart.so").symlink_to(tools_folder.parent / "lib/libcudart.so.13")
        command = [
            tools_folder / "nvcc",
            "-w",
            f"-I{tools.cccl_headers()}",  # cuda_fp16.h needs it, and nvcc's wheel has none
            f"-L{tools_folder.parent}/lib",
            PROGRAMS / f"{name}.cu",
            *(flags or ["-arch=compute_86"]),
            f"-L{program.parent}",
        ]
        subprocess.run([*command, "-o", program], check=True)
        return program

    return build


def names():
    quick = (
        "core/device_printf",
        "core/recursion_function_pointers",
        "dialect/managed_variables",
        "ptx/control_flow",
    )
    every = [
        f"{source.parent.name}/{source.stem}"
        for source in sorted(PROGRAMS.glob("[cp]*/*.cu"))
        if source.parent.name != "cccl"
    ]
    every += ["names/builtins", "api/conditional_graphs"]
    return [*quick, *(pytest.param(name, marks=pytest.mark.slow) for name in every if name not in quick)]


@pytest.mark.parametrize("device", [WAVE32, WAVE64])
@pytest.mark.parametrize("name", names())
def test_runs(built_by_nvcc, name, device):
    done = scalepy("run", "--device", device, "--", built_by_nvcc(name))
    assert done.stdout == (PROGRAMS / f"{name}.expected").read_text(), done.stderr


def test_runs_on_opencl(built_by_nvcc):
    """Intel's vectoriser gets this one wrong."""
    skip_without(OPENCL)
    done = scalepy("run", "--device", OPENCL, "--", built_by_nvcc("core/kernel_arguments"))
    assert done.stdout == (PROGRAMS / "core/kernel_arguments.expected").read_text(), done.stderr


def stripped(program, folder):
    subprocess.run(["strip", program, "-o", folder / "stripped"], check=True)
    return folder / "stripped"


def test_a_stripped_program_runs_and_its_own_runtime_never_starts(built_by_nvcc, tmp_path):
    program = stripped(built_by_nvcc("core/device_printf"), tmp_path)
    before = program.read_bytes()
    done = scalepy("run", "--device", WAVE32, "--trace", "--", program)
    assert done.stdout == (PROGRAMS / "core/device_printf.expected").read_text(), done.stderr
    assert "cudaDeviceSynchronize" in done.stderr
    assert "cuGetExportTable" not in done.stderr
    assert "cuGetProcAddress" not in done.stderr
    assert program.read_bytes() == before


def test_a_stripped_library_that_is_loaded_later(built_by_nvcc, tmp_path):
    flags = ("-arch=compute_86", "-shared", "-Xcompiler=-fPIC")
    library = stripped(built_by_nvcc("core/device_printf", *flags), tmp_path)
    script = f"import ctypes; ctypes.CDLL({str(library)!r}).main()"
    done = scalepy("run", "--device", WAVE32, "--", sys.executable, "-c", script)
    assert done.stdout == (PROGRAMS / "core/device_printf.expected").read_text(), done.stderr


def test_an_unknown_build_of_the_runtime_needs_its_symbols(built_by_nvcc, tmp_path):
    original, changed = built_by_nvcc("core/device_printf"), tmp_path / "changed"
    listing = subprocess.run(["nm", original], capture_output=True, text=True).stdout.split()
    data = bytearray(original.read_bytes())
    # In a position-independent executable, code lies at the same offset in the file as in memory.
    data[int(listing[listing.index("__cudaRegisterHostVar") - 2], 16)] ^= 1
    changed.write_bytes(data)
    changed.chmod(0o755)
    assert "100% literal" in scalepy("run", "--device", WAVE32, "--", changed).stdout
    done = scalepy("run", "--device", WAVE32, "--", stripped(changed, tmp_path))
    assert (done.returncode, done.stdout) == (1, "")
    assert "the file is stripped, and this build of CUDA 13.0 is not one that scalepy knows" in done.stderr


def test_our_runtime_stands_in_despite_an_rpath(built_by_nvcc):
    theirs = tools.nvidia().ptxas.parent.parent / "lib"
    flags = ("-arch=compute_86", "-cudart=shared", f"-Xlinker=--disable-new-dtags,-rpath={theirs}")
    done = scalepy("run", "--device", WAVE32, "--", built_by_nvcc("core/device_printf", *flags))
    assert "100% literal" in done.stdout, done.stderr


def test_a_library_that_is_opened_by_its_path_is_ours(tmp_path):
    (tmp_path / "libnvrtc.so.13.0.88").write_text("NVIDIA's")
    script = "import ctypes; print(ctypes.CDLL('./libnvrtc.so.13.0.88').nvrtcVersion(None, None))"
    done = scalepy("run", "--device", WAVE32, "--", sys.executable, "-c", script, cwd=tmp_path)
    assert done.stdout == "3\n", done.stderr  # NVRTC_ERROR_INVALID_INPUT


@pytest.mark.parametrize("flags", [[], ["-DCUDA_API_PER_THREAD_DEFAULT_STREAM"]])
def test_the_runtime_of_cuda_12(tmp_path, flags):
    runtime = package_folder("nvidia.cuda_runtime")
    headers = [f"-I{runtime}/include", f"-I{tools.nvidia().ptxas.parent.parent}/include"]
    source, library = ROOT / "tests/tools/cuda_12.cpp", runtime / "lib/libcudart.so.12"
    subprocess.run(["g++", *flags, *headers, source, library, "-o", tmp_path / "a"], check=True)
    done = scalepy("run", "--device", WAVE32, "--", tmp_path / "a")
    assert done.stdout == "right\n", done.stderr


@pytest.mark.parametrize("flags", [[], ["-arch=sm_86"]])
def test_compiling_ahead_leaves_nothing_to_compile(built_by_nvcc, tmp_path, flags):
    program = built_by_nvcc("core/device_printf", *flags)
    environment = os.environ | {"SCALEPY_CACHE": str(tmp_path)}
    assert scalepy("ptx", "compile", program, env=environment).returncode == 0
    before = {path: path.stat().st_mtime_ns for path in tmp_path.glob("[!.]*")}
    assert "100% literal" in scalepy("run", "--device", WAVE32, "--", program, env=environment).stdout
    assert {path: path.stat().st_mtime_ns for path in tmp_path.glob("[!.]*")} == before


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["-gencode=arch=compute_86,code=sm_86"], "no PTX"),
        (["-arch=compute_86", "-rdc=true"], "without -rdc"),
    ],
)
def test_what_cannot_run_says_why(built_by_nvcc, flags, message):
    assert (
        message
        in scalepy("run", "--device", WAVE32, "--", built_by_nvcc("core/device_printf", *flags)).stderr
    )


def test_pytorch_without_ptx_is_told_what_to_install():
    assert "install conda-forge's pytorch-gpu" in str(nvidia_fatbin.NoPtx("torch/lib/libtorch_cuda.so"))


def test_compiling_ahead_needs_ptx(built_by_nvcc):
    program = built_by_nvcc("core/device_printf", "-gencode=arch=compute_86,code=sm_86")
    assert "no PTX" in scalepy("ptx", "compile", program).stderr


@pytest.mark.parametrize("mode", ["none", "speed", "size"])
def test_damaged_containers_are_refused(built_by_nvcc, mode):
    program = built_by_nvcc("core/device_printf", "-arch=compute_86", f"--compress-mode={mode}")
    container = max(nvidia_fatbin.containers(program.read_bytes()), key=len)
    assert b".entry" in nvidia_fatbin.best_ptx(container, 86)
    generator, refused = random.Random(mode), 0
    for _ in range(2000):
        damaged = bytearray(container[: generator.choice([None, generator.randrange(200, len(container))])])
        damaged[generator.randrange(160)] = generator.randrange(256)
        try:
            nvidia_fatbin.best_ptx(bytes(damaged), 86)
        except ScalepyError:
            refused += 1
    assert refused > 1000
