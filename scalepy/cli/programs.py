"""`scalepy program NAME`, which the scripts in a toolkit's bin call. Options are spelled as NVIDIA's are."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from scalepy.tools.programs import bin2c as arrays
from scalepy.tools.programs import cuobjdump as dumps
from scalepy.tools.programs import devices, nvidia_smi
from scalepy.tools.programs import ptxas as assemblers

app = typer.Typer(rich_markup_mode=None, context_settings={"help_option_names": ["--help", "-h"]})
Words = Annotated[list[str] | None, typer.Argument()]
# For a command that reads its words itself, or passes them on.
_AS_WORDS = {"ignore_unknown_options": True, "help_option_names": []}


@app.command()
def bin2c(
    file: Path,
    name: Annotated[str, typer.Option("--name", "-n")] = "imageBytes",
    type: Annotated[str, typer.Option("--type", "-t", help="char, short, int or longlong.")] = "char",
    const: Annotated[bool, typer.Option("--const", "-c")] = False,
    static: Annotated[bool, typer.Option("--static", "-st")] = False,
    length: Annotated[bool, typer.Option("--length", "-l", help="Define NAMELength too.")] = False,
    stdint: Annotated[bool, typer.Option("--stdint", "-stdint")] = False,
    padding: Annotated[str, typer.Option("--padd", "-p", help="Bytes to add, such as 0,0.")] = "",
    alignment: Annotated[int, typer.Option("--alignment", "-a")] = 1,
    section: Annotated[str, typer.Option("--section", "-s")] = "",
) -> None:
    """Print a file as a C array."""
    array = arrays.Array(name, type, const, static, length, stdint, alignment, section)
    print(*arrays.lines(arrays.padded(file.read_bytes(), padding), array), sep="\n")


@app.command()
def cuobjdump(
    file: Path,
    list_elf: Annotated[bool, typer.Option("--list-elf", "-lelf")] = False,
    list_ptx: Annotated[bool, typer.Option("--list-ptx", "-lptx")] = False,
    dump_ptx: Annotated[bool, typer.Option("--dump-ptx", "-ptx")] = False,
    dump_code: Annotated[bool, typer.Option("--dump-sass", "-sass", help="AMD's machine code.")] = False,
    dump_usage: Annotated[bool, typer.Option("--dump-resource-usage", "-res-usage")] = False,
    dump_symbols: Annotated[bool, typer.Option("--dump-elf-symbols", "-symbols")] = False,
    extract_elf: Annotated[str, typer.Option("--extract-elf", "-xelf", metavar="NAME|all")] = "",
    extract_ptx: Annotated[str, typer.Option("--extract-ptx", "-xptx", metavar="NAME|all")] = "",
    architecture: Annotated[str, typer.Option("--gpu-architecture", "-arch")] = "",
    functions: Annotated[str, typer.Option("--function", "-fun", metavar="LIST")] = "",
    _every: Annotated[bool, typer.Option("--all-fatbin", "-all", help="This is always so.")] = False,
) -> None:
    """List, print or extract the device code in a file that scalepy built."""
    machine_code, ptx = dumps.entries(file, architecture)
    lines = [
        *dumps.names("ELF", machine_code if list_elf else []),
        *dumps.names("PTX", ptx if list_ptx else []),
    ]
    for listing, pattern in ((machine_code, extract_elf), (ptx, extract_ptx)):
        lines += dumps.extract(listing, pattern) if pattern else ()
    if not (list_elf or list_ptx or extract_elf or extract_ptx):
        for _, image in machine_code:
            lines.append(dumps.heading(image))
            lines += dumps.resource_usage(image) if dump_usage else ()
            lines += dumps.symbols(image) if dump_symbols else ()
            lines += dumps.machine_code(image, functions.replace(",", " ").split()) if dump_code else ()
        for _, image in ptx:
            lines.append(dumps.heading(image))
            lines += [image.file_contents.decode(errors="replace")] if dump_ptx else ()
    sys.stdout.writelines(f"{line}\n" for line in lines)


@app.command(context_settings=_AS_WORDS)
def ptxas(words: Words = None) -> None:
    """Assemble PTX."""
    raise typer.Exit(assemblers.run(words or []))


@app.command("compute-sanitizer", context_settings={**_AS_WORDS, "allow_interspersed_args": False})
def compute_sanitizer(words: Words = None) -> None:
    """Check a program on the emulator."""
    from scalepy.tools.programs import compute_sanitizer

    raise typer.Exit(compute_sanitizer.run(words or []))


@app.command("__nvcc_device_query")
def device_query() -> None:
    """Print the compute capabilities of this machine's GPUs."""
    print(*devices.capabilities(), sep=",", end="")


@app.command("nvidia-smi", context_settings=_AS_WORDS)
def system_management(words: Words = None) -> None:
    """Describe the GPUs."""
    raise typer.Exit(devices.run_nvidia_smi(words or []))


@app.command(hidden=True)
def nvml_report(
    library: Path,
    lists: Annotated[bool, typer.Option("--list-gpus", "-L")] = False,
    fields: Annotated[str, typer.Option("--query-gpu", metavar="LIST")] = "",
    format: Annotated[str, typer.Option(metavar="csv[,noheader][,nounits]")] = "",
    chosen: Annotated[str, typer.Option("--id", "-i", metavar="LIST", help="Indices or UUIDs.")] = "",
    names_fields: Annotated[bool, typer.Option("--help-query-gpu")] = False,
    version: Annotated[bool, typer.Option("--version")] = False,
) -> None:
    """nvidia-smi, for GPUs that are not NVIDIA's."""
    gpus = nvidia_smi.open_gpus(library, chosen)
    if names_fields:
        print(*nvidia_smi.field_names(), sep="\n")
    elif version:
        print(nvidia_smi.versions(gpus))
    elif fields:
        print(*nvidia_smi.query(gpus, fields, format), sep="\n")
    else:
        print(*(nvidia_smi.listing if lists else nvidia_smi.summary)(gpus), sep="\n")
