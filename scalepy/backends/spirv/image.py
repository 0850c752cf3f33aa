"""The code of a SPIR-V image: the file's variables as one block of data, and a module for each kernel.

docs/formats.md specifies it. A driver then compiles only the kernels that a program launches.
"""

import struct
from collections.abc import Sequence

from scalepy.formats import fatbin
from scalepy.ir import Module

from .placement import Data, place_shared
from .primitives import CLOCK, HAS_MAILBOXES, MAY_WAIT_FOR_BLOCKS, NUMBERS, RUNS_IN_ROUNDS
from .writer.code import Code
from .writer.kernel import write_kernel
from .writer.numbers import Capability


def pack(module: Module, kernels: Sequence[fatbin.Kernel]) -> tuple[bytes, dict[str, int]]:
    """Also gives each kernel's bytes of static shared memory."""
    data, shared_bytes = Data(module), {}
    named = {each.name: offset for each, offset in data.offsets.items() if not each.is_local}
    parts = [_number(data.size), _text(data.initial)]
    parts += [_number(len(data.pointers)), *map(_number, data.pointers)]
    parts += [_number(len(named)), *(_name(name) + _number(offset) for name, offset in named.items())]
    parts.append(_number(len(kernels)))
    shared = place_shared(module)
    for record in kernels:
        kernel = module.function(record.name)
        assert kernel
        room = shared[kernel]
        spirv = write_kernel(code := Code(), module, kernel, data, room, record)
        needs = {
            "mailboxes": kernel.has_attribute(HAS_MAILBOXES),
            "rounds": kernel.has_attribute(RUNS_IN_ROUNDS),
            "other_blocks": kernel.has_attribute(MAY_WAIT_FOR_BLOCKS),
            "clock": any(call.function == kernel for call in module.calls(CLOCK)),
            "doubles": Capability.FLOAT64 in code.capabilities,
            "wide_atomics": Capability.INT64_ATOMICS in code.capabilities,
            **dict.fromkeys(code.specializable, True),
        }
        flags = sum(NUMBERS[f"needs_{need}"] for need, is_needed in needs.items() if is_needed)
        parts += [_name(record.name), _number(flags), _number(room.dynamic_start), _text(spirv)]
        shared_bytes[record.name] = room.static_bytes
    return b"".join(parts), shared_bytes


def _number(value: int) -> bytes:
    return struct.pack("<Q", value)


def _text(contents: bytes) -> bytes:
    return _number(len(contents)) + contents + bytes(-len(contents) % 8)


def _name(name: str) -> bytes:
    return _text(name.encode(errors="surrogateescape"))
