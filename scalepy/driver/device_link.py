"""Separable compilation: objects keep their device code as bitcode, which the device link joins and compiles.

Such an object starts up by calling REGISTER + its id. The object that the device link writes defines those
functions, and each hands the one linked fat binary to the runtime.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from scalepy.backends.registry import backend_of, compiled_as, find_target
from scalepy.backends.settings import Settings
from scalepy.formats import archive, elf, fatbin
from scalepy.formats.fatbin import Image, KernelFlag, Kind
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import write_whole
from scalepy.toolchain.targets import Target

from .images import Images
from .step import Steps, only_if

if TYPE_CHECKING:
    from scalepy.ir import Module

REGISTER = "__cudaRegisterLinkedBinary"
SECTION = "__nv_relfatbin"  # clang's choice


class _Unit(NamedTuple):
    """The device code of one source."""

    file: str
    images: list[Image]


def unlinked_image(bitcode: bytes, settings: Settings) -> Image:
    """For any target. The limit on registers goes into the code, since it holds for this file alone."""
    from scalepy.analysis import interface
    from scalepy.ir import Module
    from scalepy.passes.cuda import limit_registers

    module = Module.parse(bitcode)
    if settings.registers:
        limit_registers.run(module, settings.registers)
        bitcode = module.bitcode()
    return Image(Kind.BITCODE, 0, "", f"{settings}\n".encode() + bitcode, interface.kernels(module))


def _settings(image: Image) -> Settings:
    return Settings.parse(image.code[: image.code.find(b"\n")].decode(errors="replace"))


def with_unused(image: Image, names: Collection[str]) -> Image:
    """Marks the kernels that the file's own host code does not refer to."""
    marked = (replace(each, flags=KernelFlag.UNUSED if each.name in names else 0) for each in image.kernels)
    return replace(image, kernels=tuple(marked))


def name_unit(host: Module, identity: str) -> None:
    """Clang names a file's start-up symbols after the source, and two folders may hold the same name."""
    from scalepy.ir import Linkage

    for function in host.functions:
        if function.name.startswith(REGISTER):
            function.name = f"{REGISTER}_{identity}"
    for alias in host.aliases:
        if alias.name.startswith("__fatbinwrap"):
            alias.linkage = Linkage.PRIVATE


def _objects(path: Path) -> Iterator[tuple[str, elf.Elf]]:
    """Those in a file that a device link is to take in, or has written."""
    data = path.read_bytes() if path.is_file() else b""
    members = [(str(path), data)]
    if data.startswith(archive.THIN_MAGIC):
        members = [(f"{path}({name})", member) for name, member in archive.thin_members(path)]
    elif data.startswith(archive.MAGIC) and REGISTER.encode() in data:
        members = [(f"{path}({name})", member) for name, member in archive.members(data)]
    for name, member in members:
        if member.startswith(elf.MAGIC) and REGISTER.encode() in member:
            parsed = elf.Elf(member)
            if parsed.is_relocatable:
                yield name, parsed


def may_be_needed(file: Path) -> bool:
    """For a file that a link names. One that is not there yet may hold anything."""
    if not file.is_file():
        return True
    data = file.read_bytes()
    return data.startswith(archive.THIN_MAGIC) or REGISTER.encode() in data


def _find_unlinked(files: Sequence[Path]) -> tuple[list[str], list[_Unit]]:
    """The start-up functions that no device link has yet defined, and the code of the objects that call them.

    Like nvlink, this takes every member of an archive, since only the host link can tell which are needed.
    """
    objects, defined = [], set()
    for file in files:
        try:
            for name, parsed in _objects(file):
                symbols = [symbol for symbol in parsed.symbols() if symbol[0].startswith(REGISTER)]
                defined |= {symbol for symbol, is_defined in symbols if is_defined}
                objects.append((name, [symbol for symbol, _ in symbols], parsed))
        except ScalepyError as error:
            raise ScalepyError(f"{file}: {error}") from None
    names: dict[str, bytes] = {}
    units = []
    for name, called, parsed in objects:
        code = parsed.contents(SECTION)
        # An object may be named twice, or be in two archives.
        if fresh := [symbol for symbol in called if symbol not in defined and names.get(symbol) != code]:
            names |= dict.fromkeys(fresh, code)
            units += _units_in(name, parsed)
    return list(names), units


def _units_in(file: str, parsed: elf.Elf) -> list[_Unit]:
    """An object that `ld -r` made has several."""
    try:
        found = [_Unit(file, images) for images in fatbin.find_all(parsed.data, SECTION)]
    except ScalepyError as error:
        raise ScalepyError(f"{file}: {error}") from None
    if not found:
        raise ScalepyError(
            f"{file} holds relocatable device code that scalepy did not build; compile it again"
        )
    return found


def _can_link(image: Image, target: Target) -> bool:
    built = find_target(image.target)
    return built.backend == target.backend and backend_of(target).can_link(built, image.capability, target)


def _reads_alike(image: Image, target: Target) -> bool:
    """Whether the source looked at no macro that the target would give another value."""
    seen, wanted = (backend_of(target).macros(each) for each in (find_target(image.target), target))
    return all(seen.get(name) == wanted.get(name) for name in _settings(image).macros_read)


def _image_for(target: Target, unit: _Unit) -> Image | None:
    usable = (image for image in unit.images if _can_link(image, target) and _reads_alike(image, target))
    return max(usable, key=lambda image: (image.target == target.name, image.capability), default=None)


