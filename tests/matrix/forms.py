"""Every matrix instruction that sm_90 runs within one warp, each as a kernel with random operands.

A block of two warps runs a form. Each thread gets WORDS words of input and of output.
"""

import itertools
import random
import re
import struct
from dataclasses import dataclass

THREADS = 64
WORDS = 32
BLOCK_BYTES = THREADS * WORDS * 4
BITS = {"f64": 64, "f32": 32, "tf32": 32, "s32": 32, "f16": 16, "bf16": 16, "b16": 16}
BITS |= {"s8": 8, "u8": 8, "e4m3": 8, "e5m2": 8, "s4": 4, "u4": 4, "b1": 1}
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "tf32": (8, 23), "f32": (8, 23), "f64": (11, 52)}
FLOATS |= {"e4m3": (4, 3), "e5m2": (5, 2)}
LAYOUTS = ("row", "col")
BLOCKS = 2
# Warps take these in turn: how far an integer C lies from overflow, or None for anywhere.
STYLES = (None, 100_000, 300)
# The words of a thread's input at which A, B, C and the sparsity metadata start.
A, B, C, METADATA = 0, 8, 16, 24


@dataclass(frozen=True)
class Form:
    opcode: str
    operands: str
    types: tuple[str, str, str] = ("s32", "s32", "s32")  # of A, B and C
    variant: str = ""

    @property
    def name(self):
        return self.opcode.replace(".sync.aligned", "") + self.variant


def registers(name, start, count, type):
    """A vector operand. r and w are a thread's inputs as 32 and 64 bits, and d and e its outputs."""
    if type == "f64":
        name, start = {"r": "w", "d": "e"}[name], start // 2
    return "{" + ",".join(f"{name}{start + index}" for index in range(count)) + "}"


