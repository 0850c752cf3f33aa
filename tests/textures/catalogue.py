"""The texture and surface jobs whose results are recorded on NVIDIA hardware."""

import itertools
import math
import random
import struct
from dataclasses import replace

from .jobs import (
    BORDER,
    CLAMP,
    COORDINATES,
    CUBEMAP_FLAG,
    LAYERED_FLAG,
    LINEAR,
    MIPMAP,
    PITCHED,
    SURFACE_FLAG,
    WRAP,
    Job,
    noise,
    sample,
)

MODES = ("wrap", "clamp", "mirror", "border")
FORMATS = ("f32x4", "f32x1", "f16x2", "u8x4", "s8x2", "u16x1", "s16x4", "u32x2", "s32x1")
RESULTS = "{$r0,$r1,$r2,$r3}"
EDGES = (0.0, -0.0, 0.5, 1.0, -1.0, 1e-40, -1e-9, 3e9, -3e9, 1e30, math.inf, -math.inf, math.nan)
COLOUR = (0.3, -0.7, 0.5, 1234.567)

# For each geometry: the size of its array, its flags, and the number of its coordinates.
GEOMETRIES = {
    "1d": ((13, 0, 0), 0, 1),
    "2d": ((13, 6, 0), 0, 2),
    "3d": ((5, 6, 7), 0, 3),
    "a1d": ((13, 0, 3), LAYERED_FLAG, 1),
    "a2d": ((13, 6, 3), LAYERED_FLAG, 2),
    "cube": ((6, 6, 6), CUBEMAP_FLAG, 3),
    "acube": ((6, 6, 12), CUBEMAP_FLAG | LAYERED_FLAG, 3),
}


def vector(names, count):
    used = names.split()[:count]
    return "{" + ",".join("$" + name for name in used + used[2:]) + "}"


def lookup(geometry, mode="", coordinates="f32", offset=False, opcode="tex"):
    count = GEOMETRIES[geometry][2]
    extra = {".level": ["$level"], ".grad": [vector("ux uy uz", count), vector("vx vy vz", count)]}
    operands = [RESULTS, f"[$object,{COORDINATES[geometry]}]", *extra.get(mode, [])]
    operands += [vector("i j k", count)] if offset else []
    return f"{opcode}{mode}.{geometry}.v4.f32.{coordinates} {','.join(operands)};"


def coordinate(generator, job, axis):
    size = max(1, job.size[axis])
    if job.flags & CUBEMAP_FLAG:
        return generator.uniform(-2, 2) if generator.random() < 0.9 else float(generator.randint(-2, 2))
    if ".s32 " in job.statement:
        return generator.randint(-1, size)
    texels = generator.uniform(-size, 2 * size) if generator.random() < 0.3 else size * generator.random()
    if generator.random() < 0.3:  # on the edge of a texel, or half way between two weights
        step = generator.choice((2, 512))
        texels = round(texels * step) / step
    return texels / size if job.normalized or job.resource == MIPMAP else texels


def operands(generator, job):
    values = {name: coordinate(generator, job, axis) for axis, name in enumerate("xyz")}
    if job.flags & CUBEMAP_FLAG:  # NVIDIA divides by the major axis approximately, but for powers of two
        values[generator.choice("xyz")] = generator.choice((-4.0, -2.0, 2.0))
    values |= {name: generator.randint(-8, 7) for name in "ijk"}
    scale = 2 ** generator.uniform(-1, job.levels) / job.size[0]
    values |= {first + axis: generator.uniform(-scale, scale) for first in "uv" for axis in "xyz"}
    values["layer"] = generator.choice((0, 0, 1, 1, 2, 3, -1, 65537))
    whole_level = ".s32 " in job.statement or "txq" in job.statement
    values["level"] = (generator.randint if whole_level else generator.uniform)(-1, job.levels)
    return values


