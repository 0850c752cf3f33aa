"""Runs a plan's steps side by side, and prints each diagnostic once."""

from __future__ import annotations

import contextlib
import fcntl
import os
import re
import shlex
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from scalepy.toolchain.errors import ScalepyError, report_failures

from . import stages
from .step import Step

# The line that opens one of clang's diagnostics, with the includes that lead to it.
_DIAGNOSTIC = re.compile(rb"^(?:In file included from .*\n)*[^ \n].*: (?:warning|error|fatal error): ", re.M)
_TALLY = re.compile(rb"^\d+ (?:warning|error).* generated.*\n", re.M)


class _Running(NamedTuple):
    step: Step
    # A file in memory that collects the step's stderr.
    log: int
    # The writing end of a pipe, whose closing ends the step.
    lifeline: int


def show(step: Step) -> None:
    print("#$", shlex.join(step.command), file=sys.stderr, flush=True)


def execute(steps: Sequence[Step], jobs: int, verbose: bool) -> int:
    """Return the exit status. The first failure stops the other steps."""
    waiting = list(steps)
    unwritten = {output for step in steps for output in step.outputs}
    running: dict[int, _Running] = {}
    printed: set[bytes] = set()
    try:
        while waiting or running:
            ready = [step for step in waiting if unwritten.isdisjoint(step.inputs)]
            for step in ready[: jobs - len(running)]:
                waiting.remove(step)
                if verbose:
                    show(step)
                log, (watched, lifeline) = os.memfd_create("stderr"), os.pipe()
                os.set_inheritable(watched, True)
                process = _start(step, log, [lifeline, *(each.lifeline for each in running.values())])
                running[process] = _Running(step, log, lifeline)
                _signal_on_closing(watched, process)
            # While clang parses, load what the later stages need. They inherit it.
            stages.preload([step.stage_arguments[0] for step in waiting if step.stage_arguments])
            process, wait_status = os.wait()
            if process not in running:
                continue
            step, log, lifeline = running.pop(process)
            os.close(lifeline)
            _print_new(log, printed)
            if status := os.waitstatus_to_exitcode(wait_status):
                return _failed(step, status)
            unwritten.difference_update(step.outputs)
        return 0
    finally:
        for process, (step, _, _) in running.items():
            os.killpg(process, signal.SIGTERM)
            os.waitpid(process, 0)
            _remove_partial(step)


def _signal_on_closing(watched: int, group: int) -> None:
    """Have the kernel end a step's processes if this one dies, which no handler can do after SIGKILL."""
    fcntl.fcntl(watched, fcntl.F_SETOWN, -group)
    fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)
    os.close(watched)


def _start(step: Step, log: int, lifelines: list[int]) -> int:
    """Each step leads a process group, so that stopping it also stops what it has started."""
    if not step.stage_arguments:
        redirect = [(os.POSIX_SPAWN_DUP2, log, 2)]
        return os.posix_spawnp(step.command[0], step.command, os.environ, file_actions=redirect, setpgroup=0)
    process = os.fork()
    if process == 0:
        for lifeline in lifelines:
            os.close(lifeline)
        _run_forked(step, log)
    with contextlib.suppress(PermissionError):  # The child got there first, and has started clang.
        os.setpgid(process, process)
    return process


def _run_forked(step: Step, log: int) -> NoReturn:
    """Does what the step's command would, without starting Python again."""
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(log, 2)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        status = report_failures(lambda: stages.run_stage(step.stage_arguments))
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def _print_new(log: int, printed: set[bytes]) -> None:
    """The host pass and each device pass find the same faults."""
    text = _TALLY.sub(b"", os.pread(log, os.fstat(log).st_size, 0))
    os.close(log)
    starts = [match.start() for match in _DIAGNOSTIC.finditer(text)]
    blocks = [text[start:end] for start, end in zip([0, *starts], [*starts, len(text)], strict=True)]
    fresh = blocks[:1] + [block for block in blocks[1:] if block not in printed]
    printed.update(blocks)
    sys.stderr.buffer.write(b"".join(fresh))
    sys.stderr.flush()


def _failed(step: Step, status: int) -> int:
    if status > 0:
        return status
    _remove_partial(step)
    name = " ".join(step.stage_arguments[:1]) or Path(step.command[0]).name
    raise ScalepyError(f"the {name} step was ended by {signal.Signals(-status).name}; -v shows its command")


def _remove_partial(step: Step) -> None:
    """Our own stages write whole files or none."""
    if not step.stage_arguments:
        for output in filter(Path.is_file, step.outputs):
            output.unlink()
