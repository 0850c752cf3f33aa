"""Runs a program on the emulator under gdb, which follows one thread of each launch."""

import os
import shlex
import signal
from collections.abc import Iterator, Sequence
from pathlib import Path

from scalepy.backends import sources
from scalepy.backends.registry import find_target
from scalepy.formats import fatbin
from scalepy.formats.elf import Elf
from scalepy.toolchain.errors import ScalepyError

from . import launch, watching
from .launch import Device


def debug(command: Sequence[str], device: Device, thread: str, block: str, gdb: Sequence[str]) -> int:
    settings = {
        "SCALEPY_EMULATOR_THREAD": _index("thread", thread),
        "SCALEPY_EMULATOR_BLOCK": _index("block", block),
    }
    settings |= {"SCALEPY_EMULATOR_TOOL": "debug", "SCALEPY_PROBES": "debug", "SCALEPY_SHORTCUTS": "0"}
    settings["SCALEPY_EMULATOR_DEADLOCK_SECONDS"] = "0"
    with watching.prepared(command, device, ["-G", "-g"]) as (words, _):
        environment = launch.environment_for(words[0], device) | settings
        # Until gdb has seen a line's own code, it moves a breakpoint there to the next line of the host's.
        environment["LD_PRELOAD"] += "".join(
            f":{launch.preloadable(path)}" for path in _mirrors(words[0], device)
        )
        changed = [f"{name}={value}" for name, value in environment.items() if os.environ.get(name) != value]
        setup = [
            f"set exec-wrapper env {shlex.join(changed)}",
            "set breakpoint pending on",
            "set print thread-events off",
        ]
        options = [word for line in setup for word in ("-iex", line)]
        process = watching.start([gdb[0], "-q", *options, *gdb[1:], "--args", *words], dict(os.environ))
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # It is for gdb.
        return process.wait()


def _index(name: str, text: str) -> str:
    parts = text.split(",")
    if len(parts) > 3 or not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise ScalepyError(f"the {name} is '{text}', but must be like 5 or 5,1,0")
    return text


def _mirrors(program: str, device: Device) -> Iterator[Path]:
    for binary in watching.binaries_of(program):
        if not binary.has_bitcode:
            continue
        probed = sources.with_probes(binary.data, "debug", find_target(device.targets[0]))
        (image,) = fatbin.unpack(probed.read_bytes())
        yield Path(
            os.fsdecode(
                Elf(image.code).symbol_contents({fatbin.MIRROR_SYMBOL})[fatbin.MIRROR_SYMBOL].rstrip(b"\0")
            )
        )
