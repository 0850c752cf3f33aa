"""The front end refuses and warns at the line, and no fault that it lets pass goes unnoticed."""

import os
import re
import subprocess

import pytest

from scalepy.frontend.program import front_end
from tests.support import ROOT, WAVE32, build, nvcc, output_of, run, scalepy


def test_every_rule_prints_a_line_in_a_program():
    listed = subprocess.run([front_end(), "--rules"], capture_output=True, text=True, check=True).stdout
    printed = "".join(path.read_text() for path in ROOT.glob("tests/programs/dialect/*_rules.expected"))
    names = {line.split()[0] for line in listed.splitlines()}
    assert len(names) > 40
    assert names - {line.partition(":")[0] for line in printed.splitlines()} == set()


def compiled(folder, source, *flags):
    (folder / "a.cu").write_text(source)
    return scalepy("nvcc", "--targets=gfx1100", "-c", "a.cu", *flags, cwd=folder)


def check_marks(folder, source, *flags):
    """The lines that end in `// error` or `// warning` get just that, and the others nothing."""
    done = compiled(folder, source, *flags)
    lines = enumerate(source.splitlines(), 1)
    marked = {(str(number), line.rpartition("// ")[2]) for number, line in lines if "// " in line}
    assert set(re.findall(r"^a\.cu:(\d+):\d+: (error|warning):", done.stderr, re.M)) == marked, done.stderr
    assert (done.returncode == 0) == ("// error" not in source)


SOURCES = {
    "calls on the device": """
        int on_host();
        int variable;
        struct Made { Made() { value = 1; } ~Made() { value = 0; } int get() { return 2; } int value; };
        struct Holder { Made made; };
        __global__ void call(int *out) { *out = on_host(); }  // error
        __global__ void construct() { Made made; }  // error
        __global__ void construct_member() { Holder holder; }  // error
        __global__ void method(Made *made) { made->value = made->get(); }  // error
        __global__ void in_lambda() { [] { on_host(); }(); }  // error
        __global__ void address(void **out) { *out = (void *)on_host; }  // error
        __device__ int (*pointer)() = on_host;  // error
        __global__ void read(int *out) { *out = variable; }  // error
        __global__ void throws() { throw 1; }  // error
        template <int> __global__ void throws_too() { throw 1; }  // error
        template __global__ void throws_too<0>();
        template <int> __global__ void launches() { throws<<<1, 1>>>(); }  // error
        template __global__ void launches<0>();
        __host__ __device__ int either() { return on_host(); }  // warning
        inline __device__ int unused() { return on_host() + variable; }
        #pragma nv_exec_check_disable
        __host__ __device__ int unchecked() { return on_host(); }
        #pragma nv_diag_suppress 20011
        __host__ __device__ int suppressed() { return on_host(); }
    """,
    "calls on the host": """
        __device__ int on_device() { return 1; }
        struct Made { __device__ Made() { value = 1; } __device__ int get() { return 2; } int value; };
        int call() { return on_device(); }  // error
        void construct() { Made made; }  // error
        int method(Made *made) { return made->get(); }  // error
        __host__ __device__ int either() { return on_device(); }  // error
        void *address() { return (void *)on_device; }
    """,
    "declarations and jumps": """
        struct Guard { __device__ Guard() {} __device__ ~Guard() {} };
        __global__ void initialized() { __shared__ int count = 0; }  // error
        __global__ void local() { __device__ int count; }  // error
        __global__ void past_destructor(int n) { switch (n) { case 1: Guard guard; default:; } }  // error
        __global__ void past_value(int n) { if (n) goto end; int value = 1; end:; }  // error
        template <int> __device__ void syntax() { int value = ; }  // error
        __global__ void no_text(const char *text) { asm("%0;" ::"C"(text)); }  // error
    """,
    "instantiated faults": """
        template <class Value> struct Cell { __device__ int get() { return this->misspelt; } };  // error
        template <int> __device__ int early() { return later(1); }  // error
        __device__ int later(int);
        template <class Value> __device__ int defaulted(Value, int count = count);  // error
        __global__ void use(int *out) { *out = Cell<int>().get() + early<0>() + defaulted(1); }
    """,
    "warnings": """
        template <int> __device__ int unused() { return nobody; }  // warning
        struct Counted { __device__ Counted() : value(1) {} int value; };
        __global__ void shared(int *out) { __shared__ Counted cell; *out = cell.value; }  // warning
        __global__ void step(void **out) { *out += 1; }  // warning
        __device__ int returns() { return; }  // warning
        __global__ void truncates(int *out) { *out = (int)out; }  // warning
        __global__ void of_clang_alone(int *out) { *out = *out; if (*out && 2) [out] {}(); }
    """,
}


@pytest.mark.parametrize("name", SOURCES)
def test_diagnostics_are_at_their_lines(tmp_path, name):
    check_marks(tmp_path, SOURCES[name])


@pytest.mark.parametrize(
    ("flags", "mark"),
    [
        (["-Werror", "all-warnings"], "// error"),
        (["-diag-error", "1143"], "// error"),
        (["-Werror", "all-warnings", "-Xcudafe", "--diag_suppress=1143"], ""),
    ],
)
def test_options_act_on_numbered_warnings(tmp_path, flags, mark):
    check_marks(tmp_path, f"__global__ void step(void **out) {{ *out += 1; }}  {mark}\n", *flags)


