"""The list of back ends, and their targets by name. Nothing else names a back end."""

import importlib
from collections.abc import Sequence

from scalepy.toolchain import tools
from scalepy.toolchain.cache import digest, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from .amd.backend import Amd
from .backend import Backend
from .nvidia.backend import Nvidia
from .spirv.backend import Spirv

BACKENDS: dict[str, Backend] = {backend.name: backend for backend in (Nvidia(), Amd(), Spirv())}


def backend_of(target: Target) -> Backend:
    return BACKENDS[target.backend]


def compiled_as(target: Target) -> Target:
    """The target of the compilation that leads to its image."""
    return backend_of(target).virtual(target) or target


def _find(name: str) -> Target | None:
    return next(filter(None, (backend.find(name) for backend in BACKENDS.values())), None)


def find_target(name: str) -> Target:
    if target := _find(name):
        return target
    known = [each.name for backend in BACKENDS.values() for each in backend.targets if not each.is_virtual]
    raise ScalepyError(f"unknown target '{name}'; the targets are {', '.join(known)}")


def parse_targets(names: str) -> tuple[Target, ...]:
    """The targets of a list such as `sm_90,gfx1100` or `amd`, in order and without repeats."""
    words = names.replace(",", " ").replace(";", " ").split()
    if not words:
        raise ScalepyError("the list of targets is empty")
    return tuple(dict.fromkeys(find_target(name) for word in words for name in _members(word)))


def _members(word: str) -> list[str]:
    if word == "all":
        return [name for backend in BACKENDS.values() if backend.is_in_all for name in backend.covering()]
    if word != "native":
        return BACKENDS[word].covering() if word in BACKENDS else [word]
    if names := installed():
        return names
    raise ScalepyError("'native' stands for this machine's GPUs, and none can be used; name the targets")


def installed() -> list[str]:
    """The names of those of this machine's GPUs that can be built for."""
    return list(dict.fromkeys(name for backend in BACKENDS.values() for name in backend.installed()))


def stamp_tools(targets: Sequence[Target]) -> str:
    """For a cache key: it changes with the targets, and with the tools that build them."""
    files = [file for backend in dict.fromkeys(map(backend_of, targets)) for file in backend.tools()]
    return digest(tools.llvm().identity, stamp(files), *map(repr, targets))


def all_passes() -> list[str]:
    """Their names. This imports them all."""
    import pkgutil

    from scalepy.ir import dumps

    for package in ("scalepy.passes", "scalepy.backends"):
        for found in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
            importlib.import_module(found.name)
    return sorted(dumps.passes)
