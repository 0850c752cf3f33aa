"""Runs clang's front end, with cuda_runtime.h precompiled."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from scalepy.dialect import advice, attempts, device_warnings
from scalepy.toolchain import tools
from scalepy.toolchain.cache import cached, stamp
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.folders import HEADERS

_PRELUDE = str(HEADERS / "cuda_runtime.h")

# Flags that concern only the source at hand, and how many values follow each.
_PER_SOURCE = {"-MD": 0, "-MMD": 0, "-MP": 0, "-MF": 1, "-MT": 1, "-MQ": 1, "-include": 1, "-iquote": 1}
# The macros that our headers or the system's may test. Clang defines the others after the precompiled part.
_SHAPING_MACRO = re.compile(r"_|NDEBUG|CUDA_|CUDART_")


class _CannotPrecompile(Exception):
    pass


def run_clang(*command: str) -> int:
    """The command ends with `SOURCE -o OUTPUT`."""
    done = subprocess.run(_with_precompiled_prelude(command), stderr=subprocess.PIPE, encoding="latin-1")
    status, log = done.returncode, done.stderr
    is_signalled = any(signal in log for signal in attempts.SIGNALS)
    if status > 0 or is_signalled or device_warnings.are_possible(command, log):
        status, log = attempts.compile(command[:-3], command[-3], command[-1], status, log)
    sys.stderr.buffer.write(advice.reword(log).encode("latin-1"))
    if status < 0:
        raise ScalepyError(f"clang was ended by signal {-status}; -v shows its command")
    return status


def _with_precompiled_prelude(command: Sequence[str]) -> Sequence[str]:
    try:
        header = _precompiled(list(_shaping_flags(command[:-3])))
    except _CannotPrecompile:
        return command  # It will say why.
    position = command.index(_PRELUDE)
    return [*command[: position - 1], "-Xclang", "-include-pch", "-Xclang", header, *command[position + 1 :]]


def _shaping_flags(flags: Sequence[str]) -> Iterator[str]:
    """The flags that decide what the prelude means."""
    remaining = iter(flags)
    for flag in remaining:
        if flag in _PER_SOURCE:
            for _ in range(_PER_SOURCE[flag]):
                next(remaining)
        elif flag.startswith(("-D", "-U")):
            macro = flag[2:] or next(remaining)
            if _SHAPING_MACRO.match(macro):
                yield flag[:2] + macro
        elif flag == "-isystem":
            folder = next(remaining)
            if folder == str(HEADERS):
                yield from (flag, folder)
        elif flag in ("-I", "-idirafter"):
            next(remaining)
        elif not flag.startswith(("-I", "-cuid=")):
            yield flag


def _precompiled(flags: list[str]) -> str:
    def run(*more: str | Path) -> None:
        if subprocess.run([*flags, "-w", *more], capture_output=True).returncode:
            raise _CannotPrecompile

    def list_headers(path: Path) -> None:
        run("-M", "-MT", "x", _PRELUDE, "-MF", path)
        path.write_text("\n".join(shlex.split(path.read_text().replace("\\\n", " "))[1:]))

    # Clang refuses a precompiled header once any file in it has changed, so their times are in the key.
    key = [tools.llvm().identity, *flags, stamp(sorted(HEADERS.rglob("*.h")))]
    headers = cached("prelude.txt", key, list_headers).read_text().splitlines()
    emit = ("-Xclang", "-emit-pch", _PRELUDE, "-o")
    return str(cached("prelude.pch", [*key, stamp(headers)], lambda path: run(*emit, path)))
