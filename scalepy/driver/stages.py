"""The steps that are our own code. `scalepy stage NAME ARGUMENTS` runs one, as --dryrun prints it."""

import functools
import importlib
import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from scalepy.backends.registry import backend_of, find_target, parse_targets
from scalepy.backends.settings import Settings
from scalepy.frontend.prelude import run_front_end
from scalepy.toolchain.cache import digest
from scalepy.toolchain.errors import ScalepyError, report_failures
from scalepy.toolchain.files import write_whole
from scalepy.toolchain.system.host import processors
from scalepy.toolchain.targets import TARGET_MACRO_PREFIX

from . import both_sides, coverage, device_link, sccache, sides
from .execute import OwnCode, execute
from .step import Step


def _split(arguments: Sequence[str]) -> tuple[dict[str, str], list[str]]:
    """The flags that come first, by name, and the words after them."""
    count = next(index for index, word in enumerate(arguments) if not word.startswith("--"))
    return dict(flag.partition("=")[::2] for flag in arguments[:count]), list(arguments[count:])


def _device(*arguments: str) -> None:
    """-arch TARGET --capability=N --settings=LIST [--warnings=hide|fail] [--entries=LIST] [--keep] IN OUT"""
    from scalepy.formats import fatbin
    from scalepy.formats.diagnostics import raise_errors
    from scalepy.ir import Linkage, Module
    from scalepy.passes.cuda import scope_atomics

    _, name, *rest = arguments
    given, (parsed, output) = _split(rest)
    target, path = replace(find_target(name), capability=int(given["--capability"])), Path(output)
    backend = backend_of(target)

    def keep(suffix: str, text: object) -> None:
        path.with_suffix(f".{suffix}").write_text(str(text), errors="surrogateescape")

    module = Module.parse(Path(parsed).read_bytes())
    module.name = target.name
    if "--keep" in given:
        keep("parsed.ll", module)
    for kernel in module.kernels if "--entries" in given else ():
        if kernel.name not in given["--entries"].split(","):
            kernel.linkage = Linkage.INTERNAL
    scope_atomics.run(module)
    settings = Settings.parse(given["--settings"])
    compilation = backend.compilation()(module, target, settings, keep if "--keep" in given else None)
    image = compilation.run()
    if given.get("--warnings") == "fail":
        raise_errors([replace(warning, severity="error") for warning in compilation.warnings])
    if given.get("--warnings") != "hide":
        sys.stderr.writelines(f"{warning}\n" for warning in dict.fromkeys(compilation.warnings))
    sys.stderr.writelines(f"{line}\n" for line in compilation.report)
    write_whole(path.with_suffix(backend.suffix), image.file_contents)
    write_whole(path, fatbin.pack([image]))


def _assembled(name: str, virtual_image: str, code: str, output: str) -> None:
    from scalepy.formats import fatbin

    target = find_target(name)
    (virtual,) = fatbin.unpack(Path(virtual_image).read_bytes())
    write_whole(
        Path(output), fatbin.pack([backend_of(target).assembled(virtual, target, Path(code).read_bytes())])
    )


def _fatbin(*arguments: str) -> None:
    """--compress=MODE OUTPUT PART..."""
    from scalepy.formats import fatbin

    given, (output, *parts) = _split(arguments)
    images = [image for part in parts for image in fatbin.unpack(Path(part).read_bytes())]
    # A program that leaves out its PTX has no source, and so nothing to ask for as it runs.
    sources = {image.source_id for image in images if image.source}
    images = [image if image.source_id in sources else replace(image, source_id=0) for image in images]
    write_whole(Path(output), fatbin.pack(images, given["--compress"]))


def _specialize(*requests: str) -> None:
    from . import specialize

    for request in requests:
        # A request that fails stays, which keeps the runtime from asking without end.
        report_failures(functools.partial(specialize.serve, Path(request)))


def _extract(image: str, output: str = "") -> None:
    from scalepy.formats import fatbin

    contents = fatbin.as_loadable_file(Path(image).read_bytes())
    if output:
        write_whole(Path(output), contents)
    else:
        sys.stdout.buffer.write(contents)


