"""Describes the device code in a file."""

from collections.abc import Iterator
from pathlib import Path

from scalepy.backends.registry import backend_of, find_target
from scalepy.formats import fatbin
from scalepy.formats.fatbin import Image, Kind, VariableFlag
from scalepy.formats.symbols import demangle
from scalepy.toolchain.errors import ScalepyError

_KINDS = {
    Kind.CUBIN: "cubin",
    Kind.PTX: "PTX",
    Kind.AMD: "AMD code object",
    Kind.BITCODE: "bitcode",
    Kind.SPIRV: "SPIR-V",
}
_SPACES = {0: "__device__", VariableFlag.CONSTANT: "__constant__", VariableFlag.MANAGED: "__managed__"}


def binaries(file: Path) -> list[tuple[fatbin.FatBinary, list[Image]]]:
    try:
        found = [(binary, binary.images()) for binary in fatbin.binaries_in(file.read_bytes())]
    except ScalepyError as error:
        raise ScalepyError(f"{file}: {error}") from None
    if not found:
        raise ScalepyError(f"{file} holds no device code built by scalepy")
    return found


def describe(file: Path) -> Iterator[str]:
    found = binaries(file)
    for number, (binary, images) in enumerate(found, 1):
        yield f"fat binary {number} of {len(found)}: version {binary.version}, {binary.size} bytes"
        for image in images:
            yield from (f"  {line}" for line in _describe(image))


def _describe(image: Image) -> Iterator[str]:
    capability = f"compute capability {image.capability // 10}.{image.capability % 10}"
    yield f"{image.target}: {_KINDS[image.kind]}, {len(image.code)} bytes, {capability}"
    pressure = (
        backend_of(find_target(image.target)).register_pressure(image) if image.kind is Kind.AMD else {}
    )
    for kernel in image.kernels:
        memory = f"{kernel.shared_bytes} bytes shared, {kernel.stack_bytes} bytes stack"
        usage = f": {kernel.registers} registers, {memory}"
        yield f"  kernel {demangle(kernel.name)}{usage if image.kind in (Kind.CUBIN, Kind.AMD) else ''}"
        yield from (f"    {line}" for line in pressure.get(kernel.name, ()))
        for variant in kernel.variants:
            yield f"    variant {variant.symbol.removeprefix(kernel.name)}"
    for variable in image.variables:
        yield f"  {_SPACES.get(variable.flags, 'variable')} {demangle(variable.name)}: {variable.size} bytes"
