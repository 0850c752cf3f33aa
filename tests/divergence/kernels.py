"""Random kernels whose threads wait for each other, and whose results CUDA still defines.

A plan is a list of steps that a group of threads all take, in order: shuffles, votes, barriers, letters,
locks, exits and splits into smaller groups. It is then written out so that threads take those steps by
different ways: in other branches, rounds of a loop, calls, depths of recursion or targets of a pointer.
"""

import random
import re
from typing import NamedTuple

COUNT = 1600
# Each meets in a recursive call. Built by nvcc 13.0, on an H200, they do not give what model.h gives.
WRONG_ON_NVIDIA = (669, 692, 693)

_BLOCKS = ((32, 1), (64, 1), (96, 1), (48, 2), (16, 4), (8, 12), (40, 1), (7, 11))
_LETTERS = 8
# U is a number, C a condition, and V a variable.
_FORMS = {
    "U": "U + U; U ^ U; U * 33 + U; U >> U % 8; mix(U); C ? U : U; min(U, U)",
    "C": "U & 1; U & 4; U % 3 == 0; U % 16 == 5; U < U; C && C; C || C",
}
_LEAVES = {
    "U": "t.u0; t.u1; t.u2; t.id; threadIdx.x; threadIdx.y; t.id / 32; t.threads; 5",
    "C": "t.id & 1; t.id & 32; threadIdx.x < 32; threadIdx.y & 1; t.id % 32 == 0; t.u0 & 2; t.threads > 50",
}
_PLAIN = (
    "V += U;",
    "V = V * 5 ^ U;",
    "if (C) V ^= U;",
    "for (u32 i = U % 4; i--;) { V += U; if (C) break; }",
)
# M is the group's mask, and L a lane of it that has not ended.
_MEETINGS = (
    "{ const u32 lane = L; V += __shfl_sync(M, U, lane); }",
    "{ const u32 lane = L; V ^= __shfl_sync(M, U, lane); }",
    "V += __ballot_sync(M, C);",
    "V += __any_sync(M, C);",
    "V ^= __match_any_sync(M, U % 4);",
    "V += __reduce_add_sync(M, U);",
    "V -= __reduce_max_sync(M, U);",
)
_COUNT = "V += barrier_count(C);"


class Step(NamedTuple):
    text: str = ""
    # For a step that holds others: "split" has a plan for each half, and "repeat" and "while" have one.
    kind: str = ""
    plans: tuple = ()

    def exits(self):
        return "return" in self.text or any(step.exits() for plan in self.plans for step in plan)


