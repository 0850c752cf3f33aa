"""The one table of GPU targets."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from enum import Enum

from .errors import ScalepyError


class Code(Enum):
    """The form of device code that a target stands for."""

    CUBIN = 1
    PTX = 2
    AMD = 3


@dataclass(frozen=True)
class Target:
    """One image to build."""

    name: str
    code: Code
    # What the source is compiled for: `__CUDA_ARCH__ / 10`, and the `a` or `f` of sm_90a or sm_100f.
    capability: int
    suffix: str = ""
    wave_size: int = 32
    # The number by which ROCm's device libraries know an AMD GPU.
    isa_version: int = 0
    emulated: bool = False

    @property
    def is_amd(self) -> bool:
        return self.code is Code.AMD

    @property
    def architecture(self) -> str:
        """What the source is compiled for, without a prefix: `86`, `90a`."""
        return f"{self.capability}{self.suffix}"

    @property
    def static_shared_limit(self) -> int | None:
        """The most bytes of `__shared__` variables in a kernel. None where only ptxas knows."""
        if self.is_amd:
            return _AMD_SHARED_KILOBYTES.get(self.name, 64) << 10
        return None if self.suffix else 48 << 10


AMD_CAPABILITY = 86
DEFAULT_NVIDIA_TARGET = "sm_75"
DEFAULT_EMULATED_TARGET = "gfx1100"
# The PTX version of CUDA 13.0, as LLVM names it.
PTX_FEATURE = "+ptx90"

# Name, wave size, and whether the emulator runs it.
_AMD = (
    ("gfx900", 64, False),
    ("gfx906", 64, False),
    ("gfx908", 64, False),
    ("gfx90a", 64, True),
    ("gfx942", 64, True),
    ("gfx950", 64, False),
    ("gfx1010", 32, False),
    ("gfx1030", 32, True),
    ("gfx1100", 32, True),
    ("gfx1101", 32, False),
    ("gfx1102", 32, False),
    ("gfx1103", 32, False),
    ("gfx1150", 32, False),
    ("gfx1151", 32, False),
    ("gfx1200", 32, False),
    ("gfx1201", 32, True),
)
_AMD_SHARED_KILOBYTES = {"gfx950": 160}

# Compute capability, and the suffixes that it takes.
_NVIDIA = (
    (75, ""),
    (80, ""),
    (86, ""),
    (87, ""),
    (88, ""),
    (89, ""),
    (90, "a"),
    (100, "af"),
    (103, "af"),
    (110, "af"),
    (120, "af"),
    (121, "af"),
)

# ptxas 13 builds for none of these. Old makefiles name them, and get the oldest target that it has.
RETIRED_CAPABILITIES = (10, 11, 12, 13, 20, 21, 30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72)


def _isa_version(name: str) -> int:
    major, minor, stepping = name[3:-2], name[-2], name[-1]
    return int(major) * 1000 + int(minor, 16) * 100 + int(stepping, 16)


AMD_TARGETS = tuple(
    Target(name, Code.AMD, AMD_CAPABILITY, "", wave_size, _isa_version(name), emulated)
    for name, wave_size, emulated in _AMD
)
NVIDIA_TARGETS = tuple(
    Target(f"{prefix}_{capability}{suffix}", code, capability, suffix)
    for prefix, code in (("sm", Code.CUBIN), ("compute", Code.PTX))
    for capability, suffixes in _NVIDIA
    for suffix in ("", *suffixes)
)
EMULATED_TARGETS = tuple(target for target in AMD_TARGETS if target.emulated)
_BY_NAME = {target.name: target for target in AMD_TARGETS + NVIDIA_TARGETS}


def capability_setting() -> str:
    """The user's choice of what AMD GPUs present, spelled like 7.5. Empty if there is none."""
    setting = os.environ.get("SCALEPY_COMPUTE_CAPABILITY", "")
    if not setting:
        return ""
    allowed = ("60", "61", "70", "75", "80", "86", "89")
    if setting.replace(".", "") not in allowed:
        choices = ", ".join(f"{digits[0]}.{digits[1]}" for digits in allowed)
        raise ScalepyError(f"SCALEPY_COMPUTE_CAPABILITY is '{setting}'; choose one of {choices}")
    return ".".join(setting.replace(".", ""))


def amd_capability() -> int:
    """The compute capability that AMD GPUs present."""
    return int(capability_setting().replace(".", "") or AMD_CAPABILITY)


def is_retired(name: str) -> bool:
    prefix, _, number = name.partition("_")
    return prefix in ("sm", "compute") and number in map(str, RETIRED_CAPABILITIES)


def find_target(name: str) -> Target:
    if is_retired(name):
        name = DEFAULT_NVIDIA_TARGET.replace("sm", name.partition("_")[0])
    target = _BY_NAME.get(name)
    if target is None:
        known = ", ".join(target.name for target in _BY_NAME.values() if target.code is not Code.PTX)
        raise ScalepyError(f"unknown target '{name}'; the targets are {known}")
    if target.is_amd:
        return replace(target, capability=amd_capability())
    return target


def parse_targets(names: str) -> tuple[Target, ...]:
    """The targets of a list such as `sm_90,gfx1100`, in order and without repeats."""
    found = tuple(dict.fromkeys(map(find_target, names.replace(",", " ").replace(";", " ").split())))
    if not found:
        raise ScalepyError("the list of targets is empty")
    return found
