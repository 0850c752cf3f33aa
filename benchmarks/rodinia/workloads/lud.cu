// Blocked LU decomposition in place: for each diagonal tile, its own factors, its row and column, the rest.
// Usage: lud SIZE

#include "linear_system.cuh"

constexpr int kTile = 16;
using Tile = float[kTile][kTile];

__device__ void load_column(Tile &tile, const float *corner, int size, int column) {
  for (int row = 0; row < kTile; row++) tile[row][column] = corner[row * size + column];
}

__device__ void store_column(const Tile &tile, float *corner, int size, int column) {
  for (int row = 0; row < kTile; row++) corner[row * size + column] = tile[row][column];
}

__global__ void factor_diagonal(float *matrix, int size, int offset) {
  __shared__ Tile tile;
  float *corner = matrix + offset * size + offset;
  int row = threadIdx.x;
  load_column(tile, corner, size, threadIdx.x);
  __syncthreads();
  for (int pivot = 0; pivot < kTile - 1; pivot++) {
    if (row > pivot) {
      tile[row][pivot] /= tile[pivot][pivot];
      for (int column = pivot + 1; column < kTile; column++) {
        tile[row][column] -= tile[row][pivot] * tile[pivot][column];
      }
    }
    __syncthreads();
  }
  store_column(tile, corner, size, threadIdx.x);
}

// Half of the block solves a tile right of the diagonal, and the other half one below it.
__global__ void solve_perimeter(float *matrix, int size, int offset) {
  __shared__ Tile diagonal, upper, lower;
  bool is_upper = threadIdx.x < kTile;
  int line = threadIdx.x % kTile;
  int other = offset + (blockIdx.x + 1) * kTile;
  float *upper_corner = matrix + offset * size + other;
  float *lower_corner = matrix + other * size + offset;
  if (is_upper) {
    load_column(diagonal, matrix + offset * size + offset, size, line);
    load_column(upper, upper_corner, size, line);
  } else {
    load_column(lower, lower_corner, size, line);
  }
  __syncthreads();
  if (is_upper) {
    for (int i = 1; i < kTile; i++) {
      for (int k = 0; k < i; k++) upper[i][line] -= diagonal[i][k] * upper[k][line];
    }
  } else {
    for (int i = 0; i < kTile; i++) {
      for (int k = 0; k < i; k++) lower[line][i] -= lower[line][k] * diagonal[k][i];
      lower[line][i] /= diagonal[i][i];
    }
  }
  __syncthreads();
  if (is_upper) {
    store_column(upper, upper_corner, size, line);
  } else {
    store_column(lower, lower_corner, size, line);
  }
}

__global__ void update_interior(float *matrix, int size, int offset) {
  __shared__ Tile upper, lower;
  int x = threadIdx.x, y = threadIdx.y;
  int column = offset + (blockIdx.x + 1) * kTile + x;
  int row = offset + (blockIdx.y + 1) * kTile + y;
  upper[y][x] = matrix[(offset + y) * size + column];
  lower[y][x] = matrix[row * size + offset + x];
  __syncthreads();
  float sum = 0;
  for (int k = 0; k < kTile; k++) sum += lower[y][k] * upper[k][x];
  matrix[row * size + column] -= sum;
}

static void decompose(const HostArray<float> &matrix, float *factors, int size) {
  DeviceArray<float> device_matrix(matrix);
  for (int offset = 0; offset < size; offset += kTile) {
    factor_diagonal<<<1, kTile>>>(device_matrix, size, offset);
    int tiles = (size - offset) / kTile - 1;
    if (tiles == 0) break;
    solve_perimeter<<<tiles, 2 * kTile>>>(device_matrix, size, offset);
    update_interior<<<dim3(tiles, tiles), dim3(kTile, kTile)>>>(device_matrix, size, offset);
  }
  device_matrix.download(factors);
}

int main(int argc, char **argv) {
  int size = Arguments(argc, argv).next("size", kTile);
  Random random;
  HostArray<float> matrix((size_t)size * size), factors(matrix.size()), probe(size);
  generate_matrix(matrix, size, random);

  decompose(matrix, factors, size);

  // L(Ux) = Ax for a random x involves every element of the factors, in quadratic time.
  probe.randomise(random, 0.5f, 1);
  HostArray<double> halfway(size);
  Verdict verdict;
  for (int row = 0; row < size; row++) {
    halfway[row] = dot<float>(&factors[row * size], probe, row, size);
    double product = halfway[row] + dot<double>(&factors[row * size], halfway, 0, row);
    verdict.expect("product", row, product, dot<float>(&matrix[row * size], probe, 0, size),
                   2e-5 * sqrt(size));
  }
  return verdict.finish();
}
