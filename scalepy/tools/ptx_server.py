"""Compiles for a running program, for as long as that runs: PTX for the runtime, and source to PTX for NVRTC.

A request names a folder, which holds its words and its inputs. If it succeeds, it leaves its output there.
"""

import contextlib
import gc
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from scalepy.backends import ptx_modules, ptx_parts
from scalepy.backends.ptx_parts import LoadedModule
from scalepy.backends.registry import find_target
from scalepy.formats import fatbin
from scalepy.formats.nvidia_fatbin import NoPtx
from scalepy.toolchain.errors import report_failures
from scalepy.toolchain.system import processes
from scalepy.toolchain.targets import Target

_INPUT = "input1.ptx"
_LONGEST_PATH = 4096
# LLVM keeps some of what it allocates. The program starts another server when it needs one.
_MOST_MEMORY = 1 << 30


def serve() -> int:
    """Standard input is a socket to the program."""
    processes.detach()
    with contextlib.suppress(OSError, KeyboardInterrupt):
        while processes.most_memory_used() < _MOST_MEMORY and (request := os.read(0, _LONGEST_PATH)):
            _answer(Path(os.fsdecode(request)))
            os.write(0, b".")
            gc.collect(1)
    return 0


def _answer(folder: Path) -> None:
    kind, *words, _ = os.fsdecode((folder / ".request").read_bytes()).split("\0")

    def work() -> int:
        if kind == "nvcc":
            return _nvcc(folder, *words)
        target, *arguments = words
        (folder / "result").write_bytes(_REQUESTS[kind](folder, find_target(target), *arguments))
        return 0

    processes.send_output_to(folder / ".log")
    report_failures(work)
    sys.stdout.flush()


def _nvcc(folder: Path, programs_folder: str, *arguments: str) -> int:
    """The program's working folder is empty if it has been removed."""
    from scalepy.driver.main import nvcc

    os.chdir(programs_folder or folder)
    return nvcc(arguments)


def _module(folder: Path, target: Target, owner: str) -> bytes:
    """A fat binary, or else an outline. `owner` is the file that holds the module, if one does."""
    try:
        module = LoadedModule(_INPUT, (folder / _INPUT).read_bytes(), target)
    except NoPtx:
        raise NoPtx(owner) from None
    if not module.parts:
        return fatbin.pack([ptx_modules.compile([module.whole()], target)])
    (folder / "source").write_bytes(module.source)
    lines = [f"{module.key} {len(module.parts)}"]
    for number, part in enumerate(module.parts):
        lines += [f"{kind} {number} {name}" for kind, name in part.symbols]
    return "\n".join(lines).encode()


def _part(folder: Path, target: Target, key: str, number: str) -> bytes:
    """The program first asks without the module's source, and sends that if this fails."""

    def module() -> LoadedModule:
        return LoadedModule(_INPUT, (folder / _INPUT).read_bytes(), target)

    return ptx_parts.compiled_part(key, int(number), target, module).read_bytes()


def _link(_: Path, target: Target, *files: str) -> bytes:
    sources = [LoadedModule(file, Path(file).read_bytes(), target).whole() for file in files]
    image = ptx_modules.compile(sources, target)
    if len(sources) > 1:
        return fatbin.pack([image])
    # Programs keep the result in caches of their own, and may load it later on another GPU.
    text, name = sources[0].text.encode("latin-1") + b"\0", f"compute_{image.capability}"
    portable = replace(image, kind=fatbin.Kind.PTX, target=name, code=text, kernels=())
    return fatbin.pack([image, portable], "default")


_REQUESTS: dict[str, Callable[..., bytes]] = {"module": _module, "part": _part, "link": _link}
