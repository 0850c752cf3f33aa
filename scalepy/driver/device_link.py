"""Separable compilation: objects keep their device code as bitcode, which the device link joins and compiles.

Such an object starts up by calling REGISTER + its id. The object that the device link writes defines those
functions, and each hands the one linked fat binary to the runtime.
"""

import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import fields
from pathlib import Path

from scalepy import elf, fatbin
from scalepy.codegen.settings import Settings
from scalepy.files import write_whole
from scalepy.toolchain import toolkit
from scalepy.toolchain.errors import ScalepyError

REGISTER = "__cudaRegisterLinkedBinary"
SECTION = "__nv_relfatbin"  # clang's choice

_ARCHIVE, _THIN_ARCHIVE = b"!<arch>\n", b"!<thin>\n"
_MEMBER_HEADER = 60


def unlinked_image(target: str, capability: int, settings: str, bitcode: bytes) -> fatbin.Image:
    return fatbin.Image(fatbin.Kind.BITCODE, capability, target, settings.encode() + b"\n" + bitcode)


def _objects(path: Path) -> Iterator[bytes]:
    data = path.read_bytes() if path.is_file() else b""
    if REGISTER.encode() not in data and not data.startswith(_THIN_ARCHIVE):
        return
    if data.startswith(_THIN_ARCHIVE):
        names = data.partition(b"//  ")[2][_MEMBER_HEADER - 4 :].split(b"/\n")[:-1]
        yield from (each for name in names for each in _objects(path.parent / os.fsdecode(name)))
        return
    position = len(_ARCHIVE) if data.startswith(_ARCHIVE) else len(data)
    while (size := data[position + 48 : position + 58].strip()).isdigit():
        member = data[position + _MEMBER_HEADER : position + _MEMBER_HEADER + int(size)]
        if member.startswith(b"\x7fELF") and REGISTER.encode() in member:
            yield member
        position += _MEMBER_HEADER + int(size) + int(size) % 2
    if data.startswith(b"\x7fELF"):
        yield data


def find_unlinked(files: Sequence[Path]) -> dict[str, list[fatbin.Image]]:
    """By start-up function, the images of each object that no device link has yet taken in."""
    found, linked = {}, set()
    for data in (data for file in files for data in _objects(file)):
        parsed = elf.Elf(data)
        names = [name for name in parsed.symbol_names() if name.startswith(REGISTER)]
        if parsed.section(SECTION) and len(names) == 1:
            found[names[0]] = fatbin.unpack(parsed.contents(SECTION))
        else:
            linked.update(names)
    return {name: images for name, images in found.items() if name not in linked}


def link(output: Path, files: Sequence[Path], arguments: Sequence[str]) -> int:
    """`arguments` are the driver's own, for the sake of what they tell ptxas."""
    from scalepy.ir import Machine, Module

    from .execute import execute
    from .options import Options
    from .plan import Plan

    units = find_unlinked(files)
    binary = b""
    if units:
        with tempfile.TemporaryDirectory(prefix="scalepy-") as folder:
            targets, settings = _join(list(units.values()), Path(folder))
            plan = Plan(Options(arguments), toolkit.current(), Path(folder))
            result = plan.compile_linked(targets, settings)
            if status := execute(plan.steps, len(os.sched_getaffinity(0)), False):
                return status
            binary = result.read_bytes()
    machine = Machine(f"{os.uname().machine}-unknown-linux-gnu", "")
    write_whole(output, machine.object(Module.parse(_registration(machine.triple, list(units), binary))))
    return 0


def _join(units: list[list[fatbin.Image]], folder: Path) -> tuple[list[tuple[str, int]], Settings]:
    """Links bitcode for each target that all objects have. An inexact mode holds if all ask for it."""
    from scalepy.ir import Module
    from scalepy.passes import static_variables

    by_target = [{image.target: image for image in images} for images in units]
    targets = [
        (image.target, image.capability)
        for image in units[0]
        if all(image.target in each for each in by_target)
    ]
    if not targets:
        lists = "; ".join(dict.fromkeys(",".join(each) for each in by_target))
        raise ScalepyError(f"cannot link device code: the objects were built for different targets ({lists})")
    for target, capability in targets:
        path = folder / f"linked.{capability}.bc"
        if not path.exists():
            module, *others = (Module.parse(each[target].code.partition(b"\n")[2]) for each in by_target)
            for each in (module, *others):
                static_variables.run(each)
            for other in others:
                module.link(other)
            path.write_bytes(module.bitcode())
    chosen = [Settings.parse(images[0].code.partition(b"\n")[0].decode()) for images in units]
    common = {field.name: all(getattr(each, field.name) for each in chosen) for field in fields(Settings)}
    return targets, Settings(
        **common | {"line_info": any(each.line_info for each in chosen), "is_linked": True}
    )


def _registration(triple: str, names: list[str], binary: bytes) -> str:
    lines = [f'target triple = "{triple}"']
    if names:
        escaped = "\\" + binary.hex("\\")
        lines.append(
            f'@binary = internal constant [{len(binary)} x i8] c"{escaped}", '
            f'section "{fatbin.SECTION}", align 16'
        )
        lines.append("declare void @__scalepyRegisterLinked(ptr, ptr)")
    for name in names:
        lines.append(
            f'define weak hidden void @"{name}"(ptr %register, ptr %wrapper, ptr %id, ptr %unused) {{\n'
            "call void @__scalepyRegisterLinked(ptr @binary, ptr %register)\nret void\n}"
        )
    return "\n".join(lines)
