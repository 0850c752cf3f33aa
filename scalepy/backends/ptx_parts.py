"""A module that a program loads. A large one is compiled in parts, each when it is first needed."""

import json
from collections.abc import Callable
from dataclasses import asdict
from functools import cached_property
from pathlib import Path

from scalepy.formats import elf, fatbin, nvidia_fatbin
from scalepy.inline_ptx.modules import outline
from scalepy.inline_ptx.modules.outline import Part
from scalepy.toolchain.cache import cached, digest
from scalepy.toolchain.targets import Target

from . import ptx_modules
from .ptx_modules import Source
from .registry import stamp_tools

# This takes about a second to compile, and then all its errors are known as it loads.
LARGEST_WHOLE_BYTES = 1 << 16


class LoadedModule:
    def __init__(self, name: str, image: bytes, target: Target) -> None:
        """`image` is PTX, a fat binary of NVIDIA's, or a cubin that holds its PTX."""
        self.name = name
        self.target = target
        if image.startswith(nvidia_fatbin.MAGIC):
            self.source = nvidia_fatbin.with_best_ptx(image, target.capability)
        elif image.startswith(elf.MAGIC):
            self.source = nvidia_fatbin.ptx_of_cubin(image)
        else:
            self.source = image.removeprefix(b"\xef\xbb\xbf").partition(b"\0")[0]

    @cached_property
    def key(self) -> str:
        return digest(self.source)

    @cached_property
    def _text(self) -> bytes:
        is_packed = self.source.startswith(nvidia_fatbin.MAGIC)
        return nvidia_fatbin.best_ptx(self.source, self.target.capability) if is_packed else self.source

    def whole(self) -> Source:
        return Source(self.name, self._text.decode("latin-1"))

    @cached_property
    def parts(self) -> list[Part]:
        """Empty if it is compiled whole."""
        if nvidia_fatbin.plain_size(self.source) <= LARGEST_WHOLE_BYTES:
            return []

        def build(path: Path) -> None:
            path.write_text(json.dumps([asdict(part) for part in outline.divide(self._text)]))

        return [Part(**part) for part in json.loads(cached("ptx.outline", [self.key], build).read_bytes())]

    def part(self, number: int) -> Source:
        return Source(self.name, outline.text_of(self.parts[number].spans, self._text).decode("latin-1"))


def compiled_part(key: str, number: int, target: Target, module: Callable[[], LoadedModule]) -> Path:
    """A fat binary in the cache. The module that has this key is asked for only if the cache lacks that."""

    def build(path: Path) -> None:
        path.write_bytes(fatbin.pack([ptx_modules.compile_afresh([module().part(number)], target)]))

    return cached(f"ptx.{target.name}.fatbin", [stamp_tools([target]), key, str(number)], build)
