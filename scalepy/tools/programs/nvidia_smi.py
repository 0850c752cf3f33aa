"""Answers nvidia-smi's common queries from our NVML."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from scalepy.toolchain.errors import ScalepyError
from scalepy.toolchain.system import libraries
from scalepy.toolchain.toolkit import CUDA_VERSION

_TEXT_BYTES = 96
_GRAPHICS, _SM, _MEMORY = range(3)
_SUMMARY = "index,name,compute_cap,memory.used,memory.total,utilization.gpu,temperature.gpu,power.draw"


class _Unknown(Exception):
    """The GPU has no such figure."""


class Gpu:
    def __init__(self, nvml: ctypes.CDLL, index: int, count: int) -> None:
        self._nvml, self.index, self.count = nvml, index, count
        self._handle = ctypes.c_void_p()
        nvml.nvmlDeviceGetHandleByIndex_v2(index, ctypes.byref(self._handle))

    def _ask(self, subject: str, *arguments: Any) -> None:
        if self._nvml[f"nvmlDeviceGet{subject}"](self._handle, *arguments):
            raise _Unknown

    def text(self, subject: str) -> str:
        self._ask(subject, text := ctypes.create_string_buffer(_TEXT_BYTES), _TEXT_BYTES)
        return text.value.decode()

    def number(self, subject: str, *choice: int, field: int = 0) -> int:
        self._ask(subject, *choice, numbers := (ctypes.c_uint * 2)())
        return int(numbers[field])

    def megabytes(self, field: int) -> int:
        self._ask("MemoryInfo", sizes := (ctypes.c_uint64 * 3)())
        return int(sizes[field]) >> 20

    def capability(self) -> str:
        major, minor = ctypes.c_int(), ctypes.c_int()
        self._ask("CudaComputeCapability", ctypes.byref(major), ctypes.byref(minor))
        return f"{major.value}.{minor.value}"

    def bus_id(self) -> str:
        offset_of_text = 36
        self._ask("PciInfo_v3", record := ctypes.create_string_buffer(_TEXT_BYTES))
        return record.raw[offset_of_text:].partition(b"\0")[0].decode()

    def driver(self) -> str:
        self._nvml.nvmlSystemGetDriverVersion(text := ctypes.create_string_buffer(_TEXT_BYTES), _TEXT_BYTES)
        return text.value.decode()


class _Field(NamedTuple):
    # The first is the heading.
    names: str
    unit: str
    read: Callable[[Gpu], object]


_FIELDS = (
    _Field("timestamp", "", lambda gpu: datetime.now().strftime("%Y/%m/%d %H:%M:%S.%f")[:-3]),
    _Field("index", "", lambda gpu: gpu.index),
    _Field("count", "", lambda gpu: gpu.count),
    _Field("driver_version", "", Gpu.driver),
    _Field("name gpu_name", "", lambda gpu: gpu.text("Name")),
    _Field("uuid gpu_uuid", "", lambda gpu: gpu.text("UUID")),
    _Field("serial gpu_serial", "", lambda gpu: gpu.text("Serial")),
    _Field("vbios_version", "", lambda gpu: gpu.text("VbiosVersion")),
    _Field("pci.bus_id gpu_bus_id", "", Gpu.bus_id),
    _Field("pcie.link.gen.current", "", lambda gpu: gpu.number("CurrPcieLinkGeneration")),
    _Field("pcie.link.gen.max", "", lambda gpu: gpu.number("MaxPcieLinkGeneration")),
    _Field("pcie.link.width.current", "", lambda gpu: gpu.number("CurrPcieLinkWidth")),
    _Field("pcie.link.width.max", "", lambda gpu: gpu.number("MaxPcieLinkWidth")),
    _Field("compute_cap", "", Gpu.capability),
    _Field("memory.total", "MiB", lambda gpu: gpu.megabytes(0)),
    _Field("memory.free", "MiB", lambda gpu: gpu.megabytes(1)),
    _Field("memory.used", "MiB", lambda gpu: gpu.megabytes(2)),
    _Field("utilization.gpu", "%", lambda gpu: gpu.number("UtilizationRates")),
    _Field("utilization.memory", "%", lambda gpu: gpu.number("UtilizationRates", field=1)),
    _Field("temperature.gpu", "", lambda gpu: gpu.number("Temperature", 0)),
    _Field("fan.speed", "%", lambda gpu: gpu.number("FanSpeed")),
    _Field("pstate", "", lambda gpu: f"P{gpu.number('PerformanceState')}"),
    _Field("power.draw", "W", lambda gpu: f"{gpu.number('PowerUsage') / 1000:.2f}"),
    _Field("power.limit", "W", lambda gpu: f"{gpu.number('PowerManagementLimit') / 1000:.2f}"),
    _Field("clocks.current.graphics clocks.gr", "MHz", lambda gpu: gpu.number("ClockInfo", _GRAPHICS)),
    _Field("clocks.current.sm clocks.sm", "MHz", lambda gpu: gpu.number("ClockInfo", _SM)),
    _Field("clocks.current.memory clocks.mem", "MHz", lambda gpu: gpu.number("ClockInfo", _MEMORY)),
    _Field("clocks.max.graphics clocks.max.gr", "MHz", lambda gpu: gpu.number("MaxClockInfo", _GRAPHICS)),
    _Field("clocks.max.sm", "MHz", lambda gpu: gpu.number("MaxClockInfo", _SM)),
    _Field("clocks.max.memory clocks.max.mem", "MHz", lambda gpu: gpu.number("MaxClockInfo", _MEMORY)),
)


def open_gpus(library: Path, chosen: str) -> list[Gpu]:
    """`chosen` lists indices or UUIDs. Empty, it means all."""
    nvml, count = libraries.load(library), ctypes.c_uint()
    if not nvml or nvml.nvmlInit_v2() or nvml.nvmlDeviceGetCount_v2(ctypes.byref(count)):
        raise ScalepyError("no GPU is usable; `scalepy doctor` says why")
    gpus = [Gpu(nvml, index, count.value) for index in range(count.value)]
    wanted = set(chosen.split(","))
    if not (found := [gpu for gpu in gpus if not chosen or {str(gpu.index), gpu.text("UUID")} & wanted]):
        raise ScalepyError(f"there is no GPU '{chosen}'")
    return found


def field_names() -> list[str]:
    return [field.names for field in _FIELDS]


def listing(gpus: Sequence[Gpu]) -> Iterator[str]:
    return (f"GPU {gpu.index}: {gpu.text('Name')} (UUID: {gpu.text('UUID')})" for gpu in gpus)


def query(gpus: Sequence[Gpu], names: str, format: str) -> Iterator[str]:
    choices = {word.strip() for word in format.split(",")}
    if "csv" not in choices or choices - {"csv", "noheader", "nounits"}:
        raise ScalepyError("--query-gpu needs --format=csv, to which noheader and nounits may be added")
    rows = _rows(gpus, names, "nounits" not in choices)
    return (", ".join(row) for row in rows["noheader" in choices :])


def versions(gpus: Sequence[Gpu]) -> str:
    driver, cuda = gpus[0].driver(), ".".join(map(str, CUDA_VERSION[:2]))
    return f"NVIDIA-SMI {driver} (scalepy)    Driver Version: {driver}    CUDA Version: {cuda}"


def summary(gpus: Sequence[Gpu]) -> Iterator[str]:
    yield versions(gpus)
    rows = _rows(gpus, _SUMMARY, True)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _rows(gpus: Sequence[Gpu], names: str, has_units: bool) -> list[list[str]]:
    fields = [_field(name.strip()) for name in names.split(",")]
    headings = [field.names.split()[0] + (f" [{field.unit}]" if field.unit else "") for field in fields]
    return [headings, *([_value(field, gpu, has_units) for field in fields] for gpu in gpus)]


def _field(name: str) -> _Field:
    for field in _FIELDS:
        if name in field.names.split():
            return field
    raise ScalepyError(f"'{name}' is not a field that can be queried; --help-query-gpu lists them")


def _value(field: _Field, gpu: Gpu, has_unit: bool) -> str:
    try:
        return f"{field.read(gpu)} {field.unit if has_unit else ''}".rstrip()
    except _Unknown:
        return "[N/A]"
