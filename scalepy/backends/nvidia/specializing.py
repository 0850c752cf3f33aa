"""Builds an image again, with variants for the launches that a run of its program made.

Later runs load the result in place of their own image. The work ends when the program does, so each step is
kept in the cache.
"""

import functools
import itertools
import operator
import subprocess
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scalepy.backends.backend import Backend
from scalepy.backends.settings import Settings
from scalepy.formats import fatbin
from scalepy.formats.elf import Elf
from scalepy.formats.fatbin import ConditionKind, Image, Kernel, Variant
from scalepy.formats.launches import ARGUMENTS, GRID, Facts, Seen
from scalepy.ir import Module
from scalepy.toolchain import identity, tools
from scalepy.toolchain.cache import cached, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from . import cache_hints
from .resources import cubin_image
from .stages import NvidiaCompilation
from .variants import Rivalry, Specializer, block_of

# Launches that keep changing get ever more general variants, and in the end no more.
_MOST_FOR_A_SHAPE, _MOST_FOR_A_BLOCK, _MOST_FOR_A_KERNEL = 2, 8, 24
_MOST_INSTRUCTIONS_COPIED, _MOST_INSTRUCTIONS_OF_RIVALS = 100_000, 80_000


def specialized(
    backend: Backend, virtual: Image, target: Target, seen: Seen, repeated: Seen, earlier: Sequence[Kernel]
) -> Image | None:
    known = {kernel.name: _facts_of(kernel) for kernel in earlier}
    wanted = {
        kernel.name: _merged(known.get(kernel.name, []), seen.get(kernel.name, []))
        for kernel in virtual.kernels
    }
    rivalled = {kernel.name: _rivalled_in(kernel) for kernel in earlier}
    contested = {
        name: _contested(own, rivalled.get(name, []), repeated.get(name, [])) for name, own in wanted.items()
    }
    registers = {kernel.name: kernel.registers for kernel in earlier}
    if (wanted, contested) == (known, rivalled):
        return None
    compiler, line, bitcode = virtual.source.split(b"\n", 2)
    if compiler.decode() != identity.files():
        raise ScalepyError("another version of scalepy built its program; build that again")
    settings, compiled_for = Settings.parse(line.decode()), backend.find(virtual.target)
    assert compiled_for

    def compile(path: Path) -> None:
        compilation = NvidiaCompilation(Module.parse(bitcode), compiled_for, settings)
        specializer = Specializer(compilation.module, compilation.optimizer, compilation.behaviour, compiled_for)
        image = compilation.ptx(_add_variants(compilation.module, specializer, wanted, contested, registers))
        path.write_bytes(fatbin.pack([replace(image, code=cache_hints.add(image.code, specializer.hints))], "speed"))

    def assemble(path: Path) -> None:
        text = cached("variants.ptx", [ptx.code], lambda path: path.write_bytes(ptx.file_contents))
        # It warns of bounds that the GPU cannot meet, and the program may have made warnings errors.
        command, _ = backend.assembler(target, settings, text, path)
        done = subprocess.run([*command, "--disable-warnings"], capture_output=True)
        if done.returncode:
            raise ScalepyError(f"ptxas failed: {done.stderr.decode(errors='replace').strip()}")

    key: list[str | bytes] = [virtual.source, virtual.target, tools.llvm().identity]
    key += map(_spelled, [*wanted.values(), *contested.values()])
    (ptx,) = fatbin.unpack(cached("variants.image", key, compile).read_bytes())
    cubin = cached("variants.cubin", [*key, target.name, stamp(backend.tools())], assemble)
    image = cubin_image(ptx, target, cubin.read_bytes())
    kernels = tuple(_without_twins(each, Elf(image.code)) for each in image.kernels)
    return replace(image, kernels=kernels, source_id=virtual.source_id)


def _add_variants(
    module: Module, specializer: Specializer, wanted: Seen, contested: Seen, registers: dict[str, int]
) -> dict[str, list[Variant]]:
    room = _MOST_INSTRUCTIONS_COPIED
    share = _MOST_INSTRUCTIONS_OF_RIVALS // max(sum(map(len, contested.values())), 1)
    variants: dict[str, list[Variant]] = {kernel.name: [] for kernel in module.kernels}
    for kernel in module.kernels:
        for facts in wanted[kernel.name]:
            room -= len(kernel.instructions())
            if not facts.mask or room < 0 or not specializer.can_vary(kernel):
                variants[kernel.name].append(Variant(kernel.name, ()))
                break
            rivalry = Rivalry(share, registers.get(kernel.name, 0)) if facts in contested[kernel.name] else None
            variants[kernel.name] += specializer.for_launches(kernel, facts, rivalry)
    return variants


def _without_twins(kernel: Kernel, cubin: Elf) -> Kernel:
    """Many a recipe changes nothing, and then is not worth a launch."""
    kept, earlier = [], set()
    for variant in kernel.variants:
        shape = tuple(each for each in variant.conditions if each.kind is ConditionKind.SIZED)
        if not variant.is_rival:
            earlier = set()
        if (code := (cubin.contents(f".text.{variant.symbol}"), shape)) not in earlier or variant.symbol == kernel.name:
            kept.append(variant)
        earlier.add(code)
    return replace(kernel, variants=tuple(kept))


def _contested(wanted: list[Facts], rivalled: list[Facts], repeated: list[Facts]) -> list[Facts]:
    """A launch runs the first variant that fits it."""
    running = [next((each for each in wanted if facts.implies(each)), None) for facts in repeated]
    return [each for each in wanted if each.mask and (each in rivalled or each in running)]


def _facts_of(kernel: Kernel) -> list[Facts]:
    return list(dict.fromkeys(Facts.tested_by(each.conditions) for each in kernel.variants if not each.is_rival))


def _rivalled_in(kernel: Kernel) -> list[Facts]:
    leaders = (each for each, later in itertools.pairwise(kernel.variants) if later.is_rival and not each.is_rival)
    return list(dict.fromkeys(Facts.tested_by(each.conditions) for each in leaders))


def _merged(known: list[Facts], seen: list[Facts]) -> list[Facts]:
    """It ends with no facts at all if the kernel is to be watched no longer."""
    wanted = list(known)
    for facts in seen:
        if any(map(facts.implies, known)):  # Another run has asked for it meanwhile.
            continue
        same_block = [each for each in known if block_of(each) == block_of(facts)]
        same_shape = [each for each in same_block if facts.implies(_shape_of(each))]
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
