"""Builds and runs CUDA programs, through the commands that users run."""

import functools
import importlib.util
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from scalepy.toolchain import gpus, tools
from scalepy.toolchain.targets import EMULATED_TARGETS
from scalepy.tools.launch import Device
from scalepy.tools.probe import probe
from tests import stacked_driver

ROOT = Path(__file__).parent.parent
SCALEPY = [sys.executable, "-m", "scalepy"]

# Devices, spelled as for `scalepy run --device`. One of each wave size is enough for most tests.
WAVE32, WAVE64 = "emulator:gfx1100", "emulator:gfx942"
ALL_EMULATED = [f"emulator:{target.name}" for target in EMULATED_TARGETS]
# Each is close to one of the others, so only slow tests run on these.
RARELY_EMULATED = ["emulator:gfx906", "emulator:gfx950", "emulator:gfx1036"]
OFTEN_EMULATED = [device for device in ALL_EMULATED if device not in RARELY_EMULATED]
HARDWARE = ["nvidia", *["rocm"] * bool(gpus.amd_gpus())]
# Any device will do, a CPU too. The usual settings of the loader choose it.
OPENCL = "opencl"
# No device of the product's. See stacked_driver.py.
STACKED = "stacked"
DEVICES = [WAVE32, WAVE64, *HARDWARE]

needs_ptxas = pytest.mark.skipif(not tools.find_nvidia(), reason="NVIDIA's ptxas is not installed")


def package_folder(name):
    """Where a large package is, which `make test-all` installs. Without it the test skips."""
    if not (found := importlib.util.find_spec(name)):
        pytest.skip(f"{name} is not installed")
    return Path(found.submodule_search_locations[0])


def scalepy(*arguments, **options):
    """Run the scalepy command, and return the finished process whatever its status."""
    command = [*SCALEPY, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=900, **options)


def nvcc(*arguments, **options):
    """Run the compiler, which must succeed."""
    done = scalepy("nvcc", *arguments, **options)
    assert done.returncode == 0, done.stderr
    return done


@functools.cache
def _hardware_targets(device):
    if device == OPENCL:
        return ["spirv"] if probe(OPENCL).works else []
    return gpus.nvidia_gpus() if device == "nvidia" else gpus.amd_gpus()


def targets_of(device):
    """What a program for the device is built for. Empty if this machine lacks the device."""
    if device == STACKED:
        return [stacked_driver.TARGET] if tools.find_nvidia() else []
    return Device.parse(device).emulated or _hardware_targets(device)


def skip_without(device):
    if not targets_of(device):
        pytest.skip(f"this machine has no {device} device")


def source_flags(source):
    """The flags on a source's first line, after `// flags:`."""
    first = source.read_text().partition("\n")[0]
    return shlex.split(first.removeprefix("// flags:")) if first.startswith("// flags:") else []


def build(source, program, devices=DEVICES, flags=()):
    """Build one executable for all of the devices that this machine has."""
    targets = ",".join(name for device in devices for name in targets_of(device))
    flags = [*source_flags(source), *flags, *(stacked_driver.FLAGS if STACKED in devices else ())]
    nvcc(f"--targets={targets}", "-O2", source, "-o", program, *flags)
    if STACKED in devices:
        stacked_driver.keep_apart(program)
    return program


def run(command, device, environment=None, timeout=300):
    """Run a program, or a list of words, on a device. Return the finished process whatever its status."""
    skip_without(device)
    words = list(map(str, command if isinstance(command, list) else [command]))
    settings = stacked_driver.environment() if device == STACKED else Device.parse(device).environment()
    settings |= environment or {}
    return subprocess.run(
        words, env=settings, capture_output=True, text=True, errors="replace", timeout=timeout
    )


def output_of(command, device, environment=None):
    """The standard output of a program, which must succeed."""
    done = run(command, device, environment)
    assert done.returncode == 0, (
        f"exit status {done.returncode}\n{done.stdout[-2000:]}\n{done.stderr[-2000:]}"
    )
    return done.stdout