class Catalogue:
    """Builds the jobs, with the given number of samples in each."""

    def __init__(self, count):
        self.count = count

    def job(self, name, geometry, statement=None, format="f32x4", texels=None, change=None, **settings):
        generator = random.Random(name)
        size, flags, _ = GEOMETRIES[geometry]
        settings = {"size": size, "flags": flags, **settings}
        # Integers can be filtered only when they are read as floats.
        if settings.get("linear") or settings.get("mipmap_linear"):
            settings["read_normalized"] = format[0] != "f"
        job = Job(name, statement or lookup(geometry), format, **settings)
        samples = [operands(generator, job) for _ in range(self.count)]
        if change:
            samples = [values | change(generator, values) for values in samples]
        packed = tuple(sample(**values) for values in samples)
        return replace(job, samples=packed, texels=(texels or noise)(job, generator))

    def addressing(self):
        for geometry, mode, linear, normalized in itertools.product(GEOMETRIES, range(4), (0, 1), (0, 1)):
            settings = {"address": (mode,) * 3, "linear": linear, "normalized": normalized}
            name = f"{geometry} {MODES[mode]} linear={linear} normalized={normalized}"
            if normalized or "cube" not in geometry:
                yield self.job(f"address {name}", geometry, border=COLOUR, **settings)
            if geometry == "2d":
                yield self.job(f"edges {name}", geometry, change=edge_coordinates, **settings)
                yield self.job(f"pitched {name}", geometry, resource=PITCHED, **settings)
                yield self.job(f"large {name}", geometry, format="f32x1", size=(30011, 2, 0), **settings)
            if geometry in ("2d", "3d", "a2d") and normalized:
                yield self.job(f"offset {name}", geometry, lookup(geometry, offset=True), **settings)
        yield self.job("address mixed", "3d", address=(WRAP, BORDER, CLAMP), linear=1, normalized=1)

    def formats(self):
        border = {"address": (BORDER,) * 3, "border": COLOUR}
        for format in FORMATS:
            fetch = lookup("1d", coordinates="s32")
            yield self.job(f"format {format} point", "2d", format=format, texels=any_bits, **border)
            yield self.job(f"format {format} fetch", "1d", fetch, format, any_bits, resource=LINEAR)
            yield self.job(f"format {format} gather", "2d", gather("2d", "r"), format, any_bits, **border)
            if format[0] != "f" and "32" in format:
                continue
            for geometry in ("1d", "2d", "3d"):
                yield self.job(f"format {format} {geometry}", geometry, format=format, linear=1, **border)
            if format[0] == "f":
                yield self.job(f"format {format} special", "2d", None, format, special_floats, linear=1)
                continue
            unit = {"format": format, "read_normalized": 1}
            yield self.job(f"format {format} unit point", "2d", **unit, **border)
            yield self.job(f"format {format} unit fetch", "1d", fetch, resource=LINEAR, **unit)
            yield self.job(f"format {format} unit gather", "2d", gather("2d", "r"), **unit)
        for format, linear in itertools.product(("u8x1", "u8x2", "u8x4"), (0, 1)):
            settings = {"srgb": 1, "read_normalized": 1, "linear": linear, **border}
            yield self.job(f"srgb {format} linear={linear}", "2d", format=format, **settings)
        address = "[$object,{$x,$y}]"
        halves = "mov.b32 $r0,{a,b}; mov.b32 $r1,{c,d};"
        for name, statement in {
            "f16": f"{{.reg .b16 a,b,c,d; tex.2d.v4.f16.f32 {{a,b,c,d}},{address}; {halves}}}",
            "f16x2": f"tex.2d.v2.f16x2.f32 {{$r0,$r1}},{address};",
            "resident": f"{{.reg .pred p; tex.2d.v4.u32.f32 {RESULTS}|p,{address}; selp.b32 $r3,1,0,p;}}",
        }.items():
            yield self.job(f"result {name}", "2d", statement, linear=1)

    def fetches(self):
        for geometry, mode in itertools.product(("1d", "2d", "3d", "a1d", "a2d"), (CLAMP, BORDER)):
            settings = {"address": (mode,) * 3, "border": COLOUR, "linear": 1}
            statement = lookup(geometry, coordinates="s32")
            yield self.job(f"integer {geometry} {MODES[mode]}", geometry, statement, **settings)
        yield self.job("integer offset", "2d", lookup("2d", "", "s32", offset=True))
        yield self.job("integer level", "2d", lookup("2d", ".level", "s32"), resource=MIPMAP, levels=3)
        yield self.job("linear memory by float", "1d", resource=LINEAR)
        for geometry, mode in itertools.product(("2d", "a2d", "cube", "acube"), range(4)):
            settings = {"address": (mode,) * 3, "normalized": 1, "border": COLOUR}
            statement = gather(geometry, "rgba"[mode])
            yield self.job(f"gather {geometry} {MODES[mode]}", geometry, statement, **settings)
        yield self.job("gather offset", "2d", lookup("2d", offset=True, opcode="tld4.g"))
        for linear in (0, 1):
            yield self.job(f"seamless linear={linear}", "cube", normalized=1, seamless=1, linear=linear)

    def mipmaps(self):
        for geometry, linear, between in itertools.product(GEOMETRIES, (0, 1), (0, 1)):
            settings = {"resource": MIPMAP, "levels": 3, "normalized": 1, "address": (WRAP,) * 3}
            settings |= {"linear": linear, "mipmap_linear": between}
            name = f"{geometry} linear={linear} between={between}"
            yield self.job(f"level {name}", geometry, lookup(geometry, ".level"), **settings)
            if linear and between:
                size = tuple(
                    16 if size and "cube" not in geometry else size for size in GEOMETRIES[geometry][0]
                )
                yield self.job(f"gradient {name}", geometry, lookup(geometry, ".grad"), size=size, **settings)
        for geometry, (size, _, _) in GEOMETRIES.items():
            settings = {"resource": MIPMAP, "levels": 3, "normalized": 1, "mipmap_linear": 1}
            settings["size"] = (2 * size[0], 2 * size[1], size[2])
            statement = lookup(geometry, ".grad")
            yield self.job(
                f"chosen level {geometry}", geometry, statement, "f32x1", level_numbers, **settings
            )
        mipmap = {"resource": MIPMAP, "levels": 4, "normalized": 1, "linear": 1, "mipmap_linear": 1}
        for name, settings in {
            "bias": {"bias": 0.7},
            "negative bias": {"bias": -0.3},
            "range": {"level_range": (0.6, 2.2)},
            "no range": {"level_range": (0, 0)},
            "exact": {"exact_trilinear": 1},
            "unnormalized": {"normalized": 0, "address": (WRAP,) * 3},
            "u8": {"format": "u8x4"},
            "f16": {"format": "f16x4"},
        }.items():
            for mode in ("", ".level", ".grad"):
                both = mipmap | {"size": (16, 8, 0)} | settings
                yield self.job(f"mipmap{mode} {name}", "2d", lookup("2d", mode), **both)
        for mode in (".level", ".grad"):
            yield self.job(f"no mipmap{mode}", "2d", lookup("2d", mode), linear=1)

    def queries(self):
        """NVIDIA answers the other queries only for references, which its compiler no longer has."""
        sizes = "width height depth"
        for geometry in GEOMETRIES:
            yield self.job(f"txq {geometry}", geometry, query("txq", sizes))
        yield self.job("txq linear", "1d", query("txq", sizes), resource=LINEAR)
        statement = query("txq.level", sizes, ",$level")
        yield self.job("txq level", "3d", statement, resource=MIPMAP, levels=3)
        for geometry in ("1d", "2d", "3d", "a1d", "a2d"):
            yield self.surface(f"suq {geometry}", geometry, query("suq", sizes))

    def surface(self, name, geometry, statement, format="u32x1", step=4, inside=False):
        size, flags, _ = GEOMETRIES[geometry]
        row = size[0] * int(format[1:-2]) * int(format[-1]) // 8
        width = size[0] if step is None else row // step

        def change(generator, _):
            def index(count):
                return generator.randrange(max(1, count)) if inside else generator.randint(-1, count + 1)

            place = {"x": index(width) * (step or 1), "y": index(size[1]), "z": index(size[2])}
            words = (generator.getrandbits(32), generator.randint(-300, 300), generator.uniform(-9, 9))
            return (
                place
                | {"layer": index(size[2])}
                | {name: generator.choice(words) for name in ("ux", "uy", "uz", "vx")}
            )

        return self.job(name, geometry, statement, format, change=change, flags=flags | SURFACE_FLAG)

    def surfaces(self):
        for geometry, edge in itertools.product(("1d", "2d", "3d", "a1d", "a2d"), ("trap", "clamp", "zero")):
            address = f"[$object,{COORDINATES[geometry]}]"
            for opcode, operands in {"suld": f"{{$r0}},{address}", "sust": f"{address},{{$ux}}"}.items():
                statement = f"{opcode}.b.{geometry}.b32.{edge} {operands};"
                yield self.surface(f"{opcode} {geometry} {edge}", geometry, statement, inside=edge == "trap")
        address = "[$object,{$x,$y}]"
        for (shape, step), edge in itertools.product(SURFACE_SHAPES.items(), ("clamp", "zero")):
            for opcode in ("suld", "sust"):
                statement = surface_transfer(opcode, shape, edge)
                yield self.surface(f"{opcode} {shape} {edge}", "2d", statement, step=step)
        for format in FORMATS:
            statement = f"sust.p.2d.v4.b32.zero {address},{{$ux,$uy,$uz,$vx}};"
            yield self.surface(f"sust.p {format}", "2d", statement, format, step=None)
        yield self.surface("sust.p short", "2d", f"sust.p.2d.b32.clamp {address},{{$ux}};", "u8x4", None)
        for form in REDUCTIONS.split():
            addressing, operation, type = form.split(".")
            wide = "64" in type
            opcode = f"sured.{addressing}.{operation}.2d.{type}.zero"
            statement = (
                f"{{.reg .b64 w; mov.b64 w,{{$ux,$uy}}; {opcode} {address},{'w' if wide else '$ux'};}}"
            )
            step = None if addressing == "p" else 8 if wide else 4
            for kind in "us":
                yield self.surface(f"sured.{form} {kind}", "2d", statement, f"{kind}32x{1 + wide}", step)

    def all(self):
        groups = (self.addressing, self.formats, self.fetches, self.mipmaps, self.queries, self.surfaces)
        return [job for group in groups for job in group()]


