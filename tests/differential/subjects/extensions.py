"""GCC's extensions in host code, and the names and calling conventions shared with g++'s objects."""

from .program import Program, filled, some

_FORMS = """
show(({ int a = $99; a * 2; }), $3 ?: $99);

switch ($30) { case 0 ... 9: show(1); break; case 10 ... 19: show(2); break; default: show(3); }

void *places[] = {&&even, &&odd}; goto *places[$9 % 2]; even: show(0); odd: show(1);

int length = $9 + out[0] + 1; long array[length][2]; array[length - 1][1] = $99;
show(sizeof array, array[length - 1][1]);

typedef {{int¦short¦float}} Vector __attribute__((vector_size(16)));
Vector a = {$9, $9, $9, $9}, b = a * a + 1; show(b[$4], (a < b)[0], sizeof b, alignof(Vector));

show(__builtin_popcountl($9999999), __builtin_clz($9999 + 1), __builtin_bswap32($9999), __builtin_ffs($64));

{{int¦short¦long¦unsigned}} product; show(__builtin_mul_overflow($999999, $999999, &product)); show(product);

void release(int *value) { show(*value); }
--
{ int guarded __attribute__((cleanup(release))) = $99; show(0); }

struct Point { int x, y, z; } point = {.x = $99, .y = $99}; show(point.y, point.z, ((int[]){$9, $9})[1]);

unsigned __int128 wide = (unsigned __int128)$999999999999 << $60;
show(wide / ($999 + 1) % 100003, wide >> 64);

__complex__ double z = $9; __imag__ z = $9; z *= z; show(__real__ z, __imag__ z);

struct Packet { short size; long data[0]; }; __typeof__(Packet::size) copy = $99;
show(sizeof(Packet), sizeof copy);

long value = $99; asm("lea 3(%1), %0" : "=r"(value) : "r"(value)); show(value);

int counter = $99; show(__sync_fetch_and_add(&counter, $9));
show(__atomic_load_n(&counter, __ATOMIC_ACQUIRE));

long double third = ($99 + 1) / 3.0L; show(third * 1e17L, sizeof third);

typedef int Narrow __attribute__((mode({{QI¦HI¦DI}}))); enum __attribute__((packed)) Few { few = $999 };
show(sizeof(Narrow), sizeof(Few));

int started; __attribute__((constructor)) static void start() { started = $99; }
--
show(started, __builtin_expect(started, 0), __builtin_constant_p($9));

extern "C++" int absent(int) __attribute__((weak)); static __thread int own = $99;
--
show(absent ? 1 : 0, own);

template <class T> struct Name {}; enum Kind { kind }; struct __attribute__((abi_tag("v2"))) Tagged {};
--
std::printf("%s %s ", __func__,
typeid(Name<{{Kind¦Tagged¦long double¦char16_t¦int Tagged::*¦void(...)}}>).name());
"""
_FIELDS = ["char", "int", "long", "float", "double", "long double", "__int128", "short"]
# Declared in the CUDA source and instantiated by g++, so that it links only if both mangle it alike.
_SIGNATURES = [
    ("template <class T> auto linked(T value) -> decltype(value + 1)", "template long linked(long);"),
    (
        "template <class T> typename std::enable_if<std::is_integral<T>::value, long>::type linked(T value)",
        "template long linked(long);",
    ),
    (
        "template <class T, typename std::enable_if<(sizeof(T) > 2), int>::type = 0> long linked(T value)",
        "template long linked(long);",
    ),
    ("template <class T, class... More> long linked(T value, More...)", "template long linked(long);"),
    ("long linked(long value)", ""),
]


def generate(pick, setting):
    forms = some(pick, _FORMS, 4)
    types = [pick.choice(_FIELDS) for _ in range(pick.randint(1, 3))]
    fields = " ".join(f"{type} f{index};" for index, type in enumerate(types))
    signature, instance = pick.choice(_SIGNATURES)
    shared = f"struct Record {{ {fields} }};\nRecord doubled(int, Record, double);\n{signature};"
    plain = f"""
Record doubled(int add, Record record, double) {{ record.f{len(types) - 1} += record.f0 + add;
return record; }}
{signature.replace(" = 0>", ">")} {{ return value + 1; }}
{instance}"""
    values = ", ".join(["$50"] * len(types))
    body = "".join(f"{{ {statements} }}\n" for _, statements in forms)
    body += filled(pick, f"show(doubled($9, Record{{{values}}}, 1).f{len(types) - 1}, linked($99L));")
    return Program("\n".join(helpers for helpers, _ in forms), body, plain=plain, shared=shared)
