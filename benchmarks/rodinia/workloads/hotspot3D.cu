// The temperature of a stack of chips: a seven-point stencil, each thread walking up through the layers.
// Usage: hotspot3D SIZE LAYERS STEPS

#include "workload.cuh"

constexpr int kPattern = 27;
constexpr float kAmbient = 318.0f;

// The share of a difference in temperature that flows in one time step.
struct Conduction {
  float x, y, z, ambient;
};

__host__ __device__ inline void advance_column(const float *power, const float *source, float *target,
                                               int size, int layers, Conduction share, int x, int y) {
  int plane = size * size, cell = y * size + x;
  int west = x > 0 ? -1 : 0, east = x < size - 1 ? 1 : 0;
  int north = y > 0 ? -size : 0, south = y < size - 1 ? size : 0;
  float centre = source[cell], below = centre;
  for (int layer = 0; layer < layers; layer++, cell += plane) {
    float above = layer < layers - 1 ? source[cell + plane] : centre;
    float flow = share.x * (source[cell + west] + source[cell + east] - 2 * centre) +
                 share.y * (source[cell + north] + source[cell + south] - 2 * centre) +
                 share.z * (below + above - 2 * centre) + share.ambient * (kAmbient - centre);
    target[cell] = centre + (flow + power[cell]);
    below = centre;
    centre = above;
  }
}

__global__ void advance(const float *power, const float *source, float *target, int size, int layers,
                        Conduction share) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < size && y < size) advance_column(power, source, target, size, layers, share, x, y);
}

static void simulate_on_gpu(const HostArray<float> &power, HostArray<float> &temperature, int size,
                            int layers, Conduction share, int steps) {
  DeviceArray<float> device_power(power), even(temperature), odd(temperature.size());
  dim3 block(64, 4), grid(blocks_for(size, block.x), blocks_for(size, block.y));
  for (int step = 0; step < steps; step++) {
    advance<<<grid, block>>>(device_power, step % 2 ? odd : even, step % 2 ? even : odd, size, layers, share);
  }
  (steps % 2 ? odd : even).download(temperature);
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int size = arguments.next("size", kPattern), layers = arguments.next("layers");
  int steps = arguments.next("steps");
  const Conduction share = {0.11f, 0.09f, 0.17f, 0.003f};
  Random random;
  HostArray<float> pattern_power(kPattern * kPattern * layers), expected(pattern_power.size());
  pattern_power.randomise(random, 0, 0.2f);
  expected.randomise(random, 320, 340);
  auto in_pattern = [&](int cell) {
    int line = cell / size;
    return (line / size * kPattern + mirror_index(line % size, kPattern)) * kPattern +
           mirror_index(cell % size, kPattern);
  };
  int cells = size * size * layers;
  HostArray<float> power(cells), temperature(cells);
  for (int cell = 0; cell < cells; cell++) {
    power[cell] = pattern_power[in_pattern(cell)];
    temperature[cell] = expected[in_pattern(cell)];
  }

  simulate_on_gpu(power, temperature, size, layers, share, steps);

  for (int step = 0; step < steps; step++) {
    HostArray<float> old(expected);
    for (int i = 0; i < kPattern * kPattern; i++) {
      advance_column(pattern_power, old, expected, kPattern, layers, share, i % kPattern, i / kPattern);
    }
  }
  Verdict verdict;
  for (int cell = 0; cell < cells; cell++) {
    verdict.expect("temperature", cell, temperature[cell], expected[in_pattern(cell)], 2e-3);
  }
  return verdict.finish();
}
