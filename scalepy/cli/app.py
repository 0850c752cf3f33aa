"""The list of commands."""

from typing import Annotated

import typer

from scalepy import __version__

from . import doctor, examine, inspect, programs, ptx, run, scan, setup, specialize, toolkit

app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)
_PASSES_ARGUMENTS_ON = {"ignore_unknown_options": True, "allow_interspersed_args": False}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"scalepy {__version__}")
        raise typer.Exit


@app.callback()
def scalepy(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """A drop-in nvcc: unmodified CUDA in, one executable for NVIDIA and AMD GPUs out."""


@app.command(context_settings=_PASSES_ARGUMENTS_ON, add_help_option=False)
def nvcc(arguments: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    """Compile, with nvcc's options."""
    # `main` calls the driver without coming here. This entry serves the help text and completion.
    from scalepy.driver import main

    raise typer.Exit(main.nvcc(arguments or []))


app.command(context_settings=_PASSES_ARGUMENTS_ON)(run.run)
for command in (examine.check, examine.debug, examine.profile):
    app.command(context_settings=_PASSES_ARGUMENTS_ON)(command)
app.command()(inspect.inspect)
app.add_typer(ptx.app, name="ptx")
app.add_typer(programs.app, name="program", hidden=True)
app.command()(toolkit.toolkit)
app.command()(toolkit.env)
app.command()(toolkit.clangd)
app.command()(scan.scan)
app.command()(doctor.doctor)
app.command()(specialize.specialize)
app.command()(setup.setup)
app.command()(setup.cache)
