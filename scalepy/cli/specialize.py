"""`scalepy specialize`."""

import sys

import typer

from scalepy.driver.specialize import serve, waiting
from scalepy.toolchain.errors import ScalepyError


def specialize() -> None:
    """Build the variants of kernels that programs asked for, but ended too soon to get."""
    counts, has_failed = [], False
    for request in waiting():
        try:
            counts.append(serve(request))
        except ScalepyError as error:
            print(f"scalepy: error: dropped the request {request.name}: {error}", file=sys.stderr)
            request.unlink(missing_ok=True)
            has_failed = True
    print(f"requests served: {len(counts)}; variants in their images: {sum(counts)}")
    raise typer.Exit(has_failed)
