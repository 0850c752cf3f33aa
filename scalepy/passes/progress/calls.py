"""Brings all waiting and meeting into the kernel's own body, the only place where a lane can give way."""

from collections.abc import Iterable

from scalepy.analysis.call_graph import callers_of
from scalepy.ir import (
    Builder,
    Function,
    Instruction,
    Linkage,
    Machine,
    Module,
    Opcode,
    Predicate,
    Type,
    TypeKind,
    ValueKind,
)
from scalepy.ir.edits import split_before

_TIDYING = "sroa<modify-cfg>,infer-address-spaces,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,sroa"


def is_addressed(function: Function) -> bool:
    calls = function.calls
    return len(calls) < len(function.users) or any(function in call.arguments for call in calls)


def indirect(module: Module) -> list[Instruction]:
    named = (ValueKind.FUNCTION, ValueKind.INLINE_ASM)
    return [call for call in module.instructions(Opcode.CALL) if call.callee.kind not in named]


def name_targets(module: Module, holders: Iterable[Function]) -> None:
    """Makes every call that may lead to one of the holders a direct one.

    A module is a whole program, so a pointer can only be to a function of it whose address is taken.
    """
    reaching = callers_of(holders)
    named: set[Function] = set()
    while targets := [
        each
        for each in module.definitions
        if each in reaching - named and not each.is_kernel and is_addressed(each)
    ]:
        for call in indirect(module):
            for target in targets:
                if target.value_type == call.callee_type:
                    _try_first(call, target)
        named.update(targets)
        reaching = callers_of(reaching)


def _try_first(call: Instruction, target: Function) -> None:
    rest, direct = call.block, call.function.append_block()
    test, other = split_before(call), split_before(call.following)
    builder = Builder(jump := test.terminator)
    builder.branch(builder.compare(Predicate.EQ, call.callee, target), direct, other)
    jump.erase()
    builder = Builder(direct)
    builder.take_line(call)
    result = builder.call(target, call.arguments)
    result.calling_convention = target.calling_convention
    builder.jump(rest)
    if call.type.kind is not TypeKind.VOID:
        either = Builder(rest.first).phi(call.type)
        call.replace_uses(either)
        either.add_incoming(call, other)
        either.add_incoming(result, direct)


def reached_from(starts: Iterable[Function], among: set[Function]) -> set[Function]:
    """The functions that one or more direct calls lead to, without leaving `among`."""
    found: set[Function] = set()
    pending = list(starts)
    while pending:
        callees = {call.callee for call in pending.pop().instructions(Opcode.CALL)}
        more = {each for each in callees if isinstance(each, Function) and each in among} - found
        found |= more
        pending += more
    return found


def entangled_with(kernels: list[Function], among: set[Function]) -> set[Function]:
    """The functions that the kernels call, with all that call those, and so on. Kernels are left out."""
    found = reached_from(kernels, among)
    while True:
        callers = callers_of(found)
        more = {each for each in callers if not each.is_kernel} | reached_from(callers - found, among)
        if more == found:
            return found
        found = more


def inline(module: Module, machine: Machine, functions: set[Function]) -> None:
    callers = [each for each in callers_of(functions) if each.is_kernel]
    for function in functions:
        function.force_inline()
    names = [function.name for function in functions]
    module.run("always-inline,globaldce")
    for function in filter(None, map(module.function, names)):
        if not function.calls:
            _keep_only_address(module, function)
    module.run("globaldce")
    for kernel in callers:
        module.run_on(kernel, _TIDYING, machine)


def _keep_only_address(module: Module, function: Function) -> None:
    """Since `name_targets`, pointers to it are compared and never followed."""
    name, function.name = function.name, ""
    empty = module.add_function(name, Type.function(Type.void()))
    empty.linkage = Linkage.INTERNAL
    Builder(empty.append_block()).ret()
    function.replace_uses(empty)
    function.erase()
