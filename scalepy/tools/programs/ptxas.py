"""NVIDIA's assembler for NVIDIA's GPUs, and our compiler of PTX for the others."""

import argparse
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from scalepy.backends.registry import backend_of, parse_targets
from scalepy.toolchain import toolkit, tools
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import Target

from .. import contents, ptx_files


def run(words: Sequence[str]) -> int:
    """Ours writes a fat binary, which cuModuleLoad takes as it would a cubin. Tuning options are ignored."""
    parser = argparse.ArgumentParser("ptxas", add_help=False, allow_abbrev=False)
    parser.add_argument("-arch", "--gpu-name", default="")
    parser.add_argument("-o", "--output-file", type=Path, default="elf.o")
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("-V", "--version", action="store_true")
    given, others = parser.parse_known_args(words)
    if not (targets := _lowered_targets(given.gpu_name)):
        return subprocess.run([tools.nvidia().ptxas, *words]).returncode
    if given.version:
        major, minor, build = toolkit.CUDA_VERSION
        print(f"ptxas: scalepy\nCuda compilation tools, release {major}.{minor}, V{major}.{minor}.{build}")
        return 0
    if not (files := [Path(word) for word in others if Path(word).is_file()]):
        raise ScalepyError("ptxas was given no file that exists")
    ptx_files.link(files, targets, given.output_file)
    if given.verbose:
        print(*contents.describe(given.output_file), sep="\n", file=sys.stderr)
    return 0


def _lowered_targets(architecture: str) -> Sequence[Target]:
    """None if the work is NVIDIA's. The targets of a toolkit for other GPUs override `sm_NN`."""
    for names in filter(None, (architecture, toolkit.listed_targets(toolkit.current()))):
        targets = parse_targets(names)
        if all(backend_of(target).dialect(target).lowering for target in targets):
            return targets
    return ()
