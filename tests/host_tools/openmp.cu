// Every kind of OpenMP construct that g++ 12 takes. The output is the same whichever compiler builds it.
#include <omp.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <string>
#include <vector>

// In openmp_partner.cpp, which g++ builds.
void add_under_locks(long *unnamed, long *named);
void run_in_team(void (*body)());
void fulfil(omp_event_handle_t event);
void spawn_after(int *dependence, int *result);

static void show(const char *name, const std::vector<long> &values) {
  std::printf("%s:", name);
  for (long value : values) std::printf(" %ld", value);
  std::puts("");
}

struct Counted {
  static inline std::atomic<int> alive;
  alignas(64) long value = 0;
  Counted() { ++alive; }
  Counted(const Counted &other) : value(other.value) { ++alive; }
  ~Counted() { --alive; }
};
#pragma omp declare reduction(sum:Counted : omp_out.value += omp_in.value)

static void schedules() {
  std::vector<long> owners(11), order;
#pragma omp parallel for num_threads(3) proc_bind(close)
  for (int i = 0; i < 11; i++) owners[i] = omp_get_thread_num();
  show("static", owners);
  omp_set_schedule(omp_sched_static, 2);
#pragma omp parallel for num_threads(3) schedule(runtime)
  for (unsigned long i = 0; i < 11; i++) owners[i] = omp_get_thread_num();
  show("runtime", owners);
#pragma omp parallel for num_threads(3) schedule(auto)
  for (int i = 0; i < 11; i++) owners[i] = omp_get_thread_num();
  show("auto", owners);
#pragma omp parallel for num_threads(4) schedule(static, 1 << 20)
  for (int i = 0; i < 11; i++) owners[i] = omp_get_thread_num();
  show("one chunk", owners);
  long sum = 0, last = 0, odd = 0, stepped = 5;
#pragma omp parallel num_threads(3)
  {
#pragma omp for ordered schedule(guided) nowait
    for (int i = 9; i > 0; i -= 2) {
#pragma omp ordered
      order.push_back(i);
    }
#pragma omp for collapse(2) reduction(+ : sum) lastprivate(last) schedule(dynamic, 2)
    for (int i = 0; i < 5; i++)
      for (int j = 0; j < 4; j++) {
#pragma omp parallel for schedule(dynamic) reduction(+ : sum) if (i > 2)
        for (int k = 0; k < 3; k++) sum += k * j;
        last = i * 10 + j;
      }
#pragma omp for ordered schedule(static, 2)
    for (int i = 0; i < 7; i++) {
#pragma omp ordered
      order.push_back(i);
    }
#pragma omp for lastprivate(conditional : odd) linear(stepped : 2)
    for (int i = 0; i < 10; i++) {
      if (i % 4 == 1) odd = i;
      stepped += 2;
    }
#pragma omp loop reduction(+ : sum)
    for (int i = 0; i < 10; i++) sum += i;
#pragma omp for reduction(+ : sum)
    for (long each : owners) sum += each + 1;
  }
  show("ordered", order);
  show("clauses", {sum, last, odd, stepped});
}

static void wavefront() {
  static long grid[9][9];
  for (long &each : grid[0]) each = 1;
#pragma omp parallel for ordered(2) num_threads(3) schedule(dynamic)
  for (int i = 1; i < 9; i++)
    for (int j = 1; j < 8; j++) {
#pragma omp ordered depend(sink : i - 1, j + 1) depend(sink : i - 1, j) depend(sink : i, j - 1)
      if (i == 1) usleep(200);
      grid[i][j] = grid[i - 1][j + 1] + grid[i - 1][j] + grid[i][j - 1];
#pragma omp ordered depend(source)
    }
  long scanned[8], running = 0;
#pragma omp parallel for reduction(inscan, + : running) num_threads(3)
  for (int i = 0; i < 8; i++) {
    running += grid[i][1];
#pragma omp scan inclusive(running)
    scanned[i] = running;
  }
  show("wavefront", {grid[8][7], scanned[3], scanned[7]});
}

