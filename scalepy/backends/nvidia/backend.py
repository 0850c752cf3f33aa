"""The back end for NVIDIA GPUs. It compiles PTX, which ptxas assembles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scalepy.backends.backend import Backend
from scalepy.backends.settings import Settings
from scalepy.toolchain import gpus, tools
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import DEFAULT_NVIDIA_TARGET, NVIDIA_TARGETS, RETIRED_CAPABILITIES, Target

if TYPE_CHECKING:
    from scalepy.backends.compilation import Compilation
    from scalepy.formats.fatbin import Image
    from scalepy.formats.launches import Seen
    from scalepy.inline_ptx.checking.checker import Dialect

_PLAIN = [target for target in NVIDIA_TARGETS if not target.is_virtual and not target.suffix]


class Nvidia(Backend):
    name = "nvidia"
    targets = NVIDIA_TARGETS
    suffix = ".ptx"

    def compilation(self) -> type[Compilation]:
        from .stages import NvidiaCompilation

        return NvidiaCompilation

    def dialect(self, target: Target) -> Dialect:
        from scalepy.inline_ptx.checking.checker import Dialect

        return Dialect(target.name, target.capability)

    def tools(self) -> list[Path]:
        found = tools.find_nvidia()
        return [found.ptxas, found.libdevice] if found else []

    def installed(self) -> list[str]:
        return gpus.usable_after_warning(gpus.nvidia_listing())

    def covering(self) -> list[str]:
        """A cubin runs on the later GPUs of its major version."""
        return [target.name for target in _PLAIN if target.capability % 10 == 0 or target == _PLAIN[0]]

    def find(self, name: str) -> Target | None:
        prefix, _, number = name.partition("_")
        if number in map(str, RETIRED_CAPABILITIES):
            name = DEFAULT_NVIDIA_TARGET.replace("sm", prefix)
        return super().find(name)

    def architectures(self) -> Mapping[str, list[str]]:
        ptx = self.covering()[-1].replace("sm_", "compute_")
        return {"all": [*(target.name for target in _PLAIN), ptx], "all-major": [*self.covering(), ptx]}

    def built_from(self, target: Target, architecture: Target) -> Target:
        if target.capability < architecture.capability:
            raise ScalepyError(f"{target.name} is older than {architecture.name}, and cannot run its code")
        if not _can_be_built_from(target, architecture):
            raise ScalepyError(f"{target.name} cannot be built from the code of {architecture.name}")
        if target.is_virtual:
            return target
        name = f"{target.name}f" if architecture.suffix == "f" and not target.suffix else target.name
        return replace(target, name=name, capability=architecture.capability, suffix=architecture.suffix)

    def can_link(self, built: Target, capability: int, target: Target) -> bool:
        """Bitcode serves every later GPU, unless it may use what only one GPU or family has."""
        is_in_family = built.suffix == "f" and bool(target.suffix) and _have_one_major(built, target)
        allowed = not built.suffix or is_in_family or built.architecture == target.architecture
        return allowed and capability <= target.capability

    def linked_from(self, target: Target, capabilities: Sequence[int]) -> Target:
        """sm_103f may come from compute_100f, and sm_90a from plain compute_80."""
        linked = replace(target, capability=max(capabilities))
        if target.suffix and linked.capability != target.capability:
            return replace(linked, suffix="f" if _have_one_major(linked, target) else "")
        return linked

    def with_device_runtime(self, targets: Sequence[Target]) -> list[Target]:
        """PTX cannot be linked with NVIDIA's device runtime, so cubins for all later GPUs stand in."""
        cubins = [target for target in targets if not target.is_virtual]
        for ptx in sorted((each for each in targets if each.is_virtual), key=lambda each: -each.capability):
            later = [
                each for each in _PLAIN if each.name in self.covering() and each.capability > ptx.capability
            ]
            own = self.find(f"sm_{ptx.architecture}")
            assert own
            for cubin in [own] if ptx.suffix else [own, *later]:
                if all(cubin.name != each.name for each in cubins):
                    cubins.append(self.built_from(cubin, ptx))
        return cubins

    def virtual(self, target: Target) -> Target | None:
        return self.find(f"compute_{target.architecture}")

    def assembler(
        self, target: Target, settings: Settings, code: Path, image: Path
    ) -> tuple[list[str], Path]:
        cubin = image.with_suffix(".cubin")
        flags = {
            "-lineinfo": settings.line_info and not settings.has_variables,
            "-g": settings.has_variables,
            "--compile-only": settings.is_relocatable or settings.has_device_runtime,
            "--fmad=false": settings.separate_multiply_add,
            f"-maxrregcount={settings.registers}": settings.registers > 0,
        }
        words = [*(flag for flag, is_wanted in flags.items() if is_wanted), *settings.ptxas_options]
        return [str(tools.nvidia().ptxas), f"-arch={target.name}", *words, str(code), "-o", str(cubin)], cubin

    def linker(self, target: Target, settings: Settings, code: Path) -> tuple[list[str], Path] | None:
        if not settings.has_device_runtime:
            return None
        nvlink, library = tools.nvidia_device_runtime()
        linked = code.with_suffix(".linked.cubin")
        return [str(nvlink), f"--arch={target.name}", str(code), str(library), "-o", str(linked)], linked

    def assembled(self, virtual: Image, target: Target, code: bytes) -> Image:
        from .resources import cubin_image

        return cubin_image(virtual, target, code)

    def specialized(
        self, virtual: Image, target: Target, seen: Seen, repeated: Seen, earlier: Image | None
    ) -> Image | None:
        from .specializing import specialized

        return specialized(self, virtual, target, seen, repeated, earlier)


def _have_one_major(first: Target, second: Target) -> bool:
    return first.capability // 10 == second.capability // 10


def _can_be_built_from(target: Target, architecture: Target) -> bool:
    if target.is_virtual:
        return target.capability == architecture.capability
    if architecture.suffix == "a":
        return target.architecture == architecture.architecture
    return not architecture.suffix or _have_one_major(target, architecture)