def fragment_size(rows, columns, type):
    return max(1, rows * columns * BITS[type] // 32 // max(32, BITS[type]))


def dimensions(shape):
    return tuple(map(int, re.findall(r"\d+", shape)))


def product(opcode, sizes, a, b, c, d, extra="", variant=""):
    names = zip("drrr", (0, A, B, C), sizes, (d, a, b, c), strict=True)
    return Form(opcode, ",".join(registers(*name) for name in names) + extra, (a, b, c), variant)


def mma(shape, d, a, b, c, before="", after="", layouts="row.col", sparse="", selector=0):
    m, n, k = dimensions(shape)
    copies = 4 if (shape, a) == ("m8n8k4", "f16") else 1
    matrices = ((m, n, d), (m, k // 2 if sparse else k, a), (k, n, b), (m, n, c))
    sizes = [fragment_size(copies * rows, columns, type) for rows, columns, type in matrices]
    opcode = f"mma{sparse}.sync.aligned.{shape}.{layouts}{before}.{d}.{a}.{b}.{c}{after}"
    if sparse:
        return product(opcode, sizes, a, b, c, d, f",r{METADATA},{selector}", f" {selector}")
    return product(opcode, sizes, a, b, c, d)


def integer_forms(shapes, bits, **options):
    for shape, a, b, saturate in itertools.product(shapes, "su", "su", ("", ".satfinite")):
        yield mma(shape, "s32", f"{a}{bits}", f"{b}{bits}", "s32", saturate, **options)


def dense_forms():
    for first, second in itertools.product(LAYOUTS, LAYOUTS):
        for d, c in (("f16", "f16"), ("f32", "f16"), ("f32", "f32")):
            yield mma("m8n8k4", d, "f16", "f16", c, layouts=f"{first}.{second}")
    for shape in ("m16n8k8", "m16n8k16"):
        for type, sum in (("f16", "f16"), ("f16", "f32"), ("bf16", "f32")):
            yield mma(shape, sum, type, type, sum)
    for shape in ("m16n8k4", "m16n8k8"):
        yield mma(shape, "f32", "tf32", "tf32", "f32")
    for rounding in ("", ".rn", ".rz", ".rm", ".rp"):
        yield mma("m8n8k4", "f64", "f64", "f64", "f64", after=rounding)
    yield from integer_forms(("m8n8k16", "m16n8k16", "m16n8k32"), 8)
    yield from integer_forms(("m8n8k32", "m16n8k32", "m16n8k64"), 4)
    for shape, logic in itertools.product(("m8n8k128", "m16n8k128", "m16n8k256"), ("xor", "and")):
        yield mma(shape, "s32", "b1", "b1", "s32", after=f".{logic}.popc")


def sparse_forms():
    for type, sum in (("f16", "f16"), ("f16", "f32"), ("bf16", "f32"), ("tf32", "f32")):
        narrow = 256 // BITS[type]
        for k, selectors in ((narrow, 4), (2 * narrow, 2)):
            for selector in range(selectors):
                yield mma(f"m16n8k{k}", sum, type, type, sum, sparse=".sp", selector=selector)
    yield mma("m16n8k32", "f32", "f16", "f16", "f32", sparse=".sp::ordered_metadata")
    for bits in (8, 4):
        narrow = 256 // bits
        yield from integer_forms((f"m16n8k{narrow}", f"m16n8k{2 * narrow}"), bits, sparse=".sp")
        yield mma(f"m16n8k{narrow}", "s32", f"s{bits}", f"u{bits}", "s32", sparse=".sp", selector=1)


def movement_forms():
    for count, transposed, space in itertools.product((1, 2, 4), ("", ".trans"), ("", ".shared")):
        address = "[shared_row]" if space else "[generic_row]"
        opcode = f"ldmatrix.sync.aligned.m8n8.x{count}{transposed}{space}.b16"
        yield Form(opcode, f"{registers('d', 0, count, 'b16')},{address}")
    yield Form("movmatrix.sync.aligned.m8n8.trans.b16", "d0,r0")


# For each shape of wmma, the types of its factors and of its sums.
WMMA = {
    **dict.fromkeys(("m16n16k16", "m32n8k16", "m8n32k16"), ("f16 bf16 s8 u8", "f16 f32 s32")),
    "m16n16k8": ("tf32", "f32"),
    "m8n8k4": ("f64", "f64"),
    "m8n8k32": ("s4 u4", "s32"),
    "m8n8k128": ("b1", "s32"),
}


def wmma_extent(shape, matrix):
    m, n, k = dimensions(shape)
    return {"a": (m, k), "b": (k, n)}.get(matrix, (m, n))


def wmma_size(shape, matrix, type):
    return 8 if type == "f16" and matrix in "ab" else fragment_size(*wmma_extent(shape, matrix), type)


def wmma_layouts(matrix, type):
    return LAYOUTS if BITS[type] >= 8 else (LAYOUTS[matrix == "b"],)


def wmma_transfers():
    spaces = itertools.cycle((("", "memory"), (".global", "global"), (".shared", "shared")))
    for shape, (factors, sums) in WMMA.items():
        for matrix in "abcd":
            for type in (factors if matrix in "ab" else sums).split():
                count = wmma_size(shape, matrix, type)
                for layout in wmma_layouts(matrix, type):
                    leading = wmma_extent(shape, matrix)[layout == "row"]
                    stride = f",{max(leading, 256 // BITS[type]) + 256 // BITS[type]}"
                    for extra, variant in (("", ""), (stride, " strided")):
                        rest = f"{matrix}.sync.aligned.{layout}.{shape}"
                        if matrix == "d":
                            data = registers("r", 0, count, type)
                            yield Form(
                                f"wmma.store.{rest}.{type}", f"[result],{data}{extra}", variant=variant
                            )
                            continue
                        space, address = next(spaces)
                        operands = f"{registers('d', 0, count, type)},[{address}]{extra}"
                        yield Form(f"wmma.load.{rest}{space}.{type}", operands, variant=variant)


def wmma_products():
    for shape, (factors, _) in WMMA.items():
        for type in factors.split():
            sum = "s32" if type not in FLOATS else "f64" if type == "f64" else "f32"
            sums = itertools.product(("f16", "f32"), repeat=2) if type == "f16" else [(sum, sum)]
            layouts = list(itertools.product(wmma_layouts("a", type), wmma_layouts("b", type)))
            options = {"b1": (".xor.popc", ".and.popc"), "f64": ("", ".rz", ".rm", ".rp")}
            options = options.get(type, ("",) if type in FLOATS else ("", ".satfinite"))
            for (d, c), option, layout in itertools.product(sums, options, layouts):
                first, middle = (option if type == kind else "" for kind in ("b1", "f64"))
                types = f"{d}.{c}" if type == "f16" else f"{d}.{type}.{type}.{c}"
                last = option if option == ".satfinite" else ""
                opcode = f"wmma.mma{first}.sync.aligned.{'.'.join(layout)}.{shape}{middle}.{types}{last}"
                sizes = map(wmma_size, [shape] * 4, "dabc", (d, type, type, c))
                yield product(opcode, list(sizes), type, type, c, d)


def newer_forms():
    """Those of sm_89 and sm_90."""
    for a, b in itertools.product(("e4m3", "e5m2"), repeat=2):
        for shape, sum in itertools.product(("m16n8k16", "m16n8k32"), ("f16", "f32")):
            yield mma(shape, sum, a, b, sum)
        yield mma("m16n8k64", "f32", a, b, "f32", sparse=".sp")
    for shape, rounding in itertools.product(("m16n8k4", "m16n8k8"), ("", ".rz")):
        yield mma(shape, "f64", "f64", "f64", "f64", after=rounding)


def all_forms():
    groups = (dense_forms, sparse_forms, movement_forms, wmma_transfers, wmma_products, newer_forms)
    return [form for group in groups for form in group()]


def random_float(generator, type):
    """Small whole numbers, whose sums are exact in any order. Doubles have one order, and may be any."""
    exponent_bits, fraction_bits = FLOATS[type]
    bias, sign = 2 ** (exponent_bits - 1) - 1, generator.getrandbits(1)
    if type == "f64":
        exponent, fraction = bias + generator.randint(-12, 7), generator.getrandbits(fraction_bits)
    else:
        exponent, fraction = generator.choice(((0, 0), (0, 0), (1, 0), (1, 1), (2, 0)))
        exponent, fraction = bias + exponent, fraction << fraction_bits - 1
        fraction |= generator.getrandbits(13) if type == "tf32" else 0  # bits that must be ignored
    return (sign << exponent_bits | exponent) << fraction_bits | fraction


def random_words(generator, type, style, matrix):
    if type in FLOATS:
        size = BITS[type] // 8
        values = (random_float(generator, type) for _ in range(32 // size))
        return b"".join(value.to_bytes(size, "little") for value in values)
    if matrix == "c" and (reach := style):
        return struct.pack("<8I", *(2**31 + generator.randint(-reach, reach) for _ in range(8)))
    return generator.randbytes(32)


def random_input(form):
    generator = random.Random(form.name)
    pairs = (0x4, 0xE) if form.types[0] == "tf32" else (0x4, 0x8, 0x9, 0xC, 0xD, 0xE)
    parts = []
    for thread in range(BLOCKS * THREADS):
        style = STYLES[thread // 32 % len(STYLES)]
        for matrix, type in zip("abc", form.types, strict=True):
            parts.append(random_words(generator, type, style, matrix))
        metadata = sum(generator.choice(pairs) << shift for shift in range(0, 32, 4))
        parts += [struct.pack("<I", metadata), generator.randbytes(28)]
    return b"".join(parts)


def kernel_source(index, form):
    used = set(re.findall(r"\w+", form.operands))
    lines = [".reg .b32 r<32>, d<8>; .reg .f64 w<16>, e<4>;"]
    for position, name in enumerate(("memory", "result", "shared", "generic_row", "shared_row", "global")):
        if name in used:
            lines.append(f".reg .b64 {name}; mov.b64 {name}, %{position + 2};")
    for name in sorted(name for name in used if re.fullmatch(r"[rw]\d+", name)):
        size = 4 if name[0] == "r" else 8
        lines.append(f"ld.b{8 * size} {name}, [%0+{size * int(name[1:])}];")
    lines.append(f"{form.opcode} {form.operands};")
    for name in sorted(name for name in used if re.fullmatch(r"[de]\d+", name)):
        size = 4 if name[0] == "d" else 8
        lines.append(f"st.b{8 * size} [%1+{size * int(name[1:])}], {name};")
    return f'FORM({index}, "{{ {" ".join(lines)} }}")\n'


def write(forms, folder):
    """Writes what the harness needs: forms.h to be built, and input.bin to run."""
    (folder / "forms.h").write_text("".join(map(kernel_source, range(len(forms)), forms)))
    (folder / "input.bin").write_bytes(b"".join(random_input(form) for form in forms))
