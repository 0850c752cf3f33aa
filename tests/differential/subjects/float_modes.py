"""Single operations under the unit's -ftz, -prec-div, -prec-sqrt and -fmad, on operands at the edges."""

import struct

from .program import Program, listed

_FLOATS = listed("""
    a + b; a * b; a - b; a / b; 1 / a; a * b + c; c - a * b; sqrtf(a); fmaf(a, b, c); fminf(a, b);
    floorf(a); float(double(a) * b); __fadd_rn(a, b); __fmul_rz(a, b); __fdiv_rn(a, b); __fsqrt_rn(a);
    a / 3; float(a < b); float(a == 0); float(int(a)); float(double(a) * b + c); float(double(a) / b);
    ceilf(a)
""")
_ON_HOST = ["a + b", "a / b", "a * b", "float(double(a) * b)"]


def _operand(pick):
    """The bits of a float, which is often denormal or nearly so."""
    exponent = pick.choice([-140, -130, -125, -70, -1, 0, 0, 1, 3, 20])
    return struct.unpack(
        "<i", struct.pack("<f", pick.choice([1, 1, -1]) * (1 + pick.random()) * 2.0**exponent)
    )[0]


def generate(pick, setting):
    def stores(forms):
        """Each reads operands of its own, so that no product has two uses."""
        return "".join(
            f"  {{ float a = in[{3 * at}], b = in[{3 * at + 1}], c = in[{3 * at + 2}];\n"
            f"    out[{at}] = bits({form}); }}\n"
            for at, form in enumerate(forms)
        )

    definitions = f"""
__host__ __device__ int bits(float value) {{
  int result;
  memcpy(&result, &value, 4);
  return (result & 0x7fffffff) > 0x7f800000 ? -1 : result;
}}
__global__ void on_device(const float *in, long *out) {{\n{stores(pick.sample(_FLOATS, 6))}}}
void on_host(const float *in, long *out) {{\n{stores(pick.sample(_ON_HOST, 2))}}}"""
    body = f"""
const int operands[] = {{{", ".join(str(_operand(pick)) for _ in range(18))}}};
std::memcpy(memory, operands, sizeof operands);
on_device<<<1, 1>>>((float *)memory, out), show_results(6);
on_host((float *)memory, out), show_results(2);"""
    return Program(definitions, body)
