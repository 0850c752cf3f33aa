"""What the emulator cannot show: fences and atomics must be the sequences of LLVM's AMDGPU memory model."""

import re

import pytest

from tests.support import nvcc

KERNELS = {
    "block_fence": "p[0] = 1; __threadfence_block(); p[1] = p[2];",
    "device_fence": "p[0] = 1; __threadfence(); p[1] = p[2];",
    "system_fence": "p[0] = 1; __threadfence_system(); p[1] = p[2];",
    "acquire": 'int v; asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(v) : "l"(p) : "memory"); p[1] = v;',
    "release": 'p[1] = 2; asm volatile("st.release.sys.b32 [%0], 1;" :: "l"(p) : "memory");',
    "device_add": "atomicAdd(p, 3);",
    "system_add": "atomicAdd_system(p, 3);",
    "system_min": "atomicMin_system(p, 3);",
    "device_xor": "atomicXor(p, 3);",
    "float_add": "atomicAdd((float *)p, 3.0f);",
}

# Each kernel's accesses in order, with their cache bits. A store has finished at `wait`. Where the hardware's
# own operation is not right on memory across the bus, there must be a loop round a compare-and-swap.
_SWAPS = dict.fromkeys(("system_min", "device_xor", "float_add"), r"load, wait, atomic_cmpswap glc.*")
_RDNA = _SWAPS | {
    "block_fence": "store, wait, gl0_inv, .*",
    "device_fence": "store, wait, gl1_inv, gl0_inv, .*",
    "system_fence": "store, wait, gl1_inv, gl0_inv, .*",
    "acquire": "load glc( dlc)?, wait, gl1_inv, gl0_inv, store",
    "release": "store, wait, store",
    "device_add": "atomic_add",
    "system_add": "atomic_add",
}
SEQUENCES = {
    "gfx1030": _RDNA,
    "gfx1100": _RDNA,
    "gfx1201": {
        "block_fence": "store, wait, inv SE, .*",
        "device_fence": "store, wait, inv DEV, .*",
        "system_fence": "store, wb SYS, wait, inv SYS, .*",
        "acquire": "load DEV, wait, inv DEV, store",
        "release": "store, wb SYS, wait, store SYS",
        "device_add": "atomic_add DEV",
        "system_add": "atomic_add SYS",
        "system_min": "load, wait, atomic_cmpswap SYS.*",
        "device_xor": "atomic_xor DEV",
        "float_add": "atomic_add DEV",
    },
    "gfx90a": _SWAPS
    | {
        "block_fence": "store, (wait, )?load, .*",
        "device_fence": "store, wait, wbinvl1_vol, .*",
        "system_fence": "store, wbl2, wait, invl2, wbinvl1_vol, .*",
        "acquire": "load glc, wait, wbinvl1_vol, store",
        "release": "store, wbl2, wait, store",
        "device_add": "atomic_add",
        "system_add": "atomic_add",
    },
    "gfx942": {
        "block_fence": "store, (wait, )?load, .*",
        "device_fence": "store, wbl2 sc1, wait, inv sc1, .*",
        "system_fence": "store, wbl2 sc0 sc1, wait, inv sc0 sc1, .*",
        "acquire": "load sc1, wait, inv sc1, store",
        "release": "store, wbl2 sc0 sc1, wait, store sc0 sc1",
        "device_add": "atomic_add",
        "system_add": "atomic_add sc1",
        "system_min": "load, wait, atomic_cmpswap sc0 sc1.*",
        "device_xor": "atomic_xor",
        "float_add": "atomic_add",
    },
}


def accesses(assembly, kernel):
    found = []
    for line in re.search(rf"^{kernel}:.*?s_endpgm", assembly, re.M | re.S)[0].splitlines():
        if match := re.match(r"\s(?:global|buffer)_(\w+?)(?:_dword|_[buif]32)?\b(.*)", line):
            found.append(
                " ".join([match[1], *re.findall(r"(?:\b|_)(glc|dlc|sc[01]|SE|DEV|SYS)\b", match[2])])
            )
        elif re.search(r"vmcnt\(0\)|s_waitcnt_vscnt|s_wait_(load|store)cnt", line) and found[-1:] != ["wait"]:
            found.append("wait")
    return ", ".join(found)


@pytest.mark.parametrize("target", SEQUENCES)
def test_sequences(tmp_path, target):
    kernels = (
        f'extern "C" __global__ void {name}(int *p) {{ p += threadIdx.x; {body} }}\n'
        for name, body in KERNELS.items()
    )
    (tmp_path / "kernels.cu").write_text("".join(kernels))
    nvcc(f"--targets={target}", "-c", "--keep", "kernels.cu", cwd=tmp_path)
    assembly = (tmp_path / f"kernels.{target}.s").read_text()
    found = {kernel: accesses(assembly, kernel) for kernel in KERNELS}
    assert {
        name: text for name, text in found.items() if not re.fullmatch(SEQUENCES[target][name], text)
    } == {}


# Each ends by loading one word, at an address that is the same for all lanes.
_WAIT = "while (atomicAdd(flag, 0) == 0) continue;"
_ACQUIRE = 'asm volatile("atom.acquire.gpu.add.u32 %0, [%1], 1;" : "=r"(out[0]) : "l"(flag));'
UNIFORM_LOADS = {
    "after_a_fence": ("", "atomicAdd(flag, 1); __threadfence();"),
    "after_a_wait": ("", f"{_WAIT} __threadfence_system();"),
    "after_an_acquire": ("__restrict__", _ACQUIRE),
    "restricted": ("__restrict__", f"if (blockIdx.x) {{ data[500] = 1; return; }} {_WAIT} __threadfence();"),
    "from_another_warp": (
        "",
        "if (blockDim.y > 1) { data[500] = 1; __syncthreads(); return; } __syncthreads();",
    ),
    "unordered": ("", "__syncthreads();"),
}


@pytest.mark.parametrize("target", ["gfx1100", "gfx942"])
def test_no_scalar_load_follows_an_acquire(tmp_path, target):
    """Nothing invalidates the scalar cache while a kernel runs."""
    kernels = (
        f"__device__ int {name}_flag; "
        f'extern "C" __global__ void {name}(int *{qualifier} data, int *__restrict__ out) '
        f"{{ int *flag = &{name}_flag; {body} out[threadIdx.x] = data[500]; }}\n"
        for name, (qualifier, body) in UNIFORM_LOADS.items()
    )
    (tmp_path / "kernels.cu").write_text("".join(kernels))
    nvcc(f"--targets={target}", "-c", "--keep", "kernels.cu", cwd=tmp_path)
    assembly = (tmp_path / f"kernels.{target}.s").read_text()
    bodies = {name: re.search(rf"^{name}:.*?\.Lfunc_end", assembly, re.M | re.S)[0] for name in UNIFORM_LOADS}
    assert [name for name, body in bodies.items() if re.search(r"s_load.*0x7d0", body)] == ["unordered"]
