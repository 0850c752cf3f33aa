"""Checks and compiles the PTX in files: text, NVIDIA's fat binaries, and programs that nvcc built."""

from collections.abc import Sequence
from pathlib import Path

from scalepy.backends import ptx_modules
from scalepy.backends.ptx_modules import Source
from scalepy.backends.ptx_parts import LoadedModule
from scalepy.backends.registry import backend_of
from scalepy.formats import fatbin, nvidia_fatbin
from scalepy.formats.diagnostics import Diagnostic, raise_errors
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import check_output, first_bytes, write_whole
from scalepy.toolchain.targets import Target


def containers_in(program: bytes) -> list[bytes]:
    """The fat binaries of a program or library."""
    containers = nvidia_fatbin.containers(program)
    return list(filter(nvidia_fatbin.holds_code, containers)) or containers


def modules_in(file: Path, target: Target) -> list[LoadedModule]:
    data = file.read_bytes()
    images = containers_in(data) if data.startswith(b"\x7fELF") else [data]
    if not images:
        raise ScalepyError(f"{file} holds no device code from nvcc")
    try:
        return [LoadedModule(str(file), image, target) for image in images]
    except nvidia_fatbin.NoPtx:
        raise nvidia_fatbin.NoPtx(str(file)) from None


def _sources(file: Path, target: Target) -> list[Source]:
    return [module.whole() for module in modules_in(file, target)]


def check(files: Sequence[Path], targets: Sequence[Target]) -> list[Diagnostic]:
    """Returns the warnings, if there is no error."""
    found = [
        diagnostic
        for target in targets
        for file in files
        for source in _sources(file, target)
        for diagnostic in ptx_modules.check(source, target)
    ]
    raise_errors(found)
    return list(dict.fromkeys(found))


def check_targets(targets: Sequence[Target]) -> None:
    for target in targets:
        if not backend_of(target).dialect(target).lowering:
            raise ScalepyError(f"{target.name} is not an AMD GPU; NVIDIA's driver compiles PTX itself")


def link(files: Sequence[Path], targets: Sequence[Target], output: Path) -> None:
    check_output(output, files)
    if output.is_file() and output.suffix == ".ptx" and not fatbin.MAGIC.startswith(first_bytes(output)[:8]):
        raise ScalepyError(f"{output} is a source file, and will not be written over; remove it first")
    check_targets(targets)
    images = [
        ptx_modules.compile([source for file in files for source in _sources(file, target)], target)
        for target in targets
    ]
    write_whole(output, fatbin.pack(images))
