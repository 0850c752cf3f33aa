// Atomic operations, for every address space. Each is a function from the old value to the new one.
#include <atomic>
#include <unordered_map>

#include "isa/access.h"
#include "isa/vector_operation.h"

namespace emulator {
namespace {

template <class Function, class T, class... Rest> Atomic atomic_of(T (Function::*)(T, T, Rest...) const) {
  const auto combine = [](uint64_t old, uint64_t data, [[maybe_unused]] uint64_t second) -> uint64_t {
    return to_register(
        Function()(from_register<T>(old), from_register<T>(data), from_register<Rest>(second)...));
  };
  return {combine, sizeof(T), sizeof...(Rest) > 0};
}

// In a name, "#" stands for the size in bits, and "~" for the older way to say it: nothing, or "_x2".
class AtomicTable {
 public:
  AtomicTable() {
    add_sized<uint32_t, int32_t, float>("32", "");
    add_sized<uint64_t, int64_t, double>("64", "_x2");
    add("pk_add_f16",
        [](Pair<Half> old, Pair<Half> x) { return Pair<Half>{old.low + x.low, old.high + x.high}; });
    add("pk_add_bf16", [](Pair<BrainFloat> old, Pair<BrainFloat> x) {
      return Pair<BrainFloat>{old.low + x.low, old.high + x.high};
    });
    add("add_f32:flushing", [](float old, float x) { return flushed(flushed(old) + flushed(x)); });
    add("csub csub_u32 sub_clamp_u32", [](uint32_t old, uint32_t x) { return old < x ? 0 : old - x; });
    add("cond_sub_u32", [](uint32_t old, uint32_t x) { return old < x ? old : old - x; });
    add("wrap_b32", [](uint32_t old, uint32_t x, uint32_t y) { return old < x ? old + y : old - x; });
  }

  std::unordered_map<std::string, Atomic> atomics;

 private:
  template <class Function> void add(std::string_view names, Function) {
    insert(names, atomic_of(&Function::operator()));
  }

  [[gnu::noinline]] void insert(std::string_view names, Atomic atomic) {
    for (std::string_view spelling : split(names, ' ')) {
      const std::string stem(spelling.substr(0, spelling.find_first_of("#~")));
      atomics.emplace(stem + (spelling.ends_with('#')   ? bits_
                              : spelling.ends_with('~') ? old_suffix_
                                                        : ""),
                      atomic);
    }
  }

  template <class T, class Signed, class Real> void add_sized(const char *bits, const char *old_suffix) {
    bits_ = bits;
    old_suffix_ = old_suffix;
    add("swap~ swap_b# wrxchg_b# storexchg_b#", [](T, T x) { return x; });
    add("add~ add_u#", [](T old, T x) { return old + x; });
    add("sub~ sub_u#", [](T old, T x) { return old - x; });
    add("rsub_u#", [](T old, T x) { return x - old; });
    add("and~ and_b#", [](T old, T x) { return old & x; });
    add("or~ or_b#", [](T old, T x) { return old | x; });
    add("xor~ xor_b#", [](T old, T x) { return old ^ x; });
    add("mskor_b#", [](T old, T mask, T x) { return (old & ~mask) | x; });
    add("umin~ min_u#", [](T old, T x) { return std::min(old, x); });
    add("umax~ max_u#", [](T old, T x) { return std::max(old, x); });
    add("smin~ min_i#", [](Signed old, Signed x) { return std::min(old, x); });
    add("smax~ max_i#", [](Signed old, Signed x) { return std::max(old, x); });
    add("inc~ inc_u#", [](T old, T limit) { return old >= limit ? 0 : old + 1; });
    add("dec~ dec_u#", [](T old, T limit) { return old == 0 || old > limit ? limit : old - 1; });
    add("cmpswap~ cmpswap_b# cmpstore_b#", [](T old, T x, T expected) { return old == expected ? x : old; });
    add("cmpst_b#", [](T old, T expected, T x) { return old == expected ? x : old; });
    add("fcmpswap~ cmpswap_f# cmpstore_f#",
        [](Real old, Real x, Real expected) { return old == expected ? x : old; });
    add("cmpst_f#", [](Real old, Real expected, Real x) { return old == expected ? x : old; });
    add("add_f#", [](Real old, Real x) { return old + x; });
    add("fmin~ min_f# min_num_f#", [](Real old, Real x) { return pick_number<false>(x, old); });
    add("fmax~ max_f# max_num_f#", [](Real old, Real x) { return pick_number<true>(x, old); });
  }

  const char *bits_, *old_suffix_;
};

template <class T>
bool update(Wave &wave, const Addresses &places, const Atomic &atomic, const AtomicRegisters &registers) {
  bool changed = false;
  for_each_lane(wave.exec(), [&](unsigned lane) {
    if (places[lane] % sizeof(T)) {
      throw Fault{Fault::kMemory, format("misaligned %zu-byte atomic operation", sizeof(T)), int(lane),
                  places[lane]};
    }
    const T data = wave.lane_pair(registers.data, lane), second = wave.lane_pair(registers.second, lane);
    const std::atomic_ref<T> memory(*reinterpret_cast<T *>(places[lane]));
    T old = memory.load(), next;
    do {
      next = atomic.combine(old, data, second);
    } while (next != old && !memory.compare_exchange_weak(old, next));
    changed |= next != old;
    if (!registers.result) return;
    wave.vector[*registers.result][lane] = old;
    if constexpr (sizeof(T) == 8) wave.vector[*registers.result + 1][lane] = old >> 32;
  });
  return changed;
}

}  // namespace

const Atomic *find_atomic(const std::string &name) {
  const auto &atomics = immortal<AtomicTable>().atomics;
  const auto found = atomics.find(name);
  return found == atomics.end() ? nullptr : &found->second;
}

bool update_lanes(Wave &wave, const Addresses &places, const Atomic &atomic,
                  const AtomicRegisters &registers) {
  return (atomic.size == 8 ? update<uint64_t> : update<uint32_t>)(wave, places, atomic, registers);
}

}  // namespace emulator
