"""Random kernels that load, multiply, change and read fragments, in loops and branches that part their warps.

They test that fragments behave as on NVIDIA however they are kept. Each has two fragments of A, four of B,
and four of sums.
"""

import random
from typing import NamedTuple


class Family(NamedTuple):
    sum: str  # its C++ type
    factor: str  # the function of the harness that makes a word
    # Shapes, with the words of A and of B that each takes.
    shapes: tuple[tuple[str, int, int], ...]
    types: tuple[str, ...]
    wmma_load: str  # the shape and type of one that gives at least the four words of A


_INTEGER_SHAPES = (("m16n8k32", 4, 2), ("m16n8k16", 2, 1), ("m8n8k16", 1, 1))
_NIBBLE_SHAPES = (("m16n8k64", 4, 2), ("m16n8k32", 2, 1), ("m8n8k32", 1, 1))
_HALF_SHAPES = (("m16n8k16", 4, 2), ("m16n8k8", 2, 1))
_BYTES = ("s32.s8.s8.s32", "s32.s8.s8.s32", "s32.u8.s8.s32", "satfinite.s32.s8.u8.s32")
FAMILIES = (
    Family("int", "of_bytes", _INTEGER_SHAPES, _BYTES, "m32n8k16.s8"),
    Family("float", "of_halves", _HALF_SHAPES, ("f32.f16.f16.f32",), "m16n16k16.bf16"),
    Family("unsigned", "of_halves", _HALF_SHAPES, ("f16.f16.f16.f16",), "m16n16k16.bf16"),
    Family("int", "of_bytes", _NIBBLE_SHAPES, ("s32.s4.s4.s32", "s32.u4.s4.s32"), "m32n8k16.u8"),
    Family(
        "float", "of_floats", (("m16n8k8", 4, 2), ("m16n8k4", 2, 1)), ("f32.tf32.tf32.f32",), "m16n16k8.tf32"
    ),
)
_LOCKED = (
    "while (atomicCAS(&lock, 0, 1)) {} __threadfence_block(); *(volatile int *)&count += 1;"
    "__threadfence_block(); atomicExch(&lock, 0); __syncwarp();"
)


def seeds():
    return list(range(150))


def assembly(text, outputs, inputs, clobbers=""):
    """The text names its operands as `%`, in order, and may repeat them by number."""
    parts = text.split("%")
    text = parts[0] + "".join(
        f"%{part}" if part[0].isdigit() else f"%{number}{part}" for number, part in enumerate(parts[1:])
    )
    return f'asm volatile("{text}" : {", ".join(outputs)} : {", ".join(inputs)} {clobbers});'


def vector(count):
    return "{" + ",".join("%" * count) + "}"


