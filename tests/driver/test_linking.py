"""Linkage, visibility, archives and device links mean what they mean under nvcc 13."""

import functools
import subprocess
from pathlib import Path

import pytest

from tests.support import (
    HARDWARE,
    WAVE32,
    WAVE64,
    needs_ptxas,
    nvcc,
    output_of,
    scalepy,
    skip_without,
    targets_of,
)

on_each_vendor = pytest.mark.parametrize("device", [WAVE32, *HARDWARE])
slow = pytest.mark.slow
SHARED = ["-shared", "-Xcompiler=-fPIC"]

# Prints what a kernel writes.
SHOW = """
#include <cstdio>
template <class T, class... Parameters, class... Arguments>
static void show(void (*kernel)(T *, Parameters...), Arguments... arguments) {
  T *out, value = -1;
  cudaMalloc(&out, sizeof value);
  kernel<<<1, 1>>>(out, arguments...);
  cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
  if (cudaError_t error = cudaGetLastError()) printf("%s ", cudaGetErrorName(error));
  else printf("%g ", (double)value);
}
"""


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a_cu=TEXT as a.cu, in the test's working folder."""
    monkeypatch.chdir(tmp_path)

    def write_files(**texts):
        for name, text in texts.items():
            (tmp_path / name.replace("_", ".")).write_text(text)

    return write_files


def compiler(device):
    skip_without(device)
    return functools.partial(nvcc, f"--targets={','.join(targets_of(device))}")


def failure(*arguments):
    done = scalepy("nvcc", *arguments)
    assert done.returncode > 0
    assert "Traceback" not in done.stderr
    return done.stderr


@on_each_vendor
def test_each_file_launches_its_own_instance_of_a_template(write, device):
    write(
        a_cu=SHOW
        + """
        template <class T> __global__ void implied(T *out) { *out = PART; }
        template <class T> __global__ void stated(T *out) { *out = 10 * PART; }
        template __global__ void stated(int *);
        template <> __global__ void stated(float *out) { *out = 100 * PART; }
        static void all() { show(implied<int>), show(stated<int>), show(stated<float>); }
        void other();
        #if PART == 1
        int main() { all(), other(); }
        #else
        void other() { all(); }
        #endif"""
    )
    compiler(device)("-c", "-DPART=2", "a.cu")
    compiler(device)("-DPART=1", "a.cu", "a.o")
    assert output_of("./a.out", device) == "1 10 100 2 20 200 "


@slow
@on_each_vendor
@pytest.mark.parametrize("flags", [[], ["-rdc=true"], ["-rdc=true", "-cudart=shared"]])
def test_two_libraries_keep_their_own_kernels_and_variables(write, device, flags):
    write(
        part_cu=SHOW
        + """
        __device__ int value = PART;
        __managed__ int managed = 100 * PART;
        __global__ void plain(int *out) { *out = value + managed; }
        template <class T> __global__ void generic(T *out) { *out = 10 * PART; }
        __attribute__((visibility("default"))) __global__ void EXPORTED(int *out) { *out = -PART; }
        void ENTRY() {
          const int next = PART + 2;
          cudaMemcpyToSymbol(value, &next, sizeof next), managed += 1000;
          show(plain), show(generic<int>);
        }""",
        main_cu=SHOW
        + """
        void run1(), run2();
        __attribute__((visibility("default"))) __global__ void kernel2(int *);
        int main() { run1(), run2(); if (CALLS) show(kernel2); }""",
    )
    for n in (1, 2):
        names = f"-DPART={n},ENTRY=run{n},EXPORTED=kernel{n}"
        compiler(device)(*flags, *SHARED, names, "part.cu", "-o", f"lib{n}.so")
    # A kernel can be launched from outside its library only if the two share a runtime.
    calls = "-cudart=shared" in flags
    compiler(device)(*flags, f"-DCALLS={calls:d}", "main.cu", "./lib1.so", "./lib2.so")
    assert output_of("./a.out", device) == "1103 10 1204 20 " + "-2 " * calls


@slow
def test_the_options_that_restore_the_older_linkage(write):
    write(
        a_cu="template <class T> __global__ void k(T) {}\n__global__ void p() {} void f() { k<<<1, 1>>>(1); }"
    )

    def kernel_symbols(*flags):
        nvcc("--targets=gfx1100", *flags, "-c", "a.cu")
        rows = [
            line.split()
            for line in subprocess.check_output(["readelf", "-sW", "a.o"], text=True).splitlines()
        ]
        return {row[7]: row[5] for row in rows if row[-1:] in (["_Z1kIiEvT_"], ["_Z1pv"])}

    assert kernel_symbols() == {"_Z1pv": "PROTECTED"}
    assert kernel_symbols(
        "-static-global-template-stub=false", "-device-entity-has-hidden-visibility=false"
    ) == {
        "_Z1pv": "DEFAULT",
        "_Z1kIiEvT_": "DEFAULT",
    }


