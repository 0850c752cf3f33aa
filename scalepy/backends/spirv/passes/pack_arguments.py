"""Makes a kernel read its arguments from 64-bit words, which hold CUDA's argument buffer.

OpenCL would check pointers, of which CUDA allows any, and need take only 1 KiB of arguments. So a longer
buffer lies in memory, and the only word is its address.
"""

from scalepy.analysis.kernel_parameters import Parameter, parameters
from scalepy.backends.spirv import primitives
from scalepy.ir import Builder, Machine, Module, Opcode, Type, TypeKind, Value, ir_pass
from scalepy.ir.spaces import GENERIC, GLOBAL

_HIDDEN_WORDS = primitives.NUMBERS["hidden_words"]
_TIDYING = "sroa<modify-cfg>,infer-address-spaces,instcombine<no-verify-fixpoint>"


def word_count(buffer_bytes: int) -> int:
    """With the hidden ones."""
    return _HIDDEN_WORDS + (1 if _is_in_memory(buffer_bytes) else -(-buffer_bytes // 8))


def _is_in_memory(buffer_bytes: int) -> bool:
    return buffer_bytes > 8 * primitives.NUMBERS["most_argument_words"]


@ir_pass
def run(module: Module, machine: Machine) -> None:
    for kernel in module.kernels:
        declared = parameters(module, kernel)
        is_in_memory = _is_in_memory(max((each.offset + each.size for each in declared), default=0))
        builder = Builder(kernel.entry.first)
        for parameter in (each for each in declared if each.value.users):
            copy = (_copy_memory if is_in_memory else _copy_words)(module, builder, parameter)
            parameter.value.replace_uses(copy if parameter.is_aggregate else _read(builder, parameter, copy))
        module.run_on(kernel, _TIDYING, machine)


def _word(module: Module, builder: Builder, number: int) -> Value:
    word = module.declare(primitives.WORD, Type.integer(64), [Type.integer(32)])
    for attribute in ("memory", "nounwind", "willreturn"):
        word.add_attribute(attribute)
    return builder.call(word, [Value.integer(32, _HIDDEN_WORDS + number)])


def _copy_words(module: Module, builder: Builder, parameter: Parameter) -> Value:
    numbers = range(parameter.offset // 8, -(-(parameter.offset + parameter.size) // 8))
    copy = builder.alloca(Type.bytes(8 * len(numbers)), max(parameter.alignment, 8))
    for index, number in enumerate(numbers):
        builder.store(_word(module, builder, number), builder.offset(copy, 8 * index))
    return builder.offset(copy, parameter.offset % 8)


def _copy_memory(module: Module, builder: Builder, parameter: Parameter) -> Value:
    buffer = builder.cast(Opcode.INT_TO_PTR, _word(module, builder, 0), Type.pointer(GLOBAL))
    copy = builder.alloca(Type.bytes(parameter.size), parameter.alignment)
    builder.copy(copy, builder.offset(buffer, parameter.offset), parameter.size, parameter.alignment)
    return copy


def _read(builder: Builder, parameter: Parameter, copy: Value) -> Value:
    type = parameter.value.type
    if type.kind is not TypeKind.POINTER or type.address_space != GENERIC:
        return builder.load(type, copy, parameter.alignment)
    # The host can pass only global addresses.
    address = builder.cast(Opcode.INT_TO_PTR, builder.load(Type.integer(64), copy), Type.pointer(GLOBAL))
    return builder.to_address_space(address, GENERIC)