SURFACE_SHAPES = {
    "b8": 1,
    "v4.b8": 4,
    "b16": 2,
    "v2.b16": 4,
    "v4.b16": 8,
    "v2.b32": 8,
    "v4.b32": 16,
    "b64": 8,
    "v2.b64": 16,
}
REDUCTIONS = """b.add.u32 b.add.s32 b.add.u64 b.min.u32 b.min.s32 b.max.u32 b.max.s32 b.min.s64 b.max.u64
b.and.b32 b.or.b32 p.add.b32 p.min.b32 p.max.b32 p.or.b32 p.max.b64"""


def surface_transfer(opcode, shape, edge):
    count = int(shape[1]) if shape[0] == "v" else 1
    bits = max(16, int(shape.rpartition("b")[2]))
    words = ["$r0", "$r1", "$r2", "$r3"] if opcode == "suld" else ["$ux", "$uy", "$uz", "$vx"]
    if bits == 64:
        words = ["{" + ",".join(words[:2]) + "}", "{" + ",".join(words[2:]) + "}"]
    load, store = ("cvt.u32.u16", "cvt.u16.u32") if bits == 16 else (f"mov.b{bits}",) * 2
    data = "{" + ",".join(f"t{index}" for index in range(count)) + "}"
    head, address = f"{opcode}.b.2d.{shape}.{edge}", "[$object,{$x,$y}]"
    if opcode == "suld":
        body = f"{head} {data},{address};" + "".join(f"{load} {words[n]},t{n};" for n in range(count))
    else:
        body = "".join(f"{store} t{n},{words[n]};" for n in range(count)) + f"{head} {address},{data};"
    return f"{{.reg .b{bits} t<4>; {body}}}"


