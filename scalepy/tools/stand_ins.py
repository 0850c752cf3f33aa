"""Our libraries under NVIDIA's names, so that a program which nvcc built runs on AMD.

libs/runtime/loader/ leads a program to the folder that is made here. But for the runtime and the driver, that
holds only stubs: the first call into one has the real library built.
"""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

from scalepy.driver.libraries import records
from scalepy.driver.libraries.records import Library
from scalepy.formats import nvidia_fatbin
from scalepy.toolchain.cache import create_once, digest, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import LIBRARY_SOURCES, data_folder, native_file, native_folder

_RUNTIMES = ("libcudart.so.12", "libcudart.so.13")
_LOADER = "libscalepy_loader.so"


def environment(targets: Sequence[str], is_sanitized: bool) -> dict[str, str]:
    """The folder must also be put on the loader's search path."""
    loader = str(native_file(_LOADER))
    # Under a nested `scalepy run`, a second copy would find the first one's work.
    others = [
        each for each in os.environ.get("LD_AUDIT", "").split(":") if each and not each.endswith(_LOADER)
    ]
    # With an auditor, glibc sizes threads' storage before it has seen what the program's libraries need.
    storage = f"glibc.rtld.optional_static_tls={1 << 20 if is_sanitized else 4096}"
    return {
        "GLIBC_TUNABLES": ":".join(filter(None, [storage, os.environ.get("GLIBC_TUNABLES")])),
        "SCALEPY_STAND_INS": str(_folder()),
        "SCALEPY_STAND_IN_TARGETS": ",".join(targets),
        "LD_AUDIT": ":".join([*others, loader]),
    }


def check_runtime(program: Path) -> None:
    data = program.read_bytes()
    is_cuda = data.startswith(b"\x7fELF") and nvidia_fatbin.MAGIC in data
    needed = re.search(rb"libcudart\.so\.[\d.]+\0", data) if is_cuda else None
    if needed and (soname := needed[0][:-1].decode()) not in _RUNTIMES:
        raise ScalepyError(
            f"{program} needs {soname}, which is too old. Build it with CUDA 12 or 13, or with scalepy."
        )


def is_replaced(name: str) -> bool:
    """Whether a file of this name is one of NVIDIA's libraries that is never loaded."""
    return any(name.startswith(soname) for library in records.libraries() for soname in library.sonames)


def write_path_of_library(soname: str, targets: str, output: str) -> int:
    """For a stub, which asks where the real library is."""
    from scalepy.driver.libraries import building

    library = next(each for each in records.libraries() if soname in each.sonames)
    Path(output).write_bytes(bytes(building.shared_library(library, soname, targets.split(","))))
    return 0


def _folder() -> Path:
    def fill(folder: Path) -> None:
        folder.mkdir()
        for soname in _RUNTIMES:
            (folder / soname).symlink_to(native_file("libscalepy_cudart.so.1"))
        for soname in ("libcuda.so.1", "libcuda.so"):
            (folder / soname).symlink_to(native_file("libscalepy_cuda.so.1"))
        for library in records.libraries():
            for soname in library.sonames:
                _write_stub(library, folder / soname)
            # A program that opens a library by itself may leave the version out.
            for soname in library.sonames[:1]:
                (folder / f"lib{library.name}.so").symlink_to(soname)

    tables = (path.read_bytes() for path in sorted(LIBRARY_SOURCES.glob("*/*.toml")))
    key = digest(str(native_folder()), stamp([__file__]), *tables)
    return create_once(data_folder() / "stand-ins" / key, fill)


def _write_stub(library: Library, path: Path) -> None:
    """Each function jumps through a `Binding` of libs/runtime/loader/binding.h."""
    text = f'.section .note.GNU-stack, "", @progbits\n.section .rodata\n.Lsoname: .asciz "{path.name}"\n'
    for symbol in library.functions:
        text += f"""
            .text
            .globl {symbol}
            .type {symbol}, @function
            {symbol}: lea 1f(%rip), %r11
            jmp *(%r11)
            .data
            .balign 8
            1: .quad scalepy_bind_stand_in, 2f, .Lsoname, 0, 0
            .section .rodata
            2: .asciz "{symbol}"
        """
    command = ["g++", "-shared", "-nostdlib", f"-Wl,-soname={path.name}", "-o", str(path)]
    with tempfile.NamedTemporaryFile("w", suffix=".map") as script:
        print(library.version_script(path.name), file=script, flush=True)
        command += ["-Xlinker", f"--version-script={script.name}", "-x", "assembler", "-"]
        command += ["-x", "none", str(native_file(_LOADER))]
        done = subprocess.run(command, input=text, capture_output=True, errors="replace")
    if done.returncode:
        raise ScalepyError(f"cannot build a stand-in for {path.name}:\n{done.stderr.strip()}")
