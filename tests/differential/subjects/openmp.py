"""OpenMP in host code, where the result does not depend on timing."""

from .program import Program, some

# `n` is a small number, and `a` has room for 64 results.
_FORMS = """
#pragma omp parallel for THREADS schedule({{static¦static, 1¦static, 3¦auto}})
for ({{int¦unsigned¦long¦size_t}} i = $4; i < n; i += 1 + $3) a[i] = omp_get_thread_num() + 1;

long sum = $9, most = 0, last = -1;
#pragma omp parallel for THREADS SCHEDULE collapse(2) reduction(+ : sum) \\
    reduction(max : most) lastprivate(last)
for (int i = n; i > $3; i--)
for (int j = 0; j <= $4; j++) sum += last = i * j + $9, most = most > last ? most : last;
a[0] = sum, a[1] = most, a[2] = last;

int at = 0;
#pragma omp parallel for THREADS SCHEDULE ordered
for (int i = 0; i < n; i++) if (i % ($3 + 2)) {
#pragma omp ordered
a[at++] = i;
}

a[0] = $9;
#pragma omp parallel for THREADS SCHEDULE ordered(1)
for (int i = 1; i < n; i++) {
#pragma omp ordered depend(sink : i - 1)
a[i] = a[i - 1] * 3 % 101 + i;
#pragma omp ordered depend(source)
}

#pragma omp parallel THREADS
#pragma omp {{single¦master}}
for (int i = 0; i < n; i++) {
#pragma omp task depend(inout : a[i % 3]) depend(in : a[(i + 1) % 3]) \\
    {{¦untied¦if (i % 2)¦final(i > 4)¦priority(2)}}
a[i % 3] = (a[i % 3] * $9 + a[(i + 1) % 3] + i) % 1009;
}

long place = 0, sum = 0;
#pragma omp parallel THREADS
#pragma omp single
#pragma omp taskloop {{grainsize(3)¦grainsize(7)¦num_tasks(4)¦num_tasks(30)¦}} \\
    firstprivate(place) reduction(+ : sum)
for (int i = $3; i < n; i++) a[i] = ++place, sum += i;
a[0] = sum;

long bits = 0;
#pragma omp parallel THREADS
#pragma omp single
#pragma omp taskgroup task_reduction(+ : bits)
for (int i = 0; i < n; i++) {
#pragma omp task in_reduction(+ : bits) {{¦if (i % 2)¦untied}}
bits += a[i + 1] = i * $9;
}
a[0] = bits;

{{long¦double¦long double}} total = 0;
#pragma omp parallel THREADS {{¦if (n > 9)}}
{ int chosen = 0;
#pragma omp single copyprivate(chosen)
chosen = $99;
#pragma omp {{atomic¦critical¦critical(name)}}
total += chosen;
}
a[0] = total;

#pragma omp parallel sections THREADS reduction(+ : a[0 : 3])
{ a[$3] += $99;
#pragma omp section
a[$3] += n;
#pragma omp section
a[2] += omp_get_level() + omp_in_parallel();
}

#pragma omp teams distribute num_teams($4 + 1) {{¦dist_schedule(static, 2)}}
for (int i = 0; i < n; i++) a[i] = omp_get_team_num() + 1;

long running = 0;
#pragma omp {{simd¦parallel for}} reduction(inscan, + : running)
for (int i = 0; i < n + 1; i++) { running += i * $9;
#pragma omp scan inclusive(running)
a[i] = running;
}
"""


def generate(pick, setting):
    definitions = body = ""
    for index, (_, statements) in enumerate(some(pick, _FORMS, 3)):
        schedule = pick.choice(["static", "static, 2", "dynamic", "dynamic, 3", "guided", "runtime"])
        statements = statements.replace("THREADS", f"num_threads({pick.randint(1, 4)})")
        definitions += f"void case{index}(int n, long *a) {{\n"
        definitions += statements.replace("SCHEDULE", f"schedule({schedule})") + "\n}\n"
        body += f"case{index}({pick.randint(4, 16)}, out), show_results(17);\n"
    return Program(definitions, body)
