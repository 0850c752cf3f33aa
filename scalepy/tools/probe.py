"""Asks our own runtime whether it can start a back end, so that tools never disagree with programs."""

import ctypes
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from scalepy.toolchain.folders import native_file
from scalepy.toolchain.system import libraries


@dataclass(frozen=True)
class Outcome:
    works: bool
    # What it started, or why it could not.
    detail: str


@dataclass(frozen=True)
class OpenclDevice:
    is_gpu: bool
    name: str
    # What keeps it from running any kernel, and what only some kernels need.
    lacks: str
    also_lacks: str


def opencl_devices() -> list[OpenclDevice]:
    """As libs/runtime/backends/opencl/devices.cpp prints them."""
    rows = (line.split("\t") for line in _start("opencl", SCALEPY_OPENCL_LIST="1").stdout.splitlines())
    return [OpenclDevice(row[1] == "GPU", *row[2:]) for row in rows if row[0] == "device"]


def _start(backend: str, **settings: str) -> subprocess.CompletedProcess[str]:
    """In another process, since a vendor's runtime may crash, and reads its settings only once."""
    command = [sys.executable, "-P", "-m", __name__]
    environment = dict(os.environ, SCALEPY_BACKEND=backend, **settings)
    return subprocess.run(command, env=environment, capture_output=True, errors="replace", close_fds=False)


def probe(backend: str) -> Outcome:
    done = _start(backend)
    if done.returncode == 0:
        return Outcome(True, done.stdout.strip())
    said = done.stderr.strip().splitlines() or [f"starting it failed with status {done.returncode}"]
    return Outcome(False, said[-1].removeprefix("scalepy: "))


def _vendor_runtime(folder: Path) -> str:
    for path in folder.glob("libamdhip64.so.*"):
        if hip := libraries.loaded(path):
            version = ctypes.c_int()
            hip.hipRuntimeGetVersion(ctypes.byref(version))
            return f"HIP {version.value // 10**7}.{version.value // 10**5 % 100} in {folder}"
    return f"the driver in {folder}"


def _main() -> int:
    runtime = libraries.load(native_file("libscalepy_cudart.so.1"))
    if not runtime:
        return 1
    # See libs/abi/backend.h.
    start = runtime["__scalepyBackend"]
    start.restype = ctypes.POINTER(ctypes.c_char_p)
    if not (name_and_folder := start()):
        return 1
    print(_vendor_runtime(Path(os.fsdecode(name_and_folder[1]))))
    return 0


if __name__ == "__main__":
    sys.exit(_main())
