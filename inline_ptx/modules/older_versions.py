"""Spells out the modifiers that early versions of PTX, and the targets before sm_20, left implicit."""

Version = tuple[int, int]

_ROUNDINGS = frozenset({"rn", "rz", "rm", "rp", "approx", "full"})
_DIVISIONS = ("div", "rcp", "sqrt")
_APPROXIMATIONS = ("rsqrt", "sin", "cos", "lg2", "ex2")
_FLUSHING = frozenset({"add", "sub", "mul", "mad", "abs", "neg", "min", "max", "set", "setp", "slct"}).union(
    _DIVISIONS, _APPROXIMATIONS
)
_WIDE = frozenset({"f64", "s64", "u64"})


def has_defaults(version: Version, capability: int) -> bool:
    return version < (3, 2) or 0 < capability < 20


def spelled_out(mnemonic: str, version: Version, capability: int) -> str:
    opcode, *words = mnemonic.split(".")
    if not words or words[-1] not in ("f32", "f64"):
        return mnemonic
    is_single = words[-1] == "f32"
    if _ROUNDINGS.isdisjoint(words):
        if opcode == "mad" and (is_single or version < (1, 4)):
            words.insert(0, "rn")
        elif version < (1, 4) and opcode in (*_DIVISIONS, *_APPROXIMATIONS):
            words.insert(0, "approx" if is_single or opcode in _APPROXIMATIONS else "rn")
    flushes = opcode in _FLUSHING and is_single
    if opcode == "cvt":
        flushes = "f32" in words and (version > (1, 4) or _WIDE.isdisjoint(words))
    if flushes and 0 < capability < 20 and "ftz" not in words:
        words.insert(0, "ftz")
    return ".".join([opcode, *words])
