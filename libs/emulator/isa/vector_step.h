// One application of a lane-wise operation, with everything that surrounds it: where its operands are and
// how they are modified. Most instructions are one step. Packed and dual-issue instructions are two.
#pragma once

#include "isa/decode.h"
#include "isa/vector_operation.h"

namespace emulator {

// Part of a register.
struct Field {
  uint8_t first = 0;
  uint8_t bits = 32;
};

struct Source {
  enum Kind : uint8_t { kVector, kUniform, kMask, kLaneIndex };
  Kind kind = kUniform;
  Type type = Type::kInteger32;
  uint16_t index = 0;
  Uniform uniform;
  Field field;
  bool sign_extends = false;
  bool widens_half = false;      // A half-precision operand of a single-precision operation.
  bool modified = false;         // Whether any of the above, or of the sign masks, changes the value.
  uint32_t clear = 0, flip = 0;  // Sign bits, in the upper word.
};

struct Destination {
  enum Kind : uint8_t { kNone, kVector, kScalar };
  enum Rest : uint8_t { kZero, kSignExtend, kPreserve };  // What becomes of the bits outside the field.
  Kind kind = kNone;
  uint16_t index = 0;
  Field field;
  Rest rest = kPreserve;
};

struct VectorStep {
  VectorOperation operation;
  std::array<Source, kMaxSources> sources;
  Destination destination;
  uint16_t flag_register = kDiscard;
  bool flags_to_exec = false;
  bool narrows_to_half = false;  // A single-precision operation with a half-precision result.
  bool clamps = false;
  float multiplier = 1;

  // Call once the fields above are set.
  void finish();

  bool uses_floats = false;
  bool adjusts_result = false;
  bool writes_whole_registers = false;
};

// Executes the step under EXEC.
Action action_of(const VectorStep &step);
// `active` takes the place of EXEC.
void execute(const VectorStep &step, Wave &wave, uint64_t active);
// Both steps read their sources before either writes.
void execute_pair(const VectorStep &first, const VectorStep &second, Wave &wave, uint64_t active);
// With `offset` added to the vector registers of some operands: bits for source 0, 1, 2 and destination.
void execute_indexed(VectorStep step, Wave &wave, unsigned operands, uint32_t offset);

}  // namespace emulator
