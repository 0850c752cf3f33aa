"""`scalepy check`, `scalepy debug` and `scalepy profile`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from scalepy.tools import watching
from scalepy.tools.launch import Device

Command = Annotated[list[str], typer.Argument(metavar="FILE.cu [ARGUMENTS] | -- COMMAND")]
Emulated = Annotated[
    str, typer.Option(metavar="D", help="Such as emulator:gfx942. Default: one that it has code for.")
]


def check(
    command: Command,
    device: Emulated = "",
    leaks: Annotated[bool, typer.Option(help="Report memory that is never freed.")] = True,
    print_limit: Annotated[int, typer.Option(min=0, help="How many findings to print; 0 for all.")] = 100,
) -> None:
    """Find bad accesses, races, misused barriers and leaks on the emulator, and fail if there are any."""
    from scalepy.tools.checking import session

    request = session.Request(finds_leaks=leaks, limit=print_limit)
    found, status = session.check(command, watching.emulated_device(device, command[0]), request, sys.stderr)
    raise typer.Exit(1 if found else status)


def debug(
    command: Command,
    device: Emulated = "",
    thread: Annotated[str, typer.Option(metavar="X[,Y,Z]", help="The thread to follow.")] = "0",
    block: Annotated[str, typer.Option(metavar="X[,Y,Z]", help="Its block.")] = "0",
    gdb: Annotated[str, typer.Option(metavar="COMMAND", help="The debugger, with any options.")] = "gdb",
) -> None:
    """Run under gdb on the emulator, with one thread of each kernel to stop, step and look into."""
    from scalepy.tools import debugging

    chosen = watching.emulated_device(device, command[0])
    raise typer.Exit(debugging.debug(command, chosen, thread, block, shlex.split(gdb) or ["gdb"]))


def profile(
    command: Command,
    device: Annotated[str, typer.Option(metavar="D", help="As for `scalepy run`.")] = "",
    output: Annotated[Path, typer.Option("-o", metavar="NAME", help="Write NAME.json and NAME.html.")] = Path(
        "profile"
    ),
) -> None:
    """Time kernels, copies and calls. On the emulator, also count what each source line does."""
    from scalepy.tools.profiling import session

    raise typer.Exit(
        session.profile(command, Device.parse(device) if device else Device.default(command[0]), output)
    )
