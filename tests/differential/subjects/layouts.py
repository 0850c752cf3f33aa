"""Structures that the host fills and the device reads.

nvcc's own two sides often disagree on one that is packed or holds a `long double`. So its build measures on
the host each time, and both of our sides are held to that.
"""

from .program import Program

_NUMBERS = [
    "char",
    "unsigned char",
    "short",
    "int",
    "unsigned",
    "long",
    "float",
    "double",
    "wchar_t",
    "__int128",
]
_OPAQUE = """long double; std::max_align_t; void *; float2; float3; float4; double2; short4; uchar3; dim3;
    Empty; Member; Method; Small; Wide; char16_t; bool"""
_BIT_FIELDS = {"unsigned char": 8, "short": 16, "int": 32, "unsigned": 32, "unsigned long": 64}
_PARTS = """
struct Empty {};
struct Other {};
struct Padded { long first; char last; };
struct Constructed { __host__ __device__ Constructed() {} long first; char last; };
struct alignas(16) Aligned { char last; };
typedef int Padded::*Member;
typedef void (Padded::*Method)();
enum Small : char { small };
enum Wide { wide = 1L << 40 };
"""


def generate(pick, setting):
    text, opaque = _PARTS, [name.strip() for name in _OPAQUE.split(";")]
    for name in ("Inner", "Outer"):
        members, numbers, addressed = _members(pick, setting, opaque)
        bases = pick.sample(
            ["Empty", "Other", pick.choice(["Padded", "Constructed", "Aligned"])], pick.randrange(3)
        )
        attribute = pick.choice(["", "", "", "alignas(64)", "__align__(32)", "__attribute__((packed))"])
        structure = f"struct {attribute} {name} {':' * bool(bases)} {', '.join(bases)} {{\n{members}}};\n"
        if not attribute and pick.random() < 0.2:
            structure = f"#pragma pack(push, {pick.choice([1, 2, 4])})\n{structure}#pragma pack(pop)\n"
        text += structure
        opaque += [name] * 4
    facts = ["sizeof(Inner)", "alignof(Inner)", "sizeof(Outer)", "alignof(Outer)"]
    facts += [f"(const char *)&s.{member} - (const char *)&s" for member in addressed]
    facts += [f"s.{member}" for member in numbers]
    stores = "".join(f"  out[{index}] = {fact};\n" for index, fact in enumerate(facts))
    text += f"""
__host__ __device__ void measure(const Outer &s, long *out) {{\n{stores}}}
__global__ void by_address(const Outer *s, long *out) {{ measure(s[1], out); }}
__global__ void by_value(char before, Outer s, long *out) {{ measure(s, out); }}
"""
    fills = "".join(f"s->{member} = {pick.randrange(1, 100)}; " for member in numbers)
    body = f"""
static Outer pair[2];
Outer *s = pair + 1, *copy;
{fills}
cudaMalloc(&copy, sizeof pair), cudaMemcpy(copy, pair, sizeof pair, cudaMemcpyHostToDevice);
measure(*s, out), show_results({len(facts)});
#ifdef __SCALEPY__
by_address<<<1, 1>>>(copy, out), show_results({len(facts)});
by_value<<<1, 1>>>(1, *s, out), show_results({len(facts)});
#else
for (int again = 0; again < 2; again++) measure(*s, out), show_results({len(facts)});
#endif
cudaFree(copy);"""
    return Program(text, body)


def _members(pick, setting, opaque):
    """Their text, the names of those that hold numbers, and of those that have addresses."""
    text, numbers, addressed = "", [], []
    for name in (f"m{index}" for index in range(pick.randint(1, 6))):
        kind = pick.choice(["number", "number", "opaque", "opaque", "bits", "bits"])
        if kind == "bits":
            type, width = pick.choice(list(_BIT_FIELDS.items()))
            text += f"  {type} {name} : {pick.randint(1, width)};\n" + "  int : 0;\n" * (pick.random() < 0.1)
        else:
            type = pick.choice(_NUMBERS if kind == "number" else opaque)
            length = pick.choice(["", "", "[3]"]) * (kind == "opaque")
            attributes = [""] * 6 + [f"__attribute__((aligned({pick.choice([2, 8, 16])})))"]
            prefix = "[[no_unique_address]]" * (type == "Empty" and setting.standard >= 20 and not length)
            text += f"  {prefix} {type} {name}{length} {pick.choice(attributes)};\n"
            addressed.append(name)
        numbers += [name] * (kind != "opaque")
    return text, numbers, addressed
