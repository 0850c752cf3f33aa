// Back-propagation with momentum in a network of many inputs, 16 hidden units and one output. The GPU
// does the wide first layer, and the CPU the tiny second one.
// Usage: backprop INPUTS STEPS

#include "workload.cuh"

constexpr int kHidden = 16;
constexpr int kRows = 16;
constexpr float kRate = 0.3f;
constexpr float kMomentum = 0.3f;
constexpr double kTarget = 0.1;

__global__ void sum_weighted_inputs(const float *inputs, const float *weights, float *partial_sums) {
  __shared__ float products[kRows][kHidden];
  int unit = threadIdx.x, row = threadIdx.y, input = blockIdx.x * kRows + row;
  products[row][unit] = inputs[input] * weights[input * kHidden + unit];
  __syncthreads();
  for (int stride = 1; stride < kRows; stride *= 2) {
    if (row % (2 * stride) == 0) products[row][unit] += products[row + stride][unit];
    __syncthreads();
  }
  if (row == 0) partial_sums[blockIdx.x * kHidden + unit] = products[0][unit];
}

__host__ __device__ inline void adjust_weight(float &weight, float &change, float error, float input) {
  change = kRate * error * input + kMomentum * change;
  weight += change;
}

__global__ void adjust_weights(const float *inputs, const float *errors, float *weights, float *changes) {
  int unit = threadIdx.x, input = blockIdx.x * kRows + threadIdx.y;
  adjust_weight(weights[input * kHidden + unit], changes[input * kHidden + unit], errors[unit],
                inputs[input]);
}

static double sigmoid(double x) { return 1 / (1 + exp(-x)); }

class OutputLayer {
 public:
  OutputLayer() {
    for (int unit = 0; unit < kHidden; unit++) weights_[unit] = 0.1 * unit - 0.75;
  }

  // Takes the hidden units' summed inputs, learns from them, and gives back those units' errors.
  void train(const double *sums, float *errors) {
    double total = 0;
    for (int unit = 0; unit < kHidden; unit++) total += weights_[unit] * sigmoid(sums[unit]);
    double output = sigmoid(total), error = output * (1 - output) * (kTarget - output);
    for (int unit = 0; unit < kHidden; unit++) {
      double hidden = sigmoid(sums[unit]);
      errors[unit] = hidden * (1 - hidden) * weights_[unit] * error;
      weights_[unit] += kRate * error * hidden;
    }
  }

 private:
  double weights_[kHidden];
};

static void train_on_gpu(const HostArray<float> &inputs, HostArray<float> &weights, int steps) {
  int blocks = (int)inputs.size() / kRows;
  HostArray<float> partial_sums(blocks * kHidden), errors(kHidden);
  DeviceArray<float> device_inputs(inputs), device_weights(weights), changes(weights.size());
  DeviceArray<float> device_partial_sums(partial_sums.size()), device_errors(kHidden);
  changes.clear();
  OutputLayer output;
  dim3 block(kHidden, kRows);
  for (int step = 0; step < steps; step++) {
    sum_weighted_inputs<<<blocks, block>>>(device_inputs, device_weights, device_partial_sums);
    device_partial_sums.download(partial_sums);
    double sums[kHidden] = {};
    for (int i = 0; i < blocks * kHidden; i++) sums[i % kHidden] += partial_sums[i];
    output.train(sums, errors);
    device_errors.upload(errors);
    adjust_weights<<<blocks, block>>>(device_inputs, device_errors, device_weights, changes);
  }
  device_weights.download(weights);
}

static void train_on_cpu(const HostArray<float> &inputs, HostArray<float> &weights, int steps) {
  HostArray<float> changes(weights.size()), errors(kHidden);
  OutputLayer output;
  for (int step = 0; step < steps; step++) {
    double sums[kHidden] = {};
    for (size_t i = 0; i < weights.size(); i++) sums[i % kHidden] += inputs[i / kHidden] * weights[i];
    output.train(sums, errors);
    for (size_t i = 0; i < weights.size(); i++) {
      adjust_weight(weights[i], changes[i], errors[i % kHidden], inputs[i / kHidden]);
    }
  }
}

int main(int argc, char **argv) {
  Arguments arguments(argc, argv);
  int count = arguments.next("inputs", kRows), steps = arguments.next("steps");
  // Inputs shrink with the width, so that the hidden units do not saturate and stop learning.
  float scale = 1 / sqrtf((float)count);
  Random random;
  HostArray<float> inputs(count), weights((size_t)count * kHidden);
  inputs.randomise(random, 0, 16 * scale);
  weights.randomise(random, -0.2f, 0.2f);
  HostArray<float> expected(weights);

  train_on_gpu(inputs, weights, steps);

  train_on_cpu(inputs, expected, steps);
  Verdict verdict;
  for (size_t i = 0; i < weights.size(); i++) verdict.expect("weight", i, weights[i], expected[i], 1e-7);
  return verdict.finish();
}
