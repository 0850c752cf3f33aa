// The local search at the heart of streaming k-median clustering. For each candidate centre the GPU prices
// every point's move to it, and the CPU decides whether to open it and which centres to close.
// Usage: streamcluster POINTS DIMENSIONS CANDIDATES

#include "workload.cuh"

constexpr int kBlock = 512;
constexpr int kBlobs = 24;
constexpr int kCheckedPerCandidate = 64;

// Coordinates are stored one dimension after another.
struct Points {
  const float *coordinates, *weights;
  int count, dimensions;

  __host__ __device__ float cost(int point, int centre) const {
    float distance = 0;
    for (int d = 0; d < dimensions; d++) {
      float difference = coordinates[d * count + point] - coordinates[d * count + centre];
      distance += difference * difference;
    }
    return distance * weights[point];
  }
};

__global__ void price_moves(Points points, const int *centres, const float *costs, int candidate,
                            float *changes) {
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= points.count) return;
  changes[point] = centres[point] == candidate ? 0 : points.cost(point, candidate) - costs[point];
}

__global__ void move_points(Points points, const bool *closing, const float *changes, int candidate,
                            int *centres, float *costs) {
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= points.count || !(changes[point] < 0 || closing[centres[point]])) return;
  centres[point] = candidate;
  costs[point] = points.cost(point, candidate);
}

// What opening the candidate would save. A centre closes if keeping it costs more than its points lose.
static double find_gain(int count, const int *centres, const float *changes, int candidate, double rent,
                        bool *closing) {
  HostArray<double> loss(count);
  double gain = centres[candidate] == candidate ? 0 : -rent;
  for (int point = 0; point < count; point++) {
    if (changes[point] < 0) {
      gain -= changes[point];
    } else {
      loss[clamp_index(centres[point], count)] += changes[point];
    }
  }
  for (int point = 0; point < count; point++) {
    closing[point] = centres[point] == point && point != candidate && loss[point] < rent;
    if (closing[point]) gain += rent - loss[point];
  }
  return gain;
}

static double total_cost(int count, const int *centres, const float *costs, double rent) {
  double total = 0;
  for (int point = 0; point < count; point++) total += costs[point] + (centres[point] == point ? rent : 0);
  return total;
}

static void generate(float *coordinates, int count, int dimensions, Random &random) {
  HostArray<float> blobs(kBlobs);
  for (int d = 0; d < dimensions; d++) {
    blobs.randomise(random, 0, 1);
    for (int point = 0; point < count; point++) {
      coordinates[d * count + point] = blobs[point % kBlobs] + random.between(-0.2f, 0.2f);
    }
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int count = arguments.next("points"), dimensions = arguments.next("dimensions");
  int candidates = arguments.next("candidates"), blocks = blocks_for(count, kBlock);
  double rent = 5e-4 * count * dimensions;
  Random random;
  HostArray<float> coordinates((size_t)count * dimensions), weights(count), costs(count), changes(count);
  HostArray<int> centres(count);
  HostArray<bool> closing(count);
  generate(coordinates, count, dimensions, random);
  weights.randomise(random, 0.5f, 1.5f);
  Points on_host = {coordinates, weights, count, dimensions};
  for (int point = 0; point < count; point++) costs[point] = on_host.cost(point, 0);
  double expected_total = total_cost(count, centres, costs, rent);

  DeviceArray<float> device_coordinates(coordinates), device_weights(weights), device_costs(costs);
  DeviceArray<float> device_changes(count);
  DeviceArray<int> device_centres(centres);
  DeviceArray<bool> device_closing(count);
  Points on_device = {device_coordinates, device_weights, count, dimensions};
  Verdict verdict;
  double tolerance = 1e-6 * dimensions;
  for (int round = 0; round < candidates; round++) {
    int candidate = random.below(count);
    price_moves<<<blocks, kBlock>>>(on_device, device_centres, device_costs, candidate, device_changes);
    device_changes.download(changes);
    for (int i = 0; i < kCheckedPerCandidate; i++) {
      int point = random.below(count);
      verdict.expect("change", point, changes[point], on_host.cost(point, candidate) - costs[point],
                     tolerance);
    }
    double gain = find_gain(count, centres, changes, candidate, rent, closing);
    if (gain <= 0) continue;
    expected_total -= gain;
    device_closing.upload(closing);
    move_points<<<blocks, kBlock>>>(on_device, device_closing, device_changes, candidate, device_centres,
                                    device_costs);
    device_centres.download(centres);
    device_costs.download(costs);
  }

  for (int point = 0; point < count; point++) {
    verdict.expect("cost", point, costs[point], on_host.cost(point, clamp_index(centres[point], count)),
                   tolerance);
  }
  verdict.expect("total", 0, total_cost(count, centres, costs, rent), expected_total, 1e-5 * expected_total);
  return verdict.finish();
}
