"""A job is one texture or surface instruction, a resource and many operands. harness.cu runs it."""

import random
import struct
from dataclasses import dataclass

ARRAY, MIPMAP, LINEAR, PITCHED = range(4)
WRAP, CLAMP, MIRROR, BORDER = range(4)
LAYERED_FLAG, SURFACE_FLAG, CUBEMAP_FLAG = 1, 2, 4
RESULT_BYTES = 16

# The asm operands: four results, the object, and the words of one sample.
OPERANDS = [
    "r0",
    "r1",
    "r2",
    "r3",
    "object",
    "layer",
    "x",
    "y",
    "z",
    "level",
    "ux",
    "uy",
    "uz",
    "vx",
    "vy",
    "vz",
    "i",
    "j",
    "k",
]
COORDINATES = {
    "1d": "{$x}",
    "2d": "{$x,$y}",
    "3d": "{$x,$y,$z,$z}",
    "a1d": "{$layer,$x}",
    "a2d": "{$layer,$x,$y,$y}",
    "cube": "{$x,$y,$z,$z}",
    "acube": "{$layer,$x,$y,$z}",
}


@dataclass(frozen=True)
class Job:
    name: str
    statement: str
    format: str  # the kind and bits of a channel, and the number of channels: u8x4, f32x1
    size: tuple[int, int, int]  # as for cudaMalloc3DArray
    samples: tuple[bytes, ...] = ()
    texels: bytes = b""
    resource: int = ARRAY
    flags: int = 0
    levels: int = 1
    address: tuple[int, int, int] = (CLAMP, CLAMP, CLAMP)
    linear: bool = False
    mipmap_linear: bool = False
    normalized: bool = False
    read_normalized: bool = False
    srgb: bool = False
    seamless: bool = False
    exact_trilinear: bool = False
    anisotropy: int = 0
    bias: float = 0
    level_range: tuple[float, float] = (0, 15)
    border: tuple[float, float, float, float] = (0, 0, 0, 0)

    @property
    def channel_bytes(self):
        return int(self.format[1:-2]) // 8

    @property
    def channel_count(self):
        return int(self.format[-1])

    @property
    def is_surface(self):
        return bool(self.flags & SURFACE_FLAG)

    @property
    def result_bytes(self):
        return RESULT_BYTES * len(self.samples) + (len(self.texels) if self.is_surface else 0)

    def extent(self, level):
        width, height, depth = self.size
        if not self.flags & (LAYERED_FLAG | CUBEMAP_FLAG):
            depth >>= level
        return max(1, width >> level), max(1, height >> level), max(1, depth)

    def value_count(self):
        extents = map(self.extent, range(self.levels))
        return self.channel_count * sum(width * height * depth for width, height, depth in extents)

    def pack(self, kernel):
        header = struct.pack(
            "<23i7f",
            *(kernel, len(self.samples), self.is_surface, self.resource),
            *("suf".index(self.format[0]), self.channel_count, self.channel_bytes),
            *(*self.size, self.flags, self.levels, *self.address, self.linear, self.mipmap_linear),
            *(self.normalized, self.read_normalized, self.srgb, self.seamless),
            *(self.exact_trilinear, self.anisotropy, self.bias, *self.level_range, *self.border),
        )
        return header + self.texels + b"".join(self.samples)


def sample(**operands):
    """Packs the words of one sample: floats as floats, and integers as integers."""
    values = (operands.get(name, 0) for name in OPERANDS[5:])
    return b"".join(
        struct.pack("<f", value) if isinstance(value, float) else struct.pack("<I", value % 2**32)
        for value in values
    )


def noise(job, generator: random.Random, exponents=4):
    """Random texels. Floats have exponents within the given distance of zero."""
    count = job.value_count()
    if job.format[0] != "f":
        return generator.randbytes(count * job.channel_bytes)
    values = (
        generator.uniform(-1, 1) * 2.0 ** generator.randint(-exponents, exponents) for _ in range(count)
    )
    return struct.pack(f"<{count}{'f' if job.channel_bytes == 4 else 'e'}", *values)


def kernel_source(index, statement):
    for name in sorted(OPERANDS, key=len, reverse=True):
        statement = statement.replace(f"${name}", f"%{OPERANDS.index(name)}")
    words = ", ".join(f'"r"(in[n].words[{word}])' for word in range(len(OPERANDS) - 5))
    return f"""
__global__ void kernel{index}(unsigned long long object, const Operands *in, uint4 *out, int count) {{
  for (int n = threadIdx.x; n < count; n += blockDim.x) {{
    uint4 r = {{}};
    asm volatile("{statement}" : "+r"(r.x), "+r"(r.y), "+r"(r.z), "+r"(r.w)
                 : "l"(object), {words} : "memory");
    out[n] = r;
  }}
}}"""


def write(jobs, folder):
    """Writes what the harness needs: kernels.h to be built, and jobs.bin to run."""
    statements = list(dict.fromkeys(job.statement for job in jobs))
    names = ", ".join(f"kernel{index}" for index in range(len(statements)))
    kernels = "".join(map(kernel_source, range(len(statements)), statements))
    (folder / "kernels.h").write_text(f"{kernels}\nconst Kernel kernels[] = {{{names}}};\n")
    packed = b"".join(job.pack(statements.index(job.statement)) for job in jobs)
    (folder / "jobs.bin").write_bytes(packed)


def split(jobs, results):
    """The results of each job, by name."""
    parts, start = {}, 0
    for job in jobs:
        parts[job.name] = results[start : start + job.result_bytes]
        start += job.result_bytes
    assert start == len(results)
    return parts
