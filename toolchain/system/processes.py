"""This process, and children that never outlive it and whose stderr is collected."""

import contextlib
import ctypes
import fcntl
import os
import resource
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic, NamedTuple, NoReturn, TypeVar

Label = TypeVar("Label")


class _Child(NamedTuple, Generic[Label]):
    label: Label
    # A file in memory that collects its stderr.
    log: int
    # The writing end of a pipe, whose closing ends the child.
    lifeline: int


class Children(Generic[Label]):
    """Each leads a process group, so that stopping it also stops what it has started."""

    def __init__(self) -> None:
        self._running: dict[int, _Child[Label]] = {}

    def __len__(self) -> int:
        return len(self._running)

    def start(self, label: Label, work: Sequence[str] | Callable[[], int]) -> None:
        """`work` is a command, or a function that runs in a copy of this process and gives its status."""
        log, (watched, lifeline) = _file_in_memory(), os.pipe()
        os.set_inheritable(watched, True)
        if callable(work):
            process = _fork(work, log, [lifeline, *(each.lifeline for each in self._running.values())])
        else:
            redirect = [(os.POSIX_SPAWN_DUP2, log, 2)]
            process = os.posix_spawnp(work[0], list(work), os.environ, file_actions=redirect, setpgroup=0)
        self._running[process] = _Child(label, log, lifeline)
        _signal_on_closing(watched, process)

    def wait(self) -> tuple[Label, int, bytes]:
        """The next to end, its status or minus its signal, and its stderr."""
        process, wait_status = os.wait()
        while process not in self._running:
            process, wait_status = os.wait()
        label, log, lifeline = self._running.pop(process)
        text = os.pread(log, os.fstat(log).st_size, 0)
        os.close(lifeline)
        os.close(log)
        return label, os.waitstatus_to_exitcode(wait_status), text

    def stop(self) -> list[Label]:
        """Ends those that still run, and returns them."""
        for process in self._running:
            os.killpg(process, signal.SIGTERM)
            os.waitpid(process, 0)
        return [child.label for child in self._running.values()]


def _signal_on_closing(watched: int, group: int) -> None:
    """Have the kernel end a group if this process dies, which no handler can do after SIGKILL."""
    fcntl.fcntl(watched, fcntl.F_SETOWN, -group)
    fcntl.fcntl(watched, fcntl.F_SETFL, os.O_ASYNC)
    os.close(watched)


def _file_in_memory() -> int:
    """conda's Pythons are built without os.memfd_create."""
    close_on_exec = 1
    descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"stderr", close_on_exec)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return descriptor


def _fork(work: Callable[[], int], log: int, lifelines: list[int]) -> int:
    # A copy that is stopped as it starts must not run this process's handler.
    blocked = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
    try:
        if (process := os.fork()) == 0:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, blocked)
    if process == 0:
        for lifeline in lifelines:
            os.close(lifeline)
        _run_forked(work, log)
    with contextlib.suppress(PermissionError):  # The child got there first, and has started clang.
        os.setpgid(process, process)
    return process


def _run_forked(work: Callable[[], int], log: int) -> NoReturn:
    status = 1
    try:
        os.setpgid(0, 0)
        os.dup2(log, 2)
        status = work()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(status)


def detach() -> None:
    """Goes on in a copy, so that whoever started this process sees it end."""
    if os.fork():
        os._exit(0)


def send_output_to(path: Path) -> None:
    """Standard output and standard error, from now on."""
    with path.open("wb") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)


def most_memory_used() -> int:
    """By this process, in bytes."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def parent_program() -> str:
    """The name of the program that started this process."""
    return os.path.realpath(f"/proc/{os.getppid()}/exe").rpartition("/")[2]
