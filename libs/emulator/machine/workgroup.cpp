#include "machine/workgroup.h"

#include <utility>

#include "machine/settings.h"

namespace emulator {
namespace {

constexpr int kBranchesInTurn = 256, kMostBranchesAfterPoll = 16;
constexpr unsigned kRoundsInTurn = 16;
// Comparing states costs time, so it starts only after this many rounds that changed no memory.
constexpr uint64_t kQuietRoundsBeforeSuspicion = 32;

// Bits of the kernel descriptor.
enum Properties : uint16_t {
  kStackBuffer = 1,
  kPacket = 2,
  kQueue = 4,
  kArguments = 8,
  kLaunchId = 16,
  kFlatScratchInit = 32,
  kStackSize = 64,
  kWave32 = 1 << 10
};
enum Resources1 : uint32_t { kDx10Clamp = 1 << 21, kIeeeMode = 1 << 23, kHalfOverflow = 1 << 26 };
enum Resources2 : uint32_t { kStackOffset = 1, kGroupIndexX = 1 << 7, kGroupInfo = 1 << 10 };

// Code that preloads its arguments starts with a header for firmware that cannot.
constexpr uint64_t kPreloadHeader = 256;

// The last two words of the descriptor of a swizzled buffer that adds the lane's index.
constexpr uint64_t kStackBufferFlags = uint64_t{1} << 55 | 0xffffffff;

uint64_t hash_bytes(uint64_t seed, const void *data, size_t size) {
  return seed * 0x9e3779b97f4a7c15 + std::hash<std::string_view>()({static_cast<const char *>(data), size});
}

// The register that says where a wave runs: HW_ID, or RDNA's HW_ID1. `unit` counts within one chiplet.
uint32_t hardware_id(const GpuModel &model, unsigned unit, unsigned wave) {
  if (model.has(Feature::kPairedComputeUnits)) {
    const unsigned engine = unit % 2, array = unit / 2 % 2, pair = unit / 4;
    return engine << 18 | array << 16 | pair << 10 | wave % 4 << 8 | wave / 4;
  }
  const unsigned engine = unit % 4, within = unit / 4;
  return engine << 13 | within << 8 | wave % 4 << 4 | wave / 4;
}

}  // namespace

void Workgroup::start(const Launch &launch, uint64_t number, std::unique_ptr<Observer> observer) {
  launch_ = &launch;
  observer_ = std::move(observer);
  index_ = unflatten(number, launch.blocks());
  multiprocessor_ = number % launch.model->multiprocessors;
  for (unsigned axis = 0; axis < 3; ++axis)
    size_[axis] = std::min(launch.block[axis], launch.grid[axis] - index_[axis] * launch.block[axis]);
  const auto descriptor = load<KernelDescriptor>(reinterpret_cast<const void *>(launch.kernel));
  const unsigned lanes = launch.model->wave_size;
  if (bool(descriptor.properties & kWave32) != (lanes == 32) || descriptor.resources1 & kHalfOverflow) {
    throw Failure{
        {Fault::kUnsupported, ""},
        format("kernel %s asks for FP16_OVFL or for waves of other than %u lanes, which is not emulated",
               launch.kernel_name().c_str(), lanes)};
  }
  wave_count_ = round_up(size_[0] * size_[1] * size_[2], lanes) / lanes;
  registers_ = (bit_field(descriptor.resources1, 0, 6) + 1) * 8;

  const bool strict = settings().strict;
  shared_.assign(round_up(launch.shared_size, kPageSize),
                 std::byte(strict || settings().checks_initialisation ? kPoison : 0));
  const size_t stack_bytes = size_t{launch.stack_size} * lanes * wave_count_;
  if (stack_bytes > stack_bytes_) {
    stacks_ = std::make_unique_for_overwrite<std::byte[]>(stack_bytes);
    stack_bytes_ = stack_bytes;
  }
  if (strict) std::fill_n(stacks_.get(), stack_bytes, std::byte{kPoison});

  while (waves_.size() < wave_count_) waves_.push_back(std::make_unique_for_overwrite<Wave>());
  for (unsigned index = 0; index < wave_count_; ++index) start_wave(*waves_[index], index, descriptor);
  barrier_ = {.live = wave_count_};
  other_code_.clear();
  quiet_rounds_ = 0;
}

void Workgroup::start_wave(Wave &wave, unsigned index, const KernelDescriptor &descriptor) {
  const Launch &launch = *launch_;
  wave.pc = launch.kernel + descriptor.entry_offset + (descriptor.argument_preload ? kPreloadHeader : 0);
  wave.state = Wave::State::kYielded;
  wave.lanes = launch.model->wave_size;
  const uint32_t flags =
      launch.model->has(Feature::kIeeeModeBits) ? descriptor.resources1 : kDx10Clamp | kIeeeMode;
  wave.mode = bit_field(descriptor.resources1, 12, 8) | (flags & kDx10Clamp ? +kClampNanToZero : 0) |
              (flags & kIeeeMode ? +kIeee : 0);
  wave.indexed_operands = 0;
  wave.barrier_generation = 0;
  wave.grid_barrier_ticket = 0;
  wave.index = index;
  wave.chiplet = multiprocessor_ % launch.model->chiplets;
  wave.hardware_id = hardware_id(*launch.model, multiprocessor_ / launch.model->chiplets, index);
  wave.gpu = launch.gpu;
  wave.strict = settings().strict;
  wave.observer = observer_.get();
  wave.reports_accesses = observer_ && observer_->sees_accesses;
  wave.barrier = &barrier_;
  wave.activity = &activity_;
  wave.shared = {shared_.data(), launch.shared_size};
  wave.stack_size = launch.stack_size;
  wave.stacks = stacks_.get() + size_t{launch.stack_size} * wave.lanes * index;

  std::memset(wave.scalar.data(), kPoison, kVcc * sizeof(uint32_t));
  std::fill(wave.scalar.begin() + kVcc, wave.scalar.end(), 0);
  std::memset(wave.vector.data(), kPoison, registers_ * sizeof(Lanes));
  wave.set_mask(kExec, low_bits(size_[0] * size_[1] * size_[2] - index * wave.lanes));
  set_scalar_inputs(wave, descriptor);
  set_thread_indices(wave, descriptor);
}

// In the order of "Initial Kernel Execution State" in LLVM's AMDGPU guide. Each lane's stack starts at
// offset zero, so the bases and offsets that would find it are all zero.
void Workgroup::set_scalar_inputs(Wave &wave, const KernelDescriptor &descriptor) const {
  const Launch &launch = *launch_;
  const std::pair<Properties, uint64_t> pairs[] = {
      {kStackBuffer, 0},      {kStackBuffer, kStackBufferFlags}, {kPacket, launch.packet},
      {kQueue, launch.queue}, {kArguments, launch.arguments},    {kLaunchId, launch.id},
      {kFlatScratchInit, 0},
  };
  unsigned next = 0;
  for (const auto &[property, value] : pairs) {
    if (descriptor.properties & property) wave.set_pair(std::exchange(next, next + 2), value);
  }
  if (descriptor.properties & kStackSize) wave.scalar[next++] = launch.stack_size;

  const unsigned user_registers = bit_field(descriptor.resources2, 1, 5);
  const uint64_t preloaded = launch.arguments + 4 * bit_field(descriptor.argument_preload, 7, 9);
  for (unsigned word = 0; word < bit_field(descriptor.argument_preload, 0, 7) && next < user_registers;
       ++word) {
    if (PageTable::find(preloaded + 4 * word).allows(launch.gpu, false))
      wave.scalar[next++] = load<uint32_t>(reinterpret_cast<const void *>(preloaded + 4 * word));
  }

  next = user_registers;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (descriptor.resources2 & kGroupIndexX << axis) wave.scalar[next++] = index_[axis];
  }
  if (descriptor.resources2 & kGroupInfo)
    wave.scalar[next++] = (wave.index == 0) << 31 | wave.index << 20 | wave_count_;
  if (descriptor.resources2 & kStackOffset && !launch.model->has(Feature::kArchitectedScratch))
    wave.scalar[next] = 0;
  if (launch.model->has(Feature::kArchitectedGroupIndex)) {
    wave.scalar[kTtmp + 7] = index_[2] << 16 | (index_[1] & 0xffff);
    wave.scalar[kTtmp + 8] = wave.index << 25;
    wave.scalar[kTtmp + 9] = index_[0];
  }
}

