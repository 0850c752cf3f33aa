// Lloyd's k-means. The GPU finds each point's nearest centre, and the CPU moves the centres.
// Usage: kmeans POINTS FEATURES CLUSTERS ITERATIONS

#include "workload.cuh"

constexpr int kBlock = 256;
constexpr int kCentreCapacity = 4096;

__constant__ float device_centres[kCentreCapacity];

struct Shape {
  int points, features, clusters;
};

__global__ void transpose(const float *by_point, float *by_feature, int points, int features) {
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= points) return;
  for (int f = 0; f < features; f++) by_feature[f * points + point] = by_point[point * features + f];
}

__global__ void assign_points(const float *by_feature, int *membership, int points, int features,
                              int clusters) {
  int point = blockIdx.x * blockDim.x + threadIdx.x;
  if (point >= points) return;
  int nearest = 0;
  float least = INFINITY;
  for (int cluster = 0; cluster < clusters; cluster++) {
    float distance = 0;
    for (int f = 0; f < features; f++) {
      float difference = by_feature[f * points + point] - device_centres[cluster * features + f];
      distance += difference * difference;
    }
    if (distance < least) {
      least = distance;
      nearest = cluster;
    }
  }
  membership[point] = nearest;
}

// The chosen centre must be the nearest but for rounding, which may break a near tie either way.
static void check_point(Verdict &verdict, Shape shape, const float *data, const float *centres, int point,
                        int chosen) {
  double least = INFINITY, to_chosen = NAN;
  for (int cluster = 0; cluster < shape.clusters; cluster++) {
    double distance = 0;
    for (int f = 0; f < shape.features; f++) {
      double difference = data[point * shape.features + f] - centres[cluster * shape.features + f];
      distance += difference * difference;
    }
    if (distance < least) least = distance;
    if (cluster == chosen) to_chosen = distance;
  }
  verdict.expect("distance", point, to_chosen, least, 1e-5 * least);
}

static void move_centres(Shape shape, const float *data, const int *membership, HostArray<float> &centres) {
  HostArray<float> sums(centres.size());
  HostArray<int> members(shape.clusters);
  for (int point = 0; point < shape.points; point++) {
    int cluster = clamp_index(membership[point], shape.clusters);
    members[cluster]++;
    for (int f = 0; f < shape.features; f++) {
      sums[cluster * shape.features + f] += data[point * shape.features + f];
    }
  }
  for (size_t i = 0; i < centres.size(); i++) {
    if (int count = members[i / shape.features]) centres[i] = sums[i] / count;
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  Shape shape = {arguments.next("points"), arguments.next("features"), arguments.next("clusters")};
  int iterations = arguments.next("iterations");
  Random random;
  HostArray<float> data((size_t)shape.points * shape.features);
  HostArray<float> centres((size_t)shape.clusters * shape.features);
  data.randomise(random, 0, 1);
  centres.randomise(random, 0.3f, 0.7f);

  HostArray<int> membership(shape.points);
  DeviceArray<float> by_point(data), by_feature(data.size());
  DeviceArray<int> device_membership(shape.points);
  int blocks = blocks_for(shape.points, kBlock);
  transpose<<<blocks, kBlock>>>(by_point, by_feature, shape.points, shape.features);
  Verdict verdict;
  for (int iteration = 0; iteration < iterations; iteration++) {
    CUDA_CHECK(cudaMemcpyToSymbol(device_centres, centres, centres.size() * sizeof(float)));
    assign_points<<<blocks, kBlock>>>(by_feature, device_membership, shape.points, shape.features,
                                      shape.clusters);
    device_membership.download(membership);
    // Each iteration checks its share of the points, so that the run checks every point once.
    for (int point = iteration; point < shape.points; point += iterations) {
      check_point(verdict, shape, data, centres, point, membership[point]);
    }
    move_centres(shape, data, membership, centres);
  }
  return verdict.finish();
}
