"""Whether the host launches the lambda and the instance of a template that it means."""

from .program import Program, filled, listed

_APPLY = """
template <class F> __global__ void apply(F f, long *out) { *out = f(3); }
template <class F> void launch(F f) { apply<<<1, 1>>>(f, out), show_results(1); }
"""
_LAUNCHED = [
    "launch([=] __device__ (int x) { return x * $100 + given; });",
    "launch([] __host__ __device__ (int x) { return x + $100; });",
    "launch([given] __device__ (long x) mutable -> long { return (given += $100) * x; });",
    "{ auto inner = [=] __device__ (int x) { return x - $100; };\n"
    "  launch([=] __device__ (int x) { return inner(x) * given; }); }",
    "launch([=] __device__ (int x) { return [&](int y) { return y * $100 + given; }(x); });",
    "[=] { launch([=] __device__ (int x) { return x + given * $100; }); }();",
    "{ auto plain = [&](int x) { return x + given + $100; }; show(plain(1)); }",
]
# Lambdas that only one side sees, and that would change the numbers of the others.
_ONE_SIDED = "#{{ifdef¦ifndef}} __CUDA_ARCH__\n(void)[{{=¦&¦}}]({{int¦int¦long¦}}) { return $100; };\n#endif"
_PLACES = [
    ("{{static¦inline¦}} void NAME(int given) { BODY }", "NAME($9);"),
    ("template <class T> void NAME(T given) { BODY }", "NAME($9), NAME($9L);"),
    ("template <int N> struct NAME { void go(int given) { given += N; BODY } };", "NAME<$9>().go($9);"),
    ("struct NAME { static void go(int given) { BODY } };", "NAME::go($9);"),
    ("namespace { void NAME(int given) { BODY } }", "NAME($9);"),
]


def lambdas(pick, setting):
    definitions, body = _APPLY, ""
    for index in range(pick.randint(1, 2)):
        statements = [pick.choice(_LAUNCHED) for _ in range(pick.randint(2, 3))] + [
            _ONE_SIDED
        ] * pick.randrange(3)
        pick.shuffle(statements)
        place, call = (text.replace("NAME", f"place{index}") for text in pick.choice(_PLACES))
        definitions += place.replace("BODY", "\n".join(["", *statements, ""])) + "\n"
        body += call
    return Program(filled(pick, definitions), filled(pick, body))


_TYPES = listed("""
    char; unsigned long; const int; float4; Tag; Box<Box<short>>; int[3]; int *; void (*)(int); Colour;
    Local; decltype(nullptr); long double; __int128; wchar_t
""")
_TEMPLATES = [
    ("class T", "sizeof(T)", "TYPE"),
    ("class T, int N = -$9", "sizeof(T) + N", "TYPE{{, 4¦¦, -70000}}"),
    ("class... T", "sizeof...(T)", "TYPE{{¦, char¦, Tag, long}}"),
    ("Colour C, bool B", "int(C) * 2 + B", "Colour::{{red¦green}}, {{true¦false}}"),
    ("template <class> class B, class T", "sizeof(B<T>)", "Box, TYPE"),
    ("class T, class = typename std::enable_if<(sizeof(T) > 0)>::type", "alignof(T)", "TYPE"),
    ("unsigned long N, char C", "N % 1000 + C", "$100000000000ul, 'x'"),
]
_PARAMETERS = ["long *out", "typename std::conditional<(sizeof(Tag) > 1), long, int>::type *out"]


def templates(pick, setting):
    """Two files hold the same instance, with bodies that differ: each must launch its own."""
    parameters, value, arguments = pick.choice(_TEMPLATES)
    parameters, signature = filled(pick, parameters), pick.choice(_PARAMETERS)
    instances = [filled(pick, arguments.replace("TYPE", pick.choice(_TYPES))) for _ in range(3)]
    shared = """
struct Tag { int number; };
template <class T> struct Box { T content[2]; };
enum class Colour : short { red = 1, green = 5 };
namespace { struct Local { char bytes[5]; }; }
void in_second_file();"""
    ways = [
        "kernel<INSTANCE><<<1, 1>>>(out);",
        "{ auto pointer = kernel<INSTANCE>; pointer<<<1, 1>>>(out); }",
        "{ void (*pointer)(long *) = kernel<INSTANCE>; void *list[] = {&out};\n"
        "  cudaLaunchKernel((void *)pointer, 1, 1, list, 0, 0); }",
    ]

    def file():
        kernel = (
            f"template <{parameters}> __global__ void kernel({signature}) {{ *out = $1000 + {value}; }}\n"
        )
        launches = (pick.choice(ways).replace("INSTANCE", each) for each in pick.sample(instances, 2))
        return filled(pick, kernel), "".join(f"{launch} show_results(1);\n" for launch in launches)

    (kernel, launches), (other_kernel, other_launches) = file(), file()
    second = f"{other_kernel}void in_second_file() {{\n{other_launches}}}"
    return Program(kernel, f"{launches}in_second_file();", second=second, shared=shared)
