"""Runs a program with its timeline on, and on the emulator with counts for each line."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import first_bytes, write_whole

from .. import launch, running, watching
from ..launch import Device
from . import lines, times


def profile(command: Sequence[str], device: Device, stem: Path) -> int:
    """Returns the program's exit status. The report goes to stderr."""
    timeline, page = (stem.with_name(stem.name + suffix) for suffix in (".json", ".html"))
    if (
        device.emulated
        and page.is_file()
        and not lines.OPENING.encode().startswith(first_bytes(page)[: len(lines.OPENING)])
    ):
        raise ScalepyError(f"{page} is not a profile, and will not be written over")
    with watching.prepared(command, device, ["-O2", "-lineinfo"]) as (words, folder):
        running.set_tracing(False, timeline, None)
        settings = watching.journal_settings("profile", journal := folder / "journal.jsonl")
        process = watching.start(words, launch.environment_for(words[0], device) | settings)
        counts = lines.Profile(watching.entries(journal, process))
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    console.width = console.width if console.is_terminal else 200
    times.show(times.summed(times.close(timeline)), console)
    console.print(f"{timeline}: the timeline, for ui.perfetto.dev", soft_wrap=True)
    if device.emulated:
        write_whole(page, counts.page(shlex.join(command)).encode(errors="replace"))
        console.print(
            f"{page}: counts for each line. The times above are the emulator's, and no GPU's", soft_wrap=True
        )
    return running.as_shell_status(process.returncode)
