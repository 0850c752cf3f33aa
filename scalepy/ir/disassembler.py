"""LLVM's disassemblers."""

import ctypes
from collections.abc import Iterator

from scalepy.toolchain.errors import ScalepyError

from .api import decode, encode, llvm

_WORD = 4


def disassemble(generator: str, triple: str, processor: str, code: bytes) -> Iterator[tuple[int, str]]:
    """The offset and text of each instruction."""
    for part in ("TargetInfo", "TargetMC", "Disassembler"):
        getattr(llvm, f"Initialize{generator}{part}")()
    if not (context := llvm.CreateDisasmCPU(encode(triple), encode(processor), None, 0, None, None)):
        raise ScalepyError(f"LLVM has no disassembler for {processor}")
    data, text, offset = ctypes.create_string_buffer(code), ctypes.create_string_buffer(512), 0
    while offset < len(code):
        start = ctypes.byref(data, offset)
        size = llvm.DisasmInstruction(context, start, len(code) - offset, offset, text, len(text))
        yield offset, decode(text.value).strip() if size else f".long 0x{code[offset:][:_WORD][::-1].hex()}"
        offset += size or _WORD
