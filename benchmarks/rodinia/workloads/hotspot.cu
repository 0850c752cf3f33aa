// The temperature of a chip under a power map. Each launch advances several time steps in shared memory,
// on tiles that overlap by one cell for each step.
// Usage: hotspot SIZE STEPS

#include "workload.cuh"

constexpr int kTile = 16;
constexpr int kStepsPerLaunch = 2;
constexpr int kPattern = 51;
constexpr float kAmbient = 318.0f;

struct Chip {
  float time_step, capacitance, resistance_x, resistance_y, resistance_z;
};

__host__ __device__ inline float next_temperature(const Chip &chip, float power, float centre, float west,
                                                  float east, float north, float south) {
  float flow = power + (west + east - 2 * centre) / chip.resistance_x +
               (north + south - 2 * centre) / chip.resistance_y + (kAmbient - centre) / chip.resistance_z;
  return centre + chip.time_step / chip.capacitance * flow;
}

__global__ void advance(const float *power, const float *source, float *target, int size, int steps,
                        Chip chip) {
  __shared__ float tile[kTile][kTile];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * (kTile - 2 * steps) - steps + x;
  int row = blockIdx.y * (kTile - 2 * steps) - steps + y;
  bool valid = column >= 0 && column < size && row >= 0 && row < size;
  float heat = 0, temperature = 0;
  if (valid) {
    heat = power[row * size + column];
    temperature = source[row * size + column];
  }
  int west = column > 0 ? x - 1 : x, east = column < size - 1 ? x + 1 : x;
  int north = row > 0 ? y - 1 : y, south = row < size - 1 ? y + 1 : y;
  for (int step = 1; step <= steps; step++) {
    tile[y][x] = temperature;
    __syncthreads();
    valid = valid && x >= step && x < kTile - step && y >= step && y < kTile - step;
    if (valid) {
      temperature = next_temperature(chip, heat, temperature, tile[y][west], tile[y][east], tile[north][x],
                                     tile[south][x]);
    }
    __syncthreads();
  }
  if (valid) target[row * size + column] = temperature;
}

static void simulate_on_gpu(const Chip &chip, const HostArray<float> &power, HostArray<float> &temperature,
                            int size, int steps) {
  DeviceArray<float> device_power(power), even(temperature), odd(temperature.size());
  int launches = blocks_for(steps, kStepsPerLaunch);
  for (int launch = 0; launch < launches; launch++) {
    int now = min(kStepsPerLaunch, steps - launch * kStepsPerLaunch);
    int tiles = blocks_for(size, kTile - 2 * now);
    advance<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(device_power, launch % 2 ? odd : even,
                                                        launch % 2 ? even : odd, size, now, chip);
  }
  (launches % 2 ? odd : even).download(temperature);
}

static void step_pattern_on_cpu(const Chip &chip, const float *power, HostArray<float> &temperature) {
  HostArray<float> old(temperature);
  auto at = [&](int x, int y) { return old[clamp_index(y, kPattern) * kPattern + clamp_index(x, kPattern)]; };
  for (int y = 0; y < kPattern; y++) {
    for (int x = 0; x < kPattern; x++) {
      temperature[y * kPattern + x] = next_temperature(chip, power[y * kPattern + x], at(x, y), at(x - 1, y),
                                                       at(x + 1, y), at(x, y - 1), at(x, y + 1));
    }
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int size = arguments.next("size", kPattern), steps = arguments.next("steps");
  const Chip chip = {0.001f, 0.07f, 0.11f, 0.13f, 9.0f};
  Random random;
  HostArray<float> pattern_power(kPattern * kPattern), expected(kPattern * kPattern);
  pattern_power.randomise(random, 0, 8);
  expected.randomise(random, 320, 340);
  auto in_pattern = [&](int cell) {
    return mirror_index(cell / size, kPattern) * kPattern + mirror_index(cell % size, kPattern);
  };
  HostArray<float> power((size_t)size * size), temperature(power.size());
  for (int cell = 0; cell < size * size; cell++) {
    power[cell] = pattern_power[in_pattern(cell)];
    temperature[cell] = expected[in_pattern(cell)];
  }

  simulate_on_gpu(chip, power, temperature, size, steps);

  for (int step = 0; step < steps; step++) step_pattern_on_cpu(chip, pattern_power, expected);
  Verdict verdict;
  for (int cell = 0; cell < size * size; cell++) {
    verdict.expect("temperature", cell, temperature[cell], expected[in_pattern(cell)], 2e-3);
  }
  return verdict.finish();
}