def gather(geometry, channel):
    return lookup(geometry, opcode=f"tld4.{channel}")


def query(opcode, names, level=""):
    return "".join(f"{opcode}.{name}.b32 $r{n},[$object]{level};" for n, name in enumerate(names.split()))


def edge_coordinates(generator, _):
    return {generator.choice("xy"): generator.choice(EDGES)}


def level_numbers(job, _):
    """Each texel holds the number of its level."""
    return b"".join(struct.pack("<f", level) * math.prod(job.extent(level)) for level in range(job.levels))


def any_bits(job, generator):
    return special_floats(job, generator) if job.format[0] == "f" else noise(job, generator)


def special_floats(job, generator):
    """Ordinary values among zeros, subnormals, the largest numbers, infinities and NaNs."""
    code, bits = ("I", 32) if job.channel_bytes == 4 else ("H", 16)
    infinity, one = (0x7F800000, 0x3F800000) if bits == 32 else (0x7C00, 0x3C00)
    smallest_normal = infinity & -infinity
    values = [0, 0, 0, 5, smallest_normal - 1, smallest_normal, smallest_normal + 77, infinity - 1]
    values += [infinity, infinity + 9, one, one + 99, one - 1234, one + 321]
    count = job.value_count()
    chosen = (generator.choice(values) | generator.getrandbits(1) << bits - 1 for _ in range(count))
    return struct.pack(f"<{count}{code}", *chosen)
