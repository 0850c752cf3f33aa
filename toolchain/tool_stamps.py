"""Stamps the tools from elsewhere that shape device code."""

from collections.abc import Sequence

from . import tools
from .cache import digest, stamp
from .targets import Target


def for_targets(targets: Sequence[Target]) -> str:
    files = []
    if any(target.is_amd for target in targets):
        files += [tools.llvm().lld, *sorted(tools.rocm_device_libraries().glob("o*l.bc"))]
    if not all(target.is_amd for target in targets) and (nvidia := tools.find_nvidia()):
        files += [nvidia.ptxas, nvidia.libdevice]
    return digest(tools.llvm().identity, stamp(files), *map(repr, targets))