def _choose(units: list[_Unit], wanted: Sequence[Target], is_quiet: bool) -> dict[Target, list[Image]]:
    """Each target that any object has or the command names, if all can be built for it, and their images."""
    built = dict.fromkeys(image.target for unit in units for image in unit.images)
    asked = [target.name for target in wanted if not target.is_virtual]
    chosen, dropped = {}, {}
    for target in map(find_target, dict.fromkeys([*built, *asked])):
        images = [image for unit in units if (image := _image_for(target, unit))]
        if len(images) == len(units):
            chosen[backend_of(target).linked_from(target, [image.capability for image in images])] = images
        # A command that names no target asks for the default one, which is no error if no object has it.
        elif target.name in built or all(
            any(_can_link(each, target) for each in unit.images) for unit in units
        ):
            dropped[target] = next(unit for unit in units if not _image_for(target, unit))
    implied = {backend_of(target).virtual(target) for target in dropped if not target.is_virtual}
    for target, unit in dropped.items():
        reason = f"{unit.file} was built for {', '.join(image.target for image in unit.images)}"
        if target.name in asked or not chosen:
            raise ScalepyError(f"cannot link device code for {target.name}: {reason}")
        if not is_quiet and target not in implied:
            message = f"the linked device code leaves out {target.name}: {reason}"
            print(f"scalepy: warning: {message}", file=sys.stderr)
    return chosen


class Request(NamedTuple):
    """What the command line says of a device link."""

    targets: Sequence[Target]
    # Only what it says to ptxas counts. The objects bring the rest.
    settings: Settings
    compression: str
    # ptx, cubin or fatbin. Empty for an object.
    only: str
    is_quiet: bool


def link(output: Path, files: Sequence[Path], request: Request, run: Callable[[Steps], int]) -> int:
    """Only the objects can tell which images to build, so this has steps of its own, for `run`."""
    from scalepy.ir import Machine, Module

    names, units = _find_unlinked(files)
    binary = b""
    if units:
        with tempfile.TemporaryDirectory(prefix="scalepy-") as folder:
            chosen = _choose(units, request.targets, request.is_quiet)
            bitcode, joined = _join(units, chosen, Path(folder))
            words = joined.ptxas_options + request.settings.ptxas_options
            settings = replace(joined, registers=request.settings.registers, ptxas_options=words)
            flags = only_if(request.is_quiet, "--warnings=hide")
            images = Images(Steps(), f"{folder}/linked", lambda target: bitcode[target.name], settings, flags)
            targets = list(chosen)
            if settings.has_device_runtime and request.only not in ("ptx", "cubin"):
                targets = _with_device_runtime(targets)
            result = images.fatbin(targets, request.compression, Path(folder, "linked.fatbin"))
            if status := run(images.steps):
                return status
            binary = result.read_bytes()
    if request.only:
        write_whole(output, _extract(binary, request.only))
        return 0
    machine = Machine.of_host()
    write_whole(output, machine.object(Module.parse(_registration(machine.triple, names, binary))))
    return 0


def _with_device_runtime(targets: list[Target]) -> list[Target]:
    built = []
    for backend in dict.fromkeys(map(backend_of, targets)):
        built += backend.with_device_runtime([each for each in targets if backend_of(each) is backend])
    return built


def _join(
    units: list[_Unit], chosen: dict[Target, list[Image]], folder: Path
) -> tuple[dict[str, Path], Settings]:
    """Writes the linked bitcode for each target that is compiled, once for all that have the same parts."""
    from scalepy.backends import joining

    has_device_runtime = False
    written: dict[object, Path] = {}
    bitcode: dict[str, Path] = {}
    for target, images in chosen.items():
        parts = [
            joining.Part(unit.file, _settings(image), image.code.partition(b"\n")[2])
            for unit, image in zip(units, images, strict=True)
        ]
        kernels = [kernel for image in images for kernel in image.kernels]
        used = {kernel.name for kernel in kernels if not kernel.flags & KernelFlag.UNUSED}
        if (key := (target.backend, target.architecture, *(image.code for image in images))) not in written:
            written[key] = folder / f"linked.{target.name}.bc"
            unused = {kernel.name for kernel in kernels} - used
            module = joining.join(parts, target, unused)
            written[key].write_bytes(module.bitcode())
            has_device_runtime |= joining.has_device_runtime(module)
        bitcode.setdefault(compiled_as(target).name, written[key])
    return bitcode, replace(joining.joined_settings(parts), has_device_runtime=has_device_runtime)


def _extract(binary: bytes, kind: str) -> bytes:
    if not binary:
        raise ScalepyError("the inputs hold no relocatable device code; compile them with -dc")
    if kind == "fatbin":
        return binary
    compiled = (image for image in fatbin.unpack(binary) if image.kind is not Kind.BITCODE)
    images = [image for image in compiled if (image.kind is Kind.PTX) == (kind == "ptx")]
    if len(images) != 1:
        raise ScalepyError(f"-{kind} needs exactly one target, and has {len(images)}")
    return images[0].file_contents


def _registration(triple: str, names: list[str], binary: bytes) -> str:
    lines = [f'target triple = "{triple}"']
    if names:
        escaped = "\\" + binary.hex("\\")
        lines += [
            f'@binary = internal constant [{len(binary)} x i8] c"{escaped}",',
            f'  section "{fatbin.SECTION}", align 16',
            "@__dso_handle = external hidden global i8",
            "declare i32 @__cxa_atexit(ptr, ptr, ptr)",
            "declare void @__scalepyRegisterLinked(ptr, ptr)",
            "declare void @__scalepyUnregisterLinked(ptr)",
        ]
    for name in names:
        lines.append(
            f'define weak hidden void @"{name}"(ptr %register, ptr %wrapper, ptr %id, ptr %unused) {{\n'
            "call void @__scalepyRegisterLinked(ptr @binary, ptr %register)\n"
            "call i32 @__cxa_atexit(ptr @__scalepyUnregisterLinked, ptr @binary, ptr @__dso_handle)\n"
            "ret void\n}"
        )
    return "\n".join(lines)
