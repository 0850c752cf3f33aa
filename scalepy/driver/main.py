"""`scalepy nvcc`."""

import os
import shlex
import shutil
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from scalepy import __version__
from scalepy.backends import registry
from scalepy.toolchain import toolkit
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.files import check_output
from scalepy.toolchain.targets import NVIDIA_TARGETS

from . import sccache
from .execute import show
from .flags import Flags
from .linking import library_flags, static_libraries
from .option_table import OPTIONS, Takes
from .options import STANDARD_INPUT, Options
from .plan import Plan
from .stages import run_steps
from .step import COMMAND, Step

_HOST_QUERIES = ("--version", "-dumpversion", "-dumpfullversion", "-dumpmachine")


def nvcc(arguments: Sequence[str]) -> int:
    options = Options(arguments)
    if answer := _answer_query(options):
        print(answer)
        return 0
    # Build systems ask about the host compiler this way, and name a source that does not exist.
    if queries := [word for word in options.words("compiler-options") if word in _HOST_QUERIES]:
        return run_steps([Step((Flags(options, ()).host_compiler, *queries), (), ())])
    root = toolkit.current()
    if sccache.is_asking(arguments):
        print(sccache.dry_run(arguments, root), file=sys.stderr)
        return 0

    if options.has("run") and len(options.inputs) == 1 and (program := _built_program(options.inputs[0])):
        if options.has("dryrun"):
            print("#$", shlex.join(_running(program, options)), file=sys.stderr)
            return 0
        os.execv(COMMAND[0], _running(program, options))

    # nvcc's own --dryrun names temporary files too, and creates none.
    keep = options.has("keep", "save-temps")
    temporary = Path(os.environ.get("TMPDIR") or "/tmp", f"scalepy-{os.urandom(8).hex()}")
    scratch = Path(options.value("keep-dir")) if keep else temporary
    # A source is read once for the host and once for each kind of device, so a pipe's text is saved first.
    piped = scratch / f"stdin-{os.urandom(4).hex()}" if STANDARD_INPUT in options.inputs else None
    if piped and not options.has("x"):
        raise ScalepyError("name the language of standard input with -x")
    options.inputs = [str(piped) if name == STANDARD_INPUT else name for name in options.inputs]
    plan = Plan(options, root, scratch)
    plan.make()
    if options.has("verbose", "dryrun"):
        _show_toolkit(root, plan.targets[0].capability)
    if options.has("dryrun"):
        for step in plan.steps:
            show(step)
        return 0

    _check_files(plan, piped)
    if os.environ.get("SCALEPY_DUMP"):
        _check_dumps()
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:
            signal.signal(ending, lambda number, _: sys.exit(128 + number))
    plan.scratch.mkdir(mode=0o777 if keep else 0o700, parents=keep, exist_ok=keep)
    environment = dict(os.environ)
    try:
        if piped:
            piped.write_bytes(sys.stdin.buffer.read())
        if not keep:
            os.environ["TMPDIR"] = str(temporary)  # A tool that fails may leave files of its own.
        status = run_steps(plan.steps, int(options.value("threads", "0")), options.has("verbose"))
    finally:
        os.environ.pop("TMPDIR", None)
        os.environ.update(environment)
        if not keep:
            shutil.rmtree(temporary, ignore_errors=True)
    if status == 0 and options.has("run"):
        os.execv(COMMAND[0], _running(plan.results[0], options))
    return status


def _built_program(word: str) -> Path | None:
    """nvcc gives the word to a shell, so Meson puts it in quotes."""
    path = Path(word.strip('"'))
    return path if path.suffix in ("", ".exe", ".out") and os.access(path, os.X_OK) else None


def _running(program: Path, options: Options) -> list[str]:
    return [*COMMAND, "run", "--", str(program.absolute()), *options.words("run-args")]


def _answer_query(options: Options) -> str:
    if options.has("version"):
        # Build systems parse this. Meson takes what follows the last capital V, and CMake 3.25 reads the
        # version only if it finds the name of NVIDIA's compiler.
        major, minor, build = toolkit.CUDA_VERSION
        return (
            "nvcc: scalepy Cuda compiler driver\n"
            f"scalepy {__version__}, for NVIDIA and AMD GPUs\n"
            'Not made by NVIDIA. It stands in for "nvcc: NVIDIA (R) Cuda compiler driver"\n'
            f"Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.{build}"
        )
    if options.has("help"):
        return _help()
    listed = {True: options.has("list-gpu-arch"), False: options.has("list-gpu-code")}
    # Build systems take each line for a compute capability.
    return "\n".join(each.name for each in NVIDIA_TARGETS if listed[each.is_virtual] and not each.suffix)


def _help() -> str:
    lines = [
        "Usage: scalepy nvcc [options] <file>...",
        "",
        "Compiles CUDA for NVIDIA and AMD GPUs. The options are nvcc's, and --targets, which overrides -arch",
        "and -gencode: for example --targets=sm_90,gfx1100,gfx942. It also takes `native`, `all`, and the",
        "name of a back end, which covers all of its GPUs.",
        "",
        *(
            f"  {name}: {', '.join(target.name for target in backend.targets if not target.is_virtual)}"
            for name, backend in registry.BACKENDS.items()
        ),
        "",
    ]
    for option in OPTIONS:
        value = "|".join(option.choices) or {Takes.VALUE: "<value>", Takes.LIST: "<value>,..."}.get(
            option.takes, ""
        )
        lines.append(f"  --{option.long} (-{option.short}) {value}".rstrip())
        if option.ignored or option.refused:
            lines.append(
                f"      {'Ignored' if option.ignored else 'Refused'}: {option.ignored or option.refused}."
            )
    return "\n".join(lines)


def _show_toolkit(root: Path, capability: int) -> None:
    """CMake reads these lines, and looks for the value of LIBRARIES in the link command."""
    include = root / toolkit.TARGET_FOLDER / "include"
    print(f'#$ DEFAULT="-arch compute_{capability}"', file=sys.stderr)
    print(f"#$ TOP={root}", file=sys.stderr)
    print(f'#$ INCLUDES="-I{include}"', file=sys.stderr)
    print(f'#$ SYSTEM_INCLUDES="-isystem" "{include}/cccl"', file=sys.stderr)
    print(f"#$ LIBRARIES={shlex.join(library_flags(root))}", file=sys.stderr)


def _check_dumps() -> None:
    from scalepy.ir import dumps

    known = [dumps.EVERY_PASS, *registry.all_passes()]
    for name in dumps.wanted():
        if name not in known:
            raise ScalepyError(f"{dumps.SETTING} names '{name}', which is no pass; use {', '.join(known)}")


def _check_files(plan: Plan, piped: Path | None) -> None:
    inputs = [path for path in map(Path, plan.options.inputs) if path != piped]
    for path in inputs:
        if not path.exists() or path.is_dir():
            raise ScalepyError(f"{path}: {'it is a folder' if path.exists() else 'no such file'}")
    for result in plan.results:
        if not result.parent.is_dir():
            raise ScalepyError(f"cannot write {result}: there is no folder {result.parent}")
        if result.is_dir():
            raise ScalepyError(f"cannot write {result}: it is a folder")
    named = [*plan.options.files_read, *map(Path, plan.options.values("pre-include"))]
    read = [*inputs, *named, *static_libraries(plan.options)]
    for step in plan.steps:
        for output in step.outputs:
            check_output(output, read)
