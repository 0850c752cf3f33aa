"""The tables of GPU targets. `scalepy.backends.registry` finds one by its name."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace

from . import abi
from .errors import ScalepyError


@dataclass(frozen=True)
class Target:
    """One image to build."""

    name: str
    # The name of the back end that builds it.
    backend: str
    # What the source is compiled for: `__CUDA_ARCH__ / 10`, and the `a` or `f` of sm_90a or sm_100f.
    capability: int
    suffix: str = ""
    # The image is not machine code, and the GPU's driver finishes it.
    is_virtual: bool = False
    wave_size: int = 32
    features: tuple[str, ...] = ()
    # The most bytes of `__shared__` variables in a kernel. None where only the assembler knows.
    static_shared_limit: int | None = None
    # The number by which ROCm's device libraries know an AMD GPU.
    isa_version: int = 0
    # Of a generic target: the GPUs that run its code.
    serves: tuple[str, ...] = ()
    emulated: bool = False

    @property
    def architecture(self) -> str:
        """What the source is compiled for, without a prefix: `86`, `90a`."""
        return f"{self.capability}{self.suffix}"


DEFAULT_NVIDIA_TARGET = "sm_75"
DEFAULT_EMULATED_TARGET = "gfx1100"
# The PTX version of CUDA 13.0, as LLVM names it.
PTX_FEATURE = "+ptx90"
# How the macros begin that tell a source its target. No header of ours reads one, so all share the prelude.
TARGET_MACRO_PREFIX = "__SCALEPY_TARGET_"

# Names, wave size, kilobytes of shared memory, and features:
#   mfma, wmma           the matrix instructions of CDNA and of RDNA
#   mfma2 to 4, wmma2    what their later generations add and change
#   xf32                 MFMA takes tf32
#   dot_products         of the halves, bytes or nibbles in two registers
#   row_permutes         DPP can flip any bits of a lane's number within 16 lanes, and permlanex16 the next
#   unified_registers    vector and accumulation registers come from one file
#   large_register_file  half as large again as the others of its generation
_AMD = (
    ("gfx900 gfx902 gfx904 gfx909 gfx90c", 64, 64, ""),
    ("gfx906", 64, 64, "dot_products"),
    ("gfx908", 64, 64, "dot_products mfma"),
    ("gfx90a", 64, 64, "dot_products mfma mfma2 unified_registers"),
    ("gfx942", 64, 64, "dot_products mfma mfma2 mfma3 xf32 unified_registers"),
    ("gfx950", 64, 160, "dot_products mfma mfma2 mfma3 mfma4 unified_registers"),
    ("gfx1010 gfx1013", 32, 64, "row_permutes"),
    ("gfx1011 gfx1012", 32, 64, "dot_products row_permutes"),
    ("gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036", 32, 64, "dot_products row_permutes"),
    ("gfx1102 gfx1103 gfx1150 gfx1152 gfx1153", 32, 64, "dot_products row_permutes wmma"),
    ("gfx1100 gfx1101 gfx1151", 32, 64, "dot_products row_permutes wmma large_register_file"),
    ("gfx1200 gfx1201", 32, 64, "dot_products row_permutes wmma wmma2 large_register_file"),
)
# Those that are part of a processor.
BUILT_IN_GPUS = (
    *("gfx902", "gfx909", "gfx90c", "gfx1013", "gfx1033", "gfx1035", "gfx1036"),
    *("gfx1103", "gfx1150", "gfx1151", "gfx1152", "gfx1153"),
)
_EMULATED = ("gfx906", "gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1036", "gfx1100", "gfx1201")
# ROCm gives each other generic target the number of its first GPU.
_GENERIC_ISA_VERSIONS = {"gfx11-generic": 11003}

# ptxas 13 builds for none of these. Old makefiles name them, and get the oldest target that it has.
RETIRED_CAPABILITIES = (10, 11, 12, 13, 20, 21, 30, 32, 35, 37, 50, 52, 53, 60, 61, 62, 70, 72)


def _isa_version(name: str) -> int:
    major, minor, stepping = name[3:-2], name[-2], name[-1]
    return int(major) * 1000 + int(minor, 16) * 100 + int(stepping, 16)


def _amd_gpu(name: str, wave_size: int, shared_kilobytes: int, features: str) -> Target:
    return Target(
        name,
        "amd",
        abi.constant("default_capability"),
        wave_size=wave_size,
        features=tuple(features.split()),
        static_shared_limit=shared_kilobytes << 10,
        isa_version=_isa_version(name),
        emulated=name in _EMULATED,
    )


def _amd_family(name: str, *members: str) -> Target:
    """It has what all of its GPUs have."""
    gpus = [gpu for gpu in AMD_GPUS if gpu.name in members]
    return replace(
        gpus[0],
        name=name,
        features=tuple(each for each in gpus[0].features if all(each in gpu.features for gpu in gpus)),
        static_shared_limit=min(gpu.static_shared_limit or 0 for gpu in gpus),
        isa_version=_GENERIC_ISA_VERSIONS.get(name, gpus[0].isa_version),
        serves=members,
        emulated=False,
    )


def _nvidia(prefix: str, capability: int, suffix: str) -> Target:
    return Target(
        f"{prefix}_{capability}{suffix}",
        "nvidia",
        capability,
        suffix,
        is_virtual=prefix == "compute",
        static_shared_limit=None if suffix else 48 << 10,
    )


AMD_GPUS = tuple(
    sorted(
        (_amd_gpu(name, *row[1:]) for row in _AMD for name in row[0].split()),
        key=lambda gpu: gpu.isa_version,
    )
)
AMD_TARGETS = (*AMD_GPUS, *(_amd_family(*row) for row in abi.rows("amd_families")))
NVIDIA_TARGETS = tuple(
    _nvidia(prefix, capability, suffix)
    for prefix in ("sm", "compute")
    for capability, suffixes in abi.rows("nvidia_gpus")
    for suffix in ("", *suffixes)
)
SPIRV_TARGET = Target("spirv", "spirv", abi.constant("default_capability"), static_shared_limit=48 << 10)
EMULATED_TARGETS = tuple(target for target in AMD_GPUS if target.emulated)


def with_specific_features(names: Iterable[str], source: str) -> list[str]:
    """The targets for a source that may have code for sm_90a or the like.

    That runs on the same GPUs as sm_90, but its PTX on no later ones.
    """
    chosen = set(names)
    for capability, _ in abi.rows("nvidia_gpus"):
        if f"sm_{capability}" in chosen and f"__CUDA_ARCH_FEAT_SM{capability}_ALL" in source:
            chosen = chosen - {f"sm_{capability}"} | {f"sm_{capability}a", f"compute_{capability}"}
    return sorted(chosen)


def capability_setting() -> str:
    """The user's choice of `presented_capability`, spelled like 7.5. Empty if there is none."""
    setting = os.environ.get("SCALEPY_COMPUTE_CAPABILITY", "")
    if not setting:
        return ""
    allowed = [".".join(str(capability)) for capability, *_ in abi.rows("capabilities")]
    if (dotted := ".".join(setting.replace(".", ""))) not in allowed:
        raise ScalepyError(f"SCALEPY_COMPUTE_CAPABILITY is '{setting}'; choose one of {', '.join(allowed)}")
    return dotted


def presented_capability() -> int:
    """The compute capability that other GPUs than NVIDIA's present."""
    return int(capability_setting().replace(".", "") or abi.constant("default_capability"))
