"""Builds an image again, with variants for the launches that a run of its program made.

Later runs load the result in place of their own image. The work ends when the program does, so each step is
kept in the cache.
"""

import functools
import operator
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scalepy.backends.backend import Backend
from scalepy.backends.settings import Settings
from scalepy.formats import fatbin
from scalepy.formats.fatbin import Image, Kernel, Variant
from scalepy.formats.launches import ARGUMENTS, GRID, Facts, Seen
from scalepy.ir import Module
from scalepy.toolchain import identity, tools
from scalepy.toolchain.cache import cached, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from .resources import cubin_image
from .stages import NvidiaCompilation
from .variants import Specializer, block_of

# Launches that keep changing get ever more general variants, and in the end no more.
_MOST_FOR_A_SHAPE, _MOST_FOR_A_BLOCK, _MOST_FOR_A_KERNEL = 2, 8, 24
_MOST_INSTRUCTIONS_COPIED = 100_000


def specialized(
    backend: Backend, virtual: Image, target: Target, seen: Seen, earlier: Sequence[Kernel]
) -> Image | None:
    known = {kernel.name: _facts_of(kernel) for kernel in earlier}
    wanted = {
        kernel.name: _merged(known.get(kernel.name, []), seen.get(kernel.name, []))
        for kernel in virtual.kernels
    }
    if wanted == known:
        return None
    compiler, line, bitcode = virtual.source.split(b"\n", 2)
    if compiler.decode() != identity.files():
        raise ScalepyError("another version of scalepy built its program; build that again")
    settings, compiled_for = Settings.parse(line.decode()), backend.find(virtual.target)
    assert compiled_for

    def compile(path: Path) -> None:
        compilation = NvidiaCompilation(Module.parse(bitcode), compiled_for, settings)
        path.write_bytes(fatbin.pack([compilation.ptx(_add_variants(compilation, wanted))], "speed"))

    def assemble(path: Path) -> None:
        text = cached("variants.ptx", [ptx.code], lambda path: path.write_bytes(ptx.file_contents))
        done = subprocess.run(backend.assembler(target, settings, text, path)[0], capture_output=True)
        if done.returncode:
            raise ScalepyError(f"ptxas failed: {done.stderr.decode(errors='replace').strip()}")

    key: list[str | bytes] = [virtual.source, virtual.target, tools.llvm().identity]
    key += map(_spelled, wanted.values())
    (ptx,) = fatbin.unpack(cached("variants.image", key, compile).read_bytes())
    cubin = cached("variants.cubin", [*key, target.name, stamp(backend.tools())], assemble)
    return replace(cubin_image(ptx, target, cubin.read_bytes()), source_id=virtual.source_id)


def _add_variants(compilation: NvidiaCompilation, wanted: Seen) -> dict[str, list[Variant]]:
    module = compilation.module
    specializer = Specializer(module, compilation.optimizer, compilation.behaviour)
    room = _MOST_INSTRUCTIONS_COPIED
    variants: dict[str, list[Variant]] = {kernel.name: [] for kernel in module.kernels}
    for kernel in module.kernels:
        for facts in wanted[kernel.name]:
            room -= len(kernel.instructions())
            if not facts.mask or room < 0 or not specializer.can_vary(kernel):
                variants[kernel.name].append(Variant(kernel.name, ()))
                break
            variants[kernel.name] += specializer.for_launches(kernel, facts)
    return variants


def _facts_of(kernel: Kernel) -> list[Facts]:
    return list(dict.fromkeys(Facts.tested_by(variant.conditions) for variant in kernel.variants))


def _merged(known: list[Facts], seen: list[Facts]) -> list[Facts]:
    """It ends with no facts at all if the kernel is to be watched no longer."""
    wanted = list(known)
    for facts in seen:
        if any(facts & each == each for each in known):  # Another run has asked for it meanwhile.
            continue
        same_block = [each for each in known if block_of(each) == block_of(facts)]
        same_shape = [each for each in same_block if _shape_of(each) & facts == _shape_of(each)]
        if len(same_shape) >= _MOST_FOR_A_SHAPE:
            wanted.append(functools.reduce(operator.and_, same_shape, facts))
        elif len(same_block) >= _MOST_FOR_A_BLOCK:
            wanted.append(functools.reduce(operator.and_, same_block, facts))
        else:
            wanted.append(facts)
    wanted = list(dict.fromkeys(wanted))
    return wanted if len(wanted) < _MOST_FOR_A_KERNEL else [*wanted[:_MOST_FOR_A_KERNEL], Facts()]


def _spelled(wanted: list[Facts]) -> str:
    return " ".join(f"{each.mask:x}:{each.bits:x}" for each in wanted)


def _shape_of(facts: Facts) -> Facts:
    shape = Facts.that(GRID, 8 * (ARGUMENTS - GRID), 0).mask
    return Facts(facts.mask & shape, facts.bits & shape)