static int per_thread = 1;
#pragma omp threadprivate(per_thread)

static void sharing() {
  long copies = 0, chosen = -1, parts = 0, histogram[3] = {}, scoped = 0;
  long double wide = 0, reduced = 0;
  Counted counted;
  per_thread = 4;
#pragma omp parallel num_threads(3) copyin(per_thread) reduction(+ : reduced, histogram) \
    reduction(sum : counted)
  {
    std::string text;
#pragma omp single copyprivate(text)
    text = "seven!!";
#pragma omp atomic
    copies += text.size() * per_thread;
#pragma omp atomic
    wide += 1.5;
    reduced += 2, histogram[omp_get_thread_num()]++, counted.value += 5;
#pragma omp masked filter(2)
    chosen = omp_get_thread_num();
#pragma omp sections reduction(| : parts)
    {
#pragma omp section
      parts |= 1;
#pragma omp section
      parts |= 4;
    }
    long local = 0;
#pragma omp scope private(local) reduction(+ : scoped)
    scoped += local = 3;
#pragma omp single private(local) allocate(omp_default_mem_alloc : local)
    scoped += local = 1;
#pragma omp atomic compare
    if (copies < 0) {
      copies = 0;
    }
  }
  show("sharing",
       {copies, long(wide * 2), long(reduced), histogram[2], counted.value, chosen, parts, scoped});
}

static long fibonacci(int n) {
  long a = n, b = 0;
  if (n < 2) return n;
#pragma omp task shared(a) final(n < 8) mergeable
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied if (n > 4) priority(1)
  {
    b = 1;
#pragma omp taskyield
    b *= fibonacci(n - 2);
  }
#pragma omp taskwait
  return a + b;
}

static void tasks() {
  long number = 0, copied = 0, is_final = 0, seen = 0;
  int chain = 1, after = 0, token = 0;
#pragma omp parallel num_threads(3)
#pragma omp single
  {
    number = fibonacci(14);
    Counted original;
    original.value = 6;
#pragma omp task firstprivate(original) affinity(chain)
    copied = original.value + uintptr_t(&original) % 64;
#pragma omp task if (false) final(true)
    is_final = omp_in_final();
    omp_depend_t object;
#pragma omp depobj(object) depend(inout : chain)
    for (int i = 2; i < 6; i++) {
#pragma omp task depend(depobj : object)
      usleep(100), chain = chain * 10 + i;
    }
#pragma omp task depend(mutexinoutset : chain)
    usleep(100), chain++;
    spawn_after(&chain, &after);
#pragma omp taskwait depend(iterator(k = 0 : 1), inout : (&chain)[k])
#pragma omp depobj(object) destroy

    omp_event_handle_t event, inner;
#pragma omp task detach(event) depend(out : token)
    {
    }
#pragma omp task detach(inner)
    omp_fulfill_event(inner);
#pragma omp task depend(in : token)
    seen = token;
    usleep(2000), token = 8;
    fulfil(event);
  }
  show("tasks", {number, copied, is_final, chain, after, seen, Counted::alive});
}

static long total;
static void contribute(int amount) {
#pragma omp task in_reduction(+ : total)
  total += amount;
}

static void task_loops(int length) {
  std::vector<long> places(10), strict(10), bins(length);
  long sum = 0, last = 0, modified = 0, *bin = bins.data();
  Counted counted;
#pragma omp parallel num_threads(3) reduction(task, + : modified)
#pragma omp single
  {
    long place = 0;
#pragma omp taskloop grainsize(3) firstprivate(place) lastprivate(last) reduction(+ : sum)
    for (int i = 0; i < 10; i++) places[i] = place++, sum += last = i;
#pragma omp taskloop grainsize(strict : 4) firstprivate(place, counted)
    for (size_t i = 0; i < 10; i++) strict[i] = place++ + counted.value;
#pragma omp taskloop num_tasks(4) reduction(+ : bin[0 : length])
    for (int i = 0; i < 100; i++) bin[i % length] += i;
#pragma omp taskloop grainsize(1)
    for (int i = 5; i < length; i++) sum = -1;
#pragma omp taskgroup task_reduction(+ : total) task_reduction(sum : counted)
    for (int i = 0; i < 20; i++) {
      contribute(i);
#pragma omp task in_reduction(sum : counted)
      {
        counted.value++;
#pragma omp task in_reduction(sum : counted)
        counted.value += 100;
      }
    }
    for (int i = 0; i < 5; i++) {
#pragma omp task in_reduction(+ : modified)
      modified += i;
    }
  }
  show("grain", places), show("strict", strict), show("bins", bins);
  show("task reductions", {sum, last, total, counted.value, modified, Counted::alive});
}