def _unlinked(*arguments: str) -> None:
    """--settings=LIST OUTPUT TARGET:CAPABILITY:PARSED..."""
    from scalepy.formats import fatbin

    given, (output, *parts) = _split(arguments)
    unlinked_image = functools.cache(device_link.unlinked_image)
    images = []
    for target, capability, parsed in (part.split(":", 2) for part in parts):
        read = sorted(
            name for name in sides.macros_read(Path(parsed)) if name.startswith(TARGET_MACRO_PREFIX)
        )
        settings = replace(Settings.parse(given["--settings"]), macros_read=tuple(read))
        image = unlinked_image(Path(parsed).read_bytes(), settings)
        images.append(replace(image, target=target, capability=int(capability)))
    write_whole(Path(output), fatbin.pack(images))


def _sources(*arguments: str) -> None:
    """--settings=LIST OUTPUT TARGET:CAPABILITY:PARSED..."""
    from scalepy.formats import fatbin

    given, (output, *parts) = _split(arguments)
    heading = f"{given['--settings']}\n".encode()
    images = [
        fatbin.Image(fatbin.Kind.BITCODE, int(capability), target, heading + Path(parsed).read_bytes())
        for target, capability, parsed in (part.split(":", 2) for part in parts)
    ]
    write_whole(Path(output), fatbin.pack(images))


def _probed(purpose: str, name: str, binary: str, output: str) -> None:
    """The runtime calls this, for a program that is checked or debugged."""
    from scalepy.backends import sources

    probed = sources.with_probes(Path(binary).read_bytes(), purpose, find_target(name))
    write_whole(Path(output), probed.read_bytes())


def _link(*arguments: str) -> int:
    """--targets=LIST --settings=LIST --compress=MODE [--only=PHASE] [--warnings=hide] OUTPUT FILE..."""
    given, (output, *files) = _split(arguments)
    request = device_link.Request(
        targets=parse_targets(given["--targets"]),
        settings=Settings.parse(given["--settings"]),
        compression=given["--compress"],
        only=given.get("--only", ""),
        is_quiet="--warnings" in given,
    )
    return device_link.link(Path(output), list(map(Path, files)), request, run_steps)


def _archive(output: str, *command: str) -> int:
    """OUTPUT ARCHIVER FLAG... OUTPUT FILE...  `ar` adds to an archive that exists, so it writes a new one."""
    partial = Path(output).with_name(f".scalepy-{os.getpid()}.a")
    position = command.index(output)
    try:
        status = subprocess.run([*command[:position], partial, *command[position + 1 :]]).returncode
        if status == 0:
            write_whole(Path(output), partial.read_bytes())
        return status
    finally:
        partial.unlink(missing_ok=True)


def _library(name: str, default_targets: str, output: str, *words: str) -> None:
    """A link often names no targets, so the library gets those of the code that it is linked with."""
    from scalepy.formats import fatbin

    from .libraries import links

    objects = words[: words.index("--")]
    found = {target for file in objects for target in fatbin.targets_in(Path(file).read_bytes())}
    targets = sorted(found) or sorted(default_targets.split(","))
    write_whole(Path(output), links.archive_for(name, words, targets))


def _shared_library(name: str, targets: str) -> None:
    """Prints the path, and a zero."""
    from .libraries import links

    sys.stdout.buffer.write(bytes(links.deferred_library(name, targets.split(","))) + b"\0")


def _host_link(*arguments: str) -> int:
    from .libraries import links

    return links.host_link(*arguments)


def _join(*arguments: str) -> None:
    """--identity=DIGEST|--source=FILE text|rules|phony-rules OUTPUT|- HOST [DEVICE...]"""
    given, (kind, output, *parts) = _split(arguments)
    host, *devices = (Path(part).read_bytes() for part in parts)
    if kind == "text":
        joined = both_sides.preprocessed(devices, host, given.get("--identity", "")) if devices else host
    else:
        joined = both_sides.dependencies(given["--source"], host, devices, kind == "phony-rules")
    if output == "-":
        sys.stdout.buffer.write(joined)
    else:
        write_whole(Path(output), joined)