class _Writer:
    def __init__(self, seed):
        self.random, self.seed, self.name = random.Random(seed), seed, f"k{seed}"
        self.block = self.random.choice(_BLOCKS)
        self.threads = self.block[0] * self.block[1]
        self.has_exits = self.random.random() < 0.35
        self.is_whole = self.threads % 32 == 0 and not self.has_exits
        self.lock = self.random.randrange(4)
        # Kernels with few detours try the proof that none is needed.
        self.detours = self.random.choice((1, 2, 4, 6))
        self.letters, self.functions, self.names, self.depth = 0, [], 0, 0

    def fill(self, text, mask="m", depth=1):
        def part(match):
            if (kind := match[0]) == "V":
                return f"t.u{self.random.randrange(3)}"
            if kind == "M":
                return mask
            if kind == "L":
                living = mask if self.is_whole else f"__ballot_sync({mask}, 1)"
                return f"lane_in({living}, {self.fill('U')})"
            is_leaf = depth == 0 or self.random.random() < 0.4
            form = self.random.choice((_LEAVES if is_leaf else _FORMS)[kind].split("; "))
            return f"{'u32' if kind == 'U' else 'bool'}({self.fill(form, mask, depth - 1)})"

        return re.sub(r"\b[UCVML]\b", part, text)

    def fresh(self, prefix):
        self.names += 1
        return f"{prefix}{self.names}"

    def plan(self, whole_block, level, repeated=False):
        count = self.random.randint(2, 5) if level == 0 else self.random.randint(0, 2)
        return [step for _ in range(count) for step in self.steps(whole_block, level, repeated)]

    def steps(self, whole_block, level, repeated):
        choice = self.random.randrange(16)
        if choice < 2 and level < 2:
            return [Step(kind="split", plans=tuple(self.plan(False, level + 1) for _ in range(2)))]
        if choice == 2 and level < 2:
            return [
                Step(str(self.random.randint(2, 3)), "repeat", (self.plan(whole_block, level + 1, True),))
            ]
        if choice == 3 and level < 2:
            return [Step(kind="while", plans=(self.plan(False, level + 1),))]
        if choice == 4:
            call = f"lock{self.random.choice(('', '_in_a_call'))}<{self.lock}>(t, which);"
            section = f"const u32 which = U % kLocks; {call} add_and_unlock<{self.lock}>(t, which, U);"
            return [Step(f"if (C) {{ {section} }}")]
        if choice in (5, 6) and self.has_exits:
            return [Step("if (mix(U + t.id) % 5 == 0) return finish(t, LETTERS);")]
        if choice == 7 and self.is_whole:
            # Through shared memory, within the group.
            read = "V += t.shared[t.id / 32 * 32 + lane_in(M, U)]; __syncwarp(M);"
            return [Step("t.shared[t.id] = U; __syncwarp(M);"), Step(read)]
        if choice in (8, 9) and whole_block:
            wait = self.random.choice(["barrier();", *[f"counted_barrier({self.threads});"] * self.is_whole])
            if self.has_exits:
                return [Step(_COUNT)]
            # The first barrier parts this use of shared memory from a warp's own.
            read = f"V ^= t.shared[U % t.threads]; {wait}"
            return [Step(_COUNT), Step(f"t.shared[t.id] = U; {wait}"), Step(read)]
        if choice == 10 and whole_block and not repeated and self.letters < _LETTERS:
            self.letters += 1
            return [Step("send(t, U);"), Step("if (C) V += receive(t, U);")]
        return [Step(self.random.choice(_MEETINGS))] * self.random.choice((1, 1, 2))

    def write(self, plan, mask):
        if not plan:
            return self.fill(self.random.choice(_PLAIN)) if self.random.random() < 0.5 else ""
        if self.detours and self.random.random() < 0.35:
            self.detours -= 1
            self.depth += 1
            text = self.detour(plan, mask)
            self.depth -= 1
            return text
        if len(plan) > 1:
            cut = self.random.randrange(1, len(plan))
            return f"{self.write(plan[:cut], mask)} {self.write([], mask)} {self.write(plan[cut:], mask)}"
        return self.write_step(plan[0], mask)

    def write_step(self, step, mask):
        own, i = self.fresh("m"), self.fresh("i")
        if step.kind == "split":
            first, second = (self.write(plan, own) for plan in step.plans)
            vote = f"const bool c = {self.fill('C')}; u32 {own} = __ballot_sync({mask}, c);"
            return f"{{ {vote} if (c) {{ {first} }} else {{ {own} ^= {mask}; {second} }} }}"
        if step.kind == "repeat":
            return f"for (u32 {i} = 0; {i} < {step.text}; {i}++) {{ {self.write(step.plans[0], mask)} }}"
        if step.kind == "while":
            start = f"u32 {i} = {self.fill('U')} % 3, {own} = {mask}"
            goes_on = f"{own} = __ballot_sync({own}, {i}), {i}"
            return f"for ({start}; {goes_on}; {i}--) {{ {self.write(step.plans[0], own)} }}"
        text = self.fill(step.text, mask)
        # On an H200, the count varies from run to run if the lanes of a warp take it by different calls.
        return "barrier();" if step.text == _COUNT and self.depth else text

    def detour(self, plan, mask):
        def again(steps=plan, own_mask=mask):
            return self.write(steps, own_mask)

        def function(body, result="__noinline__ void"):
            name = self.fresh(f"{self.name}_f")
            self.functions.append((f"__device__ {result} {name}(Thread &t, u32 m, u32 depth)", body))
            return name

        condition, number, i = self.fill("C"), self.fill("U"), self.fresh("i")
        shape = self.random.randrange(5 if any(step.exits() for step in plan) else 9)
        if shape == 0:
            return f"if ({condition}) {{ {again()} }} else {{ {again()} }}"
        if shape == 1:
            late = f"for (u32 {i} = 0, turn{i} = {number} % 3; {i} < 3 + t.threads / 200; {i}++)"
            return f"{late} {{ if ({i} != turn{i}) {{ t.u1 += {i}; continue; }} {again()} }}"
        if shape == 2:
            # Some take the first steps early, and the others take them late.
            cut = self.random.randrange(len(plan) + 1)
            early = f"const bool {i} = {condition}; if ({i}) {{ {again(plan[:cut])} }}"
            return f"{{ {early} {again([])} if (!{i}) {{ {again(plan[:cut])} }} {again(plan[cut:])} }}"
        if shape == 3:
            cases = f"case 0: t.u2++; case 1: {{ {again()} }} break; default: {again()}"
            return f"switch ({number} % 3) {{ {cases} }}"
        if shape == 4:
            # A loop with two ways in.
            loop = f"top{i}: t.u0 += {i}; inside{i}: if ({i} == 0) {{ {again()} }} if ({i}--) goto top{i};"
            return f"{{ u32 {i} = {number} % 3; if ({condition}) goto inside{i}; {loop} }}"
        if shape == 5:
            name = function(again(own_mask="m"))
            return f"if ({condition}) {name}(t, {mask}, 0); else {{ t.u1 *= 3; {name}(t, {mask}, 1); }}"
        if shape == 6:
            # The type is the kernel's own, or each pointer could lead into all kernels of the file.
            result = f"Result<{self.seed}>"
            table = ", ".join(function(f"{again(own_mask='m')} return {{}};", result) for _ in range(2))
            pointers = f"{result} (*volatile {i}[])(Thread &, u32, u32) = {{{table}}};"
            return f"{{ {pointers} {i}[{number} % 2](t, {mask}, 0); }}"
        if shape == 7:
            return f"{function(again(own_mask='m'))}(t, {mask}, 0);"
        # Each depth keeps an array and a value across the call, which goes through another function.
        other = self.fresh(f"{self.name}_f")
        deeper = f"u32 kept[3] = {{t.u0, depth, t.u1}}, old = t.u2; {other}(t, m, depth - 1);"
        name = function(
            f"if (depth) {{ {deeper} t.u2 += kept[t.u0 % 3] ^ old; }} else {{ {again(own_mask='m')} }}"
        )
        signature = f"__device__ __noinline__ void {other}(Thread &t, u32 m, u32 depth)"
        self.functions.append((signature, f"{name}(t, m, depth); t.u1 += depth;"))
        return f"{name}(t, {mask}, {number} % 3);"

    def source(self):
        body = f"{self.write(self.plan(True, 0), 'm')} finish(t, LETTERS);"
        lines = [f"{signature};" for signature, _ in self.functions]
        lines += [f"{signature} {{ {text} }}" for signature, text in self.functions]
        return "\n".join([*lines, f"BEGIN({self.name}) {body} }}"]).replace("LETTERS", str(self.letters))


def seeds():
    return list(range(COUNT))


def write(chosen, folder):
    writers = [_Writer(seed) for seed in chosen]
    launches = ", ".join(f"{{{each.name}, dim3{each.block}}}" for each in writers)
    lines = [*(each.source() for each in writers), f"const Launch launches[] = {{{launches}}};"]
    (folder / "kernels.h").write_text("\n".join(lines))
