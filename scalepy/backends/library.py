"""Bitcode libraries, of which device code takes what it needs. They are built on first use."""

import subprocess
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

from scalepy.ir import GlobalValue, Linkage, Module, Value
from scalepy.toolchain import tools
from scalepy.toolchain.cache import cached, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import DEVICE_SOURCES
from scalepy.toolchain.system import host
from scalepy.toolchain.targets import Target

CLANG_FLAGS = (
    *("-x", "c++", "-std=c++20", "-O2", "-nogpulib", "-nostdinc++", "-c"),
    *("-ffreestanding", "-fconvergent-functions", "-fno-exceptions", "-fno-rtti", "-ffp-contract=off"),
)
# The folders of libs/device that name no vendor.
_COMMON_FOLDERS = ("math", "ptx", "services", "texture")


def link_needed(module: Module, library: Path) -> None:
    module.link(Module.parse(library.read_bytes(), lazily=True))


def on_demand(name: str, foreign: list[Path], own: Callable[[], Iterable[Path]] = list) -> Path:
    """The parts as one module of linkonce definitions, of which a link takes only those that it needs."""

    def build(path: Path) -> None:
        parts = [*own(), *foreign]
        library = Module.parse(parts[0].read_bytes())
        for part in parts[1:]:
            module = Module.parse(part.read_bytes())
            _set_linkage(module, Linkage.WEAK_ODR)
            library.link(module)
        _set_linkage(library, Linkage.LINK_ONCE_ODR)
        path.write_bytes(library.bitcode())

    return cached(name, [tools.llvm().identity, stamp(foreign)], build)


def compile_sources(target: Target, clang: Sequence[str], also: Sequence[str] = ()) -> list[Path]:
    """Of the common folders, of the back end's own, and of `also`."""
    from concurrent.futures import ThreadPoolExecutor

    searched = (DEVICE_SOURCES / target.backend, DEVICE_SOURCES, DEVICE_SOURCES.parent)
    command = [*clang, "-emit-llvm", *(f"-I{folder}" for folder in searched)]
    folders = (*_COMMON_FOLDERS, target.backend, *also)
    sources = sorted(source for folder in folders for source in DEVICE_SOURCES.glob(f"{folder}/*.cpp"))
    with ThreadPoolExecutor(host.processors()) as pool:
        return list(pool.map(lambda source: _compile(source, target, command), sources))


def _compile(source: Path, target: Target, command: list[str]) -> Path:
    def build(path: Path) -> None:
        done = subprocess.run([*command, source, "-o", path], capture_output=True, errors="replace")
        if done.returncode:
            raise ScalepyError(f"cannot build the device library for {target.name}:\n{done.stderr}")

    return cached(f"{source.stem}.{target.name}.bc", [tools.llvm().identity, *command, str(source)], build)


def set_controls(module: Module, controls: Mapping[str, int]) -> None:
    """Defines the variables that ROCm's libraries read their settings from."""
    for name, value in controls.items():
        if variable := module.variable(name):
            variable.initializer = Value.integer(variable.value_type.width, value)
            variable.linkage = Linkage.INTERNAL
            variable.is_read_only = True


def _set_linkage(module: Module, linkage: Linkage) -> None:
    symbols: list[GlobalValue] = [*module.functions, *module.variables]
    for symbol in symbols:
        if not symbol.is_declaration and not symbol.is_local and symbol.linkage is not Linkage.APPENDING:
            symbol.linkage = linkage
