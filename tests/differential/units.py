"""Numbered programs, packed into units that share their flags and one executable."""

import itertools
import random

from .subjects import SUBJECTS
from .subjects.program import Program, Setting

SIZE = 50

_COMMON = """
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <typeinfo>
#include <type_traits>
#define TEXT_(...) #__VA_ARGS__
#define TEXT(...) TEXT_(__VA_ARGS__)
template <class... T> void show(T... values) {
  for (long value : {long(values)...}) std::printf("%ld ", value);
}
"""
_CUDA = f"""
#include <initializer_list>
#include <utility>
#include <cstdlib>
{_COMMON}
// Managed memory: 64 results, which start as zeros, and 1024 bytes for anything else.
extern long *out;
extern char *memory;
void show_results(int count);
"""
_MAIN = """
long *out;
char *memory;

void show_results(int count) {
  if (cudaGetLastError() || cudaDeviceSynchronize()) std::fflush(stdout), std::_Exit(1);
  for (int index = 0; index < count; index++) show(out[index]);
  std::memset(out, 0, 64 * sizeof *out);
}

int main(int count, char **numbers) {
  if (cudaMallocManaged(&out, 64 * sizeof *out) || cudaMallocManaged(&memory, 1024)) return 1;
  for (int index = 1; index < count; index++) {
    std::memset(out, 0, 64 * sizeof *out), std::memset(memory, 0, 1024);
    switch (std::atoi(numbers[index])) { CASES }
    std::puts(""), std::fflush(stdout);
  }
}
"""
_HOST_FLAGS = (
    "-mavx2; -mavx2,-mfma; -msse4.2; -pthread; -fPIC; -funsigned-char; -fwrapv; -fno-strict-aliasing;"
    " -DGIVEN=7; -Wp\\,-DHANDED_ON=3; -fstack-protector-strong; -fno-math-errno; -U__linux"
)
_FLOAT_MODES = "-ftz=true -prec-div=false -prec-sqrt=false -fmad=false --use_fast_math"


def grouped(numbers):
    return [list(unit) for _, unit in itertools.groupby(numbers, lambda number: number // SIZE)]


def _setting_of(number):
    pick = random.Random(f"unit {number // SIZE}")
    standard = pick.choice([None, 14, 17, 17, 20, 20])
    flags = ["--extended-lambda", "-Xcompiler=-fopenmp", *[f"-std=c++{standard}"] * bool(standard)]
    flags += pick.choice([[], ["-O1"], ["-O2"], ["-O3"]])
    flags += [f"-Xcompiler={flag}" for flag in pick.sample(_HOST_FLAGS.split("; "), pick.randrange(4))]
    flags += pick.sample(_FLOAT_MODES.split(), pick.randrange(3))
    return Setting(standard or 17, flags)


def flags_of(number):
    return _setting_of(number).flags


def subject_of(number):
    return list(SUBJECTS)[number % len(SUBJECTS)]


def program(number) -> Program:
    return SUBJECTS[subject_of(number)](random.Random(f"program {number}"), _setting_of(number))


def sources(numbers):
    """The text of each file, by its name."""
    programs = {number: program(number) for number in numbers}

    def joined(part):
        return "".join(
            f"\nnamespace p{number} {{\n{each.shared}\n{text}\n}}\n"
            for number, each in programs.items()
            if (text := part(each))
        )

    cases = " ".join(f"case {number}: p{number}::run(); break;" for number in numbers)
    first = joined(lambda each: f"{each.definitions}\nvoid run() {{\n{each.body}\n}}")
    return {
        "first.cu": "#include <omp.h>" + _CUDA + first + _MAIN.replace("CASES", cases),
        "second.cu": _CUDA + joined(lambda each: each.second),
        "plain.cpp": "#include <initializer_list>" + _COMMON + joined(lambda each: each.plain),
    }