class Kernel:
    def __init__(self, seed):
        self.random, self.family = random.Random(seed), FAMILIES[seed % len(FAMILIES)]
        self.types = self.random.choice(self.family.types)
        self.shape = self.random.choice(self.family.shapes)
        self.counters = ["three"]

    def choose(self, *choices):
        return self.random.choice(choices)

    def line(self):
        """The first word of 16 bytes in the warp's area."""
        counter, constant = self.choose(*self.counters), self.random.randrange(32)
        row = self.choose("lane", "lane % 16 * 3 + lane / 16", "(lane ^ lane / 8)", f"(lane ^ {counter})")
        return f"area + 4 * ({row} + {self.choose(0, f'{counter} * 16')} + {constant})"

    def load(self, words):
        kind = self.choose("whole", "whole", "whole", "halves", "single", "plain", "wmma")
        if kind == "plain":
            return "".join(f"{word} = *({self.line()});" for word in words)
        outputs = [f'"=r"({word})' for word in words]
        if kind == "wmma":
            shape, type = self.family.wmma_load.split(".")
            text = f"wmma.load.a.sync.aligned.{self.choose('row', 'col')}.{shape}.{type} {vector(4)}, [%], %;"
            start = f"area + 8 * ({self.choose(*self.counters)} + {self.random.randrange(8)})"
            stride = self.choose("32", "(three + 1) * 8", "32 + warp % 2 * 16")
            return assembly(text, outputs, [f'"l"({start})', f'"r"({stride})'], ': "memory"')
        count = {"whole": 4, "halves": 2, "single": 1}[kind]
        transposed = "" if self.family.factor == "of_floats" else self.choose("", "", ".trans")
        text = f"ldmatrix.sync.aligned.m8n8.x{count}{transposed}.b16 {vector(count)}, [%];"
        return self.choose("", "", "", self.store()).join(
            assembly(text, outputs[start : start + count], [f'"l"({self.line()})'], ': "memory"')
            for start in range(0, 4, count)
        )

    def load_a(self):
        which = self.choose(0, 1)
        return self.load([f"a[{which}][{index}]" for index in self.choose((0, 1, 2, 3), (0, 2, 1, 3))])

    def load_b(self):
        first = self.choose(0, 2)
        return self.load([f"b[{first + index // 2}][{index % 2}]" for index in range(4)])

    def store(self):
        place = f"{self.random.randrange(4)} * 32 + lane"
        return f"__syncwarp(); area[{place}] = fresh({self.random.randrange(999)}); __syncwarp();"

    def product(self, row, column, sums):
        """All of the depth of two fragments, in as many instructions as the shape needs."""
        shape, a_count, b_count = self.shape
        count = 2 if self.family.sum == "unsigned" or a_count == 1 else 4
        letter = "f" if self.family.sum == "float" else "r"
        again = "{" + ",".join(f"%{index}" for index in range(count)) + "}"
        text = f"mma.sync.aligned.{shape}.row.col.{self.types} {vector(count)}, {vector(a_count)}, "
        lines = []
        for start in range(0, self.choose(4, 4, 4, a_count), a_count):
            lower = start % 2 * 2
            outputs = [f'"+{letter}"(c[{sums}][{lower + index}])' for index in range(count)]
            inputs = [f'"r"(a[{row}][{start + index}])' for index in range(a_count)]
            inputs += [f'"r"(b[{column}][{start // 2 + index}])' for index in range(b_count)]
            lines.append(assembly(f"{text}{vector(b_count)}, {again};", outputs, inputs))
        return "".join(lines)

    def products(self):
        first, order = self.choose(0, 2), self.random.sample(range(4), self.choose(4, 4, 3, 2, 1))
        return "".join(self.product(sums // 2, first + sums % 2, sums) for sums in order)

    def scale(self):
        factors = self.choose(("-1",) * 4, ("1 - lane / 4 % 2 * 2",) * 2 + ("-1",) * 2, ("lane % 3 - 1",) * 4)
        tile, term = self.random.randrange(4), self.choose("0", "1", "lane % 4")
        indices = self.choose(range(4), range(4), range(1))
        text = "".join(f"c[{tile}][{n}] = scaled(c[{tile}][{n}], {factors[n]}, {term});" for n in indices)
        return self.choose(text, text, f"if (lane < 5) {{ {text} area[area_words - 1 - lane] = 0; }}")

    def element(self):
        return f"c[{self.random.randrange(4)}][{self.random.randrange(4)}]"

    def read(self):
        chained = f"a[0][{self.random.randrange(4)}] ^= {self.element()};"
        seen = f"seen = 31 * seen + whole({self.element()});"
        return self.choose(
            seen, f"{self.element()} = {self.element()};", chained if self.family.sum == "int" else seen
        )

    def loop(self):
        name = f"i{len(self.counters)}"
        self.counters.append(name)
        end = self.choose("three", "three", "three", "three - warp % 2", "three - 3")
        body = (
            self.statements(self.random.randint(1, 3)) + self.products() + self.statements(self.choose(0, 1))
        )
        self.counters.pop()
        leave = self.choose("", "", "", "", f"if ({name} == warp) break;", _LOCKED)
        return f'_Pragma("unroll 1") for (int {name} = 0; {name} < int({end}); ++{name}) {{ {body} {leave} }}'

    def branch(self):
        counter = self.choose(*self.counters)
        condition = self.choose(f"{counter} % 2", f"{counter} != 1", "warp == 1", f"({counter} + warp) % 2")
        return f"if ({condition}) {{ {self.statements(2)} }} else {{ {self.statements(self.choose(0, 1))} }}"

    def statements(self, count):
        kinds = [self.load_a, self.load_a, self.load_b, self.load_b, self.products, self.scale, self.read]
        if len(self.counters) < 3:
            kinds += [self.loop, self.branch]
        return " ".join(self.choose(*kinds)() for _ in range(count))


def source(seed):
    kernel = Kernel(seed)
    body = kernel.statements(1) + kernel.loop() + kernel.statements(1)
    return f"KERNEL(kernel_{seed}, {kernel.family.sum}, {kernel.family.factor}, {body})\n"


def write(chosen, folder):
    (folder / "kernels.h").write_text("".join(map(source, chosen)))
