"""Finds each tool: where a setting says, else where it is installed, else by fetching it."""

import functools
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from . import packages
from .cache import cached, stamp
from .errors import ScalepyError
from .folders import HEADERS

LLVM_VERSION = 22
# Earlier ones cannot read the version of PTX that we write.
_OLDEST_CUDA = "13.0"


@dataclass(frozen=True)
class Llvm:
    clang: Path
    lld: Path
    library: Path

    @functools.cached_property
    def identity(self) -> str:
        """Part of the key of whatever these tools build."""
        return stamp([self.clang, self.library])


def _llvm_in(prefix: Path) -> Llvm | None:
    clang, lld = prefix / f"bin/clang-{LLVM_VERSION}", prefix / "bin/ld.lld"
    libraries = (prefix / folder / f"libLLVM.so.{LLVM_VERSION}.1" for folder in ("lib", "lib64"))
    library = next(filter(Path.exists, libraries), None)
    return Llvm(clang, lld, library) if library and clang.exists() and lld.exists() else None


@functools.cache
def llvm() -> Llvm:
    """clang, lld and libLLVM of one release."""
    if setting := os.environ.get("SCALEPY_LLVM"):
        prefix = Path(setting).absolute()
    else:
        installed = [packages.location("llvm"), Path(f"/usr/lib/llvm-{LLVM_VERSION}")]
        if on_path := shutil.which(f"clang-{LLVM_VERSION}"):
            installed.append(Path(on_path).resolve().parent.parent)
        prefix = next(filter(_llvm_in, installed), None) or packages.require("llvm")
    if found := _llvm_in(prefix):
        return found
    raise ScalepyError(
        f"{prefix} lacks one of bin/clang-{LLVM_VERSION}, bin/ld.lld and lib/libLLVM.so.{LLVM_VERSION}.1"
    )


def clang_libraries() -> tuple[Path, Path]:
    """The prefix of the headers and static libraries that the front end is built from, and their libLLVM."""
    prefix = llvm().clang.parent.parent
    needed = ("include/clang/Sema/Sema.h", "include/llvm/IR/Module.h", "lib/libclangSema.a")
    if all((prefix / name).exists() for name in needed):
        return prefix, llvm().library
    return packages.require("clang-libraries"), packages.require("llvm") / "lib" / llvm().library.name


def _folder(setting: str, component: str, inside: str, witness: str) -> Path:
    chosen = os.environ.get(setting)
    folder = Path(chosen).absolute() if chosen else packages.require(component) / inside
    if not (folder / witness).exists():
        raise ScalepyError(f"{folder} has no {witness}; check {setting}")
    return folder


def rocm_device_libraries() -> Path:
    """The folder of ocml.bc and ockl.bc."""
    return _folder("SCALEPY_DEVICE_LIBS", "rocm-device-libs", "lib/amdgcn/bitcode", "ocml.bc")


def cccl_headers() -> Path:
    """The folder of Thrust, CUB, libcu++ and NVTX."""
    return _folder("SCALEPY_CCCL", "cccl", "include", "thrust")


def is_users_source(file: str) -> bool:
    """As against a header of ours, of CCCL or of the C++ library."""
    return not file.startswith((str(HEADERS), str(cccl_headers()))) and "/include/c++/" not in file


def fetched_hip() -> Path:
    """The folder of the HIP runtime that the emulator stands under, with the libstdc++ that it needs."""
    return packages.require("hip") / "lib"


def _nvidia_roots() -> Iterator[Path]:
    if setting := os.environ.get("SCALEPY_CUDA"):
        yield Path(setting).absolute()
        return
    # The wheels of the `nvidia` extra, then toolkits.
    yield from (Path(entry, "nvidia/cu13") for entry in sys.path if entry)
    for variable in ("CUDA_HOME", "CUDA_PATH"):
        if root := os.environ.get(variable):
            yield Path(root)
    yield from (Path(entry).parent for entry in os.get_exec_path() if Path(entry).is_absolute())
    yield from (Path("/usr/local/cuda"), Path("/opt/cuda"))


@dataclass(frozen=True)
class Nvidia:
    ptxas: Path
    libdevice: Path


def _installed_nvidia() -> Iterator[Nvidia]:
    for root in _nvidia_roots():
        found = Nvidia(root / "bin/ptxas", root / "nvvm/libdevice/libdevice.10.bc")
        if os.access(found.ptxas, os.X_OK) and found.libdevice.exists():
            yield found


def _objection(ptxas: Path) -> str:
    """Why it cannot serve. Empty if it can."""

    def ask(path: Path) -> None:
        from packaging.version import InvalidVersion, Version

        banner = subprocess.run([ptxas, "--version"], capture_output=True, errors="replace").stdout
        release = banner.partition("release ")[2].partition(",")[0]
        try:
            path.write_text(f"is that of CUDA {release}" if Version(release) < Version(_OLDEST_CUDA) else "")
        except InvalidVersion:
            path.write_text("does not give its version")

    return cached("ptxas.txt", [stamp([ptxas])], ask).read_text()


@functools.cache
def find_nvidia() -> Nvidia | None:
    """NVIDIA's assembler and math library, which only NVIDIA targets need. Old toolkits are passed over."""
    return next((found for found in _installed_nvidia() if not _objection(found.ptxas)), None)


def nvidia() -> Nvidia:
    if found := find_nvidia():
        return found
    objections = dict.fromkeys(f"; {each.ptxas} {_objection(each.ptxas)}" for each in _installed_nvidia())
    raise ScalepyError(
        f"NVIDIA targets need NVIDIA's ptxas and libdevice, of CUDA {_OLDEST_CUDA} or later"
        f"{''.join(objections)}. Install scalepy with its [nvidia] extra, "
        "name a CUDA 13 toolkit in SCALEPY_CUDA, or choose AMD targets with --targets"
    )


def nvidia_device_runtime() -> tuple[Path, Path]:
    """nvlink, and the library that gives device code the runtime API."""
    root = nvidia().ptxas.parent.parent
    nvlink, libraries = root / "bin/nvlink", [root / folder / "libcudadevrt.a" for folder in ("lib", "lib64")]
    library = next(filter(Path.exists, libraries), None)
    if library and nvlink.exists():
        return nvlink, library
    raise ScalepyError(
        f"device code launches kernels or calls the runtime API, which for NVIDIA targets needs nvlink and "
        f"libcudadevrt.a, and {root} lacks one; install the nvidia-cuda-runtime wheel beside it"
    )
