// Speckle-reducing anisotropic diffusion of an ultrasound image. Each iteration measures the speckle of a
// plain corner, finds a diffusion coefficient for every pixel, and diffuses.
// Usage: srad SIZE ITERATIONS

#include "workload.cuh"

constexpr int kTile = 16;
constexpr int kCorner = 32;
constexpr int kReduceBlock = 256;
constexpr float kTimeStep = 0.5f;

struct Gradient {
  float north, south, west, east;
};

__host__ __device__ inline Gradient gradient_at(const float *image, int size, int x, int y) {
  float centre = image[y * size + x];
  return {image[max(y - 1, 0) * size + x] - centre, image[min(y + 1, size - 1) * size + x] - centre,
          image[y * size + max(x - 1, 0)] - centre, image[y * size + min(x + 1, size - 1)] - centre};
}

// `speckle` and `variation` are squared coefficients of variation: of plain tissue, and around this pixel.
__host__ __device__ inline float coefficient_of(Gradient g, float centre, float speckle) {
  float slope =
      (g.north * g.north + g.south * g.south + g.west * g.west + g.east * g.east) / (centre * centre);
  float curvature = (g.north + g.south + g.west + g.east) / centre;
  float mean = 1 + 0.25f * curvature;
  float variation = (0.5f * slope - curvature * curvature / 16) / (mean * mean);
  float coefficient = 1 / (1 + (variation - speckle) / (speckle * (1 + speckle)));
  return coefficient < 0 ? 0 : coefficient > 1 ? 1 : coefficient;
}

__host__ __device__ inline float change_at(Gradient g, const float *coefficients, int size, int x, int y) {
  float own = coefficients[y * size + x];
  float south = coefficients[min(y + 1, size - 1) * size + x];
  float east = coefficients[y * size + min(x + 1, size - 1)];
  return 0.25f * kTimeStep * (own * (g.north + g.west) + south * g.south + east * g.east);
}

static float speckle_of(double2 sums) {
  double mean = sums.x / (kCorner * kCorner);
  return (sums.y / (kCorner * kCorner) - mean * mean) / (mean * mean);
}

// Sums the pixels of the corner, and their squares, from `first` on in steps of `stride`.
__host__ __device__ inline double2 sum_corner(const float *image, int size, int first, int stride) {
  double2 sums = make_double2(0, 0);
  for (int i = first; i < kCorner * kCorner; i += stride) {
    double pixel = image[i / kCorner * size + i % kCorner];
    sums.x += pixel;
    sums.y += pixel * pixel;
  }
  return sums;
}

__global__ void measure_corner(const float *image, int size, double2 *total) {
  __shared__ double2 sums[kReduceBlock];
  int i = threadIdx.x;
  sums[i] = sum_corner(image, size, i, blockDim.x);
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (i < half) sums[i] = make_double2(sums[i].x + sums[i + half].x, sums[i].y + sums[i + half].y);
  }
  if (i == 0) *total = sums[0];
}

__global__ void find_coefficients(const float *image, Gradient *gradients, float *coefficients, int size,
                                  float speckle) {
  int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y, pixel = y * size + x;
  gradients[pixel] = gradient_at(image, size, x, y);
  coefficients[pixel] = coefficient_of(gradients[pixel], image[pixel], speckle);
}

__global__ void diffuse(float *image, const Gradient *gradients, const float *coefficients, int size) {
  int x = blockIdx.x * kTile + threadIdx.x, y = blockIdx.y * kTile + threadIdx.y, pixel = y * size + x;
  image[pixel] += change_at(gradients[pixel], coefficients, size, x, y);
}

static void smooth_on_gpu(HostArray<float> &image, int size, int iterations) {
  DeviceArray<float> device_image(image), coefficients(image.size());
  DeviceArray<Gradient> gradients(image.size());
  DeviceArray<double2> device_sums(1);
  dim3 grid(size / kTile, size / kTile), block(kTile, kTile);
  for (int iteration = 0; iteration < iterations; iteration++) {
    double2 sums;
    measure_corner<<<1, kReduceBlock>>>(device_image, size, device_sums);
    device_sums.download(&sums);
    find_coefficients<<<grid, block>>>(device_image, gradients, coefficients, size, speckle_of(sums));
    diffuse<<<grid, block>>>(device_image, gradients, coefficients, size);
  }
  device_image.download(image);
}

static void smooth_on_cpu(HostArray<float> &image, int size, int iterations) {
  HostArray<float> coefficients(image.size());
  HostArray<Gradient> gradients(image.size());
  for (int iteration = 0; iteration < iterations; iteration++) {
    float speckle = speckle_of(sum_corner(image, size, 0, 1));
    for (int y = 0, pixel = 0; y < size; y++) {
      for (int x = 0; x < size; x++, pixel++) {
        gradients[pixel] = gradient_at(image, size, x, y);
        coefficients[pixel] = coefficient_of(gradients[pixel], image[pixel], speckle);
      }
    }
    for (int y = 0, pixel = 0; y < size; y++) {
      for (int x = 0; x < size; x++, pixel++)
        image[pixel] += change_at(gradients[pixel], coefficients, size, x, y);
    }
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int size = arguments.next("size", kCorner), iterations = arguments.next("iterations");
  Random random;
  HostArray<float> image((size_t)size * size);
  for (int pixel = 0; pixel < size * size; pixel++) {
    bool bright = (pixel / size / kCorner + pixel % size / kCorner) % 2;
    image[pixel] = (bright ? 2 : 1) * random.between(0.7f, 1.3f);
  }
  HostArray<float> expected(image);

  smooth_on_gpu(image, size, iterations);

  smooth_on_cpu(expected, size, iterations);
  Verdict verdict;
  for (int i = 0; i < size * size; i++) verdict.expect("pixel", i, image[i], expected[i], 1e-4);
  return verdict.finish();
}
