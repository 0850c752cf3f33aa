"""Random kernels whose results CUDA defines, so that every compiler and GPU must give the same."""

import random
import re

COUNT = 1000

# U, W, F and D stand for expressions of u32, u64, float and double, and C for a condition. Floats are added
# and multiplied by intrinsics, because a compiler is free to fuse the operators. And nvcc assumes that
# __mul24 does not overflow.
_FORMS = {
    "U": """
        U + U; U - U; U * U; U ^ U; U & U; U | U; ~U; U << U % 32; U >> U % 32; int(U) >> U % 32;
        U / (U | 1); U % (U | 1); int(U) / int(U % 100 + 1); int(U) % -7; C ? U : U; min(U, U);
        max(int(U), int(U)); __popc(U); __clz(U); __ffs(U); __brev(U); __umulhi(U, U);
        __mul24(short(U), short(U)); __byte_perm(U, U, U & 0x7777); short(U); (unsigned char)U;
        (signed char)U; __funnelshift_l(U, U, U); __vaddus4(U, U); __sad(U, U, U); W; W >> 32; bits(F);
        __float2int_rz(F); __float2uint_rn(F); __double2int_rd(D); local[U % 4]; shared[U % threads];
        input[U % threads]; __popcll(W); C""",
    "W": """
        W + W; W - W; W * W; W ^ W; W << U % 64; W >> U % 64; (long long)W >> U % 64; W / (W | 1);
        W % (U | 1); int(U); u64(U) * U; __umul64hi(W, W); min(W, W); C ? W : W; bits(D); __float2ll_rz(F);
        __brevll(W)""",
    "F": """
        __fadd_rn(F, F); __fmul_rn(F, F); __fadd_rz(F, F); __fmul_ru(F, F); fmaf(F, F, F); __fdiv_rn(F, F);
        sqrtf(F); fabsf(F); -F; floorf(F); rintf(F); fminf(F, 3.5f); U; int(U); W; D; C ? F : F;
        __saturatef(F)""",
    "D": """
        __dadd_rn(D, D); __dmul_rn(D, D); __dadd_rd(D, D); fma(D, D, D); __ddiv_rn(D, D); sqrt(D); trunc(D);
        F; int(U); (long long)W; C ? D : D""",
    "C": """
        U < U; int(U) <= int(U); U & 1; U % 3 == 0; W > W; F < F; !(D >= D); C && C; C || C; id & 32;
        id % 8 < 5""",
}
_LEAVES = {
    "U": "u0 u1 u2 u3 u0 u1 id 0 1 7 32 0x80000000 0xffffffff",
    "W": "w0 w1 w0 1 0xffffffff00000000",
    "F": "f0 f1 f0 0.1f 1e-40f",
    "D": "d0 d1 d0 0.1",
    "C": "u0&2 u1&4 u3&1 id&1",
}
_TYPES = {"U": "u32", "W": "u64", "F": "float", "D": "double", "C": "bool"}
# ptxas 13.0 misfolds a bfe whose position it finds to be past the top bit.
_PTX = [
    f'asm("{text}" : "=r"(V) : "r"(U), "r"(U), "r"(U));'
    for text in (
        "prmt.b32 %0, %1, %2, %3;",
        "lop3.b32 %0, %1, %2, %3, 0x96;",
        "shl.b32 %0, %1, %2;",
        "shf.r.clamp.b32 %0, %1, %2, %3;",
        "mad.hi.s32 %0, %1, %2, %3;",
        "dp4a.u32.s32 %0, %1, %2, %3;",
        "bfind.s32 %0, %1;",
        "{.reg .b32 t; add.cc.u32 t, %1, %2; addc.u32 %0, t, %3;}",
        "{.reg .b32 t; and.b32 t, %2, 15; bfe.s32 %0, %1, t, 9;}",
        "{.reg .pred p; .reg .b32 t; mov.b32 t, %1; "
        "setp.lt.s32 p, %2, %3; @p bra L; not.b32 t, t; L: mov.b32 %0, t;}",
    )
]
# V is a variable, and M the mask of the lanes that are here together.
_PLAIN = [*["V = U;", "V += U;"] * 4, "w0 = W;", "w1 ^= W;", "f0 = F;", "f1 = F;", "d0 = D;", "d1 = D;"]
_PLAIN += ["local[U % 4] = U;", "u0 = called(U, &u3);", *_PTX]
_WARP = [
    "V ^= __shfl_sync(M, U, lane_in(M, U));",
    "w0 += __shfl_sync(M, W, lane_in(M, id + 1));",
    "V += __ballot_sync(M, C);",
    "V += __any_sync(M, C) + 2 * __all_sync(M, C);",
    "V ^= __match_any_sync(M, U % 4);",
    "V += __reduce_add_sync(M, U);",
    "V -= __reduce_min_sync(M, int(U));",
    "__syncwarp(M);",
]
_WHOLE_WARP = [
    "V += __shfl_xor_sync(M, U, N);",
    "V += __shfl_up_sync(M, U, N, 16);",
    "f0 = __shfl_down_sync(M, F, N);",
]
_BLOCK = [
    f"{{ u32 t = U; __syncthreads(); {write}; __syncthreads(); }}"
    for write in (
        "shared[threadIdx.x] = t",
        "atomicAdd(shared + t % threads, id)",
        "atomicMax(shared + t % 5, t)",
    )
] + ["V += __syncthreads_count(C);"]

