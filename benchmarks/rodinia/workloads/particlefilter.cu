// A particle filter that follows a bright disc through noisy video: move, weigh, normalise, resample.
// Usage: particlefilter PARTICLES FRAMES

#include "workload.cuh"

constexpr int kBlock = 128;
constexpr int kImage = 128;
constexpr int kRadius = 4;
constexpr int kBackground = 100, kForeground = 200;
constexpr double kStart = 30, kDriftX = 2, kDriftY = 1;

struct Position {
  double x, y;
};

__host__ __device__ inline double uniform(Random &random) { return (random.bits() + 0.5) / 4294967296.0; }

__host__ __device__ inline double normal(Random &random) {
  double radius = sqrt(-2 * log(uniform(random)));
  return radius * cos(2 * M_PI * uniform(random));
}

// Moves a particle, and returns how much the pixels under it look like the disc.
__host__ __device__ inline double move_and_weigh(Position &position, Random &random,
                                                 const unsigned char *frame) {
  position.x += kDriftX + 2 * normal(random);
  position.y += kDriftY + 2 * normal(random);
  int x = (int)floor(position.x), y = (int)floor(position.y), pixels = 0;
  double evidence = 0;
  for (int dy = -kRadius; dy <= kRadius; dy++) {
    for (int dx = -kRadius; dx <= kRadius; dx++) {
      if (dx * dx + dy * dy > kRadius * kRadius) continue;
      int pixel = frame[clamp_index(y + dy, kImage) * kImage + clamp_index(x + dx, kImage)];
      int off_background = pixel - kBackground, off_foreground = pixel - kForeground;
      evidence += (off_background * off_background - off_foreground * off_foreground) / 2000.0;
      pixels++;
    }
  }
  return exp(evidence / pixels);
}

__host__ __device__ inline void accumulate(const double *weights, double *cumulative, int count) {
  cumulative[0] = weights[0];
  for (int i = 1; i < count; i++) cumulative[i] = cumulative[i - 1] + weights[i];
}

// Systematic resampling: the first particle, from `start` on, whose cumulative weight reaches slot's share.
__host__ __device__ inline int find_parent(const double *cumulative, int count, int slot, int start) {
  double threshold = (slot + 0.37) / count * cumulative[count - 1];
  for (int i = start; i < count; i++) {
    if (cumulative[i] >= threshold) return i;
  }
  return count - 1;
}

__global__ void weigh_particles(Position *positions, Random *generators, const unsigned char *frame,
                                double *weights, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) weights[i] = move_and_weigh(positions[i], generators[i], frame);
}

__global__ void accumulate_weights(const double *weights, double *cumulative, int count) {
  accumulate(weights, cumulative, count);
}

__global__ void resample(const Position *parents, const double *cumulative, Position *children, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) children[i] = parents[find_parent(cumulative, count, i, 0)];
}

static void track_on_gpu(const HostArray<unsigned char> &video, int frames,
                         const HostArray<Random> &generators, HostArray<Position> &positions) {
  int count = (int)positions.size(), blocks = blocks_for(count, kBlock);
  DeviceArray<unsigned char> device_video(video);
  DeviceArray<Random> device_generators(generators);
  DeviceArray<Position> even(positions), odd(count);
  DeviceArray<double> weights(count), cumulative(count);
  for (int frame = 0; frame < frames; frame++) {
    Position *parents = frame % 2 ? odd : even, *children = frame % 2 ? even : odd;
    weigh_particles<<<blocks, kBlock>>>(parents, device_generators, &device_video[frame * kImage * kImage],
                                        weights, count);
    accumulate_weights<<<1, 1>>>(weights, cumulative, count);
    resample<<<blocks, kBlock>>>(parents, cumulative, children, count);
  }
  (frames % 2 ? odd : even).download(positions);
}

static void track_on_cpu(const unsigned char *video, int frames, Random *generators,
                         HostArray<Position> &positions) {
  int count = (int)positions.size();
  HostArray<double> weights(count), cumulative(count);
  for (int frame = 0; frame < frames; frame++) {
    HostArray<Position> parents(positions);
    for (int i = 0; i < count; i++) {
      weights[i] = move_and_weigh(parents[i], generators[i], video + frame * kImage * kImage);
    }
    accumulate(weights, cumulative, count);
    for (int i = 0, parent = 0; i < count; i++) {
      parent = find_parent(cumulative, count, i, parent);
      positions[i] = parents[parent];
    }
  }
}

static void film(unsigned char *video, int frames, Random &random) {
  for (int frame = 1; frame <= frames; frame++) {
    for (int pixel = 0; pixel < kImage * kImage; pixel++) {
      double dx = pixel % kImage - (kStart + frame * kDriftX),
             dy = pixel / kImage - (kStart + frame * kDriftY);
      *video++ = (dx * dx + dy * dy <= kRadius * kRadius ? kForeground : kBackground) + random.below(41) - 20;
    }
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int count = arguments.next("particles"), frames = arguments.next("frames");
  Random random;
  HostArray<unsigned char> video((size_t)frames * kImage * kImage);
  film(video, frames, random);
  HostArray<Random> generators(count);
  HostArray<Position> positions(count);
  for (int i = 0; i < count; i++) {
    generators[i] = Random(random.bits());
    positions[i] = {kStart, kStart};
  }
  HostArray<Position> expected(positions);

  track_on_gpu(video, frames, generators, positions);

  track_on_cpu(video, frames, generators, expected);
  Verdict verdict;
  for (int i = 0; i < count; i++) {
    verdict.expect("x", i, positions[i].x, expected[i].x, 1e-9);
    verdict.expect("y", i, positions[i].y, expected[i].y, 1e-9);
  }
  return verdict.finish();
}