def _host(*arguments: str) -> None:
    """[--hide] [--static-templates] [--unit=ID] PARSED OUTPUT KERNELS"""
    from scalepy.backends import assumptions
    from scalepy.formats import fatbin
    from scalepy.ir import Module
    from scalepy.passes.cuda import drop_external_uses, redirect_managed_variables
    from scalepy.passes.host import (
        adapt_openmp_calls,
        fold_long_logarithms,
        mark_pure_math,
        register_early,
        set_linkage,
        unguard_fatbin,
    )

    given, (parsed, output, kernels) = _split(arguments)
    bitcode = Path(parsed).read_bytes()
    module = Module.parse(bitcode)
    module.name = "the host"
    adapt_openmp_calls.run(module)
    unguard_fatbin.run(module, (fatbin.SECTION, device_link.SECTION))
    assumptions.relax_host(module)
    fold_long_logarithms.run(module)
    mark_pure_math.run(module)
    write_whole(Path(kernels), json.dumps(list(map(asdict, set_linkage.kernels(module)))).encode())
    set_linkage.run(module, "--static-templates" in given, "--hide" in given)
    drop_external_uses.run(module)
    redirect_managed_variables.run_on_host(module)
    register_early.run(module)
    if "--unit" in given:
        device_link.name_unit(module, digest(given["--unit"], bitcode))
    write_whole(Path(output), module.bitcode())


def _embed(*arguments: str) -> None:
    """--compress=MODE [--warnings=hide] HOST KERNELS FATBIN OUTPUT"""
    from scalepy.formats import elf, fatbin
    from scalepy.formats.diagnostics import raise_errors
    from scalepy.passes.host.set_linkage import HostKernel

    from . import agreement

    given, (host, kernels, device, output) = _split(arguments)
    on_host = [HostKernel(**fields) for fields in json.loads(Path(kernels).read_text())]
    binary = Path(device).read_bytes()
    images = fatbin.unpack(binary)
    # Beside finished code, bitcode is only the checker's source, and lists no kernels.
    finished = [image for image in images if image.kind is not fatbin.Kind.BITCODE]
    diagnostics = agreement.check(on_host, finished or images)
    raise_errors(diagnostics)
    if "--warnings" not in given:
        sys.stderr.writelines(f"{warning}\n" for warning in diagnostics)
    contents = Path(host).read_bytes()
    # Clang leaves the placeholder out of a file with no kernel and no device variable.
    if (parsed := elf.Elf(contents)).section(fatbin.SECTION):
        contents = parsed.with_contents(fatbin.SECTION, binary)
    elif parsed.section(device_link.SECTION):
        unused = {kernel.name for kernel in on_host if not kernel.is_used}
        marked = [device_link.with_unused(image, unused) for image in images]
        binary = fatbin.pack(marked, given["--compress"])
        contents = parsed.with_contents(device_link.SECTION, binary)
    write_whole(Path(output), contents)


def _quote(assembly: str, output: str) -> None:
    write_whole(Path(output), b'asm(R"assembly(\n%s.text\n)assembly");\n' % Path(assembly).read_bytes())


_STAGES: dict[str, Callable[..., int | None]] = {
    "frontend": run_front_end,
    "reread": sides.reread,
    "device": _device,
    "assembled": _assembled,
    "fatbin": _fatbin,
    "specialize": _specialize,
    "extract": _extract,
    "unlinked": _unlinked,
    "sources": _sources,
    "probed": _probed,
    "link": _link,
    "join": _join,
    "library": _library,
    "shared-library": _shared_library,
    "host-link": _host_link,
    "archive": _archive,
    "host": _host,
    "coverage": coverage.run,
    "embed": _embed,
    "quote": _quote,
    "whole": sccache.compile_whole,
}


def run_stage(arguments: Sequence[str]) -> int:
    if not arguments or arguments[0] not in _STAGES:
        raise ScalepyError(f"the stages are {', '.join(_STAGES)}")
    return _STAGES[arguments[0]](*arguments[1:]) or 0


def _preload(commands: Sequence[Sequence[str]]) -> None:
    """Load the code of stages that will run in forks of this process."""
    for stage, *arguments in commands:
        if stage == "embed":
            importlib.import_module("zstandard")
        if stage == "device":
            backend_of(find_target(arguments[1])).compilation()
        if stage in ("device", "unlinked"):
            importlib.import_module("scalepy.backends.assumptions")
            importlib.import_module("scalepy.ir.api").context()


def run_steps(steps: Sequence[Step], jobs: int = 0, verbose: bool = False) -> int:
    """Returns the exit status. By default there are as many jobs as processors."""
    return execute(steps, OwnCode(run_stage, _preload), jobs or processors(), verbose)
