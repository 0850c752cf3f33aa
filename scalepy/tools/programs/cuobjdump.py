"""Lists, prints and extracts the images in a file that scalepy built."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from scalepy.backends.registry import backend_of, find_target
from scalepy.formats.fatbin import Image, Kind
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import write_whole

from .. import contents

_SUFFIXES = {Kind.CUBIN: "cubin", Kind.PTX: "ptx", Kind.AMD: "hsaco"}


class Entry(NamedTuple):
    name: str
    image: Image


def entries(file: Path, target: str) -> tuple[list[Entry], list[Entry]]:
    """The machine code, and the PTX."""
    images = [image for _, images in contents.binaries(file) for image in images if image.kind in _SUFFIXES]
    machine_code: list[Entry] = []
    ptx: list[Entry] = []
    for image in images:
        listing, name = ptx if image.kind is Kind.PTX else machine_code, _architecture(image)
        if target in ("", name):
            listing.append(Entry(f"{file.stem}.{len(listing) + 1}.{name}.{_SUFFIXES[image.kind]}", image))
    return machine_code, ptx


def _architecture(image: Image) -> str:
    return image.target.replace("compute_", "sm_")


def names(kind: str, listing: Sequence[Entry]) -> Iterator[str]:
    return (f"{kind} file {number:4}: {entry.name}" for number, entry in enumerate(listing, 1))


def extract(listing: Sequence[Entry], pattern: str) -> Iterator[str]:
    chosen = [entry for entry in listing if pattern == "all" or pattern in entry.name]
    if not chosen:
        raise ScalepyError(f"there is no image to extract for '{pattern}'")
    for entry in chosen:
        write_whole(Path(entry.name), entry.image.file_contents)
        yield f"Extracting {entry.name}"


def heading(image: Image) -> str:
    kind = "ptx" if image.kind is Kind.PTX else "elf"
    return f"\nFatbin {kind} code:\n================\narch = {_architecture(image)}\n"


def resource_usage(image: Image) -> Iterator[str]:
    yield "Resource usage:"
    for kernel in image.kernels:
        yield f" Function {kernel.name}:"
        yield f"  REG:{kernel.registers} STACK:{kernel.stack_bytes} SHARED:{kernel.shared_bytes}"


def symbols(image: Image) -> Iterator[str]:
    yield "symbols:"
    yield from (f"STT_FUNC         STB_GLOBAL STO_ENTRY      {kernel.name}" for kernel in image.kernels)
    yield from (f"STT_OBJECT       STB_GLOBAL STV_DEFAULT    {variable.name}" for variable in image.variables)


def machine_code(image: Image, functions: Sequence[str]) -> Iterator[str]:
    for name, instructions in backend_of(find_target(image.target)).disassemble(image).items():
        if not functions or name in functions:
            yield f"\n\t\tFunction : {name}"
            for offset, text in instructions:
                yield f"        /*{offset:04x}*/  {text}"
