"""Which GPUs `nvidia-smi` and `__nvcc_device_query` speak of."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from scalepy.driver.libraries import building, records
from scalepy.toolchain import gpus, toolkit
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import presented_capability

from ..launch import Device, emulated_for


def _device() -> Device:
    """With no GPU, a toolkit for AMD answers for the emulator, so that builds which ask can go on."""
    if emulated := os.environ.get("SCALEPY_EMULATOR_GPU"):
        return Device.parse(f"emulator:{emulated}")
    if gpus.nvidia_gpus():
        return Device("nvidia")
    if gpus.amd_gpus():
        return Device("rocm")
    if name := emulated_for(set(toolkit.listed_targets(toolkit.current()).split(","))):
        return Device("emulator", (name,))
    raise ScalepyError("no GPU was found; `scalepy run` gives a command an emulated one")


def capabilities() -> list[int]:
    if _device().kind != "nvidia":
        return [presented_capability()]
    return list(dict.fromkeys(int(name.partition("_")[2]) for name in gpus.nvidia_gpus()))


def run_nvidia_smi(arguments: Sequence[str]) -> int:
    device = _device()
    if device.kind == "nvidia":
        return subprocess.run([_nvidias_own("nvidia-smi"), *arguments]).returncode
    nvml = records.library("nvidia-ml")
    library = building.shared_library(nvml, nvml.sonames[0], device.targets)
    # The emulator must be there when the process starts.
    command = [sys.executable, "-P", "-m", "scalepy", "program", "nvml-report", str(library), *arguments]
    done = subprocess.run(command, env=device.environment(), stderr=subprocess.PIPE, close_fds=False)
    if done.returncode:  # Otherwise it only explains each figure that the GPU lacks.
        sys.stderr.buffer.write(done.stderr)
    return done.returncode


def _nvidias_own(name: str) -> str:
    folders = [folder for folder in os.get_exec_path() if not toolkit.is_toolkit(Path(folder).parent)]
    if not (found := shutil.which(name, path=os.pathsep.join(folders))):
        raise ScalepyError(f"NVIDIA's {name}, which comes with its driver, is not on PATH")
    return found
