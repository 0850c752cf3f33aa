#include "tools/debugger.h"

#include <semaphore>
#include <thread>

#include "isa/observer.h"
#include "machine/settings.h"
#include "os/system.h"

namespace emulator {
namespace {

using MirroredFunction = void (*)();

// The symbol `scalepy_mirror`.
struct Mirror {
  // Tells where the mirror keeps a variable of the function that it has just entered.
  void (*bind)(uint32_t variable, std::byte *place, uint32_t size);
  // Gives a function to call, and to ask again after; or else null, and the next line or kLeave.
  MirroredFunction (*next)(uint32_t *line);
  Dimensions *thread_index, *block_index, *block_size, *grid_size;
  const MirroredFunction *functions;
};
constexpr uint32_t kLeave = UINT32_MAX;

class Follower final : public Observer {
 public:
  Follower(Mirror &mirror, const Launch &launch) : mirror_(mirror) {
    const Dimensions &thread = settings().debugged_thread, &size = launch.block;
    thread_ = thread[0] + size[0] * (thread[1] + size[1] * thread[2]);
    mirror.bind = bind;
    mirror.next = next;
    *mirror.thread_index = thread;
    *mirror.block_index = settings().debugged_block;
    *mirror.block_size = size;
    *mirror.grid_size = launch.blocks();
  }

  // The thread may have ended in the middle of a function.
  ~Follower() {
    while (!frames_.empty()) leave();
  }

  void probe(const Wave &wave, const Probe &probe) override {
    const unsigned lane = thread_ % wave.lanes;
    if (wave.index != thread_ / wave.lanes || !(wave.exec() >> lane & 1)) return;
    if (probe.kind() == probes::enter) return enter(mirror_.functions[probe.detail]);
    if (frames_.empty()) return;
    if (probe.kind() == probes::leave) return leave();
    if (probe.kind() == probes::variable)
      frames_.back()[probe.detail].original = place_of(wave, lane, probe.address(wave, lane));
    if (probe.kind() != probes::line) return;
    each_variable([](Variable &each) {
      each.shown.assign(each.original, each.original + each.size);
      std::ranges::copy(each.shown, each.copy);
    });
    hand_over(nullptr, probe.detail);
    // The user may have set one.
    each_variable([](Variable &each) {
      if (!std::ranges::equal(each.shown, std::span(each.copy, each.size)))
        std::copy_n(each.copy, each.size, each.original);
    });
  }

 private:
  struct Variable {
    std::byte *original = nullptr, *copy = nullptr;
    uint32_t size = 0;
    std::vector<std::byte> shown;
  };

  static std::byte *place_of(const Wave &wave, unsigned lane, uint64_t address) {
    if (address >> 32 == kSharedAperture) return wave.shared.data() + uint32_t(address);
    if (address >> 32 == kPrivateAperture)
      return wave.stacks + size_t{lane} * wave.stack_size + uint32_t(address);
    return reinterpret_cast<std::byte *>(address);
  }

  void each_variable(auto visit) {
    for (auto &frame : frames_) {
      for (auto &[number, variable] : frame) {
        if (variable.original && variable.copy) visit(variable);
      }
    }
  }

  void enter(MirroredFunction function) {
    frames_.emplace_back();
    if (frames_.size() > 1) return hand_over(function, 0);
    host_thread_ = std::jthread([this, function] {
      current = this;
      function();
      device_turn_.release();
    });
    device_turn_.acquire();
  }

  void leave() {
    frames_.pop_back();
    hand_over(nullptr, kLeave);
  }

  // Returns when the mirror asks for more.
  void hand_over(MirroredFunction callee, uint32_t line) {
    callee_ = callee;
    line_ = line;
    mirror_turn_.release();
    device_turn_.acquire();
  }

  static void bind(uint32_t number, std::byte *place, uint32_t size) {
    Variable &variable = current->frames_.back()[number];
    variable.copy = place;
    variable.size = size;
  }

  static MirroredFunction next(uint32_t *line) {
    current->device_turn_.release();
    current->mirror_turn_.acquire();
    *line = current->line_;
    return current->callee_;
  }

  static inline thread_local Follower *current = nullptr;

  Mirror &mirror_;
  unsigned thread_;
  std::vector<std::map<uint32_t, Variable>> frames_;
  MirroredFunction callee_;
  uint32_t line_;
  std::binary_semaphore device_turn_{0}, mirror_turn_{0};
  std::jthread host_thread_;
};

bool is_within(const Dimensions &index, const Dimensions &size) {
  return std::ranges::equal(index, size, std::less());
}

class Debugger final : public Tool {
 public:
  Debugger(Mirror &mirror, const Launch &launch) : mirror_(mirror), launch_(launch) {}

  std::unique_ptr<Observer> observe(uint64_t block) override {
    if (unflatten(block, launch_.blocks()) != settings().debugged_block) return nullptr;
    return std::make_unique<Follower>(mirror_, launch_);
  }

 private:
  Mirror &mirror_;
  const Launch &launch_;
};

}  // namespace

std::unique_ptr<Tool> debugger_for(const Launch &launch) {
  const auto &symbols = launch.code->symbols();
  const auto path = std::ranges::find(symbols, "__scalepy_mirror", &Symbol::name);
  if (path == symbols.end() || !is_within(settings().debugged_thread, launch.block)) return nullptr;
  void *const library = os::load_library(reinterpret_cast<const char *>(path->address));
  if (!library) stop("cannot load the mirror of kernel " + launch.kernel_name() + ": " + os::library_error());
  return std::make_unique<Debugger>(*static_cast<Mirror *>(os::find_symbol(library, "scalepy_mirror")),
                                    launch);
}

}  // namespace emulator