Dimensions Workgroup::thread_index(unsigned thread) const { return unflatten(thread, size_); }

void Workgroup::set_thread_indices(Wave &wave, const KernelDescriptor &descriptor) const {
  const unsigned axes = std::min<unsigned>(bit_field(descriptor.resources2, 11, 2) + 1, 3);
  const bool packed = launch_->model->has(Feature::kPackedThreadIndex);
  const uint32_t packed_mask = low_bits(10 * axes), width = size_[0], height = size_[1];
  auto [x, y, z] = thread_index(wave.index * wave.lanes);
  if (packed && x + wave.lanes <= width) {
    // The usual wave lies in one row.
    const uint32_t first = (x | y << 10 | z << 20) & packed_mask;
    for (unsigned lane = 0; lane < kMaxLanes; ++lane) wave.vector[0][lane] = first + lane;
    return;
  }
  for (unsigned lane = 0, lanes = wave.lanes; lane < lanes; ++lane) {
    wave.vector[0][lane] = packed ? (x | y << 10 | z << 20) & packed_mask : x;
    if (!packed && axes > 1) wave.vector[1][lane] = y;
    if (!packed && axes > 2) wave.vector[2][lane] = z;
    if (++x < width) continue;
    x = 0;
    if (++y < height) continue;
    y = 0;
    ++z;
  }
}