def test_reaching_the_other_side_stops_the_program_with_a_message(tmp_path):
    (tmp_path / "a.cu").write_text("""
        struct Halves { int on_host() { return 1; } __device__ int on_device() { return 2; } };
        template <class Object> __host__ __device__ int pick(Object object, bool is_device) {
          return is_device ? object.on_device() : object.on_host();
        }
        constexpr int checked(int index) { return index < 3 ? index : throw index; }
        __global__ void kernel(int *out, int count) {
          *out = count == 2 ? pick(Halves(), false) : checked(count);
        }
        int main(int count, char **) {
          if (count == 1) return pick(Halves(), true);
          int *out;
          cudaMalloc(&out, sizeof *out);
          kernel<<<1, 1>>>(out, count);
          return cudaDeviceSynchronize() == cudaErrorAssert;
        }
    """)
    program = build(tmp_path / "a.cu", tmp_path / "a", [WAVE32])
    messages = ("'Halves::on_device' was called on the host", "on_host' was called on the device", "threw an")
    for count, message in enumerate(messages):
        done = run([program, *["word"] * count], WAVE32)
        assert (done.returncode, message in done.stderr) == (1, True), done.stderr


SIGNATURES = (
    "template <class T, std::enable_if_t<std::is_signed<T>::value, int> = 0> T NAME(T)",
    "template <class T> typename std::enable_if<std::is_signed<T>::value, T>::type NAME(T)",
    "template <class T> std::enable_if_t<!std::is_same<T, char>::value && sizeof(T) == 4, T> NAME(T)",
    "template <class T> std::enable_if_t<std::is_signed_v<T>, T> NAME(T)",
    "template <class T> std::enable_if_t<traits::Of<T>::value, T> NAME(T)",
    "template <class T> std::enable_if_t<traits::Of<T>::Inner::value, T> NAME(T)",
    "template <class T> std::enable_if_t<std::is_signed<std::decay_t<T>>::value, T> NAME(T)",
    "template <class T> std::enable_if_t<traits::is<T>(), T> NAME(T)",
    "template <class T> auto NAME(T) -> decltype(std::declval<T>() + 1)",
    "template <class T> auto NAME(T value) -> decltype(traits::Of<T>::pass(value))",
)
TRAITS = """#include <type_traits>
#include <utility>
namespace traits {
template <class T> struct Of { static const bool value = true; using Inner = Of; static T pass(T); };
template <class T> constexpr bool is() { return true; }
}
"""


def test_templates_have_the_host_compilers_symbols(tmp_path):
    named = {f"f{number}": each.replace("NAME", f"f{number}") for number, each in enumerate(SIGNATURES)}
    definitions = "".join(
        f"{each} {{ return 2; }}\ntemplate int {name}(int);\n" for name, each in named.items()
    )
    calls = " + ".join(f"{name}(1)" for name in named)
    (tmp_path / "a.cu").write_text(TRAITS + definitions)
    (tmp_path / "b.cpp").write_text(TRAITS + ";".join([*named.values(), f"int main() {{ return {calls}; }}"]))
    nvcc("--targets=gfx1100", "a.cu", "b.cpp", cwd=tmp_path)
    assert subprocess.run(tmp_path / "a.out").returncode == 2 * len(SIGNATURES)


def test_the_prelude_follows_the_include_path(tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/stdio.h").write_text("#include_next <stdio.h>\n#define FLAVOUR 1\n")
    (tmp_path / "a.cu").write_text("#ifdef FLAVOUR\nflavoured\n#endif\n")
    for flags, path, is_seen in (([], "other", True), ([], "", False), (["-Iother"], "", True)):
        environment = os.environ | ({"CPATH": path} if path else {})
        done = scalepy("nvcc", "--targets=gfx1100", "-c", "a.cu", *flags, cwd=tmp_path, env=environment)
        assert ("flavoured" in done.stderr) == is_seen


def test_macros_from_the_host_compilers_files_reach_both_sides(tmp_path):
    (tmp_path / "macros.h").write_text("#define FIRST 1\n")
    (tmp_path / "options").write_text("-imacros macros.h -Wp,-DSECOND=2 -O2 -fno-gnu-unique")
    (tmp_path / "a.cu").write_text("""
        __global__ void show() { printf("%d %d %d\\n", FIRST, SECOND, __OPTIMIZE__); }
        int main() { show<<<1, 1>>>(); return cudaDeviceSynchronize() + FIRST + SECOND - 3; }
    """)
    done = nvcc("--targets=gfx1100", "-Xcompiler=@options", "a.cu", cwd=tmp_path)
    assert "-fno-gnu-unique has no effect" in done.stderr
    assert output_of(tmp_path / "a.out", WAVE32) == "1 2 1\n"


def test_an_option_that_the_host_compiler_refuses(tmp_path):
    done = compiled(tmp_path, "", "-Xcompiler=-ffrobnicate")
    assert done.returncode == 1
    assert "-ffrobnicate" in done.stderr


def test_headers_bring_what_nvidias_bring(tmp_path):
    source = """
        #include <cooperative_groups.h>
        #include <cuda_fp16.h>
        #include <nvtx3/nvToolsExt.h>
        std::function<int()> process = getpid;
        __global__ void count(int *total) { NV_IF_TARGET(NV_IS_DEVICE, (cuda::atomic_ref<int>(*total)++;)) }
    """
    check_marks(tmp_path, source, "--extended-lambda")


def test_a_system_headers_templates_are_checked_late_too(tmp_path):
    (tmp_path / "text.h").write_text(
        "template <class T> struct Text { const int size; void cut() { size = 0; } };"
    )
    check_marks(tmp_path, "#include <text.h>\nText<char> text{1};\n", "-isystem", ".")


def test_werror_spares_what_only_clang_warns_of(tmp_path):
    source = "int mask(int size) { char bytes[size]; bytes[0] = size; return (-1 << 4) & bytes[0] && 2; }\n"
    assert compiled(tmp_path, source, "-Xcompiler=-Wall,-Werror").stderr == ""
