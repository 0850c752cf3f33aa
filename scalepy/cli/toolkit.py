"""`scalepy toolkit`, `scalepy clangd` and `scalepy env`."""

from typing import Annotated

import typer

from scalepy.driver.libraries import records
from scalepy.tools import toolkits

Targets = Annotated[str, typer.Option(metavar="LIST", help="GPUs to build for, such as sm_90,gfx1100.")]
Libraries = Annotated[
    str, typer.Option(metavar="LIST", help="The libraries to build now, such as cublas,cufft; all; or none.")
]


def toolkit(targets: Targets = "", libraries: Libraries = "none") -> None:
    """Print the path of a folder shaped like a CUDA toolkit."""
    print(
        toolkits.prepare(targets, {"all": records.names(), "none": []}.get(libraries, libraries.split(",")))
    )


def clangd() -> None:
    """Print a .clangd file, with which editors understand .cu files."""
    from scalepy.tools import editors

    print(editors.clangd_configuration())


def env(targets: Targets = "") -> None:
    """Print shell exports that point CMake, Make and Meson at the toolkit folder."""
    for line in toolkits.exports(targets):
        print(line)
