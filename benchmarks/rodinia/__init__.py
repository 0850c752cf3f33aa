"""A harness that compares CUDA compilers, and fourteen workloads for it (docs/performance.md).

`build` turns a manifest into a bundle: a folder that runs on any machine with a GPU and Python.
Only `manifest` and `build` may import more than the standard library, because the rest travels in it.
"""
