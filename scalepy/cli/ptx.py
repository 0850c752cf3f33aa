"""`scalepy ptx check` and `scalepy ptx compile`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from scalepy.backends.registry import parse_targets
from scalepy.toolchain.targets import DEFAULT_EMULATED_TARGET
from scalepy.tools import ptx_files

app = typer.Typer(
    no_args_is_help=True, help="Check whole PTX modules, or compile them for AMD GPUs.", rich_markup_mode=None
)

Files = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        help="PTX, a fat binary of NVIDIA's, or a program that nvcc built.",
    ),
]
Targets = Annotated[str, typer.Option(metavar="LIST", help="GPUs, such as gfx1100,gfx942.")]


@app.command()
def check(files: Files, targets: Targets = DEFAULT_EMULATED_TARGET) -> None:
    """Report what is wrong in PTX, or not supported on the targets."""
    for warning in ptx_files.check(files, parse_targets(targets)):
        print(warning, file=sys.stderr)


@app.command()
def compile(
    files: Files,
    targets: Targets = DEFAULT_EMULATED_TARGET,
    output: Annotated[Path | None, typer.Option("-o", help="Link the modules into this fat binary.")] = None,
) -> None:
    """Compile PTX for AMD GPUs. Without -o, fill the cache that running programs use.

    For that, a FILE may be a folder, such as a Python environment.
    """
    if output:
        ptx_files.link(files, parse_targets(targets), output)
    else:
        from scalepy.tools import ptx_cache

        ptx_cache.fill(files, parse_targets(targets))
