"""Random kernels whose threads part, meet and share memory, with no data race."""

import random
import re

# U stands for a number and C for a condition. S is a statement of one thread, W one that a whole warp must
# reach, and B one that a whole block must. A lone | is a semicolon, which here parts the choices.
_FORMS = {
    "U": "U + U ; U * U ; U ^ U >> 3 ; U % 7 ; C ? U : U ; min(U, U) ; input[U % 64] ; mix(U)",
    "C": "U < U ; U & 4 ; C && C ; id < n - 77 ; x > 0 && y + 1 < height ; x != 40 ; thread < 48 ; z == 1",
    "S": """
        u0 += U| ; u1 ^= U| ; own[U % 2] = U| ; u0 += own[U % 2]| ; atomicAdd(sums + U % 4096, U)| ;
        if (C) { S } ; if (C) { S } else { S S } ; for (u32 i = 0, e = U % 4| i < e| i++) { S u1 += i| } ;
        for (int i = 0| i < small| i++) { u0 += input[i] * U| S } ;
        for (int i = 0| i < 5| i++) { if (C) break| S if (C) continue| u1 = mix(u1)| } ;
        switch (U % 4) { case 0: S case 1: S break| case 2: S }""",
    "W": """
        S ; u0 += __shfl_xor_sync(~0u, U, 5)| ; u1 += __ballot_sync(~0u, C)| ; if (thread < 32) { W } ;
        if (thread / 32 % 2) { W W } ; for (int i = 0| i < small| i++) { W } ; if (block & 1) { W } ;
        { u32 m = __ballot_sync(~0u, C)|
          if (m >> thread % 32 & 1) u0 += __shfl_sync(m, u1, __ffs(m) - 1)| }""",
    "B": """
        S ; W ; shared[thread] = U| SYNC u0 += shared[U % threads]| SYNC ; if (block % 3) { B } ;
        for (int i = 0| i < small| i++) { B B } ; own[0] = U| SYNC u1 += blocks[U % threads * 2]| SYNC ;
        shared[thread] = 0| SYNC atomicAdd(shared + U % 8, U)| SYNC u1 += shared[thread % 8]| SYNC ;
        shared[thread] = U| SYNC for (u32 s = threads / 2| s| s /= 2) {
            if (thread < s) shared[thread] += shared[thread + s]| SYNC } u0 += shared[0]| SYNC""",
}
_LEAVES = {
    "U": "u0 u1 u0 u1 id x y z thread block small threadIdx.x blockIdx.y blockDim.x gridDim.x 3",
    "C": "u0&2 id&1 x<width-3 y>0",
    "S": "u0=mix(u0+u1)| own[1]+=u0|",
    "W": "u0+=__shfl_down_sync(~0u,u1,1)|",
    "B": "shared[thread]=u0|SYNC;u1+=shared[threads-1-thread]|SYNC",
}
_BLOCKS = ["256, 1, 1", "16, 16, 1", "32, 4, 2", "64, 1, 1", "128, 4, 1"]
# These two are for threads that meet no others.
_ODD_BLOCKS = ["5, 3, 1", "12, 6, 2", "100, 1, 1"]
_EXITS = ["", "if (id >= n) return| ", "if (x >= width - 5 || y == 2) return| "]
_GRIDS = ["4099, 1, 1", "4096, 1, 1", "37, 61, 1", "16, 32, 8", "7, 9, 43"]


def _filled(text, depth, chance):
    def part(match):
        if depth <= 0 or (match[0] in "UC" and chance.random() < 0.5):
            chosen = chance.choice(_LEAVES[match[0]].split())
        else:
            chosen = _filled(chance.choice(_FORMS[match[0]].split(" ;")).strip(), depth - 1, chance)
        return {"U": f"u32({chosen})", "C": f"({chosen})"}.get(match[0], f"{{ {chosen} }}")

    return re.sub(r"\b[UCSWB]\b", part, text)


def write(seeds, folder):
    """The threads of a kernel meet unless its seed leaves 0 or 1 when divided by 4."""
    kernels, launches = [], []
    for seed in seeds:
        chance, kind = random.Random(seed), "SSWB"[seed % 4]
        exits = _EXITS if kind == "S" else [""]
        body = _filled(chance.choice(exits) + f"{kind} {kind} {kind} if (C) return| S", 3, chance)
        text = re.sub(r"(?<!\|)\|(?!\|)", ";", " ".join(body.split())).replace("SYNC", "__syncthreads();")
        kernels.append(f"BEGIN(k{seed}) {text} END")
        block = chance.choice(_BLOCKS + _ODD_BLOCKS * (kind == "S"))
        launches.append(f"{{k{seed}, {{{chance.choice(_GRIDS)}}}, {{{block}}}}}")
    (folder / "kernels.h").write_text(
        "\n".join([*kernels, f"const Launch launches[] = {{{', '.join(launches)}}};"])
    )
