"""Which AMD code gets the scheduler of lanes, and what is refused."""

import re

import pytest

from scalepy.formats.elf import Elf
from tests.support import DEVICES, ROOT, WAVE32, build, nvcc, output_of, run, scalepy, skip_without

HEAD = """
#define KERNEL(name) extern "C" __global__ void name(int *p, int n)
#define T threadIdx.x
#define SUM(x) (x + __shfl_xor_sync(~0u, x, 1))
#define LOCKED(body) while (atomicCAS(p, 0, 1)) continue; body; __threadfence(); atomicExch(p, 0);
"""
PROVEN = {
    "block_reduction": "int v = SUM(p[T]); __syncthreads(); if (T < 32) v = SUM(v); if (!T) *p = v;",
    "early_return": "if (T >= n) return; for (int i = 0; i < n; i++) { p[T] = SUM(p[i]); __syncthreads(); }",
    "checked": "for (int i = 0; i < n; i++) { if (p[T] < 0) __trap(); p[T] = SUM(i); } p[T] += SUM(n);",
    "strided": "for (int i = T; i < n; i += 32) p[i] = SUM(p[i]);",
    "voted_loop": "int v = p[T]; while (__any_sync(~0u, v)) v >>= 1; p[T] = __ballot_sync(~0u, v + T);",
    "broadcast": "if (__shfl_sync(~0u, p[T], 0)) p[T] = SUM(n); p[T + 1] = SUM(p[2]);",
    "active_lanes": "if (p[T]) p[T] = __shfl_sync(__activemask(), n, 0); p[T + 1] = SUM(n);",
    "other_masks": "if (T & 1) p[T] = __shfl_sync(0xaaaaaaaa, n, 1); p[T + 1] = SUM(n);",
    "lock_free": "int s = *p, e; do e = s, s = atomicCAS(p, e, e * 3); while (s != e); p[T + 1] = s;",
    "counted_loop": "for (int i = T; i < n; i += 32) p[atomicAdd(p, 1)] = i;",
    "one_waits": "if (!T) while (!atomicAdd(p, 0)) continue; __syncthreads(); p[T + 1] = n;",
}
UNPROVEN = {
    "lock": "LOCKED(p[1]++)",
    "two_calls": "if (p[T]) p[T] = SUM(n); else p[T + 1] = __shfl_sync(~0u, n, T) * p[1];",
    "plain_poll": "if (T) while (!*p) __threadfence(); else *p = 1; p[T + 1] = n;",
    "ends_after_writing": "if (T >= n) { p[T] = 1; return; } __syncthreads(); p[T] = p[n];",
}


@pytest.mark.parametrize("target", ["gfx1100", "gfx942"])
def test_only_unproven_kernels_are_scheduled(tmp_path, target):
    kernels = PROVEN | UNPROVEN
    (tmp_path / "a.cu").write_text(
        HEAD + "".join(f"KERNEL({name}) {{ {kernels[name]} }}\n" for name in kernels)
    )
    nvcc(f"--targets={target}", "-c", "--keep", "a.cu", cwd=tmp_path)
    text = (tmp_path / f"a.{target}.optimized.ll").read_text()
    # The places of finished lanes start at 2^30.
    bodies = {name: re.search(rf"@{name}\(.*?^}}", text, re.M | re.S)[0] for name in kernels}
    assert [name for name, body in bodies.items() if str(1 << 30) in body] == list(UNPROVEN)


def test_the_region_ends_at_a_barrier(tmp_path):
    after = "__syncthreads(); for (int i = 0; i < n; i++) p[T] = SUM(p[i]);"
    (tmp_path / "a.cu").write_text(f"{HEAD}KERNEL(k) {{ p[T] = SUM(n); LOCKED(p[1]++) {after} }}")
    nvcc("--targets=gfx1100", "-c", "--keep", "a.cu", cwd=tmp_path)
    text = (tmp_path / "a.gfx1100.optimized.ll").read_text()
    assert str(1 << 30) in text
    assert "llvm.ctpop" not in text  # which counts the lanes that a scheduled meeting lacks


def test_a_stack_that_moves_is_refused_at_its_line(tmp_path):
    (tmp_path / "a.cu").write_text(
        f"""{HEAD}__device__ __noinline__ void use(void *to, int *p) {{ *(volatile int *)to = *p; }}
        KERNEL(k) {{ LOCKED(
          use(__builtin_alloca(n), p)) }}"""
    )
    done = scalepy("nvcc", "--targets=gfx1100", "-c", "a.cu", cwd=tmp_path)
    assert done.returncode == 1
    assert re.search(r"a.cu:8:\d+: error: on AMD GPUs, threads of one warp cannot wait", done.stderr)


def test_recursion_is_as_deep_as_the_stack_limit_allows(tmp_path):
    (tmp_path / "a.cu").write_text(
        f"""{HEAD}#include <cstdio>
        __device__ __noinline__ int deep(int n) {{
          volatile int kept[20] = {{n}};
          return n ? deep(n - 1) + kept[0] : SUM(int(T));
        }}
        KERNEL(k) {{ p[T] = deep(n + T); }}
        int main(int count, char **) {{
          int *p;
          cudaMallocManaged(&p, 8);
          if (count > 1) cudaDeviceSetLimit(cudaLimitStackSize, 12000);
          k<<<1, 2>>>(p, 100);
          if (cudaDeviceSynchronize() == cudaSuccess) printf("%d %d", p[0], p[1]);
        }}"""
    )
    program = build(tmp_path / "a.cu", tmp_path / "a", [WAVE32])
    assert run([program, "raised"], WAVE32).stdout == f"{5050 + 1} {5151 + 1}"
    overflowed = run(program, WAVE32)
    assert overflowed.stdout == ""
    assert overflowed.stderr.startswith("scalepy emulator: invalid")


def test_line_information_does_not_change_the_code(tmp_path):
    (tmp_path / "a.cu").write_text(f"{HEAD}KERNEL(k) {{ p[T] += p[T + n]; }} KERNEL(l) {{ LOCKED(p[T]++) }}")

    def code(*flags):
        nvcc("--targets=gfx1100", "-c", "--keep", *flags, "a.cu", cwd=tmp_path)
        return Elf((tmp_path / "a.gfx1100.hsaco").read_bytes())

    plain, with_lines = code(), code("-lineinfo")
    assert b"k$near" in with_lines.contents(".dynstr")
    assert with_lines.contents(".debug_line")
    assert with_lines.contents(".text") == plain.contents(".text")


@pytest.mark.parametrize("device", [*DEVICES, "emulator:gfx1030"])
def test_a_matrix_instruction_stays_before_the_lock_that_follows_it(tmp_path, device):
    skip_without(device)
    program = build(ROOT / "tests/matrix/before_a_lock.cu", tmp_path / "program", [device])
    assert output_of(program, device) == "0 0 0\n"
