"""The back end for OpenCL devices, whose drivers finish its SPIR-V."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scalepy.backends.backend import Backend
from scalepy.toolchain import tools
from scalepy.toolchain.targets import SPIRV_TARGET, Target, presented_capability

if TYPE_CHECKING:
    from scalepy.backends.compilation import Compilation
    from scalepy.inline_ptx.checking.checker import Dialect


class Spirv(Backend):
    name = "spirv"
    targets = (SPIRV_TARGET,)
    suffix = ".spirv"
    # It refuses some programs that the others take.
    is_in_all = False

    def compilation(self) -> type[Compilation]:
        from .stages import SpirvCompilation

        return SpirvCompilation

    def dialect(self, target: Target) -> Dialect:
        from . import ptx_target

        return ptx_target.dialect(target)

    def tools(self) -> list[Path]:
        return [tools.rocm_device_libraries() / "ocml.bc"]

    def installed(self) -> list[str]:
        """None: to list them, a compile would have to start every OpenCL driver."""
        return []

    def covering(self) -> list[str]:
        return [SPIRV_TARGET.name]

    def find(self, name: str) -> Target | None:
        target = super().find(name)
        return target and replace(target, capability=presented_capability())
