"""The folder that build systems take for a CUDA toolkit."""

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from . import packages
from .cache import create_once, digest, stamp
from .folders import HEADERS, data_folder, native_folder

CUDA_VERSION = (13, 0, 88)
TARGET_FOLDER = "targets/x86_64-linux"

_TARGET_LIST = "targets.txt"
# Builds link these, and with scalepy there is nothing in them.
_NEEDLESS_LIBRARIES = ("culibos", "nvToolsExt", "nvrtc-builtins", "nvrtc-builtins_static")
# Those of scalepy/cli/programs.py.
_PROGRAMS = ("__nvcc_device_query", "bin2c", "compute-sanitizer", "cuobjdump", "nvidia-smi", "ptxas")
_EMPTY_ARCHIVE = b"!<arch>\n"
_CMAKE_TOOLCHAIN = """# Pass this file to CMake with --toolchain.
set(CMAKE_CUDA_COMPILER "${CMAKE_CURRENT_LIST_DIR}/bin/nvcc" CACHE FILEPATH "")
set(CUDAToolkit_ROOT "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "")
set(CUDA_TOOLKIT_ROOT_DIR "${CMAKE_CURRENT_LIST_DIR}" CACHE PATH "")
# The linker in that folder builds the parts of CUDA's libraries that a link calls.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "\\"-B${CMAKE_CURRENT_LIST_DIR}/bin\\"")
endforeach()
"""


def toolkit(targets: Sequence[str] = (), capability: str = "") -> Path:
    """The folder whose `bin/nvcc` builds for the targets. With none, it goes by -arch.

    It keeps `capability` as its default for AMD GPUs, so that a build resumed in another shell does not mix
    two values of __CUDA_ARCH__.
    """
    libraries = _libraries()
    linked = map(str, [*sorted(HEADERS.iterdir()), *libraries.values(), packages.location("cccl")])
    key = digest(sys.executable, stamp([__file__]), capability, *targets, *linked)
    root = data_folder() / "toolkits" / "-".join([*targets[:4], key[:8]])
    return create_once(root, lambda folder: _fill(folder, root, targets, capability, libraries))


def current() -> Path:
    """The toolkit whose `bin/nvcc` started this process, or else the one without targets."""
    started_from = os.environ.get("SCALEPY_TOOLKIT")
    return Path(started_from) if started_from else toolkit()


def is_toolkit(folder: Path) -> bool:
    return (folder / _TARGET_LIST).exists()


def listed_targets(root: Path) -> str:
    return (root / _TARGET_LIST).read_text().strip()


def _libraries() -> dict[str, Path]:
    """Each name that a linker may look for. libscalepy_cudart.so.1 serves as libcudart.so, and so on."""
    found = {}
    for path in sorted(native_folder().glob("lib*")):
        if path.suffix == ".a":
            found[path.name] = path
        elif path.name.startswith("libscalepy_") and path.suffix == ".1":
            found[path.name] = found["lib" + path.stem.removeprefix("libscalepy_")] = path
    return found


def _fill(
    folder: Path, root: Path, targets: Sequence[str], capability: str, libraries: dict[str, Path]
) -> None:
    for name in ("bin", "nvvm/libdevice", f"{TARGET_FOLDER}/include", f"{TARGET_FOLDER}/lib/stubs"):
        (folder / name).mkdir(parents=True)
    (folder / _TARGET_LIST).write_text(",".join(targets) + "\n")
    (folder / "include").symlink_to(f"{TARGET_FOLDER}/include")
    (folder / "lib64").symlink_to(f"{TARGET_FOLDER}/lib")
    for header in HEADERS.iterdir():
        (folder / "include" / header.name).symlink_to(header)
    (folder / "include/cccl").symlink_to(packages.location("cccl") / "include")
    (folder / "include/nvtx3").symlink_to("cccl/nvtx3")
    for name, path in libraries.items():
        (folder / "lib64" / name).symlink_to(path)
        if name.endswith(".so"):
            (folder / "lib64/stubs" / name).symlink_to(path)
    for name in _NEEDLESS_LIBRARIES:
        (folder / f"lib64/lib{name}.a").write_bytes(_EMPTY_ARCHIVE)

    (folder / "scalepy.cmake").write_text(_CMAKE_TOOLCHAIN)

    # -P keeps the build's own folder off Python's path.
    scalepy = f"exec {shlex.quote(sys.executable)} -P -m scalepy"
    _write_script(folder / "bin/scalepy", f'{scalepy} "$@"')
    exports = f"export SCALEPY_TOOLKIT={shlex.quote(str(root))}"
    if capability:
        exports += f' SCALEPY_COMPUTE_CAPABILITY="${{SCALEPY_COMPUTE_CAPABILITY:-{capability}}}"'
    _write_script(folder / "bin/nvcc", f'{exports}\n{scalepy} nvcc "$@"')
    for name in _PROGRAMS:
        _write_script(folder / "bin" / name, f'{exports}\n{scalepy} program {name} "$@"')


def _write_script(path: Path, body: str) -> None:
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
