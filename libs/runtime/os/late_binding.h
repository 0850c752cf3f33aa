// Defines scalepy_bind, so one source of a binary includes this. That source defines scalepy_bind_target,
// which is given the record that r11 points to, and returns the function that the call goes on to.
#pragma once

// As the dynamic loader binds a function: the registers that hold arguments are kept, and the stack is left
// as it was. So a call is forwarded or refused with no code of its own to compile.
asm(R"(
  .pushsection .text
  .globl scalepy_bind
  .hidden scalepy_bind
  .type scalepy_bind, @function
scalepy_bind:
  .cfi_startproc
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  push %\register
  .cfi_adjust_cfa_offset 8
  .endr
  sub $128, %rsp
  .cfi_adjust_cfa_offset 128
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\number, 16 * \number(%rsp)
  .endr
  mov %r11, %rdi
  call scalepy_bind_target
  mov %rax, %r11
  .irp number, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16 * \number(%rsp), %xmm\number
  .endr
  add $128, %rsp
  .cfi_adjust_cfa_offset -128
  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi
  pop %\register
  .cfi_adjust_cfa_offset -8
  .endr
  jmp *%r11
  .cfi_endproc
  .popsection
)");
