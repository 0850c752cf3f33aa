"""Writes a file's bytes as a C array."""

from collections.abc import Iterator
from dataclasses import dataclass

from scalepy.toolchain.errors import ScalepyError

_ELEMENTS = {"char": 1, "short": 2, "int": 4, "longlong": 8}
_BYTES_IN_LINE = {1: 16, 2: 16, 4: 32, 8: 32}


@dataclass(frozen=True)
class Array:
    name: str
    type: str
    is_const: bool
    is_static: bool
    has_length: bool
    uses_stdint: bool
    alignment: int
    section: str


def padded(data: bytes, padding: str) -> bytes:
    try:
        return data + bytes(int(word, 0) for word in padding.split(",") if word)
    except ValueError:
        raise ScalepyError(f"the padding is '{padding}', but must be a list of bytes") from None


def lines(data: bytes, array: Array) -> Iterator[str]:
    if array.type not in _ELEMENTS:
        raise ScalepyError(f"the type is '{array.type}', but must be one of {', '.join(_ELEMENTS)}")
    size = _ELEMENTS[array.type]
    if array.has_length or array.uses_stdint:
        yield "#include <stdint.h>"
    yield '#ifdef __cplusplus\nextern "C" {\n#endif\n'
    yield f"{_declaration(array)} = {{"
    rows = (data[start : start + _BYTES_IN_LINE[size]] for start in range(0, len(data), _BYTES_IN_LINE[size]))
    yield ",\n".join(_numbers(row, size) for row in rows)
    yield "};\n"
    if array.has_length:
        yield f"uint32_t {array.name}Length = {-(-len(data) // size)};\n"
    yield "#ifdef __cplusplus\n}\n#endif"


def _declaration(array: Array) -> str:
    widest = "uint64_t" if array.uses_stdint else "unsigned long long"
    words = {
        "static": array.is_static,
        "const": array.is_const,
        widest if array.type == "longlong" else f"unsigned {array.type}": True,
        f"{array.name}[]": True,
        f"__attribute__((aligned({array.alignment})))": array.alignment > 1,
        f'__attribute__((section("{array.section}")))': bool(array.section),
    }
    return " ".join(word for word, is_wanted in words.items() if is_wanted)


def _numbers(row: bytes, size: int) -> str:
    suffix = "ULL" if size == 8 else ""
    values = (int.from_bytes(row[start : start + size], "little") for start in range(0, len(row), size))
    return ",".join(f"0x{value:0{2 * size}x}{suffix}" for value in values)
