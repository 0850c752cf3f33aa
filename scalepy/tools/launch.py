"""Starts a program on a chosen device: a GPU, or the emulator."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from scalepy.formats import fatbin
from scalepy.toolchain import gpus, toolkit, tools
from scalepy.toolchain.cache import create_once, digest
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import HEADERS, data_folder, native_file, native_folder
from scalepy.toolchain.targets import AMD_TARGETS, DEFAULT_EMULATED_TARGET, EMULATED_TARGETS, SPIRV_TARGET

from . import sanitizers, stand_ins
from .probe import opencl_devices, probe

_EMULATED = [target.name for target in EMULATED_TARGETS]
# For a program with code for several. The first two are tested most.
_PREFERRED = (DEFAULT_EMULATED_TARGET, "gfx942", *_EMULATED)


@dataclass(frozen=True)
class Device:
    # nvidia, rocm, opencl or emulator.
    kind: str
    emulated: tuple[str, ...] = ()
    # Of an OpenCL device: a part of its name.
    name: str = ""

    @staticmethod
    def parse(text: str) -> Device:
        kind, _, names = text.partition(":")
        if text in ("nvidia", "rocm"):
            return Device(kind)
        if kind == "opencl":
            return Device(kind, name=names)
        if kind != "emulator":
            raise ScalepyError(
                f"unknown device '{text}'; use nvidia, rocm, opencl or emulator:{DEFAULT_EMULATED_TARGET}"
            )
        emulated = tuple((names or DEFAULT_EMULATED_TARGET).split(","))
        for name in emulated:
            if name not in _EMULATED:
                raise ScalepyError(f"the emulator has no GPU '{name}'; it has {', '.join(_EMULATED)}")
        return Device(kind, emulated)

    @staticmethod
    def default(program: str = "") -> Device:
        """A GPU if one works. Otherwise the emulator, as a GPU that the program has code for."""
        if gpus.usable_after_warning(gpus.nvidia_listing()):
            return Device("nvidia")
        if found := gpus.usable_after_warning(gpus.amd_listing()):
            if (rocm := probe("rocm")).works:
                return Device("rocm")
            print(f"scalepy: warning: this machine's {gpus.Gpu(found[0], rocm.detail)}", file=sys.stderr)
        built = _targets_in(program)
        for each in opencl_devices() if SPIRV_TARGET.name in built else ():
            if each.is_gpu and not each.lacks:
                return Device("opencl", name=each.name)
        name = emulated_for(built) or DEFAULT_EMULATED_TARGET
        print(f"scalepy: no GPU was found, so this runs on the emulator, as {name}", file=sys.stderr)
        return Device("emulator", (name,))

    @property
    def targets(self) -> list[str]:
        """What a program must be built for."""
        if self.emulated:
            return [gpus.emulated_as(name, node) for node, name in enumerate(self.emulated, 1)]
        if self.kind == "opencl":
            return [SPIRV_TARGET.name]
        listing = gpus.nvidia_listing() if self.kind == "nvidia" else gpus.amd_listing()
        if found := gpus.usable(listing):
            return found
        vendor = "NVIDIA" if self.kind == "nvidia" else "AMD"
        raise ScalepyError("; ".join([f"this machine has no {vendor} GPU to use", *map(str, listing)]))

    def environment(self, is_sanitized: bool = False) -> dict[str, str]:
        """This process's environment, with the settings that lead our runtime to the device."""
        environment = dict(os.environ, SCALEPY_BACKEND="rocm" if self.emulated else self.kind)
        if self.name:
            environment["SCALEPY_OPENCL_DEVICE"] = self.name
        environment["SCALEPY_COMMAND"] = str(toolkit.toolkit() / "bin/scalepy")
        environment |= sanitizers.environment(bool(self.emulated))
        if self.emulated:
            environment |= _emulator_environment(self.emulated, is_sanitized)
        return environment


def emulated_for(targets: set[str]) -> str:
    """An emulated GPU that runs the code of one of them. Empty if there is none."""
    served = targets | {name for target in AMD_TARGETS if target.name in targets for name in target.serves}
    return next((name for name in _PREFERRED if name in served), "")


