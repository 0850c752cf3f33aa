"""The order in which operands and arguments are evaluated, and their temporaries destroyed."""

import re

from .program import Program

_DEFINITIONS = """
struct Log {
  long *next;
  BOTH int note(int number) { return *next++ = number; }
};
struct Thing {
  int value;
  BOTH Thing(int a, int b = 0) : value(a + b) {}
  BOTH int member(int a, int b) const { return a + b; }
  BOTH int operator()(int a, int b) const { return a + b; }
  BOTH int operator[](int a) const { return a; }
  BOTH Thing operator*(const Thing &other) const { return other; }
  BOTH Thing operator<<(int) const { return *this; }
  BOTH Thing operator+=(const Thing &other) const { return other; }
};
BOTH Thing operator-(const Thing &a, const Thing &) { return a; }
struct Derived : Thing { using Thing::Thing; };
struct Aggregate { int a, b; };
struct Noisy {
  Log &log;
  int number;
  BOTH Noisy(Log &log, int number) : log(log), number(number) {}
  BOTH Noisy(const Noisy &other) : log(other.log), number(other.number + 100) {}
  BOTH ~Noisy() { log.note(-number); }
};
BOTH int two(int a, int b) { return a + b; }
BOTH int mixed(double a, const int &b, long c) { return a + b + c; }
BOTH int things(Thing a, const Thing &b) { return a.value + b.value; }
BOTH int noisy(const Noisy &, const Noisy &) { return 1; }
BOTH int noisy_copies(Noisy, Noisy) { return 1; }
template <class... T> BOTH int many(T &&...) { return sizeof...(T); }
__global__ void kernel(int, int) {}
"""
# I stands for an int, T for a Thing and N for a Noisy.
_FORMS = {
    "I": """two(I, I); mixed(I, I, I); many(I, T, I); things(T, T); T.member(I, I); T(I, I); T[I]; T.value;
        (&two)(I, I); Aggregate{I, I}.b; (I + I); (I < I); (I, I); noisy(N, N); noisy_copies(N, N)""",
    "T": "Thing(I, I); Thing{I, I}; Derived(I, I); (T * T); (T - T); (T << I); (T += T); T.operator*(T)",
    "N": "Noisy(log, I)",
}
_HOST_ONLY = [
    "std::make_pair(I, I);",
    'std::snprintf(nullptr, 0, "%d %d", I, I);',
    "delete new Thing(I, I);",
    "kernel<<<1, 1>>>(I, I);",
    "kernel<<<(I, 1), (I, 1)>>>(I, 0);",
    "[](int, int) {}(I, I);",
    "make_int2(I, I);",
    "Thing declared(I, I);",
]


def generate(pick, setting):
    numbers = iter(range(1, 100))

    def expanded(text, depth):
        def one(match):
            if match[0] == "I" and (depth == 0 or pick.random() < 0.4):
                return f"log.note({next(numbers)})"
            forms = _FORMS[match[0]].split(";")
            return expanded(pick.choice(forms).strip() if depth else forms[0], max(depth - 1, 0))

        return re.sub(r"\b[ITN]\b", one, text)

    def statement():
        return expanded(pick.choice(_FORMS["I"].split(";")).strip(), 1) + ";"

    definitions = _DEFINITIONS.replace("BOTH", "__host__ __device__")
    definitions += f"__global__ void on_device(long *out) {{ Log log{{out}}; {statement()} }}"
    body = ""
    for text in (statement(), expanded(pick.choice(_HOST_ONLY), 0)):
        body += f"{{ long notes[64] = {{}}; Log log{{notes}};\n  {text}\n"
        body += "  for (long *each = notes; each != log.next; each++) show(*each); }\n"
    return Program(definitions, body + "on_device<<<1, 1>>>(out), show_results(16);")
