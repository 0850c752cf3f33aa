"""Builds simple CUDA as HIP, with plain clang and none of our compiler.

Usage: python -m benchmarks.hip_compiler TARGET [FLAG...] -c SOURCE -o OBJECT, or TARGET OBJECT... -o PROGRAM.
It needs Triton's wheel, for its copy of HIP's headers.
"""

import importlib.util
import struct
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scalepy.toolchain import tools

Words = Sequence[str | Path]

# CUDA's names that HIP has with `hip` for `cuda`, and then the others.
_RENAMED = """DeviceSynchronize Error_t EventCreate EventElapsedTime EventRecord EventSynchronize Event_t Free
    GetDevice GetDeviceCount GetDeviceProperties GetErrorString GetLastError Malloc Memcpy
    MemcpyDeviceToDevice MemcpyDeviceToHost MemcpyHostToDevice MemcpyToSymbol Memset SetDevice Success"""
_OTHERS = {
    "cudaDeviceProp": "hipDeviceProp_t",
    "cudaError": "hipError_t",
    "cudaThreadSynchronize": "hipDeviceSynchronize",
}


def compile(target: str, arguments: Words, output: Path) -> None:
    clang: list[str | Path] = [
        tools.llvm().clang,
        "--no-default-config",
        "--target=x86_64-unknown-linux-gnu",
        "-x",
        "hip",
    ]
    clang += ["-nogpuinc", f"--offload-arch={target}", "-mcode-object-version=5", "-fhip-new-launch-api"]
    clang += ["-fPIC", *arguments]
    with tempfile.TemporaryDirectory() as folder:
        code = Path(folder, "code")
        subprocess.run([*clang, "--offload-device-only", "--no-gpu-bundle-output", "-o", code], check=True)
        code.write_bytes(_bundle(target, code.read_bytes()))
        embed: Words = ["-Xclang", "-fcuda-include-gpubinary", "-Xclang", code]
        subprocess.run([*clang, "--offload-host-only", *embed, "-o", output], check=True)


def link(arguments: Words) -> None:
    hip = tools.fetched_hip()
    library = [f"{hip}/libamdhip64.so.6", f"-Wl,-rpath,{hip},--allow-shlib-undefined"]
    subprocess.run(["g++", *arguments, *library], check=True)


def _bundle(target: str, code: bytes) -> bytes:
    """The container that HIP takes a code object in, as clang-offload-bundler would write it."""
    name = f"hipv4-amdgcn-amd-amdhsa--{target}".encode()
    header = b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<QQQQ", 1, 4096, len(code), len(name)) + name
    return header.ljust(4096, b"\0") + code


def _cuda_flags(folder: Path) -> list[str]:
    triton = importlib.util.find_spec("triton")
    if not triton or not triton.origin:
        sys.exit("install triton, whose wheel holds HIP's headers")
    names = {f"cuda{name}": f"hip{name}" for name in _RENAMED.split()} | _OTHERS
    lines = ["#pragma once", "#include <__clang_hip_runtime_wrapper.h>", "#include <hip/hip_runtime.h>"]
    lines += [f"#define {cuda} {hip}" for cuda, hip in names.items()]
    (folder / "cuda_runtime.h").write_text("\n".join(lines))
    (folder / "cuda.h").touch()
    wrappers = next(tools.llvm().clang.parent.parent.glob("lib/clang/*/include/cuda_wrappers"))
    folders = (Path(triton.origin).parent / "backends/amd/include", wrappers, folder)
    return [
        *("-O3", "-w", "-D__HIP_PLATFORM_AMD__", f"--rocm-device-lib-path={tools.rocm_device_libraries()}"),
        *(f"-I{each}" for each in folders),
        *("-include", "cuda_runtime.h"),
    ]


if __name__ == "__main__":
    chosen, *words = sys.argv[1:]
    if "-c" in words:
        with tempfile.TemporaryDirectory() as headers:
            compile(chosen, [*_cuda_flags(Path(headers)), *words[:-2]], Path(words[-1]))
    else:
        link(words)
