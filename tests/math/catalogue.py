"""A call of each function of the math API. Most signatures follow from the names."""

import re
from typing import NamedTuple

from docs.tables import api_names

from .bounds import FAST, HALF, LIBRARY

# These need several threads, or memory. tests/programs/math/half_memory.cu has them.
ELSEWHERE = re.compile(r"__(ld|st)..$|__ldg$|__shfl|atomicAdd")

C_TYPES = {
    **{"f16": "__half", "bf16": "__nv_bfloat16", "f32": "float", "f64": "double"},
    **{"f16x2": "__half2", "bf16x2": "__nv_bfloat162", "f32x2": "float2"},
    **{"s16": "short", "u16": "unsigned short", "s32": "int", "u32": "unsigned"},
    **{"s64": "long long", "u64": "unsigned long long", "small": "int", "order": "int"},
}
_WORDS = {
    **{"half": "f16", "bfloat16": "bf16", "float": "f32", "double": "f64", "short": "s16", "ushort": "u16"},
    **{"int": "s32", "uint": "u32", "ll": "s64", "ull": "u64", "longlong": "s64"},
    **{"half2": "f16x2", "bfloat162": "bf16x2", "float2": "f32x2"},
    **{"char": "s8", "uchar": "u8", "hiint": "s32", "loint": "s32"},
}
_WORD = "|".join(_WORDS)

# Pattern, and the kinds of the arguments. A result that is a float has the kind of the first.
_INTEGERS = {
    r"__(brev|popc)|__nv_bswap32|__v(abs|absss|neg|negss)[24]": "u32",
    r"__(brev|popc)ll|__nv_bswap64": "u64",
    r"__nv_bswap16": "u16",
    r"__clz|__ffs|abs": "s32",
    r"__(clz|ffs)ll|ll?abs": "s64",
    r"__(byte_perm|funnelshift_\w+|usad|dp2a_..|dp4a)|__vi(addm..|m..3)_(u32|.16x2)\w*": "u32 u32 u32",
    r"__sad|__vi(addm..|m..3)_s32\w*": "s32 s32 s32",
    r"__(mul24|mulhi|rhadd)|__vim.._s32_relu|min|max": "s32 s32",
    r"__(umul24|umulhi|uhadd|urhadd|v\w+)|um(in|ax)": "u32 u32",
    r"__mul64hi|llm(in|ax)": "s64 s64",
    r"__umul64hi|ullm(in|ax)": "u64 u64",
}
# Functions of <math.h> by their double names: the call, with T for the float type, and the arguments.
_SHAPES = {
    "atan2 copysign fdim fmax fmin fmod hypot rhypot nextafter pow remainder": ("F(a, b)", "T T"),
    "fma norm3d rnorm3d": ("F(a, b, c)", "T T T"),
    "norm4d rnorm4d": ("F(a, b, c, d)", "T T T T"),
    "ldexp scalbn scalbln": ("F(a, b)", "T small"),
    "jn yn": ("F(a, b)", "order T"),
    "norm rnorm": ("decltype(a) v[] = {a, b, c}; return F(3, v)", "T T T"),
    "frexp": ("int e; a = F(a, &e); return isfinite(a) ? a + 4 * e : a", "T"),
    "modf": ("b = F(a, &a); return threadIdx.x % 3 ? b : a", "T T"),
    "remquo": ("int q; a = F(a, b, &q); return a + q % 8", "T T"),
    "sincos sincospi": ("F(a, &a, &b); return threadIdx.x % 2 ? b : a", "T T"),
    "nan": ('F("")', "T"),
}
_INTEGER_RESULTS = re.compile(r"ilogb|ll?r(int|ound)|is(finite|inf|nan)|signbit")


class Call(NamedTuple):
    function: str
    code: str  # an expression, or statements, over a, b, c and d
    arguments: tuple
    result: str  # a float kind, or "" for bits
    bound: object = None  # None where the result must be NVIDIA's exactly

    @property
    def name(self):
        return f"{self.function}({', '.join(self.arguments)})"


def _call(function, arguments, result, code="", bound=None):
    kinds = tuple(arguments.split())
    code = (code or f"F({', '.join('abcd'[: len(kinds)])})").replace("F(", f"{function}(")
    return Call(function, code, kinds, result if "f" in result else "", bound)


