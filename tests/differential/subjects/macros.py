"""The host compiler's macros and its standard, as each side of a CUDA source sees them."""

from .program import Program, listed

_MACROS = str.split("""
    __GNUC__ __GNUC_MINOR__ __GNUC_PATCHLEVEL__ __GNUG__ __clang__ __VERSION__ __GXX_ABI_VERSION
    __cplusplus __STRICT_ANSI__ _GNU_SOURCE linux unix __linux __linux__ __x86_64__ __ELF__ __LP64__
    __SSE2__ __SSE4_2__ __AVX__ __AVX2__ __FMA__ __POPCNT__ _REENTRANT _OPENMP __PIC__ __OPTIMIZE__
    __NO_INLINE__ __CHAR_UNSIGNED__ GIVEN HANDED_ON __SSP_STRONG__ __NO_MATH_ERRNO__ __FAST_MATH__
    __EXCEPTIONS __GXX_RTTI __SIZEOF_LONG_DOUBLE__ __SIZEOF_INT128__ __SIZEOF_WCHAR_T__
    __LDBL_MANT_DIG__ __BIGGEST_ALIGNMENT__ __BYTE_ORDER__ __FLT_EVAL_METHOD__
    __GCC_ATOMIC_LLONG_LOCK_FREE __cpp_if_constexpr __cpp_lambdas _GLIBCXX_USE_CXX11_ABI
""")
_FACTS = listed("""
    char(-1) < 0; std::is_integral<__int128>::value; sizeof(long double); alignof(std::max_align_t);
    __cplusplus; sizeof(L'x'); __GNUC__ >= 7
""")


def generate(pick, setting):
    """Two machines may have different host compilers, so a value is held to the one in a plain C++ source."""
    macros = pick.sample(_MACROS, 4)
    # A macro that is not defined spells its own name.
    hashes = "".join(f"  out[{index}] = hash(TEXT({name}));\n" for index, name in enumerate(macros))
    facts = "".join(f"  out[{index}] = {fact};\n" for index, fact in enumerate(pick.sample(_FACTS, 2), 4))
    shared = """
#ifdef __CUDACC__
__host__ __device__
#endif
static long hash(const char *text) { return *text ? (hash(text + 1) * 31 + *text) % 1000003 : 0; }
void in_plain_source(long *out);"""
    definitions = f"""
__host__ __device__ void look(long *out) {{\n{hashes}{facts}}}
__global__ void on_device(long *out) {{ look(out); }}"""
    body = f"""
long plain[4];
in_plain_source(plain), look(out), on_device<<<1, 1>>>(out + 6), cudaDeviceSynchronize();
for (int index = 0; index < 4; index++)
  out[index] = out[index] == plain[index], out[index + 6] = out[index + 6] == plain[index];
std::printf("{" ".join(macros)}: "), show_results(12);"""
    return Program(definitions, body, plain=f"void in_plain_source(long *out) {{\n{hashes}}}", shared=shared)