# Who runs a statement together.
BLOCK, WARP, LANES, THREAD = range(4)
_SIMPLE = {THREAD: _PLAIN, LANES: _PLAIN + _WARP * 2, WARP: _PLAIN + (_WARP + _WHOLE_WARP) * 2}
_SIMPLE[BLOCK] = _SIMPLE[WARP] + _BLOCK * 3


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def expression(self, kind, depth):
        if depth == 0 or self.random.random() < 0.15:
            return f"{_TYPES[kind]}({self.random.choice(_LEAVES[kind].split())})"
        return f"{_TYPES[kind]}({self.fill(self.random.choice(_FORMS[kind].split(';')).strip(), depth - 1)})"

    def fill(self, text, depth=2, mask=""):
        def part(match):
            simple = {"V": f"u{self.random.randrange(4)}", "N": str(self.random.randrange(1, 16)), "M": mask}
            return simple.get(match[0]) or self.expression(match[0], depth)

        return re.sub(r"\b[UWFDCVNM]\b", part, text)

    def body(self, together, mask, level, count=0):
        return " ".join(
            self.statement(together, mask, level) for _ in range(count or self.random.randint(1, 3))
        )

    def statement(self, together, mask, level):
        def inner(now, new_mask=mask):
            return self.body(max(together, now), new_mask, level + 1)

        i, own, shape = f"i{level}", f"m{level + 1}", self.random.randrange(18 if level < 3 else 1)
        condition, number = self.fill("C"), self.fill("U")
        if shape == 1:
            return f"if ({condition}) {{ {inner(THREAD)} }} else {{ {inner(THREAD)} }}"
        if shape == 2:
            leave = self.random.choice(("break", "continue"))
            body = f"{inner(THREAD)} if ({condition}) {leave}; u2 += {i};"
            return f"for (u32 {i} = {number} % 6; {i}--;) {{ {body} }}"
        if shape == 3:
            cases = f"case 0: {inner(THREAD)} case 2: {inner(THREAD)} break; default: u1++;"
            return f"switch ({number} % 4) {{ {cases} }}"
        if shape == 4:
            return f"for (u32 {i} = 0; {i} < blockIdx.x + 2; {i}++) {{ {inner(BLOCK)} }}"
        if shape == 5 and together != THREAD:
            split = f"const bool c = {condition}; u32 {own} = __ballot_sync({mask}, c);"
            arms = f"{{ {inner(LANES, own)} }} else {{ {own} ^= {mask}; {inner(LANES, own)} }}"
            return f"{{ {split} if (c) {arms} }}"
        if shape == 6 and together != THREAD:
            return f"for (u32 {i} = __reduce_xor_sync({mask}, {number}) % 3; {i}--;) {{ {inner(WARP)} }}"
        return self.fill(self.random.choice(_SIMPLE[together]), mask=mask)


def seeds():
    return list(range(COUNT))


def write(chosen, folder):
    lines = [f"BEGIN(k{seed}) {_Writer(seed).body(BLOCK, 'm0', 0, 7)} END" for seed in chosen]
    lines.append(f"void (*const kernels[])(const u32 *, u64 *) = {{{', '.join(f'k{n}' for n in chosen)}}};")
    (folder / "kernels.h").write_text("\n".join(lines))
