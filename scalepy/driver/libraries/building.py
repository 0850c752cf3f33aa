"""Compiles the libraries, a source file at a time, and caches each object."""

import functools
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from scalepy.backends.registry import find_target, stamp_tools
from scalepy.driver.step import COMMAND
from scalepy.toolchain import tools
from scalepy.toolchain.cache import cached, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import LIBRARY_SOURCES, native_folder
from scalepy.toolchain.system.host import processors
from scalepy.toolchain.targets import with_specific_features

from . import entries, records
from .records import Library

_ROOT = LIBRARY_SOURCES.parent
_NVCC = (*COMMAND, "nvcc")
_FLAGS = ("-std=c++20", "-O2", "-Xcompiler", "-fPIC,-fvisibility=hidden,-ffunction-sections", f"-I{_ROOT}")
# These are for the user's code. One cached library serves all their values.
_USERS_SETTINGS = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "SCALEPY_COMPUTE_CAPABILITY")


def _host_compiler() -> str:
    named = os.environ.get("NVCC_CCBIN") or "g++"
    return str(Path(named, "g++")) if Path(named).is_dir() else shutil.which(named) or named


def _run(*command: str | Path, input: str = "", folder: Path = _ROOT) -> str:
    environment = {name: value for name, value in os.environ.items() if name not in _USERS_SETTINGS}
    done = subprocess.run(
        command, input=input, env=environment, cwd=folder, capture_output=True, errors="replace"
    )
    if done.returncode:
        raise ScalepyError(f"cannot build a library:\n{done.stderr.strip()}")
    return done.stdout


def assemble(text: str, output: Path) -> None:
    _run(_host_compiler(), "-c", "-x", "assembler", "-", "-o", output, input=text)


def undefined_symbols(files: Sequence[Path], *flags: str) -> set[str]:
    """nm passes over the files that are no objects."""
    if not files:
        return set()
    listed = shlex.join(str(file.absolute()) for file in files)
    with tempfile.NamedTemporaryFile("w", errors="surrogateescape") as arguments:
        print(listed, file=arguments, flush=True)
        command = ["nm", "--undefined-only", "--portability", *flags, f"@{arguments.name}"]
        lines = subprocess.run(command, capture_output=True, errors="replace").stdout.splitlines()
    return {line.partition(" ")[0].partition("@")[0] for line in lines}


@functools.cache
def _files_read(source: Path) -> list[Path]:
    """The source, and the headers of libs/ that it includes."""
    flags = ("-MM", "-MG", "-MT", "", "-nostdinc", "-I.", "-x", "c++", "-std=c++20")
    rule = _run(_host_compiler(), *flags, "-", input=entries.unit(source))
    return sorted({path for word in rule.split() if (path := _ROOT / word).is_file()})


def _with_dependencies(sources: Iterable[Path]) -> list[Path]:
    """What a header declares is defined in the source of the same name, if there is one."""
    needed = list(dict.fromkeys(sources))
    for source in needed:  # which grows
        beside = (file.with_suffix(suffix) for file in _files_read(source) for suffix in (".cu", ".cpp"))
        library, rows = entries.rows_of(source)
        first = [library.first_source] if library and rows else []
        needed += [path for path in dict.fromkeys([*first, *beside]) if path.exists() and path not in needed]
    return needed


def _key(targets: Sequence[str]) -> list[str]:
    # The libraries are built at the default capability, whatever the user's is.
    chosen = [replace(find_target(name), capability=0, suffix="") for name in sorted(targets)]
    others: list[Path | str] = [_host_compiler(), tools.cccl_headers() / "thrust/version.h"]
    return [stamp_tools(chosen), stamp(others), str(native_folder())]


