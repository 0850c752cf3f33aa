"""The names that our headers give a program, and those of them whose calls fail on AMD."""

import functools
import re
import subprocess
from pathlib import Path

from scalepy.driver.libraries import records
from scalepy.toolchain import api_tables, tools
from scalepy.toolchain.cache import cached
from scalepy.toolchain.folders import HEADERS

_WORD = re.compile(r"\w+")


def _preprocess(output: Path) -> None:
    """Every header at once. Some exclude each other or need OpenGL, and clang goes on past that."""
    headers = sorted(path.relative_to(HEADERS) for path in HEADERS.rglob("*.h"))
    source = "".join(f"#include <{name}>\n" for name in headers if name.parts[0] != "scalepy")
    flags = ["-E", "-dD", "-P", "-w", "-ferror-limit=0", "-x", "c++", "-std=c++17", "-D__CUDACC__"]
    command = [str(tools.llvm().clang), *flags, f"-I{HEADERS}", f"-I{tools.cccl_headers()}", "-"]
    output.write_bytes(subprocess.run(command, input=source.encode(), capture_output=True).stdout)


@functools.cache
def _preprocessed() -> str:
    return cached("headers.ii", [tools.llvm().identity], _preprocess).read_text("latin-1")


@functools.cache
def declared() -> frozenset[str]:
    """Those that macros paste together, and those in every #if branch."""
    files = [*HEADERS.rglob("*.h*"), *(tools.cccl_headers() / "nvtx3").rglob("*.h*")]
    texts = [_preprocessed(), *(path.read_text("latin-1") for path in files)]
    names = {word for text in texts for word in _WORD.findall(text)}
    return frozenset(names.union(*(library.functions for library in records.libraries())))


@functools.cache
def failing() -> frozenset[str]:
    rows = [row for library in records.libraries() for row in library.functions.values()]
    symbols = api_tables.nvidia_only() | {row.symbol for row in rows if not row.works_on_amd}
    symbols |= {constant for library in records.libraries() for constant in library.refused}
    # Programs also reach a symbol through a macro, or an inline function that is named for it.
    lines = (line.split() for line in _preprocessed().splitlines())
    macros = {words[1]: words[2] for words in lines if len(words) == 3 and words[0] == "#define"}
    names = {*symbols, *macros, *(symbol.removesuffix("_internal") for symbol in symbols)}
    return frozenset(name for name in names if name not in macros or macros[name] in symbols)
