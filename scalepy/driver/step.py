"""One command of a plan."""

import sys
from pathlib import Path
from typing import NamedTuple

from scalepy.toolchain.targets import Target

# How a command that is one of our own stages begins.
STAGE = (sys.executable, "-P", "-m", "scalepy", "stage")


class Step(NamedTuple):
    """It can start once the steps that write its inputs have finished."""

    command: tuple[str, ...]
    inputs: tuple[Path, ...]
    outputs: tuple[Path, ...]

    @property
    def stage_arguments(self) -> tuple[str, ...]:
        """Empty for another program's command."""
        return self.command[len(STAGE) :] if self.command[: len(STAGE)] == STAGE else ()


def linked_bitcode(folder: Path, target: Target) -> Path:
    """Where a device link leaves the module from which a target is built."""
    return folder / f"linked.{'amd' if target.is_amd else 'nvidia'}{target.architecture}.bc"