// A function pointer may lead into another code object.
CodeObject &Workgroup::code_at(uint64_t address) {
  if (launch_->code->has_code_at(address)) return *launch_->code;
  for (const auto &other : other_code_) {
    if (other->has_code_at(address)) return *other;
  }
  const std::shared_ptr<CodeObject> other = CodeObject::containing(address);
  if (!other || !other->has_code_at(address))
    throw Fault{Fault::kMemory, format("jump to 0x%lx, where there is no code", address), -1, address};
  return *other_code_.emplace_back(other);
}

void Workgroup::run_wave(Wave &wave, InstructionCounts &counts) {
  wave.state = Wave::State::kRunning;
  wave.branches_left = kBranchesInTurn;
  // If every turn ended at the same place, a wave that takes a lock again and again could always hold it when
  // the others try. While memory stays the same, turns do, so that a cycle can be seen.
  wave.branches_after_poll = quiet_rounds_ ? 0 : jitter_() % kMostBranchesAfterPoll;
  CodeObject *code = launch_->code.get();
  const bool reports_instructions = observer_ && observer_->sees_instructions;
  wave.instruction = wave.pc;
  try {
    do {
      if (!code->has_code_at(wave.pc)) [[unlikely]]
        code = &code_at(wave.pc);
      wave.instruction = wave.pc;
      const Stretch &stretch = code->stretch_at(wave.pc);
      for (size_t index = 0; index < counts.size(); ++index) counts[index] += stretch.counts[index];
      wave.pc = stretch.end;
      for (const Instruction &instruction : stretch.instructions) {
        wave.instruction = instruction.address;
        if (reports_instructions) [[unlikely]]
          observer_->execute(wave, instruction.category);
        instruction.action(wave);
      }
    } while (wave.state == Wave::State::kRunning);
  } catch (const Fault &fault) {
    const std::string what =
        fault.kind == Fault::kUnsupported ? "cannot run an instruction: " + fault.what : fault.what;
    throw Failure{
        fault, what + "\n  kernel: " + launch_->kernel_name() + describe(wave, fault.lane, wave.instruction)};
  }
}

