"""Spells each `llvm.nvvm.*` intrinsic as PTX, so that it shares the lowering of the instruction.

A rule is a pattern for the intrinsic's name and the PTX for it, in which `\\1` is a group of the pattern.
Results are the first operands and arguments the rest. An instruction without operands gets all of them,
in order. The patterns are generous: a spelling that is not valid PTX is refused like any other.
"""

import re
from itertools import islice

from scalepy.inline_ptx.checking.matching import find_matches
from scalepy.inline_ptx.syntax.faults import PtxError

PREFIX = "llvm.nvvm."

_ROUND = r"(r[nzmp])"
_FLAGS = r"((?:\.(?:ftz|sat|relu|satfinite|nan|xorsign|abs))*)"
_FLOAT = r"(f|d|v2f16|v2bf16|f16|f16x2|bf16|bf16x2|f32|f64)"
_POINTERS = r"(?:\.p\d+)*"

# How intrinsics name types. In a rule's PTX, <NAME> is looked up here.
_TYPES = {
    "f": "f32",
    "d": "f64",
    "h": "f16",
    "s": "s16",
    "us": "u16",
    "i": "s32",
    "ui": "u32",
    "ll": "s64",
    "ull": "u64",
    "i16": "b16",
    "i32": "b32",
    "i64": "b64",
    "v2f16": "f16x2",
    "v2bf16": "bf16x2",
    "ceil": "rpi",
    "floor": "rmi",
    "round": "rni",
    "trunc": "rzi",
}

