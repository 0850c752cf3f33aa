#include "cuda_x/curand/directions.h"

#include <bit>

#include "cuda_x/curand/generators.h"

// Joe and Kuo's numbers, whose licence is in NOTICE, as a stream of bits with the highest first. Each
// dimension after the first has its primitive polynomial in 19 bits, and then m_k in k bits for k up to the
// degree.
asm(R"(
  .pushsection .rodata.joe_kuo, "a"
scalepy_joe_kuo:
  .incbin "cuda_x/curand/joe_kuo.bin"
  .popsection
)");
extern "C" [[gnu::visibility("hidden")]] const unsigned char scalepy_joe_kuo[];

namespace scalepy::cuda_x::curand {

std::vector<unsigned long long> direction_vectors(unsigned dimensions) {
  size_t place = 0;
  const auto read = [&](int bits) {
    unsigned long long value = 0;
    for (; bits > 0; --bits, ++place)
      value = value << 1 | (scalepy_joe_kuo[place / 8] >> (7 - place % 8) & 1);
    return value;
  };
  std::vector<unsigned long long> all(64 * size_t(dimensions));
  for (int k = 0; k < 64; ++k) all[k] = 1ull << (63 - k);
  for (size_t dimension = 1; dimension < dimensions; ++dimension) {
    unsigned long long *const vectors = &all[64 * dimension];
    const unsigned long long polynomial = read(19);
    const int degree = std::bit_width(polynomial) - 1;
    for (int k = 0; k < degree; ++k) vectors[k] = read(k + 1) << (63 - k);
    for (int k = degree; k < 64; ++k) {
      vectors[k] = vectors[k - degree] >> degree;
      for (int back = 1; back <= degree; ++back)
        vectors[k] ^= vectors[k - back] * (polynomial >> (degree - back) & 1);
    }
  }
  return all;
}

namespace {

template <class Word, size_t Bits>
void get_directions(Word (**vectors)[Bits], curandDirectionVectorSet_t set) {
  if (set == (Bits == 32 ? CURAND_SCRAMBLED_DIRECTION_VECTORS_32_JOEKUO6
                         : CURAND_SCRAMBLED_DIRECTION_VECTORS_64_JOEKUO6))
    throw no_scrambles;
  require(set == (Bits == 32 ? CURAND_DIRECTION_VECTORS_32_JOEKUO6 : CURAND_DIRECTION_VECTORS_64_JOEKUO6));
  static Word table[sobol_dimensions][Bits];
  static std::once_flag filled;
  std::call_once(filled, [] {
    const std::vector<unsigned long long> all = direction_vectors(sobol_dimensions);
    for (size_t dimension = 0; dimension < sobol_dimensions; ++dimension) {
      for (size_t k = 0; k < Bits; ++k) table[dimension][k] = all[64 * dimension + k] >> (64 - Bits);
    }
  });
  given(vectors) = table;
}

}  // namespace
}  // namespace scalepy::cuda_x::curand