// Gives each wave that can run one turn. Returns whether those that ran all seem to be waiting.
bool Workgroup::run_round(InstructionCounts &counts) {
  bool any_polled = false, any_computes = false;
  for (const auto &wave : waves()) {
    const bool is_blocked =
        wave->state == Wave::State::kAtBarrier && wave->barrier_generation == barrier_.generation;
    if (wave->state == Wave::State::kEnded || is_blocked) continue;
    activity_.polled = false;
    run_wave(*wave, counts);
    any_polled |= activity_.polled;
    any_computes |= !activity_.polled && wave->state == Wave::State::kYielded;
  }
  return any_polled && !any_computes;
}

Workgroup::Status Workgroup::take_turn(InstructionCounts &counts) {
  activity_ = {};
  bool progressed = false;
  for (unsigned round = 0; round < kRoundsInTurn; ++round) {
    const bool waits = run_round(counts);
    if (barrier_.live == 0) {
      if (observer_) std::exchange(observer_, nullptr)->finish();
      return Status::kFinished;
    }
    if (std::exchange(activity_.progressed, false)) {
      progressed = true;
      quiet_rounds_ = 0;
    } else if (is_in_a_cycle()) {
      return activity_.polled_host ? Status::kPolling : Status::kStuck;
    } else if (waits) {
      return progressed ? Status::kWorking : Status::kPolling;
    }
  }
  return Status::kWorking;
}

// Brent's algorithm, on a hash of the waves' state after each round that changed no memory.
bool Workgroup::is_in_a_cycle() {
  if (quiet_rounds_++ == 0) cycle_length_ = 0;
  if (quiet_rounds_ < kQuietRoundsBeforeSuspicion) return false;
  uint64_t state = 0;
  for (const auto &wave : waves()) {
    state = hash_bytes(state + wave->pc, wave->scalar.data(), sizeof wave->scalar);
    state = hash_bytes(state, wave->vector.data(), registers_ * sizeof(Lanes));
    state = hash_bytes(state, wave->stacks, size_t{wave->stack_size} * wave->lanes);
  }
  const uint64_t age = quiet_rounds_ - remembered_round_;
  if (quiet_rounds_ > kQuietRoundsBeforeSuspicion && state == remembered_state_) {
    cycle_length_ = age;
  } else if (cycle_length_ ? age < cycle_length_ : !std::has_single_bit(quiet_rounds_)) {
    return cycle_length_;
  } else {
    cycle_length_ = 0;
  }
  remembered_state_ = state;
  remembered_round_ = quiet_rounds_;
  return cycle_length_;
}

std::string Workgroup::describe(const Wave &wave, int lane, uint64_t address) const {
  if (lane < 0) lane = std::countr_zero(wave.exec()) % kMaxLanes;
  const std::shared_ptr<CodeObject> code = CodeObject::containing(address);
  return "\n  thread: " + to_string(thread_index(wave.index * wave.lanes + lane)) + " of block " +
         to_string(index_) + (code && code->has_code_at(address) ? code->describe(address) : "");
}

std::string Workgroup::describe_waves() const {
  constexpr unsigned kBarrierSize = 4;
  std::string text;
  std::vector<uint64_t> seen;
  for (const auto &wave : waves()) {
    if (wave->state == Wave::State::kEnded || std::ranges::count(seen, wave->pc)) continue;
    seen.push_back(wave->pc);
    const bool at_barrier = wave->state == Wave::State::kAtBarrier;
    text += (at_barrier ? "\n waiting at a barrier:" : "\n looping:") +
            describe(*wave, -1, wave->pc - (at_barrier ? kBarrierSize : 0));
  }
  return text;
}

}  // namespace emulator
