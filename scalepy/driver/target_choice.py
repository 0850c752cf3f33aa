"""Decides which images to build."""

import os
import re
from dataclasses import replace
from pathlib import Path

from scalepy.toolchain import gpus, toolkit
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import (
    DEFAULT_NVIDIA_TARGET,
    NVIDIA_TARGETS,
    Code,
    Target,
    find_target,
    parse_targets,
)

from .options import Options

_GENCODE_PART = re.compile(r'(arch|code)=(\[[^]]*\]|\\?"[^"]*"|[^,]*),?')


def choose_targets(options: Options, root: Path) -> tuple[Target, ...]:
    """A target list overrides whatever -arch and -gencode ask for."""
    listed = ",".join(options.values("targets")) or os.environ.get("SCALEPY_TARGETS")
    if listed := listed or toolkit.listed_targets(root):
        return _with_newest_ptx(parse_targets(listed))
    found = [target for value in options.values("generate-code") for target in _gencode(value)]
    architecture, codes = options.value("gpu-architecture"), options.values("gpu-code")
    if codes:
        found += _combine(architecture or codes[0], codes)
    elif architecture or not found:
        found += _with_ptx(_architecture(architecture or DEFAULT_NVIDIA_TARGET), options, architecture)
    # Of two cubins for one GPU, NVIDIA's driver takes the first.
    first: dict[str, Target] = {}
    for target in found:
        first.setdefault(target.name, target)
    return tuple(first.values())


def ptx_target(target: Target) -> Target:
    """The PTX from which an NVIDIA target is assembled."""
    return find_target(f"compute_{target.architecture}")


def _with_newest_ptx(targets: tuple[Target, ...]) -> tuple[Target, ...]:
    """With PTX, the program also runs on NVIDIA GPUs newer than any that it names."""
    nvidia = [target for target in targets if not target.is_amd]
    newest = [ptx_target(max(nvidia, key=lambda target: target.capability))] if nvidia else []
    return tuple(dict.fromkeys([*targets, *newest]))


def _with_ptx(targets: tuple[Target, ...], options: Options, architecture: str) -> tuple[Target, ...]:
    """What -arch stands for when there is no -code."""
    if architecture == "all":
        return (*targets, ptx_target([each for each in targets if each.capability % 10 == 0][-1]))
    # The PTX of sm_90a runs on no other GPU, so the source is compiled as plain compute_90 too.
    plain = [replace(each, suffix="") for each in targets if each.suffix and not options.has("ptx", "cubin")]
    return (*_with_newest_ptx(targets), *map(ptx_target, plain))


def _architecture(name: str) -> tuple[Target, ...]:
    if name == "native":
        return parse_targets(",".join(gpus.nvidia_gpus() + gpus.amd_gpus()) or DEFAULT_NVIDIA_TARGET)
    if name not in ("all", "all-major"):
        return parse_targets(name.replace("lto_", "sm_"))
    plain = [target for target in NVIDIA_TARGETS if target.code is Code.CUBIN and not target.suffix]
    return tuple(
        target for target in plain if name == "all" or target.capability % 10 == 0 or target == plain[0]
    )


def _gencode(specification: str) -> list[Target]:
    parts = dict(_GENCODE_PART.findall(specification))
    if len(parts) != 2 or _GENCODE_PART.sub("", specification).strip('"'):
        raise ScalepyError(f"-gencode takes arch=compute_NN,code=sm_NN, not '{specification}'")
    return _combine(parts["arch"], [parts["code"]])


def _combine(architecture: str, codes: list[str]) -> list[Target]:
    """Each code, built from the source as it reads for the architecture."""
    seen = find_target(architecture.strip('"'))
    targets = parse_targets(re.sub(r'[][\\"]', "", ",".join(codes)).replace("lto_", "sm_"))
    combined = []
    for target in targets:
        if not target.is_amd and not seen.is_amd:
            if target.capability < seen.capability:
                raise ScalepyError(f"{target.name} is older than {architecture}, and cannot run its code")
            if not _can_be_built_from(target, seen):
                raise ScalepyError(f"{target.name} cannot be built from the code of {architecture}")
            if target.code is Code.CUBIN:
                name = target.name + "f" * (seen.suffix == "f" and not target.suffix)
                target = replace(target, name=name, capability=seen.capability, suffix=seen.suffix)
        combined.append(target)
    return combined


def _can_be_built_from(target: Target, seen: Target) -> bool:
    if target.code is Code.PTX:
        return target.capability == seen.capability
    if seen.suffix == "a":
        return target.architecture == seen.architecture
    return not seen.suffix or target.capability // 10 == seen.capability // 10
