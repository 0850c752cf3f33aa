"""What the compiler is. Every cache key holds this, so no entry outlives a change to any part of it."""

import functools
import hashlib
import os
from collections.abc import Iterator

from .folders import PACKAGE

# They change what clang or GCC makes of a command line.
_SETTINGS = (
    *("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"),
    *("CCC_OVERRIDE_OPTIONS", "COMPILER_PATH", "GCC_EXEC_PREFIX"),
)
# No entry is made from the host libraries, and each object of cuda_x is keyed by its own sources.
_APART = ("libs/runtime", "libs/emulator", "libs/cuda_x")


def compiler() -> str:
    return repr([files(), *map(os.environ.get, _SETTINGS)])


@functools.cache
def files() -> str:
    """By content, since installers and containers set times as they please."""
    hashed = hashlib.blake2b(digest_size=16)
    for path in _walk(str(PACKAGE)):
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123
            data = file.read()
        hashed.update(os.fsencode(f"{path.removeprefix(str(PACKAGE))} {len(data)}\n") + data)
    return hashed.hexdigest()


def _walk(folder: str) -> Iterator[str]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        if entry.name.startswith(".") or entry.name in ("__pycache__", "native"):
            continue
        if entry.path.endswith(_APART):
            continue
        if entry.is_dir():
            yield from _walk(entry.path)
        elif entry.is_file():
            yield entry.path