def _object(source: Path, targets: Sequence[str]) -> Path:
    """Only a .cu file has kernels, and so depends on the targets."""
    text, name = entries.unit(source), f"{source.parent.name}-{source.stem}"
    has_kernels = source.suffix == ".cu"

    def build(output: Path) -> None:
        if has_kernels:
            what = f"{source.parent.name}/{source.stem} for {', '.join(targets)}"
            sys.stderr.write(f"scalepy: building {what}; this is done once\n")
        with tempfile.TemporaryDirectory(prefix="scalepy-") as scratch:
            unit, compiled, hiding = (Path(scratch, name + end) for end in (source.suffix, ".o", "-hiding.o"))
            unit.write_text(text)
            chosen = ",".join(with_specific_features(targets, source.read_text()))
            _run(*_NVCC, f"--targets={chosen}", *_FLAGS, "-c", unit, "-o", compiled)
            # The standard library's templates are visible whatever the flags say.
            defined = _run("nm", "--defined-only", "--extern-only", "--portability", compiled).splitlines()
            assemble(entries.hiding(line.split()[0] for line in defined), hiding)
            _run(_host_compiler(), "-r", "-nostdlib", compiled, hiding, "-o", output)

    contents = (file.read_bytes() for file in _files_read(source))
    return cached(f"{name}.o", [*_key(targets if has_kernels else []), text, *contents], build)


def _symbols(source: Path, exported: bool) -> Path:
    library = records.library(source.parent.name)
    text = entries.symbols(library, entries.rows_of(source)[1], exported)
    return cached(f"{library.name}-{source.stem}-symbols.o", [text], lambda path: assemble(text, path))


def _called_sources(files: Iterable[Path]) -> set[Path]:
    """One implementation may call the public functions of another source, or of another library."""
    called = undefined_symbols(list(files))
    libraries = [each for each in records.libraries() if any(name.startswith(each.prefix) for name in called)]
    return {each.functions[name].source for each in libraries for name in called & each.functions.keys()}


def objects(library: Library, sources: Iterable[Path], targets: Sequence[str], exported: bool) -> list[Path]:
    """All that the functions of some of a library's sources need. Only the library's own can be exported."""
    public = set(sources)
    code: dict[Path, Path] = {}
    with ThreadPoolExecutor(processors()) as pool:
        while needed := set(_with_dependencies(public)) - code.keys():
            # The slowest go first, so that the processors finish together.
            ordered = sorted(needed, key=lambda path: (path.suffix != ".cu", -path.stat().st_size))
            code |= zip(ordered, pool.map(lambda source: _object(source, targets), ordered), strict=True)
            public |= _called_sources(code[source] for source in needed)
    symbols = [_symbols(source, exported and source.parent == library.folder) for source in sorted(public)]
    return [*symbols, *(code[source] for source in sorted(code))]


def deferred_objects() -> list[Path]:
    """What the symbols of a library that is not built need."""
    return [_object(source, []) for source in _with_dependencies([LIBRARY_SOURCES / "common/deferred.cpp"])]


def all_sources(library: Library) -> set[Path]:
    return {function.source for function in library.functions.values()}


def archive(members: Sequence[Path]) -> bytes:
    with tempfile.TemporaryDirectory(prefix="scalepy-") as scratch:
        _run("ar", "qcsD", path := Path(scratch, "library.a"), *members)
        return path.read_bytes()


def shared_library(library: Library, soname: str, targets: Sequence[str]) -> Path:
    """Under NVIDIA's name and symbol version, for programs that nvcc built."""

    def build(path: Path) -> None:
        members = objects(library, all_sources(library), targets, exported=True)
        with tempfile.NamedTemporaryFile("w", suffix=".map") as script:
            print(library.version_script(soname), file=script, flush=True)
            linker = f"-soname={soname},--version-script={script.name},--no-undefined"
            flags = (f"--targets={','.join(targets)}", "-shared", "-cudart=shared", "--no-device-link")
            _run(*_NVCC, *flags, "-Xlinker", linker, *members, "-o", path)

    # A running program waits for this, and finding what each object depends on would take a second.
    sources = sorted([*LIBRARY_SOURCES.rglob("*.*"), *(_ROOT / "runtime").rglob("*.h")])
    return cached(soname, [*_key(targets), *(source.read_bytes() for source in sources)], build)