_RULES = (
    (r"read\.ptx\.sreg\.warpsize", "mov.u32 $0, WARP_SZ"),
    (r"read\.ptx\.sreg\.(clock64|globaltimer)", r"mov.u64 $0, %\1"),
    (r"read\.ptx\.sreg\.(lanemask|globaltimer|cluster)\.(.+)", r"mov.u32 $0, %\1_\2"),
    (r"read\.ptx\.sreg\.(.+)", r"mov.u32 $0, %\1"),
    # Barriers and fences
    (r"barrier\.cta\.(sync|arrive)(\.aligned)?\.(?:all|count)", r"barrier.\1\2"),
    (r"barrier\.cta\.red\.popc(\.aligned)?\.(?:all|count)", r"barrier.red.popc\1.u32"),
    (r"barrier\.cta\.red\.(and|or)(\.aligned)?\.(?:all|count)", r"barrier.red.\1\2.pred"),
    (r"(bar\.warp\.sync|membar\.\w+|fence\.proxy\.alias|fence\.sc\.cluster)", r"\g<0>"),
    (r"mbarrier\.(init)(\.shared)?", r"mbarrier.\1\2.b64 [$0], $1"),
    (r"mbarrier\.(inval)(\.shared)?", r"mbarrier.\1\2.b64 [$0]"),
    (r"mbarrier\.arrive(?:\.(drop))?(\.shared)?", r"mbarrier.arrive_\1\2.b64 $0, [$1]"),
    (r"mbarrier\.arrive(?:\.(drop))?(\.noComplete(?:\.shared)?)", r"mbarrier.arrive_\1\2.b64 $0, [$1], $2"),
    (r"mbarrier\.test\.wait(\.shared)?", r"mbarrier.test_wait\1.b64 $0, [$1], $2"),
    (r"mbarrier\.pending\.count", "mbarrier.pending_count.b64"),
    (r"barrier\.cluster\..+", r"\g<0>"),
    (r"mapa", "mapa.u64"),
    (r"getctarank", "getctarank.u64"),
    # Warps
    (r"activemask", "activemask.b32"),
    (r"shfl\.sync\.(\w+)\.[if]32", r"shfl.sync.\1.b32 $0, $2, $3, $4, $1"),
    (r"shfl\.sync\.(\w+)\.[if]32p", r"shfl.sync.\1.b32 $0|$1, $3, $4, $5, $2"),
    (r"shfl\.(\w+)\.[if]32", r"shfl.\1.b32"),
    (r"shfl\.(\w+)\.[if]32p", r"shfl.\1.b32 $0|$1, $2, $3, $4"),
    (r"vote\.ballot\.sync", "vote.sync.ballot.b32 $0, $2, $1"),
    (r"vote\.ballot", "vote.ballot.b32"),
    (r"vote\.(\w+)\.sync", r"vote.sync.\1.pred $0, $2, $1"),
    (r"vote\.(\w+)", r"vote.\1.pred"),
    (r"match\.any\.sync\.i(\d+)", r"match.any.sync.b\1 $0, $2, $1"),
    (r"match\.all\.sync\.i(\d+)p", r"match.all.sync.b\1 $0|$1, $3, $2"),
    (r"redux\.sync\.(add|min|max)", r"redux.sync.\1.s32"),
    (r"redux\.sync\.u(min|max)", r"redux.sync.\1.u32"),
    (r"redux\.sync\.(and|or|xor)", r"redux.sync.\1.b32"),
    # Memory
    (rf"atomic\.add\.gen\.f\.(cta|sys)\.(f\d+){_POINTERS}", r"atom.\1.add.\2 $0, [$1], $2"),
    (rf"atomic\.(add|inc|dec)\.gen\.i\.(cta|sys)\.i(\d+){_POINTERS}", r"atom.\2.\1.u\3 $0, [$1], $2"),
    (rf"atomic\.(min|max)\.gen\.i\.(cta|sys)\.i(\d+){_POINTERS}", r"atom.\2.\1.s\3 $0, [$1], $2"),
    (rf"atomic\.cas\.gen\.i\.(cta|sys)\.i(\d+){_POINTERS}", r"atom.\1.cas.b\2 $0, [$1], $2, $3"),
    (rf"atomic\.(\w+)\.gen\.i\.(cta|sys)\.i(\d+){_POINTERS}", r"atom.\2.\1.b\3 $0, [$1], $2"),
    (r"ldu\.global\..+", "ldu.global.<result> $0, [$1]"),
    (r"cp\.async\.(c[ag]\.shared\.global)\.(\d+)", r"cp.async.\1 [$0], [$1], \2"),
    (r"cp\.async\.(c[ag]\.shared\.global)\.(\d+)\.s", r"cp.async.\1 [$0], [$1], \2, $2"),
    (r"cp\.async\.(commit|wait)\.(?:group|all)", r"cp.async.wait_all;"),  # copies complete at once
    (r"cp\.async\.mbarrier\.arrive.*", r"\g<0>.b64 [$0]"),
    (r"isspacep\.shared\.cluster", "isspacep.shared::cluster"),
    (r"isspacep\.(\w+)", r"isspacep.\1"),
    (r"(prefetchu?(?:\.global|\.local)?\.L[12])(?:\.evict\.\w+)?", r"\1 [$0]"),
    (r"(discard(?:\.global)?\.L2)", r"\1 [$0], 128"),
    (r"(applypriority(?:\.global)?)\.L2\.evict\.normal", r"\1.L2::evict_normal [$0], 128"),
    (r"move\..+", "mov.<result>"),
    # Integers
    (r"mulhi\.(\w+)", r"mul.hi.<\1>"),
    (r"mul24\.(\w+)", r"mul24.lo.<\1>"),
    (r"sad\.(\w+)", r"sad.<\1>"),
    (r"idp4a\.([su])\.([su])", r"dp4a.\g<1>32.\g<2>32"),
    (
        r"idp2a\.([su])\.([su])",
        r"{ .reg .b32 b; shr.b32 b, $2, 16; selp.b32 b, b, $2, $3; dp2a.lo.\g<1>32.\g<2>32 $0, $1, b, $4; }",
    ),
    (r"prmt\.(rc8|rc16|ecl|ecr)", r"prmt.b32.\1 $0, $1, 0, $2"),
    (r"prmt(\.\w+)?", r"prmt.b32\1"),
    (r"fsh([lr])\.clamp\.i32", r"shf.\1.clamp.b32 $0, $2, $1, $3"),
    (r"fns", "fns.b32"),
    (r"bmsk\.(\w+)", r"bmsk.\1.b32"),
    (r"sext\.(\w+)", r"szext.\1.s32"),
    (r"zext\.(\w+)", r"szext.\1.u32"),
    (
        r"flo\.([su])\.i(\d+)",
        r"{ bfind.\1\2 $0, $1; @$2 bfind.shiftamt.\1\2 $0, $1; }",
    ),
    # Floating point
    (rf"(add|mul|div|fma|rcp|sqrt)\.{_ROUND}{_FLAGS}\.{_FLOAT}", r"\1.\2\3.<\4>"),
    (rf"(div|rcp|sqrt|rsqrt|sin|cos|ex2|lg2)\.approx{_FLAGS}\.{_FLOAT}", r"\1.approx\2.<\3>"),
    (r"div\.full(\.ftz)?", r"div.full\1.f32"),
    (r"sqrt\.f", "sqrt.rn.f32"),
    (rf"f(min|max|abs){_FLAGS}\.{_FLOAT}", r"\1\2.<\3>"),
    (r"neg\.(bf16|bf16x2)", r"neg.\1"),
    (rf"(ceil|floor|round|trunc){_FLAGS}\.([fd])", r"cvt.<\1>\2.<\3>.<\3>"),
    (rf"saturate{_FLAGS}\.([fd])", r"cvt.sat\1.<\2>.<\2>"),
    # Conversions
    (r"d2i\.lo", "mov.b64 {$0, _}, $1"),
    (r"d2i\.hi", "mov.b64 {_, $0}, $1"),
    (r"lohi\.i2d", "mov.b64 $0, {$1, $2};"),
    (rf"([fd])2(u?i|u?ll)\.{_ROUND}{_FLAGS}", r"cvt.\3i\4.<\2>.<\1>"),
    (rf"(u?i|u?ll|d|f)2(f|d|h|f16|bf16|tf32)\.(r[nzmp]|rna){_FLAGS}", r"cvt.\3\4.<\2>.<\1>"),
    (rf"ff(?:2|\.to\.)(b?f16x2)\.{_ROUND}{_FLAGS}", r"cvt.\2\3.\1.f32"),
    (rf"ff\.to\.(e4m3x2|e5m2x2)\.rn{_FLAGS}", r"cvt.rn.satfinite\2.\1.f32"),
    (rf"f16x2\.to\.(e4m3x2|e5m2x2)\.rn{_FLAGS}", r"cvt.rn.satfinite\2.\1.f16x2"),
    (rf"(e4m3x2|e5m2x2)\.to\.f16x2\.rn{_FLAGS}", r"cvt.rn\2.f16x2.\1"),
    # Control
    (r"nanosleep", "nanosleep.u32"),
    (r"pm\.event\.mask", "pmevent.mask 0"),
)
_SPELLINGS = {".nan": ".NaN", "arrive_.": "arrive."}


