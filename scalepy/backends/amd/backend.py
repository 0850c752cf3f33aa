"""The back end for AMD GPUs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scalepy.backends.backend import Backend, target_macro
from scalepy.toolchain import gpus, tools
from scalepy.toolchain.targets import AMD_TARGETS, Target, presented_capability

if TYPE_CHECKING:
    from scalepy.backends.compilation import Compilation
    from scalepy.formats.fatbin import Image
    from scalepy.inline_ptx.checking.checker import Dialect

# Those that decide which builtins a source can call.
_FEATURES_WITH_MACROS = ("mfma", "wmma")


class Amd(Backend):
    name = "amd"
    targets = AMD_TARGETS
    suffix = ".hsaco"

    def compilation(self) -> type[Compilation]:
        from .stages import AmdCompilation

        return AmdCompilation

    def probed_compilation(self, purpose: str) -> type[Compilation]:
        from .probed import CheckedCompilation, DebuggedCompilation

        return DebuggedCompilation if purpose == "debug" else CheckedCompilation

    def dialect(self, target: Target) -> Dialect:
        from . import ptx_target

        return ptx_target.dialect(target)

    def tools(self) -> list[Path]:
        return [tools.llvm().lld, *sorted(tools.rocm_device_libraries().glob("o*l.bc"))]

    def installed(self) -> list[str]:
        return gpus.usable_after_warning(gpus.native_amd_listing())

    def covering(self) -> list[str]:
        served = {name for target in self.targets for name in target.serves}
        return [target.name for target in self.targets if target.name not in served]

    def find(self, name: str) -> Target | None:
        target = super().find(name)
        capability = presented_capability()
        # Sources ask for sm_90a before they use wgmma.
        return target and replace(target, capability=capability, suffix="a" if capability == 90 else "")

    def macros(self, target: Target) -> dict[str, str]:
        first_gpu = target.serves[0] if target.serves else target.name
        values = {
            "name": f'"{target.name}"',
            "gfx": first_gpu.replace("gfx", "0x"),
            "wave_size": str(target.wave_size),
            **{f"has_{each}": "1" for each in _FEATURES_WITH_MACROS if each in target.features},
        }
        return super().macros(target) | {target_macro(subject): value for subject, value in values.items()}

    def register_pressure(self, image: Image) -> Mapping[str, list[str]]:
        from . import resources

        target, records = self.find(image.target), resources.kernel_records(image.code)
        return {name: resources.pressure(record, target) for name, record in records.items() if target}

    def disassemble(self, image: Image) -> Mapping[str, Iterable[tuple[int, str]]]:
        from scalepy.formats.elf import Elf
        from scalepy.ir.disassembler import disassemble

        from .llvm_target import TRIPLE

        functions = Elf(image.code).functions()
        return {name: disassemble("AMDGPU", TRIPLE, image.target, code) for name, code in functions.items()}
