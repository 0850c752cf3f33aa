"""The functions that the GPU's driver gives to PTX."""

# The result and the parameters of each.
SERVICES = {
    "vprintf": ("i32", ["ptr", "ptr"]),
    "malloc": ("ptr", ["i64"]),
    "free": ("void", ["ptr"]),
    "__assertfail": ("void", ["ptr", "ptr", "i32", "ptr", "i64"]),
    "__cuda_syscall_aligned_malloc": ("ptr", ["i64", "i64"]),
    "cudaGraphSetConditional": ("void", ["i64", "i32"]),
}
