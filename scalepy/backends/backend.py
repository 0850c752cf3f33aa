"""What the driver asks of a back end. Planning uses all of it, so only `compilation` may load LLVM."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import TARGET_MACRO_PREFIX, Target

from .settings import Settings

if TYPE_CHECKING:
    from scalepy.formats.fatbin import Image
    from scalepy.formats.launches import Seen
    from scalepy.inline_ptx.checking.checker import Dialect

    from .compilation import Compilation


class Backend(ABC):
    """Builds the images of one kind of GPU."""

    # Its targets have this as their `backend`. In a list of targets it stands for `covering`.
    name: str
    targets: Sequence[Target]
    # Of the file that holds the code which a compilation gives.
    suffix: str
    # Whether `all` in a list of targets includes it.
    is_in_all = True

    @abstractmethod
    def compilation(self) -> type[Compilation]:
        """The class that has its stages."""

    @abstractmethod
    def dialect(self, target: Target) -> Dialect:
        """How PTX is judged for a target, and lowered if it must be."""

    @abstractmethod
    def tools(self) -> list[Path]:
        """The files from elsewhere that shape its images, besides LLVM. They are part of every cache key."""

    @abstractmethod
    def installed(self) -> list[str]:
        """The targets of this machine's GPUs. One that can't be used is left out, with a warning."""

    @abstractmethod
    def covering(self) -> list[str]:
        """The fewest targets whose machine code runs on all of its GPUs."""

    def find(self, name: str) -> Target | None:
        return next((target for target in self.targets if target.name == name), None)

    def macros(self, target: Target) -> dict[str, str]:
        """What device code is told of its target, besides `__CUDA_ARCH__`."""
        return {target_macro(self.name): "1"}

    # The rest has defaults for a back end whose targets all read the same source, and need no other program.

    def architectures(self) -> Mapping[str, list[str]]:
        """The values of -arch that stand for several targets."""
        return {}

    def built_from(self, target: Target, architecture: Target) -> Target:
        """The target as `-gencode arch=ARCHITECTURE,code=TARGET` builds it."""
        return target

    def can_link(self, built: Target, capability: int, target: Target) -> bool:
        """Whether bitcode that was built for one of its targets, at a capability, can serve another."""
        return True

    def linked_from(self, target: Target, capabilities: Sequence[int]) -> Target:
        """The target as a device link builds it, from bitcode of these capabilities."""
        return replace(target, capability=min(capabilities))

    def with_device_runtime(self, targets: Sequence[Target]) -> list[Target]:
        """What a device link builds for these targets, if the code uses the runtime API."""
        return list(targets)

    def virtual(self, target: Target) -> Target | None:
        """The target that is compiled in its place, and that `assembler` then finishes, if there is one."""
        return None

    def assembler(
        self, target: Target, settings: Settings, code: Path, image: Path
    ) -> tuple[list[str], Path]:
        """The command that finishes the virtual target's code, and the file beside `image` that it writes."""
        raise NotImplementedError

    def linker(self, target: Target, settings: Settings, code: Path) -> tuple[list[str], Path] | None:
        """Likewise a command that must follow that one, if there is one."""
        return None

    def assembled(self, virtual: Image, target: Target, code: bytes) -> Image:
        """The image of what that command wrote."""
        raise NotImplementedError

    def probed_compilation(self, purpose: str) -> type[Compilation]:
        """One that adds the emulator's probes, to check the code or to debug it."""
        raise ScalepyError(f"the emulator has none of the GPUs of the back end '{self.name}'")

    def specialized(
        self, virtual: Image, target: Target, seen: Seen, repeated: Seen, earlier: Image | None
    ) -> Image | None:
        """From an image's source, one with variants for these launches and the earlier result's.

        None if that has them all.
        """
        raise NotImplementedError

    def register_pressure(self, image: Image) -> Mapping[str, list[str]]:
        """For each kernel, what the image says of its spills and occupancy."""
        return {}

    def disassemble(self, image: Image) -> Mapping[str, Iterable[tuple[int, str]]]:
        """For each function, the offset and text of its instructions."""
        raise ScalepyError(f"only its vendor's tools can read the code for {image.target}")


def target_macro(subject: str) -> str:
    return f"{TARGET_MACRO_PREFIX}{subject.upper()}__"