static void cancellation() {
  std::atomic<long> rounds = 0, tasks = 0, past = 0, later = 0;
  Counted counted;
#pragma omp parallel num_threads(3)
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 3000; i++) {
#pragma omp cancel for if (i == 5)
#pragma omp cancellation point for
      usleep(1000), rounds++;
    }
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 10; i++) later++;
#pragma omp single
#pragma omp taskgroup
    {
#pragma omp task if (false)
      {
#pragma omp cancel taskgroup
      }
#pragma omp task firstprivate(counted)
      tasks += 1 + counted.value;
    }
#pragma omp cancel parallel if (omp_get_thread_num() == 1)
#pragma omp barrier
    past++;
  }
  show("cancelled", {rounds < 2900, later, tasks, past, Counted::alive});
}

static void teams_and_targets() {
  long owners[7], sum = 0, limit = 0, mapped = 1, kept = 2;
#pragma omp teams distribute parallel for num_teams(3) thread_limit(2) num_threads(4) reduction(+ : sum)
  for (int i = 0; i < 7; i++) owners[i] = omp_get_team_num() * 10 + omp_get_num_threads(), sum += i;
#pragma omp target data map(tofrom : mapped)
#pragma omp target map(tofrom : mapped) nowait
  mapped += ++kept + omp_is_initial_device();
#pragma omp taskwait
#pragma omp target teams distribute dist_schedule(static, 2) num_teams(2) reduction(+ : sum)
  for (int i = 0; i < 7; i++) sum += 100 * omp_get_team_num();
#pragma omp target thread_limit(2) map(from : limit)
#pragma omp parallel num_threads(5)
#pragma omp master
  limit = omp_get_num_threads();
#pragma omp error at(execution) severity(warning) message("only a warning")
  show("teams", {owners[2], owners[3], owners[6], sum, mapped, kept, limit});
}

static long unnamed, named, shared_rounds;
static void share_with_gcc() {
#pragma omp for schedule(dynamic) reduction(+ : shared_rounds)
  for (int i = 0; i < 60; i++) {
    shared_rounds++;
    add_under_locks(&unnamed, &named);
#pragma omp critical
    {
      const long before = unnamed;
      usleep(50), unnamed = before + 1;
    }
#pragma omp critical(tally) hint(omp_sync_hint_contended)
    {
      const long before = named;
      usleep(50), named = before + 1;
    }
  }
}

static void with_gcc() {
  run_in_team(share_with_gcc);
  show("with g++", {shared_rounds, unnamed, named, _OPENMP});
}

#define EIGHT(each, p) each(p##0) each(p##1) each(p##2) each(p##3) each(p##4) each(p##5) each(p##6) each(p##7)
#define MANY(each) \
  EIGHT(each, a)   \
  EIGHT(each, b)   \
  EIGHT(each, c) EIGHT(each, d) EIGHT(each, e) EIGHT(each, f) EIGHT(each, g) EIGHT(each, h) EIGHT(each, i)
#define DECLARE(name) long name = __COUNTER__;
#define ADD(name) +name

static void many_variables() {
  long sum = 0;
  MANY(DECLARE)
#pragma omp parallel num_threads(2) reduction(+ : sum)
  sum += MANY(ADD) - 72 * a0;
  show("many variables", {sum});
}

int main() {
  schedules(), wavefront(), sharing(), tasks(), task_loops(3), teams_and_targets();
  with_gcc(), many_variables();
  cancellation();
}
