"""Counts the instructions that the workloads execute on emulated GPUs, built by scalepy and as HIP.

Usage: python -m benchmarks.against_hip [TARGET...]. It needs Triton's wheel, for its copy of HIP's headers.
"""

import importlib.util
import json
import statistics
import struct
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

import msgpack

from scalepy import fatbin
from scalepy.elf import Elf
from scalepy.launch import Device
from scalepy.toolchain import tools

SUITE = Path(__file__).with_name("rodinia")
_RENAMED = """Error_t Success GetErrorString GetLastError Malloc Free Memset Memcpy MemcpyToSymbol
    DeviceSynchronize MemcpyHostToDevice MemcpyDeviceToHost MemcpyDeviceToDevice"""


class Result(NamedTuple):
    instructions: int
    # The most in any kernel.
    scratch_bytes: int
    registers: int


def bundle(target: str, code: bytes) -> bytes:
    """The container that HIP takes a code object in, as clang-offload-bundler would write it."""
    name = f"hipv4-amdgcn-amd-amdhsa--{target}".encode()
    header = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<QQQQ", 1, 4096, len(code), len(name)) + name
    return header.ljust(4096, b"\0") + code


def build_as_hip(source: Path, target: str, flags: list[str], folder: Path) -> bytes:
    """Write `program` with plain clang, and return its code object."""
    clang: list[str | Path] = [tools.llvm().clang, "--no-default-config", "--target=x86_64-unknown-linux-gnu"]
    clang += ["-x", "hip", "-nogpuinc", f"--offload-arch={target}", "-mcode-object-version=5"]
    clang += ["-fhip-new-launch-api", "-fPIC", *flags, "-c", source]
    subprocess.run(
        [*clang, "--offload-device-only", "--no-gpu-bundle-output", "-o", "code"], cwd=folder, check=True
    )
    code = (folder / "code").read_bytes()
    (folder / "bundle").write_bytes(bundle(target, code))
    embed = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", "bundle"]
    subprocess.run([*clang, "--offload-host-only", *embed, "-o", "host.o"], cwd=folder, check=True)
    hip = tools.fetched_hip()
    link = [f"{hip}/libamdhip64.so.6", f"-Wl,-rpath,{hip},--allow-shlib-undefined"]
    subprocess.run(["g++", "host.o", *link, "-o", "program"], cwd=folder, check=True)
    return code


def _hip_flags(folder: Path) -> list[str]:
    triton = importlib.util.find_spec("triton")
    if not triton or not triton.origin:
        sys.exit("install triton, whose wheel holds HIP's headers")
    lines = ["#include <__clang_hip_runtime_wrapper.h>", "#include <hip/hip_runtime.h>"]
    lines += [f"#define cuda{name} hip{name}" for name in _RENAMED.split()]
    (folder / "cuda_runtime.h").write_text("\n".join(["#pragma once", *lines]))
    wrappers = next(tools.llvm().clang.parent.parent.glob("lib/clang/*/include/cuda_wrappers"))
    return [
        *("-O3", "-w", "-D__HIP_PLATFORM_AMD__", f"--rocm-device-lib-path={tools.rocm_device_libraries()}"),
        *(
            f"-I{Path(triton.origin).parent}/backends/amd/include",
            f"-I{wrappers}",
            "-I.",
            "-include",
            "cuda_runtime.h",
        ),
    ]


def _build_with_scalepy(source: Path, target: str, folder: Path) -> bytes:
    command = [
        sys.executable,
        "-m",
        "scalepy",
        "nvcc",
        "-O3",
        f"--targets={target}",
        str(source),
        "-o",
        "program",
    ]
    subprocess.run(command, cwd=folder, check=True)
    return next(fatbin.find_all((folder / "program").read_bytes()))[0].code


def _measure(code: bytes, target: str, arguments: list[str], folder: Path) -> Result:
    counts = folder / "counts"
    counts.unlink(missing_ok=True)
    environment = Device("emulator", (target,)).environment() | {"SCALEPY_EMULATOR_COUNTS": str(counts)}
    subprocess.run([str(folder / "program"), *arguments], env=environment, check=True, capture_output=True)
    launches = map(json.loads, counts.read_text().splitlines())
    kernels = msgpack.unpackb(next(Elf(code).notes(".note"))[1])["amdhsa.kernels"]
    return Result(
        sum(each["instructions"] for each in launches if not each["kernel"].startswith("__amd_rocclr")),
        max(kernel[".private_segment_fixed_size"] for kernel in kernels),
        max(kernel[".vgpr_count"] for kernel in kernels),
    )


def compare(target: str, folder: Path) -> None:
    print(f"{target}: instructions over HIP's; scratch bytes and vector registers, ours and HIP's")
    ratios = []
    for name, program in tomllib.loads((SUITE / "manifest.toml").read_text())["programs"].items():
        source, arguments = SUITE / f"workloads/{name}.cu", program["sizes"]["small"].split()
        ours = _measure(_build_with_scalepy(source, target, folder), target, arguments, folder)
        hip = _measure(build_as_hip(source, target, _hip_flags(folder), folder), target, arguments, folder)
        ratios.append(ours.instructions / hip.instructions)
        resources = f"{ours.scratch_bytes} {hip.scratch_bytes}  {ours.registers} {hip.registers}"
        print(f"{name:16}{ratios[-1]:.2f}  {resources}", flush=True)
    print(f"{'geometric mean':16}{statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ["gfx1100", "gfx942"]:
        with tempfile.TemporaryDirectory() as temporary:
            compare(chosen, Path(temporary))
