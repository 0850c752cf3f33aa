"""What the PTX lowerer asks of an OpenCL device. The routines that it calls are in libs/device/."""

from types import MappingProxyType

from scalepy.inline_ptx.checking.checker import Dialect
from scalepy.inline_ptx.ir.builder import LoweringTarget, Value
from scalepy.toolchain.targets import Target

from .primitives import IS_LOCAL


class SpirvLowering(LoweringTarget):
    family = "OpenCL devices"
    features = frozenset()
    sync_scopes = MappingProxyType({"cta": "block", "gpu": "device", "sys": ""})

    def points_into(self, space: str, pointer: Value) -> Value:
        if space == "local":
            return pointer.ir.call(IS_LOCAL, "i1", pointer)
        return pointer.ir.routine("is_shared", "i32", pointer).compare("ne", 0)

    def approximate(self, opcode: str, value: Value) -> Value:
        if opcode in ("sin", "cos"):
            return value.intrinsic(opcode)
        return value.ir.routine(f"{opcode}_flushing", "float", value)


def dialect(target: Target) -> Dialect:
    return Dialect(target.name, target.capability, SpirvLowering())
