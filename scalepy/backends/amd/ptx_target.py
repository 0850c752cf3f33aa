"""What the PTX lowerer asks of an AMD GPU. The routines that it calls are in libs/device/."""

from types import MappingProxyType

from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.inline_ptx.ir.builder import LoweringTarget, Value
from scalepy.toolchain.targets import Target

from . import matrix_units

# AMD's approximations always flush denormals, so each is exactly the `.ftz` instruction.
_APPROXIMATIONS = {"rcp": "rcp", "sqrt": "sqrt", "rsqrt": "rsq", "ex2": "exp2", "lg2": "log"}
_TURNS_PER_RADIAN = 0.15915493667125702
_APERTURES = {"shared": "shared", "local": "private"}
_DOTS = {"f16": "fdot2", "s8": "sdot4", "u8": "udot4", "s4": "sdot8", "u4": "udot8"}


class AmdLowering(LoweringTarget):
    family = "AMD GPUs"
    features = frozenset()
    sync_scopes = MappingProxyType({"cta": "workgroup", "gpu": "agent", "sys": ""})

    def __init__(self, target: Target) -> None:
        self._has_dots = "dot_products" in target.features
        self.narrow_factors = frozenset(matrix_units.factor_types(target) or _DOTS)

    def points_into(self, space: str, pointer: Value) -> Value:
        return pointer.ir.call(f"llvm.amdgcn.is.{_APERTURES[space]}", "i1", pointer)

    def approximate(self, opcode: str, value: Value) -> Value:
        if opcode in ("sin", "cos"):
            return (value * _TURNS_PER_RADIAN).intrinsic(f"amdgcn.{opcode}")
        return value.intrinsic(f"amdgcn.{_APPROXIMATIONS[opcode]}")

    def dot(self, type: str, a: Value, b: Value, total: Value) -> Value | None:
        if not self._has_dots or type not in _DOTS:
            return None
        words = (each.bitcast("<2 x half>" if type == "f16" else "i32") for each in (a, b))
        clamps = total.ir.constant("i1", False)
        return total.ir.call(f"llvm.amdgcn.{_DOTS[type]}", total.type, *words, total, clamps)


def dialect(target: Target) -> Dialect:
    return Dialect(target.name, target.capability, AmdLowering(target))