@slow
@on_each_vendor
def test_a_file_of_plain_cpp_names_a_kernel(write, device):
    write(
        a_cu='__global__ void k(int *p) { *p = 7; }\nextern "C" __global__ void c(int *p) { *p += 1; }',
        main_cpp="""
        #include <cuda_runtime.h>
        #include <cstdio>
        #include <initializer_list>
        void k(int *);
        extern "C" void c(int *);
        int main() {
          int *p;
          void *arguments[] = {&p};
          cudaMallocManaged(&p, 4);
          for (auto kernel : {k, c}) cudaLaunchKernel((void *)kernel, 1, 1, arguments, 0, 0);
          cudaDeviceSynchronize();
          printf("%d", *p);
        }""",
    )
    compiler(device)("a.cu", "main.cpp")
    assert output_of("./a.out", device) == "8"


MODES = """
#include <cstdio>
inline __device__ float product(float a, float b) { return a * b; }
__device__ float NAME(int which, float a, float b) {
  switch (which) {
    case 0: return product(a, a);
    case 1: return b * b - (1.0f + 0x1p-12f);
    case 2: return sqrtf(a * 0x1p-70f);
    default: return ldexpf(a, -70);
  }
}
"""


@pytest.mark.parametrize("device", [WAVE32, pytest.param(WAVE64, marks=slow), *HARDWARE])
def test_each_object_keeps_its_float_modes(write, device):
    write(
        exact_cu=MODES.replace("NAME", "exact")
        + SHOW
        + """
        __device__ float fast(int, float, float);
        __global__ void only_fast(float *, int, float, float), from_fast(float *, int, float, float);
        __global__ void only_exact(float *out, int n, float a, float b) { *out = exact(n, a, b); }
        __global__ void from_exact(float *out, int n, float a, float b) { *out = fast(n, a, b); }
        int main() {
          decltype(&only_fast) kernels[] = {only_exact, from_fast, only_fast, from_exact};
          for (auto kernel : kernels)
            for (int n = 0; n < 4; n++) show(kernel, n, 0x1p-70f, 1.0f + 0x1p-13f);
        }""",
        fast_cu=MODES.replace("NAME", "fast")
        + """
        __device__ float exact(int, float, float);
        __global__ void only_fast(float *out, int n, float a, float b) { *out = fast(n, a, b); }
        __global__ void from_fast(float *out, int n, float a, float b) { *out = exact(n, a, b); }""",
    )
    compiler(device)("-dc", "-use_fast_math", "fast.cu")
    compiler(device)("-rdc=true", "-fmad=false", "fast.o", "exact.cu")
    exact, fast = f"{2**-140:g} 0 {2**-70:g} {2**-140:g} ", f"0 {2**-26:g} 0 0 "
    assert output_of("./a.out", device) == 2 * exact + 2 * fast


@slow
@needs_ptxas
def test_each_object_keeps_its_division_and_register_limit(write):
    for name, flags in {
        "a": ["-use_fast_math"],
        "b": ["-prec-div=false", "-maxrregcount=40"],
        "c": ["-fmad=false"],
    }.items():
        write(k_cu=f'extern "C" __global__ void {name}(float *p) {{ p[0] = p[1] / p[2] + p[3] * p[4]; }}')
        nvcc("-arch=sm_90", "-dc", *flags, "k.cu", "-o", f"{name}.o")
    nvcc("-arch=sm_90", "-dlink", "-ptx", "a.o", "b.o", "c.o", "-o", "linked.ptx")
    entries = {part.partition("(")[0]: part for part in Path("linked.ptx").read_text().split(".entry ")[1:]}
    assert "div.approx.ftz.f32" in entries["a"]
    assert all(word in entries["b"] for word in ("div.full.f32", "fma.rn.f32", ".maxnreg 40"))
    assert all(word in entries["c"] for word in ("div.rn.f32", "mul.rn.f32", "add.rn.f32"))
    assert ".maxnreg" not in entries["a"] + entries["c"]


