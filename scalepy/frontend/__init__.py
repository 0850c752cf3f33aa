"""Builds and runs the program in libs/frontend, which turns CUDA source into LLVM IR."""