def _conversions(name):
    if match := re.fullmatch(rf"__({_WORD})(?:2|_as_)({_WORD})(_r.)?", name):
        source, result = _WORDS[match[1]], _WORDS[match[2]]
        yield _call(name, source, "" if "_as_" in name else result)
    elif match := re.fullmatch(rf"(?:__(floats|halves|lows|highs)2|make_)({_WORD})(_rn)?", name):
        result = _WORDS[match[2]]
        source = {"floats": "f32", "lows": result, "highs": result}.get(match[1], result[:-2])
        yield _call(name, f"{source} {source}", result)
    elif match := re.fullmatch(rf"__(?:low|high)2({_WORD})|__lowhigh2highlow", name):
        result = _WORDS.get(match[1], "")
        for source in ("f16x2", "bf16x2"):
            if result in ("", "f32") or source.startswith(result):
                yield _call(name, source, result)
    elif name == "__hiloint2double":
        yield _call(name, "s32 s32", "")


def _halves(name):
    if match := re.fullmatch(
        r"__h(2div|cmadd|(abs|neg|isinf|isnan|fma|add|sub|mul|div|m..|b?..u?)2?)(_\w+)?", name
    ):
        packed = "x2" * bool(re.search("2|cmadd", name))
        count = 1 if re.match("abs|neg|is", match[1]) else 3 if re.match("fma|cmadd", match[1]) else 2
        is_float = re.match("abs|neg|fma|add|sub|mul|2?div|max|min|cmadd", match[1])
        for kind in (f"f16{packed}", f"bf16{packed}"):
            code = "F(a) != 0" if name == "__hisnan" else ""
            yield _call(name, f"{kind} " * count, kind if is_float else "", code)
    elif (match := re.fullmatch(r"h(2?)(\w+)", name)) and not name.startswith("hypot"):
        for kind in ("f16", "bf16"):
            kind += "x2" * bool(match[1])
            yield _call(name, kind, kind, bound=HALF.get(match[2]))


def _intrinsics(name):
    if match := re.fullmatch(r"__([fd])(add|sub|mul|div|rcp|r?sqrt|fma|maf?|maf_ieee)(2?)_r.", name):
        kind = "f64" if match[1] == "d" or match[2] == "ma" else "f32" + "x2" * bool(match[3])
        count = 3 if "ma" in match[2] else 1 if re.search("rcp|sqrt", name) else 2
        # nvcc has the paired forms only from sm_100 on. They are defined half by half.
        single = f"__f{match[2].removeprefix('f').replace('ma', 'maf')}{name[-3:]}"
        halves = (f"{single}({', '.join(f'{each}.{half}' for each in 'abc'[:count])})" for half in "xy")
        code = f"IF_NVCC(make_float2({', '.join(halves)}), F({', '.join('abc'[:count])}))" if match[3] else ""
        yield _call(name, f"{kind} " * count, kind, code)
    elif name in FAST:
        code = _SHAPES["sincos sincospi"][0] if "sincos" in name else ""
        yield _call(
            name, "f32 " * (2 if re.search("pow|divide|sincos", name) else 1), "f32", code, FAST[name]
        )
    elif name == "__saturatef":
        yield _call(name, "f32", "f32")
    elif name == "__fns":
        yield _call(name, "u32 u32 s32", "", "F(a, b % 32, c % 9)")
    elif name.startswith("__vib"):
        kind = "s32" if name.endswith("s32") else "u32"
        flags = "&p, &q" if "x2" in name else "&p"
        yield _call(
            name, f"{kind} {kind}", "", f"bool p, q = 0; a = F(a, b, {flags}); return a * 4ll + p * 2 + q"
        )
    elif arguments := next(
        (kinds for pattern, kinds in _INTEGERS.items() if re.fullmatch(pattern, name)), None
    ):
        yield _call(name, arguments, "")


def _library(name, names):
    is_float = name.endswith("f") and name[:-1] in names
    base, kind = (name[:-1], "f32") if is_float else (name, "f64")
    code, arguments = next((shape for key, shape in _SHAPES.items() if base in key.split()), ("", "T"))
    if _INTEGER_RESULTS.fullmatch(base):
        yield _call(name, kind, "", "F(a) != 0" if re.match("is|sign", name) else "")
    else:
        bound = LIBRARY[base][not is_float] if base in LIBRARY else None
        yield _call(name, arguments.replace("T", kind), kind, code, bound)


def calls():
    names, found = api_names("math"), []
    for name in names:
        if not ELSEWHERE.match(name):
            found += (
                [*_conversions(name)] or [*_intrinsics(name)] or [*_halves(name)] or _library(name, names)
            )
    return [*found, _call("__hadd", "s32 s32", "")]
