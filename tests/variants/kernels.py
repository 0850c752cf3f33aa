"""Random kernels whose results lean on what a variant fixes."""

import random
import re

# U, F, D and H stand for expressions of u32, float, double and half, C for a condition and J for an index.
_FORMS = {
    "U": """
        U + U; U * U; U ^ U; U << U; U >> U; U / U; U % U; int(U) / int(U % 9); int(U) % int(U % 5);
        min(U, U); u64(U) * U / (u64(U) * U); F; int(F); (long long)D; bits(F); __float2int_rn(F);
        __umulhi(U, U); C ? U : U; __popc(U); __vmaxs4(U, U); input[U % 64]""",
    "F": """
        F + F; F - F; F * F; F * F + F; F - F * F; F * F + F * F; F / F; 1 / F; -F; fmaf(F, F, F); sqrtf(F);
        rsqrtf(F); expf(F); logf(F); __expf(F); __logf(F); __sinf(F); tanhf(F); powf(F, F);
        __fdividef(F, F); fminf(F, F); fmaxf(F, F); floorf(F); fabsf(F); __saturatef(F); int(U % 64); D; H;
        C ? F : F; a[J]; b[J]""",
    "D": "D + D; D * D; D * D - D; D / D; sqrt(D); rsqrt(D); exp(D); fmin(D, D); F; int(U); C ? D : D",
    "H": "H + H; H * H; H * H + H; H / H; hsqrt(H); F",
    "C": "U < U; U & 1; F < F; !(D >= D); C && C; id % 8 < 5",
}
_LEAVES = {
    "U": "u0 u1 id n small zero blockDim.x gridDim.x blockIdx.x threadIdx.y fields.count fields.bias 1 33",
    "F": "f0 f1 f0 scale tiny one fields.scale 0.1f 3",
    "D": "d0 d0 wide fields.weight 0.1",
    "H": "f0 f1 scale",
    "C": "u0&2 small&1 id&1 zero",
}
_TYPES = {"U": "u32", "F": "float", "D": "double", "H": "__half", "C": "bool"}
_STRAIGHT = [
    *("u0 += U;", "u1 ^= U;", "f0 = F;", "f1 += F;", "d0 = D;", "a[J] = F;", "b[J] += F;"),
    "if (C) { f1 = F * F; } f0 += f1;",
    "for (int j = 0; j < 4; j++) a[j] = b[j] * F + a[j];",
]
_LOOPS = [
    "for (int i = 0; i < small; i++) { S f0 += F * i; }",
    "for (u32 i = 1; i <= fields.count; i += small) { S f1 = f1 * F + __logf(i); u1 += U / i; }",
]


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def expression(self, kind, depth):
        if depth == 0 or self.random.random() < 0.25:
            leaf = self.random.choice(_LEAVES[kind].split())
            return f"{_TYPES[kind]}({leaf})"
        return f"{_TYPES[kind]}({self.fill(self.random.choice(_FORMS[kind].split(';')).strip(), depth - 1)})"

    def fill(self, text, depth=2):
        def part(match):
            if match[0] == "S":
                return self.fill(self.random.choice(_STRAIGHT), 1)
            return str(self.random.randrange(4)) if match[0] == "J" else self.expression(match[0], depth)

        return re.sub(r"\b[UFDHCJS]\b", part, text)

    def body(self, is_short):
        """Short kernels are those whose blocks get folded."""
        forms, count = (_STRAIGHT[:-1], 2) if is_short else (_STRAIGHT + _LOOPS, 7)
        return " ".join(self.fill(self.random.choice(forms), 2 if is_short else 3) for _ in range(count))


def write(seeds, folder):
    lines = [f"BEGIN(k{seed}) {_Writer(seed).body(is_short=seed % 3 == 0)} END" for seed in seeds]
    lines.append(f"Kernel *const kernels[] = {{{', '.join(f'k{seed}' for seed in seeds)}}};")
    (folder / "kernels.h").write_text("\n".join(lines))
