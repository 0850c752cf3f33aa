"""A PTX front end: text in, faults or LLVM IR text out. It touches no file and starts no process.

The stages, in order: `lexer`, `parser` (to `syntax`), `checker` (against the records in `instructions`)
and `emitter` (through `builder`). `statement` drives them for one `asm` statement.
"""
