// Gaussian elimination without pivoting: two launches for each column, then back substitution on the CPU.
// Usage: gaussian SIZE

#include "linear_system.cuh"

constexpr int kLine = 256;
constexpr int kTile = 16;

__global__ void find_multipliers(const float *matrix, float *multipliers, int size, int pivot) {
  int row = pivot + 1 + blockIdx.x * blockDim.x + threadIdx.x;
  if (row < size) multipliers[row] = matrix[row * size + pivot] / matrix[pivot * size + pivot];
}

__global__ void eliminate_column(float *matrix, float *right_side, const float *multipliers, int size,
                                 int pivot) {
  int column = pivot + blockIdx.x * blockDim.x + threadIdx.x;
  int row = pivot + 1 + blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= size || column >= size) return;
  matrix[row * size + column] -= multipliers[row] * matrix[pivot * size + column];
  if (column == pivot) right_side[row] -= multipliers[row] * right_side[pivot];
}

static void eliminate(HostArray<float> &matrix, HostArray<float> &right_side, int size) {
  DeviceArray<float> device_matrix(matrix), device_right_side(right_side), multipliers(size);
  for (int pivot = 0; pivot < size - 1; pivot++) {
    int tiles = blocks_for(size - pivot, kTile);
    find_multipliers<<<blocks_for(size - pivot, kLine), kLine>>>(device_matrix, multipliers, size, pivot);
    eliminate_column<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(device_matrix, device_right_side,
                                                                 multipliers, size, pivot);
    CUDA_CHECK(cudaDeviceSynchronize());
  }
  device_matrix.download(matrix);
  device_right_side.download(right_side);
}

int main(int argc, char **argv) {
  int size = Arguments(argc, argv).next("size");
  Random random;
  HostArray<float> matrix((size_t)size * size), expected(size), right_side(size);
  generate_matrix(matrix, size, random);
  expected.randomise(random, -1, 1);
  for (int row = 0; row < size; row++) right_side[row] = dot<float>(&matrix[row * size], expected, 0, size);

  eliminate(matrix, right_side, size);

  HostArray<double> solution(size);
  Verdict verdict;
  for (int row = size - 1; row >= 0; row--) {
    double known = dot<double>(&matrix[row * size], solution, row + 1, size);
    solution[row] = (right_side[row] - known) / matrix[row * size + row];
    verdict.expect("solution", row, solution[row], expected[row], 2e-5);
  }
  return verdict.finish();
}