def spell(name: str, operand_count: int, result_bits: int) -> str | None:
    """The PTX for an intrinsic, in LLVM's notation for asm, or None if there is no rule for it."""
    name = name.removeprefix(PREFIX)
    if name.startswith("wmma."):
        return _spell_wmma(name, operand_count)
    for pattern, replacement in _RULES:
        # Compiling all the patterns would take longer than the rest of the pass.
        may_match = not pattern[:2].isalpha() or pattern[:2] == name[:2]
        if may_match and (match := re.fullmatch(pattern, name)):
            return _finish(match.expand(replacement), operand_count, result_bits)
    return None


def _finish(ptx: str, operand_count: int, result_bits: int) -> str:
    types = _TYPES | {"result": f"b{result_bits}"}
    ptx = re.sub(r"<(\w+)>", lambda word: types.get(word[1], word[1]), ptx)
    for intrinsic, instruction in _SPELLINGS.items():
        ptx = ptx.replace(intrinsic, instruction)
    if ptx[-1] in ";}":
        return ptx
    operands = "" if " " in ptx else ", ".join(f"${index}" for index in range(operand_count))
    return f"{ptx} {operands};"


def _spell_wmma(name: str, operand_count: int) -> str | None:
    numbers = iter(range(operand_count))

    def vector(length: int | None) -> str:
        return "{" + ",".join(f"${number}" for number in islice(numbers, length)) + "}"

    if match := re.fullmatch(r"wmma\.(\w+)\.(load|store)\.(\w)\.(row|col)(\.stride)?\.(\w+)\.p(\d)", name):
        shape, action, matrix, layout, stride, type, space = match.groups()
        length = operand_count - 1 - bool(stride)
        if action == "load":
            operands = [vector(length), f"[${next(numbers)}]"]
        else:
            operands = [f"[${next(numbers)}]", vector(length)]
        operands += [f"${number}" for number in numbers]
        space = {"1": ".global", "3": ".shared"}.get(space, "")
        return f"wmma.{action}.{matrix}.sync.aligned.{layout}.{shape}{space}.{type} {', '.join(operands)};"
    pattern = (
        r"wmma\.(\w+)\.mma((?:\.\w+\.popc)?(?:\.row|\.col){2}(?:\.r[nzmp])?)\.(\w+)(\.f\d+)?(\.satfinite)?"
    )
    if not (match := re.fullmatch(pattern, name)):
        return None
    shape, options, type, addend, saturate = match.groups("")
    total = "f64" if type == "f64" else "f32" if "f" in type else "s32"
    types = f"{type}{addend}" if addend else f"{total}.{type}.{type}.{total}"
    mnemonic = f"wmma.mma.sync.aligned{options}.{shape}.{types}{saturate}"
    try:
        roles = find_matches(mnemonic, 0)[0].roles
    except PtxError:
        return None
    return f"{mnemonic} {', '.join(vector(role.length) for role in roles)};"
