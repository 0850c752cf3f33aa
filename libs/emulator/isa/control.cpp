// Branches, barriers, waits, clocks and the hardware registers.
#include <atomic>
#include <mutex>

#include "isa/decode.h"

namespace emulator {
namespace {

using enum InstructionClass;

// Every instruction completes before the next one starts, so these have nothing to do.
constexpr std::string_view kHints =
    "s_nop v_nop s_delay_alu s_clause s_setprio s_inst_prefetch s_set_inst_prefetch_distance s_prefetch_inst "
    "s_prefetch_inst_pc_rel s_prefetch_data s_prefetch_data_pc_rel s_buffer_prefetch_data s_icache_inv "
    "s_dcache_inv s_dcache_inv_vol s_dcache_wb s_dcache_wb_vol s_gl1_inv s_incperflevel s_decperflevel "
    "s_ttracedata s_ttracedata_imm s_version s_wakeup v_pipeflush ds_nop";

// There are no caches either, but these are how fences are spelled, and workgroups run on several cores.
constexpr std::string_view kCacheControls =
    "buffer_wbl2 buffer_inv buffer_invl2 buffer_wbinvl1 buffer_wbinvl1_vol buffer_gl0_inv buffer_gl1_inv "
    "global_inv global_wb global_wbinv";

constexpr unsigned kDebugTrap = 3;

// The shader clock runs at the 1 GHz that the GPU advertises.
uint64_t read_clock(Wave &wave) {
  wave.activity->progressed = true;
  return nanoseconds();
}

template <class Condition> Decoded branch_if(const Context &context, Condition condition) {
  const int64_t distance = int16_t(context.word) * 4;
  return {[=](Wave &wave) {
            if (condition(wave)) wave.jump(wave.pc + distance);
          },
          kBranch};
}

Decoded decode_branch(const Context &context) {
  const Syntax &syntax = context.syntax;
  const std::string_view name = syntax.mnemonic;
  if (name == "s_branch") return branch_if(context, [](Wave &) { return true; });
  if (name == "s_cbranch_scc0") return branch_if(context, [](Wave &wave) { return !wave.scalar[kScc]; });
  if (name == "s_cbranch_scc1") return branch_if(context, [](Wave &wave) { return wave.scalar[kScc]; });
  if (name == "s_cbranch_vccz") return branch_if(context, [](Wave &wave) { return !wave.mask(kVcc); });
  if (name == "s_cbranch_vccnz") return branch_if(context, [](Wave &wave) { return wave.mask(kVcc); });
  if (name == "s_cbranch_execz") return branch_if(context, [](Wave &wave) { return !wave.exec(); });
  if (name == "s_cbranch_execnz") return branch_if(context, [](Wave &wave) { return wave.exec(); });
  if (name == "s_getpc_b64") {
    return {.action = [link = syntax.operand(0).scalar(2)](Wave &wave) { wave.set_pair(link, wave.pc); },
            .reads_pc = true};
  }
  if (is_one_of(name, "s_setpc_b64 s_swappc_b64 s_call_b64")) {
    const bool links = name != "s_setpc_b64", relative = name == "s_call_b64";
    const Uniform target =
        relative ? Uniform(int16_t(context.word) * 4) : Uniform(syntax.operand(links), Type::kUnsigned64);
    return {[=, link = links ? syntax.operand(0).scalar(2) : uint16_t{kDiscard}](Wave &wave) {
              const uint64_t address = target(wave) + (relative ? wave.pc : 0);
              wave.set_pair(link, wave.pc);
              wave.jump(address);
            },
            kBranch};
  }
  if (name == "s_endpgm") {
    return {[](Wave &wave) {
              wave.state = Wave::State::kEnded;
              wave.activity->progressed = true;
              --wave.barrier->live;
              wave.barrier->release_if_complete();
            },
            kBranch};
  }
  if (name == "s_trap") {
    return {[id = context.word & 0xff](Wave &) {
              // With no debugger attached, ROCm's trap handler returns from a debug trap.
              if (id != kDebugTrap) throw Fault{Fault::kTrap, "trap"};
            },
            kBranch};
  }
  return {};
}

void arrive(Wave &wave) {
  wave.barrier_generation = wave.barrier->generation;
  ++wave.barrier->arrived;
  wave.barrier->release_if_complete();
}

void await(Wave &wave) { wave.state = Wave::State::kAtBarrier; }

// The "global wave sync" unit of older GPUs, behind ROCm's grid-wide barrier.
struct GridBarrier {
  std::mutex mutex;
  uint32_t arrived = 0;
  uint64_t generation = 1;
};

GridBarrier &grid_barrier(const Wave &wave) {
  return immortal<std::array<GridBarrier, kMaxGpus>>()[std::countr_zero(wave.gpu)];
}

void await_grid(Wave &wave, uint32_t other_waves) {
  constexpr unsigned kInstructionSize = 8;
  GridBarrier &barrier = grid_barrier(wave);
  const std::lock_guard lock(barrier.mutex);
  if (!wave.grid_barrier_ticket) {
    wave.grid_barrier_ticket = barrier.generation;
    wave.activity->progressed = true;
    if (barrier.arrived++ == other_waves) {
      barrier.arrived = 0;
      ++barrier.generation;
    }
  }
  if (wave.grid_barrier_ticket == barrier.generation) {
    wave.note_poll();
    wave.jump(wave.pc - kInstructionSize);
  } else {
    wave.grid_barrier_ticket = 0;
  }
}

Decoded decode_barrier(const Context &context) {
  Syntax &syntax = context.syntax;
  const std::string_view name = syntax.mnemonic;
  if (name == "s_barrier") {
    return {[](Wave &wave) {
              arrive(wave);
              await(wave);
            },
            kBarrier};
  }
  if (is_one_of(name, "s_barrier_signal s_barrier_wait")) {
    if (int16_t(syntax.operand(0).constant(Type::kInteger16)) != -1)
      refuse("named barriers are not emulated");
    return {name == "s_barrier_signal" ? arrive : await, kBarrier};
  }
  if (name == "ds_gws_init" && syntax.take_flag("gds")) {
    return {[](Wave &wave) {
              const std::lock_guard lock(grid_barrier(wave).mutex);
              grid_barrier(wave).arrived = 0;
            },
            kBarrier};
  }
  if (name == "ds_gws_barrier" && syntax.take_flag("gds")) {
    return {[count = syntax.operand(0).vector()](Wave &wave) {
              if (wave.exec()) await_grid(wave, wave.vector[count][std::countr_zero(wave.exec())]);
            },
            kBarrier};
  }
  return {};
}

struct HardwareRegister {
  std::string_view names;
  uint32_t (*read)(Wave &);
};

constexpr HardwareRegister kHardwareRegisters[] = {
    {"MODE", [](Wave &wave) { return wave.mode; }},
    {"SHADER_CYCLES SHADER_CYCLES_LO", [](Wave &wave) { return uint32_t(read_clock(wave)); }},
    {"SHADER_CYCLES_HI", [](Wave &wave) { return uint32_t(read_clock(wave) >> 32); }},
    {"SH_MEM_BASES", [](Wave &) { return kSharedAperture | kPrivateAperture >> 16; }},
    {"HW_ID HW_ID1", [](Wave &wave) { return wave.hardware_id; }},
    {"XCC_ID", [](Wave &wave) { return wave.chiplet; }},
    {"HW_ID2 TRAPSTS EXCP_FLAG_USER", [](Wave &) { return 0u; }},
    {"FLAT_SCR_LO", [](Wave &wave) { return wave.scalar[kFlatScratch]; }},
    {"FLAT_SCR_HI", [](Wave &wave) { return wave.scalar[kFlatScratch + 1]; }},
};

// "MODE" from "hwreg(HW_REG_MODE, 0, 2)".
std::string_view hardware_register_name(const Operand &operand) {
  std::string_view name = operand.text;
  consume(name, "hwreg(HW_REG_");
  consume(name, "WAVE_");
  return name.substr(0, name.find_first_of(",)"));
}

Action set_mode(Uniform value, unsigned first, unsigned count) {
  return [=, field = uint32_t(low_bits(count) << first)](Wave &wave) {
    wave.mode = (wave.mode & ~field) | (value(wave) << first & field);
    if (wave.mode & kSaturateHalf) refuse("MODE.FP16_OVFL is not emulated");
  };
}

Action decode_hardware_register(const Context &context) {
  const Syntax &syntax = context.syntax;
  const std::string_view name = syntax.mnemonic;
  const unsigned first = bit_field(context.word, 6, 5), count = bit_field(context.word, 11, 5) + 1;
  if (name == "s_round_mode") return set_mode(Uniform(context.word), kRoundingShift, 4);
  if (name == "s_denorm_mode") return set_mode(Uniform(context.word), kDenormalShift, 4);
  if (name == "s_getreg_b32") {
    for (const HardwareRegister &known : kHardwareRegisters) {
      if (!is_one_of(hardware_register_name(syntax.operand(1)), known.names)) continue;
      return [=, read = known.read, destination = syntax.operand(0).scalar()](Wave &wave) {
        wave.scalar[destination] = bit_field(read(wave), first, count);
      };
    }
  }
  if (is_one_of(name, "s_setreg_b32 s_setreg_imm32_b32")) {
    const std::string_view target = hardware_register_name(syntax.operand(0));
    const Uniform value(syntax.operand(1), Type::kInteger32);
    if (target == "MODE") return set_mode(value, first, count);
    if (is_one_of(target, "FLAT_SCR_LO FLAT_SCR_HI")) {
      return [=, index = kFlatScratch + target.ends_with("HI")](Wave &wave) {
        wave.scalar[index] = value(wave);
      };
    }
  }
  if (name == "s_set_gpr_idx_off") return [](Wave &wave) { wave.indexed_operands = 0; };
  if (is_one_of(name, "s_set_gpr_idx_on s_set_gpr_idx_idx")) {
    const uint32_t operands = name == "s_set_gpr_idx_on" ? bit_field(context.word, 8, 4) : 0;
    return [=, offset = Uniform(syntax.operand(0), Type::kInteger32)](Wave &wave) {
      if (operands) wave.indexed_operands = operands;
      wave.scalar[kM0] = (wave.scalar[kM0] & ~0xf0ffu) | wave.indexed_operands << 12 | (offset(wave) & 0xff);
    };
  }
  return {};
}

Action decode_clock(const Context &context) {
  const Syntax &syntax = context.syntax;
  const std::string_view name = syntax.mnemonic;
  const bool asks_real_time =
      name.starts_with("s_sendmsg_rtn_") && syntax.operand(1).text == "sendmsg(MSG_RTN_GET_REALTIME)";
  if (!asks_real_time && !is_one_of(name, "s_memtime s_memrealtime")) return {};
  const bool wide = !name.ends_with("b32");
  const uint64_t tick = name == "s_memtime" ? 1 : 1000 / context.model.real_time_megahertz;
  return [=, destination = syntax.operand(0).scalar(1 + wide)](Wave &wave) {
    const uint64_t time = read_clock(wave) / tick;
    wave.scalar[destination] = time;
    if (wide) wave.scalar[destination + 1] = time >> 32;
  };
}

Decoded decode_wait(Syntax &syntax) {
  const std::string_view name = syntax.mnemonic;
  // The host polls its signals, so it needs no interrupt.
  const bool is_idle_message =
      name == "s_sendmsg" &&
      is_one_of(syntax.operand(0).text, "sendmsg(MSG_DEALLOC_VGPRS) sendmsg(MSG_INTERRUPT)");
  Action action;
  const bool is_idle = name.starts_with("s_wait") || is_one_of(name, kHints) || is_idle_message;
  if (is_idle) action = [](Wave &) {};
  if (is_one_of(name, kCacheControls))
    action = [](Wave &) { std::atomic_thread_fence(std::memory_order_seq_cst); };
  if (is_one_of(name, "s_sleep s_sleep_var")) action = [](Wave &wave) { wave.note_poll(); };
  if (action) syntax.take_all();
  return {action, kWait, is_idle};
}

}  // namespace

Decoded decode_control(const Context &context) {
  if (Decoded wait = decode_wait(context.syntax); wait.action) return wait;
  if (Decoded branch = decode_branch(context); branch.action) return branch;
  if (Decoded barrier = decode_barrier(context); barrier.action) return barrier;
  if (Action clock = decode_clock(context)) return {clock};
  return {decode_hardware_register(context)};
}

}  // namespace emulator
