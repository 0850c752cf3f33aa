"""What `check`, `profile` and `debug` share: a program to run, and the journal that the emulator writes."""

import contextlib
import json
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scalepy.formats import fatbin
from scalepy.formats.fatbin import FatBinary
from scalepy.toolchain import toolkit, tools
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import HEADERS
from scalepy.toolchain.targets import DEFAULT_EMULATED_TARGET

from . import launch, running
from .launch import Device

_POLL_SECONDS = 0.1


class Frame(NamedTuple):
    function: str
    file: str
    line: int

    @property
    def is_ours(self) -> bool:
        return self.file.startswith(str(HEADERS))

    @property
    def is_users(self) -> bool:
        return tools.is_users_source(self.file)


def binaries_of(program: str) -> list[FatBinary]:
    path = launch.readable(program)
    return list(fatbin.binaries_in(path.read_bytes())) if path else []


def emulated_device(name: str, program: str) -> Device:
    """The one named, or else one that the program has code for."""
    if not name:
        targets = {target for binary in binaries_of(program) for target in binary.targets}
        targets = targets or set(toolkit.listed_targets(toolkit.current()).split(","))
        return Device("emulator", (launch.emulated_for(targets) or DEFAULT_EMULATED_TARGET,))
    if not (device := Device.parse(name)).emulated:
        raise ScalepyError(
            f"this needs the emulator, such as emulator:{DEFAULT_EMULATED_TARGET}, and not {name}"
        )
    return device


@contextlib.contextmanager
def prepared(
    command: Sequence[str], device: Device, flags: Sequence[str]
) -> Iterator[tuple[list[str], Path]]:
    """The command, with a source built, and a folder that lasts as long."""
    with tempfile.TemporaryDirectory(prefix="scalepy-") as folder:
        yield running.built(command, device, Path(folder), flags), Path(folder)


def start(command: Sequence[str], environment: dict[str, str]) -> subprocess.Popen[bytes]:
    try:
        return subprocess.Popen(command, env=environment, close_fds=False)
    except OSError as error:
        raise ScalepyError(f"cannot run {command[0]}: {error.strerror}") from None


def journal_settings(tool: str, journal: Path) -> dict[str, str]:
    journal.write_text("")
    return {"SCALEPY_EMULATOR_TOOL": tool, "SCALEPY_EMULATOR_JOURNAL": str(journal)}


def entries(journal: Path, process: subprocess.Popen[bytes]) -> Iterator[Any]:
    """Each as it is written, until the process has ended."""
    with journal.open("rb") as file:
        rest, is_running = b"", True
        while is_running:
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_POLL_SECONDS)
                is_running = False
            *lines, rest = (rest + file.read()).split(b"\n")
            yield from (json.loads(line.decode(errors="replace")) for line in lines)
