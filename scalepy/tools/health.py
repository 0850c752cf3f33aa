"""Finds out whether this machine can build and run CUDA programs."""

from __future__ import annotations

import platform
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from scalepy.driver.step import COMMAND
from scalepy.frontend.program import front_end
from scalepy.toolchain import gpus, tools
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import LIBRARY_SOURCES, native_file

from .launch import Device
from .probe import OpenclDevice, opencl_devices, probe

_PROGRAM = LIBRARY_SOURCES / "common/health_check.cu"
_FOLDERS = re.compile(r"(?<![\w/])/(?!dev/)(?:[^/\n:'\"]+/)+")


@dataclass(frozen=True)
class Finding:
    state: Literal["ok", "absent", "FAILED"]
    subject: str
    detail: str
    advice: str = ""

    def anonymous(self) -> Finding:
        return replace(
            self, detail=_FOLDERS.sub(".../", self.detail), advice=_FOLDERS.sub(".../", self.advice)
        )


def examine(with_libraries: bool) -> Iterator[Finding]:
    yield Finding("ok", "system", f"{platform.platform()}, Python {platform.python_version()}")
    needed = list(_tools())
    yield from needed
    yield _ptxas()
    by_kind = {
        "nvidia": list(_gpus("nvidia", "NVIDIA", gpus.nvidia_listing())),
        "rocm": list(_gpus("rocm", "AMD", gpus.amd_listing())),
    }
    kinds = [kind for kind, findings in by_kind.items() if findings[-1].state == "ok"]
    for finding in (*by_kind["nvidia"], *by_kind["rocm"]):
        # Beside a GPU that works, one that doesn't is no failure.
        yield replace(finding, state="absent") if kinds and finding.state == "FAILED" else finding
    listed = opencl_devices()
    yield from map(_opencl_device, listed)
    if not listed:
        yield Finding("absent", "OpenCL", probe("opencl").detail.rpartition("OpenCL: ")[2])
    if all(finding.state == "ok" for finding in needed):
        for kind in kinds or ["emulator"]:
            yield from _try_programs(Device.parse(kind), with_libraries)
        for each in (each for each in listed if not each.lacks):
            yield from _try_programs(Device("opencl", name=each.name), with_libraries and each.is_gpu)


def _tools() -> Iterator[Finding]:
    finders: dict[str, Callable[[], object]] = {
        "clang": lambda: tools.llvm().clang,
        "front end": front_end,
        "ROCm device libraries": tools.rocm_device_libraries,
        "runtime": lambda: native_file("libcudart_static.a"),
    }
    for subject, find in finders.items():
        try:
            yield Finding("ok", subject, str(find()))
        except ScalepyError as error:
            yield Finding("FAILED", subject, str(error), "Run `scalepy setup`.")
    if compiler := shutil.which("g++"):
        yield Finding("ok", "host compiler", compiler)
    else:
        yield Finding("FAILED", "host compiler", "g++ was not found", "Install g++ 12 or later.")


def _ptxas() -> Finding:
    if nvidia := tools.find_nvidia():
        return Finding("ok", "ptxas", str(nvidia.ptxas))
    return Finding("absent", "ptxas", "not found", "For NVIDIA targets: pip install 'scalepy[nvidia]'.")


def _gpus(kind: str, vendor: str, listing: list[gpus.Gpu]) -> Iterator[Finding]:
    """The last finding is "ok" if programs can use them."""
    subject, found = f"{vendor} GPUs", gpus.usable(listing)
    if not listing:
        yield Finding("absent", subject, "no driver lists one")
    for gpu in listing:
        if gpu.problem:
            yield Finding("absent" if gpu.is_hidden else "FAILED", subject, str(gpu))
    if found:
        yield Finding("ok", subject, ", ".join(found))
        outcome = probe(kind)
        yield Finding(
            "ok" if outcome.works else "FAILED",
            "ROCm" if kind == "rocm" else "NVIDIA's driver",
            outcome.detail,
        )


def _opencl_device(device: OpenclDevice) -> Finding:
    subject = "OpenCL GPU" if device.is_gpu else "OpenCL CPU"
    if device.lacks:
        return Finding("absent", subject, f"{device.name} lacks {device.lacks}")
    detail = f"{device.name}, without {device.also_lacks}" if device.also_lacks else device.name
    return Finding("ok", subject, detail, "" if device.is_gpu else "It is used only with --device opencl.")


def _try_programs(device: Device, with_libraries: bool) -> Iterator[Finding]:
    checks = {path.parent.name: path for path in sorted(LIBRARY_SOURCES.glob("*/health_check.h"))}
    for library in ("", *(checks if with_libraries else ())):
        subject = f"{library or 'a kernel'} on {device.name or device.kind}"
        with tempfile.TemporaryDirectory(prefix="scalepy-") as folder:
            program = Path(folder, "check")
            flags = [f'-DCHECK="../{library}/health_check.h"', f"-l{library}"] if library else []
            build = [*COMMAND, "nvcc", f"--targets={','.join(device.targets)}", *flags]
            done = subprocess.run([*build, _PROGRAM, "-o", program], capture_output=True, errors="replace")
            if done.returncode == 0:
                environment = device.environment() | {
                    "SCALEPY_LIBRARIES": "report",
                    "SCALEPY_TRACE": "errors",
                }
                done = subprocess.run([program], env=environment, capture_output=True, errors="replace")
        said = done.stderr.replace("scalepy: ", "").strip()
        if done.returncode == 0:
            yield Finding("ok", subject, said or "right result")
        else:
            yield Finding(
                "FAILED", subject, said or "wrong result", "Report this, with `scalepy doctor --json`."
            )
