"""The bitcode that -lineinfo and -G leave in a fat binary, from which code with probes is built."""

from dataclasses import replace
from pathlib import Path

from scalepy.formats import fatbin
from scalepy.formats.fatbin import Image, Kind
from scalepy.toolchain.cache import cached
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from .registry import backend_of, stamp_tools
from .settings import Settings


def with_probes(binary: bytes, purpose: str, target: Target) -> Path:
    """A fat binary in the cache. `purpose` is check or debug."""
    sources = [image for image in fatbin.unpack(binary) if image.kind is Kind.BITCODE]
    if not sources:
        raise ScalepyError("the device code was built with neither -lineinfo nor -G")
    source = next((image for image in sources if image.target == target.name), sources[0])

    def build(path: Path) -> None:
        path.write_bytes(
            fatbin.pack([_compile(source, purpose, replace(target, capability=source.capability))])
        )

    key: list[str | bytes] = [stamp_tools([target]), purpose, str(source.capability), source.code]
    return cached(f"{purpose}.{target.name}.fatbin", key, build)


def _compile(source: Image, purpose: str, target: Target) -> Image:
    from scalepy.ir import Module
    from scalepy.passes.cuda import scope_atomics

    words, _, bitcode = source.code.partition(b"\n")
    settings = replace(Settings.parse(words.decode(errors="replace")), keeps_variables=False, registers=0)
    module = Module.parse(bitcode)
    scope_atomics.run(module)
    return backend_of(target).probed_compilation(purpose)(module, target, settings).run()
