"""Fills the cache with all the kernels of some programs, libraries or whole environments."""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import track

from scalepy.backends import ptx_modules, ptx_parts
from scalepy.backends.ptx_parts import LoadedModule
from scalepy.backends.registry import backend_of
from scalepy.formats import elf, nvidia_fatbin
from scalepy.formats.nvidia_fatbin import NoPtx
from scalepy.toolchain.errors import ScalepyError, report_failures
from scalepy.toolchain.files import first_bytes
from scalepy.toolchain.system.host import processors
from scalepy.toolchain.system.processes import Children
from scalepy.toolchain.targets import Target

from . import ptx_files, stand_ins

Job = Callable[[], object]


def fill(paths: Sequence[Path], targets: Sequence[Target]) -> None:
    """What cannot be compiled is reported, and the rest is still compiled."""
    ptx_files.check_targets(targets)
    modules = [module for path in paths for target in targets for module in _modules_in(path, target)]
    if not modules:
        raise ScalepyError(f"there is no PTX in {', '.join(map(str, paths))}")
    console = Console(stderr=True)
    distinct = {(module.key, module.target): module for module in modules}.values()
    jobs = [job for module in track(distinct, "reading PTX", console=console) for job in _jobs(module)]
    for target in targets:
        backend_of(target).compilation()  # loaded once, for all the processes
    failures = sum(not is_done for is_done in track(_run(jobs), "compiling", len(jobs), console=console))
    if failures:
        raise ScalepyError(f"{failures} of {len(jobs)} parts cannot be compiled; the rest are in the cache")


def _modules_in(path: Path, target: Target) -> Iterator[LoadedModule]:
    if not path.is_dir():
        yield from ptx_files.modules_in(path, target)
        return
    for file in sorted(path.rglob("*")):
        if file.is_symlink() or not file.is_file() or stand_ins.is_replaced(file.name):
            continue
        if not first_bytes(file).startswith(elf.MAGIC):
            continue
        for image in nvidia_fatbin.containers(file.read_bytes()):
            try:
                yield LoadedModule(str(file), image, target)
            except NoPtx:
                continue


def _jobs(module: LoadedModule) -> list[Job]:
    """Each unpacks the module for itself, so that the text of all is never in memory at once."""

    def fresh() -> LoadedModule:
        return LoadedModule(module.name, module.source, module.target)

    parts = range(len(fresh().parts))
    jobs: list[Job] = [
        partial(ptx_parts.compiled_part, module.key, part, module.target, fresh) for part in parts
    ]
    return jobs or [lambda: ptx_modules.compile([fresh().whole()], module.target)]


def _run(jobs: Sequence[Job]) -> Iterator[bool]:
    """Whether each succeeded, in the order in which they end."""
    children: Children[None] = Children()
    waiting = list(reversed(jobs))
    try:
        while waiting or children:
            while waiting and len(children) < processors():
                children.start(None, partial(_status_of, waiting.pop()))
            _, status, log = children.wait()
            print(log.decode(errors="replace"), end="", file=sys.stderr)
            yield status == 0
    finally:
        children.stop()


def _status_of(job: Job) -> int:
    def work() -> int:
        job()
        return 0

    sys.stderr = sys.__stderr__  # which the progress bar had replaced
    return report_failures(work)
