"""Gives a link the parts of the libraries that it calls, whether nvcc or the host compiler runs it."""

import contextlib
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from scalepy.toolchain.cache import create_once
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import write_whole
from scalepy.toolchain.folders import native_folder

from . import building, entries, records
from .records import Library

_LINKERS = ("ld", "ld.bfd", "ld.gold", "ld.lld", "ld.mold")
_SYSTEM_LIBRARIES = ("-lstdc++", "-ldl", "-lpthread", "-lm")
_LINKER_SCRIPT = """#!/bin/sh
# Runs the next linker of this name on PATH. If the link names a CUDA library, scalepy builds what it calls.
rest= IFS=:
set -f
for folder in $PATH; do [ "$folder" -ef {folder} ] || rest=${{rest:+$rest:}}$folder; done
PATH=$rest
for word; do
  case $word in @*|{patterns}) exec {folder}/scalepy stage host-link {root} {targets} {linker} "$@";; esac
done
exec {linker} "$@"
"""


def _files(words: Sequence[str]) -> dict[str, Path]:
    """The file for each word of a link's command that names one, itself or by -l."""
    folders = [word[2:] or following for word, following in zip(words, [*words[1:], ""], strict=True)
               if word.startswith("-L")]  # fmt: skip
    found = {}
    for previous, word in zip(["", *words], words, strict=False):
        candidates = [Path(word)]
        if word.startswith("-l"):
            names = [word[3:]] if word.startswith("-l:") else [f"lib{word[2:]}.so", f"lib{word[2:]}.a"]
            candidates = [Path(folder, name) for folder in folders for name in names]
        if previous != "-o" and (file := next(filter(os.path.isfile, candidates), None)):
            found[word] = file
    return found


def _needs(library: Library, words: Sequence[str]) -> tuple[set[Path], bool]:
    """The sources, and whether a shared library of the link expects the program to export the functions."""
    files = _files(words).values()
    of_shared = building.undefined_symbols([file for file in files if ".so" in file.suffixes], "--dynamic")
    of_objects = building.undefined_symbols([file for file in files if ".so" not in file.suffixes])
    forced = {word.removeprefix("--undefined=").removeprefix("-u") for word in words}
    called = library.functions.keys() & (of_shared | of_objects | forced)
    return {library.functions[symbol].source for symbol in called}, not called.isdisjoint(of_shared)


def archive_for(name: str, words: Sequence[str], targets: Sequence[str]) -> bytes:
    """What a link with these words needs of a library."""
    library = records.library(name)
    sources, exported = _needs(library, words)
    return building.archive(building.objects(library, sources, targets, exported))


def _static(root: Path, library: Library) -> Path:
    return root / f"lib64/lib{library.name}_static.a"


def _shared(root: Path, library: Library) -> Path:
    return root / f"lib64/lib{library.name}.so"


def _static_runtime() -> Path:
    return native_folder() / "libcudart_static.a"


def _deferred_archive(root: Path, library: Library, targets: Sequence[str]) -> bytes:
    """For the links that pass our linker by, when nothing has been built."""
    stage = [str(root / "bin/scalepy"), "stage", "shared-library", library.name, ",".join(targets)]
    warning = (
        f"{library.title} is left for scalepy to build when the program runs. "
        f"To link it in, use `scalepy env` or `scalepy toolkit --libraries {library.name}`"
    )
    # The emulator has no business in the compiler.
    text = entries.deferred_symbols(library, f"unset LD_PRELOAD; exec {shlex.join(stage)}", warning)
    with tempfile.TemporaryDirectory(prefix="scalepy-") as scratch:
        building.assemble(text, symbols := Path(scratch, f"{library.name}.o"))
        return building.archive([symbols, *building.deferred_objects()])


def deferred_library(name: str, targets: Sequence[str]) -> Path:
    """What that archive's symbols load. Under NVIDIA's soname it would hide NVIDIA's library from itself."""
    return building.shared_library(records.library(name), f"libscalepy_{name.replace('-', '_')}.so", targets)


def _linker_script(root: Path, library: Library, *others: str) -> str:
    """Build systems look for libNAME.so. Here that is a script which names the archive."""
    return f'GROUP("{_static(root, library)}" {" ".join([*others, *_SYSTEM_LIBRARIES])})\n'


