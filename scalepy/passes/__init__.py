"""Edits of LLVM IR. Each module exposes `run`, and `scalepy.codegen` calls them in order."""
