"""What C++ leaves undefined, where nvcc's and g++'s builds do what the source says all the same."""

from .program import Program, some

# `in` holds 0, 1, -1, INT_MAX and a random number. `bytes` holds 255, 2, 1 and 0. `o` is for four results.
_ON_BOTH = """
for (int i = 0, last; i < in[1] + {{2¦3}}; i++) { if (in[i] != last || i == 0) o[0] += $9 + 1; last = in[i]; }

struct { int seen[{{2¦9¦40}}]; } state;
for (int i = 0; i < 2; i++) { if (state.seen[1] != in[i] || i == 0) o[i] = $99; state.seen[1] = in[i]; }

FUNCTION int choose(int use, int value) { return use ? value : $99; }
--
int unset; if (in[0]) unset = o[1]++; o[0] = choose(in[0], unset);

const bool *flag = (const bool *)bytes; if (flag[$4]) o[0] = $99; if (flag[$4]) o[1] = in[4]; else o[2] = 1;

enum Two { one, two }; Two value; memcpy(&value, in + 4, 4);
switch (value) { case one: o[0] = 1; break; case two: o[1] = 2; break; default: o[2] = value; }

long *middle = o + 2; size_t back = in[0] - size_t(in[1]); middle[-1] = 1; middle[back] = $99;
o[3] = middle[-1];

long *from_one = o - 1; for (int i = 1; i <= in[1] + $4; i++) from_one[i] = i * $99;

FUNCTION long either(int use, const int &value) { return use ? value : -$99; }
--
o[0] = either(in[0], in[(1L << 40) * in[1]]);

unsigned hash = in[4]; int r = in[4] % {{33¦32}}; o[0] = hash << r | hash >> 32 - r;

o[0] = long(in[3] * in[4]); o[1] = long(in[4] * in[4] * in[4]);

struct Flexible { int count, items[1]; }; const Flexible *list = (const Flexible *)in;
o[0] = list->items[in[1] + $3];
"""
_ON_DEVICE = """
int ticket; if (threadIdx.x == 0) ticket = atomicAdd((int *)(o + 1), $99);
ticket = __shfl_sync(~0u, ticket, 0);
if (threadIdx.x == 31) o[0] = ticket + 1;
WARP

float t; if (threadIdx.x == 3) t = atomicAdd((int *)(o + 1), 1) + 4;
t = __shfl_sync(~0u, {{fabsf¦sqrtf¦floorf}}(t), 3);
if (threadIdx.x == 0) o[0] = t;
WARP

struct Pair { int a, b; } p; if (threadIdx.x == 0) p.a = atomicAdd((int *)(o + 1), 2), p.b = $99;
int sum = __shfl_sync(~0u, p.a, 0) + __shfl_sync(~0u, p.b, 0); if (threadIdx.x == 9) o[0] = sum;
WARP

const bool *flag = (const bool *)bytes;
o[0] = flag[$4] ? 1 : 0; o[1] = !flag[$4]; o[2] = flag[$4] && flag[$4]; ((bool *)o)[24] = flag[$4];

const bool *flag = (const bool *)bytes; o[0] = flag[$4] + flag[$4]; o[1] = flag[$4] == true;
o[2] = flag[$4] * 7;

int n = in[0] + {{31¦32¦33¦64¦-1¦200}}; o[0] = in[4] << n; o[1] = unsigned(in[2]) >> n; o[2] = in[2] * 9 >> n;
o[3] = (1u << n) - 1;

int n = in[0] + {{63¦64¦65¦-3}}; o[0] = long(in[4]) << n; o[1] = size_t(in[2]) >> n; o[2] = long(in[2]) >> n;

unsigned x = in[4]; int r = in[0] + $100; o[0] = x << r | x >> 32 - r;

template <int N> FUNCTION unsigned mask() { return (1u << N) - 1; }
--
o[0] = mask<{{31¦32¦32}}>();

{{float¦double}} f = {{1e20¦-1e20¦-1.5¦300.¦7e4¦3e9}} * in[1];
o[0] = int(f); o[1] = unsigned(f); o[2] = ({{char¦short¦unsigned char¦unsigned short}})f;
o[3] = ({{long¦size_t}})f;

{{float¦double}} f = {{1e20¦-1e20¦-1.5¦300.¦3e9}}; o[0] = int(f); o[1] = unsigned(f); o[2] = long(f);

o[0] = {{int¦unsigned¦long}}({{1e20f¦-1e20¦-2.f¦3e9}}); o[1] = 1;

{{float¦double}} f = __int_as_float(in[3]); o[0] = int(f); o[1] = unsigned(f); o[2] = long(f);

{{int¦unsigned}} a = in[4], b = in[0]; o[0] = a {{/¦%}} b; if (b == 0) o[1] = $99; else o[2] = 1;

int divisor = 0; if (in[0]) divisor = in[4]; else o[1] = $99; o[0] = in[4] / divisor;

int seed = in[4]; for (int i = 0; i < {{3¦10}}; i++) seed = seed * {{1103515245¦31¦16777619}} + $99999;
o[0] = seed % 1000; o[1] = seed >> 16; o[2] = seed / 7;

struct Node { int value; FUNCTION int get() { return this ? value : -$99; } };
--
o[0] = ((Node *)(in[0] ? in : nullptr))->get(); o[1] = ((Node *)(in + 4))->get();

FUNCTION bool is_absent(const int &value) { return &value == nullptr; }
--
o[0] = is_absent(*(const int *)size_t(in[0])); o[1] = is_absent(in[1]);

FUNCTION int misalignment(const float4 &value) { return size_t(&value) % 16; }
--
o[0] = misalignment(*(const float4 *)(in + $4));

FUNCTION int forgetful(long *o) { o[0] = $99; }
--
forgetful(o); o[1] = 1;

struct Owner { int value; FUNCTION ~Owner() {} };
FUNCTION Owner make(long *o, int early) { if (early) return Owner{1}; o[0] = $99; }
--
make(o, in[0]); o[1] = 1;

const int *kept; { int inner[4] = {in[4], $99, $99, $99}; kept = inner; }
{ int later[4] = {in[2], in[3], 7, 8}; o[1] = later[in[1]]; } o[0] = kept[in[1] * $4];

int *number = (int *)o; *number = $99; *(float *)(o + in[0]) = 1.5f; o[1] = *number;

unsigned n = in[4] % 50 + 1; while (n != 1) n = n % 2 ? 3 * n + 1 : n / 2, o[0]++;
"""
_ON_HOST = """
int n = in[0] + {{31¦32¦33¦70}}; o[0] = in[4] << n; o[1] = size_t(in[2]) >> n;

{{float¦double}} f = {{1e20¦-1e20¦-1.5¦3e9}} * in[1]; o[0] = int(f); o[1] = unsigned(f); o[2] = long(f);

union { float real; int bits; } pun; pun.real = in[4]; o[0] = pun.bits;

template <int N> FUNCTION unsigned mask() { return (1u << N) - 1; }
--
o[0] = mask<{{31¦32}}>();

o[0] = int({{1e20f¦-1e20¦3e9}}); o[1] = 1;
"""
_INPUTS = """
int *in = (int *)memory;
in[0] = 0, in[1] = 1, in[2] = -1, in[3] = 2147483647, in[4] = {number};
std::memcpy(memory + 32, "\\xff\\2\\1", 4);
"""


def _generate(pick, forms, qualifier, call):
    definitions, body = "", _INPUTS.format(number=pick.randrange(2, 1 << 24))
    for index, (helpers, statements) in enumerate(some(pick, forms, 4)):
        threads = 32 if "WARP" in statements else 1
        definitions += (
            f"{helpers}\n{qualifier} void case{index}(const int *in, const char *bytes, long *o) {{\n"
        )
        definitions += statements.replace("WARP", "") + "\n}\n"
        body += f"case{index}{call.format(threads)}(in, memory + 32, out), show_results(4);\n"
    return definitions, body


def on_device(pick, setting):
    definitions, body = _generate(pick, _ON_BOTH + _ON_DEVICE, "__global__", "<<<1, {}>>>")
    function = pick.choice(["__device__", "__device__ __noinline__"])
    return Program(definitions.replace("FUNCTION", function), body)


def on_host(pick, setting):
    definitions, body = _generate(pick, _ON_BOTH + _ON_HOST, "__attribute__((noinline))", "")
    return Program(definitions.replace("FUNCTION", ""), body)
