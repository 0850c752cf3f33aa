"""`scalepy run`."""

from pathlib import Path
from typing import Annotated

import typer

from scalepy.tools import running
from scalepy.tools.launch import Device, launch


def run(
    command: Annotated[list[str], typer.Argument(metavar="FILE.cu [ARGUMENTS] | -- COMMAND")],
    device: Annotated[
        str,
        typer.Option(
            metavar="D",
            help="nvidia, rocm, opencl[:NAME] or emulator:gfx1100. Default: a GPU, else the emulator.",
        ),
    ] = "",
    trace: Annotated[bool, typer.Option("--trace", help="Log each CUDA call on stderr.")] = False,
    timeline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the calls as a timeline for Perfetto.")
    ] = None,
    save_modules: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep each module that is loaded.")
    ] = None,
) -> None:
    """Run a command, or build and run a CUDA source, on a GPU or on the emulator."""
    chosen = Device.parse(device) if device else None
    running.set_tracing(trace, timeline, save_modules)
    if not running.is_source(command):
        launch(command, chosen)
    raise typer.Exit(running.build_and_run(command, chosen or Device.default()))
