"""The order in which host code evaluates operands and arguments, and destroys their temporaries."""

import re

from .program import Program

_DEFINITIONS = """
struct Log {
  long *next;
  int note(int number) { return *next++ = number; }
};
struct Thing {
  int value;
  Thing(int a, int b = 0) : value(a + b) {}
  int member(int a, int b) const { return a + b; }
  int operator()(int a, int b) const { return a + b; }
  int operator[](int a) const { return a; }
  Thing operator*(const Thing &other) const { return other; }
  Thing operator<<(int) const { return *this; }
  Thing operator+=(const Thing &other) const { return other; }
};
Thing operator-(const Thing &a, const Thing &) { return a; }
struct Derived : Thing { using Thing::Thing; };
struct Aggregate { int a, b; };
struct Noisy {
  Log &log;
  int number;
  Noisy(Log &log, int number) : log(log), number(number) {}
  Noisy(const Noisy &other) : log(other.log), number(other.number + 100) {}
  ~Noisy() { log.note(-number); }
};
int two(int a, int b) { return a + b; }
int mixed(double a, const int &b, long c) { return a + b + c; }
int things(Thing a, const Thing &b) { return a.value + b.value; }
int noisy(const Noisy &, const Noisy &) { return 1; }
int noisy_copies(Noisy, Noisy) { return 1; }
template <class... T> int many(T &&...) { return sizeof...(T); }
__global__ void kernel(int, int) {}
"""
# I stands for an int, T for a Thing and N for a Noisy.
_FORMS = {
    "I": """two(I, I); mixed(I, I, I); many(I, T, I); things(T, T); T.member(I, I); T(I, I); T[I]; T.value;
        (&two)(I, I); Aggregate{I, I}.b; (I + I); (I < I); (I, I); noisy(N, N); noisy_copies(N, N)""",
    "T": "Thing(I, I); Thing{I, I}; Derived(I, I); (T * T); (T - T); (T << I); (T += T); T.operator*(T)",
    "N": "Noisy(log, I)",
}
_STATEMENTS = [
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

    body = ""
    for text in (statement(), statement(), expanded(pick.choice(_STATEMENTS), 0)):
        body += f"{{ long notes[64] = {{}}; Log log{{notes}};\n  {text}\n"
        body += "  for (long *each = notes; each != log.next; each++) show(*each); }\n"
    return Program(_DEFINITIONS, body)