@slow
@on_each_vendor
def test_archives_managed_variables_and_files_of_one_name(write, device, tmp_path, monkeypatch):
    build = compiler(device)
    sources = {
        "one": "__managed__ int total = 5; static __managed__ int own = 30;"
        "__device__ int f() { return own; }",
        "two": "static __managed__ int own = 400; __device__ int g() { return own; }"
        "void more() { own += 100; }",
        "three": "__device__ int missing(); __global__ void unused(int *p) { *p = missing(); }",
    }
    for name, text in sources.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "part.cu").write_text(text)
        build("-dc", "part.cu", cwd=name)
    write(
        main_cu=SHOW
        + """
        extern __managed__ int total;
        __device__ int f(), g();
        void more();
        __global__ void k(int *out) { *out = total++ + f() + g(); }
        int main() { total += 1, more(), show(k), printf("%d", total); }"""
    )
    build("-dc", "main.cu")
    objects = [f"{name}/part.o" for name in sources]
    build("-lib", "main.o", "-o", "libparts.a")
    build("-lib", *objects, "-o", "libparts.a")
    assert subprocess.check_output(["ar", "t", "libparts.a"]).split() == [b"part.o"] * 3
    subprocess.run(["ar", "crsT", "thin.a", *objects], check=True)
    build("-r", *objects, "-o", "merged.o")
    for inputs in (["libparts.a", "-L.", "-lparts"], ["thin.a"], ["merged.o"]):
        build("main.o", *inputs)
        assert output_of("./a.out", device) == "536 7"


@slow
def test_what_a_device_link_refuses(write):
    write(
        a_cu="__device__ int missing(); __global__ void k(int *p) { *p = missing(); }"
        "__device__ int f() { return 1; }",
        b_cu="__global__ void k(int *); void g() { k<<<1, 1>>>(0); }",
        c_cu="__device__ int f() { return 2; }",
    )
    nvcc("--targets=gfx1100", "-dc", "a.cu", "b.cu", "c.cu")
    assert "'missing()' is not defined" in failure("-dlink", "a.o", "b.o")
    assert "'f()' is defined in the device code of both a.o and c.o" in failure("-dlink", "a.o", "c.o")


@slow
@needs_ptxas
def test_a_device_link_drops_no_target_in_silence(write):
    write(
        a_cu="__device__ int f() { return 1; }",
        b_cu="__device__ int f(); __global__ void k(int *p) { *p = f(); }",
    )
    nvcc("--targets=gfx1100", "-dc", "a.cu")
    nvcc("--targets=gfx1100,gfx942,sm_90", "-dc", "b.cu")
    assert "leaves out sm_90: a.o was built for gfx1100" in nvcc("-dlink", "a.o", "b.o").stderr
    assert "gfx942: AMD code object" in scalepy("inspect", "a_dlink.o").stdout
    assert "cannot link device code for sm_90: a.o" in failure("-arch=sm_90", "-dlink", "a.o", "b.o")
    nvcc("-gencode=arch=compute_75,code=sm_80", "-dc", "a.cu")
    nvcc("-w", "-dlink", "-cubin", "-arch=sm_90", "a.o", "b.o")
    assert b".text._Z1kPi" in Path("a_dlink.cubin").read_bytes()


@slow
@on_each_vendor
@pytest.mark.parametrize("flags", [["-rdc=true", "-cudart=shared"], ["-rdc=true"], ["-cudart=shared"], []])
def test_a_plugin_takes_the_place_of_another(write, device, flags):
    write(
        plugin_cu=SHOW
        + "__managed__ int m; __global__ void k(int *p) { *p = m; }"
        + 'extern "C" void run() { m = 10 + VALUE, show(k); }',
        main_cpp="""
        #include <dlfcn.h>
        int main() {
          for (int i = 0; i < 4; i++) {
            void *library = dlopen(i % 2 ? "./2.so" : "./1.so", RTLD_NOW);
            ((void (*)())dlsym(library, "run"))();
            dlclose(library);
          }
        }""",
    )
    for n in (1, 2):
        compiler(device)(*flags, *SHARED, f"-DVALUE={n}", "plugin.cu", "-o", f"{n}.so")
    subprocess.run(["g++", "main.cpp"], check=True)
    assert output_of("./a.out", device) == "11 12 11 12 "


@slow
@on_each_vendor
def test_eager_loading_lets_a_kernel_wait_for_one_of_another_file(write, device):
    write(
        other_cu="__global__ void raise_flag(volatile int *flag) { *flag = 1; }",
        main_cu="""
        #include <cstdio>
        __global__ void raise_flag(volatile int *);
        __global__ void await_flag(volatile int *flag) {
          for (const long long start = clock64(); !*flag && clock64() - start < 4000000000ll;) {}
          printf("%d", *flag);
        }
        int main() {
          int *flag;
          cudaStream_t streams[2];
          for (cudaStream_t &each : streams) cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking);
          cudaMalloc(&flag, 4), cudaMemset(flag, 0, 4), cudaDeviceSynchronize();
          await_flag<<<1, 1, 0, streams[0]>>>(flag), raise_flag<<<1, 1, 0, streams[1]>>>(flag);
          cudaDeviceSynchronize();
        }""",
    )
    compiler(device)("main.cu", "other.cu")
    assert output_of("./a.out", device, {"CUDA_MODULE_LOADING": "EAGER"}) == "1"


