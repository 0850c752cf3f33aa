"""The command line of NVIDIA's compute-sanitizer, on our checker."""

import argparse
import contextlib
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from scalepy import __version__
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import check_output

from .. import watching
from ..checking.findings import TOOLS
from ..checking.session import Request, check

# Each takes a value, and asks for what is always so here, or tunes what we do in another way.
_IGNORED = """
    target-processes show-backtrace demangle print-level racecheck-report racecheck-detect-level padding
    launch-timeout destroy-on-device-error force-blocking-launches track-stream-ordered-races check-exit-code
    num-callers-host num-callers-device initcheck-address-space require-cuda-init strip-paths language
    max-connections kill num-cuda-barriers"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "compute-sanitizer", allow_abbrev=False, description="Checks a program on scalepy's emulator."
    )
    parser.add_argument("--tool", choices=list(TOOLS), default="memcheck")
    parser.add_argument(
        "--error-exitcode", type=int, default=1, help="the status after a finding; default: 1"
    )
    parser.add_argument("--leak-check", choices=("full", "no"), default="no")
    parser.add_argument("--report-api-errors", choices=("all", "explicit", "no"), default="explicit")
    parser.add_argument(
        "--log-file", default="", help="%%p stands for the process, and %%q{NAME} for a variable"
    )
    parser.add_argument("--print-limit", type=int, default=100)
    parser.add_argument("--kernel-name", action="append", default=[], metavar="kns=PART")
    parser.add_argument("--kernel-name-exclude", action="append", default=[], metavar="kns=PART")
    parser.add_argument("--device", default="", help="such as emulator:gfx942")
    parser.add_argument(
        "--version", "-V", action="version", version=f"compute-sanitizer: scalepy {__version__}"
    )
    for name in _IGNORED.split():
        parser.add_argument(f"--{name}", help=argparse.SUPPRESS)
    parser.add_argument("command", nargs=argparse.REMAINDER)
    return parser


def run(words: Sequence[str]) -> int:
    given = _parser().parse_args(words)
    if not (command := given.command[1:] if given.command[:1] == ["--"] else given.command):
        raise ScalepyError("compute-sanitizer was given no program to run")
    is_memcheck = given.tool == "memcheck"
    request = Request(
        tools=[given.tool],
        finds_leaks=is_memcheck and given.leak_check == "full",
        calls="all" if is_memcheck and given.report_api_errors != "no" else "no",
        limit=given.print_limit,
        kernels=_name_parts(given.kernel_name),
        excluded_kernels=_name_parts(given.kernel_name_exclude),
    )
    device = watching.emulated_device(given.device, command[0])
    path = _log_path(given.log_file, command)
    with path.open("w", errors="replace") if path else contextlib.nullcontext(sys.stdout) as log:
        found, status = check(command, device, request, log)
    return (given.error_exitcode if found else 0) or status


def _name_parts(filters: Sequence[str]) -> list[str]:
    pairs = [each.partition("=") for text in filters for each in text.split(",")]
    if any(key not in ("kns", "kernel_substring") for key, _, _ in pairs):
        raise ScalepyError("kernels can be chosen only by a part of their name, as in kns=reduce")
    return [part for _, _, part in pairs]


def _log_path(pattern: str, command: Sequence[str]) -> Path | None:
    def expand(match: re.Match[str]) -> str:
        return {"p": str(os.getpid()), "%": "%"}.get(match[1]) or os.environ.get(match[2], "")

    if not pattern:
        return None
    path = Path(re.sub(r"%(p|%|q\{(\w+)\})", expand, pattern))
    check_output(path, map(Path, command))
    return path
