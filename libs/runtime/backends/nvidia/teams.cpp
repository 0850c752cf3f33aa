#include "backends/nvidia/teams.h"

#include "interface/handles.h"

namespace scalepy::nvidia {
namespace {

using fatbin::Condition;

// Well within the stack that the driver sets aside for each thread in any case.
constexpr int most_spilled_bytes = 256;

const Condition *find(const fatbin::Variant &variant, Condition::Kind kind) {
  const auto found = std::ranges::find(variant.conditions, kind, &Condition::kind);
  return found == variant.conditions.end() ? nullptr : &*found;
}

unsigned &size_at(CUlaunchConfig &shape, size_t word) {
  unsigned *const sizes[] = {&shape.gridDimX,  &shape.gridDimY,  &shape.gridDimZ,
                             &shape.blockDimX, &shape.blockDimY, &shape.blockDimZ};
  return *sizes[word];
}

// As far as its conditions fix it.
CUlaunchConfig shape_of(const fatbin::Variant &variant) {
  CUlaunchConfig shape{};
  for (const Condition &condition : variant.conditions) {
    if (condition.kind == Condition::Kind::bits && condition.parameter < first_argument_word)
      size_at(shape, condition.parameter) = uint32_t(condition.value);
  }
  return shape;
}

class Loader {
 public:
  Loader(const Driver &driver, CUmodule module, CUfunction function, const fatbin::Kernel &kernel)
      : driver_(driver), module_(module), function_(function), kernel_(kernel) {}

  void load(Team &team, Standings &standings) const {
    Standing *const standing = team.members.size() > 1 ? &standings.of(key_of(team)) : nullptr;
    Entrants entrants;
    const auto enter = [&](size_t number) { entrants[number] = load(team.members[number], team); };
    if (standing && standing->is_settled() && standing->best(0) < team.members.size())
      enter(standing->best(0));
    for (size_t number = 0; number < team.members.size(); number++) {
      if (entrants.none() || !standing->is_settled()) enter(number);
    }
    if (entrants.none()) return;
    team.most_threads = attribute_of(function_, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    if (standing) team.contest.emplace(driver_, *standing, entrants);
  }

 private:
  // A launch that the kernel would refuse must not reach its variant, nor the reverse.
  bool load(Member &member, const Team &team) const {
    const Condition *rival = find(*member.record, Condition::Kind::rival);
    if (rival && rival->value != 0) return false;
    CUfunction variant;
    check(driver_.ModuleGetFunction(&variant, module_, member.record->symbol.c_str()));
    const auto both = [&](CUfunction_attribute name) {
      return std::pair(attribute_of(variant, name), attribute_of(function_, name));
    };
    const auto [shared, kernels_shared] = both(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    const auto [stack, kernels_stack] = both(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
    const Condition *lean = find(*member.record, Condition::Kind::lean);
    const int threads = threads_in(member.reshaped(shape_of(*team.members[0].record)));
    if (shared == kernels_shared &&
        stack <= std::max(kernels_stack, rival && !lean ? most_spilled_bytes : 0) &&
        threads <= attribute_of(variant, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK) &&
        (!lean || registers_taken(variant) <= std::max<int>(registers_taken(function_), lean->value)))
      member.function = variant;
    return member.function;
  }

  int attribute_of(CUfunction function, CUfunction_attribute attribute) const {
    int value;
    check(driver_.FuncGetAttribute(&value, attribute, function));
    return value;
  }

  // Registers are given out in eights, and up to 32 never limit how many threads run at once.
  int registers_taken(CUfunction function) const {
    return std::max<int>(round_up(attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS), 8), 32);
  }

  // Symbols change as an image gains variants, and times hold for one model of GPU.
  uint64_t key_of(const Team &team) const {
    CUdevice device;
    char model[256];
    check(driver_.CtxGetDevice(&device));
    check(driver_.DeviceGetName(model, sizeof model, device));
    std::string text = model + kernel_.name;
    for (const Member &member : team.members) {
      const auto bytes = std::as_bytes(std::span(member.record->conditions));
      text.append(reinterpret_cast<const char *>(bytes.data()), bytes.size());
    }
    return std::hash<std::string>()(text);
  }

  const Driver &driver_;
  CUmodule module_;
  CUfunction function_;
  const fatbin::Kernel &kernel_;
};

}  // namespace

CUlaunchConfig Member::reshaped(CUlaunchConfig shape) const {
  for (const Condition &condition : record->conditions) {
    if (condition.kind == Condition::Kind::sized) size_at(shape, condition.parameter) = condition.value;
  }
  return shape;
}

std::list<Team> load_teams(const Driver &driver, CUmodule module, CUfunction function,
                           const fatbin::Kernel &kernel, Standings &standings) {
  std::list<Team> teams;
  for (const fatbin::Variant &variant : kernel.variants) {
    if (!find(variant, Condition::Kind::rival)) teams.emplace_back();
    if (!teams.empty() && teams.back().members.size() < most_entrants)
      teams.back().members.push_back({&variant});
  }
  for (Team &team : teams) Loader(driver, module, function, kernel).load(team, standings);
  return teams;
}

}  // namespace scalepy::nvidia