@slow
@on_each_vendor
def test_link_time_optimisation_implies_separable_compilation(write, device):
    write(
        a_cu="__device__ int f() { return 4; }",
        b_cu=SHOW + "__device__ int f(); __global__ void k(int *p) { *p = f(); } int main() { show(k); }",
    )
    compiler(device)("-dlto", "a.cu", "b.cu")
    assert output_of("./a.out", device) == "4 "


@slow
@needs_ptxas
def test_ptx_for_a_later_link(write, tmp_path):
    kernels = 'extern "C" __global__ void k(int *p) { *p = CALLED; }\nextern "C" __global__ void other() {}'
    write(
        a_cu=f'extern "C" {{ __device__ int elsewhere(); __device__ int here() {{ return 1; }} }}\n{kernels}'
    )

    def ptx(*flags):
        nvcc("-arch=sm_90", "-ptx", *flags, "a.cu")
        return (tmp_path / "a.ptx").read_text()

    relocatable = ptx("-rdc=true", "-DCALLED=elsewhere()")
    assert ".extern .func" in relocatable
    assert ".visible .func" in relocatable
    nvcc("-arch=sm_90", "-cubin", "-rdc=true", "-DCALLED=elsewhere()", "a.cu")
    assert ".visible .func" in ptx("-keep-device-functions", "-DCALLED=1")
    chosen = ptx("-e", "k", "-DCALLED=1")
    assert (".entry k(" in chosen, ".entry other(" in chosen, ".func" in chosen) == (True, False, False)


@pytest.mark.parametrize("flag", ["-c", pytest.param("-dc", marks=slow)])
def test_the_host_and_the_device_must_agree_on_kernels(write, flag):
    write(
        a_cu="""
        struct Empty {};
        struct Owner { __host__ __device__ Owner(const Owner &) {} int x; };
        __global__ void agreed(Empty, bool, char, double4, Owner, float2, int &, __int128) {}
        static __global__ void never_launched() {}
        struct Uneven {
        #ifndef __CUDA_ARCH__
          int on_host;
        #endif
          int value;
        };
        __global__ void uneven(int, Uneven) {}
        struct Longer {
          int value;
        #ifdef __CUDA_ARCH__
          int on_device;
        #endif
        };
        __global__ void reads_past(Longer) {}
        #ifndef __CUDA_ARCH__
        __global__ void absent() {}
        #endif"""
    )
    assert [
        line for line in failure("--targets=gfx1100", flag, "a.cu").splitlines() if "kernel '" in line
    ] == [
        "scalepy: error: kernel 'reads_past(Longer)' takes 4 bytes as parameter 1 on the host, "
        "and 8 on gfx1100",
        "scalepy: warning: kernel 'uneven(int, Uneven)' takes 8 bytes as parameter 2 on the host, "
        "and 4 on gfx1100",
        "scalepy: warning: kernel 'absent()' is not in the code for gfx1100, so it cannot be launched",
    ]


@pytest.mark.parametrize(
    ("target", "limit"), [("gfx1100", 65536), pytest.param("sm_90", 49152, marks=[needs_ptxas, slow])]
)
def test_too_much_shared_memory(write, target, limit):
    write(
        a_cu="""__device__ __noinline__ void stage(int *p) {
          __shared__ int tile[9000];
          tile[*p] = 1, *p = tile[p[1]];
        }
        template <int N>
        __global__ void k(int *p) { __shared__ int own[N]; own[*p] = 2; stage(p); p[2] = own[p[3]]; }
        void f() { k<10><<<1, 1>>>(0), k<8000><<<1, 1>>>(0); }"""
    )
    assert failure(f"--targets={target}", "-c", "a.cu").splitlines() == [
        f"a.cu:6: error: kernel 'void k<8000>(int*)' uses 68000 bytes of static shared memory, "
        f"and {target} allows {limit}",
        "    The largest variable is 'stage(int*)::tile', of 36000 bytes.",
    ]


@pytest.mark.parametrize("flags", [[], ["-keep"]], ids=len)
def test_a_link_has_a_device_link_only_if_an_object_needs_one(write, flags):
    write(a_cu=SHOW + "__global__ void k(int *out) { *out = 3; }\nint main() { show(k); }")
    compile = compiler(WAVE32)
    for mode, has_device_link in (("-c", False), ("-dc", True)):
        compile(mode, "a.cu")
        assert (" stage link " in compile("-v", *flags, "a.o", "-o", "a").stderr) == has_device_link
        assert output_of("./a", WAVE32) == "3 "
