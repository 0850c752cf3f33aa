"""Builds an image again, with variants for the launches that a run of its program made.

Later runs load the result in place of their own image. The work ends when the program does, so each step is
kept in the cache.
"""

import subprocess
from dataclasses import replace
from pathlib import Path

from scalepy.backends.backend import Backend
from scalepy.backends.settings import Settings
from scalepy.formats import fatbin
from scalepy.formats.elf import Elf
from scalepy.formats.fatbin import Condition, ConditionKind, Image, Kernel, Variant
from scalepy.formats.launches import Facts, Seen
from scalepy.ir import Module
from scalepy.toolchain import identity, tools
from scalepy.toolchain.cache import cached, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from . import cache_hints
from .resources import cubin_image, registers_in
from .stages import NvidiaCompilation
from .variants import Rivalry, Specializer
from .wishes import Wishes

_MOST_INSTRUCTIONS_COPIED, _MOST_INSTRUCTIONS_OF_RIVALS = 100_000, 80_000
_NEVER = Condition(ConditionKind.RIVAL, 0, 1)


def specialized(
    backend: Backend, virtual: Image, target: Target, seen: Seen, repeated: Seen, earlier: Image | None
) -> Image | None:
    met = {kernel.name: Wishes.met_by(kernel) for kernel in earlier.kernels} if earlier else {}
    wishes = {
        name: met.get(name, Wishes()).after(seen.get(name, []), repeated.get(name, []))
        for name in (kernel.name for kernel in virtual.kernels)
    }
    if wishes == met:
        return None
    compiler, line, bitcode = virtual.source.split(b"\n", 2)
    if compiler.decode() != identity.files():
        raise ScalepyError("another version of scalepy built its program; build that again")
    settings, compiled_for = Settings.parse(line.decode()), backend.find(virtual.target)
    assert compiled_for

    def compile(path: Path) -> None:
        compilation = NvidiaCompilation(Module.parse(bitcode), compiled_for, settings)
        specializer = Specializer(compilation)
        image = compilation.ptx(_add_variants(compilation.module, specializer, wishes, earlier))
        hinted = replace(image, code=cache_hints.add(image.code, specializer.hints))
        path.write_bytes(fatbin.pack([hinted], "speed"))

    def assemble(path: Path) -> None:
        text = cached("variants.ptx", [ptx.code], lambda path: path.write_bytes(ptx.file_contents))
        # It warns of bounds that the GPU cannot meet, and the program may have made warnings errors.
        command, _ = backend.assembler(target, settings, text, path)
        done = subprocess.run([*command, "--disable-warnings"], capture_output=True)
        if done.returncode:
            raise ScalepyError(f"ptxas failed: {done.stderr.decode(errors='replace').strip()}")

    key: list[str | bytes] = [virtual.source, virtual.target, tools.llvm().identity]
    key += map(Wishes.spelled, wishes.values())
    (ptx,) = fatbin.unpack(cached("variants.image", key, compile).read_bytes())
    cubin = cached("variants.cubin", [*key, target.name, stamp(backend.tools())], assemble)
    image = cubin_image(ptx, target, cubin.read_bytes())
    elf = Elf(image.code)
    code = {each.name: elf.data[each.offset : each.offset + each.size] for each in elf.sections}
    kernels = tuple(_bar_twins(each, code) for each in image.kernels)
    return replace(image, kernels=kernels, source_id=virtual.source_id)


def _add_variants(
    module: Module, specializer: Specializer, wishes: dict[str, Wishes], earlier: Image | None
) -> dict[str, list[Variant]]:
    room, registers = _MOST_INSTRUCTIONS_COPIED, _registers_in(earlier) if earlier else {}
    share = _MOST_INSTRUCTIONS_OF_RIVALS // max(sum(len(each.contested) for each in wishes.values()), 1)
    variants: dict[str, list[Variant]] = {kernel.name: [] for kernel in module.kernels}
    for kernel in module.kernels:
        for facts in wishes[kernel.name].launches:
            room -= len(kernel.instructions())
            if not facts.mask or room < 0 or not specializer.can_vary(kernel):
                variants[kernel.name].append(Variant(kernel.name, ()))
                break
            is_contested = facts in wishes[kernel.name].contested
            rivalry = Rivalry(share, registers.get((kernel.name, facts), 0)) if is_contested else None
            variants[kernel.name] += specializer.for_launches(kernel, facts, rivalry)
    return variants


def _registers_in(image: Image) -> dict[tuple[str, Facts], int]:
    """Of the first variant for each kernel and kind of launch."""
    counts = registers_in(image.code)
    return {
        (kernel.name, Facts.tested_by(variant.conditions)): counts.get(variant.symbol, 0)
        for kernel in image.kernels
        for variant in reversed(kernel.variants)
    }


def _bar_twins(kernel: Kernel, code: dict[str, bytes]) -> Kernel:
    """Many a recipe changes nothing, and then is not worth a launch. It stays listed, and so hidden."""
    variants = []
    earlier: set[object] = set()
    for variant in kernel.variants:
        if not variant.is_rival:
            earlier.clear()
        shape = tuple(each for each in variant.conditions if each.kind is ConditionKind.SIZED)
        behaviour = code[f".text.{variant.symbol}"], shape
        is_twin = behaviour in earlier and variant.symbol != kernel.name
        variants.append(Variant(variant.symbol, (_NEVER,)) if is_twin else variant)
        earlier.add(behaviour)
    return replace(kernel, variants=tuple(variants))
