"""The steps that are our own code. `scalepy stage NAME ARGUMENTS` runs one, as --dryrun prints it."""

import importlib
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from scalepy.files import write_whole
from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.targets import find_target

from . import both_sides, coverage, cuda_x, device_link
from .front_end import run_clang


def _device(*arguments: str) -> None:
    """-arch TARGET [--settings=LIST] [--warnings=hide|fail] [--keep] PARSED IMAGE"""
    from scalepy import fatbin
    from scalepy.codegen import amd, nvidia
    from scalepy.codegen.common import keep_nothing
    from scalepy.codegen.settings import Settings
    from scalepy.diagnostics import raise_errors
    from scalepy.ir import Module
    from scalepy.passes import atomic_scopes

    _, name, *flags, parsed, output = arguments
    given = dict(flag.partition("=")[::2] for flag in flags)
    target, path = find_target(name), Path(output)

    def keep(suffix: str, text: object) -> None:
        path.with_suffix(f".{suffix}").write_text(str(text), errors="surrogateescape")

    module = Module.parse(Path(parsed).read_bytes())
    if "--keep" in given:
        keep("parsed.ll", module)
    atomic_scopes.run(module)
    compile = amd.compile if target.is_amd else nvidia.compile
    settings = Settings.parse(given.get("--settings", ""))
    image, warnings = compile(module, target, settings, keep if "--keep" in given else keep_nothing)
    if given.get("--warnings") == "fail":
        raise_errors([replace(warning, severity="error") for warning in warnings])
    if given.get("--warnings") != "hide":
        sys.stderr.writelines(f"{warning}\n" for warning in dict.fromkeys(warnings))
    write_whole(path.with_suffix(".hsaco" if target.is_amd else ".ptx"), image.file_contents)
    write_whole(path, fatbin.pack([image]))


def _cubin(target: str, ptx_image: str, cubin: str, output: str) -> None:
    from scalepy import fatbin
    from scalepy.codegen.resources import cubin_image

    (ptx,) = fatbin.unpack(Path(ptx_image).read_bytes())
    write_whole(Path(output), fatbin.pack([cubin_image(ptx, find_target(target), Path(cubin).read_bytes())]))


def _fatbin(output: str, *parts: str) -> None:
    from scalepy import fatbin

    images = [image for part in parts for image in fatbin.unpack(Path(part).read_bytes())]
    write_whole(Path(output), fatbin.pack(images))


def _extract(image: str, output: str) -> None:
    from scalepy import fatbin

    write_whole(Path(output), fatbin.unpack(Path(image).read_bytes())[0].file_contents)


def _unlinked(settings: str, output: str, *parts: str) -> None:
    """--settings=LIST OUTPUT TARGET:CAPABILITY:PARSED..."""
    from scalepy import fatbin

    images = [
        device_link.unlinked_image(
            target, int(capability), settings.partition("=")[2], Path(parsed).read_bytes()
        )
        for target, capability, parsed in (part.split(":", 2) for part in parts)
    ]
    write_whole(Path(output), fatbin.pack(images))


def _link(output: str, *arguments: str) -> int:
    """OUTPUT FILE... [-Xptxas=FLAG]..."""
    flags = [argument for argument in arguments if argument.startswith("-Xptxas=")]
    return device_link.link(Path(output), [Path(each) for each in arguments if each not in flags], flags)


def _library(name: str, default_targets: str, output: str, *objects: str) -> None:
    """A link often names no targets, so the library gets those of the code that it is linked with."""
    from scalepy import fatbin

    found = [
        image for file in objects for images in fatbin.find_all(Path(file).read_bytes()) for image in images
    ]
    targets = sorted({image.target for image in found}) or sorted(default_targets.split(","))
    write_whole(Path(output), cuda_x.archive(name, targets).read_bytes())


def _join(kind: str, output: str, *parts: str) -> None:
    """text|rules|phony-rules OUTPUT|- HOST [DEVICE...]"""
    host, *devices = (Path(part).read_bytes() for part in parts)
    if kind == "text":
        joined = both_sides.preprocessed(devices[0], host) if devices else host
    else:
        joined = both_sides.dependencies(host, devices, kind == "phony-rules")
    if output == "-":
        sys.stdout.buffer.write(joined)
    else:
        write_whole(Path(output), joined)


def _host(parsed: str, output: str, unit: str = "") -> None:
    from scalepy import fatbin
    from scalepy.codegen import assumptions
    from scalepy.ir import Module
    from scalepy.passes import early_registration, managed_variables, openmp_calls, unchecked_fatbin

    module = Module.parse(Path(parsed).read_bytes())
    openmp_calls.run(module)
    unchecked_fatbin.run(module, (fatbin.SECTION, device_link.SECTION))
    assumptions.relax_host(module)
    managed_variables.run_on_host(module)
    early_registration.run(module)
    for function in module.functions if unit else ():
        if function.name.startswith(device_link.REGISTER):
            function.name = f"{device_link.REGISTER}_{unit}"
    write_whole(Path(output), module.bitcode())


def _embed(host: str, device: str, output: str) -> None:
    from scalepy import elf, fatbin

    contents = Path(host).read_bytes()
    # Clang leaves the placeholder out of a file with no kernel and no device variable.
    for section in (fatbin.SECTION, device_link.SECTION):
        if (parsed := elf.Elf(contents)).section(section):
            contents = parsed.with_contents(section, Path(device).read_bytes())
    write_whole(Path(output), contents)


def _quote(assembly: str, output: str) -> None:
    write_whole(Path(output), b'asm(R"assembly(\n%s.text\n)assembly");\n' % Path(assembly).read_bytes())


_STAGES: dict[str, Callable[..., int | None]] = {
    "frontend": run_clang,
    "device": _device,
    "cubin": _cubin,
    "fatbin": _fatbin,
    "extract": _extract,
    "unlinked": _unlinked,
    "link": _link,
    "join": _join,
    "library": _library,
    "host": _host,
    "coverage": coverage.run,
    "embed": _embed,
    "quote": _quote,
}


def run_stage(arguments: Sequence[str]) -> int:
    if not arguments or arguments[0] not in _STAGES:
        raise ScalepyError(f"the stages are {', '.join(_STAGES)}")
    return _STAGES[arguments[0]](*arguments[1:]) or 0


def preload(names: Sequence[str]) -> None:
    """Load the code of stages that will run in forks of this process."""
    if "device" in names:
        for vendor in ("amd", "nvidia"):
            importlib.import_module(f"scalepy.codegen.{vendor}")
        importlib.import_module("scalepy.ir.api").context()