def _emulator_environment(names: Sequence[str], is_sanitized: bool) -> dict[str, str]:
    # HIP's own search path leads to the real HSA library, so the emulator is loaded first.
    preloaded = [native_file("libscalepy_emulator.so")]
    environment = {"SCALEPY_EMULATOR_GPU": ",".join(names), "SCALEPY_LLVM_LIBRARY": str(tools.llvm().library)}
    seen_by_hip = {node: gpus.emulated_as(name, node) for node, name in enumerate(names, 1)}
    if chosen := os.environ.get("SCALEPY_EMULATOR_HIP"):
        hip = Path(chosen)
        # A process cannot hold two builds of one release of LLVM.
        if (its_llvm := hip.with_name(tools.llvm().library.name)).exists():
            environment["SCALEPY_LLVM_LIBRARY"] = str(its_llvm)
    else:
        hip = tools.fetched_hip() / "libamdhip64.so.6"
        environment["SCALEPY_EMULATOR_CACHE"] = str(data_folder() / "hip-kernels" / digest(str(hip)))
        # It needs a newer libstdc++ than most systems have.
        newer = hip.with_name("libstdc++.so.6")
        if is_sanitized:
            # A sanitizer's `new` must come before libstdc++'s, so that is only put on the search path.
            folders = [str(_folder_of(newer)), os.environ.get("LD_LIBRARY_PATH")]
            environment["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
        else:
            preloaded.insert(0, newer)
        if "gfx950" in names:
            hip = _with_gfx950(hip)
            seen_by_hip |= {node: "gfx942" for node, name in seen_by_hip.items() if name == "gfx950"}
    is_overridden = any(variable.startswith("HSA_OVERRIDE_GFX_VERSION") for variable in os.environ)
    for node, name in seen_by_hip.items():
        if is_overridden or name != names[node - 1]:
            environment[f"HSA_OVERRIDE_GFX_VERSION_{node}"] = gpus.version_of(name)
    return environment | {
        "SCALEPY_HIP_LIBRARY": str(hip),
        "LD_PRELOAD": ":".join(filter(None, [os.environ.get("LD_PRELOAD"), *map(preloadable, preloaded)])),
    }


def _with_gfx950(hip: Path) -> Path:
    """A library to use in place of the fetched HIP. Its source says why."""
    source = HEADERS.parent / "emulator/gfx950_for_hip_6.cpp"

    def build(library: Path) -> None:
        flags = ["-std=c++20", "-shared", "-fPIC", "-Wl,--no-as-needed", "-Xlinker", f"-rpath={hip.parent}"]
        done = subprocess.run(
            ["g++", *flags, source, hip, "-o", library], capture_output=True, errors="replace"
        )
        if done.returncode:
            raise ScalepyError(f"cannot build {source}:\n{done.stderr}")

    return create_once(data_folder() / "stand-ins" / f"{digest(str(hip), source.read_bytes())}.so", build)


def _folder_of(library: Path) -> Path:
    """One that holds nothing else."""

    def fill(folder: Path) -> None:
        folder.mkdir()
        (folder / library.name).symlink_to(library)

    return create_once(data_folder() / "stand-ins" / digest(str(library)), fill)


def preloadable(library: Path) -> str:
    """LD_PRELOAD is split at spaces and colons, so such a path is reached through an open file."""
    if " " not in str(library) and ":" not in str(library):
        return str(library)
    folder = os.open(library.parent, os.O_RDONLY | os.O_DIRECTORY)
    return f"/proc/self/fd/{_inherited(folder)}/{library.name}"


def _inherited(descriptor: int) -> int:
    os.set_inheritable(descriptor, True)
    return descriptor


def readable(program: str) -> Path | None:
    path = shutil.which(program)
    return Path(path) if path and os.access(path, os.R_OK) else None


def _targets_in(program: str) -> set[str]:
    path = readable(program)
    return fatbin.targets_in(path.read_bytes()) if path else set()


def environment_for(program: str, device: Device) -> dict[str, str]:
    """All that the commands which run a program give it."""
    path = readable(program)
    is_sanitized = sanitizers.is_linked(path)
    environment = device.environment(is_sanitized)
    folders = [environment.get("LD_LIBRARY_PATH"), str(native_folder())]
    if device.kind != "nvidia":
        if path:
            stand_ins.check_runtime(path)
        environment |= stand_ins.environment(device.targets, is_sanitized)
        folders.insert(0, environment["SCALEPY_STAND_INS"])
        # For programs that run nvcc themselves, as PyCUDA and CuPy do.
        compiler_folder = toolkit.toolkit(device.targets) / "bin"
        environment["PATH"] = f"{compiler_folder}:{environment.get('PATH', os.defpath)}"
        environment.setdefault("NVCC", str(compiler_folder / "nvcc"))
    environment["LD_LIBRARY_PATH"] = ":".join(filter(None, folders))
    # NVIDIA's profilers name a library of their own.
    if device.kind != "nvidia" or "SCALEPY_TRACE_TIMELINE" in environment:
        environment.setdefault("NVTX_INJECTION64_PATH", str(native_file("libscalepy_cuda.so.1")))
    environment.setdefault("SCALEPY_FAIL_ON_FAULT", "1")
    return environment


def launch(command: Sequence[str], device: Device | None = None) -> NoReturn:
    """Become the command, so that its exit status and signals are this process's."""
    environment = environment_for(command[0], device or Device.default(command[0]))
    sys.stdout.flush()
    sys.stderr.flush()
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(shutil.which(command[0]) or command[0], list(command), environment)
    except OSError as error:
        raise ScalepyError(f"cannot run {command[0]}: {error.strerror}") from None
