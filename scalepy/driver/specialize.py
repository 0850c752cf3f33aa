"""Serves the requests for variants that running programs leave in the cache."""

import contextlib
import functools
from pathlib import Path

from scalepy.backends.registry import backend_of, find_target
from scalepy.formats import fatbin
from scalepy.formats.launches import Request, Seen
from scalepy.toolchain import cache
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import cache_folder

_ENDING = "-launches"


def waiting() -> list[Path]:
    return sorted(cache_folder().glob(f"{cache.ENTRY}{_ENDING[1:]}"))


def serve(path: Path) -> int:
    """Leaves the image beside the request, and removes that. Returns how many variants the image has."""
    try:
        data = path.read_bytes()
    except FileNotFoundError:  # Another process has served it.
        return 0
    request, number = Request.parse(data), path.name.removesuffix(_ENDING)
    sources = (each for each in request.binary.images() if each.source and f"{each.source_id:024x}" == number)
    if not (virtual := next(sources, None)):
        raise ScalepyError("it holds nothing to make variants from")
    target, output = find_target(request.target), path.with_name(f"{number}-{request.target}.fatbin")

    def with_variants(repeated: Seen, stored: bytes) -> bytes:
        earlier = fatbin.unpack(stored)[0] if stored else None
        image = backend_of(target).specialized(virtual, target, request.seen, repeated, earlier)
        return fatbin.pack([image], "default") if image else stored

    # Rivals take the longest, and a run that comes meanwhile should have the rest.
    stored = cache.revise(output, functools.partial(with_variants, {}))
    if request.repeated:
        stored = cache.revise(output, functools.partial(with_variants, request.repeated))
    with contextlib.suppress(FileNotFoundError):
        if path.read_bytes()[1:] == data[1:]:  # The program may have asked for more meanwhile.
            path.unlink()
    kernels = fatbin.unpack(stored)[0].kernels if stored else ()
    return sum(len({each.symbol for each in kernel.variants} - {kernel.name}) for kernel in kernels)