def _add_library(root: Path, library: Library, targets: Sequence[str]) -> None:
    create_once(
        _static(root, library), lambda path: path.write_bytes(_deferred_archive(root, library, targets))
    )
    create_once(_shared(root, library), lambda path: path.write_text(_linker_script(root, library)))
    # LIBRARY_PATH names this folder.
    name = _shared(root, library).name
    with contextlib.suppress(FileExistsError):
        (root / "lib64/stubs" / name).symlink_to(f"../{name}")


def _build_library(root: Path, library: Library, targets: Sequence[str]) -> None:
    members = building.objects(library, building.all_sources(library), targets, exported=False)
    script = _linker_script(root, library, f'"{_static_runtime()}"').encode()
    for path, data in {
        _shared(root, library): script,
        _static(root, library): building.archive(members),
    }.items():
        # Builds remember the folder, so it keeps its name when the compiler changes.
        if path.read_bytes() != data:
            write_whole(path, data)


def _add_linker(root: Path, linker: str, targets: Sequence[str]) -> None:
    forms = ("-l{}", "-l{}_static", "*lib{}.so", "*lib{}_static.a")
    patterns = "|".join(form.format(name) for name in records.names() for form in forms)
    quoted = {"folder": shlex.quote(str(root / "bin")), "root": shlex.quote(str(root))}
    script = _LINKER_SCRIPT.format(patterns=patterns, targets=",".join(targets), linker=linker, **quoted)
    path = root / "bin" / linker
    if not path.exists() or path.read_text() != script:
        write_whole(path, script.encode(), executable=True)


def add_to_toolkit(root: Path, targets: Sequence[str], built_now: Iterable[str]) -> None:
    """The other libraries are built by the links that use the toolkit's linker, or when a program runs."""
    for library in records.libraries():
        _add_library(root, library, targets)
    for linker in filter(shutil.which, _LINKERS):
        _add_linker(root, linker, targets)
    for name in built_now:
        if name not in records.names():
            raise ScalepyError(f"there is no library '{name}'; there are {', '.join(records.names())}")
        _build_library(root, records.library(name), targets)


def linker_comes_from_path() -> bool:
    """Some builds of GCC have a linker of their own, and so would pass ours by."""
    compiler = shlex.split(os.environ.get("CXX") or "g++")
    if not shutil.which(compiler[0]):
        return False
    linker = subprocess.run([*compiler, "-print-prog-name=ld"], capture_output=True, text=True).stdout
    return linker.strip() == "ld"


def _expanded(words: Iterable[str]) -> Iterator[str]:
    for word in words:
        if word.startswith("@") and Path(word[1:]).is_file():
            yield from _expanded(shlex.split(Path(word[1:]).read_text(errors="surrogateescape")))
        else:
            yield word


def host_link(toolkit: str, targets: str, linker: str, *arguments: str) -> int:
    """TOOLKIT TARGETS LINKER ARGUMENTS: runs the host compiler's link, with the archives that it needs."""
    root, words = Path(toolkit), list(_expanded(arguments))
    ours = {
        word: records.library(name)
        for word, file in _files(words).items()
        if (name := records.named_by(file.stem.removeprefix("lib")))
        and file.resolve().parent.samefile(root / "lib64")
    }
    if not ours:
        return subprocess.run([linker, *arguments]).returncode
    with tempfile.TemporaryDirectory(prefix="scalepy-") as scratch:
        archives = {word: Path(scratch, f"lib{library.name}.a") for word, library in ours.items()}
        for word, library in ours.items():
            sources, exported = _needs(library, [each for each in words if each not in ours])
            members = building.objects(library, sources, targets.split(","), exported)
            archives[word].write_bytes(building.archive(members))
        command = [str(archives.get(word, word)) for word in words]
        # The libraries need a runtime. It follows all that the program names, and so is taken only if that
        # holds no runtime. The toolkit's own archives serve the calls that nm could not see.
        last = [*archives.values(), *(_static(root, library) for library in ours.values()), _static_runtime()]
        end = next((place for place, word in enumerate(words) if word.startswith("-lgcc")), len(words))
        command[end:end] = [*map(str, last), *_SYSTEM_LIBRARIES]
        Path(scratch, "command").write_text(shlex.join(command), errors="surrogateescape")
        return subprocess.run([linker, f"@{scratch}/command"]).returncode
