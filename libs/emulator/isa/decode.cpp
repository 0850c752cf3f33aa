#include "isa/decode.h"

namespace emulator {

Decoded decode(std::string_view text, uint32_t word, const GpuModel &model) {
  const size_t separator = text.find("::");
  Syntax syntax(text.substr(0, separator));
  const Context context{syntax, word, model};
  Decoded decoded;
  if (separator != text.npos) {
    Syntax second(text.substr(separator + 2));
    decoded = decode_dual(context, {second, word, model});
    second.require_all_taken();
  } else {
    for (auto decoder :
         {decode_vector, decode_scalar, decode_control, decode_cross_lane, decode_memory, decode_matrix}) {
      decoded = decoder(context);
      if (decoded.action) break;
    }
  }
  if (!decoded.action) refuse("its operation is not emulated");
  syntax.require_all_taken();
  return decoded;
}

bool is_one_of(std::string_view name, std::string_view spellings) {
  for (size_t at = 0; (at = spellings.find(name, at)) != spellings.npos; ++at) {
    const size_t end = at + name.size();
    if ((at == 0 || spellings[at - 1] == ' ') && (end == spellings.size() || spellings[end] == ' '))
      return true;
  }
  return false;
}

Uniform::Uniform(const Operand &operand, Type type) {
  if (operand.kind == Operand::kScalar) {
    low_ = operand.index;
    if (bits_of(type) == 64 && operand.count > 1) high_ = low_ + 1;
  } else {
    constant_ = operand.constant(type) & low_bits(bits_of(type) == 64 ? 64 : 32);
  }
}

Uniform Uniform::in_register(uint16_t index) {
  Uniform uniform;
  uniform.low_ = index;
  return uniform;
}

}  // namespace emulator
